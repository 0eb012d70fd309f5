//! `canonical`: one representative of a position's symmetric forms.
//!
//! The name is a natural one for a helper too. So a function counts only if the file leaves it to
//! Grundy: it takes what `moves` takes, and nothing else in the file uses it.

use grundy_core::{Budget, Stop};

use crate::error::Error;
use crate::integer::{IntegerRules, Shape, specialise_call};
use crate::ir::{Kind, Variable};
use crate::machine::Machine;
use crate::module::in_call;
use crate::rule_file::{Rule, accepts};
use crate::value::Value;
use crate::walk::Node;
use crate::{Module, Position, RuleFile};

const NAME: &str = "canonical";

/// The rule, or why what has its name is not one.
pub(crate) fn find(
    module: &Module,
    machine: &Machine,
    moves: &Rule,
) -> Result<Option<Rule>, &'static str> {
    let Some((global, value)) = module.global(machine, NAME) else { return Ok(None) };
    let Value::Function(closure) = value.uncached() else {
        return Err("it is not a `def` or a `lambda`");
    };
    let function = &module.program().functions[closure.function];
    if !accepts(function, closure, moves.arguments.len()) {
        Err("it does not take what `moves` takes")
    } else if function.is_generator {
        Err("it yields, where it should return one position")
    } else if is_used_by_file(module, global, closure.function) {
        Err("the file uses it as a helper of its own")
    } else {
        Ok(Some(Rule { global, arguments: moves.arguments.clone(), span: function.span.clone() }))
    }
}

fn is_used_by_file(module: &Module, global: usize, own_function: usize) -> bool {
    let functions = module.program().functions.iter().enumerate();
    let others = functions.filter(|(index, _)| *index != own_function);
    let is_read = others.flat_map(|(_, function)| Node::all_in(&function.body)).any(|node| {
        matches!(node, Node::Expression(it)
            if matches!(*it.kind, Kind::Variable(Variable::Global(read)) if read == global))
    });
    // The IR leaves out the block under `if __name__ == "__main__"`.
    let script = module.source().1.split_once("__main__").map_or("", |(_, rest)| rest);
    let is_called_by_script =
        module.left_out.iter().any(|it| module.source().1[it.clone()].contains("canonical("));
    is_read
        || is_called_by_script
        || script.matches("canonical(").count() > script.matches("def canonical(").count()
}

impl RuleFile {
    /// Whether the file has a `canonical` that is meant for Grundy. Nothing says that it is right.
    pub fn has_canonical(&self) -> bool {
        self.rules.canonical.is_some()
    }

    /// Why something that the file calls `canonical` does not count, as a clause.
    pub fn why_no_canonical(&self) -> Option<&'static str> {
        self.rules.why_no_canonical
    }

    /// What `canonical` gives, or the position itself without it.
    ///
    /// ```
    /// use grundy_rules::{Datum, Position, RuleFile};
    ///
    /// let source = "def moves(a, b): return []\ndef canonical(a, b): return sorted((a, b))";
    /// let budget = Default::default();
    /// let rules = RuleFile::load("rules.py", source, &[], &budget)?;
    /// let position = Position::from_arguments(&[Datum::Int(7.into()), Datum::Int(2.into())]);
    /// assert_eq!(rules.canonical(&position, &budget)?.to_string(), "2, 7");
    /// # Ok::<(), grundy_core::Stop>(())
    /// ```
    pub fn canonical(&self, position: &Position, budget: &Budget) -> Result<Position, Stop> {
        let Some(rule) = &self.rules.canonical else { return Ok(position.clone()) };
        self.ask(budget, &|| in_call(NAME, &position.arguments()), |vm| {
            self.single(vm, rule, &rule.call(vm, &position.values(vm)?)?)
        })
    }

    /// `canonical` for positions of one shape, as rules that yield the canonical form.
    pub fn compiled_canonical(&self, shape: &Shape, budget: &Budget) -> Option<IntegerRules> {
        self.rules.canonical.as_ref()?;
        specialise_call(&self.module, NAME, (shape, shape), budget).ok()
    }

    /// A fault that marks the line on which `canonical` is defined.
    pub fn fault_in_canonical(&self, message: String, evidence: String, help: &str) -> Stop {
        let rule = self.rules.canonical.as_ref().unwrap_or(&self.rules.moves);
        self.module.stop(Error::new(message).help(help).at(rule.span.clone()), Some(evidence))
    }
}

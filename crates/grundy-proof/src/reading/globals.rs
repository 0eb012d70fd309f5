//! Globals, read from their definitions, so that those which depend on a parameter follow it.

use grundy_rules::ir::{Action, Container, Expression, Kind, Program, Statement, Target, Variable};
use grundy_rules::{Constant, Module, Node, RuleFile};

use super::values::{Sort, Value};
use super::{Reader, Result, refuse};

/// Builtins that call no function of the file and change nothing.
const HARMLESS: [&str; 9] =
    ["range", "list", "tuple", "set", "frozenset", "len", "min", "max", "sum"];
const CACHES: [&str; 2] = ["functools.cache", "functools.lru_cache"];

pub(super) struct Globals<'a> {
    module: &'a Module,
    pub program: &'a Program,
    /// How often the file assigns each.
    assignments: Vec<usize>,
    /// Whether the top level surely leaves each list as it was written.
    pub is_plain: bool,
}

fn assigned(node: Node) -> Option<usize> {
    match node {
        Node::Target(Target::Variable(Variable::Global(global))) => Some(*global),
        Node::Expression(it) if let Kind::Named(Variable::Global(global), _) = *it.kind => {
            Some(global)
        }
        _ => None,
    }
}

/// The expression that a target gives to a global.
fn given<'a>(target: &Target, value: &'a Expression, global: usize) -> Option<&'a Expression> {
    match (target, &*value.kind) {
        (Target::Variable(Variable::Global(own)), _) if *own == global => Some(value),
        (Target::Unpack(targets, None), Kind::Display(container, values))
            if matches!(container, Container::Tuple | Container::List)
                && values.iter().all(|it| !matches!(*it.kind, Kind::Starred(_))) =>
        {
            targets.iter().zip(values).find_map(|(target, value)| given(target, value, global))
        }
        _ => None,
    }
}

impl<'a> Globals<'a> {
    pub fn of(module: &'a Module) -> Self {
        let program = module.program();
        let mut assignments = vec![0; program.globals.len()];
        let all = Node::all_in(program.functions.iter().flat_map(|function| &function.body));
        all.filter_map(assigned).for_each(|global| assignments[global] += 1);
        let this = Self { module, program, assignments, is_plain: false };
        let is_harmless = |node| match node {
            Node::Statement(Statement { kind: Action::Update(..) | Action::Delete(_), .. })
            | Node::Target(Target::Item(..)) => false,
            Node::Expression(it) if let Kind::Call(callee, _, keywords) = &*it.kind => {
                let is_builtin = matches!(*callee.kind, Kind::Variable(Variable::Global(global))
                    if this.assignments[global] == 0 && HARMLESS.contains(&&*program.globals[global]));
                (is_builtin && keywords.is_empty()) || this.is_cache(callee)
            }
            _ => true,
        };
        let is_plain = Node::all_in(&program.functions[0].body).all(is_harmless);
        Self { is_plain, ..this }
    }

    /// The full name of what an expression is, if that is surely something imported.
    fn import(&self, expression: &Expression) -> Option<String> {
        match &*expression.kind {
            &Kind::Variable(Variable::Global(global)) if self.assignments[global] == 1 => {
                let Kind::Import(name) = &*self.definition(global)?.1.kind else { return None };
                Some(name.clone())
            }
            Kind::Attribute(owner, name) => Some(format!("{}.{name}", self.import(owner)?)),
            _ => None,
        }
    }

    /// Whether a callee puts a cache on a function, which runs none of the file's code.
    fn is_cache(&self, callee: &Expression) -> bool {
        let is_named = |it| self.import(it).is_some_and(|name| CACHES.contains(&name.as_str()));
        let Kind::Call(maker, arguments, keywords) = &*callee.kind else { return is_named(callee) };
        let mut options = arguments.iter().chain(keywords.iter().map(|it| &it.1));
        is_named(maker)
            && options.all(|it| matches!(*it.kind, Kind::None | Kind::Int(_) | Kind::Bool(_)))
    }

    fn definition(&self, global: usize) -> Option<(usize, &'a Expression)> {
        self.program.functions[0].body.iter().enumerate().find_map(|(index, statement)| {
            let Action::Assign(targets, value) = &statement.kind else { return None };
            Some((index, targets.iter().find_map(|target| given(target, value, global))?))
        })
    }
}

/// Whether other parameters would leave the file with the same convention and the same functions.
pub(crate) fn is_alike_for_all_parameters(file: &RuleFile) -> bool {
    let globals = Globals::of(file.module());
    let assigned = |name: &str| {
        globals
            .program
            .globals
            .iter()
            .position(|it| it == name)
            .filter(|&it| globals.assignments[it] > 0)
    };
    let is_literal = |global: usize| {
        let value = globals.definition(global).filter(|_| globals.assignments[global] == 1);
        value.is_some_and(|(_, value)| matches!(*value.kind, Kind::Bool(_) | Kind::Int(_)))
    };
    assigned("MISERE").is_none_or(is_literal)
        && assigned("legal").is_some() == file.has_legal()
        && assigned("terminal").is_some() == file.has_terminal()
}

/// A module or one of its members.
pub(super) fn imported(name: &str) -> Result<Value> {
    match Constant::import(name) {
        Constant::Builtin(name) => Ok(Value::Builtin(name)),
        Constant::Module(name) => Ok(Value::Module(name)),
        _ => refuse("a constant that is no integer"),
    }
}

impl Reader<'_> {
    pub(super) fn global_named(&mut self, name: &str) -> Result<Value> {
        match self.globals.program.globals.iter().position(|global| global == name) {
            Some(global) => self.global(global),
            None => refuse("a missing function"),
        }
    }

    /// Nothing global is ever changed, so it does not matter that each read makes it afresh.
    pub(super) fn global(&mut self, global: usize) -> Result<Value> {
        let (globals, name) = (self.globals, &self.globals.program.globals[global]);
        if globals.assignments[global] == 0 {
            return Ok(Value::Builtin(name.clone()));
        }
        let is_earlier = |(index, _): &(usize, _)| self.state.horizon.is_none_or(|it| *index < it);
        let definition = globals.definition(global).filter(is_earlier);
        let (Some((index, definition)), 1) = (definition, globals.assignments[global]) else {
            return refuse("a global that is not simply assigned once");
        };
        if let Some((_, value)) = globals.module.parameters().iter().find(|it| it.0 == *name) {
            let Ok(value) = i64::try_from(value) else {
                return refuse("a number of more than 64 bits");
            };
            let is_shared = self.layout.parameters.iter().any(|it| it.0 == *name && it.1 == value);
            return Ok(Value::Int(
                self.layout.parameter(name).filter(|_| is_shared).unwrap_or(value.into()),
            ));
        }
        let (outer, first_object) = (self.state.horizon.replace(index), self.state.objects.len());
        let frame = self.frame(0, 0);
        let value = self.expression(definition, frame)?;
        self.state.horizon = outer;
        let value = match value {
            // What it captures could last from one call to the next.
            Value::Function(ref closure)
                if !globals.program.functions[closure.function].captures.is_empty() =>
            {
                return refuse("a global function that another function made");
            }
            Value::Function(_) => value,
            value => self.storable(value)?,
        };
        let may_hold_objects = match &value {
            Value::Function(closure) => !closure.defaults.is_empty(),
            Value::Tuple(sequence) => sequence.parts().is_err(),
            other => matches!(other, Value::Object(_)),
        };
        let mut made = self.state.objects[first_object..].iter();
        if may_hold_objects && !globals.is_plain && made.any(|it| it.sort != Sort::Iterator) {
            return refuse("a global list or set that the top level may change");
        }
        self.freeze(&value);
        Ok(value)
    }
}

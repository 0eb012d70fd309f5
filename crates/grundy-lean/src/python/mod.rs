//! Translates Python on a fixed number of integers, keeping its shape and its names.
//!
//! The code is run once on unknowns. A `for` over a range becomes "there exists", an `if` becomes a
//! conjunct, and helpers are written out where they are called. A list may be changed only if it has
//! no second name, or if a function builds it in order to return it. Whatever else cannot be
//! followed exactly is refused. Errors are not followed: the prover has shown that none is raised.

mod builtins;
mod expressions;
mod lists;
mod loops;
mod statements;
mod values;

use grundy_core::Budget;
use grundy_rules::integer::Shape;
use grundy_rules::ir::{Action, Expression, Program, Span, Target, Variable};
use grundy_rules::{Constant, Module, Node};

use self::values::{Frame, Value};
use crate::options::{Options, Yields};
use crate::syntax::{Prop, Term};
use crate::{NoForm, Result};

/// A file's functions, for reading.
pub(crate) struct Reader<'a> {
    module: &'a Module,
    program: &'a Program,
    /// The parameters that are variables, by their names in Python.
    open: &'a [(String, Term)],
    budget: &'a Budget,
    /// What a refusal calls the file, and where in it the reader is.
    owner: &'static str,
    place: Span,
    /// How many counters have been made.
    counters: usize,
    /// Those of the running loops that could be written out instead.
    short_loops: Vec<String>,
    /// Whether all such loops are.
    unrolls: bool,
    calls: usize,
}

impl<'a> Reader<'a> {
    pub fn new(
        (module, owner): (&'a Module, &'static str),
        open: &'a [(String, Term)],
        budget: &'a Budget,
    ) -> Self {
        Self {
            module,
            program: module.program(),
            open,
            budget,
            owner,
            place: 0..0,
            counters: 0,
            short_loops: Vec::new(),
            unrolls: false,
            calls: 0,
        }
    }

    /// What `moves` gives at a position of this shape.
    pub fn options(&mut self, shape: &Shape, position: &[Term]) -> Result<Options> {
        let moves = self.result("moves", shape, position)?;
        let all = self.elements(moves.or_empty(), "k")?;
        all.bind(&mut |option| self.parts(option, shape))
    }

    /// The position that `start` gives.
    pub fn start(&mut self, shapes: [&Shape; 2], arguments: &[Term]) -> Result<Vec<Term>> {
        let position = self.result("start", shapes[0], arguments)?;
        position
            .coordinates(shapes[1])
            .map_or_else(|| self.refuse("a `start` of another shape"), Ok)
    }

    /// That a function's result is true.
    pub fn holds(&mut self, name: &str, shape: &Shape, arguments: &[Term]) -> Result<Prop> {
        let result = self.result(name, shape, arguments)?;
        self.truth(&result)
    }

    /// That a function's result is "win", or failing any such word, is true.
    pub fn wins(&mut self, name: &str, shape: &Shape, arguments: &[Term]) -> Result<Prop> {
        self.result(name, shape, arguments)?.by_cases(&mut |case| match case {
            Value::Text(word) => Ok(word.eq_ignore_ascii_case("win").into()),
            other => self.truth(other),
        })
    }

    /// That `terminal` gives "win", and that it gives "loss".
    pub fn verdicts(&mut self, shape: &Shape, position: &[Term]) -> Result<[Prop; 2]> {
        let result = self.result("terminal", shape, position)?;
        let gives = |word: &str| self.equal(&result, &Value::Text(word.to_owned()));
        Ok([gives("win")?, gives("loss")?])
    }

    pub fn number(&mut self, name: &str, shape: &Shape, arguments: &[Term]) -> Result<Term> {
        let result = self.result(name, shape, arguments)?;
        self.integer(&result)
    }

    fn result(&mut self, name: &str, shape: &Shape, arguments: &[Term]) -> Result<Value<'a>> {
        let global = self.program.globals.iter().position(|global| global == name);
        match (global, Value::shaped(shape, &mut arguments.iter().cloned())) {
            (Some(global), Value::Items(_, arguments)) => {
                let function = self.global(global)?;
                self.call(function, arguments, Vec::new())
            }
            _ => self.refuse("a missing function"),
        }
    }

    fn parts(&self, option: Value<'a>, shape: &Shape) -> Result<Options> {
        if let Value::Choice(test, cases) = option {
            let [then, otherwise] = cases.map(|case| self.parts(case, shape));
            return Ok(Yields::each([then?.when(test.clone()), otherwise?.when(test.negated())]));
        }
        let parts = if let Value::Sum(parts) = option { parts } else { vec![option] };
        let parts: Option<_> = parts.into_iter().map(|part| part.coordinates(shape)).collect();
        parts.map_or_else(|| self.refuse("a move of another shape"), |it| Ok(Yields::Yield(it)))
    }

    fn refuse<T>(&self, what: &str) -> Result<T> {
        let (line, _) = self.module.line(&self.place);
        Err(NoForm(format!("line {line} of {} has {what}", self.owner)))
    }

    fn global(&mut self, index: usize) -> Result<Value<'a>> {
        let name = &self.program.globals[index];
        if let Some((_, variable)) = self.open.iter().find(|open| open.0 == *name) {
            return Ok(Value::Int(variable.clone()));
        }
        let constant = self.module.constant(index, self.budget);
        let is_given = self.module.parameters().iter().any(|given| given.0 == *name);
        let is_code = match &constant {
            Constant::Function { defaults, .. } => defaults.is_empty(),
            other => matches!(other, Constant::Builtin(_) | Constant::Module(_)),
        };
        if self.open.is_empty() || is_given || is_code {
            return Value::of(constant).map_or_else(|| self.refuse("a global of another kind"), Ok);
        }
        // It may depend on a parameter, so the value that it has now is of no use.
        match self.definition(index) {
            Some(definition) => self.nested(|this| this.value(definition, &mut Frame::default())),
            None => self.refuse("a global that is not set by one line of the form `NAME = ...`"),
        }
    }

    fn definition(&self, index: usize) -> Option<&'a Expression> {
        let is_own = |target: &Target| matches!(target, Target::Variable(it) if *it == Variable::Global(index));
        let nodes = self.program.functions.iter().flat_map(|it| Node::all_in(&it.body));
        let changes = nodes.filter(|node| matches!(node, Node::Target(it) if is_own(it))).count();
        self.program.functions[0].body.iter().find_map(|statement| match &statement.kind {
            Action::Assign(targets, value) if changes == 1 && targets.iter().any(is_own) => {
                Some(value)
            }
            _ => None,
        })
    }

    /// Goes one call deeper.
    fn nested<T>(&mut self, work: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        const DEEPEST: usize = 16;
        if self.calls == DEEPEST {
            return self.refuse("recursion");
        }
        self.calls += 1;
        let result = work(self);
        self.calls -= 1;
        result
    }
}

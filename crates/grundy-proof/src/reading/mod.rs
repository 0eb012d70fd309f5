//! Reads Python as a [description](crate::description), by running it on an unknown position.
//!
//! The code is run once along each path. An `if` on unknowns splits the path, and becomes part of a
//! guard. The tuple starts as one *run* of unknown items, and is cut into items and shorter runs as
//! the code looks at them. Lists are objects with identity, as in Python. Whatever cannot be
//! followed exactly is refused.
//!
//! # Loops
//!
//! A loop of unknown length is either a *map*, which treats every item alike and gives a list or a
//! total, or else it is run for no round or for any one round. That is exact if rounds cannot affect
//! each other, so a round must leave all older objects as it found them, and the variables that it
//! sets are unset around it. It may only add to one collection, which is then *partial*: on one path
//! it holds only some of its elements, but each element is there on some path. A partial
//! collection can only be looped over, once, or be the moves.
//!
//! # Iterators
//!
//! A generator is run to its end when it is made. It may change nothing older than itself, and what
//! it has read must stay the same until it has been consumed, which happens only once.

mod builtins;
mod calls;
mod expressions;
mod folding;
mod globals;
mod indexing;
mod loops;
mod maps;
mod methods;
mod options;
mod paths;
mod statements;
mod values;

use grundy_core::Budget;
use grundy_formula::Expr;
use grundy_rules::ir::Span;
use grundy_rules::{Module, RuleFile};

use self::globals::Globals;
pub(crate) use self::globals::is_alike_for_all_parameters;
use self::paths::{Choice, State, Variable};
use self::values::{Piece, Sequence, Value};
use crate::algebra::terms;
use crate::description::{Answer, FIRST_INPUT, Function, Layout, Move, Name, Order, Rules, View};
use crate::refusal::{self, Refusal, inexact};

/// Why a path ends early.
enum End {
    /// Python raises an error.
    Fault,
    /// No position takes it.
    Impossible,
    Refused(Refusal),
}

type Result<T = ()> = std::result::Result<T, End>;

impl<T: Into<Refusal>> From<T> for End {
    fn from(refusal: T) -> Self {
        Self::Refused(refusal.into())
    }
}

fn refuse<T>(what: &'static str) -> Result<T> {
    Ok(inexact(what)?)
}

const UNFOLLOWED: &str = "Python that a proof cannot follow";

struct Reader<'a> {
    globals: &'a Globals<'a>,
    layout: &'a Layout,
    budget: &'a Budget,
    state: State,
    trail: Vec<Choice>,
    /// How many of the trail's choices this run has made.
    depth: usize,
    paths: usize,
    nesting: usize,
    /// Whether the result is one formula, so that the tuple may not be cut and nothing is chosen.
    is_function: bool,
    moves: Vec<Move>,
    names: Vec<Vec<Name>>,
}

impl<'a> Reader<'a> {
    fn new(
        globals: &'a Globals,
        layout: &'a Layout,
        budget: &'a Budget,
        is_function: bool,
    ) -> Self {
        let (state, trail, moves) = (State::new(layout), Vec::new(), Vec::new());
        Self {
            globals,
            layout,
            budget,
            state,
            trail,
            depth: 0,
            paths: 0,
            nesting: 0,
            is_function,
            moves,
            names: Vec::new(),
        }
    }

    /// The whole tuple of the position.
    fn input(&self) -> Sequence {
        let order = self.layout.list.map_or(Order::Kept, |list| list.order);
        Sequence { pieces: vec![Piece::Run(View::whole(0))], order, is_partial: false }
    }

    fn arguments(&self) -> Vec<Value> {
        let numbers = FIRST_INPUT..FIRST_INPUT + self.layout.numbers;
        let mut arguments: Vec<_> = numbers.map(|index| Value::Int(Expr::Number(index))).collect();
        if let Some(list) = self.layout.list {
            arguments.insert(list.place, Value::Tuple(self.input().into()));
        }
        arguments
    }

    /// Runs `work` one level deeper, and gives a refusal its place.
    fn at<T>(&mut self, place: &Span, work: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        const DEEPEST: usize = 60;
        self.budget.spend(2)?;
        self.nesting += 1;
        let result = match self.nesting {
            ..DEEPEST => work(self),
            _ => refuse("a recursion, or code that is nested very deeply"),
        };
        self.nesting -= 1;
        result.map_err(|end| match end {
            End::Refused(refusal) => End::Refused(refusal.at(Some(place))),
            other => other,
        })
    }

    fn answer(&mut self, name: &str, meaning: Answer) -> Result<Expr> {
        let callee = self.global_named(name)?;
        Ok(match (self.call(&callee, self.arguments(), Vec::new())?, meaning) {
            (value, Answer::Truth) => i64::from(self.truth(&value)?).into(),
            (Value::Text(word), Answer::Verdict) if word == "win" => 1.into(),
            (Value::Text(word), Answer::Verdict) if word == "loss" => 2.into(),
            (value, Answer::Verdict) if !self.truth(&value)? => 0.into(),
            (_, Answer::Verdict) => return Err(End::Fault),
            (Value::Text(word), Answer::Outcome) if word == "win" => 1.into(),
            (Value::Text(word), Answer::Outcome) if word == "loss" => 0.into(),
            (value, _) => value.number()?,
        })
    }
}

fn refusal(end: End) -> Refusal {
    match end {
        End::Refused(refusal) => refusal,
        End::Fault | End::Impossible => Refusal::Weak("the rules fail at every position"),
    }
}

/// A function of a module that takes a position.
pub(crate) fn function(
    (module, name): (&Module, &str),
    meaning: Answer,
    layout: &Layout,
    budget: &Budget,
) -> refusal::Result<Function> {
    let globals = Globals::of(module);
    let mut reader = Reader::new(&globals, layout, budget, true);
    let (mut folds, first) = (Vec::new(), layout.inputs().end);
    let paths = reader.explore(|this| {
        let value = match this.answer(name, meaning) {
            Err(End::Fault) => terms::undefined(),
            value => value?,
        };
        // Each path numbers its folds in its own way.
        let mut shared = vec![None; this.state.variables.len()];
        for (index, variable) in this.state.variables.iter().enumerate() {
            if let Variable::Fold(fold, 0) = variable {
                folds.extend((!folds.contains(fold)).then(|| fold.clone()));
                shared[index] =
                    folds.iter().position(|it| it == fold).map(|at| Expr::Number(first + at));
            }
        }
        let renamed = |term: &Expr| terms::substituted(term, &|index| shared[index].clone());
        Ok((this.state.guard_since(0).map(renamed).collect(), renamed(&value)))
    });
    let value = paths::merged(&paths.map_err(refusal)?);
    let folds = (first..).zip(folds).filter(|(variable, _)| value.uses(*variable)).collect();
    Ok(Function { value, folds })
}

/// The description of a file's rules. It has yet to be compared with the interpreter.
pub(crate) fn rules(file: &RuleFile, layout: &Layout, budget: &Budget) -> refusal::Result<Rules> {
    if file.has_settings() {
        return inexact("a global that `start` or `positions` may change");
    } else if file.is_scored() {
        return inexact("a `Score`");
    }
    let (globals, mut faults) = (Globals::of(file.module()), Vec::new());
    let mut reader = Reader::new(&globals, layout, budget, false);
    let paths = reader.explore(|this| match this.list_moves() {
        Err(End::Fault) => {
            let fault = this.finished(Vec::new(), Vec::new(), Order::Kept)?;
            faults.extend((!faults.contains(&fault)).then_some(fault));
            Ok(())
        }
        ended => ended,
    });
    paths.map_err(refusal)?;
    let optional = |is_there: bool, name, meaning, usual: i64| match is_there {
        true => function((file.module(), name), meaning, layout, budget),
        false => Ok(Expr::from(usual).into()),
    };
    Ok(Rules {
        layout: layout.clone(),
        moves: reader.moves,
        names: reader.names,
        faults,
        legal: optional(file.has_legal(), "legal", Answer::Truth, 1)?,
        terminal: optional(file.has_terminal(), "terminal", Answer::Verdict, 0)?,
    })
}

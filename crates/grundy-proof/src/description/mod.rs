//! Rules as plain data: a list of guarded moves, on some integers and at most one tuple of any length.
//!
//! Every number here is a formula in variables. The first two stand for any one item of a list and
//! the parity of its place. Then come the *inputs*: the integer arguments, and the parameters that
//! are left open. The rest belong to one move or one function.

mod comparison;
mod fitted;
mod folds;
mod instances;

use std::ops::Range;

use grundy_formula::{Binary, Expr};
use num_bigint::BigInt;

pub(crate) use self::comparison::Samples;
pub(crate) use self::folds::{Fold, FoldKind};
pub(crate) use self::instances::{Placing, placings};
use crate::algebra::terms;

pub(crate) const ITEM: usize = 0;
pub(crate) const PARITY: usize = 1;
pub(crate) const FIRST_INPUT: usize = 2;

/// What a position is made of, and which parameters are variables.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Layout {
    /// How many arguments are integers.
    pub numbers: usize,
    pub list: Option<ListArgument>,
    /// Each parameter with its given value, and whether it is left open.
    pub parameters: Vec<(String, i64, bool)>,
}

/// The tuples that a theorem is about.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct ListArgument {
    /// Among all the arguments.
    pub place: usize,
    pub least_item: i64,
    pub order: Order,
}

/// How a list's items stand to the order of its parts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Order {
    Kept,
    Ascending,
    Descending,
    /// They are the same items, in an order that is not followed.
    Unknown,
}

/// The items of a run that pass `keep`, each changed to `value`.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct View {
    pub run: usize,
    pub keep: Expr,
    pub value: Expr,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Part {
    Item(Expr),
    Run(View),
}

/// A piece of the tuple that a move starts from.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Slot {
    /// One item, and its variable.
    Item(usize),
    /// Any number of items.
    Run,
}

/// An option for each way to match the pattern, and each choice of counters, that passes the guard.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Move {
    pub pattern: Vec<Slot>,
    /// Each variable that is a fold over some of the slots.
    pub folds: Vec<(usize, Fold, Range<usize>)>,
    /// Each variable that is any natural number, and a number that the guard keeps it below.
    pub counters: Vec<(usize, Expr)>,
    /// Each condition has a value if those before it hold, and so has all the rest if they all do.
    pub guard: Vec<Expr>,
    pub numbers: Vec<Expr>,
    /// A view's run is a slot.
    pub list: Vec<Part>,
    pub order: Order,
    pub variables: usize,
}

/// A number that depends on the position. It is undefined where Python raises an error.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Function {
    pub value: Expr,
    /// Each variable that is a fold over the whole tuple.
    pub folds: Vec<(usize, Fold)>,
}

/// What a function's result means.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Answer {
    Truth,
    Verdict,
    Number,
    /// A number, or the name of an outcome.
    Outcome,
}

/// A variable of the file, whose value is one of a move's variables plus a constant.
#[derive(Clone, Debug)]
pub(crate) struct Name {
    pub text: String,
    pub variable: usize,
    pub offset: i64,
}

#[derive(Clone, Debug)]
pub(crate) struct Rules {
    pub layout: Layout,
    pub moves: Vec<Move>,
    /// For each move, what the file calls its variables.
    pub names: Vec<Vec<Name>>,
    /// Where one of these applies, `moves` raises an error. They lead nowhere.
    pub faults: Vec<Move>,
    pub legal: Function,
    /// 0 if play goes on, 1 if the player to move has won, and 2 if they have lost.
    pub terminal: Function,
}

/// A position, with the values of the open parameters after its integers.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Instance {
    pub inputs: Vec<BigInt>,
    pub items: Vec<BigInt>,
}

impl Layout {
    pub fn open_parameters(&self) -> impl Iterator<Item = (&str, i64)> {
        self.parameters.iter().filter(|it| it.2).map(|(name, value, _)| (name.as_str(), *value))
    }

    pub fn inputs(&self) -> Range<usize> {
        FIRST_INPUT..FIRST_INPUT + self.numbers + self.open_parameters().count()
    }

    /// A parameter's variable if it is open, and otherwise its value.
    pub fn parameter(&self, name: &str) -> Option<Expr> {
        let (_, value, _) = self.parameters.iter().find(|it| it.0 == name)?;
        let place = self.open_parameters().position(|it| it.0 == name);
        Some(place.map_or((*value).into(), |at| Expr::Number(FIRST_INPUT + self.numbers + at)))
    }
}

impl View {
    pub fn whole(run: usize) -> Self {
        Self { run, keep: 1.into(), value: Expr::Number(ITEM) }
    }

    pub fn is_filtered(&self) -> bool {
        self.keep != 1.into()
    }

    pub fn reads(&self, test: impl Fn(usize) -> bool) -> bool {
        terms::mentions(&self.keep, &test) || terms::mentions(&self.value, &test)
    }
}

impl From<Expr> for Function {
    fn from(value: Expr) -> Self {
        Self { value, folds: Vec::new() }
    }
}

impl Move {
    /// How many items its pattern has.
    pub fn width(&self) -> usize {
        self.pattern.iter().filter(|slot| **slot != Slot::Run).count()
    }

    fn uses(&self, variable: usize) -> bool {
        let is_in_part = |part: &Part| match part {
            Part::Item(item) => item.uses(variable),
            Part::Run(view) => view.reads(|other| other == variable),
        };
        let terms = self.folds.iter().map(|it| &it.1.term);
        self.guard.iter().chain(&self.numbers).chain(terms).any(|it| it.uses(variable))
            || self.list.iter().any(is_in_part)
    }
}

impl Rules {
    /// Whether some move may change an integer argument.
    pub fn changes(&self, argument: usize) -> bool {
        self.moves.iter().any(|one| one.numbers[argument] != Expr::Number(FIRST_INPUT + argument))
    }

    pub fn uses(&self, input: usize) -> bool {
        self.moves.iter().chain(&self.faults).any(|one| one.uses(input))
            || self.legal.uses(input)
            || self.terminal.uses(input)
    }
}

impl Function {
    pub fn uses(&self, input: usize) -> bool {
        self.value.uses(input) || self.folds.iter().any(|it| it.1.term.uses(input))
    }

    /// The same function, with the length's parity for the length if it needs no more.
    pub fn with_parity_of_length(mut self) -> Self {
        let Some(place) = self.folds.iter().position(|it| it.1 == Fold::length()) else {
            return self;
        };
        let length = self.folds[place].0;
        let suffices = |term| needs_only_parity(term, length);
        if suffices(&self.value) && self.folds.iter().all(|it| suffices(&it.1.term)) {
            self.folds[place].1 = Fold::parity_of_length();
        }
        self
    }

    /// Its value for other integer arguments, and for these values of its folds.
    pub fn at(&self, numbers: &[Expr], folds: &[Expr]) -> Expr {
        terms::substituted(&self.value, &|index| {
            let fold = self.folds.iter().position(|(variable, _)| *variable == index);
            fold.map_or_else(|| numbers.get(index.checked_sub(FIRST_INPUT)?), |at| folds.get(at))
                .cloned()
        })
    }
}

/// It must not simplify the term as it goes, which could drop a test of the variable.
fn needs_only_parity(term: &Expr, variable: usize) -> bool {
    match term {
        Expr::Number(index) => *index != variable,
        Expr::Binary(Binary::Modulo, pair)
            if pair[1] == 2.into() && terms::separated(&pair[0], variable).is_some() =>
        {
            true
        }
        _ => term.operands().iter().all(|part| needs_only_parity(part, variable)),
    }
}

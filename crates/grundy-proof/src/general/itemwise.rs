//! A theorem on tuples as plain data, where each move changes one item and reads no other.

use std::cell::RefCell;

use grundy_formula::{Binary, Expr};

use super::General;
use crate::algebra::terms;
use crate::description::{
    FIRST_INPUT, Fold, FoldKind, Function, ITEM, Instance, Move, Name, Order, PARITY, Part, Slot,
};

/// Rules and a formula. In every term the first number is an item, and the open parameters follow.
/// After those come a move's counters, or the formula's folds.
#[derive(Clone, Debug)]
pub struct Itemwise {
    /// What the rules call the item that a move changes.
    pub item: Option<String>,
    /// On the open parameters.
    pub conditions: Vec<Expr>,
    /// What may be done at any one place.
    pub moves: Vec<ItemMove>,
    /// The claim, for tuples that are long enough.
    pub formula: Expr,
    /// Each with its term for one item.
    pub folds: Vec<(Total, Expr)>,
}

/// How the terms of all items become one number. With no items it is 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Total {
    Xor,
    Sum,
    Max,
}

/// An option for each round of some nested loops that passes a guard.
#[derive(Clone, Debug)]
pub struct ItemMove {
    /// The outermost first.
    pub loops: Vec<Loop>,
    /// All of these must hold.
    pub guard: Vec<Expr>,
    /// The new tuple. It has each of the three kinds of piece once.
    pub pieces: Vec<Piece>,
    /// If that is then sorted: whether the smallest item comes first.
    pub is_ascending: Option<bool>,
}

/// A counter in a range.
#[derive(Clone, Debug)]
pub struct Loop {
    /// What the rules call it.
    pub name: Option<String>,
    /// Its first value.
    pub start: i64,
    /// One more than its last.
    pub end: Expr,
}

/// A stretch of the tuple that a move leaves.
#[derive(Clone, Debug)]
pub enum Piece {
    /// The items before the changed one that pass a test.
    Before(Expr),
    /// The same for those after it.
    After(Expr),
    /// What it has become.
    Parts(Vec<Expr>),
}

/// Gives the variables of the description their public numbers.
struct Numbering {
    /// The variable that each number stands for, and by how much it exceeds that.
    variables: Vec<(usize, i64)>,
}

impl Numbering {
    fn new(item: usize, parameters: usize, others: impl Iterator<Item = (usize, i64)>) -> Self {
        let given = [item].into_iter().chain(FIRST_INPUT..FIRST_INPUT + parameters);
        Self { variables: given.map(|variable| (variable, 0)).chain(others).collect() }
    }

    /// `None` if the term reads any other variable.
    fn of(&self, term: &Expr) -> Option<Expr> {
        let number = |variable| {
            let at = self.variables.iter().position(|it| it.0 == variable)?;
            Some(terms::plus(&Expr::Number(at), -self.variables[at].1))
        };
        let is_known = !terms::mentions(term, |variable| number(variable).is_none());
        is_known.then(|| terms::substituted(term, &number))
    }

    fn each<'a>(&self, all: impl IntoIterator<Item = &'a Expr>) -> Option<Vec<Expr>> {
        all.into_iter().map(|term| self.of(term)).collect()
    }
}

fn item_of(one: &Move) -> Option<usize> {
    if let [Slot::Run, Slot::Item(item), Slot::Run] = one.pattern[..] { Some(item) } else { None }
}

fn item_move(one: &Move, names: &[Name], parameters: usize) -> Option<ItemMove> {
    let name = |variable| names.iter().find(|it| it.variable == variable);
    let start = |variable| name(variable).map_or(0, |it| it.offset);
    let counters = one.counters.iter().map(|&(variable, _)| (variable, start(variable)));
    let own = Numbering::new(item_of(one)?, parameters, counters);
    let of_others = Numbering::new(ITEM, parameters, [].into_iter());
    let mut pieces = Vec::new();
    for part in &one.list {
        match (part, pieces.last_mut()) {
            (Part::Item(item), Some(Piece::Parts(parts))) => parts.push(own.of(item)?),
            (Part::Item(item), _) => pieces.push(Piece::Parts(vec![own.of(item)?])),
            (Part::Run(view), _) if view.value != Expr::Number(ITEM) => return None,
            (Part::Run(view), _) if view.run == 0 => {
                pieces.push(Piece::Before(of_others.of(&view.keep)?))
            }
            (Part::Run(view), _) => pieces.push(Piece::After(of_others.of(&view.keep)?)),
        }
    }
    if !pieces.iter().any(|piece| matches!(piece, Piece::Parts(_))) {
        pieces.insert(pieces.len().min(1), Piece::Parts(Vec::new()));
    }
    let has_both = pieces.iter().any(|piece| matches!(piece, Piece::Before(_)))
        && pieces.iter().any(|piece| matches!(piece, Piece::After(_)));
    let is_a_bound = |test: &&Expr| {
        one.counters
            .iter()
            .any(|(counter, end)| **test == terms::less(&Expr::Number(*counter), end))
    };
    let round = |(variable, end): &(usize, Expr)| {
        let (name, start) = (name(*variable).map(|it| it.text.clone()), start(*variable));
        Some(Loop { name, start, end: own.of(&terms::plus(end, start))? })
    };
    (has_both && pieces.len() == 3).then_some(ItemMove {
        loops: one.counters.iter().map(round).collect::<Option<_>>()?,
        guard: own.each(one.guard.iter().filter(|test| !is_a_bound(test)))?,
        pieces,
        is_ascending: (one.order != Order::Kept).then_some(one.order == Order::Ascending),
    })
}

/// The term without its branches that raise an error. Adds the conditions that avoid those.
fn without_errors(term: &Expr, met: &RefCell<Vec<Expr>>) -> Expr {
    terms::replaced(term, &|part| {
        let Expr::If(parts) = part else { return None };
        let (condition, branch) = match &**parts {
            [test, then, otherwise] if *otherwise == terms::undefined() => (test.clone(), then),
            [test, then, otherwise] if *then == terms::undefined() => (terms::not(test), otherwise),
            _ => return None,
        };
        met.borrow_mut().extend((part == term).then_some(condition));
        Some(without_errors(branch, met))
    })
}

/// A formula that was proved raises no error, so it need not test for any.
fn without_tests(formula: &Function) -> Function {
    let (met, mut folds) = (RefCell::default(), formula.folds.clone());
    let value = without_errors(&formula.value, &met);
    for (variable, failure) in &formula.folds {
        if failure.kind == FoldKind::Max
            && met.borrow().contains(&terms::not(&Expr::Number(*variable)))
        {
            let is_safe = terms::not(&failure.term);
            for (_, fold) in &mut folds {
                fold.term =
                    terms::replaced(&fold.term, &|part| (*part == is_safe).then_some(1.into()));
            }
        }
    }
    Function { value, folds }
}

/// The prover takes the largest item as the largest of `item + 1`, less 1, so that 0 can stand for
/// none. This is the same formula in the largest item itself, unless the tuple is empty.
fn with_plain_largest(formula: &Function) -> Function {
    let mut plain = formula.clone();
    let raised = Fold { kind: FoldKind::Max, term: terms::plus(&Expr::Number(ITEM), 1) };
    for (variable, fold) in plain.folds.iter_mut().filter(|it| it.1 == raised) {
        let (old, zero) = (&Expr::Number(*variable), &Expr::from(0));
        let floored = terms::binary(Binary::Max, &terms::plus(old, -1), zero);
        plain.value = terms::replaced(&plain.value, &|part| match part {
            _ if *part == terms::less(zero, old) => Some(1.into()),
            _ if *part == floored => Some(old.clone()),
            _ => (part == old).then(|| terms::plus(old, 1)),
        });
        fold.term = Expr::Number(ITEM);
    }
    plain
}

impl General {
    /// The theorem as data, or why it is not of that kind.
    pub fn itemwise(&self) -> Result<Itemwise, &'static str> {
        let (claim, rules) = (&self.claim, &self.claim.rules);
        let is_plain = |function: &Function, usual: i64| function.value == usual.into();
        if rules.layout.numbers > 0 || claim.order != Order::Kept {
            return Err("its tuples are sorted, or have a number beside them");
        } else if !is_plain(&rules.legal, 1) || !is_plain(&rules.terminal, 0) {
            return Err("it is about tuples, and has `legal` or `terminal`");
        }
        let inputs: Vec<_> = rules.layout.open_parameters().map(|it| it.1.into()).collect();
        let parameters = inputs.len();
        let all = || rules.moves.iter().zip(&rules.names);
        let moves = all().map(|(one, names)| item_move(one, names, parameters));
        let moves = moves
            .collect::<Option<_>>()
            .ok_or("a move depends on more than one item, or on its place")?;
        let item = all().find_map(|(one, names)| {
            names.iter().find(|it| Some(it.variable) == item_of(one) && it.offset == 0)
        });

        let (exact, empty) =
            (without_tests(&claim.formula), Instance { inputs, items: Vec::new() });
        let plain = with_plain_largest(&exact);
        let is_alike = self.tuples.is_some_and(|it| it.least_length > 0)
            || (parameters == 0 && plain.of(&empty) == exact.of(&empty));
        let formula = if is_alike { plain } else { exact };
        let used: Vec<_> = formula.folds.iter().filter(|it| formula.value.uses(it.0)).collect();
        let numbering = Numbering::new(ITEM, parameters, used.iter().map(|it| (it.0, 0)));
        let fold = |(_, Fold { kind, term }): &&(usize, Fold)| {
            let total = match kind {
                _ if term.uses(PARITY) => return None,
                FoldKind::Xor => Total::Xor,
                FoldKind::Sum => Total::Sum,
                FoldKind::Max => Total::Max,
                _ => return None,
            };
            Some((total, numbering.of(term)?))
        };
        let whole = || {
            Some(Itemwise {
                item: item.map(|name| name.text.clone()),
                conditions: numbering.each(&claim.conditions)?,
                moves,
                formula: numbering.of(&formula.value)?,
                folds: used.iter().map(fold).collect::<Option<_>>()?,
            })
        };
        whole().ok_or("the formula has a fold that is no xor, sum or maximum over all items")
    }
}

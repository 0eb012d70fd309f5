//! Choosing, among formulas that fit, the one that a person would write.
//!
//! `v2(n) != 0` has fewer bits than `n % 2 == 0`, but it is harder to read, and a rare operation
//! that happens to fit is more often a coincidence. So rare operations are charged extra,
//! and a test of a residue is charged less.

use grundy_core::{Budget, Stop};

use crate::language::Binary::*;
use crate::language::Function::Abs;
use crate::language::{Expr, Sample};
use crate::shortlist::fits;

fn is_constant(term: &Expr) -> bool {
    matches!(term, Expr::Constant(_))
}

fn is_residue(term: &Expr) -> bool {
    matches!(term, Expr::Binary(Modulo, pair) if is_constant(&pair[1]))
}

/// A comparison that reads a number twice is often several cases folded into one by a trick.
fn tangle(comparison: &Expr) -> f64 {
    fn collect(term: &Expr, numbers: &mut Vec<usize>) {
        match term {
            Expr::Number(index) => numbers.push(*index),
            Expr::Binary(Multiply, pair) if pair[0] == pair[1] => collect(&pair[0], numbers),
            _ => term.operands().iter().for_each(|operand| collect(operand, numbers)),
        }
    }
    let mut numbers = Vec::new();
    collect(comparison, &mut numbers);
    let repeats = (0..numbers.len()).filter(|&at| numbers[..at].contains(&numbers[at]));
    7.0 * repeats.count() as f64
}

fn surcharge(formula: &Expr) -> f64 {
    let own = match formula {
        Expr::Binary(Min | Max, pair) if pair.iter().any(is_constant) => 4.0,
        Expr::Binary(Min | Max, _) | Expr::Call(Abs, _) => 0.5,
        Expr::Binary(Gcd, _) | Expr::Call(..) => 9.0,
        Expr::Binary(Add, pair) if pair[0] == pair[1] => 1.0,
        Expr::Binary(Multiply, pair) if !is_constant(&pair[0]) && pair[0] != pair[1] => 4.0,
        Expr::Binary(Modulo | FloorDivide, pair) if is_constant(&pair[0]) => 12.0,
        Expr::Binary(Modulo, pair) if !is_constant(&pair[1]) => 3.0,
        Expr::Binary(FloorDivide, pair) if !is_constant(&pair[1]) => 8.0,
        Expr::Binary(Xor, pair) if !is_constant(&pair[1]) => 1.0,
        Expr::Binary(And | Or | Xor | ShiftLeft, _) => 6.0,
        Expr::Binary(Equal | NotEqual, pair) if is_residue(&pair[0]) && is_constant(&pair[1]) => {
            -6.0
        }
        Expr::Binary(Equal | NotEqual | Less | LessOrEqual, _) => tangle(formula),
        _ => 0.0,
    };
    own + formula.operands().iter().map(surcharge).sum::<f64>()
}

/// The formula's bits, with the extra charges.
pub(super) fn length(formula: &Expr) -> f64 {
    formula.bits() + surcharge(formula)
}

/// The formula with one case, or one side of an `and` or `or`, left out, in every way.
fn abridgements(formula: &Expr) -> Vec<Expr> {
    match formula {
        Expr::Connect(connective, pair) => {
            let [a, b] = &**pair;
            let left = abridgements(a).into_iter().map(|a| a.connect(*connective, b.clone()));
            let right = abridgements(b).into_iter().map(|b| a.clone().connect(*connective, b));
            pair.iter().cloned().chain(left).chain(right).collect()
        }
        Expr::If(parts) => {
            let mut all = parts[1..].to_vec();
            for (at, part) in parts.iter().enumerate() {
                all.extend(abridgements(part).into_iter().map(|shorter| {
                    let mut parts = parts.clone();
                    parts[at] = shorter;
                    Expr::If(parts)
                }));
            }
            all
        }
        _ => Vec::new(),
    }
}

/// The plainest formula so far that fits every sample.
pub(super) struct Plainest<'a> {
    pub rows: &'a [Sample],
    pub formula: Option<Expr>,
    /// A formula's `length` must be under this.
    pub limit: f64,
}

impl Plainest<'_> {
    /// Keeps the formula if it is better, without the cases that later ones made needless.
    pub fn offer(&mut self, formula: &Expr, budget: &Budget) -> Result<(), Stop> {
        if length(formula) >= self.limit || !fits(formula, self.rows, budget)? {
            return Ok(());
        }
        let (mut formula, mut shorter) = (formula.clone(), abridgements(formula).into_iter());
        while let Some(next) = shorter.next() {
            if fits(&next, self.rows, budget)? {
                (shorter, formula) = (abridgements(&next).into_iter(), next);
            }
        }
        (self.limit, self.formula) = (length(&formula), Some(formula));
        Ok(())
    }
}

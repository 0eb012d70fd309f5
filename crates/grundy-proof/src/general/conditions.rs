//! What a theorem needs of the parameters.
//!
//! Every condition that is tried holds for the given values. They come in *ladders*, from the
//! weakest up. Once there is a proof, each ladder is climbed down as far as the proof still goes.

use grundy_core::Budget;
use grundy_formula::{Binary, Expr};

use crate::algebra::terms::{at_most, binary, equal, less, not, times, truth};
use crate::algebra::{Case, is_possible};
use crate::description::Layout;
use crate::refusal::{Refusal, Result, rationed};

const HIGHEST_FLOOR: i64 = 4;
const STEPS_FOR_A_WEAKER_CONDITION: u64 = 4_000_000;

#[derive(Clone, Debug)]
pub(super) struct Condition {
    pub test: Expr,
    /// In Python.
    pub text: String,
}

struct Ladder {
    /// `None` asks nothing.
    rungs: Vec<Option<Condition>>,
    /// The rung that is tried first.
    usual: usize,
}

pub(super) struct Ladders {
    ladders: Vec<Ladder>,
    variables: usize,
}

impl Ladder {
    /// Nothing, and then those of the conditions that hold.
    fn of<const N: usize>(usual: usize, rungs: [(bool, Expr, String); N]) -> Self {
        let held = rungs.into_iter().filter(|it| it.0);
        let held = held.map(|(_, test, text)| Some(Condition { test, text }));
        Self { rungs: [None].into_iter().chain(held).collect(), usual }
    }
}

impl Ladders {
    /// For the open parameters that pass `is_used`. None goes below `least`.
    pub fn new(layout: &Layout, least: i64, is_used: impl Fn(usize) -> bool) -> Self {
        let open = layout.open_parameters().zip(layout.inputs().skip(layout.numbers));
        let used = open.filter(|it| is_used(it.1));
        let used: Vec<_> =
            used.map(|((name, value), at)| (name, value, Expr::Number(at))).collect();
        let mut ladders = Vec::new();
        for (name, value, own) in &used {
            let least = least.min(*value);
            let floor = |floor: i64| {
                let (test, text) = (at_most(&floor.into(), own), format!("{name} >= {floor}"));
                Some(Condition { test, text })
            };
            let rungs = (least..=HIGHEST_FLOOR.min(*value)).map(floor).collect();
            ladders.push(Ladder { rungs, usual: usize::from(least == 0 && *value > 0) });
        }
        let pairs = used.iter().flat_map(|a| used.iter().map(move |b| (a, b)));
        for ((a, low, x), (b, high, y)) in pairs.filter(|(a, b)| a.0 != b.0 && a.1 <= b.1) {
            let (twice, doubled) = (low.saturating_mul(2), times(x, 2));
            let apart = [
                (true, at_most(x, y), format!("{a} <= {b}")),
                (low < high, less(x, y), format!("{a} < {b}")),
                (twice <= *high, at_most(&doubled, y), format!("2 * {a} <= {b}")),
                (twice < *high, less(&doubled, y), format!("2 * {a} < {b}")),
            ];
            let near = [
                (*high <= twice, at_most(y, &doubled), format!("{b} <= 2 * {a}")),
                (*high < twice, less(y, &doubled), format!("{b} < 2 * {a}")),
            ];
            ladders.extend([Ladder::of(1, apart), Ladder::of(0, near)]);
        }
        for ((name, value, own), modulus) in used.iter().flat_map(|it| [(it, 2), (it, 3)]) {
            let (residue, given) = (binary(Binary::Modulo, own, &modulus.into()), value % modulus);
            let rungs = [
                (modulus > 2 && given != 0, truth(&residue), format!("{name} % {modulus} != 0")),
                (true, equal(&residue, &given.into()), format!("{name} % {modulus} == {given}")),
            ];
            ladders.push(Ladder::of(0, rungs));
        }
        Self { ladders, variables: layout.inputs().end }
    }

    fn at(&self, rungs: &[usize]) -> Vec<Condition> {
        self.ladders.iter().zip(rungs).filter_map(|(it, &rung)| it.rungs[rung].clone()).collect()
    }

    fn imply(&self, given: &[Condition], goal: &Condition, budget: &Budget) -> Result<bool> {
        let fails = not(&goal.test);
        let all: Vec<_> = given.iter().map(|it| &it.test).chain([&fails]).collect();
        Ok(!is_possible(Case::new(self.variables, budget), &all)?)
    }

    /// The weakest conditions that were found under which `prove` succeeds, and what it gave.
    pub fn weakest<T>(
        &self,
        budget: &Budget,
        prove: &dyn Fn(&[Condition], &Budget) -> Result<T>,
    ) -> Result<(Vec<Condition>, T)> {
        let mut rungs: Vec<_> = self.ladders.iter().map(|it| it.usual).collect();
        let mut proof = match prove(&self.at(&rungs), budget) {
            Err(Refusal::Weak(_) | Refusal::NoRanking) if !rungs.is_empty() => {
                rungs = self.ladders.iter().map(|it| it.rungs.len() - 1).collect();
                prove(&self.at(&rungs), budget)?
            }
            ended => ended?,
        };
        // What the theorem says must not depend on the steps that its first proof left over.
        let budget = &budget.unrationed();
        for (index, ladder) in self.ladders.iter().enumerate().rev() {
            let Some(held) = &ladder.rungs[rungs[index]] else { continue };
            for lower in 0..rungs[index] {
                let mut weaker = rungs.clone();
                weaker[index] = lower;
                let conditions = self.at(&weaker);
                if !self.imply(&conditions, held, budget)? {
                    let prove = |budget: &Budget| prove(&conditions, budget);
                    let Some(Ok(wider)) = rationed(STEPS_FOR_A_WEAKER_CONDITION, budget, prove)?
                    else {
                        continue;
                    };
                    proof = wider;
                }
                rungs = weaker;
                break;
            }
        }
        let mut conditions = self.at(&rungs);
        for index in (0..conditions.len()).rev() {
            let condition = conditions.remove(index);
            if !self.imply(&conditions, &condition, budget)? {
                conditions.insert(index, condition);
            }
        }
        Ok((conditions, proof))
    }
}

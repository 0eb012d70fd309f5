//! `fibonacci-nim`.

use std::sync::Arc;

use grundy_core::classics::{FibonacciNim, Pair};
use grundy_core::numbers::{saturating_sub, zeckendorf};
use grundy_core::{Budget, Convention, Flow, Outcome, Stop, Value};
use num_bigint::BigUint;

use super::native::{Native, by_outcome};
use super::pairs::Pairs;
use super::stones::{self, Taking};
use super::{Build, GameInfo, heaps};
use crate::game::{
    Aim, Classic, Controls, Description, Facts, Game, Sketch, State, Theorem, Visit, saturated,
    typed,
};

pub(super) const FIBONACCI_NIM: GameInfo = GameInfo {
    name: "fibonacci-nim",
    aliases: &[],
    position: "n [cap]",
    rule: "Take 1 to cap stones; the cap is n-1 if left out. The next cap is twice what was taken.",
    example: "fibonacci-nim 100",
    build: Build::Plain(game),
};

const RULES: &str = "
def start(n): return n, max(n - 1, 0)
def moves(n, cap): return [(n - taken, 2 * taken) for taken in range(1, min(n, cap) + 1)]
";

const MOST_TERMS_SHOWN: usize = 100;

fn game() -> Game {
    let facts = Facts {
        theorem: Some(Arc::new(FibonacciNim)),
        classic: Some(Classic::FibonacciNim),
        transcript: Some(RULES.to_owned()),
        ..Facts::ending()
    };
    let notation = Pairs {
        names: ["n", "cap"],
        least: 0,
        default: Some(|heap| saturating_sub(heap, &1u32.into())),
        label: |[heap, _], [left, _]| format!("take {}, leaving {left}", heap - left),
    };
    // The cap adds no positions, however large it is.
    let rules = Native(FibonacciNim, |[heap, _]| saturated(heap));
    Description::new(FIBONACCI_NIM.name, rules, notation, facts)
        .with_rule(
            "Take at most twice as many stones as the last move took. \
             The second number is that cap.",
        )
        .with_controls(FibonacciNim)
        .game()
}

impl Theorem for FibonacciNim {
    fn value(&self, state: &State, budget: &Budget) -> Result<Value, Stop> {
        self.outcome(&state.get(), Convention::Normal, budget).map(by_outcome)
    }

    fn misere_outcome(&self, state: &State, budget: &Budget) -> Result<Option<Outcome>, Stop> {
        self.outcome(&state.get(), Convention::Misere, budget).map(Some)
    }

    fn moves_to(&self, state: &State, aim: Aim, budget: &Budget, visit: Visit) -> Option<Flow> {
        aim.target
            .is_zero()
            .then(|| self.winning_moves(&state.get(), aim.convention, budget, &mut typed(visit)))
    }

    fn reason(&self, state: &State, convention: Convention, budget: &Budget) -> Option<String> {
        let [_, cap] = &state.get::<Pair>();
        let stones = self.contested(&state.get(), convention)?;
        let terms: Vec<_> = zeckendorf(&stones, budget).ok()?.take(MOST_TERMS_SHOWN + 1).collect();
        let smallest = terms.first()?;
        let mut sum: Vec<_> = terms.iter().rev().map(ToString::to_string).collect();
        if sum.len() > MOST_TERMS_SHOWN {
            sum[0] = "...".to_owned();
        }
        let lead = match convention {
            Convention::Normal => "",
            Convention::Misere => "Under misère play the aim is to take all but the last stone.\n",
        };
        let conclusion = if smallest <= cap {
            "allows it. The next term is more than twice as large, so the opponent cannot do the same."
        } else {
            "does not allow it, and any smaller move lets the opponent take their smallest term."
        };
        Some(format!(
            "{lead}As a sum of Fibonacci numbers, no two consecutive (its Zeckendorf terms), {stones} = {}.\n\
             The way to win is to take the smallest term, {smallest}. The cap of {cap}\n{conclusion}",
            sum.join(" + ")
        ))
    }
}

impl Controls for FibonacciNim {
    fn draw(&self, state: &State) -> Option<String> {
        let [heap, cap] = &state.get::<Pair>();
        Some(format!("{} (take at most {})", heaps::stones(heap)?, cap.min(heap)))
    }

    fn sketch(&self, state: &State, origin: &State) -> Option<Sketch> {
        let [[heap, _], [origin, _]] = &[state, origin].map(State::get::<Pair>);
        stones::sketch(heap, origin, Taking::FromEnd, false)
    }

    fn syntax(&self) -> (&'static str, &'static str) {
        heaps::TAKE
    }

    fn typed_move(&self, state: &State, numbers: &[BigUint]) -> Result<Vec<State>, String> {
        let ([heap, cap], taken) = (&state.get::<Pair>(), &numbers[0]);
        if *taken == BigUint::ZERO || taken > heap.min(cap) {
            return Err(format!("Take at least 1 and at most {}.", heap.min(cap)));
        }
        Ok(vec![State::new([heap - taken, taken * 2u32])])
    }
}

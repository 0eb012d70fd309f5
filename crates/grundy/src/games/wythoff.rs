//! `wythoff`.

use std::sync::Arc;

use grundy_core::classics::{Pair, Wythoff};
use grundy_core::{Budget, Convention, Flow, Outcome, Stop, Value};
use num_bigint::BigUint;

use super::native::{Native, by_outcome};
use super::pairs::{Pairs, larger};
use super::{Build, GameInfo};
use crate::game::{
    Aim, Classic, Controls, Description, Facts, Game, LONGEST_SIDE, Piece, Sketch, State, Surface,
    Theorem, Visit, board, saturated,
};

pub(super) const WYTHOFF: GameInfo = GameInfo {
    name: "wythoff",
    aliases: &["queen", "wythoffs-game"],
    position: "a b",
    rule: "Take any number of stones from one of two heaps, or the same number from both.",
    example: "wythoff 5 9",
    build: Build::Plain(game),
};

const RULES: &str = "
def moves(a, b):
    yield from ((left, b) for left in range(a))
    yield from ((a, left) for left in range(b))
    yield from ((a - both, b - both) for both in range(1, min(a, b) + 1))
";

fn game() -> Game {
    let facts = Facts {
        theorem: Some(Arc::new(Wythoff)),
        classic: Some(Classic::Wythoff),
        transcript: Some(RULES.to_owned()),
        ..Facts::ending()
    };
    let notation = Pairs { names: ["a", "b"], least: 0, default: None, label };
    Description::new(WYTHOFF.name, Native(Wythoff, larger), notation, facts)
        .with_rule(
            "Move the queen any distance left, down, or diagonally between the two. \
             Its row and column are two heaps: a move takes from one, or the same from both.",
        )
        .with_controls(Wythoff)
        .game()
}

fn label([a, b]: &Pair, [new_a, new_b]: &Pair) -> String {
    match (a == new_a, b == new_b) {
        (false, true) => format!("take {} from the first heap", a - new_a),
        (true, _) => format!("take {} from the second heap", b - new_b),
        (false, false) => format!("take {} from both heaps", a - new_a),
    }
}

impl Theorem for Wythoff {
    fn value(&self, state: &State, _: &Budget) -> Result<Value, Stop> {
        Ok(by_outcome(self.outcome(&state.get(), Convention::Normal)))
    }

    fn misere_outcome(&self, state: &State, _: &Budget) -> Result<Option<Outcome>, Stop> {
        Ok(Some(self.outcome(&state.get(), Convention::Misere)))
    }

    fn moves_to(&self, state: &State, aim: Aim, budget: &Budget, visit: Visit) -> Option<Flow> {
        aim.target.is_zero().then(|| {
            // At the largest numbers, the winner alone may have taken all the time.
            budget.check()?;
            let moves = self.winning_moves(&state.get(), aim.convention);
            moves.into_iter().try_for_each(|next| visit(&[State::new(next)]))
        })
    }

    fn reason(&self, state: &State, convention: Convention, _: &Budget) -> Option<String> {
        let [a, b] = &state.get::<Pair>();
        let k = a.max(b) - a.min(b);
        let [low, high] = self.losing_pair(&k, convention);
        let exceptions = match convention {
            Convention::Normal => "",
            Convention::Misere => {
                "\nUnder misère play, pairs 0 and 1 are (2, 2) and (0, 1) instead."
            }
        };
        let conclusion = if low == *a.min(b) {
            "That is this position, so it loses."
        } else {
            "This position is not that pair, and from any such position one move reaches a losing pair."
        };
        Some(format!(
            "The k-th losing pair is (floor(k * phi), floor(k * phi) + k), where phi is the golden ratio.{exceptions}\n\
             These heaps differ by {k}, and pair k = {k} is ({low}, {high}).\n{conclusion}"
        ))
    }
}

impl Controls for Wythoff {
    /// The queen, and with `x` the squares that she can reach.
    fn draw(&self, state: &State) -> Option<String> {
        let [a, b] = state.get::<Pair>().each_ref().map(|heap| saturated(heap).min(1000) as usize);
        board(0, [a + 1, b + 1], |row, column| match (a - row, b - column) {
            (0, 0) => 'Q',
            (down, left) if down == 0 || left == 0 || down == left => 'x',
            _ => '.',
        })
    }

    fn sketch(&self, state: &State, origin: &State) -> Option<Sketch> {
        let place = |state: &State| {
            let [a, b] = state.get::<Pair>().each_ref().map(saturated);
            (a.max(b) < LONGEST_SIDE as u64).then_some((a as usize, b as usize))
        };
        let (queen, (top, right)) = (place(state)?, place(origin)?);
        let piece = |row, column| if (row, column) == queen { Piece::Queen } else { Piece::Empty };
        let board = Sketch::board(Surface::Chessboard, (0..=top).rev(), 0..=right, piece);
        Some(board.with_single_clicks(|cell| cell))
    }

    fn syntax(&self) -> (&'static str, &'static str) {
        ("ROW COLUMN", "move the queen there, leaving heaps of those sizes")
    }

    fn typed_move(&self, state: &State, numbers: &[BigUint]) -> Result<Vec<State>, String> {
        let ([a, b], row, column) = (&state.get::<Pair>(), &numbers[0], &numbers[1]);
        let is_nearer = row <= a && column <= b && (row, column) != (a, b);
        if !is_nearer || (row != a && column != b && a - row != b - column) {
            return Err(format!(
                "From {a} {b} the queen moves in a straight line: left, down, or both by the same amount."
            ));
        }
        Ok(vec![State::new([row.clone(), column.clone()])])
    }
}

//! `chomp`.

use std::sync::Mutex;

use grundy_core::classics::{Bar, Chomp, ChompSieve, ChompTable, Pair};
use grundy_core::{Budget, Convention, Flow, Game as _, Halt, Nimber, Outcome, Stop};
use num_bigint::{BigInt, BigUint};
use num_traits::{One, ToPrimitive};

use super::heaps::saturated;
use super::{Build, GameInfo};
use crate::Error;
use crate::controls::{Controls, LONGEST_SIDE, board};
use crate::input::{Commas, Text, items, natural};
use crate::plot::{Counter, Counters, Drawing};
use crate::ruleset::{Effort, Evaluation, Notation, Ruleset, locked, moves_from_table};
use crate::sketch::{Piece, Sketch, Surface};
use crate::state::{State, Visit, typed};
use crate::{Basis, Game, InputError};

pub(super) const CHOMP: GameInfo = GameInfo {
    name: "chomp",
    aliases: &[],
    position: "RxC, or row lengths from the bottom, where RxC stands for R rows of C",
    rule: "Take a cell with all above it and to its right. The bottom-left cell is poison, and is never a move.",
    example: "chomp 4x7",
    build: Build::Plain(|| Game::new(Rules::default())),
};

const SLIGHT_STEPS: u64 = 500_000_000;
const SLIGHT_SHAPES: u64 = 200_000_000;
/// More equal rows than this are written as one block.
const MOST_ROWS_LISTED: usize = 100;

#[derive(Default)]
struct Rules {
    table: Mutex<Option<ChompTable>>,
    sieve: Mutex<Option<ChompSieve>>,
}

impl Rules {
    fn value(&self, bar: &Bar, effort: Effort, budget: &Budget) -> Result<Option<u32>, Stop> {
        let mut table = locked(&self.table);
        let known = table.as_ref().and_then(|table| table.get(bar));
        if known.is_some()
            || effort == Effort::None
            || !effort.allows(ChompTable::cost(bar), SLIGHT_STEPS)
        {
            return Ok(known);
        }
        *table = None;
        *locked(&self.sieve) = None;
        Ok(table.insert(ChompTable::new(bar, budget)?).get(bar))
    }

    /// Who wins, by the table if that holds the bar, and otherwise by the sieve.
    fn outcome(
        &self,
        bar: &Bar,
        convention: Convention,
        effort: Effort,
        budget: &Budget,
    ) -> Result<Option<Outcome>, Stop> {
        if convention == Convention::Normal
            && let Some(value) = self.value(bar, Effort::None, budget)?
        {
            return Ok(Some(Outcome::win_if(value != 0)));
        }
        let mut sieve = locked(&self.sieve);
        let known = sieve.as_ref().and_then(|sieve| sieve.get(bar, convention));
        let shapes = || ChompSieve::shapes(bar).map_or(u64::MAX, |shapes| shapes as u64);
        if known.is_some() || !effort.allows(shapes(), SLIGHT_SHAPES) {
            return Ok(known);
        }
        *sieve = None;
        Ok(sieve.insert(ChompSieve::new(bar, convention, budget)?).get(bar, convention))
    }

    fn winning_moves(
        &self,
        bar: &Bar,
        convention: Convention,
        effort: Effort,
        budget: &Budget,
        visit: Visit,
    ) -> Flow {
        self.outcome(bar, convention, effort, budget)?.ok_or(Halt::Enough)?;
        Chomp.options(bar, budget, &mut |parts| match self
            .outcome(&parts[0], convention, effort, budget)?
        {
            Some(Outcome::Loss) => visit(&[State::new(parts[0].clone())]),
            _ => Ok(budget.check()?),
        })
    }
}

/// Reads `RxC`, or the length of one row.
fn block(text: &mut Text) -> Result<Pair, InputError> {
    let start = *text;
    let first = natural(text)?;
    let mut rest = *text;
    rest.skip_spaces();
    if rest.eat("x") || rest.eat("X") {
        rest.skip_spaces();
        *text = rest;
        return Ok([first, natural(text)?]);
    }
    let typed = start.until(*text);
    if typed.folded().replace("**", "").contains('*') && !typed.folded().contains('^') {
        return Err(typed
            .error("this could be a bar or one row of that many cells")
            .help("write a bar as 3x4"));
    }
    Ok([BigUint::one(), first])
}

impl Notation for Rules {
    fn read(&self, text: Text) -> Result<Vec<State>, Error> {
        let blocks = items(text, Commas::MayGroupDigits, block)?;
        let bar = Bar::new(blocks.into_iter().map(|(block, _)| block)).ok_or_else(|| {
            text.error("expected a bar with at least one cell, and no row longer than the one before")
                .help("write 3x4 for three rows of four, or row lengths from the poisoned row up, such as 4 4 2")
        })?;
        Ok(vec![State::new(bar)])
    }

    fn write(&self, state: &State) -> String {
        let bar = state.get::<Bar>();
        let block = |[rows, length]: &Pair| match rows.to_usize() {
            Some(rows @ ..=MOST_ROWS_LISTED) if rows == 1 || !bar.is_rectangle() => {
                vec![length.to_string(); rows].join(" ")
            }
            _ => format!("{rows}x{length}"),
        };
        bar.blocks().iter().map(block).collect::<Vec<_>>().join(" ")
    }

    fn axes(&self, count: usize) -> Result<Vec<String>, String> {
        if count == 2 {
            Ok(vec!["rows".to_owned(), "cols".to_owned()])
        } else {
            Err("two ranges: rows and cols".to_owned())
        }
    }

    fn at(&self, point: &[BigInt]) -> Result<Option<Vec<State>>, Stop> {
        Ok(Bar::new([[0, 1].map(|axis| point[axis].magnitude().clone())])
            .map(|bar| vec![State::new(bar)]))
    }

    fn footprint(&self, state: &State) -> usize {
        64 + Chomp.footprint(state.get())
    }

    fn magnitude(&self, state: &State) -> u64 {
        saturated(
            &state
                .get::<Bar>()
                .blocks()
                .iter()
                .map(|[rows, length]| (rows * length).pow(2) / 4u32)
                .sum(),
        )
    }
}

impl Ruleset for Rules {
    fn name(&self) -> &str {
        CHOMP.name
    }

    fn notation(&self) -> &dyn Notation {
        self
    }

    fn drawing(&self) -> Option<Drawing> {
        Some(Drawing::Frames(|state| {
            Counters::in_rows(Counter::Chocolate, &state.get::<Bar>().rows(LONGEST_SIDE)?)
        }))
    }

    fn controls(&self) -> Option<&dyn Controls> {
        Some(self)
    }

    fn options(&self, state: &State, budget: &Budget, visit: Visit) -> Flow {
        Chomp.options(state.get(), budget, &mut typed(visit))
    }

    fn label(&self, from: &State, to: &[State]) -> String {
        let [row, column] = from.get::<Bar>().bite_to(to[0].get());
        format!("bite at row {}, column {}", row + 1u32, column + 1u32)
    }

    fn evaluate(&self, state: &State, effort: Effort, budget: &Budget) -> Result<Evaluation, Stop> {
        let known = Evaluation::theorem(Chomp.known_value(state.get()));
        if known.value.is_complete() {
            return Ok(known);
        }
        Ok(self.value(state.get(), effort, budget)?.map_or(known, Evaluation::computed))
    }

    fn moves_to(
        &self,
        state: &State,
        target: &Nimber,
        effort: Effort,
        budget: &Budget,
        visit: Visit,
    ) -> Flow {
        if let Some(moves) = Chomp.known_moves_to(state.get(), target) {
            return moves.into_iter().try_for_each(|rest| visit(&[State::new(rest)]));
        }
        if target.is_zero() {
            return self.winning_moves(state.get(), Convention::Normal, effort, budget, visit);
        }
        moves_from_table(self, state, target, effort, budget, visit)
    }

    fn is_misere_nim(&self, state: &State) -> bool {
        state.get::<Bar>().arms().is_some_and(|arms| arms.contains(&BigUint::ZERO))
    }

    fn outcome_alone(
        &self,
        state: &State,
        convention: Convention,
        budget: &Budget,
    ) -> Result<Option<(Outcome, Basis)>, Stop> {
        let bar = state.get::<Bar>();
        let is_left_to_others = match convention {
            Convention::Normal => Chomp.known_value(bar).outcome().is_some(),
            // One long line is too long to number, but not to search.
            Convention::Misere => bar.arms().is_some() && ChompSieve::shapes(bar).is_none(),
        };
        if is_left_to_others {
            return Ok(None);
        }
        let outcome = self.outcome(bar, convention, Effort::Full, budget)?;
        Ok(outcome.map(|outcome| (outcome, Basis::Computed)))
    }

    fn winning_moves_alone(
        &self,
        state: &State,
        convention: Convention,
        budget: &Budget,
        visit: Visit,
    ) -> Option<Flow> {
        Some(self.winning_moves(state.get(), convention, Effort::Full, budget, visit))
    }

    fn explain(&self, state: &State, convention: Convention, _: &Budget) -> Option<String> {
        let bar = state.get::<Bar>();
        let reason = if convention == Convention::Misere {
            return None;
        } else if let Some([right, up]) = bar.arms() {
            return Some(format!(
                "The {right} cells right of the poison and the {up} above it are two Nim heaps."
            ));
        } else if bar.two_lines().is_some() {
            "Two rows (or columns) lose exactly when the poisoned one is one cell longer. Every bite breaks\n\
             that shape, and one bite restores it."
        } else if !bar.is_rectangle() {
            return None;
        } else if bar.height() == *bar.width() {
            "In a square, biting next to the poison on the diagonal leaves two equal arms. From then on,\n\
             copy each of the opponent's bites on the other arm."
        } else {
            "A rectangle is won by strategy stealing. Suppose that biting the far corner alone loses, to some\n\
             reply. Every bite removes that corner, so the reply could have been played first. Either way a\n\
             winning move exists, though this argument does not say which."
        };
        Some(reason.to_owned())
    }
}

impl Controls for Rules {
    fn draw(&self, state: &State) -> Option<String> {
        let rows = state.get::<Bar>().rows(LONGEST_SIDE)?;
        board(1, [rows.len(), rows[0]], |row, column| match (row, column) {
            (0, 0) => 'P',
            _ if column < rows[row] => '#',
            _ => ' ',
        })
    }

    fn sketch(&self, state: &State, origin: &State) -> Option<Sketch> {
        let (rows, whole) =
            (state.get::<Bar>().rows(LONGEST_SIDE)?, origin.get::<Bar>().rows(LONGEST_SIDE)?);
        let holds = |rows: &[usize], row: usize, column| {
            rows.get(row - 1).is_some_and(|&length| column <= length)
        };
        let piece = |row, column| match (row, column) {
            (1, 1) => Piece::Poison,
            _ if holds(&rows, row, column) => Piece::Chocolate,
            _ if holds(&whole, row, column) => Piece::Gone,
            _ => Piece::Empty,
        };
        let bar = Sketch::board(Surface::Bar, (1..=whole.len()).rev(), 1..=whole[0], piece);
        Some(bar.with_single_clicks(|_| whole[0] - 1))
    }

    fn syntax(&self) -> (&'static str, &'static str) {
        ("ROW COLUMN", "bite that cell, with all above it and to its right")
    }

    fn typed_move(&self, state: &State, numbers: &[BigUint]) -> Result<Vec<State>, String> {
        let (bar, row, column) = (state.get::<Bar>(), &numbers[0], &numbers[1]);
        if *row.min(column) == BigUint::ZERO || *column > bar.length(&(row - 1u32)) {
            return Err(format!("There is no chocolate at row {row}, column {column}."));
        }
        let rest = bar
            .bitten(&(row - 1u32), &(column - 1u32))
            .ok_or("That cell is the poison, which is never a move.")?;
        Ok(vec![State::new(rest)])
    }
}

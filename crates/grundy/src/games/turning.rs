//! `turning-turtles`, `mock-turtles` and `ruler`.

use grundy_core::ClosedForm;
use grundy_core::classics::{CoinRow, Turning};
use grundy_core::numbers::ascending;
use num_bigint::BigUint;

use super::coin_rows::{CoinRows, counters};
use super::native::{Closed, Native};
use super::{Build, GameInfo};
use crate::columns::{MOST_TERMS, nim_sum};
use crate::game::{
    BoardPicture, Cell, Controls, Description, Extent, Game, Gesture, LONGEST_SIDE, Piece, Sketch,
    State, Surface, saturated,
};

pub(super) const TURNING_TURTLES: GameInfo = GameInfo {
    name: "turning-turtles",
    aliases: &[],
    position: "the places of the heads, counted from 1, or faces such as THHT",
    rule: "Turn a head to tails, and perhaps turn one coin at a lower place over.",
    example: "turning-turtles 3 4 6 8 9",
    build: Build::Plain(|| game(&TURNING_TURTLES, Turning::Turtles)),
};

pub(super) const MOCK_TURTLES: GameInfo = GameInfo {
    name: "mock-turtles",
    aliases: &[],
    position: "the places of the heads, counted from 0, or faces such as THHT",
    rule: "Turn a head to tails, and turn up to two coins at lower places over.",
    example: "mock-turtles 0 3 5 8",
    build: Build::Plain(|| game(&MOCK_TURTLES, Turning::MockTurtles)),
};

pub(super) const RULER: GameInfo = GameInfo {
    name: "ruler",
    aliases: &["ruler-game"],
    position: "the places of the heads, counted from 1, or faces such as THHT",
    rule: "Turn a run of neighbouring coins over, of which the highest goes from heads to tails.",
    example: "ruler 3 6 8",
    build: Build::Plain(|| game(&RULER, Turning::Ruler)),
};

fn game(info: &GameInfo, turning: Turning) -> Game {
    let magnitude: fn(&CoinRow) -> u64 = match turning {
        Turning::Turtles => |row| saturated(&row.end()),
        // Where a move can add heads, most sets of the lower places are within reach.
        _ => |row| 1 << (saturated(&row.end()) / 2).min(63),
    };
    let picture = BoardPicture::Frames(match turning.first_place() {
        0 => |state| counters(&state.get(), 0),
        _ => |state| counters(&state.get(), 1),
    });
    let facts = Closed { form: turning, reason, is_misere_nim: false }.facts();
    Description::new(info.name, Native(turning, magnitude), CoinRows(turning), facts)
        .with_rule(info.rule)
        .with_controls(CoinRows(turning))
        .with_picture(picture)
        .game()
}

fn reason(turning: &Turning, row: &CoinRow) -> String {
    let alone = match turning {
        Turning::Turtles => {
            "A head at place n is a Nim heap of n: turning a lower coin too is the move to that heap."
        }
        Turning::MockTurtles => {
            "A head at place n, counted from 0, has the value 2n or 2n + 1, whichever has an odd number\n\
             of ones in binary."
        }
        Turning::Ruler => {
            "A head at place n has as its value the largest power of 2 that divides n."
        }
    };
    let runs = row.runs();
    let heads = runs.flat_map(|run| ascending(run.start.clone(), run.end - 1u32));
    let term = |head: BigUint| {
        (format!("head at {head}"), turning.value(&CoinRow::default().turned_at([&head])))
    };
    let sum = nim_sum(heads.take(MOST_TERMS + 1).map(term).collect());
    format!(
        "{alone}\nThe values of the heads add as Nim heaps do, since turning a coin twice changes nothing.{sum}"
    )
}

impl Controls for CoinRows {
    fn draw(&self, state: &State) -> Option<String> {
        self.picture(&state.get())
    }

    fn sketch(&self, state: &State, origin: &State) -> Option<Sketch> {
        // Any three coins may be a move.
        let most = if matches!(self.0, Turning::MockTurtles) { 24 } else { LONGEST_SIDE };
        let (row, first) = (state.get::<CoinRow>(), self.0.first_place() as usize);
        let end = saturated(&origin.get::<CoinRow>().end());
        let count = usize::try_from(end).ok()?.saturating_sub(first);
        if count > most {
            return None;
        }
        let is_head = |cell: &usize| row.is_head(&(first + cell).into());
        let coin = |cell| Cell {
            piece: if is_head(&cell) { Piece::Head } else { Piece::Tail },
            name: (first + cell).to_string(),
        };
        let gesture = |clicks: Vec<usize>| Gesture {
            extent: match self.0 {
                Turning::Ruler => Extent::Area([clicks[0], clicks[clicks.len() - 1]]),
                _ => Extent::Cells(clicks.clone()),
            },
            numbers: clicks.iter().map(|cell| first + cell).collect(),
            clicks,
        };
        let mut gestures = Vec::new();
        for head in (0..count).filter(is_head) {
            gestures.push(gesture(vec![head]));
            for lower in 0..head {
                gestures.push(gesture(vec![lower, head]));
                if matches!(self.0, Turning::MockTurtles) {
                    gestures.extend((0..lower).map(|lowest| gesture(vec![lowest, lower, head])));
                }
            }
        }
        Some(Sketch::row(Surface::Coins, (0..count).map(coin).collect(), gestures))
    }

    fn syntax(&self) -> (&'static str, &'static str) {
        match self.0 {
            Turning::Turtles => ("PLACE [PLACE]", "turn those coins, the highest from heads"),
            Turning::MockTurtles => {
                ("PLACE [PLACE] [PLACE]", "turn those coins, the highest from heads")
            }
            Turning::Ruler => {
                ("FIRST [LAST]", "turn the coins from FIRST to LAST, the highest from heads")
            }
        }
    }

    fn typed_move(&self, state: &State, numbers: &[BigUint]) -> Result<Vec<State>, String> {
        let (row, mut places) = (&state.get::<CoinRow>(), numbers.to_vec());
        places.sort();
        let (lowest, highest) = (&places[0], &places[places.len() - 1]);
        if *lowest < self.0.first_place().into() {
            return Err("The places are numbered from 1.".to_owned());
        }
        if !row.is_head(highest) {
            return Err(format!("The highest coin must show heads, and {highest} shows tails."));
        }
        let after = match self.0 {
            Turning::Ruler => row.turned([lowest.clone()..highest + 1u32]),
            _ if places.is_sorted_by(|a, b| a < b) => row.turned_at(&places),
            _ => return Err("A move turns no coin twice.".to_owned()),
        };
        Ok(vec![State::new(after)])
    }
}

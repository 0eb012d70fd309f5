//! `turning-turtles`, `mock-turtles` and `ruler`.

use grundy_core::ClosedForm;
use grundy_core::classics::{CoinRow, Turning};
use grundy_core::numbers::ascending;
use num_bigint::BigUint;

use super::closed::{Closed, Theory};
use super::coin_rows::{CoinRows, counters, written};
use super::{Build, GameInfo};
use crate::Game;
use crate::controls::Controls;
use crate::explain::{MOST_TERMS, nim_sum};
use crate::plot::Drawing;
use crate::ruleset::Notation;
use crate::state::State;

pub(super) const TURNING_TURTLES: GameInfo = GameInfo {
    name: "turning-turtles",
    aliases: &[],
    position: "the places of the heads, counted from 1, or faces such as THHT",
    rule: "Turn a head to tails, and perhaps turn one coin at a lower place over.",
    example: "turning-turtles 3 4 6 8 9",
    build: Build::Plain(|| game(Turning::Turtles)),
};

pub(super) const MOCK_TURTLES: GameInfo = GameInfo {
    name: "mock-turtles",
    aliases: &[],
    position: "the places of the heads, counted from 0, or faces such as THHT",
    rule: "Turn a head to tails, and turn up to two coins at lower places over.",
    example: "mock-turtles 0 3 5 8",
    build: Build::Plain(|| game(Turning::MockTurtles)),
};

pub(super) const RULER: GameInfo = GameInfo {
    name: "ruler",
    aliases: &["ruler-game"],
    position: "the places of the heads, counted from 1, or faces such as THHT",
    rule: "Turn a run of neighbouring coins over, of which the highest goes from heads to tails.",
    example: "ruler 3 6 8",
    build: Build::Plain(|| game(Turning::Ruler)),
};

fn game(turning: Turning) -> Game {
    Game::new(Closed(CoinRows(turning)))
}

impl Theory for CoinRows {
    type Form = Turning;

    fn form(&self) -> &Turning {
        &self.0
    }

    fn name(&self) -> &str {
        match self.0 {
            Turning::Turtles => TURNING_TURTLES.name,
            Turning::MockTurtles => MOCK_TURTLES.name,
            Turning::Ruler => RULER.name,
        }
    }

    fn notation(&self) -> &dyn Notation {
        self
    }

    fn drawing(&self) -> Option<Drawing> {
        Some(match self.0.first_place() {
            0 => Drawing::Frames(|state| counters(state.get(), 0)),
            _ => Drawing::Frames(|state| counters(state.get(), 1)),
        })
    }

    fn controls(&self) -> Option<&dyn Controls> {
        Some(self)
    }

    fn label(&self, from: &State, to: &[State]) -> String {
        let runs = to[0].get::<CoinRow>().runs().map(|run| run.start.clone()..run.end.clone());
        format!("turn {}", written(&from.get::<CoinRow>().turned(runs)).replace(' ', ", "))
    }

    fn reason(&self, state: &State) -> Option<String> {
        let alone = match self.0 {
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
        let runs = state.get::<CoinRow>().runs();
        let heads = runs.flat_map(|run| ascending(run.start.clone(), run.end - 1u32));
        let term = |head: BigUint| {
            (format!("head at {head}"), self.0.value(&CoinRow::default().turned_at([&head])))
        };
        let sum = nim_sum(heads.take(MOST_TERMS + 1).map(term).collect());
        Some(format!(
            "{alone}\nThe values of the heads add as Nim heaps do, since turning a coin twice changes nothing.{sum}"
        ))
    }
}

impl Controls for CoinRows {
    fn draw(&self, state: &State) -> Option<String> {
        self.picture(state.get())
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
        let (row, mut places) = (state.get::<CoinRow>(), numbers.to_vec());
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

//! `staircase-nim`.

use grundy_core::classics::StaircaseNim;
use num_bigint::BigUint;
use num_traits::ToPrimitive;

use super::native::{Closed, Native};
use super::piles::{Piles, counters, piles, total};
use super::{Build, GameInfo};
use crate::columns::{MOST_TERMS, nim_sum};
use crate::game::{
    BoardPicture, Cell, Controls, Description, Extent, Game, Gesture, LONGEST_SIDE, Piece, Sketch,
    State, Surface,
};

pub(super) const STAIRCASE_NIM: GameInfo = GameInfo {
    name: "staircase-nim",
    aliases: &["staircase"],
    position: "the coins on each step, from step 1 up; the ground is left out",
    rule: "Move any number of coins from one step to the step below. From step 1 they leave the game.",
    example: "staircase-nim 2 5 4 1",
    build: Build::Plain(game),
};

const STEPS: Piles = Piles { noun: "step", label };

fn game() -> Game {
    let facts =
        Closed { form: StaircaseNim, reason: |_, steps| reason(steps), is_misere_nim: false }
            .facts();
    Description::new(STAIRCASE_NIM.name, Native(StaircaseNim, |steps| total(steps)), STEPS, facts)
        .with_rule(STAIRCASE_NIM.rule)
        .with_controls(StaircaseNim)
        .with_picture(BoardPicture::Frames(counters))
        .game()
}

fn label(from: &[BigUint], to: &[BigUint]) -> String {
    let mut steps = from.iter().zip(to).zip(1..);
    let ((before, after), step) =
        steps.find(|((before, after), _)| before > after).expect("a move takes from a step");
    let below = if step == 1 { "the ground".to_owned() } else { format!("step {}", step - 1) };
    format!("move {} from step {step} to {below}", before - after)
}

fn reason(steps: &[BigUint]) -> String {
    let odd_steps = steps.iter().zip(1..).step_by(2).take(MOST_TERMS + 1);
    let terms = odd_steps.map(|(coins, step)| (format!("step {step}"), coins.clone().into()));
    format!(
        "The odd steps are Nim heaps. Coins that come down from an even step can be moved on at once, so\n\
         they change nothing.{}",
        nim_sum(terms.collect())
    )
}

impl Controls for StaircaseNim {
    fn draw(&self, state: &State) -> Option<String> {
        Some(STEPS.lines(state)?.into_iter().rev().collect::<Vec<_>>().join("\n"))
    }

    fn sketch(&self, state: &State, _: &State) -> Option<Sketch> {
        let top = |(coins, step): (&BigUint, usize)| coins.to_usize()?.checked_add(step);
        let tops: Vec<_> = piles(state).iter().zip(1..).map(top).collect::<Option<_>>()?;
        let height = *tops.iter().max().filter(|&&height| height <= LONGEST_SIDE)?;
        let mut sketch =
            Sketch::board(Surface::Stairs, (1..=height).rev(), 1..=tops.len(), |level, step| {
                if level <= step { Piece::Covered } else { Piece::Empty }
            });
        for (&top, step) in tops.iter().zip(1..) {
            let cell = |level: usize| (height - level) * tops.len() + step - 1;
            for level in step + 1..=top {
                let name = format!("step {step}, coin {}", level - step);
                sketch.cells[cell(level)] = Cell { piece: Piece::Stone, name };
                sketch.gestures.push(Gesture {
                    clicks: vec![cell(level)],
                    extent: Extent::Area([cell(level), cell(top)]),
                    numbers: vec![step, top + 1 - level],
                });
            }
        }
        Some(sketch)
    }

    fn syntax(&self) -> (&'static str, &'static str) {
        ("STEP AMOUNT", "move that many coins one step down")
    }

    fn typed_move(&self, state: &State, numbers: &[BigUint]) -> Result<Vec<State>, String> {
        let index = STEPS.chosen(state, [&numbers[0], &numbers[1]])?;
        Ok(vec![State::new(self.moved(&piles(state), index, &numbers[1]))])
    }
}

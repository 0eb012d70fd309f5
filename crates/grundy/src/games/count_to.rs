//! `count-to:N,M`, which is `bash:M` on what is left to count.

use std::cmp::Ordering;

use grundy_core::Stop;
use grundy_core::classics::Interval;
use grundy_rules::Datum;
use num_bigint::{BigInt, BigUint};

use super::family::Family;
use super::interval::up_to;
use super::native::{Closed, Native, datum};
use super::{Build, GameInfo};
use crate::error::Error;
use crate::game::{
    Cell, Controls, Description, Extent, Gesture, Notation, Piece, Sketch, State, Surface,
    saturated,
};
use crate::input::{Commas, Text, naturals};

pub(super) const COUNT_TO: GameInfo = GameInfo {
    name: "count-to:N,M",
    aliases: &[],
    position: "the total so far, 0 if left out",
    rule: "Add 1 to M, never passing N. Whoever says N wins.",
    example: "count-to:100,10",
    build: Build::Parameters(|text| FAMILY.read(text)),
};

const FAMILY: Family<2> = Family {
    name: "count-to",
    letters: ["N", "M"],
    rules: Some(
        "def legal(total): return total <= N\n\
            def moves(total): return range(total + 1, min(total + M, N) + 1)",
    ),
    member: |name, [goal, most]| {
        let rule = match most == 1u32.into() {
            true => format!("Say the next number, up to {goal}."),
            false => format!("Count on by 1 to {most}, never passing {goal}."),
        };
        let game = up_to(most)?;
        let facts = Closed { form: game.clone(), reason, is_misere_nim: true }.facts();
        let totals = CountTo { goal, game: game.clone() };
        let rules = Native(game, saturated);
        Ok(Description::new(name, rules, totals.clone(), facts)
            .with_rule(rule)
            .with_controls(totals))
    },
};

/// Its states hold the distance to the goal.
#[derive(Clone)]
struct CountTo {
    goal: BigUint,
    game: Interval,
}

impl CountTo {
    fn state(&self, total: &BigUint) -> Option<Vec<State>> {
        (*total <= self.goal).then(|| vec![State::new(&self.goal - total)])
    }
}

impl Notation for CountTo {
    fn read(&self, text: Text) -> Result<Vec<State>, Error> {
        let states = match &naturals(text, Commas::MayGroupDigits)?[..] {
            [] => self.state(&BigUint::ZERO),
            [(total, _)] => self.state(total),
            _ => return Err(text.error("expected one number: the total so far").into()),
        };
        Ok(states
            .ok_or_else(|| text.error(format!("expected a total of at most {}", self.goal)))?)
    }

    fn write(&self, state: &State) -> String {
        (&self.goal - &state.get::<BigUint>()).to_string()
    }

    fn axes(&self, count: usize) -> Result<Vec<String>, String> {
        if count == 1 {
            Ok(vec!["total".to_owned()])
        } else {
            Err("one range, for the total".to_owned())
        }
    }

    fn at(&self, point: &[BigInt]) -> Result<Option<Vec<State>>, Stop> {
        Ok(self.state(point[0].magnitude()))
    }

    fn values(&self, state: &State) -> Vec<Datum> {
        vec![datum(&(&self.goal - state.get::<BigUint>()))]
    }

    fn label(&self, from: &State, to: &[State]) -> String {
        format!(
            "add {} and say {}",
            &from.get::<BigUint>() - &to[0].get::<BigUint>(),
            self.write(&to[0])
        )
    }
}

fn reason(game: &Interval, left: &BigUint) -> String {
    let period = game.period();
    format!(
        "Whatever one player adds, the other can bring the step to {period}. So whoever leaves a\n\
         multiple of {period} to count wins. Here {left} is left, and the remainder {} is the value.",
        left % &period
    )
}

impl Controls for CountTo {
    fn draw(&self, _: &State) -> Option<String> {
        None
    }

    fn sketch(&self, state: &State, _: &State) -> Option<Sketch> {
        const LONGEST_TRACK: u64 = 200;
        let goal = Some(saturated(&self.goal)).filter(|&goal| goal <= LONGEST_TRACK)? as usize;
        let total = goal - saturated(&state.get()) as usize;
        let cell = |number: usize| Cell {
            piece: match number.cmp(&total) {
                Ordering::Less => Piece::Gone,
                Ordering::Equal => Piece::Counter,
                Ordering::Greater => Piece::Empty,
            },
            name: number.to_string(),
        };
        let gesture = |number: usize| Gesture {
            clicks: vec![number - 1],
            extent: Extent::Area([total, number - 1]),
            numbers: vec![number],
        };
        let gestures = (total + 1..=goal).map(gesture).collect();
        Some(Sketch::row(Surface::Track, (1..=goal).map(cell).collect(), gestures))
    }

    fn syntax(&self) -> (&'static str, &'static str) {
        ("NUMBER", "say it as the new total")
    }

    fn typed_move(&self, state: &State, numbers: &[BigUint]) -> Result<Vec<State>, String> {
        let reach = self.game.reach(&state.get());
        let next = self.state(&numbers[0]).filter(|next| reach.contains(&next[0].get()));
        next.ok_or_else(|| {
            format!(
                "Say a number from {} to {}.",
                &self.goal + 1u32 - &reach.end,
                &self.goal - &reach.start
            )
        })
    }
}

//! The person's move, from what they typed.

use num_bigint::BigUint;
use num_traits::ToPrimitive;

use super::screen::MOST_LISTED;
use super::{Match, Player};
use crate::error::{Error, InputError};
use crate::game::{Move, Step};
use crate::input::{Commas, Text, naturals};
use crate::solver::Solver;

impl Match {
    /// Makes the move that `text` means, as [`instructions`](Self::instructions) describes, or the
    /// move `#N` of the list. An [`Error::Input`] says why it is not legal, and changes nothing.
    pub fn play_typed(&mut self, text: &str, solver: &Solver) -> Result<Move, Error> {
        let mut text = Text::new(text).trimmed();
        let has_mark = text.eat("#");
        let unreadable =
            |_| InputError::new(format!("I cannot read that as a move. {}", self.instructions()));
        let numbers: Vec<_> = naturals(text, Commas::AlwaysSeparate)
            .map_err(unreadable)?
            .into_iter()
            .map(|(number, _)| number)
            .collect();
        let step = if has_mark || !(self.has_controls() || self.names_controls(&numbers)) {
            self.numbered(&numbers, solver)?
        } else {
            self.controlled(&numbers)?
        };
        if self.to_move == Player::Computer {
            // Otherwise a game that is replayed move by move would always draw the same number next.
            self.random.u64(..);
        }
        Ok(self.play(step, numbers))
    }

    /// Whether the first of several numbers names a component of a sum that has controls.
    fn names_controls(&self, numbers: &[BigUint]) -> bool {
        let [place, _, ..] = numbers else { return false };
        let index = place.to_usize().and_then(|place| place.checked_sub(1));
        index
            .and_then(|index| self.position.components.get(index))
            .is_some_and(|component| component.game.controls().is_some())
    }

    fn numbered(&self, numbers: &[BigUint], solver: &Solver) -> Result<Step, Error> {
        let [number] = numbers else {
            return Err(InputError::new("Type one number from the list of moves.").into());
        };
        let index = number.to_usize().and_then(|number| number.checked_sub(1));
        let steps = self.position.first_steps(
            index.map_or(0, |index| index.saturating_add(1)).clamp(MOST_LISTED, 1000 * MOST_LISTED),
            &solver.settings.budget,
        )?;
        let missing = || {
            InputError::new(format!(
                "There is no move {number}: they are numbered from 1 to {}.",
                steps.len()
            ))
            .into()
        };
        index.and_then(|index| steps.get(index)).cloned().ok_or_else(missing)
    }

    fn controlled(&self, numbers: &[BigUint]) -> Result<Step, InputError> {
        let components = &self.position.components;
        let noun = self.position.listed_as();
        // A lone heap may still be named, so that what is typed stays the same after a split.
        let names_component = components.len() > 1 || (noun.is_some() && numbers.len() > 1);
        let (index, numbers) = match numbers {
            [place, rest @ ..] if names_component => {
                let index = place
                    .to_usize()
                    .and_then(|place| place.checked_sub(1))
                    .filter(|&index| index < components.len());
                let message = || {
                    format!(
                        "There is no {} {place}: they are numbered from 1 to {}.",
                        noun.unwrap_or("game"),
                        components.len()
                    )
                };
                (index.ok_or_else(|| InputError::new(message()))?, rest)
            }
            _ => (0, numbers),
        };
        let chosen = components
            .get(index)
            .and_then(|component| Some((component, component.game.controls()?)));
        let (component, controls) = chosen.ok_or_else(|| InputError::new("The game is over."))?;
        let (syntax, _) = controls.syntax();
        let fewest = syntax.split(' ').take_while(|word| !word.starts_with('[')).count();
        let most = if syntax.contains("...") { usize::MAX } else { syntax.split(' ').count() };
        if !(fewest..=most).contains(&numbers.len()) {
            return Err(InputError::new(self.instructions()));
        }
        let parts = controls.typed_move(&component.state, numbers).map_err(InputError::new)?;
        Ok(Step::new(index, parts))
    }
}

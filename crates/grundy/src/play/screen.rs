//! The position and its moves, as the person sees them.

use super::{Match, Player};
use crate::error::Error;
use crate::game::Component;
use crate::solver::Solver;

/// How many moves the board lists, and how many `moves` does.
const MOST_ON_BOARD: usize = 20;
pub(super) const MOST_LISTED: usize = 1000;
pub(super) const MOST_DRAWN: usize = 50;

impl Match {
    /// Whether every component has its own way to type a move. If not, moves go by number.
    pub(super) fn has_controls(&self) -> bool {
        self.position.components.iter().all(|component| component.game.controls().is_some())
    }

    /// The position as a picture, with a numbered list of moves if that is how they are chosen.
    pub fn board(&self, solver: &Solver) -> Result<String, Error> {
        let components = &self.position.components;
        let picture = |component: &Component| component.game.controls()?.draw(&component.state);
        let mut lines = vec![self.position.to_string()];
        if let (Some(yours), Some(mine)) =
            (self.points(Player::Human), self.points(Player::Computer))
        {
            lines.push(format!("  You have {yours}, and I have {mine}."));
        }
        for (component, number) in components.iter().zip(1..).take(MOST_DRAWN) {
            let value = component.game.notation().write(&component.state);
            let name = self.position.listed_as().map_or_else(
                || format!("{number}. {component}"),
                |noun| format!("{noun} {number}"),
            );
            match (picture(component), self.position.listed_as()) {
                (Some(picture), _) if picture.contains('\n') => {
                    lines.extend((components.len() > 1).then_some(format!("  {name}")));
                    lines.extend(picture.lines().map(|line| format!("  {line}")));
                }
                (Some(picture), Some(_)) => lines.push(format!(
                    "  {name}: {picture}{}({value})",
                    if picture.is_empty() { "" } else { " " }
                )),
                (Some(picture), None) => lines.push(format!("  {name}: {picture}")),
                (None, Some(_)) if self.has_controls() => lines.push(format!("  {name}: {value}")),
                (None, None) if self.has_controls() && components.len() > 1 => {
                    lines.push(format!("  {name}"))
                }
                (None, _) => {}
            }
        }
        if !self.has_controls() {
            lines.extend(self.listed(MOST_ON_BOARD, solver)?);
        }
        Ok(lines.join("\n"))
    }

    /// The legal moves, numbered.
    pub fn moves(&self, solver: &Solver) -> Result<String, Error> {
        let lines = self.listed(MOST_LISTED, solver)?;
        Ok(if lines.is_empty() { "There is no move.".to_owned() } else { lines.join("\n") })
    }

    fn listed(&self, most: usize, solver: &Solver) -> Result<Vec<String>, Error> {
        let steps = self.position.first_steps(most + 1, &solver.settings.budget)?;
        let mark = if self.has_controls() { "#" } else { "" };
        let line = |(step, number): (_, usize)| {
            format!("  {:>4}  {}", format!("{mark}{number}"), self.position.describe(step).text)
        };
        let more = (steps.len() > most).then(|| {
            format!("  and more{}", if most < MOST_LISTED { ": type `moves`" } else { "" })
        });
        Ok(steps.iter().take(most).zip(1..).map(line).chain(more).collect())
    }

    /// How to type a move in this position.
    pub fn instructions(&self) -> String {
        if !self.has_controls() {
            return "Type the number of a move.".to_owned();
        }
        let is_sum = self.position.components.len() > 1;
        let mut lines = Vec::new();
        for component in &self.position.components {
            let Some((words, meaning)) =
                component.game.controls().map(|controls| controls.syntax())
            else {
                continue;
            };
            let noun = self.position.listed_as();
            let line = match (is_sum || (noun.is_some() && words.contains('[')), noun) {
                (false, _) => format!("Type {words} to {meaning}."),
                (true, Some(noun)) => format!("Type {} {words} to {meaning}.", noun.to_uppercase()),
                (true, None) => {
                    format!("In {}, type its number and {words} to {meaning}.", component.game)
                }
            };
            if !lines.contains(&line) {
                lines.push(line);
            }
        }
        lines.join("\n")
    }
}

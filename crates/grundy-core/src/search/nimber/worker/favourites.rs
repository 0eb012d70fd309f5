//! Which options of a large position to try first, judged by what the table has of theirs.
//!
//! An option is likelier to have the value sought, and cheaper to prove it of, if many of its own
//! options are solved and none of those has that value. It takes a listing to find out.

use std::ops::Range;

use super::Worker;
use crate::Game;
use crate::search::nimber::shared_search::Ended;
use crate::search::nimber::{Known, TranspositionTable};

// These count in the game's steps of difficulty, and were fitted to Cram on boards with holes.
/// Options that are this much harder than the easiest are not compared.
const WINDOW: f32 = 2.0;
const PER_LOG_OF_UNSOLVED: f32 = 1.5;
const PER_SOLVED_OPTION: f32 = -0.15;
const PER_VALUE_RULED_OUT: f32 = -0.15;
const PER_LOWER_VALUE_UNSEEN: f32 = 1.0;

const MOST_COMPARED: usize = 20;

impl<G: Game, T: TranspositionTable<G::Position>> Worker<'_, G, T> {
    /// Some of the options that may have `value`, the most promising first.
    #[inline(always)]
    pub(super) fn favourites(
        &mut self,
        options: Range<usize>,
        value: u32,
    ) -> Result<Vec<usize>, Ended> {
        let Some(scale) = self.game.difficulty_scale().filter(|_| options.len() > 1) else {
            return Ok(Vec::new());
        };
        // Tests reach this with small boards.
        let hard = if cfg!(test) { scale.hard / 2 } else { scale.hard };
        if self.options.unknown[options.start].difficulty < hard {
            return Ok(Vec::new());
        }
        self.compare(options, value, scale.step as f32)
    }

    #[inline(always)]
    fn level(&self, option: usize, step: f32) -> f32 {
        self.options.unknown[option].difficulty as f32 / step
    }

    #[inline(never)]
    fn compare(
        &mut self,
        options: Range<usize>,
        value: u32,
        step: f32,
    ) -> Result<Vec<usize>, Ended> {
        let (mut scored, mut highest) = (Vec::new(), f32::INFINITY);
        for index in options.clone() {
            let level = self.level(index, step);
            if level > highest || scored.len() == MOST_COMPARED {
                break;
            }
            if self.is_refuted(index..options.end, value) {
                continue;
            }
            self.solve_smaller_parts(index)?;
            let target = value ^ self.options.unknown[index].heap;
            if let Some(score) = self.score(index, target, step)? {
                scored.push((level + score, index));
                highest = highest.min(level + WINDOW);
            } else if self.options.unknown[index].known.is(target) == Some(true) {
                return Ok(vec![index]);
            }
        }
        scored.sort_by(|(one, _), (other, _)| one.total_cmp(other));
        Ok(scored.into_iter().map(|(_, index)| index).collect())
    }

    /// What to add to an option's difficulty, unless it turns out whether it has the value `target`.
    fn score(&mut self, index: usize, target: u32, step: f32) -> Result<Option<f32>, Ended> {
        let option = self.options.unknown[index];
        let hardest = self.options.parts[option.last].clone();
        let mut known =
            option.known.and(self.table.get(&hardest).map_or(Known::NOTHING, Known::exactly));
        let (start, steps) = (self.options.top(), self.options.steps);
        if known.is(target).is_none() {
            known = known.and(self.list(&hardest, Some(target))?);
        }
        self.options.unknown[index].known = known;
        let (unsolved, level) =
            (start.unknown..self.options.unknown.len(), self.level(index, step));
        let solved = (self.options.steps - steps) as usize - unsolved.len();
        let weight: f32 = unsolved.map(|other| (self.level(other, step) - level).exp()).sum();
        self.options.forget(start);
        let unseen = (0..target).filter(|&lower| known.is(lower).is_none()).count();
        Ok(known.is(target).is_none().then(|| {
            PER_LOG_OF_UNSOLVED * weight.ln()
                + PER_SOLVED_OPTION * solved as f32
                + PER_VALUE_RULED_OUT * known.ruled_out().count() as f32
                + PER_LOWER_VALUE_UNSEEN * unseen as f32
        }))
    }
}

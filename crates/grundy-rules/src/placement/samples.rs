//! What the interpreter finds at some positions of a family.
//!
//! Samples establish nothing. Before the rules are read, they spare that work where a game is plainly
//! of another kind. Afterwards they are a check on the reader.

use std::collections::BTreeSet;

use grundy_core::boards::{Cells, Placing};
use grundy_core::{Budget, Halt};

use super::family::Family;
use super::{MOST_MOVES, Result, refuse};
use crate::effects::changed_by;
use crate::error::Cause;
use crate::machine::{Machine, Vm};
use crate::{Position, RuleFile};

const STEPS_FOR_A_POSITION: usize = 200_000;
/// The interpreter's steps after which no further sample is begun, before and after the reading.
const STEPS_FOR_VETO: usize = 5_000;
const STEPS_FOR_CHECK: usize = 10_000;
const FEWEST_SAMPLES: usize = 3;
const MOST_SAMPLES: usize = 40;

pub struct Sampler<'a> {
    file: &'a RuleFile,
    pub machine: &'a Machine,
    random: fastrand::Rng,
    /// The free cells of a position, and those of each of its options.
    found: Vec<(Cells, BTreeSet<Cells>)>,
    /// How many steps the interpreter has taken.
    pub steps: usize,
    pub steps_for_root: usize,
}

impl<'a> Sampler<'a> {
    pub fn new(file: &'a RuleFile, machine: &'a Machine) -> Self {
        Self {
            file,
            machine,
            random: fastrand::Rng::with_seed(0),
            found: Vec::new(),
            steps: 0,
            steps_for_root: 0,
        }
    }

    pub fn of_root(&mut self, root: &Position) -> Result<Vec<Position>> {
        let options = self.options(root);
        self.steps_for_root = self.steps;
        options
    }

    fn options(&mut self, position: &Position) -> Result<Vec<Position>> {
        let (unlimited, mut options, mut splits) = (Budget::default(), Vec::new(), false);
        let vm = &Vm::trial(self.machine, &unlimited, STEPS_FOR_A_POSITION);
        let visit = &mut |parts: &[Position]| {
            splits |= parts.len() != 1;
            options.extend_from_slice(parts);
            if options.len() > MOST_MOVES { Err(Halt::Enough) } else { Ok(()) }
        };
        let was_quiet = self.machine.is_quiet.replace(true);
        let flow =
            crate::stack::with_room(|| self.file.each_option(vm, &position.values(vm)?, visit));
        self.machine.is_quiet.set(was_quiet);
        self.steps += STEPS_FOR_A_POSITION - vm.steps_left();
        // A call that was cut short may have left a table half filled.
        if !matches!(flow, Ok(Ok(())))
            && !changed_by(self.file.rule_names(), self.file.program(), self.machine).is_empty()
        {
            self.file.module.forget_machine();
        }
        match flow {
            Ok(_) if splits => refuse("a move leaves a Sum"),
            Ok(Ok(())) => Ok(options),
            Err(error) if matches!(error.0.cause, Cause::Fault(_)) => refuse("the rules fail"),
            _ => refuse("a position has too many moves, or they take too long to list"),
        }
    }

    fn sample(&mut self, family: &Family, position: &Position) -> Result<Option<BTreeSet<Cells>>> {
        let options = self.options(position)?;
        Ok(options.iter().map(|option| family.free(option)).collect())
    }

    /// Follows one line of play, in which each move must take what one from the root does.
    pub fn veto(&mut self, family: &Family, of_root: &[Position]) -> Result {
        self.found.clear();
        let first: BTreeSet<_> = of_root.iter().filter_map(|option| family.free(option)).collect();
        let (mut free, mut options, last) =
            (family.all(), first.clone(), self.steps + STEPS_FOR_VETO);
        loop {
            let as_from_root: BTreeSet<_> = first.iter().map(|&rest| rest & free).collect();
            if options.contains(&free) || !options.is_subset(&as_from_root) {
                return refuse("the moves do not come from one list of cells to take");
            }
            let next = self.random.choice(&options).copied();
            self.found.push((free, options));
            free = match next {
                Some(next) if self.steps < last || self.found.len() < FEWEST_SAMPLES => next,
                _ => return Ok(()),
            };
            options = self.sample(family, &family.position(free))?.unwrap_or_else(|| [free].into());
        }
    }

    /// A position at which the moves that were read differ from the interpreter's.
    pub fn difference(&mut self, family: &Family, moves: &[Placing]) -> Option<Position> {
        let read = |free: Cells| -> BTreeSet<_> {
            moves.iter().filter(|it| free.includes(it.needs)).map(|it| free & !it.takes).collect()
        };
        if let Some((free, _)) = self.found.iter().find(|(free, options)| read(*free) != *options) {
            return Some(family.position(*free));
        }
        let last = self.steps + STEPS_FOR_CHECK;
        for count in 0..MOST_SAMPLES {
            if self.steps >= last && count >= FEWEST_SAMPLES {
                break;
            }
            let rarity = 2 << (count % 3);
            let free = family.all().members().filter(|_| self.random.u8(..rarity) > 0).collect();
            let position = family.position(free);
            let expected = family.free(&position).map(read);
            if self.sample(family, &position).is_ok_and(|options| options != expected) {
                return Some(position);
            }
        }
        None
    }
}

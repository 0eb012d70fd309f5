//! Reads from a rule file that it is a placement game: a position is a set of free cells, and each
//! move of a fixed list needs some of them and takes some away.
//!
//! The moves of one position suggest what its cells are. The `reader` then runs `moves` on all the
//! positions with those cells at once, and so proves what the list is, however the rules spell it.

mod diagram;
mod family;
mod needs;
mod pattern;
mod reader;
mod samples;
#[cfg(test)]
mod tests;

use grundy_core::boards::{Cells, Placing};
use grundy_core::{Budget, Stop};

use self::diagram::Diagrams;
use self::family::{Family, View};
use self::samples::Sampler;
use crate::integer::{Obstacle, Refusal};
use crate::ir::{Action, Kind, Operator};
use crate::machine::Vm;
use crate::walk::Node;
use crate::{Datum, Position, RuleFile};

const MOST_MOVES: usize = 4096;
/// Fewer cells are searched in less time than it takes to set a board up.
const FEWEST_CELLS: u64 = 8;
/// The reader's steps: some to start with, more for each step of the interpreter and each cell, and
/// the most.
const READING_STEPS: [usize; 3] = [200_000, 24, 20_000_000];

const TOO_LONG: &str = "the rules take too long to follow on all positions at once";
const DIFFERS: &str = "a faster form of the rules gave other moves than the interpreter";

type Result<T = (), E = Refusal> = std::result::Result<T, E>;

fn refuse<T>(reason: &'static str) -> Result<T> {
    Err(Refusal::because(reason))
}

/// A rule file's moves, on the positions that differ from one in which of its cells are taken.
///
/// ```
/// use grundy_rules::placement::Finding;
/// use grundy_rules::{Datum, Position, RuleFile};
///
/// let source = "def moves(pegs): return [pegs - (3 << i) for i in range(9) if pegs >> i & 3 == 3]";
/// let (budget, row) = (Default::default(), Position::from_arguments(&[Datum::Int(1023.into())]));
/// let rules = RuleFile::load("pairs.py", source, &[], &budget)?;
/// let Finding::Placement(form) = rules.read_placement(&row, &budget)?.finding else { panic!() };
/// assert_eq!((form.places().len(), form.moves().len()), (10, 9));
/// # Ok::<(), grundy_core::Stop>(())
/// ```
pub struct PlacementForm {
    file: RuleFile,
    family: Family,
    moves: Vec<Placing>,
    /// How many calls of `start` and `positions` had changed the globals.
    calls: usize,
}

/// What came of reading the rules from one position on.
pub struct Reading {
    /// What they are.
    pub finding: Finding,
    /// How many steps of the interpreter that took.
    pub steps: usize,
}

/// What the rules are, from one position on.
#[non_exhaustive]
pub enum Finding {
    /// A placement game.
    Placement(Box<PlacementForm>),
    /// The position has too few cells to be worth reading them. Plain numbers have none.
    TooSmall,
    /// Not a placement game, as far as the reader can tell.
    Refused(Obstacle),
}

impl PlacementForm {
    /// The moves, on the cells from 0 up.
    pub fn moves(&self) -> &[Placing] {
        &self.moves
    }

    /// A number for each cell. They run row by row if the user's cells do.
    pub fn places(&self) -> &[usize] {
        &self.family.places
    }

    /// The free cells of a position, if the reading covers it.
    pub fn free(&self, position: &Position) -> Option<Cells> {
        self.family.free(position).filter(|_| self.is_current())
    }

    fn is_current(&self) -> bool {
        let module = &self.file.module;
        module.difference().is_none() && module.history.length() == self.calls
    }

    /// Whether an earlier reading is out of date, or this one covers all play from its root.
    pub fn replaces(&self, earlier: &Self) -> bool {
        let root = || earlier.family.position(earlier.family.all());
        !earlier.is_current() || self.free(&root()).is_some()
    }

    /// About how many positions play from these free cells reaches, or more.
    ///
    /// Random play estimates the number of lines of each length (D. E. Knuth, 1975), and the
    /// orders of the same moves lead to one position.
    pub fn positions_from(&self, free: Cells) -> f64 {
        const PLAYS: u8 = 8;
        let (mut random, mut total) = (fastrand::Rng::with_seed(0), 0.0);
        for _ in 0..PLAYS {
            let (mut legal, mut rest, mut sets) = (self.moves.clone(), free, 1.0);
            for length in 1.. {
                legal.retain(|it| rest.includes(it.needs));
                let Some(played) = random.choice(&legal) else { break };
                sets *= legal.len() as f64 / f64::from(length);
                (rest, total) = (rest & !played.takes, total + sets);
            }
        }
        (total / f64::from(PLAYS)).min((free.count() as f64).exp2())
    }

    /// Any position, with all of these cells set free. A reading from there may cover both.
    pub fn cleared(&self, position: &Position) -> Position {
        self.family.cleared(position)
    }
}

impl RuleFile {
    /// Reads the rules as a placement game from `root` on, and compares that with the interpreter.
    /// It takes a fixed number of steps. The budget is for the file's top level, and for thresholds.
    pub fn read_placement(&self, root: &Position, budget: &Budget) -> Result<Reading, Stop> {
        self.ask(budget, &String::new, |_| Ok(()))?;
        let fewest = budget.threshold(FEWEST_CELLS).max(1) as usize;
        let machine = self.module.machine(budget)?;
        let mut sampler = Sampler::new(self, &machine);
        let finding = match self.placement(root, fewest, &mut sampler) {
            Ok(form) => form.map_or(Finding::TooSmall, |form| Finding::Placement(form.into())),
            Err(refusal) => Finding::Refused(refusal.in_file(&self.module, &self.rules.moves.span)),
        };
        Ok(Reading { finding, steps: sampler.steps })
    }

    fn placement(
        &self,
        root: &Position,
        fewest: usize,
        sampler: &mut Sampler,
    ) -> Result<Option<PlacementForm>> {
        if let Some(terminal) = &self.rules.terminal {
            return Err(Refusal::because("`terminal` decides some positions").at(&terminal.span));
        } else if self.is_scored() {
            return refuse("moves earn points");
        } else if self.difference().is_some() {
            return refuse(DIFFERS);
        } else if root.arguments().iter().all(|it| matches!(it, Datum::Int(_))) && !self.has_bits()
        {
            return Ok(None);
        }
        let calls = self.module.history.length();
        let options = sampler.of_root(root)?;
        let (mut tried, mut refusal) = (Vec::new(), None);
        for view in View::ALL {
            let reason = match Family::new(root, &options, view) {
                Ok(family) if family.places.len() < fewest || tried.contains(&family) => continue,
                Ok(family) => match self.moves_in(&family, &options, sampler) {
                    Ok(moves) => {
                        return Ok(Some(PlacementForm {
                            file: self.clone(),
                            family,
                            moves,
                            calls,
                        }));
                    }
                    Err(reason) => {
                        tried.push(family);
                        reason
                    }
                },
                Err(reason) => reason,
            };
            refusal.get_or_insert(reason);
        }
        refusal.map_or(Ok(None), Err)
    }

    fn moves_in(
        &self,
        family: &Family,
        of_root: &[Position],
        sampler: &mut Sampler,
    ) -> Result<Vec<Placing>> {
        let [least, for_each, most] = READING_STEPS;
        let steps = most.min(least + for_each * family.places.len() * sampler.steps_for_root);
        sampler.veto(family, of_root)?;
        let (unlimited, diagrams) = (Budget::default(), &mut Diagrams::new());
        let vm = Vm::trial(sampler.machine, &unlimited, steps);
        let yields = reader::yields(self, &vm, family, diagrams);
        sampler.steps += steps - vm.steps_left();
        let moves = needs::placings(&yields?, &family.pattern, diagrams);
        if diagrams.is_full() {
            return refuse(TOO_LONG);
        }
        let moves = moves?;
        if let Some(position) = sampler.difference(family, &moves) {
            self.module.note_difference(format!(
                "at {position}, the placement game and the interpreter disagree, so only the \
                 interpreter is used and nothing is proved. This is a fault in Grundy; please \
                 report it with the file"
            ));
            return refuse(DIFFERS);
        }
        Ok(moves)
    }

    /// Whether the file has an operator that could pick a bit out of a number.
    fn has_bits(&self) -> bool {
        use Operator::{And, Or, Power, ShiftLeft, ShiftRight, Xor};
        let picks = |operator| matches!(operator, And | Or | Xor | ShiftLeft | ShiftRight | Power);
        let mut nodes = self.program().functions.iter().flat_map(|it| Node::all_in(&it.body));
        nodes.any(|node| match node {
            Node::Statement(it) => {
                matches!(it.kind, Action::Update(_, operator, _) if picks(operator))
            }
            Node::Expression(it) => {
                matches!(*it.kind, Kind::Binary(operator, ..) if picks(operator))
            }
            Node::Target(_) => false,
        })
    }
}

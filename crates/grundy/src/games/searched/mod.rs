//! What the games on small boards share: their values and moves come from proofs.

mod archive;

use std::path::Path;
use std::sync::{Arc, Mutex};

use grundy_core::boards::Prover;
use grundy_core::search::{BitTable, Known, Question, Unsolved};
use grundy_core::{Budget, Convention, Flow, Halt, Nimber, Outcome, Stop, Value, finished};
use hashbrown::HashMap;

use self::archive::Archive;
use crate::controls::Controls;
use crate::plot::Drawing;
use crate::ruleset::{Effort, Evaluation, Notation, Ruleset, locked};
use crate::state::{State, Visit};
use crate::{Basis, Error, Game};

const MOST_ANSWERS: usize = 10_000;

/// A position as a prover takes it.
pub(super) struct Board {
    /// Boards with one name here share their values.
    pub table: String,
    pub prover: Arc<Prover>,
    pub cells: u128,
}

/// The table of the grids that have this one's shorter side and word.
pub(super) fn grid_table([rows, columns]: [usize; 2]) -> String {
    format!("width {} in {} bits", rows.min(columns), if rows * columns > 64 { 128 } else { 64 })
}

/// A game whose positions are single states, and are solved by a [`Prover`]. The methods that
/// [`Ruleset`] has too mean what they do there.
pub(super) trait Searched: Notation + Send + Sync + 'static {
    const IS_VALUE_ALWAYS_SOUGHT: bool;

    fn name(&self) -> &str;

    /// What a checkpoint knows the game by. It must name everything that tables' names leave open.
    fn identity(&self) -> String {
        self.name().to_owned()
    }

    fn controls(&self) -> Option<&dyn Controls> {
        None
    }

    fn drawing(&self) -> Option<Drawing> {
        None
    }

    fn notes(&self) -> &[String] {
        &[]
    }

    fn options(&self, state: &State, budget: &Budget, visit: Visit) -> Flow;

    fn pieces(&self, state: &State, visit: &mut dyn FnMut(State)) {
        visit(state.clone());
    }

    fn label(&self, from: &State, to: &[State]) -> String;

    fn board(&self, state: &State) -> Result<Board, Stop>;

    /// What is known without a search.
    fn theorem(&self, state: &State) -> Value;

    /// Why that is so.
    fn reason(&self, state: &State) -> Option<String>;

    /// Whether the value and all moves are slight work. A size decides that, and not the work done,
    /// which varies with the threads.
    fn is_small(&self, state: &State) -> bool;
}

/// The ruleset of a [`Searched`] game.
pub(super) struct BySearch<T> {
    rules: T,
    findings: Mutex<Findings>,
}

#[derive(Default)]
struct Findings {
    tables: HashMap<String, BitTable>,
    /// The positions that were asked about.
    answers: HashMap<State, Known>,
    archive: Option<Archive>,
}

impl<T: Searched> BySearch<T> {
    pub fn game(rules: T) -> Game {
        Game::new(Self { rules, findings: Mutex::default() })
    }

    /// Saves what a finished or stopped piece of work has found.
    fn save(&self, is_stopped: bool) -> Result<(), Stop> {
        let Findings { tables, archive, .. } = &mut *locked(&self.findings);
        archive.as_mut().map_or(Ok(()), |archive| archive.save_at_end(tables, is_stopped))
    }

    fn known(&self, state: &State) -> Known {
        let found = locked(&self.findings).answers.get(state).copied().unwrap_or_default();
        let theorem = self.rules.theorem(state);
        match theorem.nimber().and_then(Nimber::to_u32) {
            Some(value) => Known::exactly(value),
            None if theorem.outcome() == Some(Outcome::Win) => found.without(0),
            None => found,
        }
    }

    /// Searches until it is known whether the value is `target`, or with none, what it is.
    fn ask(&self, state: &State, target: Option<u32>, budget: &Budget) -> Result<Known, Stop> {
        let mut question = Question { known: self.known(state), ..Question::new(target) };
        if question.known.decides(target) {
            return Ok(question.known);
        }
        let Board { table: name, prover, cells } = self.rules.board(state)?;
        let Findings { tables, answers, archive } = &mut *locked(&self.findings);
        let mut table = tables
            .remove(&name)
            .filter(|table| table.is_wide() == prover.is_wide())
            .unwrap_or_else(|| BitTable::new(prover.is_wide()));
        // The tables of other boards may keep a little of the memory.
        while tables.values().map(BitTable::bytes).sum::<usize>() > budget.memory() / 4 {
            let largest = tables.values().map(BitTable::bytes).max();
            tables.retain(|_, other| Some(other.bytes()) != largest);
        }
        let result = prover.answer(cells, &mut question, &mut table, budget, &mut |table| {
            archive.as_mut().map_or(Ok(()), |archive| archive.save_if_due(tables, (&name, table)))
        });
        tables.insert(name, table);
        if let Some(archive) = archive {
            archive.unsaved_steps += question.steps;
        }
        if answers.len() == MOST_ANSWERS {
            answers.clear();
        }
        answers.insert(state.clone(), question.known);
        match result {
            Ok(()) => Ok(question.known),
            Err(Unsolved::Stop(stop)) => Err(stop),
            Err(_) => Err(Stop::TooLarge("the game is too long for a proof")),
        }
    }

    fn ask_and_save(
        &self,
        state: &State,
        target: Option<u32>,
        budget: &Budget,
    ) -> Result<Known, Stop> {
        let result = self.ask(state, target, budget);
        self.save(result.is_err())?;
        result
    }
}

impl<T: Searched> Ruleset for BySearch<T> {
    fn name(&self) -> &str {
        self.rules.name()
    }

    fn notation(&self) -> &dyn Notation {
        &self.rules
    }

    fn controls(&self) -> Option<&dyn Controls> {
        self.rules.controls()
    }

    fn drawing(&self) -> Option<Drawing> {
        self.rules.drawing()
    }

    fn notes(&self) -> &[String] {
        self.rules.notes()
    }

    fn resume(&self, path: &Path, budget: &Budget) -> Result<bool, Error> {
        let (archive, tables) = Archive::open(path, self.rules.identity(), budget)?;
        let mut findings = locked(&self.findings);
        (findings.archive, findings.tables) = (Some(archive), tables);
        Ok(true)
    }

    fn options(&self, state: &State, budget: &Budget, visit: Visit) -> Flow {
        self.rules.options(state, budget, visit)
    }

    fn pieces(&self, state: &State, visit: &mut dyn FnMut(State)) {
        self.rules.pieces(state, visit);
    }

    fn label(&self, from: &State, to: &[State]) -> String {
        self.rules.label(from, to)
    }

    fn explain(&self, state: &State, convention: Convention, _: &Budget) -> Option<String> {
        self.rules.reason(state).filter(|_| convention == Convention::Normal)
    }

    fn is_value_always_sought(&self) -> bool {
        T::IS_VALUE_ALWAYS_SOUGHT
    }

    fn evaluate(&self, state: &State, effort: Effort, budget: &Budget) -> Result<Evaluation, Stop> {
        let theorem = Evaluation::theorem(self.rules.theorem(state));
        let known = match effort {
            _ if theorem.value.is_complete() => return Ok(theorem),
            Effort::Full => self.ask_and_save(state, None, budget)?,
            Effort::Slight if self.rules.is_small(state) => {
                self.ask_and_save(state, None, budget)?
            }
            _ => self.known(state),
        };
        Ok(match known.value() {
            Some(value) => Evaluation::computed(value),
            None if theorem.value == Value::Unknown && known.is(0).is_some() => {
                Evaluation { value: Value::Outcome(Outcome::Win), basis: Basis::Computed }
            }
            None => theorem,
        })
    }

    fn ruled_out(&self, state: &State) -> Vec<u32> {
        self.known(state).ruled_out().collect()
    }

    fn find_outcome(&self, state: &State, budget: &Budget) -> Result<(), Stop> {
        self.ask_and_save(state, Some(0), budget).map(drop)
    }

    /// Short of a full effort, a large board gives one move: a theorem's, or
    /// else the easiest to prove, which the search for its own value or outcome has mostly done.
    fn moves_to(
        &self,
        state: &State,
        target: &Nimber,
        effort: Effort,
        budget: &Budget,
        visit: Visit,
    ) -> Flow {
        let Some(target) = target.to_u32() else { return Ok(()) };
        let (own, is_small) = (self.known(state).value(), self.rules.is_small(state));
        if own == Some(target) {
            return Ok(());
        }
        let wants_all = effort == Effort::Full || is_small;
        if !wants_all && self.rules.board(state).is_err() {
            return Err(Halt::Enough);
        }
        let mut options = Vec::new();
        finished(self.rules.options(state, budget, &mut |parts| {
            let difficulty = if is_small || self.rules.theorem(&parts[0]).is_complete() {
                None
            } else {
                Some(
                    self.rules
                        .board(&parts[0])
                        .map(|board| board.prover.difficulty(board.cells))?,
                )
            };
            options.push((difficulty, parts[0].clone()));
            Ok(())
        }))?;
        options.sort_by_key(|&(difficulty, _)| difficulty);
        let has_search_behind = locked(&self.findings).answers.contains_key(state)
            && own.is_none_or(|own| target < own);
        let mut has_found = false;
        let flow = options.into_iter().try_for_each(|(difficulty, option)| {
            if !wants_all && (has_found || (difficulty.is_some() && !has_search_behind)) {
                return Err(Halt::Enough);
            }
            has_found = self.ask(&option, Some(target), budget)?.is(target) == Some(true);
            if has_found { visit(&[option]) } else { Ok(()) }
        });
        self.save(matches!(flow, Err(Halt::Stop(_))))?;
        flow
    }
}

/// The words for a value that the strategy of copying moves on a grid gave.
pub(super) fn copying(theorem: &Value) -> Option<String> {
    let reason = match theorem.outcome()? {
        Outcome::Loss => {
            "A half turn leaves this board as it is, and no move disturbs its own image. So the second\n\
             player can answer each move with its image."
        }
        _ => {
            "One move makes the board the same after a half turn, with no move that disturbs its own\n\
             image. From then on, answer each move with its image."
        }
    };
    Some(reason.to_owned())
}

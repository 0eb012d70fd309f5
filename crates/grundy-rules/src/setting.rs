//! Keeps what `start` and `positions` do to the globals from spoiling answers.
//!
//! Values are remembered by position alone, and each thread has its own globals. So where those two
//! functions may change something that the rules read, they run in a copy of the file, on globals as
//! the top level left them. What they change there is the position's *setting*.
//!
//! The first position fixes the game's setting, and every thread repeats the call that made it. A
//! later position must have the same setting, or one under which play from it goes the same way.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::fmt;
use std::sync::OnceLock;

use grundy_core::{Budget, Game, Halt, Outcome, Stop};
use hashbrown::HashSet;

use crate::effects::{Change, Snapshot, changed_by, consulted_by, filled_by};
use crate::error::{Error, Result};
use crate::ir::Span;
use crate::machine::Vm;
use crate::module::Prelude;
use crate::rule_file::RULES;
use crate::value::repr;
use crate::{Position, RuleFile};

/// How many moves are compared if two settings only add to tables that the rules fill as well.
const MOVES_FOR_TABLES: usize = 500;
/// Other settings are alike only if all of play can be compared within so many moves.
const MOST_MOVES: usize = 1_000_000;

/// The globals that the rules read and that are not as the top level left them, by their indices.
type Setting = BTreeMap<usize, Snapshot>;

pub(crate) struct Settings {
    /// Where `start` and `positions` run.
    pub copy: RuleFile,
    /// The globals that they may change.
    globals: BTreeMap<usize, Watched>,
    /// Those that the rules read, as long as none of them has changed.
    consulted: Vec<usize>,
    first: OnceLock<Setting>,
}

struct Watched {
    /// Who may change it, and where.
    hook: &'static str,
    place: Span,
    initial: Snapshot,
    is_changed_by_rules: bool,
}

impl Settings {
    /// `None` if no position can have a setting. The machine has run the top level and nothing else.
    pub fn of(file: &RuleFile, vm: &Vm) -> Result<Option<Self>> {
        let (program, machine) = (file.program(), vm.machine);
        let changes = ["positions", "start"].map(|it| (it, changed_by(&[it], program, machine)));
        if changes.iter().all(|(_, changes)| changes.is_empty()) {
            return Ok(None);
        }
        let mut consulted = consulted_by(RULES, program, machine);
        consulted.retain(|&it| changes.iter().flat_map(|it| &it.1).any(|one| one.global == it));
        if consulted.is_empty() {
            return Ok(None);
        }
        let (own, mut globals) = (filled_by(RULES, program, machine), BTreeMap::new());
        for (hook, changes) in changes {
            for Change { global, place } in changes {
                let initial = Snapshot::of_global(vm, global)?;
                let is_changed_by_rules = own.contains(&global);
                globals.insert(global, Watched { hook, place, initial, is_changed_by_rules });
            }
        }
        Ok(Some(Self { copy: file.with_own_globals(), globals, consulted, first: OnceLock::new() }))
    }

    /// Makes the empty setting the game's, unless it has one. Gives whether that is its setting.
    #[inline]
    pub fn fix(&self) -> bool {
        self.first.get_or_init(Setting::new).is_empty()
    }

    /// Fails unless `file` can answer for a position that has just come from the copy. `repeat`
    /// does again what was done there. Gives whether the copy is still fit for the next position.
    pub fn admit(
        &self,
        file: &RuleFile,
        position: &Position,
        budget: &Budget,
        repeat: impl FnOnce() -> Prelude,
    ) -> Result<bool, Stop> {
        let activity = || format!("at the position {}", repr::shortened(position.to_string()));
        let setting = self.copy.module.run(budget, &activity, |vm| self.current(vm))?;
        let first = self.first.get_or_init(|| {
            if !setting.is_empty() {
                file.module.set_prelude(repeat());
            }
            setting.clone()
        });
        let differs = |global: &&usize| first.get(global) != setting.get(global);
        let differing: BTreeSet<_> = first.keys().chain(setting.keys()).filter(differs).collect();
        let Some(&any) = differing.first() else { return Ok(setting.is_empty()) };
        let no_table = differing.into_iter().find(|global| {
            let Watched { initial, is_changed_by_rules, .. } = &self.globals[global];
            let mut versions = first.get(global).into_iter().chain(setting.get(global));
            !(*is_changed_by_rules && versions.all(|it| it.extends(initial)))
        });
        let moves = if no_table.is_some() { MOST_MOVES } else { MOVES_FOR_TABLES };
        if play_alike(file, &self.copy, position, moves, budget)?.unwrap_or(no_table.is_none()) {
            return Ok(false);
        }
        let global = no_table.unwrap_or(any);
        let (Watched { hook, place, .. }, name) =
            (&self.globals[global], &file.program().globals[*global]);
        let error = Error::new(format!(
            "`{hook}` changes `{name}`, which the rules read, and an earlier position had another \
             `{name}`"
        ));
        let help =
            "make it a part of the position, which `moves` takes, or ask for one position a run";
        Err(file.module.stop(error.help(help).at(place.clone()), Some(activity())))
    }

    fn current(&self, vm: &Vm) -> Result<Setting> {
        let changed = |globals: &[usize]| {
            let mut setting = Setting::new();
            for (&global, watched) in globals.iter().filter_map(|it| self.globals.get_key_value(it))
            {
                let now = Snapshot::of_global(vm, global)?;
                setting.extend((now != watched.initial).then_some((global, now)));
            }
            Ok::<_, Error>(setting)
        };
        let mut setting = changed(&self.consulted)?;
        if !setting.is_empty() {
            // The rules may have been given a function, which reads further globals.
            let mut further = consulted_by(RULES, self.copy.program(), vm.machine);
            further.retain(|global| !self.consulted.contains(global));
            setting.extend(changed(&further)?);
        }
        Ok(setting)
    }
}

impl fmt::Debug for Settings {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.debug_struct("Settings").field("first", &self.first).finish_non_exhaustive()
    }
}

/// Whether the two agree at `root` and wherever play leads. `None` if they do for so many `moves`,
/// and there are more.
fn play_alike(
    one: &RuleFile,
    other: &RuleFile,
    root: &Position,
    mut moves: usize,
    budget: &Budget,
) -> Result<Option<bool>, Stop> {
    let (mut waiting, mut seen) = (VecDeque::from([root.clone()]), HashSet::new());
    let mut lease = budget.lease();
    while let Some(position) = waiting.pop_front() {
        if moves == 0 {
            return Ok(None);
        }
        let [ours, theirs] = [one, other].map(|file| match turn(file, &position, moves, budget) {
            Err(Stop::Fault(_)) => Ok(None),
            result => result.map(Some),
        });
        let (ours, theirs) = (ours?, theirs?);
        if ours != theirs {
            return Ok(Some(false));
        }
        let options = ours.unwrap_or_default().options;
        let Some(left) = moves.checked_sub(options.len()) else { return Ok(None) };
        moves = left;
        for part in options.into_iter().flatten() {
            if seen.insert(part.clone()) {
                lease.grow(2 * (size_of::<Position>() + part.footprint()))?;
                waiting.push_back(part);
            }
        }
    }
    Ok(Some(true))
}

/// What the rules say of one position.
#[derive(Default, PartialEq)]
struct Turn {
    is_legal: bool,
    verdict: Option<Outcome>,
    options: Vec<Vec<Position>>,
}

/// It stops at the first option beyond `most`.
fn turn(file: &RuleFile, position: &Position, most: usize, budget: &Budget) -> Result<Turn, Stop> {
    if !file.is_legal(position, budget)? {
        return Ok(Turn::default());
    }
    let mut options = Vec::new();
    grundy_core::finished(file.options(position, budget, &mut |parts| {
        options.push(parts.to_vec());
        if options.len() > most { Err(Halt::Enough) } else { Ok(()) }
    }))?;
    Ok(Turn { is_legal: true, verdict: file.verdict(position, budget)?, options })
}

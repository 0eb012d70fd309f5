//! Keeps what `start` and `positions` do to the globals from spoiling answers.
//!
//! Values are remembered by position alone, and each thread has its own globals. So where those two
//! functions may change something that the rules read, they are first tried in a copy of the file.
//!
//! A call that only adds to containers is taken for the filling of tables. Every thread repeats it,
//! provided that earlier positions keep their moves. Any other change is a *setting*. The first
//! position fixes the game's, and a later one must have the same, or one under which play from it
//! goes the same way.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::fmt;
use std::sync::{Mutex, MutexGuard, OnceLock};

use grundy_core::{Budget, Game, Outcome, Stop};
use hashbrown::HashSet;

use crate::effects::{Change, Snapshot, changed_by, consulted_by};
use crate::error::{Error, Result};
use crate::history::Call;
use crate::ir::Span;
use crate::machine::Vm;
use crate::value::repr;
use crate::{Position, RuleFile};

/// The most moves that one comparison of play looks at.
const MOST_MOVES: usize = 1_000_000;
/// How many earlier positions are kept, to compare play from them.
const MOST_ROOTS: usize = 4096;
/// Once so many calls have done nothing but add, large tables are no longer copied to see what a
/// call does to them, which would take longer than to solve its position.
const CALLS_BEFORE_TRUST: usize = 64;
const LARGE_TABLE: usize = 200;

/// Some globals, by their indices.
pub(crate) type Globals = BTreeMap<usize, Snapshot>;

pub(crate) struct Settings {
    /// Where `start` and `positions` run first.
    pub copy: RuleFile,
    /// The globals that they may change, each with who may do so, and where.
    changeable: BTreeMap<usize, (&'static str, Span)>,
    /// Those that the rules read, as long as none of them has changed.
    consulted: Vec<usize>,
    /// What the first position changed. It is empty if that only added to tables.
    setting: OnceLock<Globals>,
    past: Mutex<Past>,
}

/// What is known of the positions so far.
#[derive(Default)]
struct Past {
    /// The latest comes first.
    roots: VecDeque<Position>,
    calls: usize,
    /// How many calls have added to a table.
    additions: usize,
    has_other_changes: bool,
    tables: BTreeSet<usize>,
    /// The tables that every call is presumed to add to.
    trusted: BTreeSet<usize>,
}

/// A call in the copy that gave a position.
pub(crate) struct Attempt<'a> {
    pub vm: &'a Vm<'a>,
    pub before: &'a Globals,
    /// `None` for a position that was typed in full.
    pub call: Option<Call>,
    pub position: &'a Position,
}

impl Settings {
    /// `None` if no position can have a setting. The machine has run the top level and nothing else.
    pub fn of(file: &RuleFile, vm: &Vm) -> Option<Self> {
        let (program, machine) = (file.program(), vm.machine);
        let mut changeable = BTreeMap::new();
        for hook in ["positions", "start"] {
            for Change { global, place } in changed_by(&[hook], program, machine) {
                changeable.insert(global, (hook, place));
            }
        }
        if changeable.is_empty() {
            return None;
        }
        let mut consulted = consulted_by(file.rule_names(), program, machine);
        consulted.retain(|global| changeable.contains_key(global));
        (!consulted.is_empty()).then(|| Self {
            copy: file.with_own_globals(),
            changeable,
            consulted,
            setting: OnceLock::new(),
            past: Mutex::default(),
        })
    }

    /// Makes the empty setting the game's, unless it has one. Gives whether that is its setting.
    #[inline]
    pub fn fix(&self) -> bool {
        self.setting.get_or_init(Globals::new).is_empty()
    }

    fn past(&self) -> MutexGuard<'_, Past> {
        self.past.lock().expect("nothing panics under the lock")
    }

    /// Notes a position for which no call was needed.
    pub fn note(&self, position: &Position) {
        self.past().note(position);
    }

    /// The globals to compare after a call in the copy.
    pub fn watch(&self, vm: &Vm) -> Result<Globals> {
        let past = self.past();
        snapshots(vm, self.consulted.iter().filter(|global| !past.trusted.contains(global)))
    }

    /// The globals that differ from `before`, and whether they have only been added to.
    fn changes(&self, vm: &Vm, before: &Globals) -> Result<(Globals, bool)> {
        let mut changes = snapshots(vm, before.keys())?;
        changes.retain(|global, now| *now != before[global]);
        if !changes.is_empty() && self.consulted.len() < self.changeable.len() {
            // The rules may have been given a function, which reads further globals.
            let mut further = consulted_by(self.copy.rule_names(), self.copy.program(), vm.machine);
            further.retain(|it| self.changeable.contains_key(it) && !self.consulted.contains(it));
            changes.extend(snapshots(vm, further.iter())?);
        }
        let only_adds =
            changes.iter().all(|(it, now)| before.get(it).is_some_and(|old| now.extends(old)));
        Ok((changes, only_adds))
    }

    /// Fails unless `file` can answer for the position. Gives whether the copy has the game's
    /// globals now. If not, it must start afresh for the next position.
    pub fn admit(&self, file: &RuleFile, attempt: Attempt, budget: &Budget) -> Result<bool, Stop> {
        let Attempt { vm, before, call, position } = attempt;
        let activity =
            || Some(format!("at the position {}", repr::shortened(position.to_string())));
        let (changes, only_adds) =
            self.changes(vm, before).map_err(|it| self.copy.module.stop(it, activity()))?;
        let mut past = self.past();
        let setting = self.setting.get_or_init(|| match &call {
            Some(call) if !only_adds => {
                file.module.history.push(call.clone(), None);
                changes.clone()
            }
            _ => Globals::new(),
        });
        let fills_tables = only_adds && setting.is_empty();
        let suspect = if fills_tables {
            match changes.keys().chain(&past.trusted).next().copied() {
                Some(table) if !self.keeps_moves(file, &mut past, budget)? => Some(table),
                _ => None,
            }
        } else {
            past.has_other_changes = true;
            let differs = |global: &&usize| setting.get(global) != changes.get(global);
            let is_alike = || play_alike(file, &self.copy, [position], MOST_MOVES, budget);
            match setting.keys().chain(changes.keys()).find(differs) {
                Some(&global) if is_alike()? != Some(true) => Some(global),
                _ => None,
            }
        };
        if let Some(global) = suspect {
            return Err(file.module.stop(self.fault(global), activity()));
        }
        past.note(position);
        if let Some(call) = call.filter(|_| fills_tables) {
            self.copy.module.history.push(call.clone(), Some(&vm.machine.progress));
            file.module.history.push(call, None);
            past.count(before, &changes);
        }
        Ok(fills_tables)
    }

    /// Whether a sample of play from earlier positions is the same with the copy's tables. The
    /// samples shrink, so that all of them together cost little more than the first.
    fn keeps_moves(&self, file: &RuleFile, past: &mut Past, budget: &Budget) -> Result<bool, Stop> {
        if past.roots.is_empty() {
            return Ok(true);
        }
        let moves = MOST_MOVES / (past.additions + 1).saturating_pow(3);
        let are_kept = play_alike(file, &self.copy, &past.roots, moves, budget)? != Some(false);
        past.additions += usize::from(are_kept);
        Ok(are_kept)
    }

    fn fault(&self, global: usize) -> Error {
        let ((hook, place), name) =
            (&self.changeable[&global], &self.copy.program().globals[global]);
        Error::new(format!(
            "`{hook}` changes `{name}`, which the rules read, so the positions of this run are not \
             all of one game"
        ))
        .help(format!(
            "make `{name}` a part of the position, which `moves` takes. Otherwise ask for one \
             position a run, without guessing, which tries other positions too"
        ))
        .at(place.clone())
    }
}

impl Past {
    fn note(&mut self, position: &Position) {
        self.roots.truncate(MOST_ROOTS - 1);
        self.roots.push_front(position.clone());
    }

    /// Counts a call that changed nothing but the `grown` tables.
    fn count(&mut self, before: &Globals, grown: &Globals) {
        self.calls += 1;
        self.tables.extend(grown.keys());
        if self.calls >= CALLS_BEFORE_TRUST && !self.has_other_changes {
            let is_large = |it: &&usize| before.get(it).is_some_and(|it| it.size() > LARGE_TABLE);
            self.trusted.extend(self.tables.iter().filter(is_large));
        }
    }
}

impl fmt::Debug for Settings {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.debug_struct("Settings").field("setting", &self.setting).finish_non_exhaustive()
    }
}

fn snapshots<'a>(vm: &Vm, globals: impl Iterator<Item = &'a usize>) -> Result<Globals> {
    globals.map(|&global| Ok((global, Snapshot::of_global(vm, global)?))).collect()
}

/// Whether the two agree at the `roots` and wherever play leads. `None` if they do until `moves`
/// have been compared, or until the rules of `game` fail.
fn play_alike<'a>(
    game: &RuleFile,
    copy: &RuleFile,
    roots: impl IntoIterator<Item = &'a Position>,
    mut moves: usize,
    budget: &Budget,
) -> Result<Option<bool>, Stop> {
    let (mut roots, mut waiting) = (roots.into_iter().cloned(), VecDeque::new());
    let (mut seen, mut lease) = (HashSet::new(), budget.lease());
    while let Some(position) = roots.next().or_else(|| waiting.pop_front()) {
        let Some(ours) = turn(game, &position, budget)? else { return Ok(None) };
        if !turn(copy, &position, budget)?.is_some_and(|theirs| ours.is_like(&theirs)) {
            return Ok(Some(false));
        }
        let Some(left) = moves.checked_sub(ours.options.len().max(1)) else { return Ok(None) };
        moves = left;
        for part in ours.options.into_iter().flatten() {
            if seen.insert(part.clone()) {
                lease.grow(2 * (size_of::<Position>() + part.footprint()))?;
                waiting.push_back(part);
            }
        }
    }
    Ok(Some(true))
}

/// What the rules say of one position.
#[derive(Default)]
struct Turn {
    is_legal: bool,
    verdict: Option<Outcome>,
    options: Vec<Vec<Position>>,
}

impl Turn {
    /// The order of the options and their repeats make no difference.
    fn is_like(&self, other: &Self) -> bool {
        let [ours, theirs] = [self, other].map(|it| move || HashSet::<_>::from_iter(&it.options));
        (self.is_legal, self.verdict) == (other.is_legal, other.verdict)
            && (self.options == other.options || ours() == theirs())
    }
}

/// `None` if the rules fail there.
fn turn(file: &RuleFile, position: &Position, budget: &Budget) -> Result<Option<Turn>, Stop> {
    let ask = || {
        if !file.is_legal(position, budget)? {
            return Ok(Turn::default());
        }
        let mut options = Vec::new();
        grundy_core::finished(file.options(position, budget, &mut |parts| {
            options.push(parts.to_vec());
            Ok(())
        }))?;
        Ok(Turn { is_legal: true, verdict: file.verdict(position, budget)?, options })
    };
    match ask() {
        Err(Stop::Fault(_)) => Ok(None),
        result => result.map(Some),
    }
}

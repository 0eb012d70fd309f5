//! From a position to its answer, by the best means that its games offer.

mod line;
mod misere;
mod normal;

use grundy_core::search::SumSearch;
use grundy_core::{Convention, Flow, Halt, Outcome, Stop, Value, finished};

pub(crate) use misere::as_nim;
pub(crate) use normal::mirrored;

use crate::input::{Text, expression};
use crate::position::{Component, Step};
use crate::ruleset::{Effort, Evaluation};
use crate::{Basis, Error, Game, Position, Settings, Solution, Target, explain, games};

/// How much [`Solver::solve`] should find out.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Detail {
    /// How many winning moves to list: 20 by default, and never more than [`Detail::ALL_MOVES`].
    pub moves: usize,
    /// Search for the value and the moves even where a theorem gives the winner and it is slow.
    pub search: bool,
    /// Explain the answer.
    pub explain: bool,
    /// Play the game out.
    pub line: bool,
}

impl Detail {
    /// The most winning moves that are ever listed.
    pub const ALL_MOVES: usize = 1_000_000;
}

impl Default for Detail {
    fn default() -> Self {
        Self { moves: 20, search: false, explain: false, line: false }
    }
}

/// Reads games and answers questions about them. It keeps what it computes for later questions.
pub struct Solver {
    pub(crate) settings: Settings,
    games: Vec<Game>,
    misere_search: SumSearch<Component>,
}

/// What was found out about a position, and how.
pub(crate) struct Analysis {
    pub value: Value,
    pub basis: Basis,
    pub method: Method,
    /// Why the value is not complete, if a limit is the reason.
    pub stop: Option<Stop>,
}

pub(crate) enum Method {
    /// Normal play: these values of the components were added.
    Sum(Vec<Evaluation>),
    /// Misère Nim, on heaps of the components' values.
    MisereNim(Vec<Evaluation>),
    /// Misère play in which only this component has a move, and its game knows the answer.
    MisereAlone(usize),
    /// Search over the whole sum.
    Search,
}

impl Default for Solver {
    fn default() -> Self {
        Self::new(Settings::default())
    }
}

impl Solver {
    /// A solver that knows nothing yet.
    pub fn new(settings: Settings) -> Self {
        Self { settings, games: Vec::new(), misere_search: SumSearch::new(Convention::Misere) }
    }

    /// The settings it was made with.
    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    /// Whether the game has Grundy values as it is played here. Misère play has none.
    pub fn has_values(&self, _game: &Game) -> bool {
        self.settings.convention == Convention::Normal
    }

    /// Reads a game: `NAME[:PARAMS]`.
    pub fn game(&mut self, text: &str) -> Result<Game, Error> {
        let mut text = Text::new(text);
        let game = self.read_game(&mut text)?;
        let rest = text.trimmed();
        if rest.is_empty() {
            Ok(game)
        } else {
            Err(rest.error("expected only a game here, with no position").into())
        }
    }

    /// Reads a position, or a sum of them: `nim 3 4 + wythoff 2 7`.
    pub fn position(&mut self, text: &str) -> Result<Position, Error> {
        let mut text = Text::new(text);
        let mut sum: Option<Position> = None;
        loop {
            let game = self.read_game(&mut text)?;
            let states = game.rules().notation().read(expression::position(&mut text))?;
            let position = sum.get_or_insert_with(|| Position::of(&game, Vec::new()));
            position.add(&game, states);
            if !text.eat("+") {
                return Ok(position.clone());
            }
        }
    }

    /// What was assumed in reading the games so far, such as a file's first line being a header.
    pub fn notes(&self) -> impl Iterator<Item = &str> {
        self.games.iter().flat_map(|game| game.rules().notes()).map(String::as_str)
    }

    /// Finds the winner, the Grundy value and the winning moves. A limit is no error: the solution
    /// then holds what is known, and the reason.
    pub fn solve(&mut self, position: &Position, detail: Detail) -> Result<Solution, Error> {
        let effort = if detail.search { Effort::Full } else { Effort::Slight };
        let mut analysis = self.analyse(position, effort);
        let outcome = analysis.value.outcome();
        let (steps, moves_complete) = match outcome {
            Some(Outcome::Win) => self.winning_steps(position, &mut analysis, effort, detail.moves),
            _ => (Vec::new(), outcome.is_some()),
        };
        let explanation =
            detail.explain.then(|| explain::explain(position, &analysis, &steps, &self.settings));
        let line = (detail.line && outcome.is_some())
            .then(|| self.line(position, effort, &mut analysis.stop));
        Ok(Solution {
            position: position.clone(),
            convention: self.settings.convention,
            outcome,
            grundy: analysis.value.nimber().cloned(),
            basis: outcome.map(|_| analysis.basis),
            moves: steps.iter().map(|step| position.describe(step)).collect(),
            moves_complete,
            explanation,
            line,
            stop: analysis.stop,
        })
    }

    /// The position's outcome at least, and its Grundy value if that is wanted and within reach.
    pub(crate) fn value(&mut self, position: &Position, target: Target) -> Result<Value, Stop> {
        let effort = if target == Target::Grundy { Effort::Full } else { Effort::None };
        let Analysis { value, stop, .. } = self.analyse(position, effort);
        match stop {
            Some(stop) if value.outcome().is_none() || !stop.is_local() => Err(stop),
            _ => Ok(value),
        }
    }

    pub(crate) fn read_game(&mut self, text: &mut Text) -> Result<Game, Error> {
        let known =
            |name: &str| self.games.iter().find(|game| game.rules().name() == name).cloned();
        let game = games::read(text, &self.settings, known)?;
        Ok(known(game.rules().name()).unwrap_or_else(|| {
            self.games.push(game.clone());
            game
        }))
    }

    fn analyse(&mut self, position: &Position, effort: Effort) -> Analysis {
        match self.settings.convention {
            Convention::Normal => normal::analyse(position, effort, &self.settings.budget),
            Convention::Misere => self.analyse_misere(position).unwrap_or_else(|stop| Analysis {
                value: Value::Unknown,
                basis: Basis::Computed,
                method: Method::Search,
                stop: Some(stop),
            }),
        }
    }

    /// Up to `most` winning moves of a won position, and whether those are all.
    fn winning_steps(
        &mut self,
        position: &Position,
        analysis: &mut Analysis,
        effort: Effort,
        most: usize,
    ) -> (Vec<Step>, bool) {
        let most = most.min(Detail::ALL_MOVES);
        // Among cycles, the move that makes progress could be any of them.
        let sought = if position.always_ends() { most } else { Detail::ALL_MOVES };
        let mut lease = self.settings.budget.lease();
        let mut steps = Vec::new();
        let flow = self.visit_winning_steps(position, &analysis.method, effort, &mut |step| {
            lease.grow(size_of::<Component>() * (position.components.len() + 16))?;
            steps.push(step);
            if steps.len() > sought { Err(Halt::Enough) } else { Ok(()) }
        });
        let is_complete = finished(flow).unwrap_or_else(|stop| {
            analysis.stop = Some(stop);
            false
        });
        if !position.always_ends() {
            steps.sort_by_cached_key(|step| self.rank(&position.after(step), &analysis.method));
        }
        let fits = steps.len() <= most;
        steps.truncate(most);
        (steps, is_complete && fits)
    }

    fn visit_winning_steps(
        &mut self,
        position: &Position,
        method: &Method,
        effort: Effort,
        visit: &mut dyn FnMut(Step) -> Flow,
    ) -> Flow {
        let budget = &self.settings.budget;
        match method {
            Method::Sum(evaluations) => {
                normal::winning_steps(position, evaluations, effort, budget, visit)
            }
            Method::MisereNim(evaluations) => {
                misere::nim_steps(position, evaluations, budget, visit)
            }
            Method::MisereAlone(index) => {
                let Component { game, state } = &position.components[*index];
                game.rules().misere_moves(state, budget, &mut |parts| {
                    visit(Step { index: *index, parts: parts.to_vec() })
                })
            }
            Method::Search => self.searched_steps(position, visit),
        }
    }

    /// Among winning moves, the one that leaves the least rank makes progress.
    fn rank(&mut self, position: &Position, method: &Method) -> u64 {
        match method {
            Method::Search => self.search(position).map_or(u64::MAX, |verdict| verdict.rank),
            _ => {
                let rank =
                    |part: &Component| part.rules().rank(&part.state, self.settings.convention);
                position.components.iter().map(rank).fold(0, u64::saturating_add)
            }
        }
    }
}

//! A sum of positions from any games.

use std::fmt;

use grundy_core::{Budget, Convention, Flow, Halt, Outcome, Points, Stop, finished};
use grundy_rules::Datum;
use num_bigint::BigInt;
use serde::Serialize;
use smallvec::SmallVec;

use super::{Game, Rules, State};
use crate::json;

/// One independent game within a sum.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) struct Component {
    pub game: Game,
    pub state: State,
}

impl Component {
    pub fn rules(&self) -> &dyn Rules {
        self.game.rules()
    }

    pub fn has_move(&self, budget: &Budget) -> Result<bool, Stop> {
        self.rules().has_move(&self.state, budget)
    }

    /// Whether play in it is known to end.
    pub fn ends(&self) -> bool {
        self.game.facts().ends(&self.state)
    }

    pub fn is_misere_nim(&self) -> bool {
        self.game.facts().is_misere_nim(&self.state)
    }

    /// Whether play from it is a placement game.
    pub fn is_on_a_board(&self, budget: &Budget) -> Result<bool, Stop> {
        let placement = self.game.facts().placement.as_ref();
        placement.map_or(Ok(false), |placement| placement.covers(&self.state, budget))
    }

    pub fn is_value_always_sought(&self) -> bool {
        self.game.facts().placement.as_ref().is_some_and(|game| game.is_value_always_sought())
    }

    pub fn magnitude(&self) -> u64 {
        self.rules().magnitude(&self.state)
    }

    /// Whether it has more positions within reach than the memory could hold.
    pub fn is_too_large_to_search(&self, budget: &Budget) -> bool {
        const LEAST_BYTES_PER_POSITION: usize = 64;
        self.magnitude() > (budget.memory() / LEAST_BYTES_PER_POSITION) as u64
    }

    /// Its independent regions, each in a canonical form, in a fixed order.
    pub fn pieces(&self) -> SmallVec<[State; 2]> {
        let mut pieces = SmallVec::new();
        self.rules().pieces(&self.state, &mut |piece| pieces.push(piece));
        pieces.sort();
        pieces
    }

    /// Other positions of the same game.
    pub fn siblings(&self, states: &[State]) -> impl Iterator<Item = Self> {
        states.iter().map(|state| Self { game: self.game.clone(), state: state.clone() })
    }
}

impl fmt::Display for Component {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self.game.notation().write(&self.state) {
            text if text.is_empty() => self.game.fmt(formatter),
            text => write!(formatter, "{} {text}", self.game),
        }
    }
}

/// All games as one, for the engines that search a whole sum.
pub(crate) struct AnyGame;

impl grundy_core::Game for AnyGame {
    type Position = Component;

    fn options(
        &self,
        component: &Component,
        budget: &Budget,
        visit: &mut impl FnMut(&[Component]) -> Flow,
    ) -> Flow {
        component.rules().options(&component.state, budget, &mut |parts| {
            visit(&component.siblings(parts).collect::<SmallVec<[_; 2]>>())
        })
    }

    fn verdict(&self, component: &Component, budget: &Budget) -> Result<Option<Outcome>, Stop> {
        component.rules().verdict(&component.state, budget)
    }

    fn depth_limit(&self, root: &Component, budget: &Budget) -> Option<usize> {
        root.rules().depth_limit(&root.state, budget)
    }

    fn describe(&self, component: &Component) -> String {
        component.game.notation().write(&component.state)
    }

    fn footprint(&self, component: &Component) -> usize {
        component.state.footprint()
    }
}

/// A move: one component becomes these parts.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) struct Step {
    pub index: usize,
    pub parts: Vec<State>,
    pub points: Points,
}

impl Step {
    /// A move that earns nothing.
    pub fn new(index: usize, parts: Vec<State>) -> Self {
        Self { index, parts, points: Points::ZERO }
    }
}

/// A move, and where it leads.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Move {
    /// The move in words.
    pub text: String,
    /// The whole next position.
    #[serde(serialize_with = "json::text")]
    pub to: Position,
    /// What it earns, in a scored game.
    #[serde(skip_serializing_if = "Option::is_none", serialize_with = "json::optional_text")]
    pub points: Option<BigInt>,
}

/// One heap, board or other independent part of a [`Position`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Part {
    /// Its game.
    pub game: Game,
    /// Its numbers: a heap's size, Wythoff's two heaps, or the arguments of a rule file's `moves`.
    ///
    /// Chomp has `(rows, length)` for each block of equal rows, and a row of coins has
    /// `(first, last)` for each run of heads. Turning Corners has `(row, column)` for each head, and
    /// Cram a string for each row. A graph has the token's vertex, and Node Kayles the vertices left.
    pub values: Vec<Datum>,
}

/// A position of one game, or a sum of several. It prints as text that reads back.
#[derive(Clone, PartialEq, Eq)]
pub struct Position {
    pub(crate) components: Vec<Component>,
    /// Names the position when it has no component.
    first_game: Game,
}

impl Position {
    pub(crate) fn of(game: &Game, states: Vec<State>) -> Self {
        let mut position = Self { components: Vec::new(), first_game: game.clone() };
        position.add(game, states);
        position
    }

    pub(crate) fn add(&mut self, game: &Game, states: Vec<State>) {
        self.components
            .extend(states.into_iter().map(|state| Component { game: game.clone(), state }));
    }

    /// The game, or the first one of a sum.
    pub fn game(&self) -> &Game {
        &self.first_game
    }

    /// The independent parts of the sum, in the order that they are written.
    ///
    /// ```
    /// use grundy::{BigInt, Datum};
    ///
    /// let position = grundy::Solver::default().position("nim 3 + wythoff 2 7")?;
    /// let parts: Vec<_> = position.parts().collect();
    /// assert_eq!(parts[1].game.to_string(), "wythoff");
    /// assert_eq!(parts[1].values, [2, 7].map(|heap| Datum::Int(BigInt::from(heap))));
    /// # Ok::<(), grundy::Error>(())
    /// ```
    pub fn parts(&self) -> impl ExactSizeIterator<Item = Part> {
        self.components.iter().map(|Component { game, state }| Part {
            game: game.clone(),
            values: game.notation().values(state),
        })
    }

    /// The games of the sum, with repeats.
    pub(crate) fn games(&self) -> impl Iterator<Item = &Game> {
        [&self.first_game]
            .into_iter()
            .chain(self.components.iter().map(|component| &component.game))
    }

    /// Whether any game of the sum is scored.
    pub(crate) fn is_scored(&self) -> bool {
        self.games().any(Game::is_scored)
    }

    /// Misère play, if `usual` is or any game of the sum asks for it.
    pub(crate) fn convention(&self, usual: Convention) -> Convention {
        if self.games().any(|game| game.facts().is_misere) { Convention::Misere } else { usual }
    }

    pub(crate) fn is_too_large_to_search(&self, budget: &Budget) -> bool {
        self.components.iter().any(|component| component.is_too_large_to_search(budget))
    }

    /// The component to which all play is confined, if there is one.
    pub(crate) fn only_live_component(&self, budget: &Budget) -> Result<Option<usize>, Stop> {
        let mut live = None;
        for (index, component) in self.components.iter().enumerate() {
            if (self.components.len() == 1 || component.has_move(budget)?)
                && live.replace(index).is_some()
            {
                return Ok(None);
            }
        }
        Ok(live)
    }

    /// What the components are called, if they are all heaps or tokens of one game.
    pub(crate) fn listed_as(&self) -> Option<&'static str> {
        let game = &self.components.first()?.game;
        game.notation()
            .listed_as()
            .filter(|_| self.components.iter().all(|other| other.game == *game))
    }

    /// How to refer to one component among several.
    pub(crate) fn place(&self, index: usize) -> String {
        match self.listed_as() {
            Some(noun) => format!("{noun} {}", index + 1),
            None => self.components[index].to_string(),
        }
    }

    /// Visits every move.
    pub(crate) fn steps(&self, budget: &Budget, visit: &mut dyn FnMut(Step) -> Flow) -> Flow {
        self.components.iter().enumerate().try_for_each(|(index, component)| {
            component.rules().scored_options(&component.state, budget, &mut |points, parts| {
                visit(Step { index, parts: parts.to_vec(), points: points.clone() })
            })
        })
    }

    /// The first `most` moves, each once.
    pub(crate) fn first_steps(&self, most: usize, budget: &Budget) -> Result<Vec<Step>, Stop> {
        let (mut steps, mut seen) = (Vec::new(), hashbrown::HashSet::new());
        finished(self.steps(budget, &mut |step| {
            if seen.insert(step.clone()) {
                steps.push(step);
            }
            if steps.len() < most { Ok(()) } else { Err(Halt::Enough) }
        }))?;
        Ok(steps)
    }

    pub(crate) fn after(&self, step: &Step) -> Self {
        let mut next = self.clone();
        next.components
            .splice(step.index..=step.index, self.components[step.index].siblings(&step.parts));
        next
    }

    pub(crate) fn describe(&self, step: &Step) -> Move {
        let component = &self.components[step.index];
        let label = component.game.notation().label(&component.state, &step.parts);
        let points = component.game.is_scored().then(|| BigInt::from(&step.points));
        let text = if let Some(points) = &points {
            format!("score {points} and {label}")
        } else if self.components.len() == 1 {
            label
        } else {
            format!("{}: {label}", self.place(step.index))
        };
        Move { text, to: self.after(step), points }
    }
}

impl fmt::Display for Position {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        if self.components.is_empty() {
            return self.first_game.fmt(formatter);
        }
        let mut previous = None;
        for component in &self.components {
            let notation = component.game.notation();
            match previous.replace(&component.game) {
                None => write!(formatter, "{component}")?,
                Some(game) if *game == component.game && notation.listed_as().is_some() => {
                    write!(formatter, " {}", notation.write(&component.state))?;
                }
                Some(_) => write!(formatter, " + {component}")?,
            }
        }
        Ok(())
    }
}

impl fmt::Debug for Position {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "Position({self})")
    }
}

//! The position and its moves as data, for a front end with a pointer.

use grundy_core::{Budget, Stop};
use num_bigint::BigUint;
use serde::Serialize;

use super::screen::{MOST_DRAWN, MOST_LISTED};
use super::{Match, Player};
use crate::error::Error;
use crate::game::{Cell, Component, Gesture, Move, Sketch, State, Step, Surface};
use crate::solver::Solver;

/// A position to draw, from [`Match::scene`].
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Scene {
    /// The components that have a picture, among the first 50.
    pub diagrams: Vec<Diagram>,
    /// The moves in the other components, as far as they are among the first 1,000 of all.
    pub listed: Vec<Choice>,
    /// Whether there is no move besides those of the diagrams and the list.
    pub is_complete: bool,
}

/// One component as cells. Everything else in it names a cell by its index.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Diagram {
    /// What the component is called within the sum, such as `heap 2`.
    pub name: String,
    /// Its position, without the game's name.
    pub position: String,
    /// What kind of board it is.
    pub surface: Surface,
    /// The numbers of the rows, from the top. A heap or a track has none.
    pub rows: Vec<usize>,
    /// The numbers of the columns, from the left.
    pub columns: Vec<usize>,
    /// Row by row, from the top.
    pub cells: Vec<Cell>,
    /// On a [`Surface::Grid`], the tiles laid so far: who laid each, and its opposite corners.
    pub tiles: Vec<(Player, [usize; 2])>,
    /// Every move in this component, once for each way to click it.
    pub choices: Vec<Choice>,
}

/// A legal move, and how to make it.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Choice {
    /// The move.
    #[serde(flatten)]
    pub played: Move,
    /// What [`Match::play_typed`] takes for it.
    pub typed: String,
    /// The one or two cells that select it, in either order. A listed move has none.
    pub clicks: Vec<usize>,
    /// Two opposite corners of the cells that it acts on.
    pub area: Option<[usize; 2]>,
}

/// What the drawing of a component keeps from earlier moves.
#[derive(Clone)]
struct Past {
    /// The position whose board it is still drawn on.
    origin: State,
    tiles: Vec<(Player, [usize; 2])>,
}

impl Past {
    fn none(state: &State) -> Self {
        Self { origin: state.clone(), tiles: Vec::new() }
    }
}

impl Component {
    fn sketch(&self, past: &Past) -> Option<Sketch> {
        self.game.controls()?.sketch(&self.state, &past.origin)
    }

    /// What a gesture leaves, if it is a move.
    fn after(&self, gesture: &Gesture) -> Option<Vec<State>> {
        let numbers: Vec<_> = gesture.numbers.iter().copied().map(BigUint::from).collect();
        self.game.controls()?.typed_move(&self.state, &numbers).ok()
    }
}

impl Match {
    /// The position as boards of cells, with the moves that clicks on them select.
    ///
    /// ```
    /// use grundy::{Level, Match, Player, Solver};
    ///
    /// let mut solver = Solver::default();
    /// let mut game = Match::new(solver.position("nim 3 4")?, Player::Human, Level::PERFECT, 0);
    /// let heap = game.scene(&solver)?.diagrams.remove(1);
    /// let last_stone = heap.choices.iter().find(|choice| choice.clicks == [3]).unwrap();
    /// assert_eq!(game.play_typed(&last_stone.typed, &solver)?.to.to_string(), "nim 3 3");
    /// # Ok::<(), grundy::Error>(())
    /// ```
    pub fn scene(&self, solver: &Solver) -> Result<Scene, Error> {
        let budget = &solver.settings.budget;
        let mut is_drawn = vec![false; self.position.components.len()];
        let mut diagrams = Vec::new();
        for (index, past) in self.pasts().into_iter().enumerate().take(MOST_DRAWN) {
            let diagram = self.diagram(index, past, budget)?;
            is_drawn[index] = diagram.is_some();
            diagrams.extend(diagram);
        }
        let steps = if is_drawn.contains(&false) {
            self.position.first_steps(MOST_LISTED + 1, budget)?
        } else {
            Vec::new()
        };
        let mut listed = Vec::new();
        for (step, number) in steps.iter().zip(1..=MOST_LISTED) {
            budget.check()?;
            listed.extend((!is_drawn[step.index]).then(|| Choice {
                played: self.position.describe(step),
                typed: format!("#{number}"),
                clicks: Vec::new(),
                area: None,
            }));
        }
        Ok(Scene { diagrams, listed, is_complete: steps.len() <= MOST_LISTED })
    }

    fn diagram(&self, index: usize, past: Past, budget: &Budget) -> Result<Option<Diagram>, Stop> {
        let (position, component) = (&self.position, &self.position.components[index]);
        let Some(Sketch { surface, numbers: [rows, columns], cells, gestures }) =
            component.sketch(&past)
        else {
            return Ok(None);
        };
        let is_named = position.components.len() > 1 || position.listed_as().is_some();
        let mut choices = Vec::new();
        for gesture in gestures {
            let Some(parts) = component.after(&gesture) else { continue };
            budget.check()?;
            let numbers = is_named.then_some(index + 1).into_iter().chain(gesture.numbers);
            choices.push(Choice {
                played: position.describe(&Step::new(index, parts)),
                typed: numbers.map(|number| number.to_string()).collect::<Vec<_>>().join(" "),
                clicks: gesture.clicks,
                area: Some(gesture.area),
            });
        }
        Ok(Some(Diagram {
            name: match position.listed_as() {
                Some(_) => position.place(index),
                None => component.game.to_string(),
            },
            position: component.game.notation().write(&component.state),
            surface,
            rows,
            columns,
            cells,
            tiles: past.tiles,
            choices,
        }))
    }

    /// Follows each component through the game. One that splits starts new boards.
    fn pasts(&self) -> Vec<Past> {
        let start = self.history.first().map_or(&self.position, |(start, _)| start);
        let mut pasts: Vec<_> =
            start.components.iter().map(|component| Past::none(&component.state)).collect();
        let mut mover =
            if self.history.len().is_multiple_of(2) { self.to_move } else { self.to_move.other() };
        for (before, Step { index, parts, .. }) in &self.history {
            let (component, past) = (&before.components[*index], &mut pasts[*index]);
            match component.sketch(past).filter(|_| parts.len() == 1) {
                Some(Sketch { surface: Surface::Grid, gestures, .. }) => {
                    let is_made =
                        |gesture: &&Gesture| component.after(gesture).as_ref() == Some(parts);
                    past.tiles.extend(gestures.iter().find(is_made).map(|made| (mover, made.area)));
                }
                Some(_) => {}
                None => drop(pasts.splice(*index..=*index, parts.iter().map(Past::none))),
            }
            mover = mover.other();
        }
        pasts
    }
}

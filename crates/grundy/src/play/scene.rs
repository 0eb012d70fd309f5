//! The position and its moves as data, for a front end with a pointer.

use grundy_core::{Budget, Stop};
use num_bigint::BigUint;
use serde::Serialize;

use super::screen::{MOST_DRAWN, MOST_LISTED};
use super::{Match, Player, tokens};
use crate::error::Error;
use crate::game::{Cell, Component, Extent, Gesture, Move, Piece, Sketch, State, Step, Surface};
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
    /// On a graph, where each cell lies: across, then down. Neighbours are about 1 apart.
    pub points: Vec<[f64; 2]>,
    /// On a graph, the two ends of each edge.
    pub links: Vec<[usize; 2]>,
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
    /// The cells that select it, in any order but on a [`Surface::Digraph`]. A listed move has none.
    pub clicks: Vec<usize>,
    /// Two opposite corners of the cells that it acts on.
    pub area: Option<[usize; 2]>,
    /// The cells that it acts on, if they make no area.
    pub cells: Vec<usize>,
}

/// What the drawing of a component keeps from earlier moves.
#[derive(Clone)]
struct Past {
    /// The position whose board it is still drawn on.
    origin: State,
    tiles: Vec<(Player, [usize; 2])>,
    /// How many cells are gone from the left end of a heap.
    shift: usize,
}

impl Past {
    fn none(state: &State) -> Self {
        Self { origin: state.clone(), tiles: Vec::new(), shift: 0 }
    }
}

impl Component {
    fn sketch(&self, past: &Past) -> Option<Sketch> {
        self.game.controls()?.sketch(&self.state, &past.origin)
    }

    /// The gesture by which a move was made. Of several that could be, it is the one `typed`.
    fn gesture<'a>(
        &self,
        sketch: &'a Sketch,
        parts: &[State],
        typed: &[BigUint],
    ) -> Option<&'a Gesture> {
        let is_made = |gesture: &&Gesture| self.after(gesture).as_deref() == Some(parts);
        let mut made = sketch.gestures.iter().filter(is_made);
        made.clone().find(|gesture| typed.ends_with(&numbers(gesture))).or_else(|| made.next())
    }

    /// What a gesture leaves, if it is a move.
    fn after(&self, gesture: &Gesture) -> Option<Vec<State>> {
        self.game.controls()?.typed_move(&self.state, &numbers(gesture)).ok()
    }
}

fn numbers(gesture: &Gesture) -> Vec<BigUint> {
    gesture.numbers.iter().copied().map(BigUint::from).collect()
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
        let components = &self.position.components;
        for (index, first) in components.iter().enumerate().take(MOST_DRAWN) {
            if !is_drawn[index]
                && steps.len() <= MOST_LISTED
                && let Some(diagram) = tokens::diagram(&self.position, &first.game, &steps)?
            {
                diagrams.push(diagram);
                for (is_drawn, token) in is_drawn.iter_mut().zip(components) {
                    *is_drawn |= token.game == first.game;
                }
            }
        }
        let mut listed = Vec::new();
        for (step, number) in steps.iter().zip(1..=MOST_LISTED) {
            budget.check()?;
            listed.extend((!is_drawn[step.index]).then(|| Choice {
                played: self.position.describe(step),
                typed: format!("#{number}"),
                clicks: Vec::new(),
                area: None,
                cells: Vec::new(),
            }));
        }
        Ok(Scene { diagrams, listed, is_complete: steps.len() <= MOST_LISTED })
    }

    fn diagram(&self, index: usize, past: Past, budget: &Budget) -> Result<Option<Diagram>, Stop> {
        let (position, component) = (&self.position, &self.position.components[index]);
        let Some(Sketch { surface, numbers: [rows, columns], mut cells, gestures, points, links }) =
            component.sketch(&past)
        else {
            return Ok(None);
        };
        let is_named = position.components.len() > 1 || position.listed_as().is_some();
        cells.rotate_right(past.shift);
        let shifted = |cell: usize| cell + past.shift;
        let mut choices = Vec::new();
        for gesture in gestures {
            let Some(parts) = component.after(&gesture) else { continue };
            budget.check()?;
            let area = gesture.area().map(|corners| corners.map(shifted));
            let numbers = is_named.then_some(index + 1).into_iter().chain(gesture.numbers);
            choices.push(Choice {
                played: position.describe(&Step::new(index, parts)),
                typed: numbers.map(|number| number.to_string()).collect::<Vec<_>>().join(" "),
                clicks: gesture.clicks.into_iter().map(shifted).collect(),
                area,
                cells: if let Extent::Cells(cells) = gesture.extent { cells } else { Vec::new() },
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
            points,
            links,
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
        for ((before, Step { index, parts, .. }), typed) in self.history.iter().zip(&self.typed) {
            let (component, past) = (&before.components[*index], &mut pasts[*index]);
            match component.sketch(past).filter(|_| parts.len() == 1) {
                Some(sketch) if sketch.surface == Surface::Grid => {
                    let area = component.gesture(&sketch, parts, typed).and_then(Gesture::area);
                    past.tiles.extend(area.map(|area| (mover, area)));
                }
                Some(sketch) if sketch.surface == Surface::Heap => {
                    let area = component.gesture(&sketch, parts, typed).and_then(Gesture::area);
                    if let Some([0, last]) = area {
                        let is_stone = |&cell: &usize| sketch.cells[cell].piece == Piece::Stone;
                        past.shift += (last + 1..sketch.cells.len()).find(is_stone).unwrap_or(0);
                    }
                }
                Some(_) => {}
                None => drop(pasts.splice(*index..=*index, parts.iter().map(Past::none))),
            }
            mover = mover.other();
        }
        pasts
    }
}

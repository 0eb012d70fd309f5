//! The boards on which a rule file has been read as a placement game.
//!
//! The size of the board is often part of the position, so the rules are read from the position that
//! is asked about, and a reading then covers all play from there.

use std::sync::{Arc, Mutex};

use grundy_core::boards::{Cells, PlacementBoard};
use grundy_core::{Budget, Stop};
use grundy_rules::integer::Obstacle;
use grundy_rules::placement::{Finding, PlacementForm, Reading};
use grundy_rules::{Position, RuleFile};

use crate::game::{Board, Placement, State};
use crate::games::locked;

const MOST_BOARDS: usize = 32;
/// A table may ask about millions of positions. Once the readings in vain have taken the first number
/// of steps, only positions longer than all before are read, and after the second none.
const WASTED_STEPS: [usize; 2] = [30_000, 300_000];
/// The least that a reading in vain counts for.
const STEPS_FOR_A_MISS: usize = 200;
/// More than a plain search could hold.
const MOST_SLIGHT_POSITIONS: f64 = 2e8;

pub(super) struct Readings {
    file: Arc<RuleFile>,
    found: Mutex<Found>,
}

#[derive(Default)]
struct Found {
    /// The latest is last.
    boards: Vec<(PlacementForm, PlacementBoard)>,
    obstacle: Option<Obstacle>,
    last_missed: Option<Position>,
    wasted_steps: usize,
    /// The bytes of the longest position that has been read.
    longest: usize,
}

impl Readings {
    pub fn new(file: Arc<RuleFile>) -> Self {
        Self { file, found: Mutex::default() }
    }
}

impl Found {
    fn board(&self, position: &Position) -> Option<(&PlacementForm, &PlacementBoard, Cells)> {
        self.boards.iter().rev().find_map(|(form, board)| Some((form, board, form.free(position)?)))
    }

    fn is_worth_reading(&self, position: &Position) -> bool {
        let is_longest = position.bytes() > self.longest;
        self.last_missed.as_ref() != Some(position)
            && (is_longest || self.boards.len() < MOST_BOARDS)
            && self.wasted_steps < WASTED_STEPS[usize::from(is_longest)]
    }

    /// Reads the rules from `root`, and keeps the result if it covers `position`.
    fn read(
        &mut self,
        file: &RuleFile,
        [root, position]: [&Position; 2],
        budget: &Budget,
    ) -> Result<bool, Stop> {
        let Reading { finding, steps } = file.read_placement(root, budget)?;
        match finding {
            Finding::Placement(form) if form.free(position).is_some() => {
                self.boards.retain(|(earlier, _)| !form.replaces(earlier));
                if self.boards.len() == MOST_BOARDS {
                    self.boards.remove(0);
                }
                let board = PlacementBoard::new(form.moves(), form.places());
                self.boards.push((*form, board));
                return Ok(true);
            }
            Finding::Refused(obstacle) if root == position => {
                self.obstacle.get_or_insert(obstacle);
            }
            _ => {}
        }
        self.wasted_steps += steps.max(STEPS_FOR_A_MISS);
        Ok(false)
    }
}

impl Placement for Readings {
    fn covers(&self, state: &State, budget: &Budget) -> Result<bool, Stop> {
        let (mut found, position) = (locked(&self.found), state.get::<Position>());
        if found.board(&position).is_some() {
            return Ok(true);
        } else if !found.is_worth_reading(&position) {
            return Ok(false);
        }
        found.longest = found.longest.max(position.bytes());
        // The positions of a table often lie on one board, and should share its values.
        let wider = found.boards.last().map(|(form, _)| form.cleared(&position));
        for root in wider.iter().filter(|wider| **wider != position).chain([&position]) {
            if found.read(&self.file, [root, &position], budget)? {
                return Ok(true);
            }
        }
        found.last_missed = Some(position);
        Ok(false)
    }

    fn has_boards(&self) -> bool {
        !locked(&self.found).boards.is_empty()
    }

    fn board(&self, state: &State) -> Result<Board, Stop> {
        let found = locked(&self.found);
        let (_, board, free) = found
            .board(&state.get())
            .ok_or(Stop::TooLarge("the position lies on no known board"))?;
        let (table, solver) = (board.table.clone(), board.solver.clone());
        Ok(Board { table, solver, cells: board.cells(free) })
    }

    fn is_small(&self, state: &State) -> bool {
        let found = locked(&self.found);
        let positions = found.board(&state.get()).map(|(form, _, free)| form.positions_from(free));
        positions.is_some_and(|positions| positions <= MOST_SLIGHT_POSITIONS)
    }

    fn is_value_always_sought(&self) -> bool {
        false
    }

    /// The name of each table spells its game out.
    fn identity(&self) -> String {
        "the placement games of rule files".to_owned()
    }

    fn notes(&self) -> Vec<String> {
        let Found { boards, obstacle, .. } = &*locked(&self.found);
        let recognised = |(_, board): &(_, PlacementBoard)| {
            format!("recognised as a placement game: {}", board.summary)
        };
        let refused = obstacle.iter().map(|it| format!("not recognised as a placement game: {it}"));
        boards.last().map(recognised).into_iter().chain(refused).collect()
    }
}

//! `cram`.

use std::sync::{Arc, Mutex};

use grundy_core::boards::{BoardSolver, Cells, CramBoard, MOST_CELLS};
use grundy_core::{Budget, Convention, Flow, Stop, Value};
use grundy_rules::Datum;
use hashbrown::HashMap;
use num_bigint::{BigInt, BigUint};
use num_traits::{One, ToPrimitive};

use super::grids::{copying, gone, grid_table, numbered_cell};
use super::strips::{self, OnBoards, Shape, Taking};
use super::{Build, GameInfo, locked};
use crate::error::{Error, InputError};
use crate::game::{
    Board, Controls, Definition, Extent, Game, Gesture, Layout, Notation, Pack, Packed, Piece,
    Placement, Rules, Sketch, Spot, State, Surface, Theorem, Visit, page,
};
use crate::input::{Text, rectangle, sides};

pub(super) const CRAM: GameInfo = GameInfo {
    name: "cram",
    aliases: &[],
    position: "RxC, perhaps `without` some cells, or a picture: `.` is free, `#` is covered, and `/` or `|` ends a row",
    rule: "Cover two neighbouring free cells with a domino.",
    example: "cram 4x5",
    build: Build::Plain(game),
};

const TOO_LARGE: &str = "a Cram board has at most 256 cells, unless it is a strip such as 1x300";
/// As many as on an empty board of 5x6.
const MOST_SLIGHT_MOVES: usize = 49;

#[derive(Default)]
struct Cram {
    /// By the size of the board, since every option of a position needs the same one.
    solvers: Mutex<HashMap<[usize; 2], Arc<BoardSolver>>>,
    misere_solvers: Mutex<HashMap<[usize; 2], Option<Arc<BoardSolver>>>>,
}

fn game() -> Game {
    strips::describe(CRAM.name, Cram::default())
        .with_rule("Cover two neighbouring free squares with a domino.")
        .game()
}

impl Pack for CramBoard {
    fn pack(&self, bytes: &mut Packed) {
        self.size().pack(bytes);
        self.free().pack(bytes);
    }

    fn unpack(bytes: &mut &[u8]) -> Self {
        let [rows, columns] = Pack::unpack(bytes);
        Self::empty(rows, columns)
            .expect("this is the size of a board")
            .covered(!Cells::unpack(bytes))
    }
}

fn picture(mut text: Text) -> Result<CramBoard, InputError> {
    let whole = text;
    let (mut rows, mut columns, mut covered) = (0, 0, Cells::NONE);
    loop {
        let row = text.eat_while(|cell| matches!(cell, '.' | '#'));
        let length = row.chars().count();
        if length == 0
            || text.peek().is_some_and(|next| !"/|".contains(next) && !next.is_whitespace())
        {
            return Err(text.expected("`.` for a free cell or `#` for a covered one"));
        } else if rows > 0 && length != columns {
            let message = format!("this row has {length} cells, and the first has {columns}");
            return Err(row.error(message).help("fill a short row with `#`"));
        } else if (rows + 1) * length > MOST_CELLS {
            return Err(whole.error(TOO_LARGE));
        }
        let marks = row.chars().zip(rows * length..).filter(|&(cell, _)| cell == '#');
        covered = covered | marks.map(|(_, cell)| cell).collect();
        (rows, columns) = (rows + 1, length);
        text.skip_spaces();
        if text.is_empty() {
            let board = CramBoard::empty(rows, columns).ok_or_else(|| whole.error(TOO_LARGE))?;
            return Ok(board.covered(covered));
        } else if !text.eat("/") && !text.eat("|") {
            return Err(text.expected("`/` between rows"));
        }
        text.skip_spaces();
    }
}

fn by_size(whole: Text) -> Result<CramBoard, InputError> {
    let mut text = whole;
    let [rows, columns] = rectangle(&mut text)?;
    let rest = text.trimmed();
    if !rest.is_empty() && !rest.folded().to_lowercase().starts_with("without") {
        let error = rest.expected("the end of the board, or `without`");
        return Err(error.help("add boards as `cram 3x4 + cram 2x5`"));
    }
    let board = CramBoard::empty(rows, columns).ok_or_else(|| whole.error(TOO_LARGE))?;
    let covered = gone(text, |text| numbered_cell(&(rows * columns).into(), text))?;
    Ok(board.covered(covered.iter().filter_map(BigUint::to_usize).collect()))
}

fn symbol(board: &CramBoard, row: usize, column: usize) -> char {
    if board.free().has(row * board.size()[1] + column) { '.' } else { '#' }
}

fn rows(board: &CramBoard) -> Vec<String> {
    let [rows, columns] = board.size();
    (0..rows).map(|row| (0..columns).map(|column| symbol(board, row, column)).collect()).collect()
}

impl Notation for Cram {
    fn read(&self, text: Text) -> Result<Vec<State>, Error> {
        let text = text.trimmed();
        let board = match text.peek() {
            Some('.' | '#') => picture(text)?,
            Some(first) if first.is_ascii_digit() => by_size(text)?,
            _ => {
                let help = "in a shell, put a picture that starts with `#` in quotes";
                return Err(text.expected("a board such as 4x5 or ..#/...").help(help).into());
            }
        };
        Ok(vec![State::new(board)])
    }

    fn write(&self, state: &State) -> String {
        let board = &state.get::<CramBoard>();
        let [rows, columns] = board.size();
        if board.free() == Cells::below(rows * columns) {
            return format!("{rows}x{columns}");
        }
        self::rows(board).join("/")
    }

    fn axes(&self, count: usize) -> Result<Vec<String>, String> {
        if count == 2 {
            Ok(vec!["rows".to_owned(), "cols".to_owned()])
        } else {
            Err("two ranges: rows and cols".to_owned())
        }
    }

    fn at(&self, point: &[BigInt]) -> Result<Option<Vec<State>>, Stop> {
        let [rows, columns] = [0, 1].map(|axis| point[axis].to_usize().unwrap_or(usize::MAX));
        if rows.min(columns) == 0 {
            return Ok(None);
        }
        let board = CramBoard::empty(rows, columns).ok_or(Stop::TooLarge(TOO_LARGE))?;
        Ok(Some(vec![State::new(board)]))
    }

    fn has_pictures(&self) -> bool {
        true
    }

    fn values(&self, state: &State) -> Vec<Datum> {
        rows(&state.get()).into_iter().map(Datum::Text).collect()
    }

    fn label(&self, from: &State, to: &[State]) -> String {
        let (before, after) = (&from.get::<CramBoard>(), &to[0].get::<CramBoard>());
        let columns = before.size()[1];
        let cells: Vec<_> = (before.free() ^ after.free())
            .members()
            .map(|cell| (cell / columns + 1, cell % columns + 1))
            .collect();
        covering([cells[0].0, cells[0].1].map(Into::into), cells[0].0 == cells[1].0)
    }
}

/// The move whose first cell is at this place, counted from 1.
fn covering([row, column]: [BigUint; 2], is_across: bool) -> String {
    if is_across {
        format!("cover row {row}, columns {column} and {}", &column + 1u32)
    } else {
        format!("cover rows {row} and {}, column {column}", &row + 1u32)
    }
}

impl OnBoards for Cram {
    const TAKING: Taking = Taking { cells: 2, with_neighbours: false };

    fn read_strip(&self, text: &mut Text) -> Option<(Shape, BigUint)> {
        Shape::of_grid(sides(text).ok()?)
    }

    fn strip_at(&self, point: &[BigInt]) -> Option<(Shape, BigUint)> {
        Shape::of_grid([point[0].to_biguint()?, point[1].to_biguint()?])
    }

    fn write_strip(&self, shape: Shape, length: &BigUint) -> String {
        shape.size(length)
    }

    fn label_on_strip(&self, shape: Shape, first: BigUint) -> String {
        match shape {
            Shape::Column => covering([first, BigUint::one()], false),
            _ => covering([BigUint::one(), first], true),
        }
    }

    fn typed_on_strip<'a>(&self, shape: Shape, numbers: &'a [BigUint]) -> Option<&'a BigUint> {
        let (([a, one, b, other], Shape::Row) | ([one, a, other, b], Shape::Column)) =
            (numbers, shape)
        else {
            return None;
        };
        let (first, second) = (one.min(other), one.max(other));
        (a.is_one() && b.is_one() && first + 1u32 == *second).then_some(first)
    }

    fn layout(&self, state: &State) -> Layout {
        let board = &state.get::<CramBoard>();
        let [rows, columns] = board.size();
        let spot = |cell: usize| Spot {
            place: [(cell % columns) as f64, (cell / columns) as f64],
            name: None,
            is_free: board.free().has(cell),
        };
        let ends = |domino: Cells| {
            let mut cells = domino.members();
            [(); 2].map(|()| cells.next().unwrap_or_default())
        };
        Layout {
            columns: Some(columns),
            spots: (0..rows * columns).map(spot).collect(),
            links: Vec::new(),
            moves: board.dominoes().map(|it| (ends(it), State::new(board.covered(it)))).collect(),
        }
    }
}

impl Rules for Cram {
    fn options(&self, state: &State, _: &Budget, visit: Visit) -> Flow {
        let board = &state.get::<CramBoard>();
        board.dominoes().try_for_each(|domino| visit(&[State::new(board.covered(domino))]))
    }

    /// A board with few cycles falls into strips, of which there are few.
    fn magnitude(&self, state: &State) -> u64 {
        let board = &state.get::<CramBoard>();
        let moves = board.dominoes().count();
        let cycles = (moves + 1).saturating_sub(board.free().count());
        (moves as u64).max(1 << cycles.min(moves / 4).min(63))
    }

    fn pieces(&self, state: &State, visit: &mut dyn FnMut(State)) {
        state.get::<CramBoard>().pieces().into_iter().map(State::new).for_each(visit);
    }

    fn definition(&self, name: &str, state: &State) -> Result<Definition, &'static str> {
        let [rows, columns] = state.get::<CramBoard>().size();
        Ok(Definition::named(format!("{name} {rows}x{columns}")))
    }
}

impl Theorem for Cram {
    fn value(&self, state: &State, _: &Budget) -> Result<Value, Stop> {
        Ok(state.get::<CramBoard>().known_value())
    }

    fn reason(&self, state: &State, convention: Convention, _: &Budget) -> Option<String> {
        let board = &state.get::<CramBoard>();
        let has_move = board.dominoes().next().is_some();
        copying(&board.known_value()).filter(|_| has_move && convention == Convention::Normal)
    }
}

impl Placement for Cram {
    fn board(&self, state: &State) -> Result<Board, Stop> {
        let board = &state.get::<CramBoard>();
        let new = || Arc::new(BoardSolver::cram(board.size()));
        let solver = locked(&self.solvers).entry(board.size()).or_insert_with(new).clone();
        Ok(Board { table: grid_table(board.size()), solver, cells: board.free() })
    }

    fn misere_board(&self, state: &State) -> Option<Board> {
        // The web page has no threads or checkpoints, and must stay small.
        if cfg!(target_arch = "wasm32") {
            return None;
        }
        let board = &state.get::<CramBoard>();
        let new = || BoardSolver::misere_cram(board.size()).map(Arc::new);
        let solver =
            locked(&self.misere_solvers).entry(board.size()).or_insert_with(new).clone()?;
        Some(Board {
            table: format!("misère, width {}", board.width()),
            solver,
            cells: board.free(),
        })
    }

    fn is_small(&self, state: &State) -> bool {
        let board = &state.get::<CramBoard>();
        board.width() == 1 || board.dominoes().count() <= MOST_SLIGHT_MOVES
    }

    fn is_value_always_sought(&self) -> bool {
        true
    }

    fn identity(&self) -> String {
        CRAM.name.to_owned()
    }
}

impl Controls for Cram {
    fn draw(&self, state: &State) -> Option<String> {
        let board = &state.get::<CramBoard>();
        page(board.size(), |row, column| symbol(board, row, column))
    }

    fn sketch(&self, state: &State, _: &State) -> Option<Sketch> {
        let board = &state.get::<CramBoard>();
        let [rows, columns] = board.size();
        let piece = |row, column| match symbol(board, row - 1, column - 1) {
            '.' => Piece::Empty,
            _ => Piece::Covered,
        };
        let mut grid = Sketch::board(Surface::Grid, 1..=rows, 1..=columns, piece);
        let places: Vec<_> = grid.places().collect();
        grid.gestures.extend(board.dominoes().map(|domino| {
            let clicks: Vec<_> = domino.members().collect();
            let numbers = clicks.iter().flat_map(|&cell| places[cell]).collect();
            Gesture { extent: Extent::Area([clicks[0], clicks[1]]), clicks, numbers }
        }));
        Some(grid)
    }

    fn syntax(&self) -> (&'static str, &'static str) {
        ("ROW COLUMN ROW COLUMN", "cover those two neighbouring cells")
    }

    fn typed_move(&self, state: &State, numbers: &[BigUint]) -> Result<Vec<State>, String> {
        let board = &state.get::<CramBoard>();
        let [rows, columns] = board.size();
        let mut domino = Cells::NONE;
        for place in numbers.chunks(2) {
            let name = format!("row {}, column {}", place[0], place[1]);
            let index = |number: &BigUint, count| {
                number.to_usize()?.checked_sub(1).filter(|&index| index < count)
            };
            let (row, column) = index(&place[0], rows)
                .zip(index(&place[1], columns))
                .ok_or_else(|| format!("There is no cell at {name}."))?;
            if symbol(board, row, column) == '#' {
                return Err(format!("The cell at {name} is covered."));
            }
            domino = domino | Cells::only(row * columns + column);
        }
        if !board.dominoes().any(|legal| legal == domino) {
            return Err("A domino covers two cells that share a side.".to_owned());
        }
        Ok(vec![State::new(board.covered(domino))])
    }
}

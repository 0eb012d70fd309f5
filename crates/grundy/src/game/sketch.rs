//! A position as cells to click. A game proposes gestures, and its typed moves say which are legal.

use serde::Serialize;

/// What kind of board a [`Diagram`](crate::Diagram) is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Surface {
    /// One row of stones.
    Heap,
    /// One row of numbers, each cell named by its own.
    Track,
    /// A bar of chocolate.
    Bar,
    /// Squares on which a piece moves.
    Chessboard,
    /// Squares on which tiles are laid.
    Grid,
    /// One row of coins, each cell named by its place, or rows and columns of them.
    Coins,
    /// Steps that rise to the right, with coins stacked on them.
    Stairs,
    /// Vertices, joined by lines.
    Graph,
    /// Vertices, joined by arrows.
    Digraph,
}

/// What a [`Cell`] holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Piece {
    /// Nothing.
    Empty,
    /// Something that was there at the start, and has been taken or passed.
    Gone,
    /// A stone of a heap.
    Stone,
    /// The place between two stones, where a heap may split.
    Gap,
    /// A piece of chocolate.
    Chocolate,
    /// The piece that nobody may eat.
    Poison,
    /// The queen.
    Queen,
    /// The marker on a track, or a token on a vertex.
    Counter,
    /// A square on which nothing more can be laid.
    Covered,
    /// A coin that shows heads.
    Head,
    /// A coin that shows tails.
    Tail,
}

/// One place on a board.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Cell {
    /// What it holds.
    pub piece: Piece,
    /// What to call it, such as `row 2, column 3`.
    pub name: String,
}

/// One way to make a move, if the rules allow it. Cells go by their index.
pub(crate) struct Gesture {
    pub clicks: Vec<usize>,
    pub extent: Extent,
    /// The same move as it is typed.
    pub numbers: Vec<usize>,
}

/// The cells that a move acts on.
pub(crate) enum Extent {
    /// All from one corner to the opposite one.
    Area([usize; 2]),
    Cells(Vec<usize>),
}

pub(crate) struct Sketch {
    pub surface: Surface,
    /// The numbers of the rows from the top, and of the columns from the left. Empty for one row.
    pub numbers: [Vec<usize>; 2],
    /// Row by row, from the top.
    pub cells: Vec<Cell>,
    pub gestures: Vec<Gesture>,
    /// Where the vertices of a graph lie.
    pub points: Vec<[f64; 2]>,
    pub links: Vec<[usize; 2]>,
}

impl Gesture {
    pub fn area(&self) -> Option<[usize; 2]> {
        match self.extent {
            Extent::Area(corners) => Some(corners),
            Extent::Cells(_) => None,
        }
    }
}

impl Sketch {
    pub fn row(surface: Surface, cells: Vec<Cell>, gestures: Vec<Gesture>) -> Self {
        let (numbers, points, links) = Default::default();
        Self { surface, numbers, cells, gestures, points, links }
    }

    /// A board with no gestures yet. `piece` takes the numbers of a row and a column.
    pub fn board(
        surface: Surface,
        rows: impl Iterator<Item = usize>,
        columns: impl Iterator<Item = usize>,
        piece: impl Fn(usize, usize) -> Piece,
    ) -> Self {
        let numbers = [rows.collect(), columns.collect()];
        let mut sketch = Self { numbers, ..Self::row(surface, Vec::new(), Vec::new()) };
        let cell = |[row, column]: [usize; 2]| Cell {
            piece: piece(row, column),
            name: format!("row {row}, column {column}"),
        };
        sketch.cells = sketch.places().map(cell).collect();
        sketch
    }

    /// The row and column of each cell of a board.
    pub fn places(&self) -> impl Iterator<Item = [usize; 2]> {
        let [rows, columns] = &self.numbers;
        rows.iter().flat_map(move |&row| columns.iter().map(move |&column| [row, column]))
    }

    /// Lets a click on any cell mean `ROW COLUMN`, and act on all up to its `far_corner`.
    pub fn with_single_clicks(mut self, far_corner: impl Fn(usize) -> usize) -> Self {
        let gesture = |(cell, place): (usize, [usize; 2])| Gesture {
            clicks: vec![cell],
            extent: Extent::Area([cell, far_corner(cell)]),
            numbers: place.to_vec(),
        };
        self.gestures = self.places().enumerate().map(gesture).collect();
        self
    }
}

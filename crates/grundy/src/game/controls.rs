//! How a game is drawn and how its moves are typed.

use num_bigint::BigUint;

use super::{Sketch, State};

/// The longest side of a board that is drawn.
pub(crate) const LONGEST_SIDE: usize = 40;

/// A game that has a more natural way to play than a numbered list.
pub(crate) trait Controls: Send + Sync + 'static {
    /// A picture of the position, unless it is too large for one.
    fn draw(&self, state: &State) -> Option<String>;

    /// The position as cells to click, on the board of `origin`, from which play has led to it.
    fn sketch(&self, _state: &State, _origin: &State) -> Option<Sketch> {
        None
    }

    /// What to type for a move, such as `ROW COLUMN`, and what it means. Words in square brackets
    /// may be left out, and `...` allows any number more.
    fn syntax(&self) -> (&'static str, &'static str);

    /// The move that the numbers mean, or why there is none.
    fn typed_move(&self, state: &State, numbers: &[BigUint]) -> Result<Vec<State>, String>;
}

/// Cells with their row numbers on the left and column numbers below. Rows go up the page.
pub(crate) fn board(
    first: usize,
    size: [usize; 2],
    cell: impl Fn(usize, usize) -> char,
) -> Option<String> {
    numbered(first, size, (0..size[0]).rev(), cell)
}

/// The same, numbered from 1, with rows that go down the page as text does.
pub(crate) fn page(size: [usize; 2], cell: impl Fn(usize, usize) -> char) -> Option<String> {
    numbered(1, size, 0..size[0], cell)
}

fn numbered(
    first: usize,
    [rows, columns]: [usize; 2],
    order: impl Iterator<Item = usize>,
    cell: impl Fn(usize, usize) -> char,
) -> Option<String> {
    if rows.max(columns) > LONGEST_SIDE {
        return None;
    }
    let width = (first + columns - 1).to_string().len();
    let line = |name: String, cells: Vec<String>| {
        format!(
            "{name:>2} {}",
            cells.iter().map(|cell| format!(" {cell:>width$}")).collect::<String>()
        )
        .trim_end()
        .to_owned()
    };
    let rows = order.map(|row| {
        line(
            (first + row).to_string(),
            (0..columns).map(|column| cell(row, column).to_string()).collect(),
        )
    });
    let numbers =
        line(String::new(), (first..first + columns).map(|column| column.to_string()).collect());
    Some(rows.chain([numbers]).collect::<Vec<_>>().join("\n"))
}

//! A sequence as dots, gathered into bins so that no value is lost.

use super::cells::{BLANK, Cells, DRAW, WIN};

/// The height of every code: values from 0 up, then a row each for wins and draws without one.
pub struct Levels<'a> {
    cells: &'a Cells,
    /// How many of the rows hold values.
    pub value_rows: usize,
}

impl<'a> Levels<'a> {
    pub fn new(cells: &'a Cells, most_rows: usize) -> Self {
        let values = cells.largest.map_or(1, |largest| largest as usize + 1);
        Self { cells, value_rows: values.min(most_rows) }
    }

    /// The row of a value. Where rows are shared, the bottom one is still for losses alone.
    pub fn value_row(&self, value: u32) -> usize {
        let largest = self.cells.largest.unwrap_or(0).max(1);
        (u64::from(value) * (self.value_rows as u64 - 1)).div_ceil(largest.into()) as usize
    }

    /// The largest value in a row, or else its outcome.
    pub fn label(&self, row: usize) -> String {
        match (row.checked_sub(self.value_rows), self.cells.largest) {
            (Some(extra), _) if self.cells.valueless[extra] == WIN => "win".into(),
            (Some(_), _) => "draw".into(),
            (None, None) => "loss".into(),
            (None, Some(largest)) => {
                let code = row as u64 * u64::from(largest) / (self.value_rows as u64 - 1).max(1);
                self.cells.number(code as u32).to_string()
            }
        }
    }

    /// A code for each of `columns` bins in each row, from the bottom row up.
    pub fn bins(&self, columns: usize) -> Vec<Vec<u32>> {
        let Cells { codes, valueless, .. } = self.cells;
        let mut rows = vec![vec![BLANK; columns]; self.value_rows + valueless.len()];
        for (index, &code) in codes.iter().enumerate().filter(|&(_, &code)| code != BLANK) {
            let row = match code {
                WIN => self.value_rows,
                DRAW => rows.len() - 1,
                value => self.value_row(value),
            };
            let kind = self.cells.outcome(code);
            rows[row][(index as u64 * columns as u64 / codes.len() as u64) as usize] = kind;
        }
        rows
    }
}

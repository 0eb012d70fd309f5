//! Grundy values of every shape inside one Chomp bar, in a dense table.
//!
//! Number the shapes in lexicographic order of their rows. A shape's number is then a sum of one
//! term per row, and every bite lowers it. Bites in one column differ by one row each, so an
//! option's number costs one subtraction.

use super::Bar;
use crate::{Budget, Lease, Mex, Progress, Stop};

/// Longer bars have too many shapes, except bare arms, which have a formula.
const LONGEST_SIDE: usize = 1 << 15;

/// The numbering of the shapes inside a bar.
#[derive(Debug)]
struct Ranking {
    bounds: Vec<usize>,
    /// `before[row][length]` counts the ways to fill the rows from `row` up with a shorter one.
    before: Vec<Vec<usize>>,
}

impl Ranking {
    fn new(bar: &Bar) -> Option<Self> {
        let bounds = bar.rows(LONGEST_SIDE)?;
        let mut before: Vec<Vec<usize>> = Vec::new();
        for &bound in bounds.iter().rev() {
            let mut counts = vec![0usize];
            for length in 0..=bound {
                let ways =
                    before.last().map_or(1, |above| above[(length + 1).min(above.len() - 1)]);
                counts.push(counts[length].checked_add(ways)?);
            }
            before.push(counts);
        }
        before.reverse();
        Some(Self { bounds, before })
    }

    fn shapes(&self) -> usize {
        self.before[0][self.bounds[0] + 1]
    }

    fn rank(&self, rows: &[usize]) -> Option<usize> {
        let inside = rows.len() <= self.bounds.len()
            && rows.iter().zip(&self.bounds).all(|(row, bound)| row <= bound);
        inside.then(|| rows.iter().zip(&self.before).map(|(&row, before)| before[row]).sum())
    }

    /// Steps to the next shape, which must exist.
    fn advance(&self, rows: &mut [usize]) {
        for row in (0..rows.len()).rev() {
            if rows[row] < self.bounds[row] && (row == 0 || rows[row] < rows[row - 1]) {
                rows[row] += 1;
                return;
            }
            rows[row] = 0;
        }
    }
}

/// The values of a bar and of all that it can become.
#[derive(Debug)]
pub struct ChompTable {
    ranking: Ranking,
    values: Vec<u16>,
    _lease: Lease,
}

impl ChompTable {
    /// About how many options building the table looks at.
    pub fn cost(bar: &Bar) -> u64 {
        Ranking::new(bar).map_or(u64::MAX, |ranking| {
            (ranking.shapes() as u64)
                .saturating_mul(ranking.bounds.iter().sum::<usize>() as u64 / 2)
        })
    }

    /// Computes every shape inside `bar`.
    pub fn new(bar: &Bar, budget: &Budget) -> Result<Self, Stop> {
        let too_large = Stop::TooLarge("the bar has too many shapes to search");
        let ranking = Ranking::new(bar).ok_or(too_large.clone())?;
        let shapes = ranking.shapes();
        let mut lease = budget.lease();
        lease.resize(shapes.saturating_mul(2))?;
        // Shape 0 has no cell. It is no position, and is never read.
        let mut values = vec![0];
        values.try_reserve_exact(shapes - 1).map_err(|_| Stop::Memory)?;
        let mut rows = vec![0; ranking.bounds.len()];
        let mut seen = Mex::default();
        for rank in 1..shapes {
            if rank % 4096 == 0 {
                budget.report(Progress {
                    unit: "shapes",
                    done: rank as u64,
                    total: Some(shapes as u64),
                })?;
            }
            ranking.advance(&mut rows);
            let mut height = rows.len();
            for column in 0..rows[0] {
                while rows[height - 1] <= column {
                    height -= 1;
                }
                let mut option = rank;
                for row in (usize::from(column == 0)..height).rev() {
                    option -= ranking.before[row][rows[row]] - ranking.before[row][column];
                    seen.insert(u32::from(values[option]));
                }
            }
            values.push(u16::try_from(seen.take()).map_err(|_| too_large.clone())?);
        }
        Ok(Self { ranking, values, _lease: lease })
    }

    /// The value of `bar`, if it fits inside the table's.
    pub fn get(&self, bar: &Bar) -> Option<u32> {
        Some(self.values[self.ranking.rank(&bar.rows(LONGEST_SIDE)?)?].into())
    }
}

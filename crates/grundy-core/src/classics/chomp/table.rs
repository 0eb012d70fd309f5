//! Grundy values of every shape inside one Chomp bar, in a dense table.

use super::ranking::{Ranking, TOO_LARGE};
use super::{Bar, blocks};
use crate::{Budget, Lease, Stop};

/// Pads a list of values. No shape may have it.
const NO_VALUE: u16 = u16::MAX;
const GROUP: usize = 8;

/// Takes the mex of a list several times faster than [`Mex`](crate::Mex) does one value at a time.
struct Flags {
    flags: Box<[u8; 1 << 16]>,
    /// The largest mex so far, and so the largest value in any list.
    largest: usize,
}

impl Flags {
    fn mex(&mut self, groups: &[[u16; GROUP]]) -> Option<u16> {
        // Where loads may not pass stores of unknown address, as in many virtual machines, reading
        // a whole group first saves all but one of the waits.
        for &group in groups {
            group.into_iter().for_each(|value| self.flags[usize::from(value)] = 1);
        }
        let words = self.flags.as_chunks().0.iter().map(|&flags| u64::from_le_bytes(flags));
        let missing = words.map(|word| word ^ 0x0101_0101_0101_0101);
        let (index, word) = missing.enumerate().find(|&(_, word)| word != 0)?;
        let mex = 8 * index + word.trailing_zeros() as usize / 8;
        self.largest = self.largest.max(mex);
        self.flags[..=self.largest].fill(0);
        u16::try_from(mex).ok().filter(|&mex| mex != NO_VALUE)
    }
}

/// Bites in one column differ by one row each, so an option's number costs one subtraction.
fn fill_one_by_one(ranking: &Ranking, values: &mut Vec<u16>, budget: &Budget) -> Result<(), Stop> {
    let mut rows = vec![0; ranking.bounds.len()];
    let mut options = vec![0; ranking.bounds[0]];
    let mut seen = vec![0; ranking.cells() + GROUP];
    let mut flags = Flags { flags: Box::new([0; 1 << 16]), largest: 0 };
    for rank in 1..ranking.shapes() {
        if rank % 4096 == 0 {
            budget.report(ranking.progress(rank))?;
        }
        ranking.advance(&mut rows);
        options[..rows[0]].fill(rank);
        let mut count = 0;
        for (row, (&length, before)) in rows.iter().zip(&ranking.before).enumerate().rev() {
            let (columns, whole) = (usize::from(row == 0)..length, before[length]);
            let bites = options[columns.clone()].iter_mut().zip(&before[columns.clone()]);
            for ((option, kept), value) in bites.zip(&mut seen[count..]) {
                *option -= whole - kept;
                *value = values[*option];
            }
            count += columns.len();
        }
        seen[count..count + GROUP].fill(NO_VALUE);
        values.push(flags.mex(&seen.as_chunks().0[..count.div_ceil(GROUP)]).ok_or(TOO_LARGE)?);
    }
    Ok(())
}

/// The values of a bar and of all that it can become.
#[derive(Debug)]
pub struct ChompTable {
    ranking: Ranking,
    values: Vec<u16>,
    _lease: Lease,
}

impl ChompTable {
    /// About how many options could be looked at in the time that building the table takes.
    pub fn cost(bar: &Bar) -> u64 {
        Ranking::new(bar).map_or(u64::MAX, |ranking| {
            let cells_per_step = if blocks::suit(&ranking) { 12 } else { 2 };
            (ranking.shapes() as u64)
                .saturating_mul(ranking.cells().div_ceil(cells_per_step) as u64)
        })
    }

    /// Computes every shape inside `bar`.
    pub fn new(bar: &Bar, budget: &Budget) -> Result<Self, Stop> {
        let ranking = Ranking::new(bar).ok_or(TOO_LARGE)?;
        let shapes = ranking.shapes();
        let mut lease = budget.lease();
        lease.resize(shapes.saturating_mul(2))?;
        // Shape 0 has no cell. It is no position, and is never read.
        let mut values = vec![0];
        values.try_reserve_exact(shapes - 1).map_err(|_| Stop::Memory)?;
        if blocks::suit(&ranking) {
            blocks::fill(&ranking, &mut values, budget)?;
        } else {
            fill_one_by_one(&ranking, &mut values, budget)?;
        }
        Ok(Self { ranking, values, _lease: lease })
    }

    /// The value of `bar`, if it fits inside the table's.
    pub fn get(&self, bar: &Bar) -> Option<u32> {
        Some(self.values[self.ranking.rank(bar)?].into())
    }
}

#[cfg(test)]
mod tests {
    use proptest::collection::vec;
    use proptest::prelude::*;
    use proptest::test_runner::{Config, RngSeed};

    use super::*;

    proptest! {
        #![proptest_config(Config {
            cases: 100, rng_seed: RngSeed::Fixed(1974), failure_persistence: None, ..Config::default()
        })]

        #[test]
        fn blocks_equal_one_shape_at_a_time(
            mut rows in prop_oneof![vec(1..=10u32, 1..9), vec(60..=128u32, 2), vec(1..=70u32, 3)],
        ) {
            rows.sort_by(|a, b| b.cmp(a));
            let bar = Bar::new(rows.iter().map(|&length| [1u32.into(), length.into()])).unwrap();
            let (table, mut plain) = (ChompTable::new(&bar, &Budget::default())?, vec![0]);
            fill_one_by_one(&table.ranking, &mut plain, &Budget::default())?;
            prop_assert_eq!(table.values, plain);
        }
    }
}

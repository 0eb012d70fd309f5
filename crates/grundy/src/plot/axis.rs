//! What the points along one side of a picture are called.

use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::ToPrimitive;

use crate::markup::clipped;

#[derive(Clone, Debug)]
pub struct Axis {
    pub name: String,
    pub count: usize,
    /// A label for every point, in place of numbers.
    pub names: Vec<String>,
    start: i64,
    step: i64,
}

impl Axis {
    /// A start too long to repeat at every tick moves into the name.
    pub fn new(name: &str, start: BigInt, count: usize) -> Self {
        let name = clipped(name, 24);
        let (name, start) = match start.to_i32() {
            Some(start) => (name, start.into()),
            None => {
                let sign = if start < BigInt::ZERO { '+' } else { '−' };
                (format!("{name} {sign} {}", clipped(&start.magnitude().to_string(), 32)), 0)
            }
        };
        Self { name, count, names: Vec::new(), start, step: 1 }
    }

    pub fn listing(names: Vec<String>, count: usize) -> Self {
        let name = if names.is_empty() { "place in the list" } else { "position" };
        let names = names.iter().map(|name| clipped(name, 16)).collect();
        Self { names, ..Self::new(name, 1.into(), count) }
    }

    /// The first point of each row of `length`.
    pub fn rows_of(&self, length: usize) -> Self {
        let name = if self.names.is_empty() { &self.name } else { "place in the list" };
        let (name, count) = (format!("{name}: start of row"), self.count.div_ceil(length));
        Self { name, count, names: Vec::new(), start: self.start, step: length as i64 }
    }

    pub fn label(&self, index: usize) -> String {
        let number = || (self.start + self.step * index as i64).to_string();
        self.names.get(index).cloned().unwrap_or_else(number)
    }

    /// The length of the longest label.
    pub fn label_width(&self) -> usize {
        let labels = (0..self.names.len()).chain([0, self.count - 1]);
        labels.map(|index| self.label(index).chars().count()).max().unwrap_or(1)
    }

    /// At most about `most` points, at round numbers.
    pub fn ticks(&self, most: usize) -> impl Iterator<Item = usize> + use<> {
        let least = self.count.div_ceil(most.max(1)) as i64;
        let round = (0..12).flat_map(|power| [1, 2, 5].map(|digit| digit * 10i64.pow(power)));
        let gap = round.into_iter().find(|&gap| gap >= least).unwrap_or(least);
        let first = if self.step == 1 { (-self.start).mod_floor(&gap) } else { 0 };
        let first = if first < self.count as i64 { first } else { 0 };
        (first as usize..self.count).step_by(gap as usize)
    }
}

//! The rearrangements of a position's integers that do not change the game.
//!
//! The rules are read once on unknown coordinates, and once on the same unknowns rearranged. If the
//! two readings have the same normal form, up to that rearrangement of the options, then the two
//! positions have the same game tree. This is a proof, where a user's `canonical` is only tested.

mod conditions;
mod reading;
mod search;
mod terms;
#[cfg(test)]
mod tests;

use fastrand::Rng;
use grundy_core::Budget;
use num_bigint::BigUint;

use super::IntegerRules;
use super::solver::Point;

/// Says for each coordinate which of the old ones it takes.
type Permutation = Vec<usize>;

fn arranged<T: Copy, All: FromIterator<T>>(items: &[T], permutation: &[usize]) -> All {
    permutation.iter().map(|&from| items[from]).collect()
}

/// A group of rearrangements under which rules stay the same.
///
/// ```
/// use grundy_rules::RuleFile;
/// use grundy_rules::integer::{Shape, Symmetry, specialise};
///
/// let source = "def moves(a, b, c): return [(a - 1, b + 1, c), (a, b - 1, c + 1), (a + 1, b, c - 1)]";
/// let budget = &Default::default();
/// let rules = specialise(&RuleFile::load("ring.py", source, &[], budget)?, &Shape::flat(3), budget);
/// let symmetry = Symmetry::of(&rules.unwrap(), budget).unwrap();
/// assert_eq!(symmetry.order(), 3u32.into());
/// # Ok::<(), grundy_core::Stop>(())
/// ```
#[derive(Clone, Debug)]
pub struct Symmetry {
    /// Each is two or more coordinates that can be put in any order. They are listed as in `axes`.
    classes: Vec<Vec<usize>>,
    /// The identity, and one of each other kind that differ by more than that.
    permutations: Vec<Permutation>,
    /// The order of the coordinates by which points are compared.
    axes: Vec<usize>,
}

impl Symmetry {
    /// What reading the rules shows, if anything. It has been compared with the interpreter at small
    /// positions.
    pub fn of(rules: &IntegerRules, budget: &Budget) -> Option<Self> {
        let symmetry = search::symmetry(rules)?;
        let is_confirmed = rules.original.as_ref().is_none_or(|it| it.confirms(&symmetry, budget));
        is_confirmed.then_some(symmetry)
    }

    /// How many rearrangements there are, the identity among them.
    pub fn order(&self) -> BigUint {
        let factors = self.classes.iter().flat_map(|class| 1..=class.len());
        factors.chain([self.permutations.len()]).map(BigUint::from).product()
    }

    /// Any one of the points that are symmetric to this one, each as likely as another.
    pub fn random_image(&self, point: &[i64], random: &mut Rng) -> Vec<i64> {
        // A random `usize` would differ between 32-bit and 64-bit machines.
        let mut below = |end: usize| random.u64(..end as u64) as usize;
        let mut image: Vec<_> = arranged(point, &self.permutations[below(self.permutations.len())]);
        for class in &self.classes {
            (1..class.len()).for_each(|last| image.swap(class[last], class[below(last + 1)]));
        }
        image
    }

    /// For each axis, the first whose place it can take.
    pub fn orbits(&self) -> Vec<usize> {
        let leader = |axis: usize| {
            let class = self.classes.iter().find(|class| class.contains(&axis));
            class.into_iter().flatten().copied().fold(axis, usize::min)
        };
        let first =
            |axis| self.permutations.iter().map(|it| leader(it[axis])).fold(axis, usize::min);
        (0..self.axes.len()).map(first).collect()
    }

    /// True for exactly one of the points that are symmetric to one another.
    pub fn is_least(&self, point: &[i64]) -> bool {
        *self.least_image(point, &[]) == *point
    }

    /// Steps to the next point of a symmetric box that may be [the least](Self::is_least), unless
    /// there is none. The first is the box's near corner.
    pub fn advance(&self, point: &mut [i64], bounds: &[(i64, i64)]) -> bool {
        let Some(last) = (0..point.len()).rfind(|&axis| point[axis] < bounds[axis].1) else {
            return false;
        };
        point[last] += 1;
        (last + 1..point.len()).for_each(|axis| point[axis] = bounds[axis].0);
        for pair in self.classes.iter().flat_map(|class| class.windows(2)) {
            point[pair[1]] = point[pair[1]].max(point[pair[0]]);
        }
        true
    }

    /// The least of the points that are symmetric to this one. If it is within `limits`, so is that.
    pub(super) fn least_image(&self, point: &[i64], limits: &[i64]) -> Point {
        let is_within = |point: &[i64]| point.iter().zip(limits).all(|(at, limit)| at <= limit);
        let mut least = self.sorted(Point::from_slice(point));
        for permutation in &self.permutations[1..] {
            // Most are ruled out by their first coordinates, unless sorting may change those.
            let ordered = self.axes.iter().map(|&axis| point[permutation[axis]]);
            if self.classes.is_empty() && ordered.ge(self.in_order(&least)) {
                continue;
            }
            let image = self.sorted(arranged(point, permutation));
            if self.in_order(&image).lt(self.in_order(&least))
                && (is_within(&image) || !is_within(point))
            {
                least = image;
            }
        }
        least
    }

    /// Has the axes with the least limits take the least coordinates, so that sorting leaves a point
    /// within the limits.
    pub(super) fn orient(&mut self, limits: &[i64]) {
        for axes in self.classes.iter_mut().chain([&mut self.axes]) {
            axes.sort_by_key(|&axis| (limits[axis], axis));
        }
    }

    fn in_order(&self, point: &[i64]) -> impl Iterator<Item = i64> {
        self.axes.iter().map(|&axis| point[axis])
    }

    /// By insertion, since the options of a sorted position are nearly sorted.
    fn sorted(&self, mut point: Point) -> Point {
        let coordinates = &mut point[..];
        for class in &self.classes {
            for end in 1..class.len() {
                for pair in class[..=end].windows(2).rev() {
                    if coordinates[pair[0]] <= coordinates[pair[1]] {
                        break;
                    }
                    coordinates.swap(pair[0], pair[1]);
                }
            }
        }
        point
    }
}

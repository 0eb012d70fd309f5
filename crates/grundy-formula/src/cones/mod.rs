//! Losses that fill a few cones, in every symmetric form.
//!
//! Where a move may take any amounts from some sets of heaps, as in circular Nim, the losses tend to
//! obey linear equations and inequalities, such as `b == e and a + b == c + d and a >= c`, and each
//! rotation of those. That is far too long to enumerate, but only one rotation has to be found.

mod conditions;
mod growth;

use std::collections::BTreeSet;

use grundy_core::{Budget, Stop};
use hashbrown::HashSet;

use self::conditions::Condition;
use self::growth::{Cone, Grower, contains};
use crate::language::Binary::LessOrEqual;
use crate::language::{Expr, Sample, Samples};
use crate::phrases::{among, choose, linear, negated};
use crate::shortlist::Shortlist;
use crate::symmetry::{Permutation, Symmetries};
use crate::synthesis::spread;

const FEWEST_LOSSES: usize = 16;
const MOST_CONES: usize = 6;
/// Of all the cones together.
const MOST_IMAGES: usize = 120;
/// A cone and its images must hold one in this many of the losses that are left.
const LEAST_SHARE: f64 = 4.0;
const LOSSES_RATED: usize = 256;
/// An image says nothing new, but must still be read.
const IMAGE_BITS: f64 = 1.5;
const JOINING_BITS: f64 = 4.0;
/// What it takes to say "unless no heap is above 1".
const CORNER_BITS: f64 = 16.0;

/// A formula, and the bits that it takes to say without its symmetric forms.
type Spelt = (Expr, f64);
/// The numbers of one position that vary.
type Heaps<'a> = &'a [i64];

pub(crate) fn search(
    samples: Samples,
    budget: &Budget,
    shortlist: &mut Shortlist,
) -> Result<(), Stop> {
    let (axes, parameters) = samples.axes_and_parameters();
    // With three heaps, synthesis mostly reaches the same formulas.
    let is_needed = axes.len() > 3 || (axes.len() == 3 && !shortlist.has_formula());
    if !(is_needed && parameters.is_empty() && samples.are_small())
        || samples.rows.iter().any(|row| !(0..=1).contains(&row.value))
    {
        return Ok(());
    }
    if let Some((formula, bits)) = fit(samples, shortlist.limit, budget)? {
        shortlist.propose_spelt_out(formula, bits)?;
    } else if !shortlist.has_formula()
        && let Some((formula, bits)) = fit_with_corner(samples, shortlist.limit, budget)?
    {
        shortlist.propose_spelt_out(formula, bits)?;
    }
    Ok(())
}

/// Under misère play, the positions with no heap above 1 often have a rule of their own, as in Nim.
fn fit_with_corner(samples: Samples, limit: f64, budget: &Budget) -> Result<Option<Spelt>, Stop> {
    let axes = samples.varying();
    let are_within =
        |most, row: &Sample| axes.iter().all(|&axis| (0..=most).contains(&row.point.numbers[axis]));
    if !samples.rows.iter().any(|row| row.value == 1 && are_within(0, row)) {
        return Ok(None);
    }
    let (corner, rest): (Vec<_>, Vec<_>) =
        samples.rows.iter().cloned().partition(|row| are_within(1, row));
    let Some((usual, bits)) = fit(Samples { rows: &rest, ..samples }, limit, budget)? else {
        return Ok(None);
    };
    let heaps: Vec<_> = axes.iter().map(|&axis| Expr::Number(axis)).collect();
    // The sum tells the winner in most games, and the heaps as binary digits do in all.
    let own = [1, 2].into_iter().find_map(|base: i64| {
        let key = linear((0..).map(|place| base.pow(place)).zip(heaps.clone()), 0);
        let losses = corner.iter().filter(|row| row.value == 0);
        let keys: BTreeSet<_> =
            losses.filter_map(|row| key.value(&row.point)?.try_into().ok()).collect();
        let formula = negated(among(&key, &Vec::from_iter(keys), (0, i64::MAX)));
        formula.first_miss(&corner).is_none().then_some(formula)
    });
    let is_small = Expr::ranked(&heaps, heaps.len() - 1).with(LessOrEqual, 1);
    Ok(own.map(|own| {
        let bits = bits + CORNER_BITS + own.bits();
        (choose(is_small, own, usual, true), bits)
    }))
}

/// The wins as all that lies outside some cones, if those take fewer bits than `limit`.
fn fit(samples: Samples, limit: f64, budget: &Budget) -> Result<Option<Spelt>, Stop> {
    let count = |value| samples.rows.iter().filter(|row| row.value == value).count();
    if !(FEWEST_LOSSES..count(1)).contains(&count(0)) {
        return Ok(None);
    }
    let axes = samples.varying();
    let Some(symmetries) = Symmetries::of(samples, budget)? else { return Ok(None) };
    let [losses, wins] = [0, 1].map(|value| {
        let rows = samples.rows.iter().filter(|row| row.value == value);
        Vec::from_iter(rows.flat_map(|row| axes.iter().map(|&axis| row.point.numbers[axis])))
    });
    let [losses, mut wins] = [&losses, &wins].map(|all| Vec::from_iter(all.chunks(axes.len())));
    let conditions = Condition::all(axes.len());
    let shared = shared_equations(&conditions, &losses, &mut wins, budget)?;
    let mut cover = Cover { images: Vec::new(), bits: bits(&shared) };
    if !wins.is_empty() {
        let (grower, group) = (Grower::new(&conditions, &wins, budget)?, symmetries.group(budget)?);
        if !cover.extend_to(losses, grower, &group, limit, budget)? {
            return Ok(None);
        }
    }
    let all_of = |cone: &Cone| cone.iter().map(|it| it.formula(&axes)).reduce(Expr::and);
    let any_image = cover.images.iter().filter_map(all_of).reduce(Expr::or);
    let loses = all_of(&shared).into_iter().chain(any_image).reduce(Expr::and);
    Ok(loses.map(|loses| (negated(loses), cover.bits)))
}

fn bits(cone: &[Condition]) -> f64 {
    cone.iter().map(|condition| condition.bits() + JOINING_BITS).sum()
}

/// The equations that every loss obeys. Only the wins that obey them too are kept.
fn shared_equations(
    conditions: &[Condition],
    losses: &[Heaps],
    wins: &mut Vec<Heaps>,
    budget: &Budget,
) -> Result<Cone, Stop> {
    let mut shared = Vec::new();
    for condition in conditions.iter().filter(|condition| condition.is_equation()) {
        let (miss, count) = (losses.iter().rev().position(|it| !condition.holds(it)), wins.len());
        budget.spend(1 + miss.unwrap_or(losses.len() + count) as u64 / 8)?;
        if miss.is_none() {
            wins.retain(|win| condition.holds(win));
            shared.extend((wins.len() < count).then_some(*condition));
        }
    }
    Ok(shared)
}

/// The distinct symmetric forms of a cone.
fn images(cone: &[Condition], group: &[Permutation]) -> Vec<Cone> {
    let mut seen = HashSet::new();
    let is_new = |image: &Cone| {
        let mut sorted = image.clone();
        sorted.sort_unstable();
        seen.insert(sorted)
    };
    let image =
        |permutation: &Permutation| cone.iter().map(|it| it.permuted(permutation)).collect();
    group.iter().map(image).filter(is_new).collect()
}

/// Cones that hold only losses.
struct Cover {
    images: Vec<Cone>,
    /// What it takes to state one image of each.
    bits: f64,
}

impl Cover {
    /// Adds cones until they hold all of `losses`, and says whether that took fewer bits than `limit`.
    fn extend_to(
        &mut self,
        mut losses: Vec<Heaps>,
        mut grower: Grower,
        group: &[Permutation],
        limit: f64,
        budget: &Budget,
    ) -> Result<bool, Stop> {
        for _ in 0..MOST_CONES {
            let rated = spread(&Vec::from_iter(0..losses.len()), LOSSES_RATED);
            let worth = |cone: &[Condition]| {
                let images = images(cone, group);
                budget.spend((group.len() * cone.len() + images.len() * rated.len() / 8) as u64)?;
                let is_held = |&&at: &&usize| images.iter().any(|it| contains(it, losses[at]));
                let share = rated.iter().filter(is_held).count() as f64 / rated.len() as f64;
                Ok(LEAST_SHARE * share - bits(cone) / 4096.0)
            };
            let Some(cone) = grower.best(&losses, worth)? else { return Ok(false) };
            self.bits += bits(&cone);
            // Images that are spelt differently may be the same set, or lie within the others.
            for image in images(&cone, group) {
                let count = losses.len();
                budget.spend(1 + count as u64 / 8)?;
                losses.retain(|loss| !contains(&image, loss));
                if losses.len() < count {
                    self.images.push(image);
                    self.bits += IMAGE_BITS;
                }
            }
            if self.bits >= limit || self.images.len() > MOST_IMAGES {
                return Ok(false);
            } else if losses.is_empty() {
                return Ok(true);
            }
        }
        Ok(false)
    }
}

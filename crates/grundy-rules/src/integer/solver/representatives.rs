//! Lets a position take the value of a symmetric one, in place of being expanded.
//!
//! Options are still looked up as the rules yield them, which keeps the dense table and the runs. A
//! position is mapped to its representative only once, when its value is first needed.

use grundy_core::Budget;

use super::fuel::Fuel;
use super::host::{Break, Host, Point};
use super::plan::Function;
use super::program::Program;
use crate::integer::{IntegerRules, Step, Symmetry};

/// Less work than this is over sooner than the rules are read.
const FUEL_BEFORE_READING: u64 = 1 << 20;
/// With no loop and this few moves, to expand a position is as quick as to find its representative.
/// Then only a search gains, by the positions that it never meets, and only from a large group.
const FEW_MOVES: usize = 12;
const SMALL_GROUP: u32 = 6;
/// How many positions are kept for the caller to test, each time that their number doubles.
const SAMPLES_PER_DOUBLING: u64 = 8;

#[derive(Default)]
pub struct Representatives {
    pub source: Source,
    /// The far corner of the box that is filled, or of all that has been asked. A representative
    /// beyond it would be extra work.
    limits: Point,
    is_filling: bool,
    /// Whether a table is quicker without the symmetry.
    is_only_for_searches: bool,
    /// Some of the positions that have been given their canonical form.
    pub samples: Vec<Vec<i64>>,
    count: u64,
}

#[derive(Default)]
pub enum Source {
    #[default]
    None,
    /// Rules that may show a symmetry.
    Unread(Box<IntegerRules>),
    Read(Symmetry),
    /// Yields the canonical form.
    Canonical(Box<Program>),
}

impl Representatives {
    #[inline]
    pub fn may_help(&self) -> bool {
        !(matches!(self.source, Source::None) || self.is_filling && self.is_only_for_searches)
    }

    pub fn expect_position(&mut self, position: &[i64]) {
        self.limits.resize(position.len(), i64::MIN);
        self.limits.iter_mut().zip(position).for_each(|(limit, &at)| *limit = at.max(*limit));
        self.is_filling = false;
    }

    pub fn expect_box(&mut self, bounds: &[(i64, i64)]) {
        (self.limits, self.is_filling) = (bounds.iter().map(|&(_, high)| high).collect(), true);
        if let Source::Read(symmetry) = &mut self.source {
            symmetry.orient(&self.limits);
        }
    }

    /// Reads the rules, once enough work has been done without.
    pub fn read_if_due(&mut self, burnt: u64, budget: &Budget) {
        if let Source::Unread(rules) = &self.source
            && burnt >= budget.threshold(FUEL_BEFORE_READING)
        {
            let is_quick = count_moves(&rules.moves) <= FEW_MOVES;
            let symmetry = Symmetry::of(rules, budget);
            let symmetry = symmetry.filter(|it| !is_quick || it.order() > SMALL_GROUP.into());
            self.is_only_for_searches = is_quick;
            self.source = symmetry.map_or(Source::None, |mut symmetry| {
                symmetry.orient(&self.limits);
                Source::Read(symmetry)
            });
        }
    }

    /// Another position with the same value, if this one is not to be expanded itself.
    pub fn of(
        &mut self,
        point: &[i64],
        fuel: &mut Fuel,
        budget: &Budget,
    ) -> Result<Option<Point>, Break> {
        let canonical = match &self.source {
            Source::None | Source::Unread(_) => return Ok(None),
            Source::Read(symmetry) => {
                return Ok(
                    Some(symmetry.least_image(point, &self.limits)).filter(|it| **it != *point)
                );
            }
            Source::Canonical(program) => program,
        };
        let mut host = Form { fuel, budget, form: None };
        match canonical.call(Function::Moves, point, &mut host) {
            Ok(_) | Err(Break::Bail) => {}
            Err(reason) => return Err(reason),
        }
        let is_wanted = |form: &Point| {
            !self.is_filling || form.iter().zip(&self.limits).all(|(at, limit)| at <= limit)
        };
        let form =
            host.form.filter(|it| it.len() == point.len() && **it != *point && is_wanted(it));
        if form.is_some() {
            self.count += 1;
            if self.count.is_multiple_of((self.count / SAMPLES_PER_DOUBLING).next_power_of_two()) {
                self.samples.push(point.to_vec());
            }
        }
        Ok(form)
    }
}

/// A loop counts as endlessly many.
fn count_moves(steps: &[Step]) -> usize {
    let count = |step: &Step| match step {
        Step::Yield(_) => 1,
        Step::If(_, then, otherwise) => count_moves(then).saturating_add(count_moves(otherwise)),
        Step::Labelled(_, body) => count_moves(body),
        Step::Loop(_) | Step::For { .. } => usize::MAX,
        _ => 0,
    };
    steps.iter().map(count).fold(0, usize::saturating_add)
}

struct Form<'a> {
    fuel: &'a mut Fuel,
    budget: &'a Budget,
    form: Option<Point>,
}

impl Host for Form<'_> {
    fn meter(&mut self) -> (&mut Fuel, &Budget) {
        (self.fuel, self.budget)
    }

    fn option(&mut self, coordinates: &[i64]) -> Result<(), Break> {
        self.form = Some(Point::from_slice(coordinates));
        Ok(())
    }
}

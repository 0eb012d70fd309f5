//! Lets a position take the value of a symmetric one, in place of being expanded.
//!
//! Options are still looked up as the rules yield them, which keeps the dense table and the runs. A
//! position is mapped to its representative only once, when its value is first needed.

use grundy_core::Budget;

use super::dense::Bounds;
use super::fuel::Fuel;
use super::host::{Break, Host, Point};
use super::plan::Function;
use super::program::Program;

/// How many positions are kept for the caller to test, each time that their number doubles.
const SAMPLES_PER_DOUBLING: u64 = 8;

pub struct Representatives {
    /// Yields the canonical form.
    pub canonical: Program,
    /// While a box is filled, its bounds. A representative beyond them would be extra work.
    pub filled: Option<Bounds>,
    /// Some of the positions that have been given a representative.
    pub samples: Vec<Vec<i64>>,
    count: u64,
}

impl Representatives {
    pub fn new(canonical: Program) -> Self {
        Self { canonical, filled: None, samples: Vec::new(), count: 0 }
    }

    /// Another position with the same value, if this one is not to be expanded itself.
    pub fn of(
        &mut self,
        point: &[i64],
        fuel: &mut Fuel,
        budget: &Budget,
    ) -> Result<Option<Point>, Break> {
        let mut host = Form { fuel, budget, form: None };
        match self.canonical.call(Function::Moves, point, &mut host) {
            Ok(_) | Err(Break::Bail) => {}
            Err(reason) => return Err(reason),
        }
        let is_inside =
            |form: &Point| self.filled.iter().flatten().zip(form).all(|((_, high), at)| at <= high);
        let form =
            host.form.filter(|it| it.len() == point.len() && **it != *point && is_inside(it));
        if form.is_some() {
            self.count += 1;
            if self.count.is_multiple_of((self.count / SAMPLES_PER_DOUBLING).next_power_of_two()) {
                self.samples.push(point.to_vec());
            }
        }
        Ok(form)
    }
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

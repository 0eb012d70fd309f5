//! Shows that linear inequalities have no solution in integers.
//!
//! This is the half of Pugh's Omega test ("The Omega test", 1991) that refutes: equations are solved
//! exactly, and other variables go by Fourier and Motzkin's elimination, with each inequality rounded
//! as integers allow. Every step keeps all solutions, so a contradiction is a proof. Unlike an
//! automaton, it does not mind many variables or large coefficients, but it may miss a contradiction.

use grundy_core::Budget;
use num_integer::Integer;

use crate::Result;

/// Elimination gives up when it has made more inequalities than this.
const MOST_ROWS: usize = 1000;

/// A sum of multiples of integer variables, which are numbered from 0, and a constant.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Form {
    /// The last is not 0.
    multiples: Vec<i128>,
    constant: i128,
}

impl From<i128> for Form {
    fn from(constant: i128) -> Self {
        Self { multiples: Vec::new(), constant }
    }
}

impl Form {
    /// One variable.
    pub fn variable(index: usize) -> Self {
        let mut multiples = vec![0; index + 1];
        multiples[index] = 1;
        Self { multiples, constant: 0 }
    }

    /// The multiple of each variable, up to the last that it mentions.
    pub fn multiples(&self) -> &[i128] {
        &self.multiples
    }

    /// The multiple of one variable.
    pub fn multiple(&self, index: usize) -> i128 {
        self.multiples.get(index).copied().unwrap_or(0)
    }

    /// Its value where all variables are 0.
    pub fn offset(&self) -> i128 {
        self.constant
    }

    /// Its value, if it mentions no variable.
    pub fn constant(&self) -> Option<i128> {
        self.multiples.is_empty().then_some(self.constant)
    }

    /// `self + factor * other`, unless a number passes 120 bits.
    pub fn plus(&self, factor: i128, other: &Self) -> Option<Self> {
        let sum = |own: i128, other: i128| {
            own.checked_add(other.checked_mul(factor)?).filter(|sum| sum.unsigned_abs() < 1 << 120)
        };
        let mut multiples = vec![0; self.multiples.len().max(other.multiples.len())];
        multiples[..self.multiples.len()].copy_from_slice(&self.multiples);
        for (own, &other) in multiples.iter_mut().zip(&other.multiples).filter(|it| *it.1 != 0) {
            *own = sum(*own, other)?;
        }
        while multiples.last() == Some(&0) {
            multiples.pop();
        }
        Some(Self { multiples, constant: sum(self.constant, other.constant)? })
    }

    /// `factor * self`, with the same limit.
    pub fn times(&self, factor: i128) -> Option<Self> {
        Self::default().plus(factor, self)
    }

    /// Whether no integers make all the forms at least 0. False says nothing.
    ///
    /// ```
    /// use grundy_logic::Form;
    ///
    /// // No integer has 1 <= 3 * x <= 2.
    /// let x = Form::variable(0);
    /// let forms = [Form::from(-1).plus(3, &x).unwrap(), Form::from(2).plus(-3, &x).unwrap()];
    /// assert!(Form::contradict(&forms, &Default::default())?);
    /// # Ok::<(), grundy_core::Stop>(())
    /// ```
    pub fn contradict(forms: &[Self], budget: &Budget) -> Result<bool> {
        let mut rows = forms.to_vec();
        loop {
            budget.spend(1 + 3 * rows.len() as u64)?;
            let Some((tightest, equation)) = tightened(rows) else { return Ok(true) };
            let simpler = match equation {
                Some(equation) => solved(tightest, equation),
                None => eliminated(tightest),
            };
            match simpler {
                Some(simpler) => rows = simpler,
                None => return Ok(false),
            }
        }
    }
}

/// The strongest inequality in each direction, and a form that must be 0. `None` for a contradiction.
fn tightened(mut rows: Vec<Form>) -> Option<(Vec<Form>, Option<Form>)> {
    for Form { multiples, constant } in &mut rows {
        let has_unit = multiples.iter().any(|multiple| multiple.abs() == 1);
        match if has_unit { 1 } else { multiples.iter().fold(0, |divisor, it| it.gcd(&divisor)) } {
            0 if *constant < 0 => return None,
            0 | 1 => {}
            divisor => {
                multiples.iter_mut().for_each(|multiple| *multiple /= divisor);
                *constant = constant.div_euclid(divisor);
            }
        }
    }
    rows.retain(|row| !row.multiples.is_empty());
    rows.sort_unstable_by(|a, b| (&a.multiples, a.constant).cmp(&(&b.multiples, b.constant)));
    rows.dedup_by(|weaker, kept| weaker.multiples == kept.multiples);
    let mut equation = None;
    for row in rows.iter().filter(|row| row.multiples.last() > Some(&0)) {
        let opposite = || row.multiples.iter().map(|multiple| -multiple);
        let found = rows.binary_search_by(|other| other.multiples.iter().copied().cmp(opposite()));
        match found.map(|other| rows[other].constant + row.constant) {
            Ok(..0) => return None,
            Ok(0) => equation = Some(row.clone()),
            _ => {}
        }
    }
    Some((rows, equation))
}

/// Removes a variable by an equation whose multiples are coprime. Until one of those is 1 or -1,
/// Euclid's algorithm changes the variables in a way that can be undone in integers.
fn solved(mut rows: Vec<Form>, mut equation: Form) -> Option<Vec<Form>> {
    loop {
        let mentioned = equation.multiples.iter().copied().enumerate().filter(|it| it.1 != 0);
        let (pivot, least) = mentioned.min_by_key(|it| it.1.abs())?;
        if least.abs() == 1 {
            return rows
                .iter()
                .map(|row| row.plus(-least * row.multiple(pivot), &equation))
                .collect();
        }
        let mut multiples: Vec<_> = equation.multiples.iter().map(|own| own / least).collect();
        multiples[pivot] = 0;
        let shift = Form { multiples, constant: 0 };
        for row in rows.iter_mut().chain([&mut equation]) {
            *row = row.plus(-row.multiple(pivot), &shift)?;
        }
    }
}

/// What follows without one of the variables. `None` if there is none, or too much follows.
fn eliminated(rows: Vec<Form>) -> Option<Vec<Form>> {
    let cost = |index: usize| {
        let multiples = || rows.iter().map(move |row| row.multiple(index));
        let count = |test: fn(&i128) -> bool| multiples().filter(test).count();
        let (lower, upper) = (count(|it| *it > 0), count(|it| *it < 0));
        // With a multiple of 1 in each pair, no rounding is lost.
        let is_exact = count(|it| *it > 1) == 0 || count(|it| *it < -1) == 0;
        (lower + upper > 0).then_some((!is_exact, lower * upper, index))
    };
    let width = rows.iter().map(|row| row.multiples.len()).max()?;
    let (_, _, pivot) = (0..width).filter_map(cost).min().filter(|it| it.1 <= MOST_ROWS)?;
    let (bounds, mut rest): (Vec<_>, Vec<_>) =
        rows.into_iter().partition(|row| row.multiple(pivot) != 0);
    for lower in bounds.iter().filter(|row| row.multiple(pivot) > 0) {
        for upper in bounds.iter().filter(|row| row.multiple(pivot) < 0) {
            rest.push(lower.times(-upper.multiple(pivot))?.plus(lower.multiple(pivot), upper)?);
        }
    }
    Some(rest)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_systems_without_a_solution_are_refuted_and_nearly_all_of_those() {
        const SIDE: i128 = 4;
        let (mut random, mut counts) = (fastrand::Rng::with_seed(1991), [0; 2]);
        for _ in 0..3000 {
            let bound = |index, sign| Form::from(SIDE).plus(sign, &Form::variable(index)).unwrap();
            let mut forms: Vec<_> = (0..3).flat_map(|at| [bound(at, 1), bound(at, -1)]).collect();
            for _ in 0..random.u8(1..5) {
                let form = (0..3).fold(Form::from(random.i128(-9..=9)), |sum, index| {
                    sum.plus(random.i128(-4..=4), &Form::variable(index)).unwrap()
                });
                forms.extend(random.bool().then(|| form.times(-1).unwrap()));
                forms.push(form);
            }
            let side = || -SIDE..=SIDE;
            let mut points =
                side().flat_map(|x| side().flat_map(move |y| side().map(move |z| [x, y, z])));
            let holds = |form: &Form, point: [i128; 3]| {
                (0..3).map(|at| form.multiple(at) * point[at]).sum::<i128>() + form.constant >= 0
            };
            let is_refuted = Form::contradict(&forms, &Budget::default()).unwrap();
            match points.any(|point| forms.iter().all(|form| holds(form, point))) {
                true => assert!(!is_refuted, "{forms:?}"),
                false => counts[usize::from(is_refuted)] += 1,
            }
        }
        assert!(counts[1] > 1000 && counts[1] > 10 * counts[0], "{counts:?}");
    }
}

//! The formula that a proved period gives.

use grundy_formula::Binary::{Add, FloorDivide, Less, Modulo, Multiply, Subtract};
use grundy_formula::Expr;
use grundy_proof::Periodic;

/// What a formula should give for each heap.
pub(super) fn for_target(values: &Periodic, is_outcome: bool) -> Periodic {
    if is_outcome { outcomes(values) } else { values.clone() }
}

/// Who wins each heap, as 1 or 0. That often repeats sooner than the values do.
fn outcomes(periodic: &Periodic) -> Periodic {
    let mut wins: Vec<_> = periodic.values.iter().map(|&value| i64::from(value != 0)).collect();
    let mut preperiod = periodic.preperiod;
    if periodic.saltus != 0 {
        // After the first period, no value is 0 again.
        preperiod = wins.len();
        wins.push(1);
    }
    let cycle = &wins[preperiod..];
    let repeats = |&period: &usize| {
        cycle.len().is_multiple_of(period) && cycle[period..] == cycle[..cycle.len() - period]
    };
    let period = (1..cycle.len()).find(repeats).unwrap_or(cycle.len());
    while preperiod > 0 && wins[preperiod - 1] == wins[preperiod - 1 + period] {
        preperiod -= 1;
    }
    wins.truncate(preperiod + period);
    Periodic { values: wins, preperiod, saltus: 0 }
}

/// A table of the early values, and one of the period.
pub(super) fn formula(periodic: &Periodic) -> Expr {
    let (early, cycle) = periodic.values.split_at(periodic.preperiod);
    let (heap, start, period) = (|| Expr::Number(0), early.len() as i64, cycle.len() as i64);
    let mut by_residue = cycle.to_vec();
    by_residue.rotate_right(early.len() % cycle.len());
    let mut late = match cycle {
        [only] => Expr::from(*only),
        _ => Expr::Table(by_residue, Box::new(heap().with(Modulo, period))),
    };
    if periodic.saltus != 0 {
        let since = if start == 0 { heap() } else { heap().with(Subtract, start) };
        let rise = Expr::from(periodic.saltus).with(Multiply, since.with(FloorDivide, period));
        late = late.with(Add, rise);
    }
    if early.is_empty() {
        return late;
    }
    let early = Expr::Table(early.to_vec(), Box::new(heap()));
    Expr::If(Box::new([heap().with(Less, start), early, late]))
}

#[cfg(test)]
mod tests {
    use grundy_formula::Point;

    use super::*;

    #[test]
    fn the_formulas_give_each_heap_its_value_and_its_winner() {
        let mut random = fastrand::Rng::with_seed(7);
        for _ in 0..2000 {
            let (preperiod, period, saltus) =
                (random.usize(..6), random.usize(1..7), random.i64(0..3));
            let values: Vec<_> = (0..preperiod + period).map(|_| random.i64(0..3)).collect();
            let periodic = Periodic { values: values.clone(), preperiod, saltus };
            let (of_values, of_wins) = (formula(&periodic), formula(&outcomes(&periodic)));
            let mut values = values;
            for heap in 0..40 {
                if heap == values.len() {
                    values.push(values[heap - period] + saltus);
                }
                let point = Point { numbers: [heap as i64][..].into(), ..Point::default() };
                assert_eq!(of_values.value(&point), Some(values[heap].into()), "{periodic:?}");
                assert_eq!(of_wins.value(&point), Some((values[heap] != 0).into()), "{periodic:?}");
            }
        }
    }
}

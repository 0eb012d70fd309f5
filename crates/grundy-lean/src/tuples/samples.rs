//! Has Lean check the translated rules against the interpreter, at a few dozen short tuples.

use std::collections::BTreeMap;

use grundy_core::{Budget, Game, Halt};
use grundy_rules::{Datum, Position, RuleFile};
use num_bigint::BigInt;

use super::TupleStatement;
use crate::print::{integers, joined};
use crate::samples::{MOST_DRAWN, MOST_OPTIONS, POSITIONS, STEPS_PER_POSITION, table};
use crate::syntax::Term;
use crate::{Result, Subject, no_form};

const LONGEST: usize = 4;

/// `None` if there are too many, or they take too long to list.
fn options(file: &RuleFile, items: &[i64], budget: &Budget) -> Option<Vec<Vec<BigInt>>> {
    let tuple = Datum::Tuple(items.iter().map(|&item| Datum::Int(item.into())).collect());
    let (position, mut all) = (Position::from_arguments(&[tuple]), Vec::new());
    let number =
        |datum: &Datum| if let Datum::Int(number) = datum { Some(number.clone()) } else { None };
    let list = |budget: &Budget| {
        Ok::<_, grundy_core::Stop>(file.options(&position, budget, &mut |parts| {
            let arguments: Vec<_> = parts.iter().flat_map(Position::arguments).collect();
            let [Datum::Tuple(items)] = &arguments[..] else { return Err(Halt::Enough) };
            all.push(items.iter().map(number).collect::<Option<_>>().ok_or(Halt::Enough)?);
            if all.len() > MOST_OPTIONS { Err(Halt::Enough) } else { Ok(()) }
        }))
    };
    budget.ration(STEPS_PER_POSITION, list).ok()??.ok().map(|()| all)
}

pub(super) fn checks(
    statement: &TupleStatement,
    subject: &Subject,
    budget: &Budget,
) -> Result<String> {
    let (mut rows, mut random) = (BTreeMap::new(), fastrand::Rng::with_seed(1901));
    let (least, shortest) = (statement.bounds.least_item, statement.bounds.least_length);
    for drawn in 0..MOST_DRAWN as i64 {
        let length = shortest + random.usize(..=LONGEST);
        let items: Vec<_> =
            (0..length).map(|_| least + random.i64(..).rem_euclid(3 + drawn / 6)).collect();
        if rows.len() < POSITIONS {
            rows.extend(options(subject.file, &items, budget).map(|all| (items, all)));
        }
    }
    budget.check()?;
    if rows.is_empty() {
        return no_form("no small position was found at which to check the translation");
    }
    let line = |(items, all): (&Vec<i64>, &Vec<Vec<BigInt>>)| {
        let all = all.iter().map(|it| format!("[{}]", joined(it, ", ")));
        format!("([{}], [{}])", joined(items, ", "), joined(all, ", "))
    };
    let given =
        joined(statement.given.iter().map(|&it| format!(" {}", Term::from(it).argument())), "");
    let TupleStatement { tuple, before, item, after, .. } = statement;
    Ok(format!(
        "def listed{} ({tuple} : List Int) : Listing ({} {tuple}) :=
  Listing.places {tuple} fun {before} {item} {after} => {}

{}",
        integers(&statement.parameters),
        statement.applied("Moves"),
        statement
            .options
            .built("Listing", &|next| format!("(Listing.one ({}))", statement.written(next))),
        table(
            ["(List Int)"; 2],
            rows.iter().map(line),
            &format!("(game{given}).move"),
            &format!("listed{given}")
        ),
    ))
}

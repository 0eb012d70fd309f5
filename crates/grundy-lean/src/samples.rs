//! Has Lean check the translated rules against the interpreter, at a few dozen small positions.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use grundy_core::{Budget, Game, Halt, Outcome, Stop};
use grundy_rules::integer::Shape;
use grundy_rules::{Position, RuleFile};
use num_bigint::BigInt;
use num_traits::ToPrimitive;

use crate::print::{integers, joined, tuple};
use crate::statement::{Statement, in_list};
use crate::syntax::{Term, variables};
use crate::{Result, Subject, no_form};

pub(crate) const POSITIONS: usize = 36;
const POSITIONS_AT_CONSTANTS: usize = 12;
/// The small positions get past any below these, and Lean would loop for long at any above.
const CONSTANTS_VISITED: Range<i64> = 8..300;
pub(crate) const MOST_DRAWN: usize = 4000;
/// A position with more moves is passed over, since Lean compares each with each.
pub(crate) const MOST_OPTIONS: usize = 60;
pub(crate) const STEPS_PER_POSITION: u64 = 20_000;

type Point = Vec<BigInt>;

/// What the interpreter says of a legal position: the parts of each option, and the verdict.
struct Row {
    options: Vec<Vec<Point>>,
    verdict: Option<Outcome>,
}

/// `None` if the position is not legal, has too many moves, or moves to another shape.
fn row(
    file: &RuleFile,
    position: &Position,
    budget: &Budget,
) -> std::result::Result<Option<Row>, Stop> {
    let mut options = Vec::new();
    if !file.is_legal(position, budget)? {
        return Ok(None);
    }
    let listed = file.options(position, budget, &mut |parts| {
        let parts = parts.iter().map(|part| Some(Shape::of_any_size(part)?.1));
        options.push(parts.collect::<Option<_>>().ok_or(Halt::Enough)?);
        if options.len() > MOST_OPTIONS { Err(Halt::Enough) } else { Ok(()) }
    });
    let verdict = file.verdict(position, budget)?;
    Ok(listed.is_ok().then_some(Row { options, verdict }))
}

/// The same for a position of the statement, which may be several of the file's side by side.
fn whole_row(file: &RuleFile, shape: &Shape, point: &[BigInt], budget: &Budget) -> Option<Row> {
    let (mut whole, size) = (Row { options: Vec::new(), verdict: None }, shape.arity());
    for (at, own) in (0..).step_by(size).zip(point.chunks(size)) {
        let ask = |budget: &Budget| row(file, &shape.position(own), budget);
        let own = budget.ration(STEPS_PER_POSITION, ask).ok()???;
        let in_place = |part: Point| [&point[..at], &part, &point[at + size..]].concat();
        whole
            .options
            .extend(own.options.into_iter().map(|it| it.into_iter().map(in_place).collect()));
        whole.verdict = own.verdict;
    }
    Some(whole)
}

/// Positions from the domain's lower ends up, drawn from a box that grows slowly, and then a few at
/// the rules' constants, where the moves may change.
fn rows(statement: &Statement, subject: &Subject, budget: &Budget) -> Vec<(Point, Row)> {
    let (region, mut random) = (subject.theorem.region(), fastrand::Rng::with_seed(1901));
    let is_typed = statement.start == variables(&statement.arguments)
        && statement.start.len() == statement.position.len();
    let ranges =
        if is_typed { region.ranges.clone() } else { vec![(0, None); statement.position.len()] };
    let mut rows = BTreeMap::new();
    let mut try_at = |point: Vec<i64>, most: usize| {
        let point: Point = point.into_iter().map(BigInt::from).collect();
        if rows.len() < most && (!is_typed || region.contains(&point)) && !rows.contains_key(&point)
        {
            let row = whole_row(subject.file, &statement.shape, &point, budget);
            rows.extend(row.map(|row| (point, row)));
        }
    };
    let mut small = |reach: i64| -> Vec<i64> {
        let coordinate = |&(low, high): &(i64, Option<i64>)| {
            random.i64(low..=low.saturating_add(reach).min(high.unwrap_or(i64::MAX)).max(low))
        };
        ranges.iter().map(coordinate).collect()
    };
    for drawn in 0..MOST_DRAWN {
        try_at(small(2 + drawn as i64 / (3 * ranges.len() as i64).pow(2).min(20)), POSITIONS);
    }
    let constants = subject.file.constants();
    let constants = constants.iter().filter_map(|it| it.magnitude().to_i64());
    for constant in constants.filter(|it| CONSTANTS_VISITED.contains(it)).collect::<BTreeSet<_>>() {
        for axis in 0..ranges.len() {
            for at in [constant, constant + 1] {
                let mut point = small(5);
                point[axis] = at;
                try_at(point, POSITIONS + POSITIONS_AT_CONSTANTS);
            }
        }
    }
    rows.into_iter().collect()
}

fn written(point: &[BigInt]) -> String {
    in_list(&Vec::from_iter(point.iter().cloned().map(Term::Number)))
}

/// The definition of `listed`, which computes the options of a position; their type; and the relation.
fn listed(statement: &Statement) -> (String, String, String) {
    let (kind, own) = (statement.position_type(), statement.with_parameters(&statement.position));
    let (position, next) =
        (tuple(&variables(&statement.position)), tuple(&variables(&statement.next)));
    let (option, relation, mut all, filter);
    if let Some(step) = &statement.step {
        let one = |parts: &[Vec<Term>]| {
            let last = |term| format!("(Listing.one ({term} : Int))");
            let (end, before) = parts[0].split_last().expect("a position has a coordinate");
            before
                .iter()
                .rfold(last(end), |rest, it| format!("(Listing.cons {} {rest})", it.argument()))
        };
        all = statement.options.built("Listing", &|parts| one(parts));
        let is_legal = statement.is_legal(&variables(&statement.next));
        filter = statement.legal.as_ref().map(|_| format!("fun {next} => {is_legal}"));
        (option, relation) = (kind, format!("fun {next} => {step}"));
    } else {
        let one = |parts: &[Vec<Term>]| {
            format!(
                "(Listing.one ([{}] : List {kind}))",
                joined(parts.iter().map(|it| in_list(it)), ", ")
            )
        };
        all = statement.options.built("Listing", &|parts| one(parts));
        let legal = statement.are_parts_legal();
        let also = legal.as_ref().map_or(String::new(), |it| format!(" ∧ {it}"));
        filter = legal.map(|it| format!("fun parts => {it}"));
        (option, relation) =
            (format!("(List {kind})"), format!("fun parts => Moves {} parts{also}", own.join(" ")));
    }
    if let Some(filter) = filter {
        all = format!("(Listing.filter {all}\n    {filter})");
    }
    for verdict in statement.verdicts.iter().rev() {
        all = format!("(Listing.when (¬ {verdict}) {all})");
    }
    let text = format!(
        "def listed{} : Listing (α := {option}) {relation} :=\n  Listing.copy {all}\n    fun _ => Iff.rfl\n",
        integers(&own)
    );
    (text, option, format!("fun {position} => {relation}"))
}

/// A table of the interpreter's moves, and the theorem that a relation gives the same.
pub(crate) fn table(
    [position, option]: [&str; 2],
    lines: impl Iterator<Item = String>,
    relation: &str,
    listings: &str,
) -> String {
    format!(
        "/-- Some positions, each with the options that the interpreter lists. -/
def interpreted : List ({position} × List {option}) :=
  {} :: []

theorem same_moves : ∀ row ∈ interpreted, ∀ next, {relation} row.1 next ↔ next ∈ row.2 :=
  Listing.agrees (sets := {relation}) ({listings}) interpreted (by decide +kernel)
",
        // Lean takes many times as long over one long list in brackets.
        joined(lines, " ::\n  "),
    )
}

/// Compares the statement's moves and verdicts with the interpreter's.
pub(crate) fn checks(statement: &Statement, subject: &Subject, budget: &Budget) -> Result<String> {
    let rows = rows(statement, subject, budget);
    budget.check()?;
    if rows.is_empty() {
        return no_form("no small position was found at which to check the translation");
    }
    let option = |parts: &Vec<Point>| {
        let parts = joined(parts.iter().map(|part| written(part)), ", ");
        if statement.step.is_some() { parts } else { format!("[{parts}]") }
    };
    let line = |(point, row): &(Point, Row)| {
        format!("({}, [{}])", written(point), joined(row.options.iter().map(option), ", "))
    };
    let open = subject.theorem.general().map_or(Vec::new(), |it| it.open_parameters());
    let given = |name: &String| subject.file.parameters().iter().find(|it| it.0 == *name);
    let given: Vec<_> =
        open.iter().filter_map(given).map(|it| Term::Number(it.1.clone())).collect();
    let at = |name: &str| {
        joined([name.to_owned()].into_iter().chain(given.iter().map(Term::argument)), " ")
    };
    let (kind, own) = (statement.position_type(), statement.position.join(" "));
    let (definition, option_type, relation) = listed(statement);
    let relation = match statement.step {
        Some(_) => format!("({}).move", at("game")),
        None => format!("({relation})"),
    };
    let listings = statement.function(format!("{} {own}", at("listed")));
    let mut text = definition
        + "\n"
        + &table([&kind, &option_type], rows.iter().map(line), &relation, &listings);
    for (name, outcome) in [("Won", Outcome::Win), ("Lost", Outcome::Loss)] {
        let ended = rows.iter().filter(|it| it.1.verdict == Some(outcome)).map(|it| written(&it.0));
        if !statement.verdicts.is_empty() {
            text += &format!(
                "\nexample : (interpreted.map (·.1)).filter ({}) = [{}] := by decide +kernel\n",
                statement.function(format!("{} {own}", at(name))),
                joined(ended, ", "),
            );
        }
    }
    Ok(text)
}

//! Games on one heap that split or have a period. The Sprague-Grundy theorem joins the parts.

mod masks;
mod period;
mod shifts;

use grundy_core::Budget;
use grundy_proof::Periodic;
use grundy_rules::integer::Binary::{Add, FloorDivide, Modulo, Multiply, Subtract};

use crate::document::Proof;
use crate::induction::Obligation;
use crate::options::Yields;
use crate::splits::{Splits, both_ways, list};
use crate::statement::{Answer, Statement};
use crate::syntax::Relation::{AtMost, Equal, Less, NotEqual};
use crate::syntax::{Prop, Term, variables};
use crate::{Result, Subject, no_form};

/// Lean terms that finish a proof, for a heap that is in the domain by `domain₀`.
struct Ending {
    /// `Sums.Solves`, and that the heap is large enough for it.
    solves: String,
    inside: String,
    /// That some integer is the value, and that the formula agrees with that integer.
    same: String,
    agrees: String,
}

/// The legal options.
fn splits(statement: &Statement) -> Result<Splits> {
    let [heap] = &statement.position[..] else {
        return no_form("the game splits positions of several numbers");
    };
    let is_about_a_heap = statement.start == variables(&statement.position)
        && statement.arguments == statement.position;
    if !is_about_a_heap || !statement.verdicts.is_empty() || !statement.parameters.is_empty() {
        return no_form("the game is a sum, and has `start` or `terminal` or several heaps");
    }
    let parts = statement.options.map(&|parts| {
        let leaf = Yields::Yield(parts.concat());
        let legal = parts.iter().map(|part| statement.is_legal(part));
        match (&statement.legal, &statement.step) {
            (None, _) => leaf,
            (_, Some(_)) => Yields::When(Prop::all(legal), leaf.into()),
            (_, None) => Yields::When(Prop::All(legal.chain([true.into()]).collect()), leaf.into()),
        }
    });
    Ok(Splits { parameters: Vec::new(), heap: heap.clone(), least: 0, parts })
}

/// That `Splits₀` holds the statement's moves.
fn link(statement: &Statement) -> String {
    let heap = &statement.position[0];
    let is_single = statement.step.is_some();
    let choices = statement.options.built("Choices", &|parts| match is_single {
        true => format!("(Choices.one ({} : Int))", parts[0][0]),
        false => format!("(Choices.one {})", list(&parts.concat())),
    });
    let (kind, last) = if is_single { ("Int", "[next₀]") } else { ("List Int", "next₀") };
    let last = format!("(fun next₀ : {kind} => parts = {last})");
    let lemma = if is_single { "legal_last" } else { "parts_legal_last" };
    let same = match statement.legal {
        None => format!("Choices.some_iff {choices} {last}"),
        Some(_) => format!("Sums.{lemma} (legal := Legal) (last := {last}) {choices}"),
    };
    format!("(fun {heap} parts => {same})")
}

/// The values as a term, with the rise of each period.
fn with_saltus(Periodic { values, preperiod, saltus }: &Periodic, heap: Term) -> Term {
    let (early, cycle) = values.split_at(*preperiod);
    let (since, period) = (heap.clone().with(Subtract, early.len() as i64), cycle.len() as i64);
    let rise = Term::from(*saltus).with(Multiply, since.clone().with(FloorDivide, period));
    let late = match cycle {
        [only] => Term::from(*only),
        _ => Term::Table(cycle.to_vec(), since.with(Modulo, period).into()),
    };
    let is_early =
        if early.is_empty() { false.into() } else { heap.clone().is(Less, early.len() as i64) };
    Term::choose(is_early, Term::Table(early.to_vec(), heap.into()), late.with(Add, rise))
}

/// Shows that a term obeys the mex rule, and that the formula agrees with it.
fn by_mex_rule(
    statement: &Statement,
    splits: &Splits,
    term: &Term,
    budget: &Budget,
) -> Result<(Proof, Ending)> {
    let (mut proof, heap) = (Proof::new(&["Heaps", "Table"]), &splits.heap);
    let agrees = match &statement.formula {
        Answer::Value(formula) => Prop::compare(formula.clone(), Equal, term.clone()),
        Answer::Wins(wins) => {
            both_ways(wins.clone(), Prop::compare(term.clone(), NotEqual, 0.into()))
        }
    };
    let covers = Prop::All(vec![splits.is_inside(), agrees]).given([statement.domain.clone()]);
    let mut obligations = splits.mex_rule(term);
    obligations.push(Obligation { name: "covers", claim: covers.for_all(&statement.position) });
    proof.text += &splits.definitions();
    proof.close("Heap₀", obligations, budget)?;
    let inside = format!("(Heap₀.covers {heap} domain₀).1");
    let ending = Ending {
        solves: splits.by_mex_rule(term, &|name| format!("Heap₀.{name}")),
        same: format!("(Int.toNat_of_nonneg (Heap₀.natural {heap} {inside})).symm"),
        agrees: format!("(Heap₀.covers {heap} domain₀).2"),
        inside,
    };
    Ok((proof, ending))
}

/// That the domain has no heap below `low`.
fn lowest(statement: &Statement, low: i64) -> Obligation {
    let bound = Prop::compare(low.into(), AtMost, Term::Variable(statement.position[0].clone()));
    Obligation {
        name: "lowest",
        claim: bound.given([statement.domain.clone()]).for_all(&statement.position),
    }
}

pub(crate) fn prove(statement: &Statement, subject: &Subject, budget: &Budget) -> Result<Proof> {
    let splits = splits(statement)?;
    let low = subject.theorem.region().ranges[0].0;
    let (mut proof, Ending { solves, inside, same, agrees }) =
        match (subject.periodic, &statement.formula) {
            (Some(periodic), _) if periodic.saltus == 0 => {
                period::prove(statement, &splits, (periodic, low), budget)?
            }
            (Some(periodic), _) => {
                by_mex_rule(statement, &splits, &with_saltus(periodic, splits.variable()), budget)?
            }
            (None, Answer::Value(formula)) => {
                let from = |least| {
                    by_mex_rule(statement, &Splits { least, ..splits.clone() }, formula, budget)
                };
                from(low).or_else(|why| if low > 0 { from(0) } else { Err(why) })?
            }
            (None, Answer::Wins(_)) => {
                return no_form("the game is a sum, and the formula gives no Grundy value");
            }
        };
    let kind = if statement.step.is_some() { "ofSingle (game := game)" } else { "ofSplitting" };
    let claim = match statement.formula {
        Answer::Value(_) => "Sums.valueClaim",
        Answer::Wins(_) => "Sums.outcomeClaim (game := game) (fun _ => id)",
    };
    proof.text += &format!(
        "theorem proof : Claim := fun {heap} domain₀ =>
  have solves₀ := {solves}
  have has₀ := Sums.Solves.{kind} solves₀
    {} {heap} {inside}
  {claim} has₀ {same} {agrees}
",
        link(statement),
        heap = splits.heap,
    );
    Ok(proof)
}

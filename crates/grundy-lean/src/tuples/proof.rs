//! The proof that a game on tuples is a sum, that its items have certain values, and that the
//! formula says what those imply.

use grundy_core::Budget;
use grundy_formula::{Binary, Expr};
use grundy_proof::Total;
use grundy_rules::integer::Binary::{Add, Max, Modulo, Xor};

use super::statement::{Next, Stretch};
use super::{TupleStatement, invariant};
use crate::document::Proof;
use crate::induction::Obligation;
use crate::options::Yields;
use crate::print::{integers, joined};
use crate::splits::{Splits, both_ways, list};
use crate::statement::Answer;
use crate::syntax::Relation::{AtMost, Equal, Less, NotEqual};
use crate::syntax::{Prop, Term, variables};
use crate::traversal::Syntax;
use crate::{Result, fitted};

/// The Grundy value of one item, as the formula suggests it.
fn item_value(statement: &TupleStatement) -> Expr {
    let (folds, first) = (&statement.source.folds, 1 + statement.parameters.len());
    let xor = folds.iter().find(|(total, term)| *total == Total::Xor && term.uses(0));
    let is_xor_itself = matches!(statement.source.formula, Expr::Number(_));
    if let Some((_, term)) = xor.filter(|_| statement.is_outcome || is_xor_itself) {
        return term.clone();
    }
    fn alone(formula: &Expr, folds: &[(Total, Expr)], first: usize) -> Expr {
        match formula {
            Expr::Number(index) if *index >= first => folds[index - first].1.clone(),
            _ => formula.with_operands(
                formula.operands().iter().map(|it| alone(it, folds, first)).collect(),
            ),
        }
    }
    let alone = alone(&statement.source.formula, folds, first);
    match statement.is_outcome {
        true => alone.with(if statement.is_misere { Binary::Equal } else { Binary::NotEqual }, 0),
        false => alone,
    }
}

/// The hypotheses of `Sums.isLikeNim`.
fn like_nim(splits: &Splits, value: &Term) -> [Obligation; 2] {
    let is_small = |term| Prop::compare(term, AtMost, 1.into());
    let small = splits.parts.every(&|parts| {
        let each = parts.iter().map(|part| is_small(splits.at(value, part))).chain([true.into()]);
        Prop::All(each.collect()).given([is_small(splits.xor(value, parts))])
    });
    let reaches_one =
        splits.parts.some(&|parts| Prop::compare(splits.xor(value, parts), Equal, 1.into()));
    let paired = splits.parts.every(&|_| reaches_one.clone()).given([Prop::compare(
        value.clone(),
        Equal,
        0.into(),
    )]);
    [("small", small), ("paired", paired)]
        .map(|(name, claim)| Obligation { name, claim: splits.for_all(claim) })
}

/// The folds of a tuple, and what is shown of them by induction on it.
struct Summary {
    folds: Vec<(Total, Term)>,
    /// A variable for each fold.
    names: Vec<String>,
    /// Its first part is that the formula agrees with the values.
    invariant: Prop,
}

impl Summary {
    fn new(statement: &TupleStatement, value: &Expr) -> Result<Self> {
        let mut folds = statement.source.folds.clone();
        let [xor, largest] = [Total::Xor, Total::Max].map(|total| {
            let fold = (total, value.clone());
            folds.iter().position(|known| *known == fold).unwrap_or_else(|| {
                folds.push(fold);
                folds.len() - 1
            })
        });
        let names: Vec<_> = (0..folds.len()).map(|index| format!("fold{index}₀")).collect();
        let (totals, numbers) = (variables(&names), statement.numbers(&variables(&names)));
        let is = |relation| Prop::compare(totals[xor].clone(), relation, 0.into());
        let mut invariant = vec![match statement.formula_in(&totals)? {
            Answer::Value(formula) => Prop::compare(formula, Equal, totals[xor].clone()),
            Answer::Wins(wins) if !statement.is_misere => both_ways(wins, is(NotEqual)),
            Answer::Wins(wins) => {
                let small =
                    vec![is(Equal), Prop::compare(totals[largest].clone(), AtMost, 1.into())];
                let large =
                    vec![is(NotEqual), Prop::compare(1.into(), Less, totals[largest].clone())];
                both_ways(wins, Prop::Any(vec![Prop::All(small), Prop::All(large)]))
            }
        }];
        for condition in invariant::conditions(statement, &folds, [xor, largest]) {
            invariant.push(fitted::prop(&condition, &numbers)?);
        }
        invariant.push(true.into());
        let fold = |(total, term): &(Total, Expr)| Ok((*total, fitted::term(term, &numbers)?));
        let folds = folds.iter().map(fold).collect::<Result<_>>()?;
        Ok(Self { folds, names, invariant: Prop::All(invariant) })
    }

    /// The folds that are xors, each with its index.
    fn xors(&self) -> impl Iterator<Item = (usize, &Term)> {
        self.folds
            .iter()
            .enumerate()
            .filter(|it| it.1.0 == Total::Xor)
            .map(|(at, fold)| (at, &fold.1))
    }

    /// That it holds of no items, and then of one more.
    fn obligations(&self, splits: &Splits) -> [Obligation; 2] {
        let totals = variables(&self.names);
        let join = |operator, term: &Term, at: usize| {
            Term::Binary(operator, Box::new([term.clone(), totals[at].clone()]))
        };
        let longer = self.folds.iter().enumerate().map(|(at, (total, term))| match total {
            Total::Xor => join(Xor, term, at),
            Total::Sum => join(Add, term, at),
            Total::Max => join(Max, term, at),
        });
        // `Sums.xor_facts`, with which linear cases can do without the bits.
        let facts = self.xors().map(|(at, term)| {
            let (pair, xor) = ([term.clone(), totals[at].clone()], join(Xor, term, at));
            let natural = pair.clone().map(|it| Prop::compare(0.into(), AtMost, it));
            let parity = Prop::compare(xor.clone(), Equal, join(Add, term, at).with(Modulo, 2));
            let parity = parity.given(pair.map(|it| Prop::compare(it, AtMost, 1.into())));
            Prop::All(vec![Prop::compare(0.into(), AtMost, xor), parity]).given(natural)
        });
        let given: Vec<_> = [self.invariant.clone()].into_iter().chain(facts).collect();
        let step = self.invariant.at(&self.names, &Vec::from_iter(longer)).given(given);
        let zeros = totals.iter().map(|it| Prop::compare(it.clone(), Equal, 0.into()));
        [
            Obligation {
                name: "empty",
                claim: self.invariant.clone().given(zeros).for_all(&self.names),
            },
            Obligation { name: "longer", claim: splits.for_all(step.for_all(&self.names)) },
        ]
    }

    /// The induction, as the theorem `summary₀`.
    fn theorem(&self, statement: &TupleStatement, cite: &dyn Fn(&str) -> String) -> String {
        let (item, least) = (&statement.item, statement.bounds.least_item);
        let folds: Vec<_> = self.folds.iter().map(|fold| statement.folded(fold, "rest₀")).collect();
        let facts = self
            .xors()
            .map(|(at, term)| format!(" (Sums.xor_facts {} {})", term.argument(), folds[at]));
        format!(
            "  have summary₀ (rest₀ : List Int) : (∀ {item} ∈ rest₀, {least} ≤ {item}) → {} := by
    induction rest₀ with
    | nil => exact fun _ => {}{}{}
    | cons {item} rest₀ shorter₀ =>
      intro all₀
      have ⟨first₀, others₀⟩ := List.forall_mem_cons.1 all₀
      exact {} {item} first₀ {} (shorter₀ others₀){}
",
            self.invariant.at(&self.names, &folds),
            cite("empty"),
            " 0".repeat(folds.len()),
            " rfl".repeat(folds.len()),
            cite("longer"),
            joined(&folds, " "),
            joined(facts, ""),
        )
    }
}

/// The tests by which moves drop other items.
fn dropping(options: &Yields<Next>) -> Vec<Prop> {
    let mut all = Vec::new();
    for test in options.leaves().into_iter().flat_map(Next::tests) {
        all.extend((!all.contains(test)).then(|| test.clone()));
    }
    all
}

/// `Sums.Places` for one option. `dropped` names the proof that an item which fails a test is idle.
fn placed(statement: &TupleStatement, next: &Next, dropped: &dyn Fn(&Prop) -> String) -> String {
    let tidy = |stretch: &Stretch| match stretch {
        Stretch::Parts => format!("(Sums.Tidies.refl (whole := {}))", list(&next.parts)),
        Stretch::Others(name, keep) if keep.constant() == Some(true) => {
            format!("(Sums.Tidies.refl (whole := {name}))")
        }
        Stretch::Others(name, keep) => {
            format!(
                "(Sums.Tidies.filter (whole := {name}) (keep := fun {} => {keep}) {})",
                statement.item,
                dropped(keep)
            )
        }
    };
    let whole = next
        .stretches
        .iter()
        .map(tidy)
        .reduce(|left, right| format!("(Sums.Tidies.append {left} {right})"));
    let tidy = format!(
        "(Sums.Tidies.perm {} fun _ => by simp only [List.count_append] <;> omega)",
        whole.unwrap_or_default()
    );
    let tidy = match next.is_ascending {
        None => tidy,
        Some(true) => format!("(Sums.Tidies.sorted {tidy})"),
        Some(false) => format!("(Sums.Tidies.reverse (Sums.Tidies.sorted {tidy}))"),
    };
    format!("(Sums.Places.one {} ({}) {tidy})", list(&next.parts), statement.written(next))
}

pub(super) fn prove(statement: &TupleStatement, budget: &Budget) -> Result<Proof> {
    let TupleStatement { parameters, conditions, tuple, before, item, after, .. } = statement;
    let (least, parts) =
        (statement.bounds.least_item, statement.options.map(&|it| Yields::Yield(it.parts.clone())));
    let splits = Splits { parameters: parameters.clone(), heap: item.clone(), least, parts };
    let suggested = item_value(statement);
    let (value, summary) =
        (fitted::term(&suggested, &statement.numbers(&[]))?, Summary::new(statement, &suggested)?);

    let mut obligations = splits.mex_rule(&value);
    obligations.extend(summary.obligations(&splits));
    if statement.is_misere {
        obligations.extend(like_nim(&splits, &value));
    }
    let (tests, is_zero) =
        (dropping(&statement.options), Prop::compare(value.clone(), Equal, 0.into()));
    let is_idle = is_zero.given([splits.is_inside()]);
    let each = tests.iter().map(|keep| is_idle.clone().given([Prop::Not(keep.clone().into())]));
    let claim = Prop::All(each.chain([true.into()]).collect()).for_all(std::slice::from_ref(item));
    obligations.extend((!tests.is_empty()).then_some(Obligation { name: "dropped", claim }));
    let has_conditions = conditions.constant().is_none();
    for Obligation { claim, .. } in &mut obligations {
        *claim =
            claim.clone().given(has_conditions.then(|| conditions.clone())).for_all(parameters);
    }
    let mut proof = Proof::new(&[if statement.is_misere { "Misere" } else { "Tuples" }]);
    proof.text += &splits.definitions();
    proof.close("Item₀", obligations, budget)?;

    let cite = &|name: &str| {
        format!(
            "({}{})",
            statement.applied(&format!("Item₀.{name}")),
            if has_conditions { " conditions₀" } else { "" }
        )
    };
    let dropped = |keep: &Prop| {
        let earlier = tests.iter().take_while(|it| *it != keep).count();
        format!("fun {item} => ({} {item}){}.1", cite("dropped"), ".2".repeat(earlier))
    };
    let [game, own, choices] =
        ["game", "Splits₀", "choices₀"].map(|name| format!("({})", statement.applied(name)));
    let (natural, term) = (cite("natural"), splits.function(&value));
    let agrees = format!("(summary₀ {tuple} inside₀).1");
    let values = format!(
        "(solved₀.hasValue {tuple} inside₀)
    (Sums.xorOf_eq (term := {term}) fun item₀ member₀ => {natural} item₀ (inside₀ item₀ member₀)) {agrees}"
    );
    let last = match (statement.is_misere, statement.is_outcome) {
        (true, _) => format!(
            "Sums.misereClaim (term := {term}) solved₀
    (Sums.isLikeNim (term := {term}) {choices} {natural} solves₀ {} {})
    (fun _ => trivial) {natural} inside₀ {agrees} rfl",
            cite("small"),
            cite("paired"),
        ),
        (_, true) => format!("Sums.outcomeClaim (game := {game}) (fun _ => id) {values}"),
        (_, false) => format!("Sums.valueClaim {values}"),
    };
    proof.text += &format!(
        "theorem proof : Claim := by
  intro{} {tuple} {}
  have solves₀ := {}
  have isSum₀ : Sums.IsSum {game} {own} (fun {item} => {is_idle}) :=
    Sums.isSum (moves := {}) (splits := {own}) fun {before} {item} {after} =>
    {}
  have solved₀ := Sums.Solved.mk isSum₀ solves₀ fun _ inside₀ idle₀ => congrArg Int.toNat (idle₀ inside₀)
{}  exact {last}
",
        integers(parameters),
        statement.domain_pattern(),
        splits.by_mex_rule(&value, cite),
        statement.moves_at_a_place(),
        statement.options.built("Sums.Places", &|next| placed(statement, next, &dropped)),
        summary.theorem(statement, cite),
    );
    Ok(proof)
}

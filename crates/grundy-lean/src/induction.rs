//! Reduces a claim to first-order statements about integers, by induction on a ranking.
//!
//! The obligations are the hypotheses of the lemmas in `Induction.lean` and `Mex.lean`, with each
//! position spread out into its coordinates.

use crate::document::Proof;
use crate::print::{joined, tuple};
use crate::statement::{Answer, Statement};
use crate::syntax::Relation::{AtMost, Equal, Less, NotEqual};
use crate::syntax::{Prop, Term, variables};
use crate::traversal::Syntax;
use crate::{Result, Subject, fitted, no_form};

/// What an induction shows, in the variables of a position.
pub(crate) struct Plan {
    /// A set that play never leaves, and that holds the domain.
    pub inside: Prop,
    /// What holds there. A value serves for a claim about outcomes too.
    pub answer: Answer,
    /// Each move lowers one of these that is not negative, and raises none before it.
    pub ranking: Vec<Term>,
}

/// A closed proposition, and the name of the theorem that must prove it.
pub(crate) struct Obligation {
    pub name: &'static str,
    pub claim: Prop,
}

/// The ranking that Grundy's own proof used. A game with a period is on one heap, which shrinks.
pub(crate) fn ranking(statement: &Statement, subject: &Subject) -> Result<Vec<Term>> {
    let numbers = variables(&[&statement.position[..], &statement.parameters].concat());
    if subject.theorem.is_by_period() {
        return Ok(variables(&statement.position));
    }
    let Some(ranking) = subject.theorem.ranking() else {
        return no_form("the proof has no ranking");
    };
    ranking.iter().map(|measure| fitted::term(measure, &numbers)).collect()
}

impl Plan {
    /// Induction on the formula itself, within the domain.
    pub fn direct(statement: &Statement, subject: &Subject) -> Result<Self> {
        let (arguments, position) = (&statement.arguments, variables(&statement.position));
        if statement.step.is_none() || statement.start != variables(arguments) {
            return no_form("the formula is not about every position of the game");
        }
        Ok(Self {
            inside: statement.domain.at(arguments, &position),
            answer: match &statement.formula {
                Answer::Wins(wins) => Answer::Wins(wins.at(arguments, &position)),
                Answer::Value(value) => Answer::Value(value.at(arguments, &position)),
            },
            ranking: ranking(statement, subject)?,
        })
    }
}

/// That `option` is lower in the ranking than `position`, whose variables the ranking is in.
pub(crate) fn lower(ranking: &[Term], position: &[String], option: &[Term]) -> Prop {
    ranking.iter().rfold(false.into(), |rest, rank| {
        let change = |relation| Prop::compare(rank.at(position, option), relation, rank.clone());
        let falls = Prop::All(vec![change(Less), Prop::compare(0.into(), AtMost, rank.clone())]);
        Prop::Any(vec![falls, Prop::All(vec![change(AtMost), rest])])
    })
}

/// Lean's proof that [`lower`] is well founded.
pub(crate) fn ends(statement: &Statement, ranking: &[Term]) -> String {
    let kind = statement.position_type();
    ranking.iter().rfold("ranking_nil".to_owned(), |rest, rank| {
        format!("(ranking_cons (P := {kind}) ({}) {rest})", statement.function(rank))
    })
}

fn not(prop: &Prop) -> Prop {
    Prop::Not(prop.clone().into())
}

/// What is left to prove. The game must not split.
pub(crate) fn obligations(statement: &Statement, plan: &Plan) -> Vec<Obligation> {
    let Statement { position, next, won_at_end, .. } = statement;
    let (step, inside) = (statement.step.clone().unwrap_or(false.into()), &plan.inside);
    let (after, one) = (variables(next), statement.with_parameters(position));
    let two = [&one[..], next].concat();
    let mut all = Vec::new();
    let mut oblige = |name, names: &[String], given: &[&Prop], goal: Prop| {
        let claim = goal.given(given.iter().copied().cloned()).for_all(names);
        all.push(Obligation { name, claim });
    };
    let lower = lower(&plan.ranking, position, &after);
    oblige("stays", &two, &[inside, &step], Prop::All(vec![inside.at(position, &after), lower]));
    let reaching = |goal| Prop::All(vec![step.clone(), goal]).for_some(next);
    match &plan.answer {
        Answer::Wins(wins) => {
            oblige("losses", &two, &[inside, &not(wins), &step], wins.at(position, &after));
            let mut winning = reaching(not(&wins.at(position, &after)));
            if won_at_end.constant() != Some(false) {
                oblige(
                    "lastLosses",
                    &one,
                    &[inside, &not(wins), won_at_end],
                    step.clone().for_some(next),
                );
                let is_over = not(&step).for_all(next);
                winning = Prop::Any(vec![winning, Prop::All(vec![won_at_end.clone(), is_over])]);
            }
            oblige("winning", &one, &[inside, wins], winning);
        }
        Answer::Value(value) => {
            let (later, name) = (value.at(position, &after), "value₀".to_owned());
            let smaller = Term::Variable(name.clone());
            oblige("natural", &one, &[inside], Prop::compare(0.into(), AtMost, value.clone()));
            oblige(
                "differs",
                &two,
                &[inside, &step],
                Prop::compare(later.clone(), NotEqual, value.clone()),
            );
            let [low, high] = crate::options::bounds(&name, &0.into(), value);
            let goal = reaching(Prop::compare(later, Equal, smaller));
            oblige("reaches", &[one, vec![name]].concat(), &[inside, &low, &high], goal);
        }
    }
    let start = &statement.start;
    let both_ways = |a: &Prop, b: Prop| vec![b.clone().given([a.clone()]), a.clone().given([b])];
    let agrees = match (&statement.formula, &plan.answer) {
        (Answer::Wins(formula), Answer::Wins(wins)) => both_ways(formula, wins.at(position, start)),
        (Answer::Wins(formula), Answer::Value(value)) => {
            both_ways(formula, Prop::compare(value.at(position, start), NotEqual, 0.into()))
        }
        (Answer::Value(formula), Answer::Value(value)) => {
            vec![Prop::compare(formula.clone(), Equal, value.at(position, start))]
        }
        (Answer::Value(_), Answer::Wins(_)) => vec![false.into()],
    };
    let covers = Prop::All([vec![inside.at(position, start)], agrees].concat());
    oblige(
        "covers",
        &statement.with_parameters(&statement.arguments),
        &[&statement.domain],
        covers,
    );
    all
}

/// The claim, from theorems that prove the obligations.
pub(crate) fn conclusion(statement: &Statement, plan: &Plan) -> Proof {
    let (from, to) = (tuple(&variables(&statement.position)), tuple(&variables(&statement.next)));
    let (one, next) =
        (statement.with_parameters(&statement.position).join(" "), statement.next.join(" "));
    let typed = statement.with_parameters(&statement.arguments).join(" ");
    let ends = ends(statement, &plan.ranking);
    let of_moves = |name| format!("(fun {from} {to} => {name} {one} {next})");
    let paired = format!("fun ⟨{}, h₃⟩ => ⟨{to}, h₃⟩", statement.next.join(", "));
    let (lemma, answer, mut steps) = match &plan.answer {
        Answer::Wins(wins) if statement.won_at_end.constant() == Some(false) => {
            let winning = format!(
                "(fun {from} h₁ h₂ => Or.inl (Induction.via (winning {one} h₁ h₂) {paired}))"
            );
            let last = "(fun _ _ _ h₃ => False.elim h₃)".to_owned();
            ("outcomes", wins.to_string(), vec![of_moves("losses"), last, winning])
        }
        Answer::Wins(wins) => {
            let last = format!(
                "(fun {from} h₀ h₁ h₂ => Induction.via (lastLosses {one} h₀ h₁ h₂) {paired})"
            );
            let winning = format!(
                "(fun {from} h₁ h₂ => Or.imp ({paired}) (fun h₃ => ⟨h₃.1, fun {to} => h₃.2 {next}⟩) (winning {one} h₁ h₂))"
            );
            ("outcomes", wins.to_string(), vec![of_moves("losses"), last, winning])
        }
        Answer::Value(value) => {
            let reaches = format!(
                "(fun {from} v₀ h₀ h₁ h₂ => Induction.via (reaches {one} v₀ h₀ h₁ h₂) {paired})"
            );
            (
                "values",
                value.to_string(),
                vec![format!("(fun {from} => natural {one})"), of_moves("differs"), reaches],
            )
        }
    };
    steps.splice(0..0, [ends, of_moves("stays")]);
    let (file, last) = match (&statement.formula, &plan.answer) {
        (Answer::Wins(_), Answer::Wins(_)) => {
            ("Induction", "Induction.outcome_of_outcome all₀ covered₀.2")
        }
        (Answer::Wins(_), Answer::Value(_)) => {
            ("Mex", "Induction.outcome_of_value (fun _ => id) all₀ covered₀.2")
        }
        (Answer::Value(_), _) => ("Mex", "Induction.value_of_value all₀ covered₀.2"),
    };
    let text = format!(
        "theorem proof : Claim := fun {typed} domain₀ =>
  have covered₀ := covers {typed} domain₀
  have all₀ := {lemma}_by_induction {} ({}) ({})
    {}
    {} covered₀.1
  {last}
",
        statement.game(),
        statement.function(&plan.inside),
        statement.function(answer),
        joined(steps, "\n    "),
        tuple(&statement.start),
    );
    Proof { needs: vec!["Induction", file], text, is_native: false }
}

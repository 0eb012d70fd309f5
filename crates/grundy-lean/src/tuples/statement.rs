//! What a theorem on tuples says, as Lean definitions.

use grundy_core::Convention;
use grundy_formula::Expr;
use grundy_proof::{ItemMove, Itemwise, Piece, Total, Tuples};

use crate::names::Names;
use crate::options::Yields;
use crate::print::{integers, joined};
use crate::splits::is_list;
use crate::statement::Answer;
use crate::syntax::{Prop, Relation, Term, variables};
use crate::traversal::Syntax;
use crate::{NoForm, Result, Subject, fitted, no_form};

/// A stretch of the tuple that a move leaves.
pub(super) enum Stretch {
    /// The name of some other items, and the test in the item that they must pass.
    Others(String, Prop),
    Parts,
}

/// The tuple that a move leaves.
pub(super) struct Next {
    pub parts: Vec<Term>,
    pub stretches: Vec<Stretch>,
    pub is_ascending: Option<bool>,
}

pub(crate) struct TupleStatement {
    pub(super) source: Itemwise,
    pub(super) bounds: Tuples,
    pub(super) is_misere: bool,
    pub(super) is_outcome: bool,
    /// The open parameters, with their given values.
    pub(super) parameters: Vec<String>,
    pub(super) given: Vec<i64>,
    pub(super) conditions: Prop,
    /// The names of the tuple, of the item that moves, of those on each side, and of an option.
    pub(super) tuple: String,
    pub(super) item: String,
    pub(super) before: String,
    pub(super) after: String,
    next: String,
    pub(super) options: Yields<Next>,
    /// The formula's folds, each with its term in the item.
    pub(super) folds: Vec<(Total, Term)>,
    formula: Answer,
}

impl TupleStatement {
    pub fn new(subject: &Subject) -> Result<Self> {
        let Some((general, bounds)) =
            subject.theorem.general().and_then(|it| Some((it, it.tuples()?)))
        else {
            return no_form("it is not about tuples");
        };
        let source = general.itemwise().map_err(|why| NoForm(why.to_owned()))?;
        let (open, mut names) = (general.open_parameters(), Names::default());
        let given = |name: &String| {
            subject.signature.parameters.iter().find(|it| it.0 == *name).map(|it| it.1)
        };
        let mut this = Self {
            bounds,
            is_misere: subject.convention == Convention::Misere,
            is_outcome: subject.signature.is_outcome,
            parameters: names.each(&open),
            given: open.iter().filter_map(given).collect(),
            conditions: true.into(),
            tuple: names.fresh(&subject.file.arguments()[0]),
            item: names.fresh(source.item.as_deref().unwrap_or("item")),
            before: names.fresh("before"),
            after: names.fresh("after"),
            next: names.fresh("next"),
            options: Yields::default(),
            folds: Vec::new(),
            formula: Answer::Value(0.into()),
            source,
        };
        let (source, numbers) = (&this.source, this.numbers(&[]));
        let conditions = source.conditions.iter().map(|it| fitted::prop(it, &numbers));
        this.conditions = Prop::all(conditions.collect::<Result<Vec<_>>>()?);
        let moves = source.moves.iter().map(|one| this.translated(one, names.clone()));
        this.options = Yields::each(moves.collect::<Result<Vec<_>>>()?);
        let fold = |(total, term): &(Total, Expr)| Ok((*total, fitted::term(term, &numbers)?));
        this.folds = source.folds.iter().map(fold).collect::<Result<_>>()?;
        this.formula = this.formula_in(&Vec::from_iter(
            this.folds.iter().map(|it| this.folded(it, &this.tuple)),
        ))?;
        Ok(this)
    }

    /// What the numbers of the source stand for.
    pub(super) fn numbers(&self, last: &[Term]) -> Vec<Term> {
        [&[Term::Variable(self.item.clone())], &variables(&self.parameters)[..], last].concat()
    }

    fn translated(&self, one: &ItemMove, mut names: Names) -> Result<Yields<Next>> {
        let counters: Vec<_> =
            one.loops.iter().map(|it| names.fresh(it.name.as_deref().unwrap_or("k"))).collect();
        let numbers = &self.numbers(&variables(&counters));
        let mut next =
            Next { parts: Vec::new(), stretches: Vec::new(), is_ascending: one.is_ascending };
        for piece in &one.pieces {
            next.stretches.push(match piece {
                Piece::Before(keep) => {
                    Stretch::Others(self.before.clone(), fitted::prop(keep, numbers)?)
                }
                Piece::After(keep) => {
                    Stretch::Others(self.after.clone(), fitted::prop(keep, numbers)?)
                }
                Piece::Parts(parts) => {
                    next.parts =
                        parts.iter().map(|it| fitted::term(it, numbers)).collect::<Result<_>>()?;
                    Stretch::Parts
                }
            });
        }
        let guard =
            one.guard.iter().map(|it| fitted::prop(it, numbers)).collect::<Result<Vec<_>>>()?;
        let innermost = Yields::Yield(next).when(Prop::all(guard));
        one.loops.iter().zip(counters).try_rfold(innermost, |body, (it, counter)| {
            Ok(body.over(counter, it.start.into(), fitted::term(&it.end, numbers)?))
        })
    }

    /// The formula, with these for its folds.
    pub(super) fn formula_in(&self, folds: &[Term]) -> Result<Answer> {
        let (formula, numbers) = (&self.source.formula, &self.numbers(folds));
        match self.is_outcome {
            true => fitted::prop(formula, numbers).map(Answer::Wins),
            false => fitted::term(formula, numbers).map(Answer::Value),
        }
    }

    /// A fold over a list. No term holds one, so it is written where a name would be.
    pub(super) fn folded(&self, (total, term): &(Total, Term), list: &str) -> Term {
        let function = match total {
            Total::Xor => "xorOf",
            Total::Sum => "sumOf",
            Total::Max => "maxOf",
        };
        Term::Variable(format!("(Py.{function} (fun {} => {term}) {list})", self.item))
    }

    /// The list that a move leaves.
    pub(super) fn written(&self, next: &Next) -> String {
        let stretch = |stretch: &Stretch| match stretch {
            Stretch::Parts => format!("[{}]", joined(&next.parts, ", ")),
            Stretch::Others(name, keep) if keep.constant() == Some(true) => name.clone(),
            Stretch::Others(name, keep) => format!("{name}.filter (fun {} => {keep})", self.item),
        };
        let whole = joined(next.stretches.iter().map(stretch), " ++ ");
        match next.is_ascending {
            None => whole,
            Some(true) => format!("Py.sorted ({whole})"),
            Some(false) => format!("(Py.sorted ({whole})).reverse"),
        }
    }

    /// The moves of one item, as a relation between the pieces of the tuple and the option.
    pub(super) fn moves_at_a_place(&self) -> String {
        let Self { before, item, after, next, .. } = self;
        format!("fun {before} {item} {after} {next} => {}", self.step())
    }

    fn step(&self) -> Prop {
        self.options.some(&|next| is_list(&self.next, &self.written(next)))
    }

    /// A definition, with the open parameters for its first arguments.
    pub(super) fn applied(&self, name: &str) -> String {
        joined([name].into_iter().chain(self.parameters.iter().map(String::as_str)), " ")
    }

    /// The definitions of the game, which end with `game` itself.
    pub fn rules(&self) -> String {
        let Self { tuple, before, item, after, next, is_misere, .. } = self;
        format!(
            "abbrev Moves{parameters} ({tuple} {next} : List Int) : Prop :=
  ∃ {before} {item} {after}, {tuple} = {before} ++ {item} :: {after} ∧ (
  {})

def game{parameters} : Game (List Int) where
  move := {}
  wonAtEnd := fun _ => {}
",
            self.step().in_lines(),
            self.applied("Moves"),
            Prop::from(*is_misere),
            parameters = integers(&self.parameters),
        )
    }

    pub(super) fn definitions(&self) -> String {
        let (Self { tuple, item, conditions, .. }, Tuples { least_item, least_length, .. }) =
            (self, self.bounds);
        let arguments = format!("{} ({tuple} : List Int)", integers(&self.parameters));
        let mut domain = vec![format!("(∀ {item} ∈ {tuple}, {item} ≥ {least_item})")];
        domain.extend((least_length > 0).then(|| format!("{tuple}.length ≥ {least_length}")));
        domain.extend(conditions.constant().is_none().then(|| format!("({conditions})")));
        let formula = match &self.formula {
            Answer::Wins(wins) => {
                format!("def Formula{arguments} : Prop :=\n  {}\n", wins.in_lines())
            }
            Answer::Value(value) => format!("def formula{arguments} : Int :=\n  {value}\n"),
        };
        format!(
            "{}\ndef Domain{arguments} : Prop :=\n  {}\n\n{formula}",
            self.rules(),
            domain.join(" ∧ ")
        )
    }

    /// A pattern for a proof of the domain, which names `inside₀` and `conditions₀`.
    pub(super) fn domain_pattern(&self) -> &'static str {
        match (self.bounds.least_length > 0, self.conditions.constant().is_none()) {
            (false, false) => "inside₀",
            (true, false) => "⟨inside₀, _⟩",
            (false, true) => "⟨inside₀, conditions₀⟩",
            (true, true) => "⟨inside₀, _, conditions₀⟩",
        }
    }

    pub(super) fn claim(&self) -> String {
        let at = |name| format!("{} {}", self.applied(name), self.tuple);
        let game = if self.parameters.is_empty() {
            "game".to_owned()
        } else {
            format!("({})", self.applied("game"))
        };
        let (position, wins, value) =
            (format!("{game} {}", self.tuple), at("Formula"), at("formula"));
        let right = match self.is_outcome {
            true => format!("({wins} → Wins {position}) ∧ (¬ {wins} → Loses {position})"),
            false => format!("0 ≤ {value} ∧ HasValue {position} ({value}).toNat"),
        };
        format!(
            "∀{} ({} : List Int), {} →\n    {right}",
            integers(&self.parameters),
            self.tuple,
            at("Domain")
        )
    }

    /// The files of the library that the definitions and the claim rely on.
    pub(super) fn needs(&self) -> Vec<&'static str> {
        let mut all = vec!["Game", "Folds"];
        all.extend((!self.is_outcome).then_some("Value"));
        all.extend(self.options.has(&|next| next.is_ascending.is_some()).then_some("Sorted"));
        let mentioned = self.options.some(&|next| {
            let parts = next.parts.iter().cloned().map(|it| it.is(Relation::Equal, 0));
            Prop::All(parts.chain(next.tests().cloned()).collect())
        });
        all.extend(mentioned.node().needs());
        all.extend(self.folds.iter().flat_map(|it| it.1.node().needs()));
        all.extend(match &self.formula {
            Answer::Wins(wins) => wins.node().needs(),
            Answer::Value(value) => value.node().needs(),
        });
        all
    }
}

impl Next {
    /// The tests that other items must pass to be kept.
    pub fn tests(&self) -> impl Iterator<Item = &Prop> {
        self.stretches.iter().filter_map(|stretch| match stretch {
            Stretch::Others(_, keep) if keep.constant() != Some(true) => Some(keep),
            _ => None,
        })
    }
}

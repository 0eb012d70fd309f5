//! Puts a game and a formula to the prover.

use std::sync::Arc;

use grundy_core::{Budget, Convention, Stop};
use grundy_formula::{Expr, Signature};
use grundy_proof::{
    Candidate, Counterexample, Finding, Formula, Periodic, Problem, Prover, Refusal, Region,
    Theorem,
};
use grundy_rules::integer::{
    IntegerRules, NotInteger, Payoff, Shape, specialise_call, specialise_for, specialise_formula,
    specialise_outcome,
};
use grundy_rules::{Datum, Module, RuleFile};
use num_bigint::BigInt;
use num_traits::ToPrimitive;

use super::domain::Domain;
use super::explorer::Explorer;
use super::export::{Export, Proved};
use super::generality::Generality;
use super::theorem::{Statement, Subject, on_line, reason};
use super::truth::Truth;
use super::{games, period};
use crate::game::Position;
use crate::solver::Solver;

/// For a question about `legal` alone.
const STEPS_FOR_LEGAL: u64 = 5_000_000;
/// Where the table says all that was asked, a wider theorem is worth no more than this.
const STEPS_FOR_A_WIDER_THEOREM: u64 = 20_000_000;
const UNFOLLOWED: &str = "Python that is more than arithmetic on integers";

/// What came of trying to prove a formula.
#[derive(Clone, Debug)]
pub(super) enum Proof {
    Proved(Box<Statement>),
    Refuted(Refutation),
    /// More steps might settle it.
    Unfinished,
    /// No more steps would.
    Open(Gap),
}

/// Why a formula is neither proved nor refuted.
#[derive(Clone, Debug)]
pub(super) struct Gap {
    reason: String,
    limit: Option<Stop>,
    /// Whether a theorem about another formula could get round it.
    wants_lemma: bool,
}

#[derive(Clone, Debug)]
pub(super) struct Refutation {
    pub position: Position,
    pub arguments: Vec<Datum>,
    pub truth: Truth,
    /// What a fitted formula would have to give.
    pub number: BigInt,
}

impl Proof {
    pub fn open(reason: impl Into<String>) -> Self {
        Self::Open(Gap { reason: reason.into(), limit: None, wants_lemma: false })
    }

    pub fn statement(&self) -> Option<&Statement> {
        if let Self::Proved(statement) = self { Some(statement) } else { None }
    }

    pub fn wants_lemma(&self) -> bool {
        matches!(self, Self::Unfinished | Self::Open(Gap { wants_lemma: true, .. }))
    }

    /// Why there is no theorem, and the limit that is to blame. `stop` is what ended all work.
    pub fn gap(&self, stop: Option<&Stop>) -> (Option<String>, Option<Stop>) {
        match self {
            Self::Proved(_) | Self::Refuted(_) => (None, None),
            Self::Unfinished => {
                let reason = match stop {
                    Some(Stop::Time) => "the time limit came before the proof was done",
                    _ => "the work ended before the proof was done",
                };
                (Some(reason.to_owned()), stop.cloned())
            }
            Self::Open(gap) => (Some(gap.reason.clone()), gap.limit.clone()),
        }
    }
}

/// An earlier try at a proof, which need not be repeated.
struct Attempt {
    formula: Expr,
    is_outcome: bool,
    steps: u64,
    lemmas: usize,
    proof: Proof,
}

/// The means of proof for one domain. Each is set up when it is first needed.
pub(super) struct Proofs {
    domain: Domain,
    file: Option<Arc<RuleFile>>,
    subject: Subject,
    /// Of the formula's arguments.
    pub shape: Shape,
    listed: Option<Arc<[grundy_rules::Position]>>,
    /// Where a list's counterexamples count. Its family may be too thin for any to.
    filled_family: Option<Region>,
    /// For the widest region first, or why there are none.
    provers: Option<Result<Vec<Prover>, String>>,
    /// What those were set up for, if it is only integers: the narrowest region.
    region: Region,
    generality: Option<Option<Generality>>,
    periodic: Option<Option<Arc<Periodic>>>,
    /// The largest ration that has failed to settle whether there is a period.
    period_steps: u64,
    finite_corner: Option<Option<Vec<i64>>>,
    /// For the values, and for the winner.
    has_no_automaton: [bool; 2],
    attempts: Vec<Attempt>,
    /// How many theorems the provers have been left with.
    lemmas: usize,
}

/// Sets apart the stops that end all of a ration's work.
fn unless_stopped<T>(result: Result<T, Refusal>) -> Result<Result<T, Refusal>, Stop> {
    match result {
        Err(Refusal::Limit(stop @ (Stop::Time | Stop::Interrupted))) => Err(stop),
        ended => Ok(ended),
    }
}

/// The conditions, in Python, for a value to have a shape.
fn lengths(shape: &Shape, name: &str) -> Vec<String> {
    let Shape::Tuple(items) = shape else { return Vec::new() };
    let inner =
        items.iter().zip(0..).flat_map(|(item, index)| lengths(item, &format!("{name}[{index}]")));
    [format!("len({name}) == {}", items.len())].into_iter().chain(inner).collect()
}

impl Proofs {
    pub fn new(domain: &Domain, solver: &Solver) -> Self {
        let file = games::rule_file(&domain.game, &solver.budget().unrationed());
        let subject = Subject {
            convention: solver.convention_of(&domain.game),
            names: domain.names.clone(),
            arguments: domain.names.clone(),
            coordinates: domain.names.clone(),
            parameters: domain.game.parameters().to_vec(),
            lengths: Vec::new(),
            legal: None,
            is_scored: domain.payoff == Payoff::Points,
            has_legal: file.as_ref().is_some_and(|file| file.has_legal()),
        };
        Self {
            domain: domain.clone(),
            file,
            subject,
            shape: Shape::flat(domain.names.len()),
            listed: None,
            filled_family: None,
            provers: None,
            region: Region::of(domain.outer_ranges()),
            generality: None,
            periodic: None,
            period_steps: 0,
            finite_corner: None,
            has_no_automaton: [false; 2],
            attempts: Vec::new(),
            lemmas: 0,
        }
    }

    /// For when the automata themselves are wanted, which a proof by a period would not make.
    pub fn without_periods(self) -> Self {
        Self { periodic: Some(None), ..self }
    }

    /// The numbers at which the rules may change their ways, ascending.
    pub fn constants(&self) -> Vec<i64> {
        let written = self.file.iter().flat_map(|file| file.constants());
        let given = self.subject.parameters.iter().map(|&(_, value)| value.into());
        let mut all: Vec<_> =
            written.chain(given).filter_map(|number| number.magnitude().to_i64()).collect();
        all.sort_unstable();
        all.dedup();
        all
    }

    /// The first of the file's `positions`. There are none if the domain has ranges, or they fail.
    pub fn listed(&mut self) -> Arc<[grundy_rules::Position]> {
        let Domain { game, ranges, .. } = &self.domain;
        let list = || ranges.is_empty().then(|| games::first_listed(game).ok()).flatten();
        self.listed.get_or_insert_with(|| list().unwrap_or_default().into()).clone()
    }

    /// The regions that a file's `positions` may be a sample of, the widest first.
    fn family(&mut self, file: &RuleFile, budget: &Budget) -> Result<Vec<Region>, String> {
        let listed = self.listed();
        let shape = listed.first().and_then(Shape::of).map(|(shape, _)| shape);
        let point = |position| Shape::of(position).filter(|it| Some(&it.0) == shape.as_ref());
        let points: Option<Vec<_>> = listed.iter().map(|it| Some(point(it)?.1)).collect();
        let (Some(points), Some(shape @ Shape::Tuple(arguments))) = (points, &shape) else {
            return Err("the positions are not a fixed number of integers".to_owned());
        };
        let names =
            arguments.iter().zip(&self.domain.names).flat_map(|(shape, name)| shape.names(name));
        self.subject.arguments = names.collect();
        (self.subject.coordinates, self.shape) = (self.subject.arguments.clone(), shape.clone());
        let named = arguments.iter().zip(&self.domain.names);
        self.subject.lengths = named.flat_map(|(shape, name)| lengths(shape, name)).collect();
        let hull = Region::around(&points);
        if *shape == Shape::flat(arguments.len()) {
            self.region = hull.clone();
        }
        let is_filled = self.legal(file, budget).is_ok_and(|legal| {
            let test = |budget: &Budget| {
                unless_stopped(hull.is_filled_by(&points, legal.as_ref(), budget))
            };
            matches!(budget.ration(STEPS_FOR_LEGAL, test), Ok(Some(Ok(true))))
        });
        self.filled_family = is_filled.then(|| hull.clone());
        Ok(vec![hull.opened(), hull])
    }

    fn legal(&self, file: &RuleFile, budget: &Budget) -> Result<Option<IntegerRules>, NotInteger> {
        let shapes = (&self.shape, &Shape::flat(1));
        file.has_legal()
            .then(|| specialise_call(file.module(), "legal", shapes, budget))
            .transpose()
    }

    fn new_provers(&mut self, budget: &Budget) -> Result<Vec<Prover>, String> {
        let file =
            self.file.clone().ok_or("proofs start from a rule file, and this game has none")?;
        let stated = Region::of(self.domain.outer_ranges());
        let mut regions = match &stated.ranges[..] {
            [] => self.family(&file, budget)?,
            _ if self.domain.is_small() => vec![stated.opened()],
            _ => vec![stated.opened(), stated],
        };
        regions.dedup();
        let unfollowed =
            |NotInteger(place)| on_line(file.module(), place.as_ref(), "the rules", UNFOLLOWED);
        let count = self.domain.names.len();
        let whole = if count == file.arguments().len() {
            self.shape.clone()
        } else {
            Shape::flat(file.arguments().len())
        };
        let rules =
            specialise_for(&file, &whole, self.domain.payoff, budget).map_err(unfollowed)?;
        let mut start = None;
        if count != file.arguments().len()
            && file.start_arguments().is_some_and(|names| names.len() == count)
        {
            start = Some(
                specialise_call(file.module(), "start", (&self.shape, &whole), budget)
                    .map_err(unfollowed)?,
            );
            self.subject.coordinates = file.arguments().to_vec();
        }
        let convention = self.subject.convention;
        let prover = |region| {
            Prover::new(Problem { rules: rules.clone(), start: start.clone(), region, convention })
        };
        Ok(regions.into_iter().map(prover).collect())
    }

    pub fn provers(&mut self, budget: &Budget) -> Result<Result<&mut [Prover], String>, Stop> {
        let provers = match self.provers.take() {
            Some(known) => known,
            None => {
                // To the translation, a stop looks like rules that it cannot follow.
                let budget = budget.unrationed();
                let provers = self.new_provers(&budget);
                budget.check().map(|()| provers)?
            }
        };
        Ok(self.provers.insert(provers).as_deref_mut().map_err(|reason| reason.clone()))
    }

    fn generality(&mut self) -> Option<&mut Generality> {
        let listed = self.listed();
        let Self { domain, file, subject, generality, .. } = self;
        generality
            .get_or_insert_with(|| {
                Generality::new(domain, file.as_ref()?, &listed, subject.convention)
            })
            .as_mut()
    }

    /// The general prover knows only wins and losses.
    fn general_prover(&mut self) -> Option<&mut Generality> {
        (self.domain.payoff == Payoff::Winner).then(|| self.generality())?
    }

    /// Whether the rules can be translated, and on a fixed number of integers, are shown to end.
    /// To read rules for the general prover is dear, and of no use on integers that all change.
    pub fn are_possible(&mut self, may_have_fixed_argument: bool, budget: &Budget) -> bool {
        let provers = self.provers(budget).ok().and_then(Result::ok).unwrap_or_default();
        provers.iter_mut().any(|prover| prover.prepare(budget).is_ok()) || {
            let region = self.region.clone();
            self.general_prover().is_some_and(|it| {
                (it.has_tuples() || may_have_fixed_argument) && it.is_promising(&region, budget)
            })
        }
    }

    /// The period of a game on one heap. `self.periodic` stays `None` while more steps might find it.
    fn periodic(&mut self, steps: u64, solver: &mut Solver) -> Result<Option<Arc<Periodic>>, Stop> {
        let is_one_heap = matches!(self.domain.ranges[..], [(0.., _)]);
        let has_values =
            self.subject.convention == Convention::Normal && self.domain.payoff == Payoff::Winner;
        if !is_one_heap || !has_values {
            self.periodic = Some(None);
        } else if self.periodic.is_none() && steps > self.period_steps {
            let found =
                solver.rationed(steps, |solver| games::period(&self.domain.game, solver))?;
            let found = found.or((steps == self.most_steps()).then_some(None));
            (self.periodic, self.period_steps) = (found.map(|found| found.map(Arc::new)), steps);
        }
        Ok(self.periodic.clone().flatten())
    }

    fn by_period(&self, periodic: &Periodic) -> Theorem {
        Theorem::by_period(Region::of(self.domain.outer_ranges()).opened(), periodic)
    }

    fn proved(&mut self, theorem: Theorem, budget: &Budget) -> Proof {
        if self.subject.has_legal && self.subject.legal.is_none() && !self.region.ranges.is_empty()
        {
            let domain = self.domain.clone();
            self.subject.legal = self.generality().and_then(|it| it.legal(&domain, budget));
        }
        self.lemmas += usize::from(theorem.solved().is_some() || theorem.leads().is_some());
        Proof::Proved(Statement::new(theorem, &self.subject).into())
    }

    /// A theorem that was proved here, with what it is about.
    pub fn export(&self, statement: &Statement, formula: Proved, signature: &Signature) -> Export {
        Export {
            title: self.domain.to_string(),
            file: self.file.clone(),
            convention: self.subject.convention,
            payoff: self.domain.payoff,
            statement: statement.clone(),
            formula,
            signature: signature.clone(),
            shape: self.shape.clone(),
            periodic: self.periodic.clone().flatten(),
        }
    }

    fn refutation(
        &self,
        Counterexample { point, truth }: &Counterexample,
        is_outcome: bool,
    ) -> Option<Refutation> {
        let (game, whole) = (&self.domain.game, self.shape.position(point));
        let arguments = whole.arguments();
        let position = if self.domain.ranges.is_empty() {
            self.filled_family.as_ref().filter(|region| region.contains(point))?;
            games::rule_file_position(game, whole)
        } else {
            self.domain.contains(point).then(|| games::position_at(game, point))?.ok()??
        };
        let (number, truth) = (truth.clone(), Truth::proved(truth, self.domain.payoff, is_outcome));
        Some(Refutation { position, arguments, truth, number })
    }

    fn wrong_elsewhere(&self, point: &[BigInt]) -> String {
        let domain = if self.domain.ranges.is_empty() {
            "may be outside the family that `positions` samples"
        } else {
            "is outside the ranges"
        };
        format!("the formula is wrong at {}, which {domain}", self.shape.position(point))
    }

    fn judged(
        &mut self,
        finding: Option<Result<Finding, Refusal>>,
        is_outcome: bool,
        budget: &Budget,
    ) -> Proof {
        match finding {
            None => Proof::Unfinished,
            Some(Ok(Finding::Proved(theorem))) => self.proved(theorem, budget),
            Some(Ok(Finding::Refuted(wrong))) => self
                .refutation(&wrong, is_outcome)
                .map_or_else(|| Proof::open(self.wrong_elsewhere(&wrong.point)), Proof::Refuted),
            Some(Err(refusal)) => Proof::Open(Gap {
                reason: reason(&refusal, self.file.as_deref().map(RuleFile::module)),
                limit: matches!(refusal, Refusal::Limit(Stop::Memory)).then_some(Stop::Memory),
                wants_lemma: matches!(refusal, Refusal::Limit(_) | Refusal::Weak(_)),
            }),
        }
    }

    fn most_steps(&self) -> u64 {
        let is_thin_list = self.domain.ranges.is_empty() && self.filled_family.is_none();
        if self.domain.is_small() || is_thin_list { STEPS_FOR_A_WIDER_THEOREM } else { u64::MAX }
    }

    /// Tries the period, and then each region. The regions share the steps.
    fn prove(
        &mut self,
        candidate: Candidate,
        is_outcome: bool,
        steps: u64,
        solver: &mut Solver,
    ) -> Result<Proof, Stop> {
        let budget = &solver.budget().clone();
        let most = self.most_steps();
        let (steps, mut proof) = (steps.min(most), None);
        if let Some(periodic) = self.periodic(steps, solver)? {
            let (truth, low) = (period::for_target(&periodic, is_outcome), self.domain.ranges[0].0);
            let judge = |budget: &Budget| {
                Ok(match truth.counterexample(candidate, low, is_outcome, budget)? {
                    Some(wrong) => Finding::Refuted(wrong),
                    None => Finding::Proved(self.by_period(&periodic)),
                })
            };
            let finding = budget.ration(steps, |budget| unless_stopped(judge(budget)))?;
            proof = Some(self.judged(finding, is_outcome, budget));
        }
        let mut is_unfinished = self.periodic.is_none() || matches!(proof, Some(Proof::Unfinished));
        let count = match self.provers(budget)? {
            Ok(provers) => provers.len(),
            Err(why) => {
                proof.get_or_insert(Proof::open(why));
                0
            }
        };
        for index in 0..count {
            if let None | Some(Proof::Open(_) | Proof::Unfinished) = &proof
                && let Ok(provers) = self.provers(budget)?
            {
                let prover = &mut provers[index];
                let finding = budget.ration(steps / (count - index) as u64, |budget| {
                    unless_stopped(prover.prove(candidate, is_outcome, budget))
                })?;
                is_unfinished |= finding.is_none();
                proof = Some(self.judged(finding, is_outcome, budget));
            }
        }
        Ok(match proof.expect("every domain has a region") {
            Proof::Open(_) if is_unfinished && steps < most => Proof::Unfinished,
            Proof::Unfinished if steps == most => {
                Proof::open("no short proof was found for positions beyond these")
            }
            proof => proof,
        })
    }

    /// Why nothing can be proved, if that is so. Only a game on one heap can do without a prover.
    fn obstacle(&mut self, budget: &Budget) -> Result<Option<Proof>, Stop> {
        let why = self.provers(budget)?.err();
        Ok(why.filter(|_| self.domain.ranges.len() != 1).map(Proof::open))
    }

    /// Where automata on the position's integers have given no answer, tries the general prover.
    fn or_in_general(
        &mut self,
        proof: Proof,
        claim: (Formula, bool),
        steps: u64,
        budget: &Budget,
    ) -> Result<Proof, Stop> {
        let is_plain = self.subject.parameters.is_empty() && !self.region.ranges.is_empty();
        let region =
            if self.domain.is_small() { self.region.opened() } else { self.region.clone() };
        let has_own_reason = self.shape != Shape::flat(self.domain.names.len());
        let is_worth_trying =
            matches!(proof, Proof::Open(_)) || (matches!(proof, Proof::Unfinished) && !is_plain);
        let generality = is_worth_trying.then(|| self.general_prover()).flatten();
        let Some(generality) = generality.filter(|it| it.has_tuples() || !region.ranges.is_empty())
        else {
            return Ok(proof);
        };
        let is_only_way = generality.has_tuples() && !has_own_reason;
        Ok(match generality.prove(claim, &region, steps, budget)? {
            Some(Ok(theorem)) => self.proved(theorem, budget),
            Some(Err(refusal)) if is_only_way => {
                Proof::open(reason(&refusal, self.file.as_deref().map(RuleFile::module)))
            }
            Some(Err(_)) => proof,
            None => Proof::Unfinished,
        })
    }

    /// Puts a theorem with parameters as variables in the place of one about their given values.
    pub fn widen(
        &mut self,
        proof: &mut Proof,
        claim: (Formula, bool),
        budget: &Budget,
    ) -> Result<(), Stop> {
        let Some(theorem) = proof.statement().map(|statement| &statement.theorem) else {
            return Ok(());
        };
        let is_flat = self.shape == Shape::flat(self.domain.names.len());
        if theorem.general().is_none()
            && (is_flat && !self.subject.parameters.is_empty())
            && let Some(generality) = self.general_prover()
            && let Some(wider) = generality.for_other_parameters(claim, theorem.region(), budget)?
        {
            *proof = self.proved(wider, budget);
        }
        Ok(())
    }

    /// For the function `f` of a module, and whether that holds Grundy's own helpers.
    pub fn of_function(
        &mut self,
        (module, has_helpers): (&Module, bool),
        is_outcome: bool,
        steps: u64,
        solver: &mut Solver,
    ) -> Result<Proof, Stop> {
        let budget = &solver.budget().clone();
        let specialised = |this: &Self| match is_outcome && this.domain.payoff != Payoff::Winner {
            true => specialise_outcome(module, "f", &this.shape, budget),
            false => specialise_formula(module, &this.shape, has_helpers, budget),
        };
        let proof = match self.obstacle(budget)? {
            Some(open) => open,
            None => match specialised(self) {
                Ok(function) => {
                    self.prove(Candidate::Function(&function), is_outcome, steps, solver)?
                }
                Err(_) => {
                    budget.check().map(|()| Proof::open(format!("the formula has {UNFOLLOWED}")))?
                }
            },
        };
        self.or_in_general(proof, (Formula::Python(module), is_outcome), steps, budget)
    }

    /// The formula over the position's integers alone. A tuple must be of one length.
    fn flattened(&self, formula: &Expr, signature: &Signature) -> Option<Expr> {
        let (true, Shape::Tuple(arguments)) = (signature.has_structure(), &self.shape) else {
            return Some(formula.clone());
        };
        let tuple = arguments.iter().find(|shape| **shape != Shape::Int)?;
        (*tuple == Shape::flat(tuple.arity()))
            .then(|| formula.unrolled(signature, tuple.arity()))?
    }

    /// Asking again costs nothing, unless there are more steps or more theorems to use.
    pub fn of_formula(
        &mut self,
        formula: &Expr,
        signature: &Signature,
        steps: u64,
        solver: &mut Solver,
    ) -> Result<Proof, Stop> {
        let budget = &solver.budget().clone();
        // A search that began before ties were met has a formula of the wrong kind.
        if signature.is_outcome && self.domain.payoff != Payoff::Winner {
            return Ok(Proof::open("the game has draws"));
        }
        let (is_outcome, lemmas) = (signature.is_outcome || signature.has_ties, self.lemmas);
        let stands = |earlier: &&Attempt| {
            (earlier.is_outcome == is_outcome && earlier.formula == *formula)
                && (!earlier.proof.wants_lemma() || earlier.lemmas == lemmas)
                && (!matches!(earlier.proof, Proof::Unfinished) || earlier.steps >= steps)
        };
        if let Some(earlier) = self.attempts.iter().find(stands) {
            return Ok(earlier.proof.clone());
        }
        let parameters: Vec<_> = signature.parameters.iter().map(|(_, value)| *value).collect();
        let proof = match (self.obstacle(budget)?, self.flattened(formula, signature)) {
            (Some(open), _) => open,
            (None, Some(flat)) => {
                self.prove(Candidate::Formula(&flat, &parameters), is_outcome, steps, solver)?
            }
            (None, None) => {
                Proof::open("the formula has a fold that Grundy does not translate into automata")
            }
        };
        let proof =
            self.or_in_general(proof, (Formula::Fitted(formula), is_outcome), steps, budget)?;
        let formula = formula.clone();
        self.attempts.push(Attempt { formula, is_outcome, steps, lemmas, proof: proof.clone() });
        Ok(proof)
    }

    /// A formula that comes with its proof: the table of a period, or else the smallest automaton
    /// that gives the values.
    pub fn learn(
        &mut self,
        signature: &Signature,
        steps: u64,
        solver: &mut Solver,
    ) -> Result<Option<(Expr, Proof)>, Stop> {
        let budget = &solver.budget().clone();
        let (is_outcome, steps) = (signature.is_outcome, steps.min(self.most_steps()));
        if let Some(periodic) = self.periodic(steps, solver)? {
            let formula = period::formula(&period::for_target(&periodic, is_outcome));
            return Ok(Some((formula, self.proved(self.by_period(&periodic), budget))));
        }
        let mut is_unfinished = false;
        if !self.has_no_automaton[usize::from(is_outcome)]
            && let (Ok(provers), false) = (self.provers(budget)?, signature.has_structure())
        {
            let count = provers.len();
            for (index, prover) in provers.iter_mut().enumerate() {
                let learn = |budget: &Budget| unless_stopped(prover.automaton(is_outcome, budget));
                match budget.ration(steps / (count - index) as u64, learn)? {
                    Some(Ok(Some((formula, theorem)))) => {
                        return Ok(Some((formula, self.proved(theorem, budget))));
                    }
                    ended => is_unfinished |= ended.is_none(),
                }
            }
        }
        self.has_no_automaton[usize::from(is_outcome)] =
            !is_unfinished || steps == self.most_steps();
        Ok(None)
    }

    /// Whether [`learn`](Self::learn) might succeed with more steps.
    pub fn might_learn(&self, is_outcome: bool) -> bool {
        self.periodic.is_none() || !self.has_no_automaton[usize::from(is_outcome)]
    }

    /// Whether it is likely to.
    pub fn has_lead(&self) -> bool {
        self.provers.iter().flatten().flatten().any(Prover::has_lead)
    }

    /// The greatest value of each argument, if `legal` leaves only finitely many positions.
    pub fn finite_corner(&mut self, budget: &Budget) -> Result<Option<Vec<i64>>, Stop> {
        if self.finite_corner.is_none() {
            let (region, budget) = (Region::of(self.domain.outer_ranges()), budget.unrationed());
            let file =
                self.file.as_ref().filter(|file| file.arguments().len() == region.ranges.len());
            let corner = file.and_then(|file| self.legal(file, &budget).ok()?).and_then(|legal| {
                let find = |budget: &Budget| unless_stopped(region.finite_corner(&legal, budget));
                budget.ration(STEPS_FOR_LEGAL, find).ok()??.ok()?
            });
            let corner = match corner {
                Some(corner) if self.domain.is_certain_up_to(&corner, &budget)? => Some(corner),
                _ => None,
            };
            budget.check()?;
            self.finite_corner = Some(corner);
        }
        Ok(self.finite_corner.clone().flatten())
    }

    /// A proof, if a formula was right at all that the explorer saw, and that was everything.
    pub fn by_exhaustion(
        &mut self,
        corner: &[i64],
        explorer: &Explorer,
        right: usize,
        budget: &Budget,
    ) -> Option<Proof> {
        let has_seen_all = explorer.is_exhausted
            && !explorer.has_skipped
            && explorer.reach.iter().copied().eq(corner.iter().copied().map(Some));
        let region = Region::of(self.domain.outer_ranges()).opened();
        (has_seen_all && right == explorer.count)
            .then(|| self.proved(Theorem::by_exhaustion(region, right), budget))
    }
}

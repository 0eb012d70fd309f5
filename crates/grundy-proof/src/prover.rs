//! Chooses how to prove a claim: by induction on itself, or by comparing it with values that are
//! proved already.

use std::sync::Arc;

use grundy_core::{Budget, Convention};
use grundy_formula::{Binary, Expr};
use grundy_logic::{Automaton, Logic, Numeration, Set, Var};
use grundy_rules::integer::{Goal, IntegerRules, Payoff};
use hashbrown::HashMap;
use num_bigint::BigInt;
use num_traits::ToPrimitive;

use crate::arena::{Arena, Setting};
use crate::calculator::Calculator;
use crate::claim::{Candidate, Counterexample, Finding, Meaning, in_either_numeration};
use crate::induction::Solved;
use crate::learning::{Learning, MOST_OUTPUTS, Tables};
use crate::negamax::{self, Leads};
use crate::quantity::COUNT_AS_NUMBER;
use crate::refusal::{Inexact, Refusal, Result, rationed};
use crate::sieve::Sieve;
use crate::theorem::{Induction, Method, Origin};
use crate::thin::{Tested, ThinLearning};
use crate::{Region, Theorem, systems};

/// How many positions outside the domain may need a value other than the formula's.
pub(crate) const MOST_PATCHES: usize = 12;
/// Other numerations make larger automata, so base 2 has the tables up to this size to itself.
const BINARY_ALONE: u64 = 4096;

/// A game, and the arguments that claims about it cover.
#[derive(Clone, Debug)]
pub struct Problem {
    /// The rules. If the region has more axes than they have, and there is no `start`, each axis is
    /// a heap of a sum.
    pub rules: IntegerRules,
    /// The position for the arguments, from `specialise_call`, unless they are the position.
    pub start: Option<IntegerRules>,
    /// The arguments.
    pub region: Region,
    /// Who wins when there is no move.
    pub convention: Convention,
}

/// Proves claims about one problem, and keeps what it has proved for the next.
pub struct Prover {
    pub(crate) problem: Problem,
    settings: HashMap<Numeration, Result<Arc<Setting>>>,
    lemmas: Vec<(Arc<Solved>, Origin)>,
    /// The goals for which learning has been tried to the end.
    unlearnable: Vec<Goal>,
    /// Set up when it is first needed, if the game allows it.
    thin: Option<Option<ThinLearning>>,
    /// In place of the lemmas, for a game with ties or points.
    pub(crate) leads: Option<Arc<Leads>>,
}

impl Prover {
    /// No work is done yet.
    pub fn new(problem: Problem) -> Self {
        Self {
            problem,
            settings: HashMap::new(),
            lemmas: Vec::new(),
            unlearnable: Vec::new(),
            thin: None,
            leads: None,
        }
    }

    pub(crate) fn setting(&mut self, logic: &Logic) -> Result<Arc<Setting>> {
        if let Some(known) = self.settings.get(&logic.numeration()) {
            return known.clone();
        }
        let twin = self.settings.get(&Numeration::BINARY).and_then(|it| it.as_deref().ok());
        let setting = Setting::new(logic, &self.problem, twin).map(Arc::new);
        if !matches!(setting, Err(Refusal::Limit(_))) {
            self.settings.insert(logic.numeration(), setting.clone());
        }
        setting
    }

    /// Does the part of every proof that needs no formula, and fails if that does.
    pub fn prepare(&mut self, budget: &Budget) -> Result<()> {
        in_either_numeration(|numeration| self.setting(&Logic::new(numeration, budget)).map(drop))
    }

    /// The proved values that settle who wins, or the Grundy value.
    fn lemmas(&self, is_outcome: bool) -> impl Iterator<Item = &(Arc<Solved>, Origin)> {
        self.lemmas.iter().filter(move |(solved, _)| is_outcome || solved.outcome_under.is_none())
    }

    /// The first of those whose automaton gives what is asked for, and not its mask.
    pub(crate) fn lemma(&self, is_outcome: bool) -> Option<(Arc<Solved>, Origin)> {
        self.lemmas(is_outcome).find(|(solved, _)| is_outcome || !solved.is_masked).cloned()
    }

    /// Proves or refutes a claim about who wins, or about the Grundy value. With ties or points,
    /// it is about the outcome as 1, 0 or -1, or else about the lead.
    pub fn prove(
        &mut self,
        claim: Candidate,
        is_outcome: bool,
        budget: &Budget,
    ) -> Result<Finding> {
        let mut attempt = |numeration| {
            let logic = Logic::new(numeration, budget);
            let setting = self.setting(&logic)?;
            let lemma = self.lemmas(is_outcome).find(|it| it.0.numeration == numeration).cloned();
            match lemma {
                _ if self.problem.rules.payoff != Payoff::Winner => negamax::prove(
                    &logic,
                    (&self.problem, &setting),
                    (claim, is_outcome),
                    &mut self.leads,
                ),
                Some(lemma) => match self.compare(&logic, &setting, claim, lemma, is_outcome) {
                    Err(Refusal::Inexact(Inexact { what: COUNT_AS_NUMBER, .. })) => {
                        self.induce(&logic, &setting, claim, is_outcome)
                    }
                    ended => ended,
                },
                None => self.induce(&logic, &setting, claim, is_outcome),
            }
        };
        match in_either_numeration(&mut attempt) {
            Err(Refusal::Weak(_))
                if let Some((solved, _)) = self.learned(is_outcome, budget)? =>
            {
                let logic = Logic::new(solved.numeration, budget);
                let (setting, lemma) = (self.setting(&logic)?, (solved, Origin::Learned));
                self.compare(&logic, &setting, claim, lemma, is_outcome)
            }
            result => result,
        }
    }

    fn induce(
        &mut self,
        logic: &Logic,
        setting: &Setting,
        claim: Candidate,
        is_outcome: bool,
    ) -> Result<Finding> {
        let (arena, axes, value) = (&setting.arena, &setting.typed, Var::fresh());
        if setting.starts.is_some() {
            // Only to learn which numeration the claim needs.
            claim.graph(logic, &axes.terms(), &setting.stated, &value.into(), is_outcome)?;
            return Err(Refusal::Weak(
                "the formula covers only the positions that `start` gives, and no automaton was found for the rest",
            ));
        }
        let (terms, result) = (axes.terms(), value.into());
        let (graph, is_masked) =
            match claim.graph(logic, &terms, &arena.positions, &result, is_outcome) {
                Err(Refusal::Inexact(Inexact { what: COUNT_AS_NUMBER, .. }))
                    if !is_outcome && logic.numeration().is_base() =>
                {
                    let calculator = Calculator::new(logic, arena.positions.clone());
                    (claim.graph_by(calculator, &terms, &result, Meaning::Mask)?, true)
                }
                graph => (graph?, false),
            };
        let mut solved =
            Solved { is_masked, ..self.candidate(logic, arena, (graph, value), is_outcome) };
        for _ in 0..=MOST_PATCHES {
            let Some(Counterexample { point, truth }) = solved.first_failure(logic)? else {
                let lemma = (Arc::new(solved), Origin::Formula);
                self.lemmas.push(lemma.clone());
                return Ok(Finding::Proved(self.theorem(logic, setting, lemma, true)?));
            };
            if self.problem.region.contains(&point) {
                return Ok(Finding::Refuted(Counterexample { point, truth }));
            }
            let here = axes.only(logic, &point)?;
            let patch = logic.and(&here, &logic.equal(&result, &solved.masked(&truth).into())?)?;
            solved.graph = logic.or(&logic.without(&solved.graph, &here)?, &patch)?;
        }
        Err(Refusal::Weak(
            "play leaves the domain for positions where the formula is wrong, and no automaton was found for those",
        ))
    }

    fn candidate(
        &self,
        logic: &Logic,
        arena: &Arc<Arena>,
        (graph, value): (Set, Var),
        is_outcome: bool,
    ) -> Solved {
        let outcome_under = is_outcome.then_some(self.problem.convention);
        Solved {
            arena: arena.clone(),
            numeration: logic.numeration(),
            graph,
            value,
            outcome_under,
            is_masked: false,
        }
    }

    /// The true values on the stated domain, as a statement about the typed arguments and `value`.
    fn truth(logic: &Logic, setting: &Setting, solved: &Solved, is_outcome: bool) -> Result<Set> {
        let graph = setting.as_typed(logic, &solved.graph)?;
        if !is_outcome {
            return Ok(graph);
        }
        let is_lost = logic.applied(&graph, &[solved.value], &[0.into()])?;
        let outcome = logic.choose(&is_lost, &0.into(), &1.into())?;
        Ok(logic.and(&setting.stated, &logic.equal(&solved.value.into(), &outcome)?)?)
    }

    fn compare(
        &self,
        logic: &Logic,
        setting: &Setting,
        claim: Candidate,
        lemma: (Arc<Solved>, Origin),
        is_outcome: bool,
    ) -> Result<Finding> {
        let truth = Self::truth(logic, setting, &lemma.0, is_outcome)?;
        let is_masked = lemma.0.is_masked && !is_outcome;
        let meaning = if is_masked { Meaning::Mask } else { Meaning::plain(is_outcome) };
        Ok(match claim.first_miss(logic, &setting.typed, (&truth, lemma.0.value), meaning)? {
            Some(Counterexample { point, truth }) if is_masked => {
                let truth = lemma.0.unmasked(truth.into_parts().1).into();
                Finding::Refuted(Counterexample { point, truth })
            }
            Some(counterexample) => Finding::Refuted(counterexample),
            None => Finding::Proved(self.theorem(logic, setting, lemma, false)?),
        })
    }

    fn theorem(
        &self,
        logic: &Logic,
        setting: &Setting,
        (solved, origin): (Arc<Solved>, Origin),
        is_direct: bool,
    ) -> Result<Theorem> {
        let is_closed = setting.starts.is_none()
            && logic.without(&solved.arena.positions, &setting.stated)?.is_empty();
        let induction = Induction { solved, lemma: (!is_direct).then_some(origin), is_closed };
        Ok(Theorem { region: self.problem.region.clone(), method: Method::Induction(induction) })
    }

    /// Proved values for all positions, from an automaton that is learned from tables.
    fn learned(
        &mut self,
        is_outcome: bool,
        budget: &Budget,
    ) -> Result<Option<(Arc<Solved>, Origin)>> {
        if let Some(lemma) = self.lemma(is_outcome) {
            return Ok(Some(lemma));
        } else if self.problem.rules.payoff != Payoff::Winner {
            return Ok(None);
        }
        let logic = in_either_numeration(|numeration| {
            let logic = Logic::new(numeration, budget);
            self.setting(&logic).map(|_| logic)
        })?;
        let arena = self.setting(&logic)?.arena.widened(&logic)?;
        let Problem { rules, convention, .. } = &self.problem;
        let is_sum = arena.moves.axes.floors.len() > rules.arity
            || arena.moves.options.iter().any(|options| options.parts.len() != 1);
        let goal = if is_outcome && !is_sum { Goal::Outcome(*convention) } else { Goal::Grundy };
        if self.unlearnable.contains(&goal) || (is_sum && *convention == Convention::Misere) {
            return Ok(None);
        }
        let mut tables = Tables::new(rules, goal);
        let mut attempts = vec![(Learning::new(&logic, &arena)?, logic.clone(), arena.clone())];
        let mut others = [vec![Numeration::ZECKENDORF], systems::bases(rules)].concat();
        others.retain(|_| logic.numeration() == Numeration::BINARY && !is_sum);
        let mut lacked_steps = false;
        while let Some((size, (learning, logic, arena))) = attempts
            .iter_mut()
            .filter_map(|each| Some((each.0.next_size()?, each)))
            .min_by_key(|each| each.0)
        {
            if size > BINARY_ALONE && !others.is_empty() {
                if goal != Goal::Grundy {
                    let arena = arena.clone();
                    let thin =
                        within_tenths(9, budget, |brief| self.thin_losses(&arena, &others, brief))?;
                    if let Some(Ok(Some(solved))) = thin {
                        self.lemmas.push((solved.into(), Origin::Learned));
                        return Ok(self.lemmas.last().cloned());
                    }
                    lacked_steps |= thin.is_none();
                }
                for numeration in std::mem::take(&mut others) {
                    let arena = within_tenths(3, budget, |brief| {
                        let brief = Logic::new(numeration, brief);
                        self.setting(&brief)?.arena.widened(&brief)
                    })?;
                    lacked_steps |= arena.is_none();
                    if let Some(Ok(arena)) = arena {
                        let logic = Logic::new(numeration, budget);
                        attempts.push((Learning::new(&logic, &arena)?, logic, arena));
                    }
                }
            } else if let Some(automaton) = learning.advance(logic, arena, &mut tables)? {
                // A wrong automaton may explode, and must leave steps for the right one.
                let tested = within_tenths(6, budget, |brief| {
                    let brief = Logic::new(logic.numeration(), brief);
                    let solved = self.as_values(&brief, arena, &automaton, goal != Goal::Grundy)?;
                    Ok((solved.first_failure(&brief)?, solved))
                })?;
                match tested {
                    Some(Ok((None, solved))) => {
                        self.lemmas.push((solved.into(), Origin::Learned));
                        return Ok(self.lemmas.last().cloned());
                    }
                    Some(Ok((Some(wrong), _))) if Learning::is_beyond(&wrong.point) => break,
                    other => lacked_steps |= other.is_none(),
                }
            }
        }
        if let Some(left) = budget.steps_left().filter(|_| lacked_steps) {
            // A larger ration might succeed, so this one counts as used up.
            budget.spend(left)?;
        }
        self.unlearnable.push(goal);
        Ok(None)
    }

    /// Proved outcomes for a binary arena's game, if its losses are few and an automaton gives them.
    fn thin_losses(
        &mut self,
        arena: &Arena,
        others: &[Numeration],
        budget: &Budget,
    ) -> Result<Option<Solved>> {
        if self.thin.is_none() {
            let binary = Logic::new(Numeration::BINARY, budget);
            let usual = [&[Numeration::BINARY], others].concat();
            let sieve = Sieve::new(&binary, arena, self.problem.convention)?;
            self.thin = Some(sieve.map(|sieve| ThinLearning::new(sieve, usual)));
        }
        let Some(mut thin) = self.thin.as_mut().and_then(Option::take) else { return Ok(None) };
        let solved = thin.solve(budget, |losses, brief| self.test_losses(losses, brief));
        self.thin = Some(Some(thin));
        solved
    }

    fn test_losses(&mut self, losses: &Automaton, budget: &Budget) -> Result<Tested> {
        let logic = &Logic::new(losses.numeration(), budget);
        let (arena, value) = (self.setting(logic)?.arena.widened(logic)?, Var::fresh());
        let is_lost = logic.gives(losses, &arena.moves.axes.variables, 1)?;
        let outcome = logic.equal(&value.into(), &logic.choose(&is_lost, &0.into(), &1.into())?)?;
        let graph = logic.and(&arena.positions, &outcome)?;
        let solved = self.candidate(logic, &arena, (graph, value), true);
        let is_right = solved.outcomes_follow(logic)?;
        let failure = if is_right { None } else { solved.first_failure(logic)? };
        Ok((solved, failure))
    }

    fn as_values(
        &self,
        logic: &Logic,
        arena: &Arc<Arena>,
        automaton: &Automaton,
        is_outcome: bool,
    ) -> Result<Solved> {
        let (mut calculator, value) =
            (Calculator::new(logic, arena.positions.clone()), Var::fresh());
        let variables: Vec<_> =
            arena.moves.axes.variables.iter().map(|&variable| variable.into()).collect();
        let output = calculator.output(automaton, &variables)?.term(logic)?;
        let graph = logic.and(&calculator.path, &logic.equal(&value.into(), &output)?)?;
        Ok(self.candidate(logic, arena, (graph, value), is_outcome))
    }

    /// Whether [`automaton`](Self::automaton) has stopped when it seemed to be near its end.
    pub fn has_lead(&self) -> bool {
        self.thin.iter().flatten().any(ThinLearning::has_lead)
    }

    /// The smallest automaton that gives the values, as a formula with its theorem.
    pub fn automaton(
        &mut self,
        is_outcome: bool,
        budget: &Budget,
    ) -> Result<Option<(Expr, Theorem)>> {
        let Some(lemma) = self.learned(is_outcome, budget)? else { return Ok(None) };
        let (logic, value) = (&Logic::new(lemma.0.numeration, budget), lemma.0.value);
        let setting = self.setting(logic)?;
        let truth = Self::truth(logic, &setting, &lemma.0, is_outcome)?;
        let Some(outputs) = logic.values(&value.into(), &truth, MOST_OUTPUTS)? else {
            return Ok(None);
        };
        let case = |output: &BigInt| {
            Ok((
                logic.applied(&truth, &[value], &[output.clone().into()])?,
                output.to_u32().unwrap_or(0),
            ))
        };
        let cases = outputs.iter().map(case).collect::<Result<Vec<_>>>()?;
        let operand = |(axis, &floor): (usize, &i64)| match floor {
            0 => Expr::Number(axis),
            _ => Expr::Number(axis).with(Binary::Subtract, floor),
        };
        let operands = setting.typed.floors.iter().enumerate().map(operand).collect();
        let formula =
            Expr::Automaton(logic.automaton(&cases, &setting.typed.variables)?.into(), operands);
        Ok(
            match self.compare(
                logic,
                &setting,
                Candidate::Formula(&formula, &[]),
                lemma,
                is_outcome,
            )? {
                Finding::Proved(theorem) => Some((formula, theorem)),
                Finding::Refuted(_) => None,
            },
        )
    }
}

/// What `work` gives, unless it needs more than that share of the steps that are left.
fn within_tenths<T>(
    tenths: u64,
    budget: &Budget,
    work: impl FnOnce(&Budget) -> Result<T>,
) -> Result<Option<Result<T>>> {
    rationed(budget.steps_left().map_or(u64::MAX, |left| left / 10 * tenths), budget, work)
}

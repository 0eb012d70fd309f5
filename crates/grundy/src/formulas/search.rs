//! The order in which formulas and proofs are looked for.
//!
//! Each round tries a quick fit, its proof, a lemma, a formula that comes with a proof, and tilings in
//! sectors. From the second round on, a thorough fit follows. What has succeeded, or has failed for
//! good, is not tried again.

use grundy_core::{Budget, Stop};
use grundy_formula::{Depth, Expr};
use grundy_proof::Formula;

use super::domain::Domain;
use super::fitting::{self, Conjecture, STEPS_FOR_A_PROOF};
use super::proofs::{Proof, Proofs};
use super::rations::Round;
use super::study::{Obstacle, Study};
use super::{items, symbolic, vetting};
use crate::solver::Solver;
use crate::target::Target;

/// These two grow with the rounds.
const STEPS_FOR_A_LEMMA: u64 = 2_500_000;
const STEPS_FOR_LEARNING: u64 = 3_000_000;
/// Learning that seems to be near its end has this many rations more, ahead of a thorough fit.
const RATIONS_FOR_A_LEAD: u64 = 3;
/// An automaton is an answer already, so a shorter formula is worth no more than this.
const STEPS_TO_BEAT_AN_AUTOMATON: u64 = 20_000_000;

/// What a search has come up with so far, and where it stands. After a stop, it can go on.
#[derive(Default)]
pub(super) struct Found {
    symbolic: Option<Conjecture>,
    fitted: Option<Conjecture>,
    /// A long formula that is proved: the table of a period, an automaton, or tilings.
    learned: Option<Conjecture>,
    /// Tilings, until they are proved.
    tiled: Option<Conjecture>,
    round: Round,
    has_begun: bool,
    variants: Option<Vec<Study>>,
    /// The last depth at which a formula in the parameters was looked for.
    symbolic_depth: Option<Depth>,
    lemma: Option<Box<Lemma>>,
}

impl Found {
    fn has_fitted_theorem(&self) -> bool {
        self.symbolic.iter().chain(&self.fitted).any(Conjecture::is_proved)
    }

    pub fn has_theorem(&self) -> bool {
        self.has_fitted_theorem() || self.learned.is_some()
    }

    fn proofs(&self) -> impl Iterator<Item = &Proof> {
        self.symbolic.iter().chain(&self.fitted).chain(&self.tiled).map(|it| &it.proof)
    }

    pub fn has_formula(&self) -> bool {
        self.has_theorem() || self.proofs().next().is_some()
    }

    /// A formula that names no parameter may hold for other values all the same.
    pub fn widen(
        &mut self,
        study: &Study,
        proofs: &mut Proofs,
        budget: &Budget,
    ) -> Result<(), Stop> {
        let Some(Conjecture { formula, proof, .. }) = &mut self.fitted else { return Ok(()) };
        proofs.widen(proof, (Formula::Fitted(formula), study.signature.is_outcome), budget)
    }

    /// The formula to give, and an unproved one that it displaces.
    pub fn best(self) -> (Option<Conjecture>, Option<Conjecture>) {
        let (proved, unproved): (Vec<_>, Vec<_>) =
            self.symbolic.into_iter().chain(self.fitted).partition(Conjecture::is_proved);
        match (proved.into_iter().next(), self.learned, unproved.into_iter().next()) {
            (Some(proved), ..) => (Some(proved), None),
            (None, Some(learned), unproved) => (Some(learned), unproved),
            (None, None, unproved) => (unproved.or(self.tiled), None),
        }
    }
}

/// A search for any theorem, with which the prover can then compare other formulas.
pub(super) struct Lemma {
    study: Study,
    found: Found,
    pub is_finished: bool,
}

impl Lemma {
    pub fn new(domain: &Domain, target: Target) -> Self {
        Self {
            study: Study::new(domain.clone(), target),
            found: Found::default(),
            is_finished: false,
        }
    }

    /// Does the search's part of a round.
    pub fn advance(
        &mut self,
        round: Round,
        proofs: &mut Proofs,
        solver: &mut Solver,
    ) -> Result<(), Stop> {
        if self.is_finished {
            return Ok(());
        }
        self.found.round = Round { is_short: false, ..round };
        let work = |solver: &mut Solver| {
            solver.search_one_round(&mut self.study, proofs, Depth::Quick, &mut self.found)
        };
        self.is_finished = match solver.rationed(round.steps(STEPS_FOR_A_LEMMA), work) {
            Ok(is_finished) => is_finished == Some(true),
            Err(stop @ (Stop::Time | Stop::Interrupted)) => return Err(stop),
            Err(_) => true,
        };
        Ok(())
    }
}

struct Search<'a> {
    study: &'a mut Study,
    proofs: &'a mut Proofs,
    found: &'a mut Found,
    solver: &'a mut Solver,
}

impl Solver {
    /// Searches until more steps would change nothing, or the budget ends. At [`Depth::Quick`], any
    /// proof will do, and parameters are not kept as names.
    pub(super) fn search_for_formula(
        &mut self,
        study: &mut Study,
        proofs: &mut Proofs,
        deepest: Depth,
        found: &mut Found,
    ) -> Result<(), Stop> {
        while !self.search_one_round(study, proofs, deepest, found)? {}
        Ok(())
    }

    /// Says whether the search is finished.
    pub(super) fn search_one_round(
        &mut self,
        study: &mut Study,
        proofs: &mut Proofs,
        deepest: Depth,
        found: &mut Found,
    ) -> Result<bool, Stop> {
        let is_finished = Search { study, proofs, found, solver: self }.round(deepest)?;
        found.round = found.round.next();
        if study.obstacle == Some(Obstacle::Draws)
            && let Some(tied) = study.domain.with_ties()
        {
            (*proofs, *found) = (Proofs::new(&tied, self), Found::default());
            *study = Study::new(tied, Target::Outcome);
            return Ok(false);
        }
        Ok(is_finished)
    }
}

impl Search<'_> {
    fn round(&mut self, deepest: Depth) -> Result<bool, Stop> {
        let (is_first, is_thorough) = (self.found.round.number == 0, deepest == Depth::Thorough);
        self.begin(is_thorough)?;
        if self.study.obstacle.is_some() {
            return Ok(true);
        }
        self.fit(Depth::Quick, is_thorough)?;
        if is_first && !self.found.has_theorem() {
            let Self { study, proofs, solver, .. } = self;
            let theorem = match items::theorem(study, proofs, solver)? {
                None => symbolic::theorem_from_small_parameters(study, proofs, solver)?,
                theorem => theorem,
            };
            self.found.fitted = theorem.or(self.found.fitted.take());
        }
        self.seek_lemma()?;
        self.learn()?;
        self.tile()?;
        let has_symbolic_theorem = self.found.symbolic.as_ref().is_some_and(Conjecture::is_proved);
        if has_symbolic_theorem || (self.found.has_theorem() && !is_thorough) {
            return Ok(true);
        } else if is_thorough && is_first {
            return Ok(false);
        } else if is_thorough {
            self.fit(Depth::Thorough, true)?;
        }
        let lacks_steps = self.found.proofs().any(|proof| matches!(proof, Proof::Unfinished));
        Ok(self.found.has_theorem() || !(lacks_steps || self.found.round.is_short))
    }

    fn begin(&mut self, may_change_target: bool) -> Result<(), Stop> {
        let Self { study, proofs, found, solver } = self;
        // Where `legal` leaves few positions, a proof may want them all.
        if !found.has_begun
            && let Some(symmetry) = study.domain.symmetry(solver)
            && proofs.finite_corner(solver.budget())?.is_none()
        {
            study.explorer.symmetry = Some(symmetry);
        }
        if !found.has_theorem() && found.fitted.is_none() {
            found.fitted = fitting::proved_at_once(study, proofs, &mut found.round, solver)?;
        }
        if !found.has_begun && found.fitted.is_none() {
            fitting::begin(study, solver)?;
            if study.obstacle == Some(Obstacle::NoValues) && may_change_target {
                let symmetry = study.explorer.symmetry.take();
                **study = Study::new(study.domain.clone(), Target::Outcome);
                study.explorer.symmetry = symmetry;
                fitting::begin(study, solver)?;
            }
        }
        found.has_begun = true;
        Ok(())
    }

    fn fit(&mut self, depth: Depth, keeps_names: bool) -> Result<(), Stop> {
        self.prove()?;
        let Self { study, proofs, found, solver } = self;
        if keeps_names && found.symbolic.is_none() && found.symbolic_depth < Some(depth) {
            let variants = match &mut found.variants {
                Some(variants) => variants,
                none => none.insert(symbolic::study_variants(study, solver)?),
            };
            if !variants.is_empty() {
                found.symbolic = symbolic::conjecture(study, proofs, variants, depth, solver)?;
            }
            found.symbolic_depth = Some(depth);
        }
        if found.symbolic.is_none() && found.fitted.is_none() {
            let mut round = found.round;
            let mut work =
                |solver: &mut Solver| fitting::conjecture(study, proofs, depth, &mut round, solver);
            let grounds = found.learned.as_ref().and_then(|learned| learned.proof.statement());
            found.fitted = match grounds.map(|statement| &statement.theorem) {
                None => work(solver)?,
                Some(theorem) if theorem.is_by_period() && depth == Depth::Thorough => None,
                Some(_) => solver.rationed(STEPS_TO_BEAT_AN_AUTOMATON, work)?.flatten(),
            };
            // Having been short of samples is no reason to go on once there is a formula.
            found.round.is_short |= round.is_short && found.fitted.is_none();
        }
        self.prove()
    }

    /// Gives the round's steps to each proof that might use them, and drops a formula that is wrong.
    fn prove(&mut self) -> Result<(), Stop> {
        let Self { study, proofs, found, solver } = self;
        let steps = found.round.steps(STEPS_FOR_A_PROOF);
        if let Some(symbolic) = found.symbolic.as_mut().filter(|it| it.proof.wants_lemma()) {
            let variants = found.variants.as_deref().unwrap_or_default();
            if !symbolic::prove(symbolic, steps, study, proofs, variants, solver)? {
                (found.symbolic, found.round.is_short) = (None, true);
            }
        }
        Self::prove_or_drop(&mut found.fitted, &mut found.round, study, proofs, solver)
    }

    fn prove_or_drop(
        conjecture: &mut Option<Conjecture>,
        round: &mut Round,
        study: &mut Study,
        proofs: &mut Proofs,
        solver: &mut Solver,
    ) -> Result<(), Stop> {
        let Some(open) = conjecture.as_mut().filter(|it| it.proof.wants_lemma()) else {
            return Ok(());
        };
        let is_wrong = vetting::known_miss(&open.formula, study, solver)?.is_some();
        let steps = round.steps(STEPS_FOR_A_PROOF);
        let mend = || fitting::mended(open.formula.clone(), steps, study, proofs, solver);
        match (!is_wrong).then(mend).transpose()?.flatten() {
            Some(mended) => (open.formula, open.proof) = mended,
            None => (*conjecture, round.is_short) = (None, true),
        }
        Ok(())
    }

    /// Tilings make a long formula, so they are for when nothing else fits.
    fn tile(&mut self) -> Result<(), Stop> {
        let Self { study, proofs, found, solver } = self;
        if found.has_theorem() || found.symbolic.is_some() || found.fitted.is_some() {
            found.tiled = None;
            return Ok(());
        }
        Self::prove_or_drop(&mut found.tiled, &mut found.round, study, proofs, solver)?;
        if found.tiled.is_none() && study.domain.ranges.len() > 1 {
            let round = &mut found.round;
            found.tiled = fitting::conjecture(study, proofs, Depth::Sectors, round, solver)?;
        }
        found.learned = found.tiled.take_if(|tiled| tiled.is_proved());
        Ok(())
    }

    /// Who wins a split depends on the Grundy values of its parts, and who wins on points on the lead.
    fn seek_lemma(&mut self) -> Result<(), Stop> {
        let Self { study, proofs, found, solver } = self;
        let fuller = solver.attainable_target(&study.domain.game, Target::Grundy);
        if found.has_theorem()
            || !found.proofs().any(Proof::wants_lemma)
            || study.target() != Target::Outcome
            || fuller == Target::Outcome
        {
            return Ok(());
        }
        let lemma = found.lemma.get_or_insert_with(|| Lemma::new(&study.domain, fuller).into());
        lemma.advance(found.round, proofs, solver)?;
        found.round.is_short |= !lemma.is_finished;
        self.prove()
    }

    fn learn(&mut self) -> Result<(), Stop> {
        let Self { study, proofs, found, solver } = self;
        if found.has_theorem() {
            return Ok(());
        }
        let steps = found.round.steps(STEPS_FOR_LEARNING);
        let mut learned = proofs.learn(&study.signature, steps, solver)?;
        if learned.is_none() && found.round.number > 0 && proofs.has_lead() {
            learned = proofs.learn(&study.signature, RATIONS_FOR_A_LEAD * steps, solver)?;
        }
        let known = study.rows.len();
        let conjecture =
            |(formula, proof): (Expr, _)| Conjecture::new(formula, known, known, proof);
        found.learned = learned.map(conjecture);
        // With a formula in hand, an automaton alone is not worth a third round.
        found.round.is_short |= proofs.might_learn(study.signature.is_outcome)
            && (found.round.number == 0 || !found.has_formula());
        self.prove()
    }
}

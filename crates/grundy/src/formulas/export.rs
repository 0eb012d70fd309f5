//! A theorem, kept so that it can be written as a Lean proof.

use std::fmt;
use std::sync::Arc;

use grundy_core::{Budget, Convention, Stop};
use grundy_formula::{Expr, Signature};
use grundy_lean::Subject;
use grundy_proof::{Formula, Periodic};
use grundy_rules::integer::{Payoff, Shape};
use grundy_rules::{Module, RuleFile};

use super::theorem::{Statement, Theorem};

/// Why there is no Lean proof.
#[derive(Clone, Debug, thiserror::Error)]
#[non_exhaustive]
pub enum NoLeanForm {
    /// There is no theorem to export.
    #[error("only a formula that is proved has a Lean form")]
    Unproved,
    /// The theorem is of a kind that is not exported, for this reason.
    #[error("the theorem has no Lean form yet: {0}")]
    Unsupported(String),
    /// The time ran out, or the work was interrupted.
    #[error(transparent)]
    Stopped(Stop),
}

#[derive(Clone)]
pub(super) enum Proved {
    Fitted(Expr),
    Python(Module),
}

/// A theorem with all that it is about.
#[derive(Clone)]
pub(super) struct Export {
    pub title: String,
    /// A game that was proved by its period may have none.
    pub file: Option<Arc<RuleFile>>,
    pub convention: Convention,
    pub payoff: Payoff,
    pub statement: Statement,
    pub formula: Proved,
    pub signature: Signature,
    pub shape: Shape,
    pub periodic: Option<Arc<Periodic>>,
}

/// The theorem's automata are large, and name their variables anew in each run.
impl fmt::Debug for Export {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.debug_struct("Export").field("title", &self.title).finish_non_exhaustive()
    }
}

impl Export {
    /// Or else why it cannot be put in Lean.
    fn subject(&self) -> Result<Subject<'_>, &'static str> {
        if self.payoff != Payoff::Winner {
            return Err("the game has ties or points");
        }
        Ok(Subject {
            title: &self.title,
            file: self.file.as_ref().ok_or("the game has no rule file")?,
            convention: self.convention,
            theorem: &self.statement.theorem,
            formula: match &self.formula {
                Proved::Fitted(formula) => Formula::Fitted(formula),
                Proved::Python(module) => Formula::Python(module),
            },
            signature: &self.signature,
            shape: &self.shape,
            periodic: self.periodic.as_deref(),
        })
    }

    /// The theorem as data, with the rules that it is about.
    pub fn theorem(&self) -> Theorem {
        let relation = |subject| grundy_lean::move_relation(&subject, &Budget::default()).ok();
        Theorem {
            rules_digest: self.file.as_deref().map(grundy_lean::digest),
            move_relation: self.subject().ok().and_then(relation),
            ..self.statement.data.clone()
        }
    }

    pub fn lean(this: Option<&Self>, budget: &Budget) -> Result<String, NoLeanForm> {
        let subject = this.ok_or(NoLeanForm::Unproved)?.subject();
        let subject = subject.map_err(|reason| NoLeanForm::Unsupported(reason.into()))?;
        grundy_lean::export(&subject, budget).map_err(|reason| {
            budget.check().map_or_else(NoLeanForm::Stopped, |()| NoLeanForm::Unsupported(reason.0))
        })
    }
}

//! What is known about a position, and what follows for a sum.

use crate::{Nimber, Outcome, Points};

/// Knowledge of a position, from complete to none.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Value {
    /// The position equals this Nim heap under normal play.
    Nimber(Nimber),
    /// It equals no Nim heap, because play can cycle. These are the values that one move reaches
    /// (C. A. B. Smith, "Graphs and composite games", 1966).
    Loopy(Vec<Nimber>),
    /// In a scored game, which joins no sum: by how much the player to move ends ahead.
    Lead(Points),
    /// Only who wins when it is played alone.
    Outcome(Outcome),
    /// Nothing.
    Unknown,
}

impl Value {
    /// Who wins the position alone.
    pub fn outcome(&self) -> Option<Outcome> {
        match self {
            Self::Nimber(value) => Some(Outcome::win_if(!value.is_zero())),
            Self::Loopy(exits) if exits.contains(&Nimber::ZERO) => Some(Outcome::Win),
            Self::Loopy(_) => Some(Outcome::Draw),
            Self::Lead(lead) => Some(lead.outcome()),
            Self::Outcome(outcome) => Some(*outcome),
            Self::Unknown => None,
        }
    }

    /// The Grundy value, where there is one and it is known.
    pub fn nimber(&self) -> Option<&Nimber> {
        match self {
            Self::Nimber(value) => Some(value),
            _ => None,
        }
    }

    /// The lead, in a scored game.
    pub fn lead(&self) -> Option<&Points> {
        match self {
            Self::Lead(lead) => Some(lead),
            _ => None,
        }
    }

    /// Whether this is enough to add the position to any other.
    pub fn is_complete(&self) -> bool {
        matches!(self, Self::Nimber(_) | Self::Loopy(_))
    }

    /// What follows for a sum under normal play.
    ///
    /// ```
    /// use grundy_core::{Outcome, Value};
    ///
    /// let (three, won) = (Value::Nimber(3u32.into()), Value::Outcome(Outcome::Win));
    /// assert_eq!(Value::sum([&three, &won, &three]), won);
    /// assert_eq!(Value::sum([&three, &won]), Value::Unknown);
    /// ```
    pub fn sum<'a>(values: impl IntoIterator<Item = &'a Self>) -> Self {
        let mut total = Nimber::ZERO;
        let mut others = Vec::new();
        for value in values {
            match value {
                Self::Nimber(nimber) => total ^= nimber,
                other => others.push(other),
            }
        }
        match others[..] {
            [] => Self::Nimber(total),
            [only] if total.is_zero() => only.clone(),
            [Self::Loopy(exits)] => Self::Loopy(exits.iter().map(|exit| exit ^ &total).collect()),
            _ if others.iter().all(|other| other.is_complete()) => Self::Loopy(Vec::new()),
            _ => Self::Unknown,
        }
    }
}

//! The methods for sums under misère play, where Grundy values do not add.

mod heaps;
mod nim;
mod pieces;
mod quotient;
mod tame;

use grundy_core::misere::{GenusSearch, HeapQuotient, MisereSearch, TameHeaps};
use grundy_core::{Budget, Flow, Nimber, Stop};
use hashbrown::HashMap;

pub(crate) use self::heaps::Numbered;
pub(crate) use self::nim::{as_nim, nim_heaps, nim_steps};
use self::pieces::InPieces;
use super::{Analysis, Derivation, Evaluation};
use crate::basis::Basis;
use crate::game::{Component, Game, Position, Visit};

/// What misère methods need to know of normal play, for the games that play as Nim heaps.
pub(crate) trait NormalPlay {
    fn value(&mut self, component: &Component, budget: &Budget) -> Result<Evaluation, Stop>;

    fn moves_to(&mut self, from: &Component, value: &Nimber, budget: &Budget, visit: Visit)
    -> Flow;
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum MisereMethod {
    TameHeaps,
    Quotient,
    Search,
    Genus,
}

impl MisereMethod {
    /// Each by name, in the order in which they are tried.
    pub const ALL: [(&str, Self); 4] = [
        ("tame heaps", Self::TameHeaps),
        ("misère quotient", Self::Quotient),
        ("misère search", Self::Search),
        ("genus", Self::Genus),
    ];
}

/// What the methods have found out. They share it, since the genus builds on tame heaps.
#[derive(Default)]
pub(crate) struct Misere {
    tame_heaps: HashMap<Game, TameHeaps<Numbered>>,
    /// By the games of a sum, in order of name.
    quotients: HashMap<Vec<Game>, HeapQuotient<Numbered>>,
    genus: GenusSearch<Component>,
    search: MisereSearch<Component>,
}

impl Misere {
    /// Decides a sum of games that have no verdicts, or gives `None` if `method` does not suit it.
    /// After a stop it can go on.
    pub fn attempt(
        &mut self,
        method: MisereMethod,
        position: &Position,
        normal: &mut dyn NormalPlay,
        budget: &Budget,
    ) -> Result<Option<Analysis>, Stop> {
        match method {
            MisereMethod::TameHeaps => self.by_tame_heaps(position, normal, budget),
            MisereMethod::Quotient => self.by_quotient(position, budget),
            MisereMethod::Genus => self.by_genus(position, normal, budget),
            MisereMethod::Search if position.is_too_large_to_search(budget) => Ok(None),
            MisereMethod::Search => {
                let pieces = InPieces::of(&position.components, budget)?;
                let outcome =
                    self.search.solve(&InPieces, Component::magnitude, &pieces, budget)?;
                Ok(Some(Analysis::of(outcome, Basis::Computed, Derivation::Search)))
            }
        }
    }

    /// Frees the memory of a method that has failed.
    pub fn forget(&mut self, method: MisereMethod, budget: &Budget) {
        match method {
            MisereMethod::TameHeaps => self.tame_heaps.clear(),
            MisereMethod::Quotient => {
                self.quotients.values_mut().for_each(|known| known.shrink(budget));
            }
            MisereMethod::Search => self.search = MisereSearch::default(),
            MisereMethod::Genus => self.genus = GenusSearch::default(),
        }
    }
}

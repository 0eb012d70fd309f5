//! Why rules have no faster form.

use std::fmt;

use grundy_core::Budget;

use super::{Shape, heap_game, specialise};
use crate::ir::Span;
use crate::{Module, RuleFile};

/// What keeps rules from being compiled, or from being recognised as a heap or placement game. It
/// prints as a clause that names and quotes the line.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Obstacle {
    /// The number of the line, from 1.
    pub line: usize,
    /// That line's text.
    pub text: String,
    /// What is in the way, as a clause.
    pub reason: &'static str,
}

/// An obstacle, while its place is still being found.
#[derive(Clone, Debug)]
pub(crate) struct Refusal {
    pub place: Option<Span>,
    pub reason: &'static str,
}

impl Refusal {
    pub const fn because(reason: &'static str) -> Self {
        Self { place: None, reason }
    }

    /// Keeps the innermost place.
    pub fn at(mut self, span: &Span) -> Self {
        self.place.get_or_insert_with(|| span.clone());
        self
    }

    pub fn in_file(self, file: &Module, otherwise: &Span) -> Obstacle {
        let (line, text) = file.line(self.place.as_ref().unwrap_or(otherwise));
        Obstacle { line, text: text.to_owned(), reason: self.reason }
    }
}

impl RuleFile {
    /// Why the interpreter runs positions of this shape, or `None` if they are compiled.
    pub fn why_not_compiled(&self, shape: &Shape, budget: &Budget) -> Option<Obstacle> {
        let refusal = specialise::game(self, shape, budget).err()?;
        Some(refusal.in_file(&self.module, &self.rules.moves.span))
    }

    /// Why the heap engine does not take these rules, or `None` if it does.
    pub fn why_not_a_heap_game(&self, budget: &Budget) -> Option<Obstacle> {
        let refusal = heap_game::of_file(self, budget).err()?;
        Some(refusal.in_file(&self.module, &self.rules.moves.span))
    }
}

impl fmt::Display for Obstacle {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        const LONGEST_QUOTED: usize = 80;
        let Self { line, text, reason } = self;
        let quoted = &text[..text.floor_char_boundary(LONGEST_QUOTED)];
        let rest = if quoted.len() < text.len() { "..." } else { "" };
        write!(formatter, "on line {line}, {reason}: `{quoted}{rest}`")
    }
}

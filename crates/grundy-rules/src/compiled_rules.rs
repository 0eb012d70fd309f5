//! A rule file that runs as native code where it can.

use std::sync::Arc;

use grundy_core::search::{PackedVisit, lending};
use grundy_core::{Budget, Flow, Game, Outcome, Points, Stop};
use smallvec::SmallVec;

#[cfg(feature = "native")]
use crate::flat::Tiers;
use crate::{Position, RuleFile};

/// The same game as a [`RuleFile`], with the same options in the same order. It starts in the
/// interpreter, and compiles the rules once it has been asked enough for that to pay. Without the
/// feature `native` it stays in the interpreter.
///
/// ```
/// use grundy_core::{Budget, Game};
/// use grundy_rules::{CompiledRules, Datum, Position, RuleFile};
///
/// let budget = Budget::default();
/// let source = "def moves(word): return [word[1:], word[:-1]] if word else []";
/// let rules = CompiledRules::new(RuleFile::load("ends.py", source, &[], &budget)?.into());
/// let (word, mut options) = (Position::from_arguments(&[Datum::Text("nim".into())]), Vec::new());
/// let flow = rules.options(&word, &budget, &mut |parts| Ok(options.push(parts[0].to_string())));
/// assert!(grundy_core::finished(flow)?);
/// assert_eq!(options, ["'im'", "'ni'"]);
/// # Ok::<(), grundy_core::Stop>(())
/// ```
pub struct CompiledRules {
    file: Arc<RuleFile>,
    #[cfg(feature = "native")]
    tiers: Option<Arc<Tiers>>,
}

/// The answer of the compiled rules if there is one, and otherwise the interpreter's.
macro_rules! ask {
    ($self:ident.$question:ident($position:expr, $budget:expr)) => {
        ask!(
            $self,
            $position.encoding(),
            $budget,
            &mut (),
            |it, _| it.$question($position.encoding()),
            |_: &mut ()| $self.file.$question($position, $budget)
        )
    };
    ($self:ident, $position:expr, $budget:expr, $state:expr, $compiled:expr, $interpreted:expr) => {{
        #[cfg(feature = "native")]
        if let Some(tiers) = &$self.tiers {
            return tiers.ask((&$self.file, $position, $budget), $state, $compiled, $interpreted);
        }
        $interpreted($state)
    }};
}

impl CompiledRules {
    /// Nothing is compiled yet.
    pub fn new(file: Arc<RuleFile>) -> Self {
        Self {
            file,
            #[cfg(feature = "native")]
            tiers: Some(Arc::default()),
        }
    }

    /// Rules that are never compiled, to compare with.
    pub fn interpreted(file: Arc<RuleFile>) -> Self {
        Self {
            file,
            #[cfg(feature = "native")]
            tiers: None,
        }
    }

    /// The file, which as a [`Game`] always runs in the interpreter.
    pub fn file(&self) -> &Arc<RuleFile> {
        &self.file
    }

    /// The first reason for which the compiler left work to the interpreter, as a clause.
    pub fn obstacle(&self) -> Option<&str> {
        #[cfg(feature = "native")]
        return self.tiers.as_ref()?.obstacle();
        #[cfg(not(feature = "native"))]
        None
    }

    /// As [`RuleFile::is_legal`].
    pub fn is_legal(&self, position: &Position, budget: &Budget) -> Result<bool, Stop> {
        if !self.file.has_legal() {
            return Ok(true);
        }
        ask!(self.is_legal(position, budget))
    }

    /// As [`RuleFile::canonical`].
    pub fn canonical(&self, position: &Position, budget: &Budget) -> Result<Position, Stop> {
        if !self.file.has_canonical() {
            return Ok(position.clone());
        }
        ask!(self.canonical(position, budget))
    }

    /// As [`Game::options`], with the [encodings](Position::encoding) in place of positions.
    pub fn encoded_options(&self, position: &[u8], budget: &Budget, visit: PackedVisit) -> Flow {
        self.visit_moves(position, budget, &mut |_, parts| visit(parts))?
    }

    /// As [`RuleFile::scored_options`], with encodings in place of positions.
    pub fn encoded_scored_options(
        &self,
        position: &[u8],
        budget: &Budget,
        visit: &mut dyn FnMut(&Points, &[&[u8]]) -> Flow,
    ) -> Flow {
        self.visit_moves(position, budget, &mut |points, parts| visit(points, parts))?
    }

    /// As [`RuleFile::scored_options`].
    pub fn scored_options(
        &self,
        position: &Position,
        budget: &Budget,
        visit: &mut dyn FnMut(&Points, &[Position]) -> Flow,
    ) -> Flow {
        self.encoded_scored_options(position.encoding(), budget, &mut |points, parts| {
            let parts = parts.iter().map(|it| Position::from_encoding(it));
            visit(points, &parts.collect::<SmallVec<[_; 4]>>())
        })
    }

    /// It is generic so that a search that needs no points pays for no second call on each move.
    fn visit_moves<V: FnMut(&Points, &[&[u8]]) -> Flow>(
        &self,
        position: &[u8],
        budget: &Budget,
        visit: &mut V,
    ) -> Result<Flow, Stop> {
        let interpreted = |(visited, visit): &mut (usize, &mut V)| {
            let position = Position::from_encoding(position);
            Ok(self.file.scored_options(&position, budget, &mut |points, parts| {
                // Compiled code may have got this far before it bailed.
                if let Some(left) = visited.checked_sub(1) {
                    *visited = left;
                    return Ok(());
                }
                lending(Position::encoding, &mut |parts| visit(points, parts))(parts)
            }))
        };
        ask!(
            self,
            position,
            budget,
            &mut (0, visit),
            |it, (visited, visit)| it.options(position, visited, visit),
            interpreted
        )
    }
}

impl Game for CompiledRules {
    type Position = Position;

    fn options(
        &self,
        position: &Position,
        budget: &Budget,
        visit: &mut impl FnMut(&[Position]) -> Flow,
    ) -> Flow {
        self.encoded_options(position.encoding(), budget, &mut |parts| match parts {
            [only] => visit(&[Position::from_encoding(only)]),
            _ => visit(
                &parts.iter().map(|it| Position::from_encoding(it)).collect::<SmallVec<[_; 4]>>(),
            ),
        })
    }

    fn verdict(&self, position: &Position, budget: &Budget) -> Result<Option<Outcome>, Stop> {
        if !self.file.has_terminal() {
            return Ok(None);
        }
        ask!(self.verdict(position, budget))
    }

    fn footprint(&self, position: &Position) -> usize {
        position.footprint()
    }
}

//! Games whose rules are functions of the host program.

use std::sync::Arc;

use grundy_core::{Budget, Flow, Outcome, Stop};
use grundy_rules::Datum;
use num_bigint::BigInt;

use crate::error::InputError;

/// Offered each rule file before Grundy runs it. If it returns callbacks, they are the game.
pub type Loader =
    Arc<dyn Fn(&RuleText, &Budget) -> Result<Option<Box<dyn Callbacks>>, Stop> + Send + Sync>;

/// A rule file that a question names.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct RuleText<'a> {
    /// Its path, as it was written.
    pub path: &'a str,
    /// What it holds, with any lists that were given after the colon in the place of its own.
    pub source: &'a str,
    /// What it holds without those.
    pub original: &'a str,
    /// The numbers given after the colon.
    pub parameters: &'a [(String, BigInt)],
}

/// Which of a rule file's definitions the [`Callbacks`] have.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Outline {
    /// The names of the values that make a position.
    pub arguments: Vec<String>,
    /// The names of the values that [`Callbacks::start`] takes, if it is defined.
    pub start_arguments: Option<Vec<String>>,
    /// The numbers that can be set after a colon, with their present values.
    pub parameters: Vec<(String, BigInt)>,
    /// Whether the player who cannot move wins.
    pub is_misere: bool,
    /// Whether [`Callbacks::terminal`] is defined.
    pub has_terminal: bool,
    /// Whether [`Callbacks::legal`] is defined.
    pub has_legal: bool,
    /// Whether [`Callbacks::positions`] is defined.
    pub has_positions: bool,
    /// Whether [`Callbacks::canonical`] is defined.
    pub has_canonical: bool,
    /// Whether moves earn points. They then come from [`Callbacks::scored_moves`].
    pub is_scored: bool,
}

/// The functions of a rule file, run by the host program: see [`Solver::define`](crate::Solver::define)
/// and [`Loader`]. A position is one [`Datum`] for each argument, and a failure is a [`Stop::Fault`].
/// Such a game is searched position by position.
///
/// ```
/// use grundy::{Callbacks, Datum, Flow, Outline, Solver};
///
/// /// Take one stone or two.
/// struct Few;
///
/// impl Callbacks for Few {
///     fn outline(&self) -> Outline {
///         let mut outline = Outline::default();
///         outline.arguments = vec!["n".into()];
///         outline
///     }
///
///     fn moves(&self, from: &[Datum], visit: &mut dyn FnMut(&[Vec<Datum>]) -> Flow) -> Flow {
///         let [Datum::Int(n)] = from else { return Ok(()) };
///         let left = [n - 1u32, n - 2u32].into_iter().filter(|left| *left >= 0.into());
///         left.map(Datum::Int).try_for_each(|left| visit(&[vec![left]]))
///     }
/// }
///
/// let mut solver = Solver::default();
/// solver.define("few", Few)?;
/// let position = solver.position("few 11 + nim 1")?;
/// assert_eq!(solver.solve(&position, Default::default())?.grundy, Some(3u32.into()));
/// # Ok::<(), grundy::Error>(())
/// ```
pub trait Callbacks: Send + Sync {
    /// Asked once, when the game is loaded.
    fn outline(&self) -> Outline;

    /// Visits each move, as the independent positions that it leaves.
    fn moves(&self, from: &[Datum], visit: &mut dyn FnMut(&[Vec<Datum>]) -> Flow) -> Flow;

    /// In a game that [is scored](Outline::is_scored), this is asked in place of `moves`. It visits
    /// what each move earns, and the position that it leaves.
    fn scored_moves(
        &self,
        _from: &[Datum],
        _visit: &mut dyn FnMut(BigInt, &[Datum]) -> Flow,
    ) -> Flow {
        Err(InputError::new("a scored game must define `scored_moves`").into_fault().into())
    }

    /// Whether these arguments are a position. Moves to others are dropped.
    fn legal(&self, _position: &[Datum]) -> Result<bool, Stop> {
        Ok(true)
    }

    /// The outcome for the player to move, if the rules end the game here.
    fn terminal(&self, _position: &[Datum]) -> Result<Option<Outcome>, Stop> {
        Ok(None)
    }

    /// One representative of the position's symmetric forms.
    fn canonical(&self, position: &[Datum]) -> Result<Vec<Datum>, Stop> {
        Ok(position.to_vec())
    }

    /// The position for what a user types.
    fn start(&self, typed: &[Datum]) -> Result<Vec<Datum>, Stop> {
        Ok(typed.to_vec())
    }

    /// Visits what to tabulate when no ranges are given, small first.
    fn positions(&self, _visit: &mut dyn FnMut(&[Datum]) -> Flow) -> Flow {
        Ok(())
    }
}

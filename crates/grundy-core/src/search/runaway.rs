//! What a search says when play seems never to end.

use crate::{Budget, Game, Stop};

/// A chain that fills the memory at this depth is blamed on the rules, not on the game's size.
const SUSPICIOUS_DEPTH: usize = 10_000;

/// The stop for a chain of `depth` moves, of which these are the first and last positions.
pub fn runaway(first: &[String], last: &[String], depth: usize) -> Stop {
    let shortened = |position: &String| match position.char_indices().nth(80) {
        Some((end, _)) => format!("{}...", &position[..end]),
        None => position.clone(),
    };
    let chain: Vec<_> = first
        .iter()
        .map(shortened)
        .chain(["...".to_owned()])
        .chain(last.iter().map(shortened))
        .collect();
    let text = format!(
        "play has gone on for {depth} moves without ending:\n     {}\n\
         Is a condition such as `n >= k` missing? If games really are this long, raise the memory limit",
        chain.join("\n  -> ")
    );
    Stop::Endless(text.into())
}

/// Watches the depth of a depth-first search.
pub(super) struct DepthGuard(Option<usize>);

impl DepthGuard {
    pub fn new<G: Game>(game: &G, root: &[G::Position], budget: &Budget) -> Self {
        Self(
            root.iter()
                .filter_map(|part| game.depth_limit(part, budget))
                .reduce(usize::saturating_add),
        )
    }

    /// Fails as the memory would, for [`blame`](Self::blame) to explain.
    pub fn check(&self, depth: usize) -> Result<(), Stop> {
        if self.0.is_some_and(|limit| depth > limit) { Err(Stop::Memory) } else { Ok(()) }
    }

    /// Shows the chain, if its length is what stopped the search.
    pub fn blame<T>(&self, stop: Stop, path: &[T], describe: impl Fn(&T) -> String) -> Stop {
        const SHOWN: usize = 4;
        let is_deep =
            self.0.is_some_and(|limit| path.len() > limit.clamp(2 * SHOWN, SUSPICIOUS_DEPTH));
        if !matches!(stop, Stop::Memory) || !is_deep {
            return stop;
        }
        let [first, last] = [&path[..SHOWN], &path[path.len() - SHOWN..]]
            .map(|part| part.iter().map(&describe).collect::<Vec<_>>());
        runaway(&first, &last, path.len())
    }
}

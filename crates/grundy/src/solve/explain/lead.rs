//! A scored position's lead, from its options.

use std::cmp::Reverse;

use grundy_core::Budget;

use crate::game::Position;
use crate::planner::Planner;

const MOST_OPTIONS: usize = 10_000;
const MOST_SHOWN: usize = 20;

/// Lists the moves from the best down, unless there are too many to look at.
pub(super) fn explain(
    position: &Position,
    planner: &mut Planner,
    budget: &Budget,
) -> Option<String> {
    let steps = position.first_steps(MOST_OPTIONS + 1, budget).ok()?;
    (steps.len() <= MOST_OPTIONS).then_some(())?;
    let mut moves = Vec::new();
    for step in &steps {
        let theirs = planner.lead(&position.after(step), budget).ok()?;
        moves.push((&step.points - &theirs, theirs, step));
    }
    moves.sort_by_cached_key(|(lead, ..)| Reverse(lead.clone()));
    let Some((best, ..)) = moves.first() else {
        return Some("There is no move, so the lead is 0.".to_owned());
    };
    let mut lines =
        vec!["A move is worth its points, less the opponent's lead in what it leaves:".to_owned()];
    for (lead, theirs, step) in moves.iter().take(MOST_SHOWN) {
        let theirs = Some(theirs.to_string())
            .filter(|text| !text.starts_with('-'))
            .unwrap_or_else(|| format!("({theirs})"));
        let difference = format!("{} - {theirs}", step.points);
        lines.push(format!("  {difference:>10} = {lead:<4}  {}", position.after(step)));
    }
    if moves.len() > MOST_SHOWN {
        lines.push(format!("  and {} more, none of them better", moves.len() - MOST_SHOWN));
    }
    lines.push(format!("The most is {best}, and that is this position's lead."));
    Some(lines.join("\n"))
}

//! One position's value, from its options.

use std::collections::BTreeMap;

use grundy_core::{Budget, Halt, Nimber, Value, finished};

use crate::game::{Component, Position};
use crate::methods::Effort;
use crate::planner::Planner;

const MOST_OPTIONS: usize = 10_000;
const MOST_VALUES_SHOWN: usize = 40;

/// Lists an option for each value that one move reaches, unless there are too many to look at.
pub(super) fn explain(
    component: &Component,
    value: &Value,
    planner: &mut Planner,
    budget: &Budget,
) -> Option<String> {
    let (rules, methods) = (component.rules(), planner.methods(&component.game));
    let mut examples: BTreeMap<Option<Nimber>, (Position, usize)> = BTreeMap::new();
    let mut count = 0;
    let flow = rules.options(&component.state, budget, &mut |parts| {
        count += 1;
        let option = methods.value_of_sum(parts, Effort::Slight, budget)?;
        if count > MOST_OPTIONS || !option.is_complete() {
            return Err(Halt::Enough);
        }
        let example = || (Position::of(&component.game, parts.to_vec()), 0);
        examples.entry(option.nimber().cloned()).or_insert_with(example).1 += 1;
        Ok(())
    });
    if !value.is_complete() || !finished(flow).ok()? {
        return None;
    }
    if count == 0 {
        return Some("There is no move, so the value is 0.".to_owned());
    }
    let mut lines = vec!["The options, by value:".to_owned()];
    for (option, (example, count)) in examples.iter().take(MOST_VALUES_SHOWN) {
        let option = option.as_ref().map_or("none".to_owned(), Nimber::to_string);
        let more = if *count > 1 { format!(" (and {} more)", count - 1) } else { String::new() };
        lines.push(format!("  {option:>4}  {example}{more}"));
    }
    if examples.len() > MOST_VALUES_SHOWN {
        lines.push(format!("  and {} larger values", examples.len() - MOST_VALUES_SHOWN));
    }
    lines.push(match value.nimber() {
        Some(mex) => format!("The least value that no option has (their mex) is {mex}, and that is this position's value."),
        None => "Play can cycle here, so this position equals no Nim heap.".to_owned(),
    });
    lines.push(match (examples.contains_key(&Some(Nimber::ZERO)), value.nimber()) {
        (true, _) => "A move to value 0 wins.".to_owned(),
        (false, Some(_)) => "No move reaches value 0, so the player to move loses.".to_owned(),
        (false, None) => "No move reaches value 0, so the best is to keep cycling.".to_owned(),
    });
    Some(lines.join("\n"))
}

//! A table, with what the page needs to draw it and to play from it.

use std::ops::ControlFlow;

use grundy::{Convention, Row, Solver, Table};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::failure::Failure;
use crate::questions::target;

const MOST_POSITIONS: u64 = 50_000;
/// A game's own list of positions may be endless.
const MOST_LISTED: usize = 200;

/// What to draw. The game chooses whatever is left out.
#[derive(Deserialize)]
pub struct Subject {
    game: String,
    ranges: String,
    /// Whether a board is better than a sequence, if the game offers both.
    board: bool,
    values: Option<bool>,
}

pub fn chart(solver: &mut Solver, subject: &Subject) -> Result<Value, Failure> {
    let game = solver.game(&subject.game)?;
    let overviews = game.overviews();
    let overview = if subject.board { overviews.last() } else { overviews.first() };
    let ranges = overview.filter(|_| subject.ranges.trim().is_empty()).unwrap_or(&subject.ranges);
    let table = solver.table(&format!("{game} {ranges}"))?;
    let sizes = table.sizes();
    if sizes.iter().fold(1, |all: u64, &size| all.saturating_mul(size)) > MOST_POSITIONS {
        return Err(Failure::new(format!(
            "a picture on this page holds at most {MOST_POSITIONS} positions; shorten a range"
        )));
    }
    let has_values = solver.has_values(&game) || game.is_scored();
    let is_heap_game = !sizes.is_empty() && solver.period(&game, 0).is_ok();
    let values = has_values
        && subject.values.unwrap_or(sizes.len() <= 1 || is_heap_game || game.is_scored());
    let (mut entries, mut is_cut) = (Vec::new(), false);
    let ended = solver.rows(&table, target(values), |row| {
        is_cut = sizes.is_empty() && entries.len() == MOST_LISTED;
        if is_cut {
            return ControlFlow::Break(());
        }
        entries.push(entry(&table, row));
        ControlFlow::Continue(())
    });
    let stop = match ended {
        Err(error) if entries.is_empty() || !error.is_limit() => return Err(error.into()),
        ended => ended.err().map(Failure::from),
    };
    let axis = |index: usize| {
        let label = |offset: u64| (table.ranges()[index].start() + offset).to_string();
        let labels: Vec<_> = (0..sizes[index]).map(label).collect();
        json!({ "name": table.axes()[index], "labels": labels })
    };
    let starts: Vec<_> =
        table.ranges().iter().map(|range| format!(" {}..", range.start())).collect();
    Ok(json!({
        "game": game.to_string(),
        "ranges": ranges,
        "overviews": overviews,
        "domain": format!("{game}{}", starts.concat()),
        "axes": (0..sizes.len()).map(axis).collect::<Vec<_>>(),
        "misere": solver.convention_of(&game) == Convention::Misere,
        "notes": solver.notes().collect::<Vec<_>>(),
        "has_values": has_values,
        "is_scored": game.is_scored(),
        "has_period": is_heap_game,
        "values": values,
        "entries": entries,
        "is_cut": is_cut,
        "stop": stop,
    }))
}

fn entry(table: &Table, row: &Row) -> Value {
    let offsets = row.point().iter().zip(table.ranges()).map(|(at, range)| at - range.start());
    let mut entry = json!(row);
    entry["offsets"] = offsets.filter_map(|offset| u32::try_from(offset).ok()).collect();
    entry
}

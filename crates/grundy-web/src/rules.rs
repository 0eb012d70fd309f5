//! The rules of a position, in words.

use grundy::{Game, Level, Match, Player, Position, Solver};
use serde_json::{Value, json};

const MOST_GAMES: usize = 12;

/// What a move is in each game of the sum, and who wins.
pub fn rules(position: &Position, solver: &Solver) -> Value {
    let mut games = vec![position.game().clone()];
    for part in position.parts() {
        if games.len() < MOST_GAMES && !games.contains(&part.game) {
            games.push(part.game);
        }
    }
    let rule = |game: &Game| json!({ "game": game.to_string(), "rule": game.rule() });
    json!({
        "games": games.iter().map(rule).collect::<Vec<_>>(),
        "notes": solver.notes().collect::<Vec<_>>(),
        "goal": Match::new(position.clone(), Player::Human, Level::PERFECT, 0).goal(solver),
    })
}

//! A game against the computer. The page sends all of a person's moves each time, so that a link,
//! Undo and a restarted worker need nothing more. What was played before is kept, to save time.

use std::cell::Cell;

use grundy::{Ending, Error, Level, Match, Move, Player, Solver};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::failure::Failure;
use crate::host::{Context, restart_clock};

thread_local! {
    static SESSION: Cell<Option<Session>> = const { Cell::new(None) };
}

/// A moment in a game.
#[derive(Deserialize)]
pub struct Turn {
    setup: Setup,
    moves: Vec<String>,
    /// Whether the computer has answered the last of the moves.
    replied: bool,
}

#[derive(PartialEq, Deserialize)]
struct Setup {
    position: String,
    /// With none, people play both sides.
    level: Option<u8>,
    computer_starts: bool,
    seed: u32,
}

#[derive(Serialize)]
struct Ply {
    player: Player,
    #[serde(flatten)]
    played: Move,
    reason: Option<String>,
    /// The computer's moves have none.
    #[serde(skip)]
    typed: Option<String>,
    #[serde(skip)]
    after: Match,
}

struct Session {
    context: Context,
    setup: Setup,
    solver: Solver,
    start: Match,
    plies: Vec<Ply>,
}

impl Turn {
    /// Everything that the page shows of the game.
    pub fn view(self, context: Context) -> Result<Value, Failure> {
        self.with_session(context, |Session { solver, start, plies, setup, .. }| {
            let game = latest(start, plies);
            let (ending, scene) = (game.ending(solver)?, game.scene(solver)?);
            Ok(json!({
                "position": game.position().to_string(),
                "goal": game.goal(solver),
                "instructions": game.instructions(),
                "to_move": game.to_move(),
                "is_over": ending.is_some(),
                "winner": if let Some(Ending::Won(winner)) = ending { Some(winner) } else { None },
                "review": setup.level.map(|_| game.review(solver)).transpose()?,
                "points": game.points(Player::Human).zip(game.points(Player::Computer)).map(
                    |(human, computer)| json!({ "human": human.to_string(), "computer": computer.to_string() })
                ),
                "scene": scene,
                "plies": plies,
            }))
        })
    }

    pub fn ask(
        self,
        context: Context,
        question: impl FnOnce(&Match, &mut Solver) -> Result<Value, Error>,
    ) -> Result<Value, Failure> {
        self.with_session(context, |Session { solver, start, plies, .. }| {
            question(latest(start, plies), solver)
        })
    }

    fn with_session(
        self,
        context: Context,
        work: impl FnOnce(&mut Session) -> Result<Value, Error>,
    ) -> Result<Value, Failure> {
        let kept =
            SESSION.take().filter(|kept| kept.context == context && kept.setup == self.setup);
        let mut session = kept.map_or_else(|| Session::new(context, self.setup), Ok)?;
        let answer = session.follow(&self.moves, self.replied).and_then(|()| work(&mut session));
        SESSION.set(Some(session));
        Ok(answer?)
    }
}

fn latest<'a>(start: &'a Match, plies: &'a [Ply]) -> &'a Match {
    plies.last().map_or(start, |ply| &ply.after)
}

impl Session {
    fn new(context: Context, setup: Setup) -> Result<Self, Error> {
        let mut solver = context.solver();
        let first = if setup.computer_starts { Player::Computer } else { Player::Human };
        let level = setup.level.and_then(Level::new).unwrap_or(Level::PERFECT);
        let start = Match::new(solver.position(&setup.position)?, first, level, setup.seed.into());
        Ok(Self { context, setup, solver, start, plies: Vec::new() })
    }

    /// Makes the plies those of a person's `moves`, with the computer's between them.
    fn follow(&mut self, moves: &[String], replied: bool) -> Result<(), Error> {
        let (mut moves, mut done) = (moves.iter().peekable(), 0);
        loop {
            restart_clock();
            let game = latest(&self.start, &self.plies[..done]);
            let is_computers = self.setup.level.is_some() && game.to_move() == Player::Computer;
            let is_waiting = moves.peek().is_none() && !(is_computers && replied);
            if is_waiting || game.ending(&self.solver)?.is_some() {
                self.plies.truncate(done);
                return Ok(());
            }
            let typed = moves.next_if(|_| !is_computers).cloned();
            if self.plies.get(done).is_none_or(|ply| ply.typed != typed) {
                let (player, mut after) = (game.to_move(), game.clone());
                let (played, reason) = match &typed {
                    Some(typed) => (after.play_typed(typed, &self.solver)?, None),
                    None => after
                        .play_computer(&mut self.solver)
                        .map(|(played, why)| (played, Some(why)))?,
                };
                self.plies.truncate(done);
                self.plies.push(Ply { player, played, reason, typed, after });
            }
            done += 1;
        }
    }
}

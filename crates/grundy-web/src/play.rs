//! A game against the computer. The page sends all the moves each time, so that a link,
//! Undo and a restarted worker need nothing more. What was played before is kept, to save time.

use std::cell::Cell;

use grundy::{Ending, Error, Level, Match, Move, Player, Solver};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::failure::Failure;
use crate::host::{Context, restart_clock};
use crate::rules::rules;

/// With a level after it, stands for a move of the computer's that cannot be typed. The same level
/// and seed find it again.
const UNTYPED: char = '?';
const PERFECT: u8 = 10;

thread_local! {
    static SESSION: Cell<Option<Session>> = const { Cell::new(None) };
}

/// A moment in a game.
#[derive(Deserialize)]
pub struct Turn {
    setup: Setup,
    /// The moves of both sides, in turn.
    plies: Vec<String>,
    /// Further moves by the person alone, between which the computer chooses its own.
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
    typed: String,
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
                "rules": rules(start.position(), solver),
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
        let answer = session
            .follow(&self.plies, &self.moves, self.replied)
            .and_then(|()| work(&mut session));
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
        let position = solver.position(&setup.position)?;
        let start = Match::new(position, first, Level::PERFECT, setup.seed.into());
        Ok(Self { context, setup, solver, start, plies: Vec::new() })
    }

    /// Makes the plies those `given`, and then a person's `moves` with the computer's between them.
    fn follow(&mut self, given: &[String], moves: &[String], replied: bool) -> Result<(), Error> {
        let is_old_link = !moves.is_empty();
        let (mut moves, mut done) = (moves.iter().peekable(), 0);
        loop {
            restart_clock();
            let game = latest(&self.start, &self.plies[..done]);
            let is_computers = self.setup.level.is_some() && game.to_move() == Player::Computer;
            let is_waiting =
                done >= given.len() && moves.peek().is_none() && !(is_computers && replied);
            if is_waiting || game.ending(&self.solver)?.is_some() {
                self.plies.truncate(done);
                return Ok(());
            }
            let typed = given.get(done).or_else(|| moves.next_if(|_| !is_computers));
            let is_kept = |ply: &Ply| typed.map_or(ply.reason.is_some(), |it| *it == ply.typed);
            if !self.plies.get(done).is_some_and(is_kept) {
                let (player, mut after) = (game.to_move(), game.clone());
                let (played, reason, typed) = match typed
                    .filter(|typed| !typed.starts_with(UNTYPED))
                {
                    Some(typed) => (after.play_typed(typed, &self.solver)?, None, typed.clone()),
                    None => {
                        let earlier = typed.and_then(|typed| typed[1..].parse().ok());
                        let level = earlier.or(self.setup.level).unwrap_or(PERFECT);
                        after.set_level(Level::new(level).unwrap_or(Level::PERFECT));
                        let (played, reason) = after.play_computer(&mut self.solver)?;
                        restart_clock();
                        let typed = typed_form(game, &played, &self.solver);
                        if let Some(typed) = typed.as_ref().filter(|_| !is_old_link) {
                            // Leaves the random numbers as they will be when the link is opened.
                            after = game.clone();
                            after.play_typed(typed, &self.solver)?;
                        }
                        (played, Some(reason), typed.unwrap_or(format!("{UNTYPED}{level}")))
                    }
                };
                self.plies.truncate(done);
                self.plies.push(Ply { player, played, reason, typed, after });
            }
            done += 1;
        }
    }
}

/// What to type for a move. Where the moves are too many to show, the numbers in its words are tried.
fn typed_form(game: &Match, played: &Move, solver: &Solver) -> Option<String> {
    let scene = game.scene(solver).ok()?;
    let drawn = scene.diagrams.iter().flat_map(|diagram| &diagram.choices);
    let is_it = |other: &Move| other.to == played.to && other.points == played.points;
    if let Some(choice) = drawn.chain(&scene.listed).find(|choice| is_it(&choice.played)) {
        return Some(choice.typed.clone());
    }
    let words = played.text.split(|character: char| !character.is_ascii_digit());
    let numbers: Vec<_> = words.filter(|word| !word.is_empty()).take(5).collect();
    (1..=numbers.len())
        .map(|count| numbers[..count].join(" "))
        .find(|typed| game.clone().play_typed(typed, solver).is_ok_and(|other| is_it(&other)))
}

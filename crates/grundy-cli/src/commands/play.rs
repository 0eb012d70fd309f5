//! `grundy play`.

use std::io::Write;

use grundy::{Ending, Error, Match, Player, Solver};

use crate::arguments::{First, Play};
use crate::ending::Shortfall;
use crate::limits;
use crate::prompt::Prompt;
use crate::terminal::Terminal;

const COMMANDS: &str = "You can also type hint, why, moves, undo or quit.";

struct Session<'a> {
    game: Match,
    solver: &'a mut Solver,
    terminal: &'a mut Terminal,
    prompt: Prompt,
}

pub fn run(
    arguments: &Play,
    solver: &mut Solver,
    terminal: &mut Terminal,
) -> Result<(), Shortfall> {
    if terminal.json {
        return Err(Shortfall::BadInput(
            "play has no JSON form; `solve --line --json` gives a whole game".to_owned(),
        ));
    }
    let position = super::read(&arguments.words, &[], solver, terminal, Solver::position)?;
    let is_second = arguments.second || matches!(arguments.first, First::Computer);
    let first = if is_second { Player::Computer } else { Player::Human };
    let game = Match::new(
        position,
        first,
        arguments.level,
        arguments.seed.unwrap_or_else(|| fastrand::u64(..)),
    );
    writeln!(terminal, "{}\n{}\n{COMMANDS}", game.goal(solver), game.instructions())?;
    Session { game, solver, terminal, prompt: Prompt::new() }.run()
}

impl Session<'_> {
    fn run(mut self) -> Result<(), Shortfall> {
        loop {
            limits::restart_clock();
            let ending = self.game.ending(self.solver)?;
            if ending.is_none() && self.game.to_move() == Player::Computer {
                let (played, reason) = self.game.play_computer(self.solver)?;
                self.say(format!("My move: {}. {reason}", played.text))?;
                continue;
            }
            let board = self.game.board(self.solver)?;
            self.say(format!("\n{board}"))?;
            if let Some(ending) = ending {
                self.announce(ending)?;
            }
            if !self.ask(ending.is_some())? {
                return Ok(());
            }
        }
    }

    fn announce(&mut self, ending: Ending) -> Result<(), Shortfall> {
        let result = match ending {
            Ending::Won(Player::Human) => "You win!",
            Ending::Won(Player::Computer) => "I win.",
            Ending::Drawn => "The game is a draw.",
        };
        let review = self.game.review(self.solver)?;
        self.say(format!("{result}\n{review}").trim_end())
    }

    /// Answers commands until the position changes. False if the person leaves instead.
    fn ask(&mut self, is_over: bool) -> Result<bool, Shortfall> {
        loop {
            let Some(line) = self.prompt.ask(
                if is_over { "undo or quit> " } else { "your move> " },
                is_over,
                self.terminal,
            )?
            else {
                return Ok(false);
            };
            limits::restart_clock();
            let answer = match line.trim().to_lowercase().as_str() {
                "quit" | "q" | "exit" => return Ok(false),
                "" if is_over && self.prompt.is_interactive() => return Ok(false),
                "" => continue,
                "undo" | "u" if self.game.undo() => return Ok(true),
                "undo" | "u" => Ok("You have made no move to take back.".to_owned()),
                "why" => self.game.why(self.solver),
                "moves" => self.game.moves(self.solver),
                "help" | "?" => Ok(format!("{}\n{COMMANDS}", self.game.instructions())),
                _ if is_over => Ok("The game is over.".to_owned()),
                "hint" => self.game.hint(self.solver),
                _ => match self.game.play_typed(&line, self.solver) {
                    Ok(played) => {
                        return self.say(format!("Your move: {}.", played.text)).map(|()| true);
                    }
                    Err(Error::Input(illegal)) => Ok(illegal.message().to_owned()),
                    Err(error) => Err(error),
                },
            };
            self.say(answer?)?;
        }
    }

    fn say(&mut self, text: impl AsRef<str>) -> Result<(), Shortfall> {
        self.terminal.clear_progress();
        writeln!(self.terminal, "{}", text.as_ref())?;
        Ok(self.terminal.flush()?)
    }
}

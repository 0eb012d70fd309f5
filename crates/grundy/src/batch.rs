//! Many positions of one game, read from a stream.

use std::hint::black_box;
use std::io::Read;

use grundy_core::{Budget, Convention, Lease, Outcome};

use crate::error::{Error, InputError};
use crate::game::{Game, Position};
use crate::input::lines::Lines;
use crate::input::{Text, fields, parse_count};
use crate::solution::{Detail, Solution};
use crate::solver::Solver;

/// What errors call the stream.
const SOURCE: &str = "input";

/// From this many bytes on, reading and printing a case count against the limits.
const LONG_CASE: usize = 1 << 16;
/// About what one number of a position takes while it is read and solved.
const BYTES_PER_NUMBER: usize = 160;

/// How a stream lays out its positions. Both forms skip blank lines and `#` comments.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum BatchForm {
    /// One position a line.
    Lines,
    /// The number of cases, then for each a count and that many numbers, across lines or not.
    CountFirst,
}

/// Reads one case after another.
///
/// ```
/// use grundy::{Batch, BatchForm, Outcome, Solver};
///
/// let mut solver = Solver::default();
/// let nim = solver.game("nim")?;
/// let mut batch = Batch::new("1\n3\n3 4 7\n".as_bytes(), BatchForm::CountFirst, &nim);
/// let case = batch.next_case()?.unwrap();
/// assert_eq!(case.outcome(&nim, &mut solver)?, Outcome::Loss);
/// # Ok::<(), grundy::Error>(())
/// ```
pub struct Batch<R: Read> {
    lines: Lines<R>,
    form: BatchForm,
    without_comment: fn(&str) -> &str,
    /// The last line read, its number, and how much of it has been used.
    line: (String, u64, usize),
    case: String,
    cases_left: Option<u64>,
}

/// One position of a [`Batch`], not yet read as any game's.
pub struct Case<'a> {
    line: u64,
    form: BatchForm,
    text: Result<&'a str, InputError>,
}

impl<R: Read> Batch<R> {
    /// Starts to read positions of `game`.
    pub fn new(reader: R, form: BatchForm, game: &Game) -> Self {
        let has_pictures = game.notation().has_pictures();
        Self {
            lines: Lines::new(reader),
            form,
            without_comment: if has_pictures {
                picture_without_comment
            } else {
                fields::without_comment
            },
            line: (String::new(), 0, 0),
            case: String::new(),
            cases_left: None,
        }
    }

    /// Whether the next case may have to wait for input, so that answers should be flushed first.
    pub fn may_wait(&mut self) -> bool {
        !self.lines.has_buffered_line()
    }

    /// The next case. An error here means that the rest cannot be told apart.
    pub fn next_case(&mut self) -> Result<Option<Case<'_>>, InputError> {
        if self.form == BatchForm::CountFirst {
            return self.next_counted();
        }
        Ok(self.next_line()?.map(|read| Case {
            line: self.line.1,
            form: self.form,
            text: read.map(|()| self.line.0.as_str()),
        }))
    }

    /// Loads the next line that holds anything.
    fn next_line(&mut self) -> Result<Option<Result<(), InputError>>, InputError> {
        let unreadable = |error| InputError::new(format!("cannot read the {SOURCE}: {error}"));
        while let Some((number, line)) = self.lines.next_line().map_err(unreadable)? {
            self.line.0.clear();
            (self.line.1, self.line.2) = (number, 0);
            match line.map(self.without_comment) {
                Ok(line) if fields::is_blank(line) => continue,
                Ok(line) if number == 1 && fields::is_sep_hint(line) => continue,
                Ok(line) => self.line.0.push_str(line),
                Err(bad) => {
                    return Ok(Some(Err(InputError::new(bad.to_string()).on_line(SOURCE, number))));
                }
            }
            return Ok(Some(Ok(())));
        }
        Ok(None)
    }

    /// Appends the next token to the case. False at the end of the input.
    fn push_token(&mut self) -> Result<bool, InputError> {
        loop {
            let (line, number, used) = &mut self.line;
            let mut rest = Text::new(line).after(*used);
            if let Some(token) =
                fields::next(&mut rest).map_err(|error| error.on_line(SOURCE, *number))?
            {
                self.case.push_str(token.raw());
                self.case.push(' ');
                *used = rest.offset();
                return Ok(true);
            }
            if self.next_line()?.transpose()?.is_none() {
                return Ok(false);
            }
        }
    }

    fn count(&mut self, what: &str) -> Result<u64, InputError> {
        self.case.clear();
        if !self.push_token()? {
            return Err(InputError::new(format!("the {SOURCE} ends where {what} should be")));
        }
        let count = parse_count(&self.case).map_err(|error| {
            error.help(format!("this should be {what}")).on_line(SOURCE, self.line.1)
        });
        self.case.clear();
        count
    }

    fn next_counted(&mut self) -> Result<Option<Case<'_>>, InputError> {
        let left = match self.cases_left {
            Some(left) => left,
            None => self.count("the number of cases")?,
        };
        self.cases_left = Some(left.saturating_sub(1));
        if left == 0 {
            let excess =
                InputError::new("there is more input than the number of cases accounts for");
            return if self.push_token()? {
                Err(excess.on_line(SOURCE, self.line.1))
            } else {
                Ok(None)
            };
        }
        let size = self.count("the count of a case's numbers")?;
        let mut line = self.line.1;
        for found in 0..size {
            if !self.push_token()? {
                let message = format!(
                    "this case should have {size} numbers, but the {SOURCE} ends after {found}"
                );
                return Err(InputError::new(message).on_line(SOURCE, line));
            }
            if found == 0 {
                line = self.line.1;
            }
        }
        Ok(Some(Case { line, form: self.form, text: Ok(&self.case) }))
    }
}

impl Case<'_> {
    /// The line on which the position starts, counted from 1.
    pub fn line(&self) -> u64 {
        self.line
    }

    /// Reads the case as a position of `game`.
    pub fn position(&self, game: &Game) -> Result<Position, Error> {
        let (text, notation) = (Text::new(self.text.clone()?), game.notation());
        let states = match self.form {
            BatchForm::Lines => notation.read(text),
            BatchForm::CountFirst => notation.read_row(text),
        };
        states.map(|states| Position::of(game, states)).map_err(|error| match error {
            Error::Input(error) => error.on_line(SOURCE, self.line).into(),
            other => other,
        })
    }

    /// Who wins the case as a position of `game`.
    pub fn outcome(&self, game: &Game, solver: &mut Solver) -> Result<Outcome, Error> {
        if let (Ok(text), Convention::Normal) = (&self.text, solver.convention_of(game))
            && let Some(total) = nim_sum_of_plain_heaps(game, text, solver)
        {
            return Ok(Outcome::win_if(total != 0));
        }
        let (position, _lease) = self.position_within(game, &solver.settings().budget)?;
        Ok(solver.winner(&position)?)
    }

    /// Solves the case as a position of `game`. Unlike [`Solver::solve`], this holds a very long
    /// case to the limits as a whole: its own memory counts, and so does the time to print its moves.
    pub fn solve(
        &self,
        game: &Game,
        solver: &mut Solver,
        detail: Detail,
    ) -> Result<Solution, Error> {
        let (position, _lease) = self.position_within(game, &solver.settings().budget)?;
        let mut solution = solver.solve(&position, detail)?;
        let budget = &solver.settings().budget;
        if self.long_text().is_some() && budget.has_deadline() {
            keep_printable_moves(&mut solution, budget);
        }
        Ok(solution)
    }

    fn long_text(&self) -> Option<&str> {
        self.text.as_ref().ok().copied().filter(|text| text.len() >= LONG_CASE)
    }

    fn position_within(
        &self,
        game: &Game,
        budget: &Budget,
    ) -> Result<(Position, Option<Lease>), Error> {
        let Some(text) = self.long_text() else { return Ok((self.position(game)?, None)) };
        let numbers = text.split(fields::is_separator).filter(|word| !word.is_empty()).count();
        let mut lease = budget.lease();
        lease.resize(numbers.saturating_mul(BYTES_PER_NUMBER))?;
        let position = self.position(game)?;
        budget.check()?;
        Ok((position, Some(lease)))
    }
}

/// Each move holds the whole next position, so printing the moves takes far longer than finding
/// them. This prints them to nowhere, and keeps the first and those that it reaches in time.
fn keep_printable_moves(solution: &mut Solution, budget: &Budget) {
    for kept in 1..solution.moves.len() {
        black_box(solution.moves[kept - 1].to.to_string());
        if let Err(stop) = budget.check() {
            solution.moves.truncate(kept);
            (solution.moves_complete, solution.stop) = (false, Some(stop));
            return;
        }
    }
}

/// In a picture of a board that starts the line, such as `..#/...`, a `#` is a cell. So it is in a
/// line of nothing but two or more of them.
fn picture_without_comment(line: &str) -> &str {
    if line.trim().len() > 1 && line.trim().bytes().all(|sign| sign == b'#') {
        return line;
    }
    let mut rest = line.trim_start();
    while rest.starts_with(['.', '#', '/', '|']) {
        let word = rest.split(char::is_whitespace).next().unwrap_or_default();
        if !word.contains(['.', '/', '|']) || word.contains(|sign| !".#/|".contains(sign)) {
            break;
        }
        rest = rest[word.len()..].trim_start();
    }
    &line[..line.len() - rest.len() + fields::without_comment(rest).len()]
}

/// A shortcut for what contests are made of: small decimal heaps between spaces.
fn nim_sum_of_plain_heaps(game: &Game, text: &str, solver: &mut Solver) -> Option<u64> {
    let (methods, mut total) = (solver.working().0.methods(game), None);
    for word in text.as_bytes().split(|&byte| byte == b' ').filter(|word| !word.is_empty()) {
        if word.len() > 19 || (word.len() > 1 && word[0] == b'0') {
            return None;
        }
        let add_digit = |heap: u64, byte: &u8| {
            byte.is_ascii_digit().then(|| 10 * heap + u64::from(byte - b'0'))
        };
        total = Some(total.unwrap_or(0) ^ methods.heap_value(word.iter().try_fold(0, add_digit)?)?);
    }
    total
}

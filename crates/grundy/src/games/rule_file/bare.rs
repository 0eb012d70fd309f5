//! What bare numbers stand for in a game on tuples or on strings: `4 5 7` is `(4, 5, 7)`, and `0011`
//! is `'0011'`.
//!
//! Numbers stay numbers unless the rules fail on them. Only then do `positions` and trials on a few
//! small tuples and strings say what else they are.

use std::sync::OnceLock;

use grundy_core::{Budget, Game as _, Halt, Stop, finished};
use grundy_rules::ir::Kind;
use grundy_rules::{Datum, Node, Position};

use super::source::Source;
use crate::error::{Error, InputError};
use crate::input::{Text, literals, literals_with_strings};

const STEPS_FOR_A_TRIAL: u64 = 50_000;
const POSITIONS_READ: usize = 16;
/// Each is tried as a tuple of digits, and as a string.
const SAMPLES: [&str; 6] = ["01", "21", "110", "123", "1121", "0110100"];

/// What a position of one value is.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Form {
    /// A number, or something that bare numbers do not spell.
    Other,
    Tuple,
    String,
    /// The rules treat tuples and strings alike.
    Either,
}

/// How the rules take some typed values.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Trial {
    Fails,
    /// There is no move, or none was found in the steps.
    Passes,
    Moves,
}

/// What has been found out about one game. The first position that is read decides it.
#[derive(Default)]
pub(super) struct Findings {
    form: OnceLock<Form>,
    /// In a position of several values, the one that is a string.
    string_place: OnceLock<Option<usize>>,
}

pub(super) struct Reader<'a> {
    pub file: &'a Source,
    pub findings: &'a Findings,
    pub budget: &'a Budget,
}

fn is_number(value: &Datum) -> bool {
    matches!(value, Datum::Int(_))
}

fn is_digits(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

fn form_of(value: &Datum) -> Form {
    match value {
        Datum::Text(_) => Form::String,
        Datum::Tuple(items) if items.iter().all(is_number) => Form::Tuple,
        _ => Form::Other,
    }
}

impl Reader<'_> {
    /// The values that `text` stands for. In a `row`, a count has said how many numbers there are.
    pub fn values(&self, text: Text, is_row: bool) -> Result<Vec<Datum>, Error> {
        let typed = literals(text);
        let is_numeric = |value: &Datum| matches!(value, Datum::Int(_) | Datum::Float(_));
        let is_plain = |values: &Vec<Datum>| match values[..] {
            [] => !is_row,
            _ => !values.iter().any(is_numeric),
        };
        // A trial would decide which game a file with settings is, and could not stop a host's rules.
        if typed.as_ref().is_ok_and(is_plain)
            || self.file.readable().is_none_or(|it| it.has_settings())
        {
            return Ok(typed?);
        }
        let numbers = typed.as_ref().ok().filter(|values| values.iter().all(is_number));
        let form = if self.takes(1) {
            self.form(typed.as_deref().unwrap_or_default())?
        } else {
            Form::Other
        };
        if let Some(numbers) = numbers.filter(|_| matches!(form, Form::Tuple | Form::Either)) {
            return match &numbers[..] {
                [_, _, ..] if self.takes(numbers.len()) && self.trial(numbers)? != Trial::Fails => {
                    Ok(typed?)
                }
                [Datum::Int(only)] if form == Form::Either && !is_row && *only >= 10.into() => {
                    let error =
                        text.trimmed().error("this could be a string or a tuple of one number");
                    let help = format!(
                        "write \"'{only}'\" or '({only},)', or give the file a `positions`"
                    );
                    Err(error.help(help).into())
                }
                _ => Ok(vec![Datum::Tuple(typed?)]),
            };
        }
        // Leading zeros, or a word such as 1a0, are what makes a string of either.
        let is_string = form == Form::String || (form == Form::Either && typed.is_err());
        if typed.is_ok() && !is_string && self.file.arguments().len() == 1 {
            return Ok(typed?);
        }
        let Ok(strings) = literals_with_strings(text, &|_| true) else { return Ok(typed?) };
        Ok(match strings.len() {
            count @ 2.. if self.takes(count) => match self.string_place(text, &typed, count)? {
                Some(place) => literals_with_strings(text, &|at| at == place)?,
                None => typed?,
            },
            1 if is_string => strings,
            _ if form == Form::String => strings,
            _ => typed?,
        })
    }

    /// Whether so many values are one position.
    fn takes(&self, count: usize) -> bool {
        self.file.arguments().len() == count
            || self.file.start_arguments().is_some_and(|names| names.len() == count)
    }

    fn form(&self, typed: &[Datum]) -> Result<Form, Stop> {
        if let Some(known) = self.findings.form.get() {
            return Ok(*known);
        }
        // Rules on sequences often take 0 for an empty one.
        let number = typed.iter().find(|it| is_number(it) && **it != Datum::Int(0.into()));
        for number in number.cloned().into_iter().chain([1, 6].map(|it| Datum::Int(it.into()))) {
            if self.trial(&[number])? != Trial::Fails {
                return Ok(*self.findings.form.get_or_init(|| Form::Other));
            }
        }
        let is_listed = self.file.arguments().len() == 1 && self.file.has_positions();
        let form = if is_listed { self.listed_form(0)? } else { self.tried_form()? };
        Ok(*self.findings.form.get_or_init(|| form))
    }

    /// What an argument is in all of the first `positions`.
    fn listed_form(&self, argument: usize) -> Result<Form, Stop> {
        let mut forms = Vec::new();
        let listed = self.file.quietly(self.budget, || {
            finished(self.file.positions(self.budget, &mut |position| {
                forms.push(form_of(&position.arguments()[argument]));
                if forms.len() < POSITIONS_READ { Ok(()) } else { Err(Halt::Enough) }
            }))
        });
        self.budget.check()?;
        forms.dedup();
        Ok(if let (Ok(_), &[only]) = (listed, &forms[..]) { only } else { Form::Other })
    }

    fn tried_form(&self) -> Result<Form, Stop> {
        let (mut tuples, mut strings) = (Trial::Fails, Trial::Fails);
        for sample in SAMPLES {
            let digits = sample.bytes().map(|digit| Datum::Int((digit - b'0').into()));
            tuples = tuples.max(self.trial(&[Datum::Tuple(digits.collect())])?);
            strings = strings.max(self.trial(&[Datum::Text(sample.to_owned())])?);
        }
        Ok(match (tuples, strings) {
            (Trial::Fails, Trial::Fails) => Form::Other,
            (_, Trial::Fails) => Form::Tuple,
            (Trial::Fails, _) => Form::String,
            _ if self.mentions_text(is_digits) => Form::String,
            (Trial::Moves, Trial::Passes) => Form::Tuple,
            (Trial::Passes, Trial::Moves) => Form::String,
            _ => Form::Either,
        })
    }

    /// Whether the rules hold a string that could be a piece of a position, and passes `test`.
    fn mentions_text(&self, test: fn(&str) -> bool) -> bool {
        let is_piece = |node| {
            matches!(node, Node::Expression(it) if matches!(&*it.kind, Kind::Text(text)
                if test(text) && text.len() <= 4 && !["win", "loss", "draw", " "].contains(&text.as_str())))
        };
        let functions = self.file.readable().map_or(&[][..], |file| &file.program().functions);
        Node::all_in(functions.iter().flat_map(|function| &function.body)).any(is_piece)
    }

    /// The one value of several that must be a string for the rules to work.
    fn string_place(
        &self,
        text: Text,
        typed: &Result<Vec<Datum>, InputError>,
        count: usize,
    ) -> Result<Option<usize>, Stop> {
        let is_whole = count == self.file.arguments().len();
        if let Some(known) = self.findings.string_place.get().filter(|_| is_whole) {
            return Ok(*known);
        }
        let is_as_typed = typed.as_ref().map_or(Ok(false), |values| self.suit(values))?;
        let mut places = Vec::new();
        for place in (0..count).filter(|_| !is_as_typed) {
            let Ok(values) = literals_with_strings(text, &|at| at == place) else { continue };
            let is_likely = match is_whole && self.file.has_positions() {
                true => self.listed_form(place)? == Form::String,
                false => self.mentions_text(|_| true) || typed.is_err(),
            };
            if is_likely && self.suit(&values)? {
                places.push(place);
            }
        }
        let place = if let [only] = places[..] { Some(only) } else { None };
        if is_whole && (is_as_typed || place.is_some()) {
            self.findings.string_place.get_or_init(|| place);
        }
        Ok(place)
    }

    /// Whether the rules take values of these kinds. Those on strings often take 0 for an empty
    /// one, so they must also work with 1 in its place.
    fn suit(&self, values: &[Datum]) -> Result<bool, Stop> {
        let raised = |value: &Datum| match value {
            Datum::Int(number) if number.bits() == 0 => Datum::Int(1.into()),
            other => other.clone(),
        };
        let raised: Vec<_> = values.iter().map(raised).collect();
        Ok(self.trial(values)? != Trial::Fails
            && (raised == values || self.trial(&raised)? != Trial::Fails))
    }

    /// Asks for the first move. Rules that make a tuple of a string, or the reverse, fail too.
    fn trial(&self, values: &[Datum]) -> Result<Trial, Stop> {
        let attempt = |budget: &Budget| {
            let position = self.file.started(values, budget)?;
            let mut trial = Trial::Passes;
            if self.file.is_legal(&position, budget)? {
                finished(self.file.options(&position, budget, &mut |parts| {
                    let is_changed = |part| changes_form(&position, part);
                    trial = if parts.iter().any(is_changed) { Trial::Fails } else { Trial::Moves };
                    Err(Halt::Enough)
                }))?;
            }
            Ok(trial)
        };
        match self.file.quietly(self.budget, || self.budget.ration(STEPS_FOR_A_TRIAL, attempt)) {
            Ok(Some(trial)) => Ok(trial),
            Err(Stop::Fault(_)) => Ok(Trial::Fails),
            _ => self.budget.check().map(|()| Trial::Passes),
        }
    }
}

fn changes_form(from: &Position, to: &Position) -> bool {
    from.arguments().iter().zip(to.arguments()).any(|pair| {
        matches!(pair, (Datum::Text(_), Datum::Tuple(_)) | (Datum::Tuple(_), Datum::Text(_)))
    })
}

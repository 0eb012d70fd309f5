//! A `positions` function to paste, for a game on tuples or strings that has none.
//!
//! Such a game is first taken for one on integers, and fails. Trials then show what its arguments are.
//! Which of their values the user means cannot be seen, so no family is used until it is in the file.

use std::collections::BTreeSet;

use grundy_core::{Budget, Game as _, Halt, Stop, finished};
use grundy_formula::Argument::{self, Number, Text, Tuple};
use grundy_rules::ir::Kind;
use grundy_rules::{Datum, Node, Position, RuleFile};

use super::domain::Domain;
use crate::error::{Error, InputError};

const MOST_ARGUMENTS: usize = 4;
const MOST_CHARACTERS: usize = 4;
const STEPS_FOR_A_TRIAL: u64 = 50_000;
/// Each is a number, and the items of a tuple or the places in the alphabet of a string's characters.
const TRIALS: [(u8, &[u8]); 4] =
    [(1, &[1, 2, 4]), (2, &[1, 1, 2, 3]), (1, &[2, 1, 1, 2, 2]), (2, &[3, 3, 3, 4, 6, 8])];
/// More than any of those lists has places.
const NO_INDEX: u8 = 9;

struct Trials<'a> {
    file: &'a RuleFile,
    alphabet: Vec<char>,
    budget: &'a Budget,
}

/// The characters of the strings in the rules that could be pieces of a position.
fn characters(file: &RuleFile) -> BTreeSet<char> {
    let mut all = BTreeSet::new();
    for node in Node::all_in(file.program().functions.iter().flat_map(|function| &function.body)) {
        if let Node::Expression(expression) = node
            && let Kind::Text(text) = &*expression.kind
            && text.chars().count() <= MOST_CHARACTERS
            && !["win", "loss", "draw"].contains(&text.as_str())
        {
            all.extend(text.chars());
        }
    }
    all
}

impl Trials<'_> {
    /// Whether there is a move, or `None` if the rules fail.
    fn has_move(&self, kinds: &[Argument], (number, items): (u8, &[u8])) -> Option<bool> {
        let character = |&item: &u8| self.alphabet[usize::from(item) % self.alphabet.len()];
        let value = |kind: &Argument| match kind {
            Number => Datum::Int(number.into()),
            Tuple => Datum::Tuple(items.iter().map(|&item| Datum::Int(item.into())).collect()),
            Text => Datum::Text(items.iter().map(character).collect()),
        };
        let position = Position::from_arguments(&kinds.iter().map(value).collect::<Vec<_>>());
        let stops_at_a_move = |budget: &Budget| {
            Ok(self.file.is_legal(&position, budget)?
                && !finished(self.file.options(&position, budget, &mut |_| Err(Halt::Enough)))?)
        };
        Some(self.budget.ration(STEPS_FOR_A_TRIAL, stops_at_a_move).ok()? == Some(true))
    }

    fn suit(&self, kinds: &[Argument]) -> bool {
        let moves: Option<Vec<_>> = TRIALS.iter().map(|&it| self.has_move(kinds, it)).collect();
        moves.is_some_and(|moves| moves.contains(&true))
    }

    fn source(&self, kinds: &[Argument]) -> String {
        let names = self.file.arguments();
        let lists: Vec<_> = names.iter().zip(kinds).filter(|it| *it.1 != Number).collect();
        // All together, the lists make a few thousand positions.
        let most: usize = [3200, 70, 12, 8][lists.len() - 1];
        let lengths = |kinds: usize| format!("for n in range(1, {})", most.ilog(kinds) + 1);
        let mut lines = vec!["from itertools import product\n\ndef positions():".to_owned()];
        if kinds.contains(&Tuple) {
            let top = if lists.len() == 1 { 5 } else { 4 };
            let (lengths, end) = (lengths(top), top + 1);
            lines.push(format!(
                "tuples = [t {lengths} for t in product(range(1, {end}), repeat=n)]"
            ));
        }
        if kinds.contains(&Text) {
            let lengths = lengths(self.alphabet.len());
            let alphabet = Datum::Text(self.alphabet.iter().collect());
            lines.push(format!(
                "strings = [''.join(t) {lengths} for t in product({alphabet}, repeat=n)]"
            ));
        }
        let numbers = match self.has_move(kinds, (NO_INDEX, TRIALS[0].1)) {
            Some(_) => "range(1, 5)".to_owned(),
            None => format!("range(len({}))", lists[0].0),
        };
        let mut loops: Vec<_> = names.iter().zip(kinds).collect();
        loops.sort_by_key(|it| *it.1 == Number);
        let clause = |(name, kind): (&String, &Argument)| match kind {
            Number => format!(" for {name} in {numbers}"),
            Tuple => format!(" for {name} in tuples"),
            Text => format!(" for {name} in strings"),
        };
        let clauses: String = loops.into_iter().map(clause).collect();
        lines.push(match kinds {
            [Tuple] => "return tuples".to_owned(),
            [Text] => "return strings".to_owned(),
            _ => format!("return [({}){clauses}]", names.join(", ")),
        });
        lines.join("\n    ")
    }
}

fn positions_for(file: &RuleFile, budget: &Budget) -> Option<String> {
    let (count, mut alphabet) = (file.arguments().len(), characters(file));
    (count <= MOST_ARGUMENTS && file.start_arguments().is_none()).then_some(())?;
    let order = if alphabet.is_empty() { [Number, Tuple, Text] } else { [Number, Text, Tuple] };
    for spare in ['0', '1'] {
        alphabet.extend((alphabet.len() < 2).then_some(spare));
    }
    let alphabet = alphabet.into_iter().take(MOST_CHARACTERS).collect();
    let trials = Trials { file, alphabet, budget };
    // Rules that make any move on integers have some other fault.
    if TRIALS.iter().any(|&it| trials.has_move(&vec![Number; count], it) == Some(true)) {
        return None;
    }
    let kinds = |code: usize| (0..count as u32).map(move |at| order[code / 3usize.pow(at) % 3]);
    let mut all: Vec<Vec<_>> =
        (1..3usize.pow(count as u32)).map(|it| kinds(it).collect()).collect();
    all.sort_by_key(|kinds| kinds.iter().filter(|kind| **kind != Number).count());
    all.iter().find(|kinds| trials.suit(kinds)).map(|kinds| trials.source(kinds))
}

/// The error, or a better one if it comes of giving integers to a game on tuples or strings.
pub(super) fn explained(error: Error, domain: &Domain, budget: &Budget) -> Error {
    let is_blind = domain.is_default && !domain.ranges.is_empty();
    if let (Error::Stopped(Stop::Fault(_)), true, Some(file)) =
        (&error, is_blind, &domain.game.facts().rule_file)
        && let Some(source) = positions_for(file, budget)
    {
        let game = &domain.game;
        return InputError::new(format!(
            "{game} is not played on integers, so it needs a `positions` function"
        ))
        .help(format!(
            "add this to the file, and change it to the positions that you mean:\n\n{source}"
        ))
        .into();
    }
    error
}

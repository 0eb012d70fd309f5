//! Strings whose length is the same in every position.

use super::collections::{Kind, Order, always};
use super::term::{Guarded, Term};
use super::{ALWAYS, Condition, NEVER, Reader, Result, UNFOLLOWED, refuse};
use crate::value::Value;

fn is_letter(term: &Term) -> bool {
    matches!(term, Term::Known(text @ Value::Text(_)) if text.length() == Some(1))
}

impl Reader<'_> {
    /// `None` leaves the method to the interpreter.
    pub fn of_text(&mut self, text: &Term, name: &str, given: &[Term]) -> Result<Option<Term>> {
        let is_text = |it: &Term| Kind::of(it) == Some(Kind::Text);
        Ok(Some(match (name, given) {
            ("join", [pieces]) => {
                let (between, mut letters) = (self.items(text)?, Vec::new());
                for (index, piece) in self.items(pieces)?.iter().enumerate() {
                    letters.extend(between.iter().filter(|_| index > 0).cloned());
                    letters.extend(self.letters(piece)?);
                }
                self.collection(Kind::Text, Order::Exact, always(letters))
            }
            ("count", [letter]) if is_letter(letter) => self.occurrences(text, letter)?,
            ("startswith" | "find" | "index", [part, start @ ..])
                if is_text(part) && start.len() < 2 =>
            {
                let matches = self.matches(text, part)?;
                self.by_cases(start, |this, start| {
                    let start =
                        start.first().map_or(Some(0), |it| usize::try_from(it.small()?).ok());
                    this.first_match(&matches, start.map_or(refuse(UNFOLLOWED), Ok)?, name)
                })?
            }
            ("split", [mark]) if is_letter(mark) => return self.rows(text, mark),
            _ => return Ok(None),
        }))
    }

    /// For each index at which `part` would fit into the text, where it stands there.
    pub fn matches(&mut self, text: &Term, part: &Term) -> Result<Vec<Condition>> {
        let (text, part) = (always(self.letters(text)?), always(self.letters(part)?));
        let starts = 0..(text.len() + 1).saturating_sub(part.len());
        starts.map(|at| self.items_equal(&text[at..at + part.len()], &part)).collect()
    }

    /// What the method of this `name` makes of the matches from `start` on.
    fn first_match(&mut self, matches: &[Condition], start: usize, name: &str) -> Result<Term> {
        if name == "startswith" {
            return Ok(Term::bool(matches.get(start).copied().unwrap_or(NEVER)));
        }
        let (mut cases, mut has_none) = (Guarded::new(), ALWAYS);
        for (at, &is_match) in matches.iter().enumerate().skip(start) {
            cases.push((self.diagrams.and(has_none, is_match), Term::Known(at.into())));
            has_none = self.diagrams.and(has_none, !is_match);
        }
        if name == "index" && self.decided(has_none) != Some(false) {
            return refuse(UNFOLLOWED);
        }
        cases.push((has_none, Term::Known(Value::Int(-1))));
        self.merged(cases)
    }

    /// `text.split(mark)`, if no move changes a mark.
    fn rows(&mut self, text: &Term, mark: &Term) -> Result<Option<Term>> {
        let mut rows = vec![Guarded::new()];
        for letter in self.items(text)? {
            let is_mark = self.equal(&letter, mark)?;
            match (self.simplified(is_mark), rows.last_mut()) {
                (ALWAYS, _) => rows.push(Guarded::new()),
                (NEVER, Some(row)) => row.push((ALWAYS, letter)),
                _ => return Ok(None),
            }
        }
        let rows =
            always(rows.into_iter().map(|row| self.collection(Kind::Text, Order::Exact, row)));
        Ok(Some(self.collection(Kind::List, Order::Exact, rows)))
    }

    /// One string for several that are equally long, unless all are constant.
    pub fn merged_texts(&mut self, cases: &Guarded) -> Result<Option<Term>> {
        let length = |(_, term): &(_, Term)| match term {
            Term::Known(Value::Text(text)) => Some(text.length()),
            Term::Collection(it) if it.kind == Kind::Text => Some(it.entries.borrow().len()),
            _ => None,
        };
        let first = length(&cases[0]).filter(|&first| first > 0);
        if first.is_none()
            || cases.iter().any(|it| length(it) != first)
            || cases.iter().all(|it| matches!(it.1, Term::Known(_)))
        {
            return Ok(None);
        }
        let letters = self.letters_by_case(cases)?;
        Ok(Some(self.collection(Kind::Text, Order::Exact, always(letters))))
    }

    fn letters(&mut self, text: &Term) -> Result<Vec<Term>> {
        match text {
            Term::Either(cases) if cases.iter().all(|(_, it)| is_letter(it)) => {
                Ok(vec![text.clone()])
            }
            Term::Either(cases) => self.letters_by_case(cases),
            _ if Kind::of(text) == Some(Kind::Text) => self.items(text),
            _ => refuse(UNFOLLOWED),
        }
    }

    fn letters_by_case(&mut self, cases: &Guarded) -> Result<Vec<Term>> {
        let mut columns = Vec::<Guarded>::new();
        for (condition, case) in cases {
            let Some(letters) = self.when(*condition, |this| this.letters(case))? else { continue };
            if !columns.is_empty() && columns.len() != letters.len() || letters.is_empty() {
                return refuse(UNFOLLOWED);
            }
            columns.resize(letters.len(), Guarded::new());
            columns.iter_mut().zip(letters).for_each(|(column, it)| column.push((*condition, it)));
        }
        columns.into_iter().map(|column| self.merged(column)).collect()
    }
}

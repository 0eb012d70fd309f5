//! The methods of values that depend on the position, or that the rules have made.

use super::collections::{Contents, Kind, Order, always};
use super::term::Term;
use super::{NEVER, Reader, Result, UNFOLLOWED, refuse};
use crate::ir::{Comparison, Operator};

fn set_operator(name: &str) -> Option<Operator> {
    Some(match name.trim_end_matches("_update") {
        "union" | "update" | "add" => Operator::Or,
        "intersection" => Operator::And,
        "difference" | "discard" | "remove" => Operator::Subtract,
        "symmetric_difference" => Operator::Xor,
        _ => return None,
    })
}

impl Reader<'_> {
    /// `None` leaves it to the interpreter.
    pub fn method(&mut self, full_name: &str, given: &[Term]) -> Result<Option<Term>> {
        let (Some((class, name)), [owner, rest @ ..]) = (full_name.split_once('.'), given) else {
            return Ok(None);
        };
        Ok(Some(match (class, Kind::of(owner), name, rest) {
            ("int", _, _, []) if let Term::Int(word) = owner => match name {
                _ if self.decided(word.sign()) != Some(false) => return Ok(None),
                "bit_length" => self.bit_length(word)?,
                "bit_count" => self.count(word.bits().iter().copied()),
                _ => return Ok(None),
            },
            ("list", Some(Kind::List), "append", [item]) => {
                self.append(owner, item.clone()).map(|()| Term::NONE)?
            }
            ("list", Some(Kind::List), "extend", [items]) => {
                self.extend(owner, items).map(|()| Term::NONE)?
            }
            ("list", Some(Kind::List), "remove", [item]) => {
                self.remove(owner, item).map(|()| Term::NONE)?
            }
            ("list", Some(Kind::List), "sort", []) => self.sort(owner).map(|()| Term::NONE)?,
            ("list", Some(Kind::List), "count", [item])
            | ("tuple", Some(Kind::Tuple), "count", [item]) => self.occurrences(owner, item)?,
            ("set", Some(Kind::Set), ..) => return self.change_set(owner, name, rest),
            ("frozenset", Some(Kind::Set | Kind::Frozen), ..) => {
                return self.ask_set(owner, name, rest);
            }
            ("str", Some(Kind::Text), ..) => return self.of_text(owner, name, rest),
            _ => return Ok(None),
        }))
    }

    pub fn occurrences(&mut self, sequence: &Term, item: &Term) -> Result<Term> {
        let Contents { order: Order::Exact | Order::Shuffled, entries, .. } =
            self.contents(sequence)?
        else {
            return refuse(UNFOLLOWED);
        };
        let hits = entries.iter().map(|entry| self.is_among(item, [entry].into_iter()));
        let hits = hits.collect::<Result<Vec<_>>>()?;
        Ok(self.count(hits.into_iter()))
    }

    fn remove(&mut self, list: &Term, item: &Term) -> Result {
        let Contents { order, mut entries, .. } = self.contents(list)?;
        let mut is_gone = NEVER;
        for entry in &mut entries {
            let is_it = self.is_among(item, [&*entry].into_iter())?;
            let is_first = self.diagrams.and(is_it, !is_gone);
            entry.0 = self.diagrams.and(entry.0, !is_first);
            is_gone = self.diagrams.or(is_gone, is_it);
        }
        if order == Order::Repeated || self.decided(is_gone) != Some(true) {
            return refuse(UNFOLLOWED);
        }
        self.rewrite(list, order, entries)
    }

    fn sort(&mut self, list: &Term) -> Result {
        let sorted = self.sorted(list)?;
        let Contents { order, entries, .. } = self.contents(&sorted)?;
        self.rewrite(list, order, entries)
    }

    fn change_set(&mut self, set: &Term, name: &str, given: &[Term]) -> Result<Option<Term>> {
        let (Some(operator), [operand]) = (set_operator(name), given) else { return Ok(None) };
        if name == "remove" {
            let is_there = self.compare(Comparison::In, operand, set)?;
            if self.decided(is_there) != Some(true) {
                return refuse("the rules fail for some choice of the free cells");
            }
        }
        let other = match name {
            "add" | "discard" | "remove" => Contents {
                kind: Kind::Tuple,
                order: Order::Exact,
                entries: always([operand.clone()]),
            },
            // Python reads a generator while it changes the set, and the generator could tell.
            _ => {
                let Term::Collection(own) = set else { return Ok(None) };
                let mut other = None;
                self.each_shuffled(always([Term::NONE]), Order::Shuffled, &mut |this, _| {
                    this.note_change(own, Some(operator))?;
                    other = Some(this.gathered(operand)?);
                    Ok(())
                })?;
                other.map_or(refuse(UNFOLLOWED), Ok)?
            }
        };
        self.update_set(set, operator, &other)?;
        Ok(Some(Term::NONE))
    }

    fn ask_set(&mut self, set: &Term, name: &str, given: &[Term]) -> Result<Option<Term>> {
        let Contents { kind, mut entries, .. } = self.contents(set)?;
        let is_test = matches!(name, "issubset" | "issuperset" | "isdisjoint");
        if given.iter().any(|it| matches!(it, Term::Iterator(_))) {
            set.freeze();
        }
        if let (true, [other]) = (is_test, given) {
            let other = self.gathered(other)?.entries;
            return Ok(Some(Term::bool(match name {
                "issubset" => self.leaves_none(Operator::Subtract, &entries, &other)?,
                "issuperset" => self.leaves_none(Operator::Subtract, &other, &entries)?,
                _ => self.leaves_none(Operator::And, &other, &entries)?,
            })));
        }
        for other in given {
            let Some(operator) = set_operator(name) else { return refuse(UNFOLLOWED) };
            let other = self.gathered(other)?.entries;
            entries = self.combined(operator, &entries, &other)?;
        }
        if is_test { refuse(UNFOLLOWED) } else { self.set_of(kind, entries).map(Some) }
    }
}

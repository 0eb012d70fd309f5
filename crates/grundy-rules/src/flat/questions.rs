//! What a game is asked about a position, answered by the compiled rules. It follows
//! [`options`](crate::options), and bails wherever that has a complaint.

use grundy_core::{Flow, Outcome, Points};
use smallvec::SmallVec;

use super::runtime::{Bail, Flat, Runtime, Words, require};
use super::word::{Word, tag};
use crate::Position;
use crate::encoding::Reader;

/// The components of one option.
#[derive(Default)]
pub struct Parts {
    bytes: Vec<u8>,
    ends: Vec<usize>,
}

impl Runtime {
    pub fn is_legal(&self, position: &[u8]) -> Flat<bool> {
        self.allows(&self.arguments(position)?)
    }

    pub fn verdict(&self, position: &[u8]) -> Flat<Option<Outcome>> {
        self.decree(&self.arguments(position)?)
    }

    pub fn canonical(&self, position: &[u8]) -> Flat<Position> {
        let rules = &self.program.rules;
        let form = self.call(rules.canonical.ok_or(Bail)?, &self.arguments(position)?)?;
        require(form.tag() != tag::SUM)?;
        let mut parts = self.spare_parts.take();
        parts.bytes.clear();
        self.encode_position(form, &mut parts.bytes)?;
        let form = Position::from_encoding(&parts.bytes);
        self.spare_parts.set(parts);
        Ok(form)
    }

    /// `visited` counts the visits, for the interpreter to go on after a bail.
    pub fn options(
        &self,
        position: &[u8],
        visited: &mut usize,
        visit: &mut impl FnMut(&Points, &[&[u8]]) -> Flow,
    ) -> Flat<Flow> {
        let arguments = self.arguments(position)?;
        if self.decree(&arguments)?.is_some() {
            return Ok(Ok(()));
        }
        let moves = self.call(self.program.rules.moves.ok_or(Bail)?, &arguments)?;
        let (mut parts, mut flow) = (self.spare_parts.take(), Ok(()));
        let search = self.find(moves.given().unwrap_or(Word::EMPTY), |next| {
            parts.bytes.clear();
            parts.ends.clear();
            let (points, next) = self.split_score(next)?;
            if !self.push_parts(next, &mut parts)? {
                return Ok(false);
            }
            let answer = if parts.ends.len() == 1 {
                visit(&points, &[&parts.bytes[..parts.ends[0]]])
            } else {
                require(self.program.rules.terminal.is_none() && !self.program.rules.is_scored)?;
                let starts = [0].iter().chain(&parts.ends);
                let all = starts.zip(&parts.ends).map(|(&start, &end)| &parts.bytes[start..end]);
                visit(&points, &all.collect::<SmallVec<[_; 8]>>())
            };
            *visited += 1;
            Ok(answer.map_err(|halt| flow = Err(halt)).is_err())
        });
        self.spare_parts.set(parts);
        search.map(|_| flow)
    }

    #[inline]
    fn arguments(&self, position: &[u8]) -> Flat<Words> {
        let (mut reader, mut arguments) = (Reader(position), Words::new());
        while !reader.is_at_end() {
            arguments.push(self.decode(&mut reader)?);
        }
        Ok(arguments)
    }

    #[inline(always)]
    fn split_score(&self, next: Word) -> Flat<(Points, Word)> {
        if next.tag() != tag::SCORE {
            return Ok((Points::ZERO, next));
        }
        require(self.program.rules.is_scored)?;
        Ok((self.at(next, 0).small().ok_or(Bail)?.into(), self.at(next, 1)))
    }

    /// False if a part is illegal.
    #[inline(always)]
    fn push_parts(&self, mut next: Word, parts: &mut Parts) -> Flat<bool> {
        if next.tag() == tag::SUM {
            return self.push_sum(next, parts);
        }
        let rules = &self.program.rules;
        if rules.legal.is_some() {
            let is_legal = if rules.arity == 1 {
                self.allows(&[next])?
            } else {
                // `legal` could change a list.
                next = self.joined([self.several_arguments(next)?])?;
                self.allows(&self.words(next).collect::<Words>())?
            };
            if !is_legal {
                return Ok(false);
            }
        }
        self.encode_position(next, &mut parts.bytes)?;
        parts.ends.push(parts.bytes.len());
        Ok(true)
    }

    #[inline(always)]
    fn encode_position(&self, position: Word, bytes: &mut Vec<u8>) -> Flat<()> {
        if self.program.rules.arity == 1 {
            return self.encode(position, 0, bytes);
        }
        let arguments = self.several_arguments(position)?;
        self.words(arguments).try_for_each(|argument| self.encode(argument, 0, bytes))
    }

    #[inline(always)]
    fn several_arguments(&self, position: Word) -> Flat {
        let arguments = self.sequence(position)?;
        require(arguments.length() == self.program.rules.arity)?;
        Ok(arguments)
    }

    fn push_sum(&self, sum: Word, parts: &mut Parts) -> Flat<bool> {
        self.descend()?;
        let illegal = self.find(sum.tagged(tag::TUPLE), |part| Ok(!self.push_parts(part, parts)?));
        Ok(illegal?.is_none())
    }

    #[inline(always)]
    fn allows(&self, arguments: &[Word]) -> Flat<bool> {
        self.program
            .rules
            .legal
            .map_or(Ok(true), |legal| self.is_true(self.call(legal, arguments)?))
    }

    #[inline]
    fn decree(&self, arguments: &[Word]) -> Flat<Option<Outcome>> {
        let Some(terminal) = self.program.rules.terminal else { return Ok(None) };
        let verdict = self.call(terminal, arguments)?;
        if !self.is_true(verdict)? {
            return Ok(None);
        }
        require(verdict.tag() == tag::TEXT)?;
        let outcomes = [("win", Outcome::Win), ("loss", Outcome::Loss), ("draw", Outcome::Draw)];
        let found =
            outcomes.into_iter().find(|(name, _)| self.characters(verdict).eq(name.chars()));
        found.map(|(_, outcome)| Some(outcome)).ok_or(Bail)
    }
}

//! The term for any position of a family, and the way back from a term to its cells.

use super::collections::{Contents, Kind, Order, always};
use super::options::VARIES;
use super::term::{Guarded, Term};
use super::word::Word;
use super::{ALWAYS, Condition, NEVER, Reader, Result, refuse};
use crate::Datum;
use crate::placement::family::Family;
use crate::placement::pattern::{Holder, Member, Pattern};

/// Where each cell is free, as far as that has been found.
struct Found {
    /// The guard under which it is wanted.
    guard: Condition,
    free: Vec<Condition>,
}

impl Reader<'_> {
    fn constant(&self, datum: &Datum) -> Result<Term> {
        Term::shared(datum.value(self.vm)?)
    }

    pub fn position(&mut self, pattern: &Pattern) -> Result<Term> {
        self.spend(1)?;
        Ok(match pattern {
            Pattern::Fixed(datum) => self.constant(datum)?,
            Pattern::Bits(root, cells) => {
                let length = root.bits().max(cells.last().map_or(0, |(bit, _)| bit + 1));
                let mut bits =
                    Vec::from_iter((0..=length).map(|bit| Condition::from(root.bit(bit))));
                for &(bit, cell) in cells {
                    let is_free = self.diagrams.is_free(cell);
                    bits[bit as usize] = if root.bit(bit) { is_free } else { !is_free };
                }
                Word::new(bits).term()
            }
            Pattern::Switch { cell, free, taken } => {
                let mut tests = vec![self.diagrams.is_free(*cell)];
                tests.extend(taken[1..].iter().map(|_| self.diagrams.new_unknown()));
                self.first_of(&tests, [free].into_iter().chain(taken).collect())?
            }
            Pattern::Choice { first, free, taken } => {
                let tests =
                    Vec::from_iter((0..taken.len()).map(|at| !self.diagrams.is_free(first + at)));
                self.first_of(&tests, taken.iter().chain([free]).collect())?
            }
            Pattern::Tuple(parts) | Pattern::Letters(parts) => {
                let items = parts.iter().map(|it| self.position(it)).collect::<Result<Vec<_>>>()?;
                match pattern {
                    Pattern::Tuple(_) => self.tuple(items),
                    _ => self.collection(Kind::Text, Order::Exact, always(items)),
                }
            }
            Pattern::Members(holder, members) => {
                let entry = |Member { datum, is_in_root, cell }: &Member| {
                    let is_as_in_root = cell.map_or(ALWAYS, |cell| self.diagrams.is_free(cell));
                    Ok((
                        if *is_in_root { is_as_in_root } else { !is_as_in_root },
                        self.constant(datum)?,
                    ))
                };
                let entries = members.iter().map(entry).collect::<Result<_>>()?;
                let order = if *holder == Holder::Sorted { Order::Exact } else { Order::Shuffled };
                self.collection(kind_of(*holder), order, entries)
            }
        })
    }

    /// The value of the first test that holds, or else the last, which has none.
    fn first_of(&mut self, tests: &[Condition], values: Vec<&Datum>) -> Result<Term> {
        let (mut cases, mut rest) = (Guarded::new(), ALWAYS);
        for (&test, value) in tests.iter().chain([&ALWAYS]).zip(values) {
            cases.push((self.diagrams.and(rest, test), self.constant(value)?));
            rest = self.diagrams.and(rest, !test);
        }
        self.merged(cases)
    }

    /// Where each cell of a position is free. It fails unless the term is of the family throughout.
    pub fn free_cells(&mut self, family: &Family, position: &Term) -> Result<Vec<Condition>> {
        let mut found = Found { guard: self.guard, free: vec![NEVER; family.places.len()] };
        self.find_cells(&family.pattern, position, &mut found)?;
        Ok(found.free)
    }

    fn require(&mut self, condition: Condition) -> Result {
        if self.decided(condition) == Some(true) { Ok(()) } else { refuse(VARIES) }
    }

    fn set_cell(&mut self, found: &mut Found, cell: usize, is_free: Condition) {
        let here = if self.guard == found.guard { ALWAYS } else { self.guard };
        found.free[cell] = self.diagrams.choose(here, is_free, found.free[cell]);
    }

    /// Where the term is each of the values. It must always be one of them.
    fn which<'d>(
        &mut self,
        term: &Term,
        values: impl Iterator<Item = &'d Datum>,
    ) -> Result<Vec<Condition>> {
        let is_it = |value| self.constant(value).and_then(|value| self.equal(term, &value));
        let each = values.map(is_it).collect::<Result<Vec<_>>>()?;
        let is_any = self.any(each.iter().copied());
        self.require(is_any).map(|()| each)
    }

    fn find_cells(&mut self, pattern: &Pattern, term: &Term, found: &mut Found) -> Result {
        match (pattern, term, Kind::of(term)) {
            (Pattern::Fixed(datum), ..) => drop(self.which(term, [datum].into_iter())?),
            (Pattern::Switch { cell, free, taken }, ..) => {
                let is_free = self.which(term, [free].into_iter().chain(taken))?[0];
                self.set_cell(found, *cell, is_free);
            }
            (Pattern::Choice { first, free, taken }, ..) => {
                for (at, &is_taken) in
                    self.which(term, [free].into_iter().chain(taken))?[1..].iter().enumerate()
                {
                    self.set_cell(found, first + at, !is_taken);
                }
            }
            (_, Term::Either(cases), _) => {
                for (condition, case) in cases.iter() {
                    self.when(*condition, |this| this.find_cells(pattern, case, found))?;
                }
            }
            (Pattern::Bits(root, cells), ..) if term.is_integer() => {
                let word = self.word(term)?;
                let length = root.bits().max(cells.last().map_or(0, |(bit, _)| bit + 1));
                let mut cells = cells.iter().peekable();
                for bit in 0..=length.max(word.bits().len() as u64) {
                    let is_set = word.bit(bit as usize);
                    let is_as_in_root = if root.bit(bit) { is_set } else { !is_set };
                    match cells.next_if(|it| it.0 == bit) {
                        Some(&(_, cell)) => self.set_cell(found, cell, is_as_in_root),
                        None => self.require(is_as_in_root)?,
                    }
                }
            }
            (Pattern::Tuple(parts), _, Some(Kind::Tuple))
            | (Pattern::Letters(parts), _, Some(Kind::Text)) => {
                let items = self.items(term)?;
                self.require((items.len() == parts.len()).into())?;
                for (part, item) in parts.iter().zip(&items) {
                    self.find_cells(part, item, found)?;
                }
            }
            (Pattern::Members(holder, members), _, Some(kind)) if kind == kind_of(*holder) => {
                let contents = self.contents(term)?;
                for (member, is_there) in
                    members.iter().zip(self.presences(*holder, members, contents)?)
                {
                    let is_as_in_root = if member.is_in_root { is_there } else { !is_there };
                    match member.cell {
                        Some(cell) => self.set_cell(found, cell, is_as_in_root),
                        None => self.require(is_as_in_root)?,
                    }
                }
            }
            _ => return refuse(VARIES),
        }
        Ok(())
    }

    /// Where each member is among the contents, which must hold them as `holder` does.
    fn presences(
        &mut self,
        holder: Holder,
        members: &[Member],
        contents: Contents,
    ) -> Result<Vec<Condition>> {
        let (mut presences, mut last) = (vec![NEVER; members.len()], None);
        let loosest = match holder {
            Holder::Sorted => Order::Exact,
            Holder::Unsorted => Order::Shuffled,
            Holder::Set => Order::Repeated,
        };
        self.require((contents.order <= loosest).into())?;
        let mut note = |this: &mut Self, value: &_, here: Condition| {
            let datum = Datum::of(this.vm, value)?;
            let Ok(at) = members.binary_search_by(|it| it.datum.cmp(&datum)) else {
                return refuse(VARIES);
            };
            let is_repeated = this.diagrams.and(presences[at], here);
            this.require(match holder {
                Holder::Sorted => (last.replace(at) < Some(at)).into(),
                Holder::Unsorted => !is_repeated,
                Holder::Set => ALWAYS,
            })?;
            presences[at] = this.diagrams.or(presences[at], here);
            Ok(Term::NONE)
        };
        for (condition, item) in contents.entries {
            if let Term::Known(value) = &item {
                note(self, value, condition)?;
            } else {
                self.when(condition, |this| {
                    this.by_cases(&[item], |this, it| note(this, &it[0], this.guard))
                })?;
            }
        }
        Ok(presences)
    }
}

fn kind_of(holder: Holder) -> Kind {
    if holder == Holder::Set { Kind::Frozen } else { Kind::Tuple }
}

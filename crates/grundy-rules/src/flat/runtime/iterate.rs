//! Iterators. Each is as lazy as CPython's, since rules may change what one reads.

use std::cell::Cell;

use super::{Bail, Flat, Runtime, Words, require};
use crate::flat::word::{Word, tag};
use crate::ir::Operator;
use crate::value::dict::Part;

/// The first word of an iterator. Each says what the words after it are.
pub struct Kind;

impl Kind {
    const DONE: Word = Word::int(0);
    /// A tuple of the items that are left.
    pub const ITEMS: Word = Word::int(1);
    /// A list, the next index, and the step.
    pub const LIST: Word = Word::int(2);
    /// The next number, the step, and how many are left.
    pub const RANGE: Word = Word::int(3);
    /// A set, the next slot, and the set's length.
    const SET: Word = Word::int(4);
    /// A view of a dict, the next place, and the dict's version.
    const DICT: Word = Word::int(5);
    /// See [`FRAME_SLOTS`](super::FRAME_SLOTS).
    pub const GENERATOR: Word = Word::int(6);
    /// A source, and the next index.
    pub const ENUMERATE: Word = Word::int(7);
    /// A tuple of sources, and a function. Without one it zips.
    pub const MAP: Word = Word::int(8);
    /// A source, and a test.
    pub const FILTER: Word = Word::int(9);
    /// A source of iterables, and the iterator over the current one.
    pub const CHAIN: Word = Word::int(10);
    /// A source, a function, and the total so far.
    pub const ACCUMULATE: Word = Word::int(11);
    /// A source, and its last item.
    pub const PAIRWISE: Word = Word::int(12);
    /// A source, a key function, the item read ahead, its key, the open group's key, and that group.
    pub const GROUPS: Word = Word::int(13);
    /// The iterator over the groups.
    const GROUP: Word = Word::int(14);
}

impl Runtime {
    pub fn iterator(&self, iterable: Word) -> Flat {
        let zero = Word::int(0);
        let state = match iterable.tag() {
            tag::ITERATOR => return Ok(iterable),
            tag::TEXT | tag::TUPLE => [Kind::ITEMS, iterable, zero, zero],
            tag::LIST => [Kind::LIST, iterable, zero, Word::int(1)],
            tag::RANGE => {
                let [first, step, count] = self.read(iterable);
                [Kind::RANGE, first, step, count]
            }
            tag::SET | tag::FROZEN => [Kind::SET, iterable, zero, self.set_length(iterable).into()],
            tag::DICT => return self.iterator(self.view(iterable, Part::Keys)?),
            tag::VIEW => [Kind::DICT, iterable, zero, self.version(self.at(iterable, 0))],
            _ => return Err(Bail),
        };
        self.store(tag::ITERATOR, &state)
    }

    pub fn view(&self, dict: Word, part: Part) -> Flat {
        require(dict.tag() == tag::DICT)?;
        self.store(tag::VIEW, &[dict, (part as usize).into()])
    }

    /// Far ranges are left to the interpreter.
    pub fn range(&self, start: Word, stop: Word, step: Word) -> Flat {
        let number = |word: Word| word.small().filter(|it| it.unsigned_abs() < 1 << 60).ok_or(Bail);
        let (start, stop, step) = (number(start)?, number(stop)?, number(step)?);
        require(step != 0)?;
        let distance = ((stop - start) * step.signum()).max(0) as u64;
        let count = if step.abs() == 1 { distance } else { distance.div_ceil(step.unsigned_abs()) };
        self.store(tag::RANGE, &[start, step, count as i64].map(Word::int))
    }

    /// Gives `UNBOUND` at the end.
    #[inline]
    pub fn next(&self, iterator: Word) -> Flat {
        let [kind] = self.fields(iterator);
        self.descend()?;
        let item = match kind.get() {
            Kind::GENERATOR => self.resume(iterator)?,
            _ => self.next_of_builtin(iterator)?.unwrap_or(Word::UNBOUND),
        };
        if item == Word::UNBOUND {
            kind.set(Kind::DONE);
        }
        Ok(item)
    }

    fn next_of_builtin(&self, iterator: Word) -> Flat<Option<Word>> {
        let next = |source: &Cell<Word>| self.next(source.get()).map(Word::bound);
        let add =
            |cell: &Cell<Word>, more: Word| cell.replace(Word(cell.get().0.wrapping_add(more.0)));
        let (one, [kind, state @ ..]) = (Word::int(1), self.cells(iterator)) else {
            return Err(Bail);
        };
        Ok(match (kind.get(), state) {
            (Kind::ITEMS, [rest, ..]) => (rest.get().length().checked_sub(1))
                .map(|length| self.at(rest.replace(rest.get().part(1, length)), 0)),
            (Kind::LIST, [list, index, step]) => self
                .cells(self.items(list.get()))
                .get(add(index, step.get()).count())
                .map(Cell::get),
            (Kind::RANGE, [number, step, left]) => {
                (add(left, Word::int(-1)).number() > 0).then(|| add(number, step.get()))
            }
            (Kind::SET, [set, cursor, length]) => {
                require(self.set_length(set.get()) == length.get().count())?;
                let found = self.key_from(set.get(), cursor.get().count())?;
                found.inspect(|found| cursor.set((found.0 + 1).into())).map(|found| found.1)
            }
            (Kind::DICT, [view, place, version]) => {
                let ([dict, part], place) = (self.read(view.get()), add(place, one).count());
                require(self.version(dict) == version.get())?;
                let Some(key) = self.cells(self.keys(dict)).get(place) else { return Ok(None) };
                let value = self.at(self.values(dict), place);
                Some(match part.count() {
                    part if part == Part::Keys as usize => key.get(),
                    part if part == Part::Values as usize => value,
                    _ => self.pair(key.get(), value)?,
                })
            }
            (Kind::ENUMERATE, [source, index]) => {
                next(source)?.map(|item| self.pair(add(index, one), item)).transpose()?
            }
            (Kind::MAP, [sources, function]) => {
                let mut row = Words::new();
                for source in self.cells(sources.get()) {
                    let Some(item) = next(source)? else { return Ok(None) };
                    row.push(item);
                }
                Some(match function.get().bound() {
                    Some(function) => self.call(function, &row)?,
                    None => self.store(tag::TUPLE, &row)?,
                })
            }
            (Kind::FILTER, [source, test]) => {
                self.find(source.get(), |item| self.is_true(self.keyed(test.get(), item)?))?
            }
            (Kind::CHAIN, [iterables, current]) => loop {
                if let Some(item) = next(current)? {
                    break Some(item);
                }
                let Some(iterable) = next(iterables)? else { break None };
                current.set(self.iterator(iterable)?);
            },
            (Kind::ACCUMULATE, [source, function, total]) => {
                let Some(item) = next(source)? else { return Ok(None) };
                total.set(match (total.get().bound(), function.get().given()) {
                    (None, _) => item,
                    (Some(total), None) => self.binary(Operator::Add, total, item)?,
                    (Some(total), Some(function)) => self.call(function, &[total, item])?,
                });
                Some(total.get())
            }
            (Kind::PAIRWISE, [source, last]) => loop {
                let Some(item) = next(source)? else { break None };
                if let Some(before) = last.replace(item).bound() {
                    break Some(self.pair(before, item)?);
                }
            },
            (Kind::GROUPS, [.., ahead, key, current, group]) => {
                while self.member(iterator)?.is_some() {}
                group.set(self.store(tag::ITERATOR, &[Kind::GROUP, iterator])?);
                current.set(key.get());
                ahead.get().bound().map(|_| self.pair(key.get(), group.get())).transpose()?
            }
            (Kind::GROUP, [groups]) if self.at(groups.get(), 6) == iterator => {
                self.member(groups.get())?
            }
            _ => None,
        })
    }

    /// The next item of `groups`, if it belongs to the open group.
    fn member(&self, groups: Word) -> Flat<Option<Word>> {
        let [_, source, function, ahead, key, current] = self.fields(groups);
        if ahead.get() == Word::UNBOUND {
            let Some(item) = self.next(source.get())?.bound() else { return Ok(None) };
            key.set(self.keyed(function.get(), item)?);
            ahead.set(item);
        }
        let belongs = current.get() != Word::UNBOUND && self.equal(current.get(), key.get())?;
        Ok(belongs.then(|| ahead.replace(Word::UNBOUND)))
    }

    /// What a key function makes of an item. Without one, that is the item.
    #[inline]
    pub fn keyed(&self, key: Word, item: Word) -> Flat {
        key.given().map_or(Ok(item), |key| self.call(key, &[item]))
    }

    /// The first item that passes `test`.
    #[inline]
    pub fn find(
        &self,
        iterable: Word,
        mut test: impl FnMut(Word) -> Flat<bool>,
    ) -> Flat<Option<Word>> {
        let is_sequence = matches!(iterable.tag(), tag::TEXT | tag::TUPLE | tag::LIST);
        let source = if is_sequence { iterable } else { self.iterator(iterable)? };
        for index in 0.. {
            let item = if is_sequence {
                self.burn(1)?;
                self.cells(self.sequence(source)?).get(index).map(Cell::get)
            } else {
                self.next(source)?.bound()
            };
            match item {
                Some(item) if !test(item)? => {}
                _ => return Ok(item),
            }
        }
        Ok(None)
    }

    #[inline]
    pub fn each(&self, iterable: Word, mut visit: impl FnMut(Word) -> Flat<()>) -> Flat<()> {
        self.find(iterable, |item| visit(item).map(|()| false)).map(drop)
    }

    /// The items of `iterable`, as [`Self::items`] gives them.
    #[inline]
    pub fn collect(&self, iterable: Word) -> Flat {
        match iterable.tag() {
            tag::TEXT | tag::TUPLE => Ok(iterable),
            tag::LIST | tag::DEQUE => Ok(self.items(iterable)),
            _ => self.owned(iterable),
        }
    }

    /// A tuple of the items of `iterable`, in memory that nothing else holds.
    pub fn owned(&self, iterable: Word) -> Flat {
        match iterable.tag() {
            tag::TEXT | tag::TUPLE => self.joined([iterable]),
            tag::LIST | tag::DEQUE => self.joined([self.items(iterable)]),
            tag::SET | tag::FROZEN => {
                let keys = self.allocate(tag::TUPLE, self.set_length(iterable))?;
                let cells = self.cells(keys).iter();
                cells.zip(self.entries(iterable)?).for_each(|(cell, (_, key))| cell.set(key));
                Ok(keys)
            }
            _ => {
                let list = self.new_list(&[])?;
                self.each(iterable, |item| self.append(list, item))?;
                Ok(self.items(list))
            }
        }
    }
}

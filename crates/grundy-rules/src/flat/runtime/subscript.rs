//! Reading, assigning and deleting by index, key or slice.

use super::{Bail, Flat, Runtime, require};
use crate::flat::word::{Word, tag};
use crate::value::subscript::Picks;

#[inline(always)]
pub fn offset(index: Word, length: usize) -> Flat<usize> {
    let index = index.small().ok_or(Bail)?;
    let offset = if index < 0 { index + length as i64 } else { index } as usize;
    if offset < length { Ok(offset) } else { Err(Bail) }
}

#[inline(always)]
pub fn picks(bounds: [Word; 3], length: usize) -> Flat<Picks> {
    let number = |bound: Word| bound.given().map(|bound| bound.small().ok_or(Bail)).transpose();
    let (start, stop, step) = (number(bounds[0])?, number(bounds[1])?, number(bounds[2])?);
    require(step != Some(0))?;
    Ok(Picks::between(start, stop, step.unwrap_or(1), length))
}

impl Runtime {
    pub fn item(&self, container: Word, index: Word) -> Flat {
        let items = match container.tag() {
            tag::DICT => return self.value_of(container, index),
            tag::RANGE => {
                let [first, step, count] = self.read(container);
                let steps = offset(index, count.count())? as i64;
                return Ok(Word::int(first.number() + steps * step.number()));
            }
            tag::DEQUE => self.items(container),
            _ => self.sequence(container)?,
        };
        Ok(self.at(items, offset(index, items.length())?))
    }

    pub fn set_item(&self, container: Word, index: Word, value: Word) -> Flat<()> {
        if container.tag() == tag::DICT {
            return self.associate(container, index, value);
        }
        require(matches!(container.tag(), tag::LIST | tag::DEQUE))?;
        let [items] = self.edit(container)?;
        self.cells(items.get())[offset(index, items.get().length())?].set(value);
        Ok(())
    }

    /// Gives what was there.
    #[inline]
    pub fn delete_item(&self, container: Word, index: Word) -> Flat {
        match container.tag() {
            tag::LIST => self.take_out(container, offset(index, self.items(container).length())?),
            tag::DICT => self.dissociate(container, index)?.ok_or(Bail),
            _ => Err(Bail),
        }
    }

    #[inline]
    pub fn slice(&self, sequence: Word, bounds: [Word; 3]) -> Flat {
        let items = self.sequence(sequence)?;
        let picks = picks(bounds, items.length())?;
        let picked = match picks.run() {
            Some(run) if sequence.tag() != tag::LIST => items.part(run.start, run.len()),
            Some(run) => self.joined([items.part(run.start, run.len())])?,
            None => self.build(tag::TUPLE, picks.offsets().map(|offset| self.at(items, offset)))?,
        };
        self.like(sequence, picked)
    }

    /// With an unbound `replacement`, it deletes.
    pub fn set_slice(&self, list: Word, bounds: [Word; 3], replacement: Word) -> Flat<()> {
        require(list.tag() == tag::LIST)?;
        let new = replacement.bound().map_or(Ok(Word::EMPTY), |new| self.collect(new))?;
        let run = picks(bounds, self.items(list).length())?.run().ok_or(Bail)?;
        self.splice(list, run.start, run.end, new)
    }
}

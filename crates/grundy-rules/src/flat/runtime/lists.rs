//! Lists, and deques without a limit.

use super::{Bail, Flat, Runtime, Words, require};
use crate::flat::word::{Word, tag};
use crate::value::sort::merge_sort;

const LEAST_ROOM: usize = 8;

impl Runtime {
    /// A tuple that shares the list's memory, so rules must never get it.
    #[inline(always)]
    pub fn items(&self, list: Word) -> Word {
        self.at(list, 0)
    }

    /// The items of a text, a tuple or a list, as [`Self::items`] gives them.
    #[inline(always)]
    pub fn sequence(&self, word: Word) -> Flat {
        match word.tag() {
            tag::TEXT | tag::TUPLE => Ok(word),
            tag::LIST => Ok(self.items(word)),
            _ => Err(Bail),
        }
    }

    /// A list that takes over these items, which nothing else may hold.
    #[inline(always)]
    pub fn list(&self, items: Word) -> Flat {
        let end = Word((items.offset() + items.length()) as u64);
        self.store(tag::LIST, &[items.tagged(tag::TUPLE), end])
    }

    #[inline]
    pub fn new_list(&self, items: &[Word]) -> Flat {
        let room = self.allocate(tag::TUPLE, items.len().max(LEAST_ROOM))?;
        self.cells(room).iter().zip(items).for_each(|(cell, &item)| cell.set(item));
        let end = Word((room.offset() + room.length()) as u64);
        self.store(tag::LIST, &[room.part(0, items.len()), end])
    }

    /// A text, a tuple or a list of these items, whichever `model` is.
    #[inline(always)]
    pub fn like(&self, model: Word, items: Word) -> Flat {
        match model.tag() {
            tag::TEXT => Ok(self.text(items)),
            tag::TUPLE => Ok(items),
            _ => self.list(items),
        }
    }

    /// Adds room for `more` items at the end, and gives all the items.
    #[inline(always)]
    fn grow(&self, list: Word, more: usize) -> Flat {
        let [items, end] = self.edit(list)?;
        let length = items.get().length() + more;
        if items.get().offset() + length > end.get().0 as usize {
            let room = self.allocate(tag::TUPLE, (2 * length).max(LEAST_ROOM))?;
            self.overwrite(room, items.replace(room));
            end.set(Word((room.offset() + room.length()) as u64));
        }
        items.set(items.get().part(0, length));
        Ok(items.get())
    }

    #[inline]
    pub fn append(&self, list: Word, item: Word) -> Flat<()> {
        let items = self.grow(list, 1)?;
        self.cells(items)[items.length() - 1].set(item);
        Ok(())
    }

    pub fn extend(&self, list: Word, iterable: Word) -> Flat<()> {
        // An iterator may be reading this very list, and must see it grow.
        if iterable.tag() == tag::ITERATOR {
            return self.each(iterable, |item| self.append(list, item));
        }
        let more = self.collect(iterable)?;
        let all = self.grow(list, more.length())?;
        self.overwrite(all.part(all.length() - more.length(), more.length()), more);
        Ok(())
    }

    /// Puts `new` in the place of the items from `start` up to `stop`.
    pub fn splice(&self, list: Word, start: usize, stop: usize, new: Word) -> Flat<()> {
        let [items, end] = self.edit(list)?;
        let old = items.get();
        let all = self.joined([old.part(0, start), new, old.part(stop, old.length() - stop)])?;
        items.set(all);
        end.set(Word((all.offset() + all.length()) as u64));
        Ok(())
    }

    /// `index` is within the list.
    #[inline]
    pub fn take_out(&self, list: Word, index: usize) -> Flat {
        let [items] = self.edit(list)?;
        let (old, item) = (items.get(), self.at(items.get(), index));
        let after = old.length() - index - 1;
        if index == 0 && after > 0 {
            items.set(old.part(1, after));
            return Ok(item);
        }
        self.burn(after / 4)?;
        self.overwrite(old.part(index, after), old.part(index + 1, after));
        items.set(old.part(0, index + after));
        Ok(item)
    }

    pub fn reverse(&self, items: Word) -> Flat<()> {
        self.burn(items.length() / 4)?;
        let (low, high) = self.cells(items).split_at(items.length() / 2);
        low.iter().zip(high.iter().rev()).for_each(|(low, high)| low.swap(high));
        Ok(())
    }

    /// Sorts items that rules cannot see meanwhile. The sort is stable.
    pub fn sort(&self, items: Word, key: Word, reverse: Word) -> Flat<()> {
        let is_reversed = reverse.bound().map_or(Ok(false), |flag| self.is_true(flag))?;
        self.burn(items.length())?;
        let cells = self.cells(items);
        let are_atoms =
            || self.words(items).all(Word::is_int) || self.words(items).all(Word::is_character);
        if key.given().is_none() && are_atoms() {
            self.sort_atoms(items);
            return if is_reversed { self.reverse(items) } else { Ok(()) };
        }
        let keys = self.allocate(tag::TUPLE, items.length())?;
        for (cell, item) in self.cells(keys).iter().zip(self.words(items)) {
            cell.set(key.given().map_or(Ok(item), |key| self.call(key, &[item]))?);
        }
        if cells.len() < 2 {
            return Ok(());
        }
        let less = |left, right| Ok(self.order(self.at(keys, left), self.at(keys, right))?.is_lt());
        let mut ranking: smallvec::SmallVec<[usize; 16]> = (0..cells.len()).collect();
        // Reversing before and after keeps equal items in their order.
        ranking[..if is_reversed { cells.len() } else { 0 }].reverse();
        merge_sort(&mut ranking, &less)?;
        ranking[..if is_reversed { cells.len() } else { 0 }].reverse();
        let sorted: Words = ranking.iter().map(|&index| cells[index].get()).collect();
        cells.iter().zip(sorted).for_each(|(cell, item)| cell.set(item));
        Ok(())
    }

    /// For integers alone, or characters alone.
    pub fn sort_atoms(&self, items: Word) {
        const SHORT: usize = 24;
        let (cells, rank) = (self.cells(items), |word: &Word| word.0 as i64);
        if cells.len() > SHORT {
            let mut sorted: Vec<_> = self.words(items).collect();
            sorted.sort_unstable_by_key(rank);
            return cells.iter().zip(sorted).for_each(|(cell, item)| cell.set(item));
        }
        for next in 1..cells.len() {
            let (item, mut place) = (cells[next].get(), next);
            while place > 0 && rank(&cells[place - 1].get()) > rank(&item) {
                cells[place].set(cells[place - 1].get());
                place -= 1;
            }
            cells[place].set(item);
        }
    }

    /// The items of `iterable`, of which there must be `count`.
    pub fn exactly(&self, iterable: Word, count: usize) -> Flat {
        let items = self.collect(iterable)?;
        require(items.length() == count)?;
        Ok(items)
    }

    /// The `count` values that unpacking gives, of which the one at `star` is a list.
    pub fn starred(&self, iterable: Word, count: usize, star: usize) -> Flat {
        let items = self.collect(iterable)?;
        let extra = (items.length() + 1).checked_sub(count).ok_or(Bail)?;
        let middle =
            self.store(tag::TUPLE, &[self.list(self.joined([items.part(star, extra)])?)?])?;
        self.joined([items.part(0, star), middle, items.part(star + extra, count - star - 1)])
    }
}

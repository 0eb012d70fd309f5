//! Sets that take the same routes as the interpreter's, and so keep CPython's order.

use std::cell::Cell;

use super::{Flat, Runtime, require};
use crate::flat::word::{Word, tag};
use crate::ir::Operator;
use crate::value::set::{LEAST_SLOTS, Probes, is_crowded, roomy, slots_for};

/// A set's words, in this order.
struct Fields<'a> {
    keys: &'a Cell<Word>,
    /// Raw bits, as the limbs of an integer are.
    hashes: &'a Cell<Word>,
    used: &'a Cell<Word>,
    /// Slots that are used or vacated.
    filled: &'a Cell<Word>,
    /// Where `pop` looks first.
    finger: &'a Cell<Word>,
}

impl<'a> From<&'a [Cell<Word>; 5]> for Fields<'a> {
    #[inline(always)]
    fn from([keys, hashes, used, filled, finger]: &'a [Cell<Word>; 5]) -> Self {
        Self { keys, hashes, used, filled, finger }
    }
}

#[inline(always)]
fn is_key(word: Word) -> bool {
    word.0 as u8 != tag::MARK
}

fn is_set(word: Word) -> bool {
    matches!(word.tag(), tag::SET | tag::FROZEN)
}

impl Runtime {
    #[inline]
    fn table(&self, slots: usize) -> Flat<[Word; 2]> {
        let keys = self.build(tag::TUPLE, std::iter::repeat_n(Word::UNBOUND, slots))?;
        Ok([keys, self.allocate(tag::WIDE, slots)?])
    }

    #[inline]
    pub fn new_set(&self) -> Flat {
        let ([keys, hashes], zero) = (self.table(LEAST_SLOTS)?, Word::int(0));
        self.store(tag::SET, &[keys, hashes, zero, zero, zero])
    }

    /// A set with these hashes and keys in its slots.
    pub fn set_of_slots(&self, slots: &[(u64, Word)]) -> Flat {
        if slots.is_empty() {
            return self.new_set();
        }
        let keys = self.build(tag::TUPLE, slots.iter().map(|slot| slot.1))?;
        let hashes = self.build(tag::WIDE, slots.iter().map(|slot| Word(slot.0)))?;
        let used = slots.iter().filter(|slot| is_key(slot.1)).count();
        let filled = slots.iter().filter(|slot| slot.1 != Word::UNBOUND).count();
        self.store(tag::SET, &[keys, hashes, used.into(), filled.into(), Word::int(0)])
    }

    pub fn set_of(&self, iterable: Word) -> Flat {
        let set = self.new_set()?;
        self.update(set, iterable)?;
        Ok(set)
    }

    #[inline(always)]
    pub fn set_length(&self, set: Word) -> usize {
        self.at(set, 2).count()
    }

    /// Each key with its hash.
    #[inline]
    pub fn entries(&self, set: Word) -> Flat<impl Iterator<Item = (u64, Word)>> {
        let [keys, hashes] = self.read(set);
        self.burn(keys.length() / 4)?;
        Ok(self.words(hashes).map(|hash| hash.0).zip(self.words(keys)).filter(|it| is_key(it.1)))
    }

    /// The first key at or after `cursor`, and its slot.
    #[inline]
    pub fn key_from(&self, set: Word, cursor: usize) -> Flat<Option<(usize, Word)>> {
        let keys = self.at(set, 0);
        let found = (cursor..keys.length()).find(|&slot| is_key(self.at(keys, slot)));
        self.burn(found.unwrap_or(keys.length()).saturating_sub(cursor) / 8)?;
        Ok(found.map(|slot| (slot, self.at(keys, slot))))
    }

    /// The key's slot, or else the one that it would take.
    #[inline(always)]
    fn slot(&self, set: Word, hash: u64, key: Word) -> Flat<Result<usize, usize>> {
        let [keys, hashes] = self.read(set);
        let (mut probes, mut vacated) = (Probes::new(hash, keys.length() - 1), None);
        loop {
            let slot = probes.next();
            match self.at(keys, slot) {
                found if found == key => return Ok(Ok(slot)),
                Word::UNBOUND => return Ok(Err(vacated.unwrap_or(slot))),
                Word::VACATED => vacated = Some(slot),
                found if self.at(hashes, slot).0 == hash && self.equal(found, key)? => {
                    return Ok(Ok(slot));
                }
                _ => {}
            }
        }
    }

    #[inline]
    pub fn has(&self, set: Word, hash: u64, key: Word) -> Flat<bool> {
        Ok(self.slot(set, hash, key)?.is_ok())
    }

    #[inline]
    pub fn add(&self, set: Word, key: Word) -> Flat<()> {
        self.insert(set, self.hash(key)?, key)
    }

    #[inline]
    fn insert(&self, set: Word, hash: u64, key: Word) -> Flat<()> {
        let Fields { keys, hashes, used, filled, .. } = self.edit(set)?.into();
        let Err(slot) = self.slot(set, hash, key)? else { return Ok(()) };
        self.cells(hashes.get())[slot].set(Word(hash));
        let was_empty = self.cells(keys.get())[slot].replace(key) == Word::UNBOUND;
        used.set((used.get().count() + 1).into());
        filled.set((filled.get().count() + usize::from(was_empty)).into());
        if was_empty && is_crowded(filled.get().count(), keys.get().length()) {
            self.resize(set, roomy(used.get().count()))?;
        }
        Ok(())
    }

    /// Says whether the key was there.
    pub fn discard(&self, set: Word, hash: u64, key: Word) -> Flat<bool> {
        self.edit::<5>(set)?;
        Ok(self.slot(set, hash, key)?.map(|slot| self.vacate(set, slot)).is_ok())
    }

    fn vacate(&self, set: Word, slot: usize) {
        let Fields { keys, used, .. } = self.fields(set).into();
        self.cells(keys.get())[slot].set(Word::VACATED);
        used.set((used.get().count() - 1).into());
    }

    pub fn pop_key(&self, set: Word) -> Flat {
        let Fields { keys, finger, .. } = self.edit(set)?.into();
        let first = self.key_from(set, finger.get().count() & (keys.get().length() - 1))?;
        let (slot, key) = first.map_or_else(|| self.key_from(set, 0)?.ok_or(super::Bail), Ok)?;
        finger.set((slot + 1).into());
        self.vacate(set, slot);
        Ok(key)
    }

    /// Takes the keys of `other`, and keeps its own finger.
    pub fn replace(&self, set: Word, other: Word) -> Flat<()> {
        let fields = self.edit::<4>(set)?;
        fields.iter().zip(self.read::<4>(other)).for_each(|(field, word)| field.set(word));
        Ok(())
    }

    fn resize(&self, set: Word, more_than: usize) -> Flat<()> {
        let Fields { keys, hashes, used, filled, .. } = self.fields(set).into();
        let (old, table) = (self.entries(set)?, self.table(slots_for(more_than))?);
        old.for_each(|entry| self.put(table, entry));
        keys.set(table[0]);
        hashes.set(table[1]);
        filled.set(used.get());
        Ok(())
    }

    /// For a new key, where no slot is vacated.
    #[inline]
    fn put(&self, [keys, hashes]: [Word; 2], (hash, key): (u64, Word)) {
        let (keys, mut probes) = (self.cells(keys), Probes::new(hash, keys.length() - 1));
        let mut slot = probes.next();
        while keys[slot].get() != Word::UNBOUND {
            slot = probes.next();
        }
        keys[slot].set(key);
        self.cells(hashes)[slot].set(Word(hash));
    }

    fn reserve(&self, set: Word, more: usize) -> Flat<()> {
        let Fields { keys, used, filled, .. } = self.edit(set)?.into();
        if is_crowded(filled.get().count() + more, keys.get().length()) {
            self.resize(set, (used.get().count() + more) * 2)?;
        }
        Ok(())
    }

    fn merge(&self, set: Word, other: Word) -> Flat<()> {
        let [other_keys, other_hashes, count, other_filled] = self.read(other);
        if count.count() == 0 || set.offset() == other.offset() {
            return Ok(());
        }
        self.reserve(set, count.count())?;
        let Fields { keys, hashes, used, filled, .. } = self.fields(set).into();
        let mut entries = self.entries(other)?;
        if filled.get().count() > 0 {
            return entries.try_for_each(|(hash, key)| self.insert(set, hash, key));
        }
        if keys.get().length() == other_keys.length() && other_filled == count {
            self.overwrite(keys.get(), other_keys);
            self.overwrite(hashes.get(), other_hashes);
        } else {
            entries.for_each(|entry| self.put([keys.get(), hashes.get()], entry));
        }
        used.set(count);
        filled.set(count);
        Ok(())
    }

    pub fn update(&self, set: Word, iterable: Word) -> Flat<()> {
        if is_set(iterable) {
            return self.merge(set, iterable);
        }
        if iterable.tag() == tag::DICT && self.is_plain_dict(iterable) {
            self.reserve(set, self.length(iterable)?)?;
        }
        self.each(iterable, |key| self.add(set, key))
    }

    pub fn is_subset(&self, set: Word, other: Word) -> Flat<bool> {
        self.descend()?;
        for (hash, key) in self.entries(set)? {
            if !self.has(other, hash, key)? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// A new set of the keys that are in `other`, or of those that are not.
    fn filtered(&self, set: Word, other: Word, is_member: bool) -> Flat {
        let kept = self.new_set()?;
        for (hash, key) in self.entries(set)? {
            if self.has(other, hash, key)? == is_member {
                self.insert(kept, hash, key)?;
            }
        }
        Ok(kept)
    }

    /// A new set of the same type, for the operator `|`, `&`, `-` or `^`.
    pub fn combined(&self, operator: Operator, set: Word, other: Word) -> Flat {
        require(other.tag() != tag::DICT)?;
        let (length, is_same) = (self.set_length(set), set == other);
        let result = match operator {
            Operator::Or | Operator::And if is_same => self.set_of(set)?,
            Operator::And if !is_set(other) => {
                let common = self.new_set()?;
                self.find(other, |key| {
                    let is_common = self.contains(set, key)?;
                    if is_common {
                        self.add(common, key)?;
                    }
                    Ok(is_common && self.set_length(common) >= self.set_length(set))
                })?;
                common
            }
            Operator::And if self.set_length(other) > length => self.filtered(set, other, true)?,
            Operator::And => self.filtered(other, set, true)?,
            Operator::Subtract if is_set(other) && length / 4 <= self.set_length(other) => {
                self.filtered(set, other, false)?
            }
            _ => {
                let (first, second) =
                    if operator == Operator::Xor { (other, set) } else { (set, other) };
                let result = self.set_of(first)?;
                self.combine(operator, result, second)?;
                result
            }
        };
        Ok(result.tagged(set.tag()))
    }

    /// As [`Self::combined`], in place.
    pub fn combine(&self, operator: Operator, set: Word, other: Word) -> Flat<()> {
        require(other.tag() != tag::DICT)?;
        match operator {
            Operator::Or => self.update(set, other),
            Operator::And => self.replace(set, self.combined(operator, set, other)?),
            _ if set == other => self.replace(set, self.new_set()?),
            Operator::Subtract => {
                self.each(other, |key| self.discard(set, self.hash(key)?, key).map(drop))?;
                let Fields { keys, used, filled, .. } = self.edit(set)?.into();
                let vacated = filled.get().count() - used.get().count();
                if vacated > (keys.get().length() - 1) / 4 {
                    self.resize(set, roomy(used.get().count()))?;
                }
                Ok(())
            }
            _ => {
                let other = if is_set(other) { other } else { self.set_of(other)? };
                self.entries(other)?.try_for_each(|(hash, key)| {
                    match self.discard(set, hash, key)? {
                        true => Ok(()),
                        false => self.insert(set, hash, key),
                    }
                })
            }
        }
    }
}

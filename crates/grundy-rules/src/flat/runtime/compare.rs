//! Equality, order, identity, membership and hashes.

use std::cmp::Ordering;

use super::{Bail, Flat, Runtime, require};
use crate::flat::word::{Word, tag};
use crate::ir::Comparison;
use crate::value::{compare, hash};

impl Runtime {
    #[inline(always)]
    pub fn test(&self, comparison: Comparison, left: Word, right: Word) -> Flat<bool> {
        let ordered = |holds: fn(Ordering) -> bool| match (left.tag(), right.tag()) {
            (tag::SET | tag::FROZEN, tag::SET | tag::FROZEN) => {
                let are_nested = self.is_subset(left, right)? || self.is_subset(right, left)?;
                Ok(are_nested && holds(self.set_length(left).cmp(&self.set_length(right))))
            }
            _ => self.order(left, right).map(holds),
        };
        match comparison {
            Comparison::Equal => self.equal(left, right),
            Comparison::NotEqual => Ok(!self.equal(left, right)?),
            Comparison::Less => ordered(Ordering::is_lt),
            Comparison::LessOrEqual => ordered(Ordering::is_le),
            Comparison::Greater => ordered(Ordering::is_gt),
            Comparison::GreaterOrEqual => ordered(Ordering::is_ge),
            Comparison::In => self.contains(right, left),
            Comparison::NotIn => Ok(!self.contains(right, left)?),
            Comparison::Is => self.identical(left, right),
            Comparison::IsNot => Ok(!self.identical(left, right)?),
        }
    }

    fn identical(&self, left: Word, right: Word) -> Flat<bool> {
        use tag::*;
        // What lies below the floor was copied there, and one object may have been copied twice.
        let is_unique = |word: Word| match word.tag() {
            LIST | SET | DICT => word.offset() >= self.floor,
            other => matches!(other, NONE | BOOL | BUILTIN),
        };
        require(is_unique(left) || is_unique(right)).map(|()| left == right)
    }

    /// No word is a NaN, so each equals itself.
    #[inline(always)]
    pub fn equal(&self, left: Word, right: Word) -> Flat<bool> {
        if left == right {
            Ok(true)
        } else if are_alike_atoms(left, right) {
            Ok(false)
        } else {
            self.equal_objects(left, right)
        }
    }

    fn equal_objects(&self, left: Word, right: Word) -> Flat<bool> {
        use tag::*;
        match (left.tag(), right.tag()) {
            (TEXT, TEXT) | (WIDE, WIDE) => {
                self.burn(left.length() / 8)?;
                Ok(self.cells(left) == self.cells(right))
            }
            (TUPLE, TUPLE) | (LIST, LIST) => {
                let (left, right) = (self.sequence(left)?, self.sequence(right)?);
                Ok(left.length() == right.length() && self.difference(left, right)?.is_none())
            }
            (SET | FROZEN, SET | FROZEN) => {
                Ok(self.set_length(left) == self.set_length(right)
                    && self.is_subset(left, right)?)
            }
            (INT | BOOL | WIDE | FLOAT, INT | BOOL | WIDE | FLOAT) => {
                Ok(self.order(left, right)?.is_eq())
            }
            _ => Ok(self.type_name(left)? == self.type_name(right)? && Err(Bail)?),
        }
    }

    /// The first items that are not equal.
    fn difference(&self, left: Word, right: Word) -> Flat<Option<(Word, Word)>> {
        self.descend()?;
        self.burn(left.length() / 4)?;
        for (left, right) in self.words(left).zip(self.words(right)) {
            if !self.equal(left, right)? {
                return Ok(Some((left, right)));
            }
        }
        Ok(None)
    }

    /// It bails on sets, whose order is partial.
    #[inline(always)]
    pub fn order(&self, left: Word, right: Word) -> Flat<Ordering> {
        if are_alike_atoms(left, right) {
            Ok((left.0 as i64).cmp(&(right.0 as i64)))
        } else {
            self.order_objects(left, right)
        }
    }

    fn order_objects(&self, left: Word, right: Word) -> Flat<Ordering> {
        use tag::*;
        match (left.tag(), right.tag()) {
            (TEXT, TEXT) | (TUPLE, TUPLE) | (LIST, LIST) => {
                let (left, right) = (self.sequence(left)?, self.sequence(right)?);
                match self.difference(left, right)? {
                    Some((left, right)) => self.order(left, right),
                    None => Ok(left.length().cmp(&right.length())),
                }
            }
            (INT | BOOL | WIDE, INT | BOOL | WIDE) => self.order_integers(left, right),
            (INT | BOOL | WIDE | FLOAT, INT | BOOL | WIDE | FLOAT) => {
                let sign = self.interpret(&[left, right], |vm, both| {
                    let order = compare::order(vm, &both[0], &both[1], "<")?;
                    Ok(crate::value::Value::Int(order.map_or(0, |order| order as i64)))
                })?;
                Ok(sign.number().cmp(&0))
            }
            _ => Err(Bail),
        }
    }

    /// Where the first of these items is that equals `sought`.
    #[inline]
    pub fn position(&self, items: Word, sought: Word) -> Flat<Option<usize>> {
        self.burn(items.length() / 4)?;
        for (index, item) in self.words(items).enumerate() {
            if self.equal(item, sought)? {
                return Ok(Some(index));
            }
        }
        Ok(None)
    }

    /// Each place at which `part` occurs in `text`, overlapping or not.
    #[inline]
    pub fn occurrences(
        &self,
        text: Word,
        part: Word,
    ) -> Flat<impl DoubleEndedIterator<Item = usize>> {
        require(text.tag() == tag::TEXT && part.tag() == tag::TEXT)?;
        self.burn(text.length() * (1 + part.length() / 8) / 4)?;
        let (text, part) = (self.cells(text), self.cells(part));
        let starts = 0..(text.len() + 1).saturating_sub(part.len());
        Ok(starts.filter(move |&start| text[start..].iter().zip(part).all(|(a, b)| a == b)))
    }

    pub fn contains(&self, container: Word, item: Word) -> Flat<bool> {
        match container.tag() {
            tag::TEXT => Ok(self.occurrences(container, item)?.next().is_some()),
            tag::TUPLE => Ok(self.position(container, item)?.is_some()),
            tag::LIST | tag::DEQUE => Ok(self.position(self.items(container), item)?.is_some()),
            tag::SET | tag::FROZEN => self.has(container, self.hash(item)?, item),
            tag::DICT => Ok(self.lookup(container, item)?.is_some()),
            tag::RANGE => {
                let [first, step, count] = self.read(container).map(Word::number);
                let distance = item.small().ok_or(Bail)? - first;
                Ok(distance % step == 0 && (0..count).contains(&(distance / step)))
            }
            tag::ITERATOR => Ok(self.find(container, |each| self.equal(each, item))?.is_some()),
            tag::VIEW => {
                self.hash(item)?;
                Ok(self.position(self.collect(container)?, item)?.is_some())
            }
            _ => Err(Bail),
        }
    }

    /// The interpreter's, since the order of a set depends on it.
    #[inline(always)]
    pub fn hash(&self, word: Word) -> Flat<u64> {
        if word.is_int() { Ok(hash::of_small(word.number())) } else { self.hash_object(word) }
    }

    fn hash_object(&self, word: Word) -> Flat<u64> {
        self.descend()?;
        self.burn(word.length() / 2)?;
        Ok(match word.tag() {
            tag::NONE => hash::OF_NONE,
            tag::BOOL => word.length() as u64,
            tag::TEXT => {
                let bytes = |character: char| {
                    let mut bytes = [0; 4];
                    let length = character.encode_utf8(&mut bytes).len();
                    bytes.into_iter().take(length)
                };
                hash::of_text(self.characters(word).flat_map(bytes))
            }
            tag::TUPLE => hash::of_sequence(self.words(word).map(|item| self.hash(item)))?,
            tag::FROZEN => hash::of_set(self.entries(word)?.map(|(hash, _)| hash)),
            tag::WIDE => self.fold_limbs(word, hash::append_limb)?,
            _ => return Err(Bail),
        })
    }
}

/// Two integers or two characters, which compare as their words do.
#[inline(always)]
fn are_alike_atoms(left: Word, right: Word) -> bool {
    (left.0 | right.0) & 1 == 0 || (left.is_character() && right.is_character())
}

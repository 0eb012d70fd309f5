//! Words to the bytes of a [`Position`](crate::Position), and back.

use std::cmp::Ordering;

use super::{Bail, Flat, Runtime, require};
use crate::encoding::{BIG, Bytes, MOST_BYTES, MOST_NESTING, Piece, Reader, SET, TEXT, TUPLE};
use crate::encoding::{FALSE, NONE, TRUE};
use crate::flat::word::{Word, tag};
use crate::value::sort::merge_sort;

impl Runtime {
    #[inline]
    pub fn decode(&self, reader: &mut Reader) -> Flat {
        match reader.piece() {
            Piece::Int(number) => self.integer(number),
            Piece::None => Ok(Word::NONE),
            Piece::Bool(truth) => Ok(truth.into()),
            Piece::Float(_) => Err(Bail),
            Piece::Big(bytes) => self.of_signed_bytes(bytes),
            Piece::Text(bytes) if bytes.is_ascii() => {
                let characters = bytes.iter().map(|&byte| Word::character(byte.into()));
                Ok(self.text(self.build(tag::TEXT, characters)?))
            }
            Piece::Text(bytes) => self.text_of(&String::from_utf8_lossy(bytes)),
            Piece::Tuple(length) => self.decode_items(reader, length),
            Piece::Set(length) => {
                Ok(self.set_of(self.decode_items(reader, length)?)?.tagged(tag::FROZEN))
            }
        }
    }

    fn decode_items(&self, reader: &mut Reader, length: usize) -> Flat {
        self.descend()?;
        let items = self.allocate(tag::TUPLE, length)?;
        self.cells(items).iter().try_for_each(|cell| self.decode(reader).map(|it| cell.set(it)))?;
        Ok(items)
    }

    pub(super) fn of_signed_bytes(&self, bytes: &[u8]) -> Flat {
        let fill = bytes.last().map_or(0, |&byte| (byte as i8 >> 7) as u8);
        self.of_limbs(bytes.len().div_ceil(8).max(1), |index| {
            let rest = &bytes[8 * index..];
            u64::from_le_bytes(rest.first_chunk().copied().unwrap_or_else(|| {
                std::array::from_fn(|index| rest.get(index).copied().unwrap_or(fill))
            }))
        })
    }

    #[inline(always)]
    pub fn encode(&self, word: Word, depth: usize, bytes: &mut Vec<u8>) -> Flat<()> {
        if word.is_int() {
            bytes.push_integer(word.number());
            return Ok(());
        }
        self.encode_object(word, depth, bytes)
    }

    fn encode_object(&self, word: Word, depth: usize, bytes: &mut Vec<u8>) -> Flat<()> {
        match word.tag() {
            tag::NONE => bytes.push(NONE),
            tag::BOOL => bytes.push(if word == Word::TRUE { TRUE } else { FALSE }),
            tag::WIDE => {
                let fill = self.at(word, word.length() - 1).0 as i64 >> 63;
                let differing = self.words(word).map(|limb| limb.0 as i64 ^ fill);
                let (top, limb) = differing.enumerate().rfind(|it| it.1 != 0).ok_or(Bail)?;
                // With room for the sign.
                let length = 8 * top + (64 - limb.leading_zeros() as usize) / 8 + 1;
                if length <= 8 {
                    bytes.push_integer(limb ^ fill);
                } else {
                    bytes.push_count(BIG, length as u64);
                    let end = bytes.len() + length;
                    self.words(word)
                        .for_each(|limb| bytes.extend_from_slice(&limb.0.to_le_bytes()));
                    bytes.truncate(end);
                }
            }
            tag::TEXT if self.words(word).fold(0, |all, it| all | it.offset()) < 128 => {
                bytes.push_count(TEXT, word.length() as u64);
                bytes.extend(self.words(word).map(|character| character.offset() as u8));
            }
            tag::TEXT => {
                bytes.push_bytes(TEXT, self.characters(word).collect::<String>().as_bytes());
            }
            tag::TUPLE | tag::FROZEN => {
                self.descend()?;
                let (kind, items) = match word.tag() {
                    tag::TUPLE => (TUPLE, word),
                    _ => (SET, self.in_order(word)?),
                };
                require(depth < MOST_NESTING)?;
                bytes.push_count(kind, items.length() as u64);
                self.words(items).try_for_each(|item| self.encode(item, depth + 1, bytes))?;
            }
            _ => return Err(Bail),
        }
        // Integers are not counted one by one, and the margin allows for them.
        require(bytes.len() < MOST_BYTES / 2)
    }

    /// The keys of a set in the order of [`Datum`](crate::Datum).
    fn in_order(&self, set: Word) -> Flat {
        let keys = self.owned(set)?;
        if self.words(keys).all(Word::is_int) {
            self.sort_atoms(keys);
            return Ok(keys);
        }
        let mut ranking: smallvec::SmallVec<[usize; 32]> = (0..keys.length()).collect();
        merge_sort(&mut ranking, &|left, right| {
            Ok(self.order_as_data(self.at(keys, left), self.at(keys, right))?.is_lt())
        })?;
        self.build(tag::TUPLE, ranking.into_iter().map(|index| self.at(keys, index)))
    }

    fn order_as_data(&self, left: Word, right: Word) -> Flat<Ordering> {
        match (left.tag(), right.tag()) {
            (tag::INT | tag::WIDE, tag::INT | tag::WIDE)
            | (tag::TEXT, tag::TEXT)
            | (tag::BOOL, tag::BOOL) => self.order(left, right),
            (tag::FROZEN, tag::FROZEN) => {
                self.order_as_data(self.in_order(left)?, self.in_order(right)?)
            }
            (tag::TUPLE, tag::TUPLE) => {
                self.descend()?;
                for (left, right) in self.words(left).zip(self.words(right)) {
                    if left != right
                        && let order @ (Ordering::Less | Ordering::Greater) =
                            self.order_as_data(left, right)?
                    {
                        return Ok(order);
                    }
                }
                Ok(left.length().cmp(&right.length()))
            }
            _ => Err(Bail),
        }
    }
}

//! Dicts in the order of insertion, with `Counter` and `defaultdict` as flavours.
//!
//! A dict is a list of keys, a list of values, an index, a flavour and a count of changes to the keys.
//! The index is a table of places in those lists, and a short dict has none.

use super::{Bail, Flat, Runtime};
use crate::flat::word::{Word, tag};

const SHORT: usize = 8;

impl Runtime {
    /// Any other flavour is the factory of a `defaultdict`.
    pub const PLAIN: Word = Word::UNBOUND;
    pub const COUNTER: Word = Word::VACATED;

    pub fn new_dict(&self, flavour: Word) -> Flat {
        let (keys, values) = (self.new_list(&[])?, self.new_list(&[])?);
        self.store(tag::DICT, &[keys, values, Word::EMPTY, flavour, Word::int(0)])
    }

    #[inline]
    pub fn keys(&self, dict: Word) -> Word {
        self.items(self.at(dict, 0))
    }

    #[inline]
    pub fn values(&self, dict: Word) -> Word {
        self.items(self.at(dict, 1))
    }

    pub fn flavour(&self, dict: Word) -> Word {
        self.at(dict, 3)
    }

    pub fn is_plain_dict(&self, dict: Word) -> bool {
        self.flavour(dict) == Self::PLAIN
    }

    pub fn version(&self, dict: Word) -> Word {
        self.at(dict, 4)
    }

    /// The slots of the index in which `key` may be, without end.
    #[inline]
    fn slots(&self, index: Word, key: Word) -> Flat<impl Iterator<Item = usize>> {
        let first = (self.hash(key)?.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 40) as usize;
        Ok((first..).map(move |slot| slot & (index.length() - 1)))
    }

    #[inline]
    fn place_of(&self, dict: Word, key: Word) -> Flat<Option<usize>> {
        let (keys, index) = (self.keys(dict), self.at(dict, 2));
        if index.length() == 0 {
            if !key.is_int() && key.tag() != tag::TEXT {
                // A key that has no hash is a fault.
                self.hash(key)?;
            }
            return self.position(keys, key);
        }
        for place in self.slots(index, key)?.map_while(|slot| self.at(index, slot).bound()) {
            if self.equal(self.at(keys, place.count()), key)? {
                return Ok(Some(place.count()));
            }
        }
        Ok(None)
    }

    #[inline]
    pub fn lookup(&self, dict: Word, key: Word) -> Flat<Option<Word>> {
        Ok(self.place_of(dict, key)?.map(|place| self.at(self.values(dict), place)))
    }

    /// `dict[key]`.
    pub fn value_of(&self, dict: Word, key: Word) -> Flat {
        match (self.lookup(dict, key)?, self.flavour(dict)) {
            (Some(value), _) => Ok(value),
            (None, Self::PLAIN) => Err(Bail),
            (None, Self::COUNTER) => Ok(Word::int(0)),
            (None, factory) => {
                let value = self.call(factory, &[])?;
                self.associate(dict, key, value).map(|()| value)
            }
        }
    }

    pub fn associate(&self, dict: Word, key: Word, value: Word) -> Flat<()> {
        let [keys, values, index, _, version] = self.edit(dict)?;
        if let Some(place) = self.place_of(dict, key)? {
            self.cells(self.values(dict))[place].set(value);
            return Ok(());
        }
        self.append(keys.get(), key)?;
        self.append(values.get(), value)?;
        version.set((version.get().count() + 1).into());
        match self.keys(dict).length() {
            ..=SHORT => Ok(()),
            length if 2 * length > index.get().length() => self.index_afresh(dict),
            length => self.index(dict, length - 1),
        }
    }

    /// Removes the key, and gives its value.
    pub fn dissociate(&self, dict: Word, key: Word) -> Flat<Option<Word>> {
        let [keys, values, .., version] = self.edit::<5>(dict)?;
        let Some(place) = self.place_of(dict, key)? else { return Ok(None) };
        version.set((version.get().count() + 1).into());
        self.take_out(keys.get(), place)?;
        self.index_afresh(dict)?;
        self.take_out(values.get(), place).map(Some)
    }

    fn index_afresh(&self, dict: Word) -> Flat<()> {
        let count = Some(self.keys(dict).length()).filter(|&count| count > SHORT).unwrap_or(0);
        let slots = if count == 0 { 0 } else { (3 * count).next_power_of_two() };
        let [_, _, index] = self.fields(dict);
        index.set(self.build(tag::TUPLE, std::iter::repeat_n(Word::UNBOUND, slots))?);
        (0..count).try_for_each(|place| self.index(dict, place))
    }

    fn index(&self, dict: Word, place: usize) -> Flat<()> {
        let index = self.at(dict, 2);
        let slots = self.slots(index, self.at(self.keys(dict), place))?;
        let free = slots.map(|slot| &self.cells(index)[slot]).find(|it| it.get() == Word::UNBOUND);
        free.map(|cell| cell.set(place.into())).ok_or(Bail)
    }

    /// `source` is a dict, or an iterable of pairs.
    pub fn update_dict(&self, dict: Word, source: Word) -> Flat<()> {
        if source.tag() == tag::DICT {
            let mut pairs = self.words(self.keys(source)).zip(self.words(self.values(source)));
            return pairs.try_for_each(|(key, value)| self.associate(dict, key, value));
        }
        self.each(source, |pair| {
            let [key, value] = self.read(self.exactly(pair, 2)?);
            self.associate(dict, key, value)
        })
    }
}

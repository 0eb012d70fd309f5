//! Lends plain data to the interpreter, for what is too rare to be worth a second implementation.

use grundy_core::Budget;
use num_bigint::BigInt;

use super::{Bail, Flat, Runtime, require};
use crate::error::Result;
use crate::flat::library::Routine;
use crate::flat::word::{Word, tag};
use crate::machine::{Machine, Vm};
use crate::value::{Bits, Items, Value};

const MOST_STEPS: usize = 1 << 14;
/// What a crossing costs, and each of the interpreter's steps.
const FUEL_PER_CROSSING: usize = 32;
const FUEL_PER_STEP: usize = 8;

/// A machine with no file, so what it runs can see nothing but its arguments.
#[derive(Default)]
pub struct Bridge {
    machine: Machine,
    budget: Budget,
}

impl Runtime {
    /// `work` must not change its arguments, nor give one back that can be changed.
    pub fn interpret(
        &self,
        words: &[Word],
        work: impl FnOnce(&Vm, &[Value]) -> Result<Value>,
    ) -> Flat {
        self.burn(FUEL_PER_CROSSING)?;
        let lent = |&word: &Word| match word.tag() {
            tag::LIST => Ok(Value::list(self.exported_items(self.items(word))?)),
            _ => self.exported(word),
        };
        let values = words.iter().map(lent).collect::<Flat<Items>>()?;
        let vm = Vm::trial(&self.bridge.machine, &self.bridge.budget, MOST_STEPS);
        let result = crate::stack::with_room(|| work(&vm, &values)).map_err(|_| Bail)?;
        let is_sequence = |word: &Word| matches!(word.tag(), tag::TUPLE | tag::LIST);
        let may_show_tuple = matches!(result, Value::Text(_)) && words.iter().any(is_sequence);
        require(!(may_show_tuple && self.program.has_namedtuples))?;
        self.burn((MOST_STEPS - vm.steps_left()) * FUEL_PER_STEP)?;
        self.imported(&result, &mut |_| Err(Bail))
    }

    #[cold]
    pub(super) fn interpret_builtin(&self, routine: &Routine, arguments: &[Word]) -> Flat {
        let (keywords, arguments) = arguments.split_at(routine.keywords.len());
        require(keywords.iter().all(|&keyword| keyword == Word::UNBOUND))?;
        let owner = || arguments.first().and_then(|&owner| self.type_name(owner).ok());
        let suits = |(wanted, _): &&(Option<&str>, _)| wanted.is_none() || *wanted == owner();
        let (_, builtin) = routine.twins.iter().find(suits).ok_or(Bail)?;
        self.interpret(arguments, |vm, values| builtin.call(vm, values, &[]))
    }

    fn exported_items(&self, items: Word) -> Flat<Items> {
        self.words(items).map(|item| self.exported(item)).collect()
    }

    /// Only for what cannot change, so that no copy can be told from its original.
    fn exported(&self, word: Word) -> Flat<Value> {
        self.descend()?;
        Ok(match word.tag() {
            tag::INT => Value::Int(word.number()),
            tag::NONE => Value::None,
            tag::BOOL => (word == Word::TRUE).into(),
            tag::FLOAT => Value::Float(Bits(self.at(word, 0).0)),
            tag::WIDE => {
                let bytes: Vec<_> = self.words(word).flat_map(|it| it.0.to_le_bytes()).collect();
                BigInt::from_signed_bytes_le(&bytes).into()
            }
            tag::TEXT => {
                self.burn(word.length())?;
                self.characters(word).collect::<String>().into()
            }
            tag::TUPLE => Value::tuple(self.exported_items(word)?),
            _ => return Err(Bail),
        })
    }

    /// A copy of numbers, texts, tuples and lists. `other` copies anything else, at any depth.
    pub fn imported(&self, value: &Value, other: &mut dyn FnMut(&Value) -> Flat) -> Flat {
        self.descend()?;
        match value {
            Value::None => Ok(Word::NONE),
            Value::False | Value::True => Ok(value.is_true().into()),
            Value::Int(number) => self.integer(*number),
            Value::Big(number) => self.of_signed_bytes(&number.to_signed_bytes_le()),
            Value::Float(bits) if !bits.get().is_nan() => self.store(tag::FLOAT, &[Word(bits.0)]),
            Value::Text(text) => self.text_of(text.as_str()),
            Value::Tuple(items) => self.imported_items(items, other),
            Value::List(items) => self.list(self.imported_items(&items.borrow(), other)?),
            _ => other(value),
        }
    }

    fn imported_items(&self, items: &[Value], other: &mut dyn FnMut(&Value) -> Flat) -> Flat {
        let tuple = self.allocate(tag::TUPLE, items.len())?;
        for (cell, item) in self.cells(tuple).iter().zip(items) {
            cell.set(self.imported(item, other)?);
        }
        Ok(tuple)
    }
}

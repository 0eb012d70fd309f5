//! Copies the values that the rules read into flat memory, and notes which functions they reach.

use hashbrown::HashMap;

use super::library;
use super::runtime::{Bail, Flat, Runtime};
use super::word::{Word, tag};
use crate::Module;
use crate::compile::Code;
use crate::library::{MODULES, find};
use crate::machine::Machine;
use crate::value::dict::Flavour;
use crate::value::{Closure, Object, Value};

/// In words.
const ROOM: usize = 1 << 22;

pub struct Constants<'a> {
    module: &'a Module,
    machine: &'a Machine,
    runtime: &'a Runtime,
    globals: HashMap<usize, Flat>,
    /// Whether the caches in the global that is being copied hold only what their functions give.
    trusts_caches: bool,
    /// The functions of which there may be a closure.
    pub functions: Vec<usize>,
    /// Of parameters and keywords.
    pub names: Vec<String>,
}

impl<'a> Constants<'a> {
    /// Runs `work`, and also gives the memory that it has filled.
    pub fn gather<T>(
        module: &Module,
        machine: &Machine,
        work: impl FnOnce(&mut Constants) -> T,
    ) -> (T, Vec<Word>) {
        crate::stack::with_room(|| {
            let (runtime, (globals, functions, names)) =
                (&Runtime::for_constants(ROOM), Default::default());
            let result = work(&mut Constants {
                module,
                machine,
                runtime,
                globals,
                trusts_caches: true,
                functions,
                names,
            });
            (result, runtime.contents())
        })
    }

    /// Notes that the function is reached.
    pub fn function(&mut self, function: usize) -> &'a Code {
        if !self.functions.contains(&function) {
            self.functions.push(function);
        }
        &self.machine.codes[function]
    }

    pub fn name(&mut self, name: &str) -> Word {
        let known = self.names.iter().position(|it| it == name);
        Word::from(known.unwrap_or_else(|| {
            self.names.push(name.to_owned());
            self.names.len() - 1
        }))
    }

    pub fn tuple(&self, items: &[Word]) -> Flat {
        self.runtime.store(tag::TUPLE, items)
    }

    /// Its value now. Rules that change it bail there, so to compiled code it stays as it is.
    pub fn global(&mut self, index: usize) -> Flat {
        if let Some(&known) = self.globals.get(&index) {
            return known;
        }
        self.trusts_caches = self.module.unsteady(index).is_none();
        let word = self.value(&self.machine.global(index)).and_then(|it| it.bound().ok_or(Bail));
        self.globals.insert(index, word);
        word
    }

    pub fn value(&mut self, value: &Value) -> Flat {
        let runtime = self.runtime;
        runtime.imported(value, &mut |value| self.other(value))
    }

    /// The module or the builtin that a word stands for.
    pub fn original(word: Word) -> Option<Value> {
        match word.tag() {
            tag::MODULE => find(MODULES[word.length()]),
            tag::BUILTIN => find(library::routine(word).name),
            _ => None,
        }
    }

    fn object<'v>(&mut self, tag: u8, parts: impl IntoIterator<Item = &'v Value>) -> Flat {
        let words: Flat<Vec<_>> = parts.into_iter().map(|part| self.value(part)).collect();
        self.runtime.store(tag, &words?)
    }

    fn other(&mut self, value: &Value) -> Flat {
        match value {
            Value::Unbound => Ok(Word::UNBOUND),
            Value::Builtin(builtin) => library::of_builtin(builtin).ok_or(Bail),
            Value::Module(name) => {
                let place = MODULES.iter().position(|module| module == *name).ok_or(Bail)?;
                Ok(Word::new(tag::MODULE, 0, place))
            }
            Value::Set(set) | Value::Frozen(set) => {
                let slot = |(hash, key): (u64, &Value)| match key {
                    Value::Unbound if hash != 0 => Ok((hash, Word::VACATED)),
                    _ => Ok((hash, self.value(key)?)),
                };
                let slots: Flat<Vec<_>> = set.borrow().slots().map(slot).collect();
                let tag = if let Value::Set(_) = value { tag::SET } else { tag::FROZEN };
                Ok(self.runtime.set_of_slots(&slots?)?.tagged(tag))
            }
            Value::Dict(dict) => {
                let copy = self.runtime.new_dict(match &dict.borrow().flavour {
                    Flavour::Plain => Runtime::PLAIN,
                    Flavour::Counter => Runtime::COUNTER,
                    Flavour::Default(factory) => self.value(factory)?,
                })?;
                for entry in dict.borrow().entries() {
                    let (key, value) = (self.value(&entry.key)?, self.value(&entry.value)?);
                    self.runtime.associate(copy, key, value)?;
                }
                Ok(copy)
            }
            Value::Range(range) => {
                let [start, stop, step] = [&range.start, &range.stop, &range.step];
                let (start, stop, step) =
                    (self.value(start)?, self.value(stop)?, self.value(step)?);
                self.runtime.range(start, stop, step)
            }
            Value::Score(items) => self.object(tag::SCORE, items.iter()),
            Value::Sum(parts) => self.object(tag::SUM, parts.iter()),
            Value::Cell(cell) => self.object(tag::CELL, [&*cell.borrow()]),
            Value::Function(closure) => self.closure(closure),
            _ => match value.as_object().ok_or(Bail)? {
                Object::Cached(cached) if self.trusts_caches => {
                    self.object(tag::CACHED, [&cached.function])
                }
                Object::Partial(function, first, keywords) if keywords.is_empty() => {
                    self.object(tag::PARTIAL, std::iter::once(function).chain(first))
                }
                _ => Err(Bail),
            },
        }
    }

    fn closure(&mut self, closure: &Closure) -> Flat {
        let mut defaults = vec![Value::Unbound; self.function(closure.function).named];
        closure.defaults.iter().for_each(|(index, value)| defaults[*index] = value.clone());
        let words = self.object(tag::TUPLE, closure.cells.iter().chain(&defaults))?;
        Ok(Word::new(tag::FUNCTION, words.offset(), closure.function))
    }
}

//! `repr` and `str`.

use std::fmt::Write;

use super::dict::{Dict, Flavour, Part};
use super::iterate::collect;
use super::{Object, Value, float, integer};
use crate::error::{Error, Result};
use crate::library::{self, collections};
use crate::machine::Vm;

/// How much of a value a message shows.
const BRIEF: usize = 200;

pub fn repr(vm: &Vm, value: &Value) -> Result<String> {
    let mut printer = Printer::new(vm, Reader::Rules);
    printer.value(value).map(|()| printer.text)
}

/// As [`text`], for `print`.
pub fn printed(vm: &Vm, value: &Value) -> Result<String> {
    if let Value::Text(_) = value {
        return text(vm, value);
    }
    let mut printer = Printer::new(vm, Reader::Terminal);
    printer.value(value).map(|()| printer.text)
}

pub fn text(vm: &Vm, value: &Value) -> Result<String> {
    let Value::Text(text) = value else { return repr(vm, value) };
    vm.afford(text.as_str().len(), 1)?;
    Ok(text.as_str().to_owned())
}

/// For messages: it is short, and cannot fail.
pub fn brief(vm: &Vm, value: &Value) -> String {
    let mut printer = Printer::new(vm, Reader::Message);
    if printer.value(value).is_err() {
        printer.text.push_str("...");
    }
    shortened(printer.text)
}

pub fn shortened(text: String) -> String {
    if text.len() > BRIEF {
        format!("{}...", &text[..text.floor_char_boundary(BRIEF)])
    } else {
        text
    }
}

pub fn quoted(text: &str) -> String {
    let quote = if text.contains('\'') && !text.contains('"') { '"' } else { '\'' };
    // Rust escapes the same classes of characters as Python, except at the start of a string.
    let is_printable = |character| match character {
        ' '..='~' => true,
        '\0'..='\x7f' => false,
        _ => format!("a{character}").escape_debug().count() == 2,
    };
    let mut out = String::from(quote);
    for character in text.chars() {
        let code = u32::from(character);
        _ = match character {
            '\n' => write!(out, "\\n"),
            '\r' => write!(out, "\\r"),
            '\t' => write!(out, "\\t"),
            _ if character == quote || character == '\\' => write!(out, "\\{character}"),
            _ if is_printable(character) => out.write_char(character),
            '\0'..='\u{ff}' => write!(out, "\\x{code:02x}"),
            '\u{100}'..='\u{ffff}' => write!(out, "\\u{code:04x}"),
            _ => write!(out, "\\U{code:08x}"),
        };
    }
    out.push(quote);
    out
}

struct Printer<'a, 'b> {
    vm: &'a Vm<'b>,
    text: String,
    /// The lists and dicts being printed, any of which may hold itself.
    open: Vec<usize>,
    reader: Reader,
}

/// Whom the text is for.
#[derive(PartialEq)]
enum Reader {
    /// It must be exactly Python's.
    Rules,
    Terminal,
    /// It is cut short.
    Message,
}

impl<'a, 'b> Printer<'a, 'b> {
    fn new(vm: &'a Vm<'b>, reader: Reader) -> Self {
        Self { vm, text: String::new(), open: Vec::new(), reader }
    }

    fn push(&mut self, piece: &str) -> Result<()> {
        if self.reader == Reader::Message && self.text.len() > BRIEF {
            return Err(Error::new("enough"));
        }
        self.vm.append(&mut self.text, piece)
    }

    fn value(&mut self, value: &Value) -> Result<()> {
        let vm = self.vm;
        match value {
            Value::None => self.push("None"),
            Value::False => self.push("False"),
            Value::True => self.push("True"),
            Value::Int(number) => self.push(&number.to_string()),
            Value::Big(number) => self.push(&integer::decimal(vm, number)?),
            Value::Float(number) => self.push(&float::repr(number.get())),
            Value::Text(text) => self.push(&quoted(text.as_str())),
            Value::Bytes(bytes) => self.push(&bytes.borrow().repr()),
            Value::Tuple(items)
                if self.reader == Reader::Rules
                    && vm.machine.namedtuple_lengths.contains(&items.len()) =>
            {
                Err(Error::unsupported("making text of a tuple that may be a namedtuple")
                    .help("format its fields one by one"))
            }
            Value::Tuple(items) => self.list("(", items, if items.len() == 1 { ",)" } else { ")" }),
            Value::Score(items) => self.list("Score(", items, ")"),
            Value::Sum(parts) => self.list("Sum(", parts, ")"),
            Value::List(items) => {
                self.once(value, "[...]", |it| it.list("[", &items.borrow(), "]"))
            }
            Value::Dict(dict) => self.once(value, "{...}", |it| it.dict(&dict.borrow())),
            Value::Deque(deque) => self.once(value, "[...]", |it| {
                let limit = deque.borrow().limit.map(|limit| format!("], maxlen={limit})"));
                it.list("deque([", &collect(vm, value)?, limit.as_deref().unwrap_or("])"))
            }),
            Value::Set(_) | Value::Frozen(_) if !value.is_true() => {
                self.push(&format!("{}()", value.type_name()))
            }
            Value::Set(_) => self.list("{", &collect(vm, value)?, "}"),
            Value::Frozen(_) => self.list("frozenset({", &collect(vm, value)?, "})"),
            Value::Range(range) => {
                let fields = [range.start.clone(), range.stop.clone(), range.step.clone()];
                self.list("range(", &fields[..3 - usize::from(range.step.small() == Some(1))], ")")
            }
            Value::Builtin(builtin) if library::is_type(builtin) => {
                self.push(&format!("<class '{}'>", builtin.name))
            }
            _ if let Some(Object::View(..)) = value.as_object() => {
                self.list(&format!("{}([", value.type_name()), &collect(vm, value)?, "])")
            }
            _ => self.push(&format!("<{}>", value.type_name())),
        }
    }

    fn once(
        &mut self,
        value: &Value,
        again: &str,
        print: impl FnOnce(&mut Self) -> Result<()>,
    ) -> Result<()> {
        self.vm.spend(self.open.len() / 64)?;
        if self.open.contains(&value.address()) {
            return self.push(again);
        }
        self.open.push(value.address());
        print(self)?;
        self.open.pop();
        Ok(())
    }

    fn list(&mut self, opening: &str, items: &[Value], closing: &str) -> Result<()> {
        self.push(opening)?;
        for (index, item) in items.iter().enumerate() {
            self.push(if index == 0 { "" } else { ", " })?;
            self.vm.nested(|| self.value(item))?;
        }
        self.push(closing)
    }

    fn dict(&mut self, dict: &Dict) -> Result<()> {
        let mut entries: Vec<_> = dict.entries().map(|entry| entry.part(Part::Items)).collect();
        match &dict.flavour {
            Flavour::Plain => self.push("{")?,
            Flavour::Counter if entries.is_empty() => return self.push("Counter()"),
            Flavour::Counter => {
                entries = collections::most_common(self.vm, dict)?.into_vec();
                self.push("Counter({")?;
            }
            Flavour::Default(factory) => {
                self.list("defaultdict(", std::slice::from_ref(factory), ", {")?;
            }
        }
        for (index, entry) in entries.iter().enumerate() {
            let pair = collect(self.vm, entry)?;
            self.list(if index == 0 { "" } else { ", " }, &pair[..1], ": ")?;
            self.list("", &pair[1..], "")?;
        }
        self.push(if matches!(dict.flavour, Flavour::Plain) { "}" } else { "})" })
    }
}

//! Calls, and the binding of arguments to parameters.

use super::{Frame, Vm};
use crate::compile::Code;
use crate::error::{Error, Result, exception, raise};
use crate::library::{self, functools};
use crate::value::iterate::Iter;
use crate::value::{Closure, Keyword, Object, Value, copied};

impl Vm<'_> {
    #[inline]
    pub fn call(&self, callee: &Value, values: &[Value]) -> Result<Value> {
        self.call_with(callee, values, &[])
    }

    pub fn call_with(
        &self,
        callee: &Value,
        values: &[Value],
        keywords: &[Keyword],
    ) -> Result<Value> {
        self.nested(|| match callee {
            Value::Builtin(builtin) => builtin.call(self, values, keywords),
            Value::Function(closure) => {
                let code = &self.machine.codes[closure.function];
                self.spend(code.registers / 16)?;
                let mut frame =
                    Frame::new(closure.function, bind(code, closure, values, keywords)?);
                if code.is_generator { Ok(Iter::Generator(frame).into()) } else { frame.run(self) }
            }
            _ => self.call_object(callee, values, keywords),
        })
    }

    #[inline(never)]
    fn call_object(&self, callee: &Value, values: &[Value], keywords: &[Keyword]) -> Result<Value> {
        match callee.as_object() {
            Some(Object::Cached(cached)) => functools::call_cached(self, cached, values, keywords),
            Some(Object::Partial(function, first, given)) => {
                self.spend(first.len() / 8)?;
                let mut all = copied(first);
                all.extend(values.iter().map(Value::copy));
                let kept =
                    given.iter().filter(|(name, _)| keywords.iter().all(|new| new.0 != *name));
                self.call_with(function, &all, &kept.chain(keywords).cloned().collect::<Vec<_>>())
            }
            _ if library::is_generic_type(callee) => Err(Error::unsupported("calling a type hint")),
            _ => raise!(TypeError, "'{}' object is not callable", callee.type_name()),
        }
    }
}

/// The registers with which a call starts.
#[inline]
fn bind(
    code: &Code,
    closure: &Closure,
    values: &[Value],
    keywords: &[Keyword],
) -> Result<Vec<Value>> {
    let mut registers = Vec::with_capacity(code.registers);
    registers.extend(values.iter().take(code.positional).map(Value::copy));
    registers.resize_with(code.registers, Value::default);
    for (register, cell) in registers[code.first_capture..].iter_mut().zip(&closure.cells) {
        register.set(cell.clone());
    }
    let is_plain = code.named == code.positional && !code.has_rest && keywords.is_empty();
    if !is_plain || values.len() != code.positional {
        bind_others(code, closure, values, keywords, &mut registers)?;
    }
    Ok(registers)
}

fn bind_others(
    code: &Code,
    closure: &Closure,
    values: &[Value],
    keywords: &[Keyword],
    registers: &mut [Value],
) -> Result<()> {
    let (name, parameters) = (&code.name, &code.variables[..code.named]);
    let rest = values.get(code.positional..).unwrap_or_default();
    if code.has_rest {
        registers[code.named] = Value::tuple(copied(rest));
    } else if !rest.is_empty() {
        return Err(too_many(code, closure, values.len()));
    }
    for (keyword, value) in keywords {
        let Some(index) = parameters.iter().position(|parameter| *parameter == **keyword) else {
            raise!(TypeError, "{name}() got an unexpected keyword argument '{keyword}'");
        };
        if !matches!(std::mem::replace(&mut registers[index], value.clone()), Value::Unbound) {
            raise!(TypeError, "{name}() got multiple values for argument '{keyword}'");
        }
    }
    for (index, default) in &closure.defaults {
        if let Value::Unbound = registers[*index] {
            registers[*index] = default.clone();
        }
    }
    let kinds = [("positional", 0..code.positional), ("keyword-only", code.positional..code.named)];
    for (kind, indices) in kinds {
        let missing = indices.filter(|&index| matches!(registers[index], Value::Unbound));
        let missing: Vec<_> = missing.map(|index| format!("'{}'", parameters[index])).collect();
        let list = match &*missing {
            [] => continue,
            [only] => format!("argument: {only}"),
            [first, second] => format!("arguments: {first} and {second}"),
            [others @ .., last] => format!("arguments: {}, and {last}", others.join(", ")),
        };
        raise!(TypeError, "{name}() missing {} required {kind} {list}", missing.len());
    }
    Ok(())
}

fn too_many(code: &Code, closure: &Closure, given: usize) -> Error {
    let most = code.positional;
    let takes = match closure.defaults.iter().filter(|(index, _)| *index < most).count() {
        0 if most == 1 => "1 positional argument".to_owned(),
        0 => format!("{most} positional arguments"),
        optional => format!("from {} to {most} positional arguments", most - optional),
    };
    let verb = if given == 1 { "was" } else { "were" };
    exception!(TypeError, "{}() takes {takes} but {given} {verb} given", code.name)
}

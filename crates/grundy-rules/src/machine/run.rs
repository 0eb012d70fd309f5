//! The loop that runs instructions.

use super::Vm;
use crate::compile::{CallSite, Code, Op, Operand};
use crate::error::{Error, Result, exception, raise};
use crate::ir::{Container, Operator, Span};
use crate::library::{self, lists};
use crate::value::heap::{Charge, Heap};
use crate::value::iterate::{self, Iter, collect};
use crate::value::set::{self, Set};
use crate::value::{Closure, Items, Keyword, Value};
use crate::value::{compare, copied, dict, integer, operators, repr, subscript};

/// A call in progress.
pub struct Frame {
    function: usize,
    next: usize,
    registers: Vec<Value>,
    _charge: Charge,
}

impl Frame {
    #[inline]
    pub fn new(function: usize, registers: Vec<Value>) -> Self {
        Self { function, next: 0, _charge: Charge::new(size_of_val(&*registers)), registers }
    }

    /// A generator's next value. After the last, it must not be resumed.
    #[inline]
    pub fn resume(&mut self, vm: &Vm) -> Result<Option<Value>> {
        Ok(Some(self.run(vm)?).filter(|value| !matches!(value, Value::Unbound)))
    }

    /// The place of the instruction that ran last.
    pub fn place(&self, vm: &Vm) -> Option<Span> {
        Some(vm.machine.codes[self.function].spans[self.next.checked_sub(1)?].clone())
    }

    pub fn run(&mut self, vm: &Vm) -> Result<Value> {
        let code = &vm.machine.codes[self.function];
        let mut next = self.next;
        let result = execute(vm, code, &mut self.registers, &mut next);
        self.next = next;
        result.map_err(|error| error.at(code.spans[next - 1].clone()))
    }
}

#[inline(always)]
fn execute(vm: &Vm, code: &Code, registers: &mut [Value], next: &mut usize) -> Result<Value> {
    macro_rules! read {
        ($operand:expr) => {
            $operand.read(registers, &code.constants)
        };
    }
    macro_rules! write {
        ($register:expr, $value:expr) => {{
            let value = $value;
            registers[$register as usize].set(value);
        }};
    }
    // Each path writes by itself, so that small integers never pass through memory.
    macro_rules! arithmetic {
        ($to:expr, $operator:expr, $left:expr, $right:expr, $general:path) => {{
            let (left, right) = (read!($left), read!($right));
            if let (Value::Int(left), Value::Int(right)) = (left, right)
                && let Some(result) = integer::small($operator, *left, *right)
            {
                write!($to, Value::Int(result));
            } else {
                write!($to, $general(vm, $operator, left, right)?);
            }
        }};
    }
    loop {
        let op = &code.ops[*next];
        *next += 1;
        match *op {
            Op::Copy { to, from } => write!(to, read!(from).copy()),
            Op::Check { variable } => {
                if let Value::Unbound = registers[variable as usize] {
                    return Err(unbound(code, variable));
                }
            }
            Op::LoadGlobal { to, global } => match vm.machine.global(global as usize) {
                Value::Unbound => return Err(undefined(vm, global)),
                value => write!(to, value),
            },
            Op::LoadCell { to, cell } => match contents(&registers[cell as usize]) {
                Value::Unbound => return Err(unbound(code, cell)),
                value => write!(to, value),
            },
            Op::Binary { operator: Operator::Add, to, left, right } => {
                arithmetic!(to, Operator::Add, left, right, operators::binary_other);
            }
            Op::Binary { operator, to, left, right } => {
                arithmetic!(to, operator, left, right, operators::binary_other);
            }
            Op::InPlace { operator, to, left, right } => {
                arithmetic!(to, operator, left, right, operators::in_place);
            }
            Op::Unary { prefix, to, from } => {
                write!(to, operators::unary(vm, prefix, read!(from))?)
            }
            Op::Compare { comparison, to, left, right } => {
                write!(to, compare::test(vm, comparison, read!(left), read!(right))?.into());
            }
            Op::Jump { target } => *next = target as usize,
            Op::Repeat { target } => {
                vm.spend(1)?;
                *next = target as usize;
            }
            Op::JumpIf { when, condition, target } => {
                if read!(condition).is_true() == when {
                    *next = target as usize;
                }
            }
            Op::JumpCompare { when, comparison, left, right, target } => {
                if compare::test(vm, comparison, read!(left), read!(right))? == when {
                    *next = target as usize;
                }
            }
            Op::StartLoop { state, iterable } => {
                let started = match read!(iterable) {
                    Value::Range(range) if let Some((first, step, length)) = range.small() => {
                        write!(state + 1, Value::Int(length));
                        write!(state + 2, Value::Int(step));
                        Value::Int(first)
                    }
                    sequence @ (Value::Tuple(_) | Value::List(_)) => sequence.clone(),
                    other => Iter::new(other)?.into(),
                };
                if !matches!(started, Value::Int(_)) {
                    write!(state + 1, Value::Int(0));
                }
                write!(state, started);
            }
            Op::Advance { state, to, target } => {
                vm.spend(1)?;
                let item = match &mut registers[state as usize..] {
                    [Value::Int(number), Value::Int(left), Value::Int(step), ..] => {
                        if *left > 0 {
                            let item = *number;
                            (*number, *left) = (item.wrapping_add(*step), *left - 1);
                            write!(to, Value::Int(item));
                            *next = target as usize;
                        }
                        continue;
                    }
                    [Value::Tuple(items), Value::Int(index), ..] => {
                        *index += 1;
                        items.get(*index as usize - 1).map(Value::copy)
                    }
                    [Value::List(items), Value::Int(index), ..] => {
                        *index += 1;
                        items.borrow().get(*index as usize - 1).map(Value::copy)
                    }
                    [Value::Iterator(iterator), ..] => iterate::advance(vm, iterator)?,
                    _ => None,
                };
                if let Some(item) = item {
                    write!(to, item);
                    *next = target as usize;
                }
            }
            Op::Build { container, to, first, count } => {
                let elements = &mut registers[first as usize..][..count as usize];
                let mut items = Items::with_capacity(elements.len());
                items.extend(elements.iter_mut().map(std::mem::take));
                write!(to, build(vm, container, items)?);
            }
            Op::Add { to, element } => add(vm, &registers[to as usize], read!(element))?,
            Op::Item { to, container, index } => {
                write!(to, subscript::item(vm, read!(container), read!(index))?);
            }
            Op::SetItem { container, index, value } => {
                subscript::set_item(vm, read!(container), read!(index), read!(value).copy())?;
            }
            Op::Slice { to, sequence, bounds: [start, stop, step] } => {
                let bounds = [read!(start), read!(stop), read!(step)];
                write!(to, subscript::slice(vm, read!(sequence), bounds)?);
            }
            Op::Unpack { first, count, from } => {
                let (first, count) = (first as usize, count as usize);
                match read!(from).clone() {
                    Value::Tuple(items) if items.len() == count => {
                        let slots = registers[first..].iter_mut();
                        slots.zip(items.iter()).for_each(|(slot, item)| slot.set(item.copy()));
                    }
                    other => unpack(vm, &other, &mut registers[first..][..count], None)?,
                }
            }
            Op::Call { to, first, site } => {
                write!(to, call(vm, &code.calls[site as usize], &mut registers[first as usize..])?);
            }
            Op::Leave { value } => return Ok(read!(value).copy()),
            _ => execute_rare(vm, code, registers, op)?,
        }
    }
}

/// Kept apart so that the main loop's frame stays small.
#[inline(never)]
fn execute_rare(vm: &Vm, code: &Code, registers: &mut [Value], op: &Op) -> Result<()> {
    let read = |operand: Operand| operand.read(registers, &code.constants);
    match *op {
        Op::StoreGlobal { global, value } => {
            vm.machine.globals.borrow_mut()[global as usize].set(read(value).copy());
        }
        Op::Override { global, value } => {
            let slot = &mut vm.machine.globals.borrow_mut()[global as usize];
            if !matches!(slot, Value::Unbound | Value::Int(_) | Value::Big(_)) {
                let (name, found) = (&vm.machine.global_names[global as usize], slot.type_name());
                return Err(Error::new(format!("{name} is no parameter: its type is {found}")));
            }
            *slot = read(value).clone();
        }
        Op::Enclose { variable } => {
            let register = &mut registers[variable as usize];
            *register = Value::Cell(Heap::mutable(std::mem::take(register)));
        }
        Op::StoreCell { cell, value } => {
            if let Value::Cell(cell) = &registers[cell as usize] {
                cell.borrow_mut().set(read(value).copy());
                if let Value::Function(_) | Value::Object(_) = read(value) {
                    vm.machine.cycles.borrow_mut().suspect(cell);
                }
            }
        }
        Op::Extend { to, iterable } => match &registers[to as usize] {
            Value::List(list) => lists::extend(vm, list, read(iterable))?,
            Value::Set(set) => set::update(vm, set, read(iterable))?,
            _ => {}
        },
        Op::Freeze { list } => {
            if let Value::List(items) = &registers[list as usize] {
                registers[list as usize] = Value::tuple(items.take());
            }
        }
        Op::DeleteItem { container, index } => {
            subscript::delete_item(vm, read(container), read(index))?;
        }
        Op::SetSlice { list, bounds, value } => {
            let value = Some(read(value)).filter(|value| !matches!(value, Value::Unbound));
            subscript::set_slice(vm, read(list), bounds.map(read), value)?;
        }
        Op::UnpackStar { first, count, star, from } => {
            let from = read(from).clone();
            let slots = &mut registers[first as usize..][..count as usize];
            unpack(vm, &from, slots, Some(star as usize))?;
        }
        Op::Attribute { to, owner, attribute } => {
            let (member, is_method) = code.attributes[attribute as usize].of(read(owner))?;
            let owner = std::slice::from_ref(read(owner));
            let member = member.clone();
            registers[to as usize] = if is_method { Value::partial(member, owner) } else { member };
        }
        Op::Closure { to, first, site } => {
            let site = &code.closures[site as usize];
            let cells = site.cells.iter().map(|&cell| registers[cell as usize].clone()).collect();
            let defaults = copied(&registers[first as usize..][..site.defaults.len()]);
            let defaults = site.defaults.iter().copied().zip(defaults).collect();
            let closure = Closure { function: site.function, cells, defaults };
            registers[to as usize] = Value::Function(Heap::new(closure));
        }
        Op::Raise { class, detail } => {
            let class = repr::text(vm, read(class))?;
            return Err(Error::new(match read(detail) {
                Value::Unbound => class,
                detail => format!("{class}: {}", repr::shortened(repr::text(vm, detail)?)),
            }));
        }
        _ => unreachable!("the main loop runs the other instructions"),
    }
    Ok(())
}

#[inline]
fn contents(cell: &Value) -> Value {
    if let Value::Cell(cell) = cell { cell.borrow().copy() } else { Value::Unbound }
}

#[cold]
fn unbound(code: &Code, variable: u32) -> Error {
    let name = &code.variables[variable as usize];
    let ending = "where it is not associated with a value";
    if (variable as usize) < code.first_capture {
        exception!(UnboundLocalError, "cannot access local variable '{name}' {ending}")
    } else {
        exception!(NameError, "cannot access free variable '{name}' {ending} in enclosing scope")
    }
}

#[cold]
fn undefined(vm: &Vm, global: u32) -> Error {
    library::undefined(&vm.machine.global_names[global as usize])
}

/// A dict starts empty.
#[inline]
fn build(vm: &Vm, container: Container, items: Items) -> Result<Value> {
    vm.spend(items.len() / 8)?;
    Ok(match container {
        Container::Tuple => Value::tuple(items),
        Container::List => Value::list(items),
        Container::Set => Set::from_values(vm, &items)?.into(),
        Container::Dict => dict::Dict::default().into(),
    })
}

fn add(vm: &Vm, container: &Value, element: &Value) -> Result<()> {
    match container {
        Value::List(list) => list.edit(|items| items.push(element.copy())),
        Value::Set(set) => set::add(vm, set, element)?,
        _ => {}
    }
    Ok(())
}

/// `registers` starts with the callee or the method's owner, and goes on with the arguments.
fn call(vm: &Vm, site: &CallSite, registers: &mut [Value]) -> Result<Value> {
    let registers = &mut registers[..1 + site.positional + site.keywords.len()];
    let (given, named) = registers.split_at(1 + site.positional);
    let (callee, values) = match &site.method {
        Some(method) => match method.of(&given[0])? {
            (method, true) => (method, given),
            (member, false) => (member, &given[1..]),
        },
        None => (&given[0], &given[1..]),
    };
    let result = if named.is_empty() && !site.spreads {
        vm.call(callee, values)
    } else {
        let keywords: Vec<Keyword> = site.keywords.iter().cloned().zip(named.to_vec()).collect();
        match values.split_last() {
            Some((list, owner)) if site.spreads => {
                let mut all = collect(vm, list)?;
                all.insert_many(0, owner.iter().cloned());
                vm.call_with(callee, &all, &keywords)
            }
            _ => vm.call_with(callee, values, &keywords),
        }
    };
    registers.iter_mut().for_each(|register| register.set(Value::Unbound));
    result
}

fn unpack(vm: &Vm, iterable: &Value, slots: &mut [Value], star: Option<usize>) -> Result<()> {
    let Ok(mut elements) = Iter::new(iterable) else {
        raise!(TypeError, "cannot unpack non-iterable {} object", iterable.type_name());
    };
    let expected = slots.len();
    let Some(star) = star else {
        for (index, slot) in slots.iter_mut().enumerate() {
            let Some(element) = elements.next(vm)? else {
                raise!(
                    ValueError,
                    "not enough values to unpack (expected {expected}, got {index})"
                );
            };
            slot.set(element);
        }
        if elements.next(vm)?.is_some() {
            raise!(ValueError, "too many values to unpack (expected {expected})");
        }
        return Ok(());
    };
    let mut items = collect(vm, iterable)?;
    let (least, got) = (expected - 1, items.len());
    if got < least {
        raise!(ValueError, "not enough values to unpack (expected at least {least}, got {got})");
    }
    let starred = Value::list(items.drain(star..star + got - least).collect());
    items.insert(star, starred);
    slots.iter_mut().zip(items).for_each(|(slot, item)| slot.set(item));
    Ok(())
}

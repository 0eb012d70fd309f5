//! The module `copy`.

use hashbrown::HashMap;

use super::{Builtin, builtin};
use crate::error::{Error, Result};
use crate::machine::Vm;
use crate::value::bytes;
use crate::value::dict::{self, Dict};
use crate::value::heap::Heap;
use crate::value::iterate::collect;
use crate::value::set::Set;
use crate::value::{Deque, Items, Object, Value};

pub static TABLE: &[Builtin] = &[
    builtin("copy.copy", 1, 1, |vm, given| shallow(vm, &given[0])),
    builtin("copy.deepcopy", 1, 1, |vm, given| deep(vm, &given[0], &mut HashMap::new())),
];

fn shallow(vm: &Vm, value: &Value) -> Result<Value> {
    Ok(match value {
        Value::List(_) => Value::list(collect(vm, value)?),
        Value::Set(set) => set.borrow().copy(vm)?.into(),
        Value::Dict(dict) => dict.borrow().copy(vm)?.into(),
        Value::Bytes(it) if it.borrow().is_mutable => it.borrow().with(bytes::exactly(vm, value)?),
        Value::Deque(deque) => {
            vm.afford(deque.borrow().items.len(), size_of::<Value>())?;
            Value::Deque(Heap::mutable(deque.borrow().clone()))
        }
        Value::Iterator(_) | Value::Object(_)
            if !matches!(value.as_object(), Some(Object::Cached(_))) =>
        {
            return Err(Error::unsupported(&format!("copying a {}", value.type_name())));
        }
        _ => value.clone(),
    })
}

/// `copies` has the copy of each container so far, by the address of its original.
fn deep(vm: &Vm, value: &Value, copies: &mut HashMap<usize, Value>) -> Result<Value> {
    let address = value.address();
    if address == 0 {
        return Ok(value.copy());
    } else if let Some(known) = copies.get(&address) {
        return Ok(known.clone());
    }
    let all = |originals: &[Value], copies: &mut HashMap<_, _>| -> Result<Items> {
        vm.spend(originals.len())?;
        originals.iter().map(|item| vm.nested(|| deep(vm, item, copies))).collect()
    };
    // What can be changed is entered while it is still empty, since it may hold itself.
    let copy = match value {
        Value::List(list) => {
            let copy = Heap::mutable(Items::new());
            copies.insert(address, Value::List(copy.clone()));
            let items = all(&list.borrow(), copies)?;
            copy.edit(|empty| *empty = items);
            Value::List(copy)
        }
        Value::Deque(deque) => {
            let copy = Heap::mutable(Deque { limit: deque.borrow().limit, ..Deque::default() });
            copies.insert(address, Value::Deque(copy.clone()));
            let items = all(&collect(vm, value)?, copies)?;
            copy.edit(|empty| empty.items.extend(items));
            Value::Deque(copy)
        }
        Value::Dict(dict) => {
            let copy = Heap::mutable(Dict::new(dict.borrow().flavour.clone()));
            copies.insert(address, Value::Dict(copy.clone()));
            for entry in dict.borrow().entries() {
                let pair = all(&[entry.key.clone(), entry.value.clone()], copies)?;
                dict::store(vm, &copy, &pair[0], pair[1].clone())?;
            }
            Value::Dict(copy)
        }
        Value::Set(_) => Set::from_values(vm, &all(&collect(vm, value)?, copies)?)?.into(),
        Value::Frozen(_) => {
            Value::Frozen(Heap::mutable(Set::from_values(vm, &all(&collect(vm, value)?, copies)?)?))
        }
        Value::Tuple(items) => {
            let copied = all(items, copies)?;
            let is_same = copied.iter().zip(items.iter()).all(|(a, b)| a.address() == b.address());
            if is_same { value.clone() } else { Value::tuple(copied) }
        }
        _ => shallow(vm, value)?,
    };
    Ok(copies.entry(address).or_insert(copy).clone())
}

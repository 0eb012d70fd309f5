//! The hashes of 64-bit CPython, on which the order of a set depends.

use num_bigint::BigInt;
use num_traits::{Float, Signed};

use super::{Object, Value};
use crate::error::{Result, raise};
use crate::machine::Vm;

const MODULUS: u64 = (1 << 61) - 1;
/// From Python 3.12 on. Before that it changed from run to run.
pub const OF_NONE: u64 = 0xfca8_6420;

#[inline]
pub fn hash(vm: &Vm, value: &Value) -> Result<u64> {
    match value {
        Value::Int(number) => Ok(of_small(*number)),
        _ => hash_other(vm, value),
    }
}

fn hash_other(vm: &Vm, value: &Value) -> Result<u64> {
    Ok(match value {
        Value::None => OF_NONE,
        Value::False => 0,
        Value::True => 1,
        Value::Big(number) => {
            vm.spend(number.bits() as usize / 64)?;
            of_big(number)
        }
        Value::Float(number) => of_float(number.get()),
        Value::Text(text) => {
            vm.spend(text.length() / 16)?;
            of_text(text.as_str().bytes())
        }
        Value::Bytes(bytes) if !bytes.borrow().is_mutable => {
            vm.spend(bytes.borrow().all.len() / 16)?;
            of_text(bytes.borrow().all.iter().copied())
        }
        Value::Tuple(items) => vm.nested(|| of_tuple(vm, items))?,
        Value::Frozen(set) => {
            let set = set.borrow();
            vm.spend(set.len() / 8)?;
            of_set(set.entries().map(|(hash, _)| hash))
        }
        Value::Range(range) => of_tuple(vm, &range.essence(vm)?)?,
        Value::Bytes(_) | Value::List(_) | Value::Deque(_) | Value::Set(_) | Value::Dict(_) => {
            raise!(TypeError, "unhashable type: '{}'", value.type_name())
        }
        _ if matches!(value.as_object(), Some(Object::View(..) | Object::Key { .. })) => {
            raise!(TypeError, "unhashable type: '{}'", value.type_name())
        }
        _ => value.address() as u64 >> 4,
    })
}

#[inline(always)]
pub fn of_small(number: i64) -> u64 {
    match number as u64 {
        itself @ ..MODULUS => itself,
        _ => signed(number.unsigned_abs() % MODULUS, number < 0),
    }
}

/// CPython salts these afresh in each run, so any function will do. This is FNV-1a.
#[inline]
pub fn of_text(bytes: impl Iterator<Item = u8>) -> u64 {
    let mix = |hash: u64, byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3);
    bytes.fold(0xcbf2_9ce4_8422_2325, mix)
}

pub fn of_set(hashes: impl Iterator<Item = u64>) -> u64 {
    let shuffle = |hash: u64| (hash ^ 89869747 ^ hash << 16).wrapping_mul(3644798167);
    let (mut hash, count) =
        hashes.fold((0, 0u64), |(all, count), hash| (all ^ shuffle(hash), count + 1));
    hash ^= (count + 1).wrapping_mul(1927868237);
    hash ^= hash >> 11 ^ hash >> 25;
    hash = hash.wrapping_mul(69069).wrapping_add(907133923);
    if hash == u64::MAX { 590923713 } else { hash }
}

/// From the hash of a natural number, that of the one with a further 64 bits below.
pub fn append_limb(hash: u64, limb: u64) -> u64 {
    // 2^64 leaves 8.
    (8 * hash % MODULUS + limb % MODULUS) % MODULUS
}

fn signed(residue: u64, is_negative: bool) -> u64 {
    match (is_negative, residue) {
        (false, _) => residue,
        (true, 1) => 2u64.wrapping_neg(),
        (true, _) => residue.wrapping_neg(),
    }
}

fn of_big(number: &BigInt) -> u64 {
    signed(number.iter_u64_digits().rev().fold(0, append_limb), number.is_negative())
}

fn of_float(number: f64) -> u64 {
    if !number.is_finite() {
        return signed(314159, number < 0.0);
    }
    let (mantissa, exponent, _) = number.integer_decode();
    let residue = (u128::from(mantissa) << exponent.rem_euclid(61)) % u128::from(MODULUS);
    signed(residue as u64, number < 0.0)
}

fn of_tuple(vm: &Vm, items: &[Value]) -> Result<u64> {
    vm.spend(items.len() / 4)?;
    of_sequence(items.iter().map(|item| hash(vm, item)))
}

/// A variant of xxHash.
#[inline]
pub fn of_sequence<E>(hashes: impl ExactSizeIterator<Item = Result<u64, E>>) -> Result<u64, E> {
    const PRIME_1: u64 = 11400714785074694791;
    const PRIME_2: u64 = 14029467366897019727;
    const PRIME_5: u64 = 2870177450012600261;
    let (mut all, length) = (PRIME_5, hashes.len());
    for hash in hashes {
        all = all.wrapping_add(hash?.wrapping_mul(PRIME_2));
        all = all.rotate_left(31).wrapping_mul(PRIME_1);
    }
    all = all.wrapping_add(length as u64 ^ PRIME_5 ^ 3527539);
    Ok(if all == u64::MAX { 1546275796 } else { all })
}

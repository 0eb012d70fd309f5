//! The code of a take-and-break game, after Guy and Smith, "The G-values of various games" (1956).

use std::fmt;

/// An octal code `d0.d1d2…`. Bit `j` of digit `dk` allows taking `k` tokens from a heap and
/// leaving exactly `j` non-empty heaps.
///
/// ```
/// use grundy_core::heap::OctalCode;
///
/// assert_eq!(OctalCode::new(false, vec![1, 3, 7]).unwrap().to_string(), "0.137");
/// assert_eq!(OctalCode::new(false, vec![8]), None);
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct OctalCode {
    /// From `d0` on, without trailing zeros after it.
    digits: Vec<u8>,
}

impl OctalCode {
    /// The code with `d0 = 4` if `splits_without_taking`, and `digits` after the point. Fails if a
    /// digit is above 7.
    pub fn new(splits_without_taking: bool, mut digits: Vec<u8>) -> Option<Self> {
        while digits.last() == Some(&0) {
            digits.pop();
        }
        digits.insert(0, if splits_without_taking { 4 } else { 0 });
        digits.iter().all(|&digit| digit <= 7).then_some(Self { digits })
    }

    /// The most tokens that one move takes.
    pub(super) fn largest_take(&self) -> usize {
        self.digits.len() - 1
    }

    /// The amounts, ascending, that may be taken so as to leave exactly `heaps` heaps.
    pub(super) fn takes_leaving(&self, heaps: u32) -> impl Iterator<Item = usize> {
        (0..self.digits.len()).filter(move |&take| self.digits[take] >> heaps & 1 == 1)
    }
}

impl fmt::Display for OctalCode {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}.", self.digits[0])?;
        match &self.digits[1..] {
            [] => f.write_str("0"),
            digits => digits.iter().try_for_each(|digit| write!(f, "{digit}")),
        }
    }
}

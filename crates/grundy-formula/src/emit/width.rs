//! Which integer type C++ needs. Compilers for 32 bits, and Microsoft's, have no `__int128`.

use crate::language::Binary::{Add, Modulo, Multiply, Subtract};
use crate::language::{Argument, Expr, Fold, Signature, Sizes};

/// The longest list that 64 bits must do for, as a power of 10, where they cannot do for all.
const USUAL_LENGTH: i32 = 6;

pub(super) enum Width {
    /// 64 bits are enough.
    Narrow,
    /// They are enough up to these sizes, and 128 are used where the compiler has them.
    Either(Sizes),
    Wide,
}

/// A formula with the same remainder, whose sums and products are of remainders.
fn congruent(formula: &Expr, modulus: &Expr) -> Expr {
    let remainder = |part: &Expr| match part {
        Expr::Constant(_) => part.clone(),
        _ => congruent(part, modulus).with(Modulo, modulus.clone()),
    };
    match formula {
        Expr::Binary(Add | Subtract | Multiply, _) | Expr::Fold(Fold::Sum, ..) => {
            formula.with_operands(formula.operands().iter().map(remainder).collect())
        }
        _ => with_early_remainders(formula),
    }
}

/// The same formula with smaller values on the way.
fn with_early_remainders(formula: &Expr) -> Expr {
    match formula {
        Expr::Binary(Modulo, pair) if matches!(pair[1], Expr::Constant(1..)) => {
            congruent(&pair[0], &pair[1]).with(Modulo, pair[1].clone())
        }
        _ => formula.with_operands(formula.operands().iter().map(with_early_remainders).collect()),
    }
}

impl Width {
    /// The least that will do, and the formula in the form that it will do for.
    pub fn least(formula: &Expr, signature: &Signature) -> (Expr, Self) {
        let mut forms = [formula.clone(), with_early_remainders(formula)].into_iter();
        if let Some(form) = forms.find(|form| form.is_narrow(signature, Sizes::FULL)) {
            return (form, Self::Narrow);
        }
        let mut smaller = (3..=18).rev().map(|number| Sizes { number, length: USUAL_LENGTH });
        let sizes = smaller.find(|&sizes| formula.is_narrow(signature, sizes));
        (formula.clone(), sizes.map_or(Self::Wide, Self::Either))
    }

    /// C++ that defines `wide`, and says for which arguments it is enough.
    pub fn definition(&self, signature: &Signature) -> String {
        let exact = |Sizes { number, length }| {
            let lengths = format!(" and lengths up to 10^{length}");
            let lengths = if signature.has_structure() { &lengths } else { "" };
            let given =
                if signature.parameters.is_empty() { "" } else { ", with the given parameters" };
            format!("// Exact for numbers up to 10^{number}{lengths}{given}.")
        };
        let wide = format!("using wide = __int128;  {}\n", exact(Sizes::FULL));
        let narrow = |sizes| format!("using wide = long long;  {}\n", exact(sizes));
        match *self {
            Self::Narrow => narrow(Sizes::FULL),
            Self::Wide => wide,
            Self::Either(sizes) => format!(
                "#ifdef __SIZEOF_INT128__\n{wide}#else\n{}#endif\n\n\
                 void at_most(wide a, wide most) {{\n    \
                     if (sizeof a < 16 && (a > most || a < -most)) std::abort();\n}}\n",
                narrow(sizes)
            ),
        }
    }

    /// C++ that stops the program if an argument is too large for the type that it was compiled with.
    pub fn guard(&self, name: &str, kind: Argument, item: &str) -> String {
        let Self::Either(sizes) = self else { return String::new() };
        let [number, length] = [sizes.number, sizes.length].map(|power| 10i64.pow(power as u32));
        let of_length = format!("    at_most({name}.size(), {length});\n");
        match kind {
            Argument::Number => format!("    at_most({name}, {number});\n"),
            Argument::Text => of_length,
            Argument::Tuple => {
                format!("{of_length}    for (wide {item} : {name}) at_most({item}, {number});\n")
            }
        }
    }
}

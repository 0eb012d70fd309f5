//! Terms as linear forms, in which whatever is not linear is one more variable.

use grundy_logic::Form;
use grundy_rules::integer::Binary::{Add, FloorDivide, Modulo, Multiply, Subtract};
use num_traits::ToPrimitive;

use crate::syntax::{Relation, Term};

/// The terms that the variables of forms stand for.
#[derive(Default)]
pub(super) struct Atoms(Vec<Term>);

/// The operands of a term that `omega` looks into.
pub(super) fn linear_operands(term: &Term) -> Option<&[Term; 2]> {
    let Term::Binary(operator, pair) = term else { return None };
    let is_linear = match operator {
        Add | Subtract => true,
        Multiply => pair.iter().any(|factor| factor.constant().is_some()),
        FloorDivide | Modulo => pair[1].constant() > Some(0),
        _ => false,
    };
    is_linear.then_some(pair)
}

impl Atoms {
    pub fn index(&mut self, atom: &Term) -> usize {
        self.0.iter().position(|known| known == atom).unwrap_or_else(|| {
            self.0.push(atom.clone());
            self.0.len() - 1
        })
    }

    /// Adds to `known` the bounds of each quotient by a constant. `None` if a number is too large.
    pub fn form(&mut self, term: &Term, known: &mut Vec<Form>) -> Option<Form> {
        let (Term::Binary(operator, _), Some([a, b])) = (term, linear_operands(term)) else {
            return match term {
                Term::Number(number) => Form::default().plus(number.to_i128()?, &1.into()),
                _ => Some(Form::variable(self.index(term))),
            };
        };
        let (left, right) = (self.form(a, known)?, self.form(b, known)?);
        match operator {
            Add => left.plus(1, &right),
            Subtract => left.plus(-1, &right),
            Multiply if a.constant().is_some() => right.times(left.constant()?),
            Multiply => left.times(right.constant()?),
            _ => {
                let quotient = Term::Binary(FloorDivide, Box::new([a.clone(), b.clone()]));
                let (quotient, divisor) =
                    (Form::variable(self.index(&quotient)), right.constant()?);
                let remainder = left.plus(-divisor, &quotient)?;
                known.extend([Form::from(divisor - 1).plus(-1, &remainder)?, remainder.clone()]);
                Some(if *operator == Modulo { remainder } else { quotient })
            }
        }
    }

    /// Forms that are not negative if the comparison has this truth. It must not say "unequal".
    pub fn comparison(&mut self, relation: Relation, [a, b]: &[Term; 2], holds: bool) -> Vec<Form> {
        let mut all = Vec::new();
        let excess = self.form(a, &mut all).zip(self.form(b, &mut all));
        let Some(excess) = excess.and_then(|(a, b)| a.plus(-1, &b)) else { return Vec::new() };
        let bounds: &[_] = match (relation, holds) {
            (Relation::Less, true) | (Relation::AtLeast, false) => &[(-1, -1)],
            (Relation::AtMost, true) | (Relation::Greater, false) => &[(-1, 0)],
            (Relation::Greater, true) | (Relation::AtMost, false) => &[(1, -1)],
            (Relation::AtLeast, true) | (Relation::Less, false) => &[(1, 0)],
            (Relation::Equal | Relation::NotEqual, _) => &[(1, 0), (-1, 0)],
        };
        all.extend(
            bounds.iter().filter_map(|&(sign, offset)| Form::from(offset).plus(sign, &excess)),
        );
        all
    }

    pub fn term(&self, form: &Form) -> Option<Term> {
        let mut multiples: Vec<_> = form.multiples().iter().zip(&self.0).collect();
        multiples.retain(|it| *it.0 != 0);
        multiples.sort_by_key(|it| *it.0 < 0);
        let one = Term::from(1);
        multiples.into_iter().chain([(&form.offset(), &one)]).try_fold(
            0.into(),
            |sum: Term, (&by, atom)| {
                let size = Term::from(i64::try_from(by.abs()).ok()?).with(Multiply, atom.clone());
                Some(sum.with(if by < 0 { Subtract } else { Add }, size))
            },
        )
    }
}

//! The rules of a tableau, with the lemmas of `Linear.lean` that justify them.

use crate::syntax::Relation::{Equal, Less, NotEqual};
use crate::syntax::{Prop, Term};
use crate::traversal::Syntax;

/// What a proposition with a given truth comes to.
pub(super) enum Rule {
    Nothing,
    Absurd,
    Inequalities,
    /// Each has the lemma that turns a proof into one of the shape that it names.
    Same(&'static str, Signed),
    Both(&'static str, [Signed; 2]),
    Either(&'static str, [Signed; 2]),
    Some(&'static str, String, Signed),
    Every(&'static str, String, Signed),
}

pub(super) type Signed = (Prop, bool);

pub(super) fn rule(prop: &Prop, holds: bool) -> Rule {
    let same = |prop: &Prop| (prop.clone(), holds);
    match prop {
        Prop::Compare(relation, pair)
            if (*relation, holds) == (NotEqual, true) || (*relation, holds) == (Equal, false) =>
        {
            let less = |a: &Term, b: &Term| (Prop::compare(a.clone(), Less, b.clone()), true);
            Rule::Either("Linear.unequal", [less(&pair[0], &pair[1]), less(&pair[1], &pair[0])])
        }
        Prop::Compare(..) => Rule::Inequalities,
        Prop::Not(body) => {
            Rule::Same(if holds { "" } else { "Linear.notNot" }, (*body.clone(), !holds))
        }
        Prop::All(all) | Prop::Any(all) => {
            let is_all = matches!(prop, Prop::All(_));
            let pair = |first, rest: &[_]| {
                [same(first), (if is_all { Prop::All } else { Prop::Any }(rest.to_vec()), holds)]
            };
            match (&all[..], is_all, holds) {
                ([], ..) if is_all == holds => Rule::Nothing,
                ([], ..) => Rule::Absurd,
                ([only], ..) => Rule::Same("", same(only)),
                ([first, rest @ ..], true, true) => Rule::Both("", pair(first, rest)),
                ([first, rest @ ..], true, false) => {
                    Rule::Either("Linear.notAnd", pair(first, rest))
                }
                ([first, rest @ ..], false, true) => Rule::Either("", pair(first, rest)),
                ([first, rest @ ..], false, false) => Rule::Both("Linear.notOr", pair(first, rest)),
            }
        }
        Prop::Implies(pair) => {
            let pair = [(pair[0].clone(), !holds), same(&pair[1])];
            if holds {
                Rule::Either("Linear.implies", pair)
            } else {
                Rule::Both("Linear.notImplies", pair)
            }
        }
        Prop::Exists(name, body) if holds => Rule::Some("", name.clone(), same(body)),
        Prop::Exists(name, body) => Rule::Every("Linear.notAny", name.clone(), same(body)),
        Prop::ForAll(name, body) if holds => Rule::Every("", name.clone(), same(body)),
        Prop::ForAll(name, body) => Rule::Some("Linear.notAll", name.clone(), same(body)),
        Prop::Apply(..) => Rule::Same("", (prop.inlined(), holds)),
    }
}

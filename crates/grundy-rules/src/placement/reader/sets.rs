//! Membership, and the algebra of sets.

use hashbrown::HashMap;
use smallvec::SmallVec;

use super::collections::{Contents, Kind, Order};
use super::term::{Guarded, Term};
use super::{ALWAYS, Condition, NEVER, Reader, Result, UNFOLLOWED, refuse};
use crate::ir::Operator;
use crate::value::hash::hash;

/// Where in some entries an item could have an equal.
#[derive(Default)]
struct Index {
    by_hash: HashMap<u64, SmallVec<[usize; 2]>>,
    /// The entries that depend on the position.
    others: Vec<usize>,
}

impl Reader<'_> {
    /// `None` for an item that depends on the position. It fails for what no set can hold.
    fn hash_of(&mut self, item: &Term) -> Result<Option<u64>> {
        let parts = match item {
            Term::Known(value) => return Ok(Some(hash(self.vm, value)?)),
            Term::Bool(_) | Term::Int(_) => return Ok(None),
            Term::Either(cases) => cases.to_vec(),
            Term::Collection(it) if !matches!(it.kind, Kind::List | Kind::Set) => {
                it.entries.borrow().clone()
            }
            _ => return refuse(UNFOLLOWED),
        };
        self.nested(|this| parts.iter().try_for_each(|(_, part)| this.hash_of(part).map(drop)))?;
        Ok(None)
    }

    /// For each of `items`, where it is in the set with these `entries`.
    fn memberships(&mut self, items: &Guarded, entries: &Guarded) -> Result<Vec<Condition>> {
        let mut index = Index::default();
        for (at, (_, entry)) in entries.iter().enumerate() {
            match self.hash_of(entry)? {
                Some(hash) => index.by_hash.entry(hash).or_default().push(at),
                None => index.others.push(at),
            }
        }
        let membership = |(_, item): &(Condition, Term)| match self.hash_of(item)? {
            Some(hash) => {
                let near = index.by_hash.get(&hash).into_iter().flatten().chain(&index.others);
                self.is_among(item, near.map(|&at| &entries[at]))
            }
            None => self.is_among(item, entries.iter()),
        };
        items.iter().map(membership).collect()
    }

    pub fn is_among<'t>(
        &mut self,
        item: &Term,
        mut entries: impl DoubleEndedIterator<Item = &'t (Condition, Term)>,
    ) -> Result<Condition> {
        entries.try_rfold(NEVER, |rest, (condition, entry)| {
            let is_it = match (item, entry) {
                (Term::Known(_), Term::Known(_)) => self.equal(item, entry)?,
                _ => self.when(*condition, |this| this.equal(item, entry))?.unwrap_or(NEVER),
            };
            let is_there = self.diagrams.and(*condition, is_it);
            Ok(self.diagrams.or(is_there, rest))
        })
    }

    /// The entries with equal constants made one, and whether equal ones may remain.
    fn distinct(&mut self, entries: Guarded) -> Result<(Guarded, Order)> {
        let (mut kept, mut index) = (Guarded::new(), Index::default());
        'entries: for (condition, item) in entries.into_iter().filter(|(it, _)| *it != NEVER) {
            let near = match self.hash_of(&item)? {
                Some(hash) => index.by_hash.entry(hash).or_default(),
                None => {
                    index.others.push(kept.len());
                    &mut SmallVec::new()
                }
            };
            for &at in near.iter() {
                if self.equal(&item, &kept[at].1)? == ALWAYS {
                    kept[at].0 = self.diagrams.or(kept[at].0, condition);
                    continue 'entries;
                }
            }
            near.push(kept.len());
            kept.push((condition, item));
        }
        self.spend(kept.len())?;
        Ok((kept, if index.others.is_empty() { Order::Shuffled } else { Order::Repeated }))
    }

    pub fn set_of(&mut self, kind: Kind, entries: Guarded) -> Result<Term> {
        let (entries, order) = self.distinct(entries)?;
        Ok(self.collection(kind, order, entries))
    }

    pub fn merged_sets(&mut self, cases: &Guarded) -> Result<Term> {
        let mut all = Guarded::new();
        for (case, set) in cases {
            let entries = match set {
                Term::Collection(set) => set.entries.borrow().clone(),
                known => self.contents(known)?.entries,
            };
            all.extend(entries.into_iter().map(|(it, item)| (self.diagrams.and(*case, it), item)));
        }
        self.set_of(Kind::Frozen, all)
    }

    /// The entries that are in `other`, or else those that are not.
    fn filtered(&mut self, entries: &Guarded, other: &Guarded, are_in: bool) -> Result<Guarded> {
        let each = entries.iter().zip(self.memberships(entries, other)?);
        let kept = each.map(|((condition, item), is_in)| {
            (self.diagrams.and(*condition, if are_in { is_in } else { !is_in }), item.clone())
        });
        Ok(kept.collect())
    }

    /// The entries of `|`, `&`, `-` or `^`, some of which may be equal.
    pub fn combined(
        &mut self,
        operator: Operator,
        one: &Guarded,
        other: &Guarded,
    ) -> Result<Guarded> {
        Ok(match operator {
            Operator::Or => [&one[..], other].concat(),
            Operator::And => self.filtered(one, other, true)?,
            Operator::Subtract => self.filtered(one, other, false)?,
            Operator::Xor => {
                [self.filtered(one, other, false)?, self.filtered(other, one, false)?].concat()
            }
            _ => return refuse(UNFOLLOWED),
        })
    }

    /// Where no entry is left of `one` by this operator with `other`.
    pub fn leaves_none(
        &mut self,
        operator: Operator,
        one: &Guarded,
        other: &Guarded,
    ) -> Result<Condition> {
        let rest = self.combined(operator, one, other)?;
        let rest =
            Vec::from_iter(rest.into_iter().map(|(condition, _)| self.simplified(condition)));
        Ok(!self.any(rest.into_iter()))
    }

    /// `set |= other` and its kin.
    pub fn update_set(&mut self, set: &Term, operator: Operator, other: &Contents) -> Result {
        let set = self.changing(set, Some(operator).filter(|it| *it != Operator::Xor))?;
        let (guard, old) = (self.guard_in(set), set.entries.borrow().clone());
        let elsewhere = old.iter().map(|(it, item)| (self.diagrams.and(!guard, *it), item.clone()));
        let mut entries: Guarded =
            if operator == Operator::Or { old.clone() } else { elsewhere.collect() };
        let new = match operator {
            Operator::Or => other.entries.clone(),
            _ => self.combined(operator, &old, &other.entries)?,
        };
        entries.extend(new.into_iter().map(|(it, item)| (self.diagrams.and(guard, it), item)));
        let (entries, order) = self.distinct(entries)?;
        set.entries.replace(entries);
        set.order.set(order);
        Ok(())
    }
}

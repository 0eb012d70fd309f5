//! The library's functions. Those not followed here are left to the interpreter, case by case, if
//! they are known to change nothing.

use super::calls::{Keywords, example_of_type};
use super::collections::{Contents, Kind, Order, always};
use super::iteration::{Lazy, Source};
use super::term::{Guarded, Term};
use super::{ALWAYS, NEVER, Reader, Result, UNFOLLOWED, refuse};
use crate::ir::Operator;
use crate::library::Builtin;
use crate::value::{Keyword, Value, compare};

/// The functions that change nothing, besides those in [`CONSUMING`] and of the [`PURE_OWNERS`].
const PURE: &str = "abs bin bool chr divmod float hex int len oct ord pow range repr reversed round \
    str zip format list.copy list.count list.index dict.get dict.items dict.keys dict.values \
    bisect.bisect bisect.bisect_left bisect.bisect_right grundy.v2 grundy.factors";
const PURE_OWNERS: &str = "frozenset int itertools math range str tuple";
/// Those that also run through their argument at once.
const CONSUMING: &str = "dict frozenset list max min set sorted tuple str.join math.prod grundy.xor \
    itertools.combinations itertools.permutations itertools.product";
/// Those whose result cannot be, or go on reading, a list that they are given.
const COPYING: &str = "len list.count list.index str.join math.prod itertools.combinations \
    itertools.permutations itertools.product";
/// The most bits in the end of a range, where that depends on the position.
const MOST_RANGE_BITS: usize = 11;

fn is_in(names: &str, name: &str) -> bool {
    names.split_ascii_whitespace().any(|it| it == name)
}

fn is_known(term: &Term) -> bool {
    matches!(term, Term::Known(_))
}

/// Whether `<` puts such values in one line.
fn is_sortable(value: &Value) -> bool {
    let is_atom = |it: &Value| it.is_integer() || matches!(it, Value::Text(_));
    is_atom(value) || matches!(value, Value::Tuple(items) if items.iter().all(is_atom))
}

impl Reader<'_> {
    pub fn builtin(
        &mut self,
        builtin: &'static Builtin,
        given: &[Term],
        keywords: &Keywords,
    ) -> Result<Term> {
        if let Some(at) = given.iter().position(|it| matches!(it, Term::Either(_)))
            && let (Term::Either(cases), false) =
                (&given[at], is_in("list.append set.add", builtin.name))
        {
            return self.across(cases, |this, case| {
                let mut given = given.to_vec();
                given[at] = case.clone();
                this.builtin(builtin, &given, keywords)
            });
        }
        let zero = Term::Known(Value::Int(0));
        let lazy = |source| Ok(Lazy::term(source));
        match (builtin.name, given, &keywords[..]) {
            ("any" | "all", [items], []) => self.seek(items, builtin.name == "any"),
            ("sum", [items], []) => self.total(items, &zero),
            ("sum", [items, start], []) => self.total(items, start),
            ("functools.reduce", [function, items, start @ ..], []) => {
                self.reduced(function, items, start)
            }
            ("enumerate", [items], []) => lazy(Source::Enumerate(items.clone(), zero)),
            ("enumerate", [items, first @ Term::Known(Value::Int(_))], [])
            | ("enumerate", [items], [(_, first @ Term::Known(Value::Int(_)))]) => {
                lazy(Source::Enumerate(items.clone(), first.clone()))
            }
            ("map", [function, items], []) => lazy(Source::Map(function.clone(), items.clone())),
            ("filter", [function, items], []) => {
                lazy(Source::Filter(function.clone(), items.clone()))
            }
            ("itertools.chain.from_iterable", [all], []) => lazy(Source::Chain(all.clone())),
            ("itertools.chain", _, []) => lazy(Source::Chain(self.tuple(given.to_vec()))),
            ("iter", [_], []) => lazy(Source::Chain(self.tuple(given.to_vec()))),
            ("isinstance", [item, Term::Known(class)], []) => Term::shared(builtin.call(
                self.vm,
                &[example_of_type(item)?, class.clone()],
                &[],
            )?),
            ("operator.or_", [left, right], []) => self.binary(Operator::Or, left, right),
            ("operator.and_", [left, right], []) => self.binary(Operator::And, left, right),
            ("operator.xor", [left, right], []) => self.binary(Operator::Xor, left, right),
            ("operator.add", [left, right], []) => self.binary(Operator::Add, left, right),
            (_, _, [])
                if !given.iter().all(is_known)
                    && let Some(result) = self.followed(builtin.name, given)? =>
            {
                Ok(result)
            }
            _ => self.interpreted(builtin, given, keywords),
        }
    }

    /// For arguments that are not all constant.
    fn followed(&mut self, name: &str, given: &[Term]) -> Result<Option<Term>> {
        let is_collection = |it: &Term| matches!(it, Term::Collection(_));
        Ok(Some(match (name, given) {
            ("format" | "str", [text]) if Kind::of(text) == Some(Kind::Text) => text.clone(),
            ("bool", [item]) => Term::bool(self.truth(item)?),
            ("int", [item]) if item.is_integer() => self.word(item)?.as_ref().clone().term(),
            ("len", [items]) => self.length(items)?,
            ("tuple", [items]) => self.converted(Kind::Tuple, items)?,
            ("list" | "list.copy", [items]) => self.converted(Kind::List, items)?,
            ("set", [items]) => self.converted(Kind::Set, items)?,
            ("frozenset", [items]) => self.converted(Kind::Frozen, items)?,
            ("sorted", [items]) => self.sorted(items)?,
            ("range", [stop]) => return self.range(0, stop),
            ("range", [Term::Known(Value::Int(start)), stop]) => return self.range(*start, stop),
            ("reversed", [items @ Term::Collection(it)]) if !it.kind.is_set() => {
                items.freeze();
                let Contents { order, mut entries, .. } = self.contents(items)?;
                entries.reverse();
                self.iterator_over(order, entries)
            }
            ("zip", _)
                if given.iter().all(|it| Kind::of(it).is_some())
                    && given.iter().any(is_collection) =>
            {
                given.iter().for_each(Term::freeze);
                let columns = given.iter().map(|it| self.items(it)).collect::<Result<Vec<_>>>()?;
                let length = columns.iter().map(Vec::len).min().unwrap_or(0);
                let row = |at: usize| self.tuple(columns.iter().map(|it| it[at].clone()).collect());
                let rows = always((0..length).map(row));
                self.iterator_over(Order::Exact, rows)
            }
            ("itertools.combinations", [items, Term::Known(Value::Int(size @ 0..=8))]) => {
                self.selections(items, *size as usize, |chosen, next| chosen.last() < Some(&next))?
            }
            ("itertools.permutations", [items, Term::Known(Value::Int(size @ 0..=8))]) => {
                self.selections(items, *size as usize, |chosen, next| !chosen.contains(&next))?
            }
            _ => return self.method(name, given),
        }))
    }

    fn interpreted(
        &mut self,
        builtin: &'static Builtin,
        given: &[Term],
        keywords: &Keywords,
    ) -> Result<Term> {
        let (name, mut terms) = (builtin.name, given.to_vec());
        let owner = name.split_once('.').map_or("", |(owner, _)| owner);
        if !is_in(CONSUMING, name) && !is_in(PURE, name) && !is_in(PURE_OWNERS, owner) {
            return refuse(match given.first() {
                Some(Term::Known(_)) if !owner.is_empty() => super::collections::CHANGES_OUTSIDE,
                _ => "this function may have an effect, or cannot be followed",
            });
        }
        for term in &mut terms {
            if matches!(term, Term::Iterator(_)) && is_in(CONSUMING, name) {
                *term = self.converted(Kind::List, &term.clone())?;
            }
        }
        terms.extend(keywords.iter().map(|(_, term)| term.clone()));
        terms.iter().filter(|_| !is_in(COPYING, name)).for_each(Term::freeze);
        self.by_cases(&terms, |this, values| {
            // The interpreter would call it unseen.
            let is_callable = |it: &Value| {
                matches!(it, Value::Function(_) | Value::Builtin(_))
                    || it.as_object().is_some() && it.length().is_none()
            };
            if values.iter().any(is_callable) {
                return refuse(UNFOLLOWED);
            }
            let (values, named) = values.split_at(given.len());
            let names = keywords.iter().map(|(name, _)| name.clone());
            let keywords: Vec<Keyword> = names.zip(named.iter().cloned()).collect();
            this.adopted(builtin.call(this.vm, values, &keywords)?)
        })
    }

    fn iterator_over(&mut self, order: Order, entries: Guarded) -> Term {
        let items = self.collection(Kind::Tuple, order, entries);
        Lazy::term(Source::Chain(self.tuple(vec![items])))
    }

    /// `any` seeks a true item, and `all` a false one.
    fn seek(&mut self, items: &Term, truth: bool) -> Result<Term> {
        let (whole, born, mut found) = (self.guard, self.tick(), NEVER);
        self.each(items, &mut |this, item| {
            let is_true = this.truth(&item)?;
            let leave = |this: &mut Self| {
                found = this.diagrams.or(found, std::mem::replace(&mut this.guard, NEVER));
                this.note_exit(born, &Term::NONE)
            };
            this.when(if truth { is_true } else { !is_true }, leave).map(drop)
        })?;
        self.guard = whole;
        Ok(Term::bool(self.simplified(if truth { found } else { !found })))
    }

    fn total(&mut self, items: &Term, start: &Term) -> Result<Term> {
        let total = self.slot(Some(start.clone()));
        self.each(items, &mut |this, item| this.accumulate(&total, Operator::Add, &item))?;
        let total = self.read(&total)?;
        if self.vm.machine.is_for_newer_python && !total.is_integer() && Kind::of(&total).is_none()
        {
            return refuse("this may be a sum of floats");
        }
        Ok(total)
    }

    fn reduced(&mut self, function: &Term, items: &Term, start: &[Term]) -> Result<Term> {
        let [start] = start else {
            let mut items = self.items(items)?.into_iter();
            let Some(first) = items.next() else { return refuse(UNFOLLOWED) };
            return items
                .try_fold(first, |total, item| self.call(function, vec![total, item], Vec::new()));
        };
        let total = self.slot(Some(start.clone()));
        self.each(items, &mut |this, item| {
            let before = this.read(&total)?;
            let after = this.call(function, vec![before, item], Vec::new())?;
            this.write(&total, Some(after))
        })?;
        self.read(&total)
    }

    /// Items that are not constant come in an order that is not known.
    pub fn sorted(&mut self, items: &Term) -> Result<Term> {
        let Contents { order, entries, .. } = self.gathered(items)?;
        let (mut sorted, mut values) = (Guarded::new(), Vec::new());
        for (condition, item) in &entries {
            let value = match item {
                Term::Known(value) if is_sortable(value) && order != Order::Repeated => value,
                _ => {
                    return Ok(self.collection(
                        Kind::List,
                        order.max(Order::Shuffled),
                        entries.clone(),
                    ));
                }
            };
            let mut at = values.len();
            while at > 0 && compare::less(self.vm, value, values[at - 1])? {
                at -= 1;
            }
            self.spend(values.len() - at)?;
            values.insert(at, value);
            sorted.insert(at, (*condition, item.clone()));
        }
        Ok(self.collection(Kind::List, Order::Exact, sorted))
    }

    fn range(&mut self, start: i64, stop: &Term) -> Result<Option<Term>> {
        let Term::Int(word) = stop else { return Ok(None) };
        if self.number(word).is_ok() || word.bits().len() > MOST_RANGE_BITS {
            return Ok(None);
        }
        let mut entries = Guarded::new();
        for number in (start..).map(|number| Term::Known(Value::Int(number))) {
            self.spend(1)?;
            let is_there = self.is_less(&number, stop)?;
            match self.simplified(is_there) {
                NEVER => break,
                is_there => entries.push((is_there, number)),
            }
        }
        Ok(Some(self.collection(Kind::Range, Order::Exact, entries)))
    }

    /// The tuples of `size` items. `may_follow` tells by their indices which are wanted.
    fn selections(
        &mut self,
        items: &Term,
        size: usize,
        may_follow: fn(&[usize], usize) -> bool,
    ) -> Result<Term> {
        let Contents { order, entries, .. } = self.gathered(items)?;
        if order == Order::Repeated {
            return refuse(UNFOLLOWED);
        }
        let mut choices = vec![(ALWAYS, Vec::<usize>::new())];
        for _ in 0..size {
            let mut longer = Vec::new();
            for (condition, chosen) in choices {
                for (at, (is_there, _)) in
                    entries.iter().enumerate().filter(|it| may_follow(&chosen, it.0))
                {
                    self.spend(4)?;
                    longer.push((
                        self.diagrams.and(condition, *is_there),
                        [&chosen[..], &[at]].concat(),
                    ));
                }
            }
            choices = longer;
        }
        let choice = |(condition, chosen): (_, Vec<usize>)| {
            let items = Vec::from_iter(chosen.into_iter().map(|at| entries[at].1.clone()));
            match order {
                Order::Exact => (condition, self.tuple(items)),
                _ => (condition, self.collection(Kind::Tuple, order, always(items))),
            }
        };
        let choices = choices.into_iter().map(choice).collect();
        Ok(self.iterator_over(order, choices))
    }
}

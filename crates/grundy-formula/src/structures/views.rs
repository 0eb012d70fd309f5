//! The lists that are tried: each is a part of an argument, a change to it, and a part of that.

use std::collections::BTreeSet;

use crate::language::Step::{self, *};
use crate::language::{Argument, List, Samples};

/// With more kinds of item than these, no single kind is looked for.
const MOST_CHARACTERS: usize = 4;
const MOST_KINDS_IN_A_TUPLE: usize = 2;
const MOST_INDICES: usize = 2;
const ALTERNATE: [Step; 4] = [Even, Odd, EvenFromEnd, OddFromEnd];

/// What is asked of a list. The more steps it took to make, the less.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Detail {
    Length,
    /// It has one item at most.
    Item,
    /// Its items can be compared, and no more.
    Order,
    Residues,
    Plain,
    Full,
}

/// What the samples show of one tuple or string.
struct Survey {
    is_text: bool,
    kinds: BTreeSet<i64>,
    is_sorted: bool,
    /// The point's numbers that are always a place in it, or its length.
    indices: Vec<usize>,
}

impl Survey {
    fn of(argument: usize, kind: Argument, samples: Samples) -> Option<Self> {
        let whole = List::new(argument, &[]);
        let lists = samples.rows.iter().map(|row| whole.items(&row.point));
        let lists = lists.collect::<Option<Vec<_>>>()?;
        let column = |index: usize| samples.rows.iter().map(move |row| row.point.numbers[index]);
        let mut indices = Vec::new();
        for index in samples.varying() {
            if column(index).zip(&lists).all(|(k, list)| (0..=list.len() as i64).contains(&k))
                && indices.iter().all(|&earlier| column(earlier).ne(column(index)))
            {
                indices.push(index);
            }
        }
        indices.truncate(MOST_INDICES);
        Some(Self {
            is_text: kind == Argument::Text,
            kinds: lists.iter().flatten().copied().collect(),
            is_sorted: lists.iter().all(|list| list.is_sorted())
                || lists.iter().all(|list| list.iter().rev().is_sorted()),
            indices,
        })
    }

    /// The kinds of item that are worth looking for one by one.
    fn marks(&self) -> Vec<i64> {
        match self.is_text {
            true => self.kinds.iter().copied().take(MOST_CHARACTERS).collect(),
            false if self.kinds.len() <= MOST_KINDS_IN_A_TUPLE => {
                Vec::from_iter(self.kinds.clone())
            }
            false => Vec::new(),
        }
    }

    /// The steps that give amounts, if the items are any. Two digits are only two marks.
    fn amounts(&self) -> Option<&'static [Step]> {
        let is_digit = |code: &i64| (b'0'.into()..=b'9'.into()).contains(code);
        match self.is_text {
            true if self.kinds.len() > 2 && self.kinds.iter().all(is_digit) => Some(&[Digits]),
            true => None,
            false => Some(&[]),
        }
    }

    /// The stretches that the point's numbers mark off.
    fn spans(&self) -> Vec<Vec<Step>> {
        let mut spans = Vec::new();
        for &k in &self.indices {
            spans.extend([Before(k), Through(k), From(k), After(k), At(k)].map(|step| vec![step]));
            for &start in self.indices.iter().filter(|&&start| start != k) {
                spans.extend([Before(k), Through(k)].map(|end| vec![end, From(start)]));
            }
        }
        spans
    }

    fn views(&self) -> Vec<(Vec<Step>, Detail)> {
        let mut views = Views::default();
        let marks = self.marks();
        if let Some(amounts) = self.amounts() {
            let orders: &[&[Step]] = if self.is_sorted { &[&[]] } else { &[&[], &[Sorted]] };
            for order in orders.iter().map(|order| [amounts, order].concat()) {
                views.add_with_parts(&order);
                for change in [Differences, Gaps] {
                    views.add_with_parts(&[&order[..], &[change]].concat());
                }
                for part in [AllButFirst, AllButLast, EarlyMiddle, LateMiddle] {
                    views.add(&order, &[part], Detail::Plain);
                }
                self.spans().iter().for_each(|span| views.add(&order, span, Detail::Plain));
            }
            views.add(amounts, &[Totals], Detail::Plain);
            views.add(amounts, &[BitColumns], Detail::Residues);
        }
        for &mark in &marks {
            if marks.len() == MOST_CHARACTERS {
                // These are letters more than pieces on a board, and would crowd out all else.
                views.add(&[], &[Pieces(mark)], Detail::Plain);
                continue;
            }
            views.add_with_parts(&[Places(mark)]);
            views.add_with_parts(&[Pieces(mark)]);
            if marks.len() <= 2 {
                views.add_alternate(&[Pieces(mark), Sorted]);
                views.add_with_parts(&[Places(mark), Gaps]);
            }
        }
        views.add(&[], &[Multiplicities], Detail::Full);
        views.add_with_parts(&[Runs]);
        if self.is_text {
            let parts = ALTERNATE.into_iter().chain([First, Last, EarlyMiddle, LateMiddle]);
            views.add(&[], &[], Detail::Length);
            for part in [vec![]].into_iter().chain(parts.map(|it| vec![it])).chain(self.spans()) {
                views.add(&part, &[Codes], Detail::Order);
                marks.iter().for_each(|&mark| views.add(&part, &[Places(mark)], Detail::Length));
            }
        }
        views.0
    }
}

#[derive(Default)]
struct Views(Vec<(Vec<Step>, Detail)>);

impl Views {
    fn add(&mut self, start: &[Step], end: &[Step], detail: Detail) {
        let steps = [start, end].concat();
        let picks_one = |it: &Step| matches!(it, First | Last | EarlyMiddle | LateMiddle | At(_));
        let is_one = detail != Detail::Length && steps.iter().any(picks_one);
        self.0.push((steps, if is_one { Detail::Item } else { detail }));
    }

    fn add_with_parts(&mut self, start: &[Step]) {
        self.add(start, &[], Detail::Full);
        self.add_alternate(start);
        for part in [First, Last] {
            self.add(start, &[part], Detail::Plain);
        }
    }

    fn add_alternate(&mut self, start: &[Step]) {
        for part in ALTERNATE {
            self.add(start, &[part], Detail::Plain);
        }
    }
}

/// The lists that suit the samples. An argument that never changes has none.
pub(super) fn of(samples: Samples) -> Vec<(List, Detail)> {
    let mut all = Vec::new();
    for (argument, (_, kind)) in samples.signature.structures().enumerate() {
        let mut values = samples.rows.iter().map(|row| &row.point.structures[argument]);
        let first = values.next();
        if values.any(|value| Some(value) != first)
            && let Some(survey) = Survey::of(argument, *kind, samples)
        {
            let list = |(steps, detail)| (List { argument, steps }, detail);
            all.extend(survey.views().into_iter().map(list));
        }
    }
    all
}

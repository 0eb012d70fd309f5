//! Conditions on which cells are free, as binary decision diagrams (R. E. Bryant, 1986).
//!
//! Equal conditions are the same number, so "never" and "always" are told at a glance.

use std::ops::Not;

use grundy_core::boards::Cells;
use hashbrown::HashMap;

/// Diagrams beyond this are no placement game's.
const MOST_RESULTS: usize = 1 << 19;

/// Twice the index of a node, plus one if it is negated.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Condition(u32);

pub const ALWAYS: Condition = Condition(0);
pub const NEVER: Condition = Condition(1);

impl Not for Condition {
    type Output = Self;

    fn not(self) -> Self {
        Self(self.0 ^ 1)
    }
}

impl From<bool> for Condition {
    fn from(truth: bool) -> Self {
        if truth { ALWAYS } else { NEVER }
    }
}

impl Condition {
    pub fn constant(self) -> Option<bool> {
        (self.0 < 2).then_some(self == ALWAYS)
    }

    fn negated_like(self, other: Self) -> Self {
        Self(self.0 ^ other.0 & 1)
    }
}

/// `if_free` is never negated.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Node {
    cell: u32,
    if_free: Condition,
    if_taken: Condition,
}

pub struct Diagrams {
    nodes: Vec<Node>,
    indices: HashMap<Node, Condition>,
    results: HashMap<[Condition; 3], Condition>,
    /// The cells are the first unknowns. This is the next that is no cell.
    next_unknown: u32,
}

impl Diagrams {
    pub fn new() -> Self {
        let leaf = Node { cell: u32::MAX, if_free: ALWAYS, if_taken: ALWAYS };
        let (indices, results) = Default::default();
        Self { nodes: vec![leaf], indices, results, next_unknown: Cells::CAPACITY as u32 }
    }

    /// Once this holds, results mean nothing.
    pub fn is_full(&self) -> bool {
        self.results.len() >= MOST_RESULTS
    }

    pub fn is_free(&mut self, cell: usize) -> Condition {
        self.node(cell as u32, ALWAYS, NEVER)
    }

    /// A condition that is independent of the cells, and of all others of its kind.
    pub fn new_unknown(&mut self) -> Condition {
        self.next_unknown += 1;
        self.node(self.next_unknown - 1, ALWAYS, NEVER)
    }

    fn node(&mut self, cell: u32, if_free: Condition, if_taken: Condition) -> Condition {
        if if_free == if_taken {
            return if_free;
        }
        let [free, taken] = [if_free, if_taken].map(|it| it.negated_like(if_free));
        let node = Node { cell, if_free: free, if_taken: taken };
        let found = self.indices.entry(node).or_insert_with(|| {
            self.nodes.push(node);
            Condition(2 * (self.nodes.len() as u32 - 1))
        });
        found.negated_like(if_free)
    }

    fn top(&self, condition: Condition) -> Node {
        let Node { cell, if_free, if_taken } = self.nodes[condition.0 as usize / 2];
        let [if_free, if_taken] = [if_free, if_taken].map(|it| it.negated_like(condition));
        Node { cell, if_free, if_taken }
    }

    /// `yes` where `test` holds, and `no` elsewhere.
    #[inline]
    pub fn choose(&mut self, test: Condition, yes: Condition, no: Condition) -> Condition {
        let given = |it: Condition, truth: Condition| match it {
            _ if it == test => truth,
            _ if it == !test => !truth,
            _ => it,
        };
        match (test, given(yes, ALWAYS), given(no, NEVER)) {
            (ALWAYS, ..) => yes,
            (NEVER, ..) => no,
            (_, yes, no) if yes == no => yes,
            (_, ALWAYS, NEVER) => test,
            (_, NEVER, ALWAYS) => !test,
            (_, yes, no) => self.expand([test, yes, no]),
        }
    }

    fn expand(&mut self, operands: [Condition; 3]) -> Condition {
        if let Some(&known) = self.results.get(&operands) {
            return known;
        } else if self.is_full() {
            return NEVER;
        }
        let tops = operands.map(|it| self.top(it));
        let cell = tops[0].cell.min(tops[1].cell).min(tops[2].cell);
        let mut side = |branch: fn(Node) -> Condition| {
            let [test, yes, no] = [0, 1, 2]
                .map(|at| if tops[at].cell == cell { branch(tops[at]) } else { operands[at] });
            self.choose(test, yes, no)
        };
        let (if_free, if_taken) = (side(|it| it.if_free), side(|it| it.if_taken));
        let result = self.node(cell, if_free, if_taken);
        self.results.insert(operands, result);
        result
    }

    #[inline]
    pub fn and(&mut self, one: Condition, other: Condition) -> Condition {
        self.choose(one, other, NEVER)
    }

    #[inline]
    pub fn or(&mut self, one: Condition, other: Condition) -> Condition {
        self.choose(one, ALWAYS, other)
    }

    #[inline]
    pub fn xor(&mut self, one: Condition, other: Condition) -> Condition {
        self.choose(one, !other, other)
    }

    /// Whether it holds where just these unknowns are taken. They must be in ascending order.
    pub fn holds(&self, mut condition: Condition, taken: &[usize]) -> bool {
        while condition.constant().is_none() {
            let Node { cell, if_free, if_taken } = self.top(condition);
            condition =
                if taken.binary_search(&(cell as usize)).is_ok() { if_taken } else { if_free };
        }
        condition == ALWAYS
    }

    /// Unknowns that meet the condition by being the only ones in one state, and of which no fewer do.
    pub fn fewest(&self, mut condition: Condition, are_free: bool) -> Vec<usize> {
        let mut unknowns = Vec::new();
        while condition.constant().is_none() {
            let Node { cell, if_free, if_taken } = self.top(condition);
            let (with, without) = if are_free { (if_free, if_taken) } else { (if_taken, if_free) };
            condition = without;
            if without == NEVER {
                unknowns.push(cell as usize);
                condition = with;
            }
        }
        unknowns
    }

    /// The cells that are free wherever the condition holds.
    pub fn free_throughout(&mut self, condition: Condition) -> Cells {
        let candidates = self.fewest(condition, true).into_iter();
        let is_implied = |&cell: &usize| {
            let is_free = self.is_free(cell);
            self.and(condition, !is_free) == NEVER
        };
        candidates.filter(|&unknown| unknown < Cells::CAPACITY).filter(is_implied).collect()
    }

    /// That all these cells are free, or else that all are taken.
    pub fn all(&mut self, cells: Cells, are_free: bool) -> Condition {
        let cells: Vec<_> = cells.members().collect();
        cells.into_iter().rfold(ALWAYS, |rest, cell| match are_free {
            true => self.node(cell as u32, rest, NEVER),
            false => self.node(cell as u32, NEVER, rest),
        })
    }
}

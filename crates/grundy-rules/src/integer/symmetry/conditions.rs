//! Conditions as reduced ordered decision diagrams (Bryant, 1986), so that two are equal exactly
//! when they are the same function of their tests.

use hashbrown::HashMap;

use super::terms::Term;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Condition(usize);

pub const NEVER: Condition = Condition(0);
pub const ALWAYS: Condition = Condition(1);

/// A test, and what is left if it fails and if it holds. Later tests are asked first.
type Decision = (Term, [Condition; 2]);

/// Every operation gives `None` once the fuel is gone.
pub struct Conditions {
    pub fuel: usize,
    decisions: Vec<Decision>,
    known: HashMap<Decision, Condition>,
    choices: HashMap<[Condition; 3], Condition>,
}

impl Conditions {
    pub fn new(fuel: usize) -> Self {
        Self { fuel, decisions: Vec::new(), known: HashMap::new(), choices: HashMap::new() }
    }

    pub fn burn(&mut self, fuel: usize) -> Option<()> {
        self.fuel = self.fuel.saturating_sub(fuel);
        (self.fuel > 0).then_some(())
    }

    pub fn test(&mut self, test: Term) -> Condition {
        self.decide((test, [NEVER, ALWAYS]))
    }

    /// The test, if the condition is no more than that.
    pub fn as_test(&self, condition: Condition) -> Option<Term> {
        self.decision(condition).filter(|(_, rest)| *rest == [NEVER, ALWAYS]).map(|(test, _)| test)
    }

    /// Whether it holds where all tests fail. That is so of either a condition or its opposite.
    pub fn is_negative(&self, mut condition: Condition) -> bool {
        while let Some((_, [rest, _])) = self.decision(condition) {
            condition = rest;
        }
        condition == ALWAYS
    }

    pub fn not(&mut self, a: Condition) -> Option<Condition> {
        self.choose(a, NEVER, ALWAYS)
    }

    pub fn and(&mut self, a: Condition, b: Condition) -> Option<Condition> {
        self.choose(a, b, NEVER)
    }

    pub fn without(&mut self, a: Condition, b: Condition) -> Option<Condition> {
        self.choose(b, NEVER, a)
    }

    pub fn or(&mut self, a: Condition, b: Condition) -> Option<Condition> {
        self.choose(a, ALWAYS, b)
    }

    /// `a if condition else b`.
    pub fn choose(
        &mut self,
        condition: Condition,
        a: Condition,
        b: Condition,
    ) -> Option<Condition> {
        self.burn(1)?;
        let all = [condition, a, b];
        match all {
            [ALWAYS, ..] => return Some(a),
            [NEVER, ..] => return Some(b),
            [_, ALWAYS, NEVER] => return Some(condition),
            _ if a == b => return Some(a),
            _ if let Some(&known) = self.choices.get(&all) => return Some(known),
            _ => {}
        }
        let first = all.iter().filter_map(|&it| self.decision(it)).map(|(test, _)| test).max()?;
        let mut given = |truth: usize| {
            let [condition, a, b] = all.map(|it| match self.decision(it) {
                Some((test, rest)) if test == first => rest[truth],
                _ => it,
            });
            crate::stack::with_room(|| self.choose(condition, a, b))
        };
        let rest = [given(0)?, given(1)?];
        let chosen = if rest[0] == rest[1] { rest[0] } else { self.decide((first, rest)) };
        self.choices.insert(all, chosen);
        Some(chosen)
    }

    fn decision(&self, condition: Condition) -> Option<Decision> {
        condition.0.checked_sub(2).map(|index| self.decisions[index])
    }

    fn decide(&mut self, decision: Decision) -> Condition {
        *self.known.entry(decision).or_insert_with(|| {
            self.decisions.push(decision);
            Condition(self.decisions.len() + 1)
        })
    }
}

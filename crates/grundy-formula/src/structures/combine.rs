//! Small combinations of folds, with up to two case splits.
//!
//! A condition is the set of samples where it holds, and an answer is the set where it is right, so
//! a split fits when one answer covers the condition and another covers the rest. The sets are over
//! a few hundred samples, and a sample that refutes the result joins them for another try.

use grundy_core::{Budget, Stop};
use hashbrown::HashSet;

use super::features::Vocabulary;
use super::pairs::Pairs;
use super::rows::{Column, Rows};
use crate::language::Binary::{self, Add, Equal, Less, Modulo, NotEqual, Subtract, Xor};
use crate::language::{Expr, Sample, Samples, Signature, data_bits};
use crate::shortlist::{Depth, Shortlist};

const SMALLEST_ROWS: usize = 120;
const SPREAD_ROWS: usize = 200;
const MISSES_ADDED: usize = 8;
/// A case with fewer samples than this is an exception, and larger tuples may have more of them.
const LEAST_CASE: u32 = 6;
const MOST_BITS: f64 = 150.0;
const FIRST_CASES: usize = 24;
const ANSWERS_PER_STEP: u64 = 256;

struct Term {
    rows: Rows,
    bits: f64,
    formula: Expr,
}

fn shortest_of_each(terms: Vec<(Expr, Rows)>) -> Vec<Term> {
    let term = |(formula, rows): (Expr, _)| Term { bits: formula.bits(), formula, rows };
    let mut terms: Vec<_> = terms.into_iter().map(term).collect();
    terms.sort_by(|a, b| a.bits.total_cmp(&b.bits));
    let mut seen = HashSet::new();
    terms.retain(|term| term.rows.count() >= LEAST_CASE && seen.insert(term.rows));
    terms
}

struct Cases {
    all: Rows,
    conditions: Vec<Term>,
    answers: Vec<Term>,
    /// For each 64 answers and each row, which of them are right there.
    right: Vec<[u64; Rows::MOST]>,
}

impl Cases {
    fn new(
        rows: &[&Sample],
        signature: &Signature,
        vocabulary: &Vocabulary,
        depth: Depth,
        budget: &Budget,
    ) -> Result<Self, Stop> {
        let is_outcome = signature.is_outcome;
        let column = |formula: &Expr| {
            let values = rows.iter().map(|row| formula.value(&row.point)).collect::<Option<_>>()?;
            Some(Column { formula: formula.clone(), values })
        };
        let constants = [0, 1, 2, 3]
            .map(|n: i64| Column { formula: n.into(), values: vec![n.into(); rows.len()] });
        let moduli: Vec<_> = vocabulary.moduli.iter().filter_map(column).collect();
        let truth =
            Column { formula: 0.into(), values: rows.iter().map(|r| r.value.into()).collect() };
        let (all, wins) = (truth.matching(&truth), truth.matching(&constants[1]));
        let features = vocabulary.columns(rows, budget)?;
        let simple =
            if depth == Depth::Quick { 10 } else { 24 } * (1 + signature.structures().count());
        let simplest = &features[..features.len().min(simple)];
        let (mut conditions, mut answers) = (Vec::new(), Vec::new());
        let mut compare = |a: &Column, b: &Column, is_ordered: bool| {
            let formula = |operator| a.formula.clone().with(operator, b.formula.clone());
            let equal = a.matching(b);
            conditions.extend([(formula(Equal), equal), (formula(NotEqual), all & !equal)]);
            if is_ordered {
                let above = b.below(a);
                conditions.push((b.formula.clone().with(Less, a.formula.clone()), above));
                conditions.push((formula(Binary::LessOrEqual), all & !above));
            }
        };
        let mut answer =
            |column: &Column| answers.push((column.formula.clone(), column.matching(&truth)));
        constants.iter().for_each(&mut answer);
        for (index, feature) in features.iter().enumerate() {
            let is_simple = index < simplest.len();
            let compared_columns = if is_simple { 10 + 2 * index } else { 6 };
            budget.spend((compared_columns * rows.len() / 4) as u64)?;
            answer(feature);
            let compared = if is_simple { &constants[..3] } else { &constants[..2] };
            compared.iter().for_each(|constant| compare(feature, constant, is_simple));
            let moduli = moduli.iter().take(if is_simple { moduli.len() } else { 1 });
            for residue in moduli.filter_map(|modulus| feature.with(Modulo, modulus)) {
                answer(&residue);
                compared.iter().for_each(|constant| compare(&residue, constant, false));
            }
            if !is_outcome {
                let nudged = |operator| feature.with(operator, &constants[1]);
                [Add, Subtract, Xor].into_iter().filter_map(nudged).for_each(|each| answer(&each));
            }
            for other in &simplest[..index.min(if is_simple { index } else { 4 })] {
                compare(other, feature, is_simple);
                if is_simple {
                    compare(feature, other, true);
                    let total = other.with(Add, feature);
                    if let Some(parity) = total.and_then(|sum| sum.with(Modulo, &constants[2])) {
                        answer(&parity);
                        compare(&parity, &constants[0], false);
                    }
                }
                if !is_outcome {
                    let both = [
                        (other, Xor, feature),
                        (other, Add, feature),
                        (other, Subtract, feature),
                        (feature, Subtract, other),
                    ];
                    both.iter()
                        .filter_map(|(a, op, b)| a.with(*op, b))
                        .for_each(|each| answer(&each));
                }
            }
        }
        let flags = features.iter().filter(|feature| feature.formula.is_condition());
        conditions.extend(flags.map(|flag| (flag.formula.clone(), flag.matching(&constants[1]))));
        let pairs = Pairs::new(&features, &truth, is_outcome, depth);
        conditions.extend(pairs.comparisons(budget)?);
        let conditions = shortest_of_each(conditions);
        if is_outcome {
            answers.truncate(2);
            let right = |holds: Rows| all & !(holds & !wins) & !(wins & !holds);
            answers.extend(conditions.iter().map(|term| (term.formula.clone(), right(term.rows))));
        }
        answers.extend(pairs.answers(budget)?.into_iter().map(|formula| (formula, all)));
        let answers = shortest_of_each(answers);
        let mut right = vec![[0; Rows::MOST]; answers.len().div_ceil(64)];
        for (index, answer) in answers.iter().enumerate() {
            answer.rows.members().for_each(|row| right[index / 64][row] |= 1 << (index % 64));
        }
        Ok(Self { all, conditions, answers, right })
    }

    fn answer(&self, rows: Rows, limit: f64) -> Option<&Term> {
        (rows.count() >= LEAST_CASE).then_some(())?;
        let (members, count): (Vec<_>, _) = (rows.members().collect(), self.shorter_than(limit));
        let in_block = |(block, right): (usize, &[u64; Rows::MOST])| {
            let narrowed = |left: u64, &row: &usize| Some(left & right[row]).filter(|&it| it != 0);
            Some(64 * block + members.iter().try_fold(!0, narrowed)?.trailing_zeros() as usize)
        };
        let first = self.right[..count.div_ceil(64)].iter().enumerate().find_map(in_block)?;
        self.answers[..count].get(first)
    }

    fn shorter_than(&self, limit: f64) -> usize {
        self.answers.partition_point(|answer| answer.bits < limit)
    }

    fn steps_to_answer(&self, limit: f64) -> u64 {
        4 + self.shorter_than(limit) as u64 / ANSWERS_PER_STEP
    }

    /// The shortest formula with at most one split that is right on `rows`.
    fn split(
        &self,
        rows: Rows,
        limit: f64,
        is_outcome: bool,
        budget: &Budget,
    ) -> Result<Option<Expr>, Stop> {
        let mut best = self.answer(rows, limit).map(|answer| answer.formula.clone());
        let mut limit = best.as_ref().map_or(limit, Expr::bits);
        for condition in &self.conditions {
            let (holds, fails) = (rows & condition.rows, rows & !condition.rows);
            let left = limit - condition.bits;
            if left <= 0.0 {
                break;
            }
            budget.spend(self.steps_to_answer(left))?;
            let Some(then) = self.answer(holds, left) else { continue };
            let Some(otherwise) = self.answer(fails, left) else { continue };
            let formula = choose(condition, then, otherwise.formula.clone(), is_outcome);
            if formula.bits() < limit {
                (limit, best) = (formula.bits(), Some(formula));
            }
        }
        Ok(best)
    }

    /// Settles one of the largest cases first, and splits the rest.
    fn split_twice(
        &self,
        mut limit: f64,
        is_outcome: bool,
        budget: &Budget,
    ) -> Result<Option<Expr>, Stop> {
        let mut firsts = Vec::new();
        for condition in &self.conditions {
            budget.spend(self.steps_to_answer(limit))?;
            firsts.extend(self.answer(condition.rows, limit).map(|then| (condition, then)));
        }
        firsts.sort_by_key(|(condition, then)| {
            (100.0 * (condition.bits + then.bits).powi(3)) as u64
                / u64::from(condition.rows.count())
        });
        let mut best = None;
        for (condition, then) in firsts.into_iter().take(FIRST_CASES) {
            let (rest, left) = (self.all & !condition.rows, limit - condition.bits - then.bits);
            let Some(otherwise) = self.split(rest, left, is_outcome, budget)? else { continue };
            let formula = choose(condition, then, otherwise, is_outcome);
            (limit, best) = (formula.bits(), Some(formula));
        }
        Ok(best)
    }
}

fn choose(condition: &Term, then: &Term, otherwise: Expr, is_outcome: bool) -> Expr {
    let (condition, then) = (condition.formula.clone(), then.formula.clone());
    match (&then, &otherwise) {
        (Expr::Constant(1), _) if is_outcome => condition.or(otherwise),
        (_, Expr::Constant(0)) if is_outcome => condition.and(then),
        _ => Expr::choose(condition, then, otherwise),
    }
}

pub(super) fn search(
    samples: Samples,
    vocabulary: &Vocabulary,
    depth: Depth,
    budget: &Budget,
    shortlist: &mut Shortlist,
) -> Result<(), Stop> {
    let (smallest, rest) = samples.rows.split_at(SMALLEST_ROWS.min(samples.rows.len()));
    // An odd stride does not fall into step with a parity.
    let spread = rest.iter().step_by(rest.len().div_ceil(SPREAD_ROWS) | 1);
    let mut rows: Vec<_> = smallest.iter().chain(spread).collect();
    let is_outcome = samples.signature.is_outcome;
    let limit = shortlist.limit.min(MOST_BITS).min(40.0 + data_bits(samples.rows) / 2.0);
    for _ in 0..if depth == Depth::Quick { 3 } else { 8 } {
        let cases = Cases::new(&rows, samples.signature, vocabulary, depth, budget)?;
        let mut found = cases.split(cases.all, limit, is_outcome, budget)?;
        if found.is_none() && depth == Depth::Thorough {
            found = cases.split_twice(limit, is_outcome, budget)?;
        }
        let Some(formula) = found else { break };
        if shortlist.propose(formula.clone())? {
            break;
        }
        let is_miss = |row: &&Sample| formula.value(&row.point) != Some(row.value.into());
        let room = MISSES_ADDED.min(Rows::MOST - rows.len());
        rows.extend(samples.rows.iter().filter(is_miss).take(room));
    }
    Ok(())
}

//! Guesses an automaton for a thin set, from all of its members in a box.
//!
//! The idea is that of [`learn`](crate::learn), but only suffixes that lead to a member are
//! compared. So the work grows with the members, and the box may be far larger than any table.

use std::cmp::Reverse;

use num_bigint::BigUint;

use crate::{Automaton, Logic, Result, Var};

const MOST_STATES: usize = 600;

/// A prefix of some members' words.
#[derive(Default)]
struct Node {
    is_member: bool,
    /// Letters and nodes.
    children: Vec<(usize, usize)>,
}

/// A word that some member begins with, and its node.
type Word = (Vec<usize>, usize);

struct Evidence {
    /// The first is for any number of leading zeros.
    nodes: Vec<Node>,
    /// The later nodes were added for points beyond the box.
    nodes_in_box: usize,
    /// The words of points beyond the box that are no members.
    strangers: Vec<Vec<usize>>,
    /// As many as the longest word has.
    places: Vec<i64>,
    side: i64,
    radix: usize,
    arity: usize,
    work: u64,
}

impl Evidence {
    fn child(&self, node: usize, letter: usize) -> Option<usize> {
        self.nodes[node].children.iter().find(|it| it.0 == letter).map(|it| it.1)
    }

    fn word(&self, point: &[i64]) -> Vec<usize> {
        let mut left = point.to_vec();
        let letter = |place: &i64| {
            left.iter_mut().rfold(0, |letter, left| {
                let digit = *left / place;
                *left %= place;
                letter * self.radix + digit as usize
            })
        };
        self.places.iter().rev().map(letter).skip_while(|&letter| letter == 0).collect()
    }

    fn add(&mut self, word: &[usize]) {
        let mut node = 0;
        for &letter in word {
            node = self.child(node, letter).unwrap_or_else(|| {
                let new = self.nodes.len();
                self.nodes[node].children.push((letter, new));
                self.nodes.push(Node::default());
                new
            });
        }
        self.nodes[node].is_member = true;
    }

    fn is_in_box(&self, word: &[usize]) -> bool {
        (0..self.arity as u32).all(|track| {
            let digits = word.iter().rev().map(|it| it / self.radix.pow(track) % self.radix);
            digits.zip(&self.places).map(|(it, place)| it as i64 * place).sum::<i64>() < self.side
        })
    }

    /// Whether each suffix that makes a member of the node `from` also makes one of `word`, as far
    /// as is known. `to` is the word's node.
    fn includes(&mut self, from: usize, word: &mut Vec<usize>, to: Option<usize>) -> bool {
        self.work += 1;
        let is_member = to.is_some_and(|to| self.nodes[to].is_member);
        if self.nodes[from].is_member
            && !is_member
            && (self.is_in_box(word) || self.strangers.contains(word))
        {
            return false;
        }
        word.len() == self.places.len()
            || (0..self.nodes[from].children.len()).all(|at| {
                let (letter, child) = self.nodes[from].children[at];
                word.push(letter);
                let holds = self.includes(child, word, to.and_then(|to| self.child(to, letter)));
                word.pop();
                holds
            })
    }

    fn agree(&mut self, a: &mut Word, b: &mut Word) -> bool {
        self.includes(b.1, &mut a.0, Some(a.1)) && self.includes(a.1, &mut b.0, Some(b.1))
    }

    /// Whether an automaton accepts every member that a node leads to, and no prefix in the box that
    /// is not one.
    fn is_accepted(&self, automaton: &Automaton, node: usize, state: u32) -> bool {
        let Node { is_member, children } = &self.nodes[node];
        let is_unknown = node >= self.nodes_in_box && !is_member;
        let mut onward = children.iter().filter(|it| it.1 != 0);
        (is_unknown || *is_member == (automaton.output(state) != 0))
            && onward
                .all(|&(letter, to)| self.is_accepted(automaton, to, automaton.step(state, letter)))
    }
}

/// The states that a word may lead to, the likeliest first, given where its last letter has led from
/// others. Near the edge of the box many agree with it, so the order decides.
fn by_likelihood(
    states: &[Word],
    word: &[usize],
    led_to: impl Iterator<Item = usize>,
) -> Vec<usize> {
    let mut counts = vec![0; states.len()];
    // Only leading zeros are known to lead to the start.
    led_to.filter(|&state| state != 0).for_each(|state| counts[state] += 1);
    let shared =
        |state: usize| states[state].0.iter().zip(word).take_while(|(a, b)| a == b).count();
    let mut order: Vec<_> = (0..states.len()).collect();
    order.sort_by_cached_key(|&state| Reverse((counts[state], shared(state))));
    order
}

/// All the points of a set at which each coordinate is less than `side`.
pub struct Sample {
    /// How many coordinates a point has.
    pub arity: usize,
    /// The box's.
    pub side: i64,
    /// The points.
    pub members: Vec<Vec<i64>>,
}

impl Sample {
    fn numbers(&self) -> impl Iterator<Item = Vec<BigUint>> {
        self.members.iter().map(|point| point.iter().map(|at| at.unsigned_abs().into()).collect())
    }

    /// Whether an automaton gives 1 at these points, and 0 in the rest of the box.
    pub fn fits(&self, logic: &Logic, automaton: &Automaton) -> Result<bool> {
        let variables: Vec<_> = (0..self.arity).map(|_| Var::fresh()).collect();
        let mut accepted = logic.gives(automaton, &variables, 1)?;
        let small = logic.less(&variables[0].into(), &self.side.into())?;
        for &variable in &variables {
            accepted =
                logic.and(&accepted, &logic.renamed(&small, &variables[..1], &[variable])?)?;
        }
        Ok(accepted == logic.listed(&variables, self.numbers())?)
    }

    /// A small automaton that [`fits`](Self::fits), if the points show one. It heeds some points
    /// `beyond` the box too, each given with whether it is a member.
    pub fn learn(&self, logic: &Logic, beyond: &[(Vec<i64>, bool)]) -> Result<Option<Automaton>> {
        let Self { arity, side, .. } = *self;
        let (numeration, radix) = (logic.numeration, logic.numeration.radix());
        let nodes = vec![Node { is_member: false, children: vec![(0, 0)] }];
        let reach = beyond.iter().flat_map(|it| &it.0).fold(side, |reach, at| reach.max(at + 1));
        let (places, strangers) = (numeration.places_below(reach), Vec::new());
        let mut evidence =
            Evidence { nodes, nodes_in_box: 0, strangers, places, side, radix, arity, work: 0 };
        self.members.iter().for_each(|point| evidence.add(&evidence.word(point)));
        evidence.nodes_in_box = evidence.nodes.len();
        for (point, is_member) in beyond {
            let word = evidence.word(point);
            if *is_member { evidence.add(&word) } else { evidence.strangers.push(word) }
        }
        logic.budget.spend(2 * evidence.nodes.len() as u64)?;
        // One more state than these rejects everything.
        let (mut states, mut next): (Vec<Word>, Vec<Option<usize>>) =
            (vec![(Vec::new(), 0)], Vec::new());
        let (letters, mut outputs) = (radix.pow(arity as u32), Vec::new());
        while let Some((word, node)) = states.get(outputs.len()).cloned() {
            outputs.push(evidence.nodes[node].is_member.into());
            for letter in 0..letters {
                let to = evidence.child(node, letter).map(|child| {
                    let mut longer = ([&word[..], &[letter]].concat(), child);
                    let led_to = next.iter().skip(letter).step_by(letters).flatten().copied();
                    let order = by_likelihood(&states, &longer.0, led_to);
                    evidence.work += order.len() as u64 / 4;
                    let is_same = |&known: &usize| {
                        states[known].1 == child || evidence.agree(&mut states[known], &mut longer)
                    };
                    order.into_iter().find(is_same).unwrap_or_else(|| {
                        states.push(longer);
                        states.len() - 1
                    })
                });
                next.push(to);
            }
            logic.budget.spend(1 + std::mem::take(&mut evidence.work) / 4)?;
            if states.len() > MOST_STATES {
                return Ok(None);
            }
        }
        outputs.push(0);
        next.resize(outputs.len() * letters, None);
        let next = next.into_iter().map(|to| to.unwrap_or(states.len()) as u32).collect();
        let learned = Automaton::smallest((numeration, arity), next, outputs, &logic.budget)?;
        let end = |word: &Vec<usize>| word.iter().fold(0, |at, &letter| learned.step(at, letter));
        let fits = evidence.is_accepted(&learned, 0, 0)
            && evidence.strangers.iter().all(|word| learned.output(end(word)) == 0)
            && self.fits(logic, &learned)?;
        Ok(fits.then_some(learned))
    }
}

//! Names the numbers that a statement says exist, such as a winning move.
//!
//! The candidates are the values at which one of its comparisons changes. Samples pick a few that
//! together seem always to serve. Nothing rests on that, since the tableau must still close.

use fastrand::Rng;
use grundy_core::Budget;
use grundy_formula::Function;
use grundy_rules::integer::Binary::{self, Add, FloorDivide, Modulo, Multiply, Subtract};

use super::forms::Atoms;
use super::meanings::raw;
use super::rules::{Rule, rule};
use crate::syntax::{Prop, Relation, Term};
use crate::traversal::{Node, Syntax};

const MOST_PATHS: usize = 200;
const MOST_CANDIDATES: usize = 400;
const SAMPLES: usize = 600;
const MOST_DRAWN: usize = 20_000;
const SCALES: [i64; 5] = [2, 5, 10, 25, 70];

/// A term for each of some bound variables.
pub(super) type Choice = Vec<(String, Term)>;

/// One way to meet a goal: its variables, and terms that are 0 on the way or at its edges.
#[derive(Clone, Default)]
struct Path {
    variables: Vec<String>,
    equations: Vec<Term>,
    edges: Vec<Term>,
}

fn difference([a, b]: &[Term; 2]) -> Term {
    a.clone().with(Subtract, b.clone())
}

fn edges(prop: &Prop) -> impl Iterator<Item = Term> {
    prop.node().all().filter_map(|node| match node {
        Node::Prop(Prop::Compare(_, pair)) => Some(difference(pair)),
        Node::Term(remainder @ Term::Binary(Modulo, _)) => Some(remainder.clone()),
        _ => None,
    })
}

fn paths(prop: &Prop, wanted: bool, mut path: Path) -> Vec<Path> {
    let decides = |node| match node {
        Node::Prop(Prop::Exists(..)) => true,
        Node::Prop(Prop::Compare(Relation::Equal, pair)) => matches!(pair[0], Term::Variable(_)),
        _ => false,
    };
    let mut all = match (rule(prop, wanted), prop) {
        (Rule::Absurd, _) => Vec::new(),
        (Rule::Same(_, part), _) => paths(&part.0, part.1, path),
        (Rule::Some(_, name, body), _) => {
            path.variables.push(name);
            paths(&body.0, body.1, path)
        }
        (Rule::Both(_, [a, b]), _) => {
            paths(&a.0, a.1, path).into_iter().flat_map(|path| paths(&b.0, b.1, path)).collect()
        }
        (Rule::Either(_, cases), _) if prop.node().all().any(decides) => {
            cases.iter().flat_map(|case| paths(&case.0, case.1, path.clone())).collect()
        }
        (Rule::Inequalities, Prop::Compare(Relation::Equal | Relation::NotEqual, pair)) => {
            path.equations.push(difference(pair));
            path.edges.extend(edges(prop));
            vec![path]
        }
        _ => {
            path.edges.extend(edges(prop));
            vec![path]
        }
    };
    all.truncate(MOST_PATHS);
    all
}

struct Candidates<'a> {
    atoms: Atoms,
    /// The remainders that are known to the case.
    remainders: Vec<&'a [Term; 2]>,
}

impl Candidates<'_> {
    /// What a term may equal, in forms that are linear in the variable.
    fn pieces(&self, term: &Term, variable: &str) -> Vec<Term> {
        let of = |part| self.pieces(part, variable);
        let mut all = match term {
            _ if !term.mentions(variable) => vec![term.clone()],
            Term::If(_, pair) | Term::Binary(Binary::Min | Binary::Max, pair) => {
                pair.iter().flat_map(of).collect()
            }
            Term::Binary(operator @ (Add | Subtract | Multiply), pair) => {
                let with =
                    |a: Term| of(&pair[1]).into_iter().map(move |b| a.clone().with(*operator, b));
                of(&pair[0]).into_iter().flat_map(with).collect()
            }
            Term::Binary(Modulo, pair) => {
                let near = self.remainders.iter().filter(|known| known[1] == pair[1]);
                let wholes =
                    near.map(|[a, d]| a.clone().with(Subtract, a.clone().with(Modulo, d.clone())));
                let laps = wholes.chain([0.into()]).flat_map(|whole| {
                    [0, -1, 1].map(|laps| {
                        whole.clone().with(Add, Term::from(laps).with(Multiply, pair[1].clone()))
                    })
                });
                laps.flat_map(|whole| {
                    of(&pair[0]).into_iter().map(move |a| a.with(Subtract, whole.clone()))
                })
                .collect()
            }
            _ => vec![term.clone()],
        };
        all.truncate(MOST_CANDIDATES);
        all
    }

    /// Where a term that is linear in the variable passes 0, plus an offset, and whether exactly.
    fn root(&mut self, term: &Term, variable: &str, offset: i128) -> Option<(Term, bool)> {
        let form = self.atoms.form(term, &mut Vec::new())?;
        let index = self.atoms.index(&Term::Variable(variable.to_owned()));
        let slope = Some(form.multiple(index)).filter(|&slope| slope != 0)?;
        let rest =
            form.plus(-slope, &grundy_logic::Form::variable(index))?.times(-slope.signum())?;
        let root = self.atoms.term(&rest.plus(offset * slope.abs(), &1.into())?)?;
        let root = root.with(FloorDivide, i64::try_from(slope.abs()).ok()?);
        (!root.mentions(variable)).then_some((root, slope.abs() == 1))
    }

    fn of(&mut self, path: &Path) -> Vec<Choice> {
        let Some(last) = path.variables.last() else { return vec![Vec::new()] };
        let mut pairs =
            path.variables.iter().flat_map(|it| path.equations.iter().map(move |own| (it, own)));
        let solved = pairs
            .find_map(|(it, equation)| Some((it, self.root(equation, it, 0).filter(|it| it.1)?.0)));
        let (variable, mut values) =
            solved.map_or((last, Vec::new()), |(it, value)| (it, vec![value]));
        if values.is_empty() {
            let pieces: Vec<_> =
                path.edges.iter().flat_map(|edge| self.pieces(edge, variable)).collect();
            for (offset, piece) in
                [0, -1, 1].into_iter().flat_map(|by| pieces.iter().map(move |it| (by, it)))
            {
                let root = self.root(piece, variable, offset).map(|it| it.0);
                values.extend(root.filter(|root| !values.contains(root)));
            }
        }
        let mut all = Vec::new();
        for value in values {
            if all.len() >= MOST_CANDIDATES {
                break;
            }
            let pair = [(variable.clone(), value)];
            let each = |terms: &[Term]| terms.iter().map(|term| term.substituted(&pair)).collect();
            let variables = path.variables.iter().filter(|it| *it != variable).cloned().collect();
            let rest =
                Path { variables, equations: each(&path.equations), edges: each(&path.edges) };
            for mut choice in self.of(&rest) {
                let value = pair[0].1.substituted(&choice);
                let plain =
                    self.atoms.form(&value, &mut Vec::new()).and_then(|it| self.atoms.term(&it));
                choice.push((variable.clone(), plain.unwrap_or(value)));
                all.push(choice);
            }
        }
        all
    }
}

type Point<'a> = Vec<(&'a str, i64)>;

fn value<'a>(term: &'a Term, point: &mut Point<'a>) -> Option<i64> {
    match term {
        Term::Number(_) => term.constant(),
        Term::Variable(name) => point.iter().rfind(|it| it.0 == name).map(|it| it.1),
        Term::Binary(operator, pair) => {
            operator.apply(value(&pair[0], point)?, value(&pair[1], point)?)
        }
        Term::If(test, pair) => value(&pair[usize::from(!is_shown(test, true, &[], point))], point),
        Term::Call(Function::Abs, only) => value(&only[0], point)?.checked_abs(),
        _ => None,
    }
}

/// Whether a proposition seems to have the wanted truth, with the chosen terms as its witnesses.
fn is_shown<'a>(
    prop: &'a Prop,
    wanted: bool,
    choice: &'a [(String, Term)],
    point: &mut Point<'a>,
) -> bool {
    let mut shown = |prop, wanted| is_shown(prop, wanted, choice, point);
    match prop {
        Prop::Compare(relation, pair) => {
            let both = value(&pair[0], point).zip(value(&pair[1], point));
            both.is_some_and(|(a, b)| relation.holds(a.cmp(&b)) == wanted)
        }
        Prop::Not(body) => shown(body, !wanted),
        Prop::All(all) | Prop::Any(all) if matches!(prop, Prop::All(_)) == wanted => {
            all.iter().all(|it| shown(it, wanted))
        }
        Prop::All(all) | Prop::Any(all) => all.iter().any(|it| shown(it, wanted)),
        Prop::Implies(pair) if wanted => shown(&pair[0], false) || shown(&pair[1], true),
        Prop::Implies(pair) => shown(&pair[0], true) && shown(&pair[1], false),
        Prop::Exists(name, body) | Prop::ForAll(name, body) => {
            let chosen = choice.iter().find(|it| it.0 == *name).and_then(|it| value(&it.1, point));
            let mut at = |number| {
                point.push((name, number));
                let result = is_shown(body, wanted, choice, point);
                point.pop();
                result
            };
            match matches!(prop, Prop::Exists(..)) == wanted {
                true => chosen.is_some_and(at),
                false => (0..=SCALES[SCALES.len() - 1]).all(&mut at),
            }
        }
        Prop::Apply(..) => false,
    }
}

/// Small values of the goal's variables, at which nothing that is known plainly fails.
fn samples<'a>(free: &'a [String], goal: &Prop, known: &[(&'a Prop, bool)]) -> Vec<Point<'a>> {
    let is_plain = |prop: &Prop| {
        !prop.node().all().any(|it| matches!(it, Node::Prop(Prop::Exists(..) | Prop::ForAll(..))))
    };
    let known: Vec<_> = known.iter().filter(|it| is_plain(it.0)).collect();
    let constant = |node| if let Node::Term(term) = node { term.constant() } else { None };
    let constants: Vec<_> = goal.node().all().filter_map(constant).chain([0]).collect();
    let mut random = Rng::with_seed(1935);
    let drawn = (0..MOST_DRAWN).filter_map(|_| {
        let mut number = || {
            let (scale, near) =
                (SCALES[random.usize(..SCALES.len())], constants[random.usize(..constants.len())]);
            random.i64(0..=scale).saturating_add(if random.u8(..4) == 0 {
                near.saturating_sub(scale / 2)
            } else {
                0
            })
        };
        let mut point: Point = free.iter().map(|name| (name.as_str(), number())).collect();
        (!known.iter().any(|(prop, holds)| is_shown(prop, !holds, &[], &mut point)))
            .then_some(point)
    });
    drawn.take(SAMPLES).collect()
}

/// Division by a literal is another function in Lean, so a divisor is given as a sum.
fn as_argument((name, value): &(String, Term), goal: &Prop) -> (String, Term) {
    let is_divisor = |node| matches!(node, Node::Term(Term::Binary(FloorDivide | Modulo, it)) if it[1] == Term::Variable(name.clone()));
    let is_literal_divisor = value.constant().is_some() && goal.node().all().any(is_divisor);
    (
        name.clone(),
        if is_literal_divisor { raw(value.clone(), Add, &0.into()) } else { value.clone() },
    )
}

/// Choices of which one seems to give the goal the wanted truth, wherever any does.
pub(super) fn choices(
    goal: &Prop,
    wanted: bool,
    known: &[(&Prop, bool)],
    budget: &Budget,
) -> Vec<Choice> {
    let remainder =
        |node| if let Node::Term(Term::Binary(Modulo, pair)) = node { Some(&**pair) } else { None };
    let mut free = goal.node().free();
    free.sort();
    free.dedup();
    let is_about_free = |term: &Term| term.node().free().iter().all(|name| free.contains(name));
    let mut candidates = Candidates { atoms: Atoms::default(), remainders: Vec::new() };
    for pair in known.iter().flat_map(|it| it.0.node().all()).filter_map(remainder) {
        if pair.iter().all(is_about_free) && !candidates.remainders.contains(&pair) {
            candidates.remainders.push(pair);
        }
    }
    let paths = paths(goal, wanted, Path::default());
    let mut all: Vec<_> = paths.iter().flat_map(|path| candidates.of(path)).collect();
    all.retain(|choice| choice.iter().all(|pair| is_about_free(&pair.1)));
    let (samples, mut served) = (samples(&free, goal, known), Vec::new());
    for choice in &all {
        if budget.spend(5 * samples.len() as u64).is_err() {
            return Vec::new();
        }
        let serves = |at: &usize| is_shown(goal, wanted, choice, &mut samples[*at].clone());
        served.push(Vec::from_iter((0..samples.len()).filter(serves)));
    }
    let mut chosen = Vec::new();
    while let Some(best) =
        (0..all.len()).rev().max_by_key(|&at| served[at].len()).filter(|&at| !served[at].is_empty())
    {
        let done = served[best].clone();
        served.iter_mut().for_each(|own| own.retain(|at| done.binary_search(at).is_err()));
        chosen.push(all[best].iter().map(|pair| as_argument(pair, goal)).collect());
    }
    chosen
}

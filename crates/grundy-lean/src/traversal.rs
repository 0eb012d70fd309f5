//! Looking through terms and propositions, and putting terms in the place of variables.

use grundy_rules::integer::Binary;

use crate::names;
use crate::syntax::{Definition, Prop, Term};

/// A piece of syntax.
#[derive(Clone, Copy)]
pub(crate) enum Node<'a> {
    Term(&'a Term),
    Prop(&'a Prop),
}

/// What terms and propositions both allow.
pub(crate) trait Syntax: Sized {
    fn node(&self) -> Node<'_>;

    fn under(&self, substitution: &mut Substitution) -> Self;

    /// With terms for some variables. Bound variables are renamed where they would capture one.
    fn substituted(&self, pairs: &[(String, Term)]) -> Self {
        self.under(&mut Substitution::new(self.node().free(), pairs, false))
    }

    /// With each name replaced by the term in its place.
    fn at(&self, names: &[String], values: &[Term]) -> Self {
        self.substituted(&Vec::from_iter(names.iter().cloned().zip(values.iter().cloned())))
    }

    /// With every definition unfolded, which to Lean is the same thing.
    fn inlined(&self) -> Self {
        self.under(&mut Substitution::new(self.node().free(), &[], true))
    }

    fn mentions(&self, name: &str) -> bool {
        self.node().free().iter().any(|free| free == name)
    }
}

impl<'a> Node<'a> {
    /// The pieces directly inside it. A definition's body is not among them.
    pub fn children(self) -> Vec<Self> {
        let terms = |all: &'a [Term]| all.iter().map(Self::Term).collect::<Vec<_>>();
        let props = |all: &'a [Prop]| all.iter().map(Self::Prop).collect();
        match self {
            Self::Term(term) => match term {
                Term::Number(_) | Term::Variable(_) => Vec::new(),
                Term::Binary(_, pair) => terms(&pair[..]),
                Term::If(test, pair) => [vec![Self::Prop(test)], terms(&pair[..])].concat(),
                Term::Table(_, index) => vec![Self::Term(index)],
                Term::Call(_, all) | Term::Automaton(_, all) | Term::Apply(_, all) => terms(all),
            },
            Self::Prop(prop) => match prop {
                Prop::Compare(_, pair) => terms(&pair[..]),
                Prop::Apply(_, all) => terms(all),
                Prop::All(all) | Prop::Any(all) => props(all),
                Prop::Implies(pair) => props(&pair[..]),
                Prop::Not(body) | Prop::Exists(_, body) | Prop::ForAll(_, body) => {
                    vec![Self::Prop(body)]
                }
            },
        }
    }

    /// It and all that is inside it, each piece before its own pieces.
    pub fn all(self) -> impl Iterator<Item = Self> {
        let mut waiting = vec![self];
        std::iter::from_fn(move || {
            waiting.pop().inspect(|node| waiting.extend(node.children().into_iter().rev()))
        })
    }

    /// Its free variables, perhaps with repeats.
    pub fn free(self) -> Vec<String> {
        let mut all: Vec<_> = self.children().into_iter().flat_map(Self::free).collect();
        match self {
            Self::Term(Term::Variable(name)) => all.push(name.clone()),
            Self::Prop(Prop::Exists(name, _) | Prop::ForAll(name, _)) => {
                all.retain(|it| it != name)
            }
            _ => {}
        }
        all
    }
}

/// Terms for variables, and the names that a bound variable may not have.
pub(crate) struct Substitution {
    pairs: Vec<(String, Term)>,
    taken: Vec<String>,
    unfolds: bool,
}

impl Substitution {
    /// `taken` holds at least the free variables of what it will be applied to.
    pub fn new(mut taken: Vec<String>, pairs: &[(String, Term)], unfolds: bool) -> Self {
        taken.extend(pairs.iter().flat_map(|(_, term)| term.node().free()));
        Self { pairs: pairs.to_vec(), taken, unfolds }
    }

    /// Goes under a binder, whose variable gets the plainest name that is free.
    pub fn binding<T>(&mut self, name: &str, inside: impl FnOnce(&mut Self) -> T) -> (String, T) {
        let own = names::unused(name, &self.taken);
        self.pairs.push((name.to_owned(), Term::Variable(own.clone())));
        self.taken.push(own.clone());
        let result = inside(self);
        self.pairs.pop();
        self.taken.pop();
        (own, result)
    }

    pub fn each<T: Syntax>(&mut self, all: &[T]) -> Vec<T> {
        all.iter().map(|one| one.under(self)).collect()
    }

    fn both<T: Syntax>(&mut self, pair: &[T; 2]) -> Box<[T; 2]> {
        Box::new(pair.each_ref().map(|one| one.under(self)))
    }

    fn unfolded<T: Syntax>(&mut self, definition: &Definition<T>, arguments: &[Term]) -> T {
        let pairs = definition.arguments.iter().cloned().zip(self.each(arguments)).collect();
        definition.body.under(&mut Self { pairs, taken: self.taken.clone(), unfolds: true })
    }
}

impl Syntax for Term {
    fn node(&self) -> Node<'_> {
        Node::Term(self)
    }

    fn under(&self, change: &mut Substitution) -> Self {
        match self {
            Self::Number(_) => self.clone(),
            Self::Variable(name) => {
                change.pairs.iter().rfind(|pair| pair.0 == *name).map_or(self, |it| &it.1).clone()
            }
            Self::Binary(operator, pair) => {
                let [a, mut b] = *change.both(pair);
                // Division by a literal is another function in Lean, so a divisor must not become one.
                if matches!((operator, &b), (Binary::FloorDivide | Binary::Modulo, Self::Number(_)))
                    && b != pair[1]
                {
                    b = Self::Binary(Binary::Add, Box::new([b, 0.into()]));
                }
                Self::Binary(*operator, Box::new([a, b]))
            }
            Self::If(test, pair) => Self::If(test.under(change).into(), change.both(pair)),
            Self::Call(function, all) => Self::Call(*function, change.each(all)),
            Self::Table(table, index) => Self::Table(table.clone(), index.under(change).into()),
            Self::Automaton(automaton, all) => Self::Automaton(automaton.clone(), change.each(all)),
            Self::Apply(definition, all) if change.unfolds => change.unfolded(definition, all),
            Self::Apply(definition, all) => Self::Apply(definition.clone(), change.each(all)),
        }
    }
}

impl Syntax for Prop {
    fn node(&self) -> Node<'_> {
        Node::Prop(self)
    }

    fn under(&self, change: &mut Substitution) -> Self {
        match self {
            Self::Compare(relation, pair) => Self::Compare(*relation, change.both(pair)),
            Self::Not(body) => Self::Not(body.under(change).into()),
            Self::All(all) => Self::All(change.each(all)),
            Self::Any(all) => Self::Any(change.each(all)),
            Self::Implies(pair) => Self::Implies(change.both(pair)),
            Self::Exists(name, body) | Self::ForAll(name, body) => {
                let binder = if let Self::Exists(..) = self { Self::Exists } else { Self::ForAll };
                let (name, body) = change.binding(name, |change| body.under(change));
                binder(name, body.into())
            }
            Self::Apply(definition, all) if change.unfolds => change.unfolded(definition, all),
            Self::Apply(definition, all) => Self::Apply(definition.clone(), change.each(all)),
        }
    }
}

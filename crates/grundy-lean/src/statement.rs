//! What a theorem on a fixed number of integers says, as Lean definitions.

use std::rc::Rc;

use grundy_core::{Budget, Convention};
use grundy_proof::{Formula, Region};
use grundy_rules::Module;
use grundy_rules::integer::{Binary, Shape};

use crate::names::Names;
use crate::options::{Options, Yields};
use crate::print::{integers, joined, tuple};
use crate::python::Reader;
use crate::syntax::{Definition, Prop, Relation, Term, variables};
use crate::traversal::{Node, Substitution, Syntax};
use crate::{Result, Subject, fitted, no_form};

/// What is said of a position.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Answer {
    Wins(Prop),
    Value(Term),
}

/// A game, a domain and a formula. The open parameters are free in every term and proposition.
pub(crate) struct Statement {
    /// Those that are variables. The others are written as numbers.
    pub parameters: Vec<String>,
    /// A position's coordinates, and those of an option.
    pub position: Vec<String>,
    pub next: Vec<String>,
    /// What the domain and the formula are about.
    pub arguments: Vec<String>,
    /// The position for the arguments. In a game that splits, it may be several in a row.
    pub start: Vec<Term>,
    /// What `moves` gives, legal or not.
    pub options: Options,
    pub legal: Option<Rc<Definition<Prop>>>,
    /// Where `terminal` says that the player to move has won, and lost.
    pub verdicts: Vec<Prop>,
    /// That a move leads from `position` to `next`, unless the game splits.
    pub step: Option<Prop>,
    pub won_at_end: Prop,
    pub domain: Prop,
    pub formula: Answer,
    /// The shape of a position in the rule file. `position` is several, if heaps lie side by side.
    pub shape: Shape,
}

fn define(name: &str, arguments: Vec<String>, body: &Prop) -> Rc<Definition<Prop>> {
    let body = body.under(&mut Substitution::new(arguments.clone(), &[], false));
    Definition { name: name.to_owned(), arguments, body }.into()
}

/// A new definition, applied to its own arguments.
fn named(name: &str, arguments: Vec<String>, body: &Prop) -> Prop {
    Prop::Apply(define(name, arguments.clone(), body), variables(&arguments))
}

/// The names of the integers in some arguments.
fn coordinates<'a>(shape: &Shape, names: impl Iterator<Item = &'a String>) -> Vec<String> {
    let Shape::Tuple(shapes) = shape else { return Vec::new() };
    shapes.iter().zip(names).flat_map(|(shape, name)| shape.names(name)).collect()
}

fn inequalities(Region { ranges, differences }: &Region, arguments: &[Term]) -> Vec<Prop> {
    let mut all = Vec::new();
    for (argument, &(low, high)) in arguments.iter().zip(ranges) {
        all.push(argument.clone().is(Relation::AtLeast, low));
        all.extend(high.map(|high| argument.clone().is(Relation::AtMost, high)));
    }
    all.extend(differences.iter().map(|&(i, j, least)| {
        arguments[i].clone().is(Relation::AtLeast, arguments[j].clone().with(Binary::Add, least))
    }));
    all
}

/// What a theorem needs of its open parameters.
fn conditions(subject: &Subject, open: &[(String, Term)], budget: &Budget) -> Result<Prop> {
    let general = subject.theorem.general();
    let Some(all @ [_, ..]) = general.and_then(|it| it.conditions()) else {
        return Ok(true.into());
    };
    let (names, terms): (Vec<_>, Vec<_>) = open.iter().cloned().unzip();
    let source = format!("f = lambda {}: {}", names.join(", "), all.join(" and "));
    let module = Module::load("the conditions", &source, &[], budget)?;
    Reader::new((&module, "the conditions"), &[], budget).holds(
        "f",
        &Shape::flat(open.len()),
        &terms,
    )
}

fn formula(
    subject: &Subject,
    open: &[(String, Term)],
    arguments: &[Term],
    budget: &Budget,
) -> Result<Answer> {
    let Subject { signature, shape, .. } = subject;
    match subject.formula {
        Formula::Python(module) => {
            // A name of the formula's own is the game's parameter only if it has the same value.
            let is_shared = |(name, _): &&(String, Term)| {
                let given = subject.file.parameters().iter().find(|it| it.0 == *name);
                given.is_some_and(|given| module.parameters().contains(given))
            };
            let shared: Vec<_> = open.iter().filter(is_shared).cloned().collect();
            let mut reader = Reader::new((module, "the formula"), &shared, budget);
            match signature.is_outcome {
                true => reader.wins("f", shape, arguments).map(Answer::Wins),
                false => reader.number("f", shape, arguments).map(Answer::Value),
            }
        }
        Formula::Fitted(formula) => {
            let parameter = |(name, value): &(String, i64)| {
                open.iter().find(|it| it.0 == *name).map_or((*value).into(), |it| it.1.clone())
            };
            let parameters = signature.parameters.iter().map(parameter);
            let numbers: Vec<_> = arguments.iter().cloned().chain(parameters).collect();
            let length = (arguments.len() + 1).saturating_sub(signature.arguments.len());
            let flat = formula.unrolled(signature, length);
            match (flat.as_ref().unwrap_or(formula), signature.is_outcome) {
                _ if flat.is_none() && signature.has_structure() => {
                    no_form("the formula has a fold")
                }
                (formula, true) => fitted::prop(formula, &numbers).map(Answer::Wins),
                (formula, false) => fitted::term(formula, &numbers).map(Answer::Value),
            }
        }
    }
}

/// The options of several heaps, of which a move changes any one.
fn side_by_side(rules: &mut Reader, heaps: &[Term]) -> Result<Options> {
    let of_heap = |at: usize| {
        rules.options(&Shape::flat(1), &heaps[at..=at])?.bind(&mut |parts| {
            Ok(Yields::Yield(vec![[&heaps[..at], &parts[0], &heaps[at + 1..]].concat()]))
        })
    };
    Ok(Yields::each((0..heaps.len()).map(of_heap).collect::<Result<Vec<_>>>()?))
}

impl Statement {
    pub fn new(subject: &Subject, budget: &Budget) -> Result<Self> {
        let (file, mut names) = (subject.file, Names::default());
        let open = subject.theorem.general().map_or(Vec::new(), |it| it.open_parameters());
        let parameters = names.each(&open);
        let open: Vec<_> = open.into_iter().zip(variables(&parameters)).collect();
        let typed = coordinates(subject.shape, subject.signature.arguments.iter().map(|it| &it.0));
        let arguments = names.clone().each(&typed);
        let mut rules = Reader::new((file.module(), "the rules"), &open, budget);

        let count = subject.signature.arguments.len();
        let is_position = count == file.arguments().len();
        let shape =
            if is_position { subject.shape.clone() } else { Shape::flat(file.arguments().len()) };
        let own = names.each(&coordinates(&shape, file.arguments().iter()));
        let has_start = !is_position && file.start_arguments().is_some_and(|it| it.len() == count);
        let start = match has_start {
            true => rules.start([subject.shape, &shape], &variables(&arguments))?,
            false => variables(&arguments),
        };

        let mut options = rules.options(&shape, &variables(&own))?;
        let splits = options.has(&|parts| parts.len() != 1);
        let is_misere = subject.convention == Convention::Misere;
        let are_heaps = start.len() != own.len();
        if (splits && is_misere) || (are_heaps && (own.len() > 1 || file.has_terminal())) {
            return no_form("the game is a sum whose values do not add");
        }
        let with_parameters = |names: &[String]| [&parameters[..], names].concat();
        let legal = file.has_legal().then(|| rules.holds("legal", &shape, &variables(&own)));
        let mut legal =
            legal.transpose()?.map(|body| define("Legal", with_parameters(&own), &body));
        let mut position = own.clone();
        if are_heaps && !splits {
            position = arguments.clone();
            options = side_by_side(&mut rules, &start)?;
            legal = legal.map(|one| {
                let each = start.iter().map(|heap| one.body.at(&own, std::slice::from_ref(heap)));
                define("Legal", with_parameters(&position), &Prop::all(each))
            });
        }
        let options = options.under(&mut Substitution::new(with_parameters(&position), &[], false));
        let mut verdicts = Vec::new();
        if file.has_terminal() {
            let bodies = rules.verdicts(&shape, &variables(&position))?;
            let name = |(name, body)| named(name, with_parameters(&position), body);
            verdicts.extend(["Won", "Lost"].into_iter().zip(&bodies).map(name));
        }
        let won_at_end = match &verdicts[..] {
            [_, lost] if is_misere => lost.clone().negated(),
            [won, _] => won.clone(),
            _ => is_misere.into(),
        };
        let formula = match formula(subject, &open, &variables(&arguments), budget)? {
            Answer::Wins(body) => {
                Answer::Wins(named("Formula", with_parameters(&arguments), &body))
            }
            Answer::Value(body) => {
                let arguments = with_parameters(&arguments);
                let body = body.under(&mut Substitution::new(arguments.clone(), &[], false));
                let (name, terms) = ("formula".to_owned(), variables(&arguments));
                Answer::Value(Term::Apply(Definition { name, arguments, body }.into(), terms))
            }
        };
        let mut domain = vec![conditions(subject, &open, budget)?];
        domain.extend(inequalities(subject.theorem.region(), &variables(&arguments)));
        let next = position.iter().map(|name| format!("{name}'")).collect();
        let mut this = Self {
            parameters,
            position,
            next,
            arguments,
            start,
            options,
            legal,
            verdicts,
            step: None,
            won_at_end,
            domain: true.into(),
            formula,
            shape,
        };
        domain.extend(this.start.chunks(this.position.len()).map(|part| this.is_legal(part)));
        this.domain = named("Domain", this.with_parameters(&this.arguments), &Prop::all(domain));
        this.step = (!splits).then(|| this.new_step());
        Ok(this)
    }

    fn new_step(&self) -> Prop {
        let next = variables(&self.next);
        let moves = self.options.some(&|parts| {
            let equation =
                |(a, b): (&Term, &Term)| Prop::compare(a.clone(), Relation::Equal, b.clone());
            Prop::all(next.iter().zip(&parts[0]).map(equation))
        });
        let moves = named(
            "Moves",
            self.with_parameters(&[&self.position[..], &self.next].concat()),
            &moves,
        );
        let goes_on = self.verdicts.iter().cloned().map(Prop::negated);
        Prop::all(goes_on.chain([moves, self.is_legal(&next)]))
    }

    /// The open parameters, and then some other variables.
    pub fn with_parameters(&self, names: &[String]) -> Vec<String> {
        [&self.parameters[..], names].concat()
    }

    pub fn is_legal(&self, position: &[Term]) -> Prop {
        let arguments = [&variables(&self.parameters), position].concat();
        self.legal.clone().map_or(true.into(), |legal| Prop::Apply(legal, arguments))
    }

    /// The game, as an argument.
    pub fn game(&self) -> String {
        match &self.parameters[..] {
            [] => "game".to_owned(),
            all => format!("(game {})", all.join(" ")),
        }
    }

    /// The type of one position, as an argument.
    pub fn position_type(&self) -> String {
        match self.position.len() {
            1 => "Int".to_owned(),
            count => format!("({})", vec!["Int"; count].join(" × ")),
        }
    }

    /// A function of a position.
    pub fn function(&self, body: impl std::fmt::Display) -> String {
        format!("fun {} => {body}", tuple(&variables(&self.position)))
    }

    /// That a position's parts are all legal, or nothing if there is no `legal`.
    pub fn are_parts_legal(&self) -> Option<String> {
        let is_legal = self.legal.as_ref().map(|_| self.is_legal(&variables(&self.next)))?;
        Some(match &self.next[..] {
            [only] => format!("∀ {only} ∈ parts, {is_legal}"),
            all => format!("parts.all (fun {} => {is_legal})", tuple(&variables(all))),
        })
    }

    /// The definitions of the game, which end with `game` itself.
    pub fn rules(&self) -> String {
        let (parameters, kind) = (integers(&self.parameters), self.position_type());
        let mut all: Vec<_> = self.legal.iter().map(|legal| legal.declaration()).collect();
        all.extend(self.verdicts.iter().filter_map(declaration));
        if let Some(step) = &self.step {
            let is_moves = |node| match node {
                Node::Prop(moves @ Prop::Apply(it, _)) if it.name == "Moves" => declaration(moves),
                _ => None,
            };
            all.extend(step.node().all().find_map(is_moves));
            let (from, to) = (tuple(&variables(&self.position)), tuple(&variables(&self.next)));
            let won = match self.won_at_end.constant() {
                Some(_) => format!("fun _ => {}", self.won_at_end),
                None => self.function(&self.won_at_end),
            };
            all.push(format!(
                "def game{parameters} : Game {kind} where\n  move := fun {from} {to} => {step}\n  wonAtEnd := {won}\n"
            ));
        } else {
            let own = self.with_parameters(&self.position);
            // No term holds a list, so the equation is written where a name would be.
            let moves = self.options.some(&|parts| {
                let list = format!("[{}]", joined(parts.iter().map(|part| in_list(part)), ", "));
                Prop::compare(Term::Variable("parts".into()), Relation::Equal, Term::Variable(list))
            });
            let (arguments, body) = (integers(&own), moves.in_lines());
            all.push(format!(
                "abbrev Moves{arguments} (parts : List {kind}) : Prop :=\n  {body}\n"
            ));
            let legal = self.are_parts_legal().map_or(String::new(), |it| format!(" ∧ {it}"));
            all.push(format!(
                "def game{parameters} : Game (List {kind}) :=\n  Game.splitting fun {} parts => Moves {} parts{legal}\n",
                tuple(&variables(&self.position)),
                own.join(" "),
            ));
        }
        all.join("\n")
    }

    /// The rules, the domain and the formula.
    pub fn definitions(&self) -> String {
        let formula = match &self.formula {
            Answer::Wins(prop) => declaration(prop),
            Answer::Value(Term::Apply(definition, _)) => Some(definition.declaration()),
            Answer::Value(_) => None,
        };
        joined([Some(self.rules()), declaration(&self.domain), formula].iter().flatten(), "\n")
    }

    /// That the formula is right at every position of the domain.
    pub fn claim(&self) -> String {
        let position = match self.step {
            Some(_) => tuple(&self.start),
            None => {
                format!("[{}]", joined(self.start.chunks(self.position.len()).map(in_list), ", "))
            }
        };
        let at = format!("{} {position}", self.game());
        let right = match &self.formula {
            Answer::Wins(wins) => format!("({wins} → Wins {at}) ∧ (¬ {wins} → Loses {at})"),
            Answer::Value(value) => format!("0 ≤ {value} ∧ HasValue {at} ({value}).toNat"),
        };
        let all = self.with_parameters(&self.arguments).join(" ");
        format!("∀ {all} : Int, {} →\n    {right}", self.domain)
    }

    /// The files of the library that the definitions and the claim rely on.
    pub fn needs(&self) -> Vec<&'static str> {
        let mut all = vec!["Game"];
        all.extend(matches!(self.formula, Answer::Value(_)).then_some("Value"));
        all.extend(self.step.is_none().then_some("Splitting"));
        all.extend(self.options.needs());
        let formula = match &self.formula {
            Answer::Wins(prop) => prop.node(),
            Answer::Value(term) => term.node(),
        };
        let props = self.verdicts.iter().chain([&self.domain]).map(Prop::node);
        all.extend(
            props.chain(self.start.iter().map(Term::node)).chain([formula]).flat_map(Node::needs),
        );
        all
    }
}

/// A position as an element of a list.
pub(crate) fn in_list(position: &[Term]) -> String {
    if let [only] = position { only.to_string() } else { tuple(position) }
}

fn declaration(applied: &Prop) -> Option<String> {
    if let Prop::Apply(definition, _) = applied { Some(definition.declaration()) } else { None }
}

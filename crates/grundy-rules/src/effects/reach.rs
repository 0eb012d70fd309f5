//! All the code and the objects that some functions can get at, erring towards more.

use hashbrown::{HashMap, HashSet};

use super::{library_name, parts};
use crate::ir::{Action, Expression, Kind, Prefix, Program, Target, Variable};
use crate::machine::Machine;
use crate::value::{Object, Value};
use crate::walk::Node;

/// How many levels of a value a use is sure to leave unchanged.
type Safety = u8;
const NONE: Safety = 0;
/// The container is only read, but its items go where they are not followed.
const CONTAINER: Safety = 1;
const ALL: Safety = Safety::MAX;

#[derive(Default)]
pub struct Reach {
    pub functions: HashSet<usize>,
    /// The globals that are read, and those that are assigned.
    pub read: HashSet<usize>,
    pub assigned: HashSet<usize>,
    /// The address of each object, with its least safe use.
    pub objects: HashMap<usize, Safety>,
    /// The addresses of those that may be changed.
    pub exposed: HashSet<usize>,
}

struct Search<'a> {
    program: &'a Program,
    machine: &'a Machine,
    reach: Reach,
    values: Vec<(Value, Safety)>,
    nodes: Vec<(Node<'a>, Safety)>,
}

impl Reach {
    pub fn of(entries: &[&str], program: &Program, machine: &Machine) -> Self {
        let globals = program.globals.iter().enumerate();
        let entries = globals.filter(|(_, name)| entries.contains(&name.as_str()));
        let values = entries.map(|(index, _)| (machine.global(index), NONE)).collect();
        let mut search = Search { program, machine, reach: Self::default(), values, nodes: vec![] };
        loop {
            if let Some((node, safety)) = search.nodes.pop() {
                search.node(node, safety);
            } else if let Some((value, safety)) = search.values.pop() {
                search.value(&value, safety);
            } else {
                return search.reach;
            }
        }
    }
}

impl<'a> Search<'a> {
    fn value(&mut self, value: &Value, safety: Safety) {
        let address = value.address();
        if self.reach.objects.get(&address).is_some_and(|&known| known <= safety) {
            return;
        }
        self.reach.objects.insert(address, safety);
        let may_change = match (value, value.as_object()) {
            (Value::List(_) | Value::Deque(_) | Value::Set(_) | Value::Dict(_), _) => {
                safety == NONE
            }
            (Value::Cell(_), _) => true,
            // What it returns is kept, and may be a list.
            (_, Some(Object::Cached(_))) => safety != ALL,
            _ => false,
        };
        self.reach.exposed.extend(may_change.then_some(address));
        let of_parts = match (value, value.as_object()) {
            (Value::Function(closure), _) => {
                self.function(closure.function);
                NONE
            }
            (Value::Iterator(_), _) => {
                // There is no telling what it holds or runs.
                let all = 0..self.program.globals.len();
                self.values.extend(all.map(|global| (self.machine.global(global), NONE)));
                NONE
            }
            (_, Some(Object::Partial(..) | Object::Key { .. })) => NONE,
            _ if safety == ALL => ALL,
            _ => safety.saturating_sub(1),
        };
        self.values.extend(parts(value).into_iter().map(|part| (part, of_parts)));
    }

    fn function(&mut self, index: usize) {
        if self.reach.functions.insert(index) {
            let body = &self.program.functions[index].body;
            self.nodes.extend(body.iter().map(|statement| (Node::Statement(statement), NONE)));
        }
    }

    fn node(&mut self, node: Node<'a>, safety: Safety) {
        match node {
            Node::Statement(statement) => {
                if let Action::Update(Target::Variable(variable), ..) = &statement.kind {
                    // `+=` changes a list in place.
                    self.read(*variable, NONE);
                }
            }
            Node::Target(Target::Variable(variable)) => self.assign(*variable),
            Node::Target(_) => {}
            Node::Expression(expression) => match *expression.kind {
                Kind::Variable(variable) => self.read(variable, safety),
                Kind::Named(variable, _) => self.assign(variable),
                Kind::Function(index, _) => self.function(index),
                _ => {}
            },
        }
        for child in node.children() {
            let safety = match (node, child) {
                (Node::Statement(it), Node::Expression(_)) => in_statement(&it.kind),
                (Node::Expression(it), Node::Expression(part)) => self.of_part(it, part, safety),
                _ => NONE,
            };
            self.nodes.push((child, safety));
        }
    }

    fn read(&mut self, variable: Variable, safety: Safety) {
        if let Variable::Global(global) = variable {
            self.reach.read.insert(global);
            self.values.push((self.machine.global(global), safety));
        }
    }

    fn assign(&mut self, variable: Variable) {
        if let Variable::Global(global) = variable {
            self.reach.assigned.insert(global);
        }
    }

    /// How safe `part` is, in an expression whose own value has this `safety`.
    fn of_part(&self, whole: &Expression, part: &Expression, safety: Safety) -> Safety {
        let is = |other: &Expression| std::ptr::eq(part, other);
        match &*whole.kind {
            Kind::Compare(..) | Kind::Unary(Prefix::Not, _) => ALL,
            Kind::Choose(condition, ..) if is(condition) => ALL,
            Kind::Choose(..) | Kind::And(..) | Kind::Or(..) => safety,
            Kind::Binary(..) | Kind::Starred(_) => CONTAINER,
            Kind::Item(container, index) if is(container) => match *index.kind {
                Kind::Slice(_) => safety.max(CONTAINER),
                _ => safety.saturating_add(1),
            },
            Kind::Attribute(_, name) => match &**name {
                "copy" | "count" | "get" | "index" | "items" | "keys" | "values" => CONTAINER,
                _ => NONE,
            },
            Kind::Call(callee, ..) if is(callee) => match safety {
                ALL => ALL,
                _ => NONE,
            },
            Kind::Call(callee, arguments, _) if arguments.iter().any(is) => {
                self.of_argument(callee, arguments.len())
            }
            _ => NONE,
        }
    }

    fn of_argument(&self, callee: &Expression, count: usize) -> Safety {
        if let Kind::Function(index, _) = *callee.kind
            && self.program.functions[index].is_generator
        {
            // A generator expression, on its first iterable.
            return CONTAINER;
        }
        match library_name(callee, self.machine).unwrap_or_default() {
            "all" | "any" | "len" | "range" => ALL,
            // With more, they may return an argument itself.
            "max" | "min" | "sum" if count == 1 => CONTAINER,
            "enumerate" | "frozenset" | "list" | "reversed" | "set" | "sorted" | "tuple"
            | "zip" => CONTAINER,
            "itertools.combinations"
            | "itertools.combinations_with_replacement"
            | "itertools.permutations"
            | "itertools.product" => CONTAINER,
            _ => NONE,
        }
    }
}

/// How safe the expression that a statement holds directly is.
fn in_statement(action: &Action) -> Safety {
    match action {
        Action::Evaluate(_) | Action::If(..) | Action::While(..) => ALL,
        Action::For(..) | Action::YieldFrom(_) | Action::Update(..) => CONTAINER,
        Action::Assign(targets, _) if matches!(targets[..], [Target::Unpack(..)]) => CONTAINER,
        _ => NONE,
    }
}

//! All the code and the objects that some functions can get at, erring towards more.

use hashbrown::{HashMap, HashSet};

use super::{library_name, parts};
use crate::ir::{Action, Expression, Kind, Prefix, Program, Span, Target, Variable};
use crate::machine::Machine;
use crate::value::dict::Flavour;
use crate::value::{Object, Value};
use crate::walk::Node;

/// How many levels of a value a use is sure to leave unchanged.
type Safety = u8;
const NONE: Safety = 0;
/// The container is only read, but its items go where they are not followed.
const CONTAINER: Safety = 1;
const ALL: Safety = Safety::MAX;

/// The methods and library functions that change their first argument.
const CHANGERS: &str = "add append appendleft clear difference_update discard extend extendleft \
    heapify heappop heappush heappushpop heapreplace insert insort insort_left insort_right \
    intersection_update pop popitem popleft remove reverse rotate setdefault sort subtract \
    symmetric_difference_update update";

#[derive(Default)]
pub struct Reach {
    functions: HashSet<usize>,
    /// The globals that are read, other than only to count or to keep a log in them.
    pub consulted: HashSet<usize>,
    /// The globals that are assigned, each with a place where it is.
    pub assigned: HashMap<usize, Span>,
    /// The address of each object, with its least safe use.
    objects: HashMap<usize, Safety>,
    /// The addresses of those that may be changed, each with a use that allows it.
    pub exposed: HashMap<usize, Span>,
    /// Whether any of the code can change any object. If not, even exposed ones stay as they are.
    pub changes_objects: bool,
}

struct Search<'a> {
    program: &'a Program,
    machine: &'a Machine,
    reach: Reach,
    /// What is still to be followed, each with the place that led to it.
    values: Vec<(Value, Safety, Span)>,
    nodes: Vec<(Node<'a>, Safety, Span)>,
    place: Span,
    /// The `c` of `c[i] += 1` and of `c.append(x)`, and their like.
    only_written: HashSet<*const Expression>,
}

impl Reach {
    pub fn of(entries: &[&str], program: &Program, machine: &Machine) -> Self {
        let mut search = Search {
            program,
            machine,
            reach: Self::default(),
            values: Vec::new(),
            nodes: Vec::new(),
            place: 0..0,
            only_written: HashSet::new(),
        };
        for (global, name) in program.globals.iter().enumerate() {
            if entries.contains(&name.as_str()) {
                search.consult(global, NONE);
            }
        }
        loop {
            if let Some((node, safety, place)) = search.nodes.pop() {
                search.place = place;
                search.node(node, safety);
            } else if let Some((value, safety, place)) = search.values.pop() {
                search.place = place;
                search.value(&value, safety);
            } else {
                return search.reach;
            }
        }
    }
}

fn is_changer(name: &str) -> bool {
    CHANGERS.split(' ').any(|changer| name.rsplit('.').next() == Some(changer))
}

impl<'a> Search<'a> {
    fn value(&mut self, value: &Value, safety: Safety) {
        let address = value.address();
        if self.reach.objects.get(&address).is_some_and(|&known| known <= safety) {
            return;
        }
        self.reach.objects.insert(address, safety);
        let may_change = match (value, value.as_object()) {
            (
                Value::Bytes(_) | Value::List(_) | Value::Deque(_) | Value::Set(_) | Value::Dict(_),
                _,
            ) => safety == NONE,
            (Value::Cell(_), _) => true,
            // What it returns is kept, and may be a list.
            (_, Some(Object::Cached(_))) => safety != ALL,
            _ => false,
        };
        if may_change {
            self.reach.exposed.entry(address).or_insert(self.place.clone());
        }
        self.reach.changes_objects |= match value {
            Value::Builtin(builtin) => is_changer(builtin.name),
            // Reading a `defaultdict` adds to it.
            Value::Dict(dict) => matches!(dict.borrow().flavour, Flavour::Default(_)),
            _ => matches!(value.as_object(), Some(Object::Partial(..))),
        };
        let of_parts = match (value, value.as_object()) {
            (Value::Function(closure), _) => {
                if self.place.is_empty() {
                    self.place = self.program.functions[closure.function].span.clone();
                }
                self.function(closure.function);
                NONE
            }
            (Value::Iterator(_), _) => {
                // There is no telling what it holds or runs.
                self.reach.changes_objects = true;
                (0..self.program.globals.len()).for_each(|global| self.consult(global, NONE));
                NONE
            }
            (_, Some(Object::Partial(..) | Object::Key { .. })) => NONE,
            _ if safety == ALL => ALL,
            _ => safety.saturating_sub(1),
        };
        self.values
            .extend(parts(value).into_iter().map(|part| (part, of_parts, self.place.clone())));
    }

    fn function(&mut self, index: usize) {
        if self.reach.functions.insert(index) {
            let body = &self.program.functions[index].body;
            self.nodes.extend(body.iter().map(|it| (Node::Statement(it), NONE, it.span.clone())));
        }
    }

    fn node(&mut self, node: Node<'a>, safety: Safety) {
        match node {
            Node::Statement(statement) => self.statement(&statement.kind),
            Node::Target(Target::Variable(variable)) => self.assign(*variable),
            Node::Target(Target::Item(container, _)) => {
                self.reach.changes_objects = true;
                self.only_written.insert(container);
            }
            Node::Target(Target::Unpack(..)) => {}
            Node::Expression(expression) => match *expression.kind {
                Kind::Variable(Variable::Global(global)) => {
                    match self.only_written.contains(&std::ptr::from_ref(expression)) {
                        true => self.follow(global, safety),
                        false => self.consult(global, safety),
                    }
                }
                Kind::Attribute(_, ref name) | Kind::Import(ref name) => {
                    self.reach.changes_objects |= is_changer(name);
                }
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
            let place = if let Node::Statement(it) = child { &it.span } else { &self.place };
            self.nodes.push((child, safety, place.clone()));
        }
    }

    fn statement(&mut self, action: &Action) {
        match action {
            // `+=` changes a list in place.
            Action::Update(target, ..) => {
                self.reach.changes_objects = true;
                if let Target::Variable(Variable::Global(global)) = *target {
                    self.follow(global, NONE);
                }
            }
            Action::Evaluate(call)
                if let Kind::Call(callee, ..) = &*call.kind
                    && let Kind::Attribute(receiver, name) = &*callee.kind
                    && matches!(&**name, "add" | "append") =>
            {
                self.only_written.insert(receiver);
            }
            _ => {}
        }
    }

    fn consult(&mut self, global: usize, safety: Safety) {
        self.reach.consulted.insert(global);
        self.follow(global, safety);
    }

    fn follow(&mut self, global: usize, safety: Safety) {
        self.values.push((self.machine.global(global), safety, self.place.clone()));
    }

    fn assign(&mut self, variable: Variable) {
        match variable {
            Variable::Global(global) => _ = self.reach.assigned.insert(global, self.place.clone()),
            Variable::Captured(_) => self.reach.changes_objects = true,
            Variable::Local(_) => {}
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
            "bisect.bisect" | "bisect.bisect_left" | "bisect.bisect_right" => CONTAINER,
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

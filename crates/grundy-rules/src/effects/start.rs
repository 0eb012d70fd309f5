//! Refuses a `start` that passes something to the rules through a global. Values are remembered by
//! position alone, so one start's answers would be given for the next.
//!
//! Only what every call does is followed. A change under a condition, or in a helper that the rules
//! call too, is how tables and memos are filled, and those are fine.

use hashbrown::HashSet;

use super::library_name;
use super::reach::Reach;
use crate::error::{Error, Result};
use crate::ir::{Action, Expression, Kind, Program, Statement, Target, Variable};
use crate::machine::Machine;
use crate::value::Value;
use crate::walk::Node;

const CHANGING_METHODS: &str = "add append appendleft clear difference_update discard extend \
    extendleft insert intersection_update pop popitem popleft remove reverse rotate sort subtract \
    symmetric_difference_update update";
const CHANGING_FUNCTIONS: &str = "bisect.insort bisect.insort_left bisect.insort_right \
    heapq.heapify heapq.heappop heapq.heappush heapq.heappushpop heapq.heapreplace";

/// For each local, the global that it is known to stand for, or to be a part of.
type Aliases = Vec<Option<usize>>;

struct Check<'a> {
    program: &'a Program,
    machine: &'a Machine,
    rules: Reach,
    seen: HashSet<(usize, Aliases)>,
    calls: Vec<(usize, Aliases)>,
}

pub fn check_start(start: usize, program: &Program, machine: &Machine) -> Result<()> {
    /// A file with more is left unchecked, so that loading stays quick.
    const MOST_CALLS: usize = 1000;
    let rules = Reach::of(&["moves", "legal", "terminal"], program, machine);
    let mut check = Check { program, machine, rules, seen: HashSet::new(), calls: Vec::new() };
    check.enter(start, Vec::new());
    while let Some((function, mut aliases)) = check.calls.pop()
        && check.seen.len() <= MOST_CALLS
    {
        for statement in &program.functions[function].body {
            check.statement(statement, &mut aliases).map_err(|it| it.at(statement.span.clone()))?;
            let returns =
                |node| matches!(node, Node::Statement(it) if matches!(it.kind, Action::Return(_)));
            if Node::all_in([statement]).any(returns) {
                break;
            }
        }
    }
    Ok(())
}

impl Check<'_> {
    fn enter(&mut self, global: usize, mut aliases: Aliases) {
        let value = self.machine.global(global);
        let Value::Function(closure) = value.uncached() else { return };
        let function = &self.program.functions[closure.function];
        aliases.truncate(function.positional);
        aliases.resize(function.locals.len(), None);
        let call = (closure.function, aliases);
        let is_own = !function.is_generator && !self.rules.functions.contains(&call.0);
        if is_own && self.seen.insert(call.clone()) {
            self.calls.push(call);
        }
    }

    fn statement(&mut self, statement: &Statement, aliases: &mut Aliases) -> Result<()> {
        let (targets, value) = match &statement.kind {
            Action::Assign(targets, value) => (&targets[..], Some(value)),
            Action::Update(target, _, value) => (std::slice::from_ref(target), Some(value)),
            Action::Delete(target) => (std::slice::from_ref(target), None),
            Action::Evaluate(value) | Action::Return(value) => (&[][..], Some(value)),
            _ => (&[][..], None),
        };
        value.map_or(Ok(()), |value| self.expression(value, aliases))?;
        targets.iter().try_for_each(|target| self.target(target, aliases))?;
        let alias = match (&statement.kind, value) {
            (Action::Assign(..), Some(value)) => root(value, aliases),
            _ => None,
        };
        for node in Node::all_in([statement]) {
            match node {
                Node::Target(Target::Variable(Variable::Local(local))) => aliases[*local] = None,
                Node::Expression(it) if let Kind::Named(Variable::Local(local), _) = *it.kind => {
                    aliases[local] = None;
                }
                _ => {}
            }
        }
        for target in targets {
            if let Target::Variable(Variable::Local(local)) = target {
                aliases[*local] = alias;
            }
        }
        Ok(())
    }

    fn target(&self, target: &Target, aliases: &Aliases) -> Result<()> {
        match target {
            Target::Variable(Variable::Global(global)) if self.rules.read.contains(global) => {
                Err(self.refusal(*global))
            }
            Target::Variable(_) => Ok(()),
            Target::Item(container, _) => self.change(container, aliases),
            Target::Unpack(all, _) => all.iter().try_for_each(|it| self.target(it, aliases)),
        }
    }

    fn expression(&mut self, expression: &Expression, aliases: &Aliases) -> Result<()> {
        let mut waiting = vec![Node::Expression(expression)];
        while let Some(node) = waiting.pop() {
            let Node::Expression(expression) = node else { continue };
            match &*expression.kind {
                Kind::And(first, _) | Kind::Or(first, _) | Kind::Choose(first, ..) => {
                    waiting.push(Node::Expression(first));
                    continue;
                }
                Kind::Call(callee, arguments, _) => self.call(callee, arguments, aliases)?,
                _ => {}
            }
            waiting.extend(node.children());
        }
        Ok(())
    }

    fn call(&mut self, callee: &Expression, given: &[Expression], aliases: &Aliases) -> Result<()> {
        let is_among = |names: &str, name| names.split(' ').any(|it| it == name);
        match (library_name(callee, self.machine), &*callee.kind, given) {
            (Some(name), _, [first, ..]) if is_among(CHANGING_FUNCTIONS, name) => {
                self.change(first, aliases)
            }
            (None, Kind::Attribute(receiver, name), _) if is_among(CHANGING_METHODS, name) => {
                self.change(receiver, aliases)
            }
            (None, Kind::Variable(Variable::Global(global)), _) => {
                let placed = given.iter().take_while(|it| !matches!(*it.kind, Kind::Starred(_)));
                self.enter(*global, placed.map(|it| root(it, aliases)).collect());
                Ok(())
            }
            _ => Ok(()),
        }
    }

    fn change(&self, container: &Expression, aliases: &Aliases) -> Result<()> {
        let is_read = |&global: &usize| {
            let address = self.machine.global(global).address();
            address != 0 && self.rules.objects.contains_key(&address)
        };
        root(container, aliases).filter(is_read).map_or(Ok(()), |global| Err(self.refusal(global)))
    }

    fn refusal(&self, global: usize) -> Error {
        let name = &self.program.globals[global];
        Error::new(format!(
            "`start` changes `{name}`, which the rules read, so one position could have two answers"
        ))
        .help("put that number in the position: return it from `start`, and take it in `moves`")
    }
}

/// The global `g` of `g[i][j]`. A slice is a copy.
fn root(mut expression: &Expression, aliases: &Aliases) -> Option<usize> {
    while let Kind::Item(container, index) = &*expression.kind
        && !matches!(*index.kind, Kind::Slice(_))
    {
        expression = container;
    }
    match *expression.kind {
        Kind::Variable(Variable::Global(global)) => Some(global),
        Kind::Variable(Variable::Local(local)) => aliases[local],
        _ => None,
    }
}

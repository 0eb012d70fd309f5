//! Variables, and calls of the file's functions.

use grundy_rules::ir::Variable;

use super::statements::Flow;
use super::values::{Closure, Frame, Place, Sort, Value};
use super::{End, Reader, Result, UNFOLLOWED, refuse};

pub(super) type Keywords<'a> = Vec<(&'a str, Value)>;

impl<'a> Reader<'a> {
    pub(super) fn frame(&mut self, function: usize, parent: usize) -> usize {
        let locals = vec![(None, 0); self.globals.program.functions[function].locals.len()];
        self.state.frames.push(Frame { function, parent, locals, yields: None });
        self.state.frames.len() - 1
    }

    /// The frame and the local that a variable is, unless it is global.
    pub(super) fn home(&self, variable: Variable, frame: usize) -> Option<(usize, usize)> {
        let Frame { function, parent, .. } = self.state.frames[frame];
        match variable {
            Variable::Local(local) => Some((frame, local)),
            Variable::Captured(index) => {
                self.home(self.globals.program.functions[function].captures[index], parent)
            }
            Variable::Global(_) => None,
        }
    }

    pub(super) fn variable(&mut self, variable: Variable, frame: usize) -> Result<Value> {
        let (frame, local) = match (variable, self.home(variable, frame)) {
            (Variable::Global(global), _) => return self.global(global),
            (_, home) => home.map_or_else(|| refuse(UNFOLLOWED), Ok)?,
        };
        self.state.reads.push(Place::Local(frame, local));
        match &self.state.frames[frame].locals[local].0 {
            None | Some(Value::Tally(..)) => {
                refuse("a variable that is unset, or that a loop carries from round to round")
            }
            Some(value) => Ok(value.clone()),
        }
    }

    pub(super) fn store(&mut self, frame: usize, local: usize, value: Option<Value>) {
        if let Some(Value::Int(term)) = &value {
            let function = &self.globals.program.functions[self.state.frames[frame].function];
            self.state.name(&function.locals[local], term);
        }
        self.state.clock += 1;
        self.state.frames[frame].locals[local] = (value, self.state.clock);
    }

    /// A frame with the arguments in their places.
    pub(super) fn enter(
        &mut self,
        closure: &Closure,
        arguments: Vec<Value>,
        keywords: Keywords,
    ) -> Result<usize> {
        let function = &self.globals.program.functions[closure.function];
        let count = function.positional + function.keyword_only;
        if function.has_rest {
            return refuse("a function with a `*` parameter");
        } else if arguments.len() > function.positional {
            return Err(End::Fault);
        }
        let mut values: Vec<_> = arguments.into_iter().map(Some).collect();
        values.resize(count, None);
        for (name, value) in keywords {
            let place = function.locals[..count].iter().position(|own| own == name);
            if values[place.ok_or(End::Fault)?].replace(value).is_some() {
                return Err(End::Fault);
            }
        }
        for (place, default) in &closure.defaults {
            values[*place].get_or_insert_with(|| default.clone());
        }
        let frame = self.frame(closure.function, closure.parent);
        for (local, value) in values.into_iter().enumerate() {
            self.state.frames[frame].locals[local].0 = Some(value.ok_or(End::Fault)?);
        }
        Ok(frame)
    }

    /// Runs the frame's function, and gives what it returns.
    pub(super) fn body(&mut self, frame: usize) -> Result<Value> {
        let function = &self.globals.program.functions[self.state.frames[frame].function];
        Ok(match self.block(&function.body, frame)? {
            Flow::Return(value) => value,
            _ => Value::None,
        })
    }

    pub(super) fn call(
        &mut self,
        callee: &Value,
        arguments: Vec<Value>,
        keywords: Keywords<'a>,
    ) -> Result<Value> {
        let closure = match callee {
            Value::Builtin(name) => return self.builtin(name, &arguments, &keywords),
            Value::Function(closure) => closure,
            _ => return refuse(UNFOLLOWED),
        };
        let mut keys = arguments.iter().chain(keywords.iter().map(|it| &it.1));
        if closure.is_cached && !keys.all(Value::is_immutable) {
            return refuse("a list, an iterator or a function as the key of a cache");
        }
        let run = |this: &mut Self, yields| {
            let frame = this.enter(closure, arguments, keywords)?;
            this.state.frames[frame].yields = yields;
            this.body(frame)
        };
        let result = match self.globals.program.functions[closure.function].is_generator {
            true => self.iterator(|this, object| run(this, Some(object)).map(drop))?,
            false => run(self, None)?,
        };
        // A cache gives the same as the function if that reads nothing that can change.
        if closure.is_cached {
            let is_iterator = |it: usize| self.state.objects[it].sort == Sort::Iterator;
            let captures = &self.globals.program.functions[closure.function].captures;
            if !captures.is_empty() || matches!(result, Value::Object(it) if is_iterator(it)) {
                return refuse("a cache on a generator or on an inner function");
            } else if !self.globals.is_plain && !result.is_immutable() {
                return refuse("a cached list or set that the top level may change");
            }
            self.freeze(&result);
        }
        Ok(result)
    }
}

//! A rule file as a [`Game`].

use grundy_core::{Budget, Flow, Game, Outcome, Points, Stop};
use smallvec::SmallVec;

use crate::error::{Cause, Error, Result};
use crate::machine::Vm;
use crate::value::heap::Charge;
use crate::value::iterate::{Iter, collect};
use crate::value::{Value, repr};
use crate::{Position, RuleFile};

type Parts = SmallVec<[Position; 4]>;
/// Receives what each move earns, and the components that it leaves.
type Visit<'a> = &'a mut dyn FnMut(&Points, &[Position]) -> Flow;

impl Game for RuleFile {
    type Position = Position;

    fn options(
        &self,
        position: &Position,
        budget: &Budget,
        visit: &mut impl FnMut(&[Position]) -> Flow,
    ) -> Flow {
        self.scored_options(position, budget, &mut |_, parts| visit(parts))
    }

    fn verdict(&self, position: &Position, budget: &Budget) -> Result<Option<Outcome>, Stop> {
        if !self.has_terminal() {
            return Ok(None);
        }
        self.ask(budget, &|| expanding(position), |vm| self.decree(vm, &position.values(vm)?))
    }

    fn footprint(&self, position: &Position) -> usize {
        position.footprint()
    }
}

fn expanding(position: &Position) -> String {
    format!("while expanding the position {}", repr::shortened(position.to_string()))
}

impl RuleFile {
    /// The interpreter's own report, for compiled rules that seem never to finish with a position.
    pub fn endless(&self, position: &Position, budget: &Budget) -> Stop {
        /// Enough to be inside the loop that is at fault, as a rule.
        const STEPS: usize = 1 << 20;
        let place = self.module.machine(budget).ok().and_then(|machine| {
            let vm = &Vm::trial(&machine, budget, STEPS);
            let expand = || {
                let arguments = position.values(vm)?;
                self.allows(vm, &arguments)?;
                self.decree(vm, &arguments)?;
                self.each_option(vm, &arguments, &mut |_| Ok(()))
            };
            crate::stack::with_room(expand).err()?.0.span
        });
        let error = Error::from(Cause::Endless).at(place.unwrap_or(self.rules.moves.span.clone()));
        self.module.stop(error, Some(expanding(position)))
    }

    /// As [`Game::options`], with what each move earns. In a scored game it leaves one component.
    ///
    /// ```
    /// use grundy_rules::{Datum, Position, RuleFile};
    ///
    /// let source = "from grundy import Score\ndef moves(n): return [Score(n, 0), n - 1]";
    /// let (budget, mut moves) = (Default::default(), Vec::new());
    /// let rules = RuleFile::load("rules.py", source, &[], &budget)?;
    /// let nine = Position::from_arguments(&[Datum::Int(9.into())]);
    /// grundy_core::finished(rules.scored_options(&nine, &budget, &mut |points, parts| {
    ///     Ok(moves.push(format!("{points} for {}", parts[0])))
    /// }))?;
    /// assert_eq!(moves, ["9 for 0", "0 for 8"]);
    /// # Ok::<(), grundy_core::Stop>(())
    /// ```
    pub fn scored_options(&self, position: &Position, budget: &Budget, visit: Visit) -> Flow {
        self.ask(budget, &|| expanding(position), |vm| {
            let arguments = position.values(vm)?;
            if self.decree(vm, &arguments)?.is_some() {
                return Ok(Ok(()));
            }
            let flow = match self.module.is_stateless() {
                true => self.each_move(vm, &arguments, visit),
                false => self.each_move_afterwards(vm, &arguments, visit),
            };
            flow.map_err(|error| error.at(self.rules.moves.span.clone()))
        })?
    }

    pub(crate) fn each_option(
        &self,
        vm: &Vm,
        arguments: &[Value],
        visit: &mut dyn FnMut(&[Position]) -> Flow,
    ) -> Result<Flow> {
        self.each_move(vm, arguments, &mut |_, parts| visit(parts))
    }

    pub(crate) fn each_move(&self, vm: &Vm, arguments: &[Value], visit: Visit) -> Result<Flow> {
        let mut moves = match self.rules.moves.call(vm, arguments)? {
            Value::None => return Ok(Ok(())),
            // Nothing else can advance it, so it needs no guard.
            Value::Iterator(iterator) if std::rc::Rc::strong_count(&iterator) == 1 => {
                iterator.take()
            }
            Value::Iterator(_) => {
                let message =
                    "`moves` returned an iterator that is kept elsewhere, and would run dry";
                return Err(Error::new(message).help("return a list"));
            }
            moves => Iter::new(&moves).map_err(|error| {
                error.help("`moves` yields its positions, or returns a list of them")
            })?,
        };
        let mut parts = Parts::new();
        while let Some(next) = moves.next(vm)? {
            parts.clear();
            let locate = |error: Error| match moves.place(vm) {
                Some(span) => error.at(span),
                None => error,
            };
            let (points, next) = self.split_score(&next).map_err(locate)?;
            if !self.push_parts(vm, next, &mut parts).map_err(locate)? {
                continue;
            }
            if parts.len() != 1 && self.has_terminal() {
                let message = "a game with `terminal` cannot split into a Sum";
                return Err(locate(Error::new(message)));
            } else if parts.len() != 1 && self.is_scored() {
                let error = Error::new("a game with `Score` cannot split into a Sum");
                return Err(locate(error.help("leads do not add; keep the parts in one tuple")));
            }
            if let Err(halt) = visit(&points, &parts) {
                return Ok(Err(halt));
            }
        }
        Ok(Ok(()))
    }

    /// Lets `moves` finish before the first visit. A visitor may expand other positions, and
    /// those calls must not see tables that this one is in the middle of changing.
    fn each_move_afterwards(&self, vm: &Vm, arguments: &[Value], visit: Visit) -> Result<Flow> {
        let (mut all, mut moves) = (Vec::new(), Vec::new());
        let (mut outside, charge) = (0, Charge::default());
        _ = self.each_move(vm, arguments, &mut |points, parts| {
            moves.push((points.clone(), all.len()..all.len() + parts.len()));
            all.extend_from_slice(parts);
            outside += points.footprint() + parts.iter().map(Position::footprint).sum::<usize>();
            charge.set(outside + size_of_val(&*all) + size_of_val(&*moves));
            Ok(())
        })?;
        Ok(moves.into_iter().try_for_each(|(points, parts)| visit(&points, &all[parts])))
    }

    /// False if a part is illegal.
    #[inline]
    fn push_parts(&self, vm: &Vm, next: &Value, parts: &mut Parts) -> Result<bool> {
        if let Value::Sum(inner) = next {
            return self.push_sum(vm, inner, parts);
        }
        self.with_arguments(vm, next, |arguments| {
            if !self.allows(vm, arguments)? {
                return Ok(false);
            }
            parts.push(Position::of(vm, arguments)?);
            Ok(true)
        })
    }

    fn push_sum(&self, vm: &Vm, inner: &[Value], parts: &mut Parts) -> Result<bool> {
        for part in inner {
            if parts.len() == parts.capacity() {
                let size = size_of::<Position>() + parts.last().map_or(0, Position::footprint);
                vm.afford(2 * parts.len(), size)?;
            }
            if !vm.nested(|| self.push_parts(vm, part, parts))? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Calls `work` with the arguments of `moves` that `position` stands for.
    #[inline]
    pub(crate) fn with_arguments<T>(
        &self,
        vm: &Vm,
        position: &Value,
        work: impl FnOnce(&[Value]) -> Result<T>,
    ) -> Result<T> {
        let names = self.arguments();
        match position {
            _ if names.len() == 1 => work(std::slice::from_ref(position)),
            Value::Tuple(items) if items.len() == names.len() => work(items),
            Value::List(_) | Value::Iterator(_) | Value::Range(_) | Value::Text(_)
                if let items = collect(vm, position)?
                    && items.len() == names.len() =>
            {
                work(&items)
            }
            _ => Err(Error::new(format!(
                "a position is a tuple of {} values ({}), but this is {}",
                names.len(),
                names.join(", "),
                repr::brief(vm, position)
            ))),
        }
    }

    /// What `legal` says, or true without it.
    #[inline]
    pub(crate) fn allows(&self, vm: &Vm, arguments: &[Value]) -> Result<bool> {
        self.rules.legal.as_ref().map_or(Ok(true), |legal| Ok(legal.call(vm, arguments)?.is_true()))
    }

    pub(crate) fn decree(&self, vm: &Vm, arguments: &[Value]) -> Result<Option<Outcome>> {
        let Some(terminal) = &self.rules.terminal else { return Ok(None) };
        let verdict = terminal.call(vm, arguments)?;
        match &verdict {
            Value::Text(text) if text.as_str() == "win" => Ok(Some(Outcome::Win)),
            Value::Text(text) if text.as_str() == "loss" => Ok(Some(Outcome::Loss)),
            Value::Text(text) if text.as_str() == "draw" => Ok(Some(Outcome::Draw)),
            _ if !verdict.is_true() => Ok(None),
            _ => Err(Error::new(format!("`terminal` returned {}", repr::brief(vm, &verdict)))
                .help("it returns \"win\", \"loss\" or \"draw\" for the player to move, or None")
                .at(terminal.span.clone())),
        }
    }
}

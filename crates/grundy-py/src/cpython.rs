//! Rules that CPython runs, as the library's callbacks.

use std::sync::Arc;

use grundy::{BigInt, Budget, Callbacks, Datum, Flow, Loader, Outcome, Outline, Stop};
use pyo3::exceptions::PyValueError;
use pyo3::intern;
use pyo3::prelude::*;
use pyo3::types::{PyIterator, PyTuple};

use crate::errors::Raised;
use crate::session::Allowance;
use crate::values::{datum, tuple};

const MOVES_BETWEEN_PAUSES: usize = 1 << 16;
const UNSEEN_SCORE: &str =
    "this `Score` was not seen when the rules were read; use the name `Score` in `moves` itself";

/// A `grundy._cpython.Rules`.
struct Rules {
    rules: Py<PyAny>,
    tokens: Py<PyAny>,
    sum: Py<PyAny>,
    score: Py<PyAny>,
    path: String,
    outline: Outline,
    budget: Budget,
}

/// `load` takes a file's path, its text without and with the given lists, the given numbers and an
/// `Allowance`. It returns `Rules` or None.
pub fn loader(load: Py<PyAny>) -> Loader {
    Arc::new(move |file, budget| {
        Python::attach(|py| {
            let arguments = (
                file.path,
                (file.original, file.source),
                file.parameters,
                Allowance(budget.clone()),
            );
            let loaded = load.bind(py).call1(arguments).and_then(|rules| {
                (!rules.is_none()).then(|| Rules::new(rules, file.path, budget)).transpose()
            });
            let rules = loaded.map_err(|cause| stop(py, cause, file.path, "", budget))?;
            Ok(rules.map(|rules| Box::new(rules) as Box<dyn Callbacks>))
        })
    })
}

/// Once the budget is spent, an exception is how a rule that never returns was ended.
fn stop(py: Python, cause: PyErr, path: &str, activity: &str, budget: &Budget) -> Stop {
    budget.check().err().unwrap_or_else(|| {
        let described = py.import("grundy._cpython").and_then(|module| {
            let error = cause.clone_ref(py).into_value(py);
            module.call_method1("describe", (error, path, activity))?.extract()
        });
        let message = described.unwrap_or_else(|_| cause.to_string());
        Stop::Fault(Arc::new(Raised { message, cause }))
    })
}

impl Rules {
    fn new(rules: Bound<PyAny>, path: &str, budget: &Budget) -> PyResult<Self> {
        let has = |name| rules.getattr(name).map(|function| !function.is_none());
        let mut outline = Outline::default();
        outline.arguments = rules.getattr("arguments")?.extract()?;
        outline.start_arguments = rules.getattr("start_arguments")?.extract()?;
        outline.parameters = rules.getattr("parameters")?.extract()?;
        outline.is_misere = rules.getattr("is_misere")?.extract()?;
        outline.is_scored = rules.getattr("is_scored")?.extract()?;
        outline.has_legal = has("legal")?;
        outline.has_terminal = has("terminal")?;
        outline.has_positions = has("positions")?;
        outline.has_canonical = has("canonical")?;
        Ok(Self {
            tokens: rules.getattr("tokens")?.unbind(),
            sum: rules.py().import("grundy")?.getattr("Sum")?.unbind(),
            score: rules.py().import("grundy")?.getattr("Score")?.unbind(),
            rules: rules.unbind(),
            path: path.to_owned(),
            outline,
            budget: budget.clone(),
        })
    }

    /// Calls the rule `name`, and lets `read` make sense of the result.
    fn call<T>(
        &self,
        name: &str,
        arguments: &[Datum],
        read: impl FnOnce(Bound<PyAny>) -> PyResult<T>,
    ) -> Result<T, Stop> {
        Python::attach(|py| {
            let result = tuple(arguments, self.tokens.bind(py))
                .and_then(|arguments| self.rules.bind(py).call_method1(name, arguments));
            result.and_then(read).map_err(|cause| {
                let arguments: Vec<_> = arguments.iter().map(Datum::to_string).collect();
                let activity = format!("{name}({:.200})", arguments.join(", "));
                stop(py, cause, &self.path, &activity, &self.budget)
            })
        })
    }

    fn push_parts(&self, next: Bound<PyAny>, parts: &mut Vec<Vec<Datum>>) -> PyResult<()> {
        let (py, mut pending) = (next.py(), vec![next]);
        while let Some(part) = pending.pop() {
            if part.get_type().is(&self.sum) {
                let inner: Vec<_> = part.getattr(intern!(py, "parts"))?.extract()?;
                pending.extend(inner.into_iter().rev());
            } else {
                parts.push(self.position(&part)?);
            }
        }
        Ok(())
    }

    /// Visits what each move earns, and the positions that it leaves.
    fn each_move(
        &self,
        from: &[Datum],
        visit: &mut impl FnMut(BigInt, &[Vec<Datum>]) -> Flow,
    ) -> Flow {
        self.call("moves", from, |all| {
            let (py, mut parts) = (all.py(), Vec::new());
            for (next, count) in items(all)?.zip(1usize..) {
                let (mut next, mut points) = (next?, BigInt::ZERO);
                if next.get_type().is(&self.score) {
                    if !self.outline.is_scored {
                        return Err(PyValueError::new_err(UNSEEN_SCORE));
                    }
                    points = next.getattr(intern!(py, "points"))?.extract()?;
                    next = next.getattr(intern!(py, "position"))?;
                }
                parts.clear();
                self.push_parts(next, &mut parts)?;
                if self.outline.is_scored && parts.len() != 1 {
                    return Err(PyValueError::new_err(
                        "a game with `Score` cannot split into a Sum",
                    ));
                }
                if let Err(halt) = visit(points, &parts) {
                    return Ok(Err(halt));
                }
                // An iterator that runs no bytecode, such as a range, never offers the GIL.
                if count.is_multiple_of(MOVES_BETWEEN_PAUSES) {
                    py.detach(|| ());
                }
            }
            Ok(Ok(()))
        })?
    }

    /// The arguments of `moves` that `value` stands for.
    fn position(&self, value: &Bound<PyAny>) -> PyResult<Vec<Datum>> {
        let (names, tokens) = (&self.outline.arguments, self.tokens.bind(value.py()));
        if names.len() == 1 {
            return Ok(vec![datum(value, tokens, 0)?]);
        }
        let items = value.try_iter().into_iter().flatten().take(names.len() + 1);
        let items = items.map(|item| datum(&item?, tokens, 0)).collect::<PyResult<Vec<_>>>()?;
        if items.len() != names.len() {
            return Err(PyValueError::new_err(format!(
                "a position is a tuple of {} values ({}), but this is {:.200}",
                names.len(),
                names.join(", "),
                value.repr()?.to_cow()?
            )));
        }
        Ok(items)
    }

    fn single(&self, value: Bound<PyAny>) -> PyResult<Vec<Datum>> {
        let mut parts = Vec::new();
        self.push_parts(value, &mut parts)?;
        let only = parts.pop().filter(|_| parts.is_empty());
        only.ok_or_else(|| PyValueError::new_err("expected one position here, not a Sum"))
    }
}

/// What a rule yields or returns. None stands for nothing.
fn items(all: Bound<PyAny>) -> PyResult<Bound<PyIterator>> {
    if all.is_none() {
        return PyTuple::empty(all.py()).try_iter();
    }
    if all.is_instance_of::<PyIterator>()
        && all.getattr_opt(intern!(all.py(), "gi_frame"))?.is_some_and(|frame| frame.is_none())
    {
        let message = "this generator is kept elsewhere, and has run dry; return a list";
        return Err(PyValueError::new_err(message));
    }
    all.try_iter()
}

impl Callbacks for Rules {
    fn outline(&self) -> Outline {
        self.outline.clone()
    }

    fn moves(&self, from: &[Datum], visit: &mut dyn FnMut(&[Vec<Datum>]) -> Flow) -> Flow {
        self.each_move(from, &mut |_, parts| visit(parts))
    }

    fn scored_moves(
        &self,
        from: &[Datum],
        visit: &mut dyn FnMut(BigInt, &[Datum]) -> Flow,
    ) -> Flow {
        self.each_move(from, &mut |points, parts| visit(points, &parts[0]))
    }

    fn legal(&self, position: &[Datum]) -> Result<bool, Stop> {
        self.call("legal", position, |answer| answer.is_truthy())
    }

    fn terminal(&self, position: &[Datum]) -> Result<Option<Outcome>, Stop> {
        self.call("terminal", position, |answer| {
            if !answer.is_truthy()? {
                return Ok(None);
            }
            let text = answer.extract::<String>().unwrap_or_default();
            let outcomes = [Outcome::Win, Outcome::Loss, Outcome::Draw];
            match outcomes.into_iter().find(|outcome| outcome.as_str() == text) {
                None => Err(PyValueError::new_err(format!(
                    "`terminal` returns \"win\", \"loss\", \"draw\" or None, not {:.200}",
                    answer.repr()?.to_cow()?
                ))),
                outcome => Ok(outcome),
            }
        })
    }

    fn canonical(&self, position: &[Datum]) -> Result<Vec<Datum>, Stop> {
        self.call("canonical", position, |form| self.single(form))
    }

    fn start(&self, typed: &[Datum]) -> Result<Vec<Datum>, Stop> {
        self.call("start", typed, |position| self.single(position))
    }

    fn positions(&self, visit: &mut dyn FnMut(&[Datum]) -> Flow) -> Flow {
        let all = self.call("positions", &[], |all| Ok(items(all)?.unbind()))?;
        // A visit solves the position, so it must not hold the GIL.
        let next = |py: Python| {
            let next = all.bind(py).clone().next().map(|next| self.single(next?)).transpose();
            next.map_err(|cause| stop(py, cause, &self.path, "positions()", &self.budget))
        };
        while let Some(position) = Python::attach(next)? {
            visit(&position)?;
        }
        Ok(())
    }
}

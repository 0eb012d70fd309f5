//! A file's rules, compiled. All threads share one.

use std::panic::{AssertUnwindSafe, catch_unwind};

use cranelift_frontend::FunctionBuilderContext;

use super::boundary::MachineCode;
use super::constants::Constants;
use super::runtime::Flat;
use super::step::Step;
use super::word::Word;
use super::{calls, emit, facts, fusion, lower};
use crate::RuleFile;
use crate::compile::Code;
use crate::jit::{define, new_module};
use crate::machine::Machine;
use crate::rule_file::Rule;

/// Compiling cannot be interrupted, and this many take about a tenth of a second.
const MOST_STEPS: usize = 4000;
/// The analyses keep a fact for each register at each step.
const MOST_REGISTERS: usize = 400;

#[derive(Default)]
pub struct Program {
    /// The start of each thread's memory.
    pub constants: Vec<Word>,
    pub code: MachineCode,
    pub signatures: Vec<Signature>,
    /// Of parameters and keywords.
    pub names: Vec<String>,
    pub rules: Closures,
    /// If so, only the interpreter may make text of a tuple.
    pub has_namedtuples: bool,
    /// If so, only the interpreter may sum floats.
    pub is_for_newer_python: bool,
}

/// The functions that define the game. `None` where the file has none.
#[derive(Default)]
pub struct Closures {
    pub arity: usize,
    pub is_scored: bool,
    pub moves: Option<Word>,
    pub legal: Option<Word>,
    pub terminal: Option<Word>,
    pub canonical: Option<Word>,
}

/// What a caller must know of a function, and where its registers start.
pub struct Signature {
    pub positional: usize,
    /// The numbers of their names, without that of `*rest`.
    pub parameters: Vec<Word>,
    pub has_rest: bool,
    pub is_generator: bool,
    pub first_cell: usize,
    pub cells: usize,
    pub registers: usize,
}

impl Signature {
    fn of(code: &Code, constants: &mut Constants) -> Self {
        Self {
            positional: code.positional,
            parameters: code.variables[..code.named].iter().map(|it| constants.name(it)).collect(),
            has_rest: code.has_rest,
            is_generator: code.is_generator,
            first_cell: code.first_capture,
            cells: code.variables.len() - code.first_capture,
            registers: code.registers,
        }
    }

    /// How many words the code takes.
    #[inline]
    pub fn arguments(&self) -> usize {
        self.parameters.len() + usize::from(self.has_rest)
    }

    /// Whether so many arguments by position are just those words.
    #[inline]
    pub fn takes_exactly(&self, count: usize) -> bool {
        count == self.positional && count == self.arguments()
    }
}

type Bodies = Vec<(usize, Vec<Step>)>;

impl Program {
    /// The error is a clause for the user.
    pub fn compile(file: &RuleFile, machine: &Machine) -> Result<Self, &'static str> {
        let (prepared, constants) =
            Constants::gather(file.module(), machine, |it| Self::prepare(file, machine, it));
        let (program, bodies) = prepared?;
        let program = Self {
            constants,
            has_namedtuples: !machine.namedtuple_lengths.is_empty(),
            is_for_newer_python: machine.is_for_newer_python,
            ..program
        };
        let code = catch_unwind(AssertUnwindSafe(|| program.emit(&bodies))).ok().flatten();
        Ok(Self { code: code.ok_or("this processor is not supported")?, ..program })
    }

    fn prepare(
        file: &RuleFile,
        machine: &Machine,
        constants: &mut Constants,
    ) -> Result<(Self, Bodies), &'static str> {
        let signatures: Vec<_> =
            machine.codes.iter().map(|it| Signature::of(it, constants)).collect();
        let rules = Closures::of(file, machine, constants)
            .map_err(|_| "the functions that define the game hold something that may change")?;
        let (mut bodies, mut size) = (Bodies::new(), 0);
        while let Some(&function) = constants.functions.get(bodies.len()) {
            let code = &machine.codes[function];
            size += code.ops.len();
            if size > MOST_STEPS || code.registers > MOST_REGISTERS {
                return Err("the rules are too long");
            }
            let mut steps = lower::lower(code, constants);
            facts::infer(&mut steps, &signatures[function]);
            calls::resolve(&mut steps, code, &signatures, constants);
            fusion::fuse(&mut steps, code.variables.len());
            facts::infer(&mut steps, &signatures[function]);
            bodies.push((function, steps));
        }
        let names = constants.names.clone();
        Ok((Self { signatures, names, rules, ..Self::default() }, bodies))
    }

    fn emit(&self, bodies: &Bodies) -> Option<MachineCode> {
        let mut code = MachineCode::new(new_module()?, self.signatures.len());
        let scratch = &mut FunctionBuilderContext::new();
        for (number, steps) in bodies {
            let address = define(code.module()?, |isa, function| {
                emit::function(self, *number, steps, isa, function, scratch);
            })?;
            code.set_entry(*number, address);
        }
        Some(code)
    }
}

impl Closures {
    fn of(file: &RuleFile, machine: &Machine, constants: &mut Constants) -> Flat<Self> {
        let mut closure = |rule: Option<&Rule>| {
            let import = |rule: &Rule| {
                constants.global(rule.global)?;
                // A search asks about a position once or twice, so a cache would only fill up.
                constants.value(machine.global(rule.global).uncached())
            };
            rule.map(import).transpose()
        };
        Ok(Self {
            arity: file.arguments().len(),
            is_scored: file.is_scored(),
            moves: closure(Some(&file.rules.moves))?,
            legal: closure(file.rules.legal.as_ref())?,
            terminal: closure(file.rules.terminal.as_ref())?,
            canonical: closure(file.rules.canonical.as_ref())?,
        })
    }
}

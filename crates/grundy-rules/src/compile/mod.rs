//! The IR to instructions for the interpreter.

mod code;
mod constants;
mod expressions;
mod statements;

use num_bigint::BigInt;

use crate::error::Result;
use crate::ir::{Container, Function, Program, Span, Variable};
use crate::machine::Vm;
use crate::value::Value;
pub use code::{CallSite, ClosureSite, Code, Op, Operand, Register};

pub fn compile(vm: &Vm, program: &Program, overrides: &[(usize, BigInt)]) -> Result<Vec<Code>> {
    let mut codes: Vec<Code> = Vec::new();
    // A function comes after the one that encloses it, which knows the names of its captures.
    let mut captured_names = vec![Vec::new(); program.functions.len()];
    for (index, function) in program.functions.iter().enumerate() {
        let overrides = if index == 0 { overrides } else { &[] };
        let variables = [&*function.locals, &*captured_names[index]].concat();
        // The first pass only finds out how each variable is used.
        let mut uses = vec![Use::default(); function.locals.len() + function.captures.len()];
        Compiler::new(vm, program, function, &mut uses).body(function, overrides)?;
        let code = Compiler::new(vm, program, function, &mut uses).body(function, overrides)?;
        for site in &code.closures {
            let names = site.cells.iter().map(|&cell| variables[cell as usize].clone());
            captured_names[site.function] = names.collect();
        }
        codes.push(Code { variables, ..code });
    }
    Ok(codes)
}

#[derive(Clone, Copy, Default)]
struct Use {
    /// A closure shares it.
    is_cell: bool,
    /// `:=` or `del` can change it, so it is copied and checked at each read.
    is_volatile: bool,
}

/// The jumps of an open loop whose targets are not yet known.
#[derive(Default)]
struct Exits {
    breaks: Vec<usize>,
    continues: Vec<usize>,
}

struct Compiler<'a> {
    vm: &'a Vm<'a>,
    program: &'a Program,
    uses: &'a mut [Use],
    code: Code,
    /// The locals that are surely assigned here.
    assigned: Vec<Register>,
    /// The first temporary that is not in use.
    free: Register,
    loops: Vec<Exits>,
    /// The containers of the open comprehensions.
    collectors: Vec<(Container, Register)>,
}

impl<'a> Compiler<'a> {
    fn new(vm: &'a Vm, program: &'a Program, function: &Function, uses: &'a mut [Use]) -> Self {
        let named = function.positional + function.keyword_only;
        let code = Code {
            name: function.name.clone(),
            first_capture: function.locals.len(),
            registers: uses.len(),
            positional: function.positional,
            named,
            has_rest: function.has_rest,
            is_generator: function.is_generator,
            ..Code::default()
        };
        let assigned = (0..named as Register + Register::from(function.has_rest)).collect();
        let free = uses.len() as Register;
        Self { vm, program, uses, code, assigned, free, loops: Vec::new(), collectors: Vec::new() }
    }

    fn body(mut self, function: &Function, overrides: &[(usize, BigInt)]) -> Result<Code> {
        for local in 0..function.locals.len() {
            if self.uses[local].is_cell {
                self.emit(Op::Enclose { variable: local as Register }, &function.span);
            }
        }
        for statement in &function.body {
            self.block(std::slice::from_ref(statement))?;
            for (global, value) in overrides {
                let (global, value) = (*global as u32, self.constant(value.clone().into()));
                self.emit(Op::Override { global, value }, &statement.span);
            }
        }
        let value = self.constant(if function.is_generator { Value::Unbound } else { Value::None });
        self.emit(Op::Leave { value }, &function.span);
        Ok(self.code)
    }

    /// Gives the instruction's index.
    fn emit(&mut self, op: Op, span: &Span) -> usize {
        self.code.ops.push(op);
        self.code.spans.push(span.clone());
        self.code.ops.len() - 1
    }

    fn here(&self) -> u32 {
        self.code.ops.len() as u32
    }

    /// Aims `jumps` at the next instruction.
    fn land(&mut self, jumps: impl IntoIterator<Item = usize>) {
        let here = self.here();
        for jump in jumps {
            if let Op::Jump { target }
            | Op::JumpIf { target, .. }
            | Op::JumpCompare { target, .. } = &mut self.code.ops[jump]
            {
                *target = here;
            }
        }
    }

    fn constant(&mut self, value: Value) -> Operand {
        self.code.constants.push(value);
        Operand::constant(self.code.constants.len() - 1)
    }

    fn temporaries(&mut self, count: usize) -> Register {
        self.free += count as Register;
        self.code.registers = self.code.registers.max(self.free as usize);
        self.free - count as Register
    }

    /// Frees the temporaries of `work` afterwards, and forgets what it may not have assigned.
    fn scoped<T>(&mut self, work: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let (free, assigned) = (self.free, self.assigned.len());
        let result = crate::stack::with_room(|| work(self));
        self.free = free;
        self.assigned.truncate(assigned);
        result
    }

    fn home(&self, variable: Variable) -> Home {
        match variable {
            Variable::Global(index) => Home::Global(index as u32),
            Variable::Captured(index) => Home::Cell((self.code.first_capture + index) as Register),
            Variable::Local(index) if self.uses[index].is_cell => Home::Cell(index as Register),
            Variable::Local(index) => Home::Register(index as Register),
        }
    }
}

enum Home {
    Register(Register),
    Cell(Register),
    Global(u32),
}

//! A rule file with its names resolved and its sugar removed.
//!
//! Decorators are calls, `def` and `import` are assignments, `assert` is an `if` around a `raise`,
//! `elif` and `match` are nested `if`s, and namedtuples are tuples. Annotations, docstrings, `pass`,
//! the `__main__` block and what nothing reaches outside the subset are gone.

use std::ops::Range;

use num_bigint::BigInt;

use crate::arithmetic::Binary;

/// Bytes of the source.
pub type Span = Range<usize>;

/// Statements in order.
pub type Block = Vec<Statement>;

/// A whole file.
#[derive(Debug)]
pub struct Program {
    /// What [`Expression`]s of kind `Function` refer to. The first is the module's body.
    pub functions: Vec<Function>,
    /// What [`Variable::Global`] refers to. A global never assigned is the builtin of that name.
    pub globals: Vec<String>,
    /// A tuple of such a length may stand for a namedtuple, and so has no known text.
    pub(crate) namedtuple_lengths: Vec<usize>,
    /// Whether the file was made from the functions of a Python after 3.11, so that what has
    /// changed since then must be refused.
    pub(crate) is_for_newer_python: bool,
}

/// A `def`, a `lambda`, a generator expression or the module's body.
#[derive(Debug)]
pub struct Function {
    /// Its name, for messages.
    pub name: String,
    /// What [`Variable::Local`] refers to, starting with the parameters in this order: positional,
    /// keyword-only, then `*rest`. A comprehension's variables are locals of their own.
    pub locals: Vec<String>,
    /// How many parameters can be given by position.
    pub positional: usize,
    /// How many can be given only by keyword.
    pub keyword_only: usize,
    /// Whether there is a `*rest` parameter.
    pub has_rest: bool,
    /// What [`Variable::Captured`] refers to: locals or captures of the enclosing function.
    pub captures: Vec<Variable>,
    /// Whether the body yields.
    pub is_generator: bool,
    /// The statements.
    pub body: Block,
    /// The line that defines it.
    pub span: Span,
}

/// Where a name's value lives.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Variable {
    /// In the running function.
    Local(usize),
    /// In an enclosing function.
    Captured(usize),
    /// In the module.
    Global(usize),
}

/// A statement and its place.
#[derive(Clone, Debug)]
pub struct Statement {
    /// What it does.
    pub kind: Action,
    /// Where it is.
    pub span: Span,
}

/// What a statement does.
#[derive(Clone, Debug)]
pub enum Action {
    /// Evaluates, and drops the result.
    Evaluate(Expression),
    /// `a = b = value`.
    Assign(Vec<Target>, Expression),
    /// `target += value` and its kin.
    Update(Target, Operator, Expression),
    /// `del target`.
    Delete(Target),
    /// The condition, then the two branches.
    If(Expression, Block, Block),
    /// The condition, the body and the `else` block.
    While(Expression, Block, Block),
    /// The target, the iterable, the body and the `else` block.
    For(Target, Expression, Block, Block),
    /// `break`.
    Break,
    /// `continue`.
    Continue,
    /// `return value`.
    Return(Expression),
    /// `yield value`.
    Yield(Expression),
    /// `yield from iterable`.
    YieldFrom(Expression),
    /// Ends the run with a fault: the exception's name, and its arguments.
    Raise(String, Vec<Expression>),
}

/// What can be assigned to.
#[derive(Clone, Debug)]
pub enum Target {
    /// A name.
    Variable(Variable),
    /// `container[index]`, where the index may be a slice.
    Item(Expression, Expression),
    /// `a, *b, c`: the targets, and which of them has the star.
    Unpack(Vec<Target>, Option<usize>),
}

/// An expression and its place.
#[derive(Clone, Debug)]
pub struct Expression {
    /// What it computes.
    pub kind: Box<Kind>,
    /// Where it is.
    pub span: Span,
}

/// What an expression computes.
#[derive(Clone, Debug)]
pub enum Kind {
    /// `None`.
    None,
    /// `True` or `False`.
    Bool(bool),
    /// An integer.
    Int(BigInt),
    /// A float.
    Float(f64),
    /// A string.
    Text(String),
    /// A module or one of its members, by its full name: `math`, `math.gcd`, `grundy.Sum`.
    Import(String),
    /// A name.
    Variable(Variable),
    /// `name := value`.
    Named(Variable, Expression),
    /// A tuple, list or set written out. A dict's elements are its keys and values by turns.
    Display(Container, Vec<Expression>),
    /// `*iterable`, in a display or among a call's arguments.
    Starred(Expression),
    /// A list, set or dict comprehension, as loops that [`Action::Yield`] its elements (for a
    /// dict, pairs). They run at once, in the current function.
    Comprehension(Container, Block),
    /// A closure over a function, with the defaults of the parameters at these indices. A generator
    /// expression is a call of one, on its first iterable.
    Function(usize, Vec<(usize, Expression)>),
    /// An operator on one value.
    Unary(Prefix, Expression),
    /// An operator on two values.
    Binary(Operator, Expression, Expression),
    /// `a < b <= c`.
    Compare(Expression, Vec<(Comparison, Expression)>),
    /// `a and b`.
    And(Expression, Expression),
    /// `a or b`.
    Or(Expression, Expression),
    /// The condition, then the two values.
    Choose(Expression, Expression, Expression),
    /// The callee, the positional arguments and the keyword arguments.
    Call(Expression, Vec<Expression>, Vec<(String, Expression)>),
    /// `value.name`.
    Attribute(Expression, String),
    /// `container[index]`.
    Item(Expression, Expression),
    /// `start:stop:step` as an index. What is left out is [`Kind::None`].
    Slice([Expression; 3]),
}

/// A kind of container.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Container {
    Tuple,
    List,
    Set,
    Dict,
}

/// `not`, `-`, `+` and `~`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Prefix {
    Not,
    Minus,
    Plus,
    Invert,
}

/// An arithmetic or bitwise operator on any values: `+` also joins lists, and `|` unites sets.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Operator {
    Add,
    Subtract,
    Multiply,
    FloorDivide,
    Modulo,
    Power,
    ShiftLeft,
    ShiftRight,
    And,
    Or,
    Xor,
    Divide,
}

impl Operator {
    /// What it does to two integers. `/` gives a float.
    #[inline(always)]
    pub fn on_integers(self) -> Option<Binary> {
        Some(match self {
            Self::Add => Binary::Add,
            Self::Subtract => Binary::Subtract,
            Self::Multiply => Binary::Multiply,
            Self::FloorDivide => Binary::FloorDivide,
            Self::Modulo => Binary::Modulo,
            Self::Power => Binary::Power,
            Self::ShiftLeft => Binary::ShiftLeft,
            Self::ShiftRight => Binary::ShiftRight,
            Self::And => Binary::And,
            Self::Or => Binary::Or,
            Self::Xor => Binary::Xor,
            Self::Divide => return None,
        })
    }
}

/// A comparison operator.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Comparison {
    Equal,
    NotEqual,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
    In,
    NotIn,
    Is,
    IsNot,
}

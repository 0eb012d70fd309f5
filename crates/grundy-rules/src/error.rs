//! Why lowering or running ended early. It is one pointer wide, to keep results small.

use grundy_core::Stop;

use crate::ir::Span;

pub type Result<T, E = Error> = std::result::Result<T, E>;

#[derive(Debug)]
pub struct Error(pub Box<Details>);

#[derive(Debug)]
pub struct Details {
    pub cause: Cause,
    pub span: Option<Span>,
    pub help: Option<String>,
    /// Whether CPython would go on.
    pub is_refusal: bool,
}

#[derive(Debug)]
pub enum Cause {
    Fault(String),
    Endless,
    Stop(Stop),
}

/// The error for a Python exception: its class, then what `format!` takes.
macro_rules! exception {
    ($class:ident, $($message:tt)+) => {
        $crate::error::Error::exception(stringify!($class), format_args!($($message)+))
    };
}

/// Returns an [`exception`].
macro_rules! raise {
    ($($exception:tt)+) => {
        return Err($crate::error::exception!($($exception)+))
    };
}

pub(crate) use {exception, raise};

impl Error {
    #[cold]
    pub fn new(message: impl Into<String>) -> Self {
        Cause::Fault(message.into()).into()
    }

    #[cold]
    pub fn exception(class: &str, message: std::fmt::Arguments) -> Self {
        Self::new(format!("{class}: {message}"))
    }

    /// For what Python allows and we do not.
    #[cold]
    pub fn unsupported(construct: &str) -> Self {
        Self::new(format!("{construct} is not supported in rule files")).into_refusal()
    }

    pub fn into_refusal(mut self) -> Self {
        self.0.is_refusal = true;
        self
    }

    pub fn is_refusal(&self) -> bool {
        self.0.is_refusal
    }

    /// Marks `span`, unless a place further in is marked already.
    pub fn at(mut self, span: Span) -> Self {
        self.0.span.get_or_insert(span);
        self
    }

    pub fn help(mut self, help: impl Into<String>) -> Self {
        self.0.help = Some(help.into());
        self
    }
}

impl From<Cause> for Error {
    fn from(cause: Cause) -> Self {
        Self(Box::new(Details { cause, span: None, help: None, is_refusal: false }))
    }
}

impl From<Stop> for Error {
    fn from(stop: Stop) -> Self {
        Cause::Stop(stop).into()
    }
}

//! Why a question has no answer.

use std::fmt;
use std::ops::Range;

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};
use grundy_core::Stop;

/// Bad input, or a limit reached before anything was known.
#[derive(Clone, Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The question cannot be read, or makes no sense.
    #[error(transparent)]
    Input(#[from] InputError),
    /// The budget ended the work, or a rule file failed.
    #[error(transparent)]
    Stopped(#[from] Stop),
}

impl Error {
    /// Whether a limit ended the work, and not a fault in the input or in a rule file.
    pub fn is_limit(&self) -> bool {
        matches!(self, Self::Stopped(stop) if !matches!(stop, Stop::Fault(_)))
    }

    /// The line at fault in a rule file or an edge list, counted from 1.
    pub fn line(&self) -> Option<u64> {
        match self {
            Self::Input(error) => error.0.line.as_ref().map(|(_, number)| *number),
            Self::Stopped(Stop::Fault(fault)) => {
                fault.downcast_ref::<grundy_rules::Fault>()?.line().map(|line| line as u64)
            }
            Self::Stopped(_) => None,
        }
    }
}

/// A fault in what the user wrote. It prints with the place marked.
#[derive(Clone, Debug)]
pub struct InputError(Box<Fault>);

#[derive(Clone, Debug)]
struct Fault {
    message: String,
    help: Option<String>,
    excerpt: Option<(String, Range<usize>)>,
    line: Option<(String, u64)>,
}

impl InputError {
    pub(crate) fn new(message: impl Into<String>) -> Self {
        Self(Box::new(Fault { message: message.into(), help: None, excerpt: None, line: None }))
    }

    /// Marks `span` of `source`, of which only the neighbourhood is kept.
    pub(crate) fn marking(mut self, source: &str, span: Range<usize>) -> Self {
        const MARGIN: usize = 200;
        let start = source.floor_char_boundary(span.start.saturating_sub(MARGIN));
        let end = source.floor_char_boundary(span.start + MARGIN);
        let kept = span.start - start..span.end.min(end) - start;
        self.0.excerpt = Some((source[start..end].to_owned(), kept));
        self
    }

    pub(crate) fn on_line(mut self, file: &str, number: u64) -> Self {
        self.0.line = Some((file.to_owned(), number));
        self
    }

    pub(crate) fn help(mut self, help: impl Into<String>) -> Self {
        self.0.help = Some(help.into());
        self
    }

    /// For a fault that shows only once solving has begun.
    pub(crate) fn into_fault(self) -> Stop {
        Stop::Fault(std::sync::Arc::new(self))
    }

    /// What is wrong, in one line.
    pub fn message(&self) -> &str {
        &self.0.message
    }
}

impl fmt::Display for InputError {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let Fault { message, help, excerpt, line } = &*self.0;
        let title = match line {
            Some((file, number)) => format!("{file}, line {number}: {message}"),
            None => message.clone(),
        };
        let mut group = Group::with_title(Level::ERROR.no_name().primary_title(title));
        if let Some((source, span)) = excerpt {
            let first_line = line.as_ref().map_or(1, |(_, number)| *number as usize);
            let mark = AnnotationKind::Primary.span(span.clone());
            group = group.element(Snippet::source(source).line_start(first_line).annotation(mark));
        }
        if let Some(help) = help {
            group = group.element(Level::HELP.message(help));
        }
        formatter.write_str(&Renderer::plain().render(&[group]))
    }
}

impl std::error::Error for InputError {}

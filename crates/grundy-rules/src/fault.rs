//! Faults in a rule file, shown at their place.

use std::fmt;
use std::sync::Arc;

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};
use grundy_core::Stop;

use crate::error::{Cause, Details, Error};
use crate::ir::Span;
use crate::machine::MOST_STEPS;

/// What [`Stop::Fault`] holds for a rule file. It prints with the place marked.
#[derive(Clone, Debug)]
pub struct Fault {
    file_name: String,
    message: String,
    excerpt: Option<Excerpt>,
    activity: Option<String>,
    help: Option<String>,
    suggests_cpython: bool,
}

#[derive(Clone, Debug)]
struct Excerpt {
    line: usize,
    text: String,
    mark: Span,
}

/// A file's name and text.
pub struct Source {
    pub name: String,
    pub text: String,
    /// Whether CPython could run it instead, as it can rules but not formulas.
    pub is_rules: bool,
}

impl Source {
    /// Drops a BOM and unifies line ends, as Python does, also inside strings.
    pub fn new(name: &str, text: &str) -> Self {
        let text = text.strip_prefix('\u{feff}').unwrap_or(text);
        let text = text.replace("\r\n", "\n").replace('\r', "\n");
        Self { name: name.to_owned(), text, is_rules: false }
    }

    /// `activity` says what was being asked of the file.
    pub fn stop(&self, error: Error, activity: Option<String>) -> Stop {
        let Details { cause, span, help, is_refusal } = *error.0;
        let excerpt = span.map(|span| self.excerpt(span));
        let fault = |message, help| Fault {
            file_name: self.name.clone(),
            message,
            excerpt,
            activity,
            help,
            suggests_cpython: is_refusal && self.is_rules,
        };
        match cause {
            Cause::Stop(stop) => stop,
            Cause::Fault(message) => Stop::Fault(Arc::new(fault(message, help))),
            Cause::Endless => {
                let millions = MOST_STEPS / 1_000_000;
                let message = format!("still running after {millions} million steps");
                let help = "a time limit replaces this limit".to_owned();
                Stop::Endless(fault(message, Some(help)).to_string().into())
            }
        }
    }

    /// The neighbourhood of the span's start, within its first line.
    fn excerpt(&self, span: Span) -> Excerpt {
        const MARGIN: usize = 200;
        let text = self.text.trim_end_matches('\n');
        let start = text.floor_char_boundary(span.start);
        let line_start = text[..start].rfind('\n').map_or(0, |newline| newline + 1);
        let line_end = text[start..].find('\n').map_or(text.len(), |length| start + length);
        let from = line_start.max(text.floor_char_boundary(start.saturating_sub(MARGIN)));
        let to = line_end.min(text.floor_char_boundary(start + MARGIN));
        Excerpt {
            line: text[..start].matches('\n').count() + 1,
            text: text[from..to].to_owned(),
            mark: start - from..text.floor_char_boundary(span.end).clamp(start, to) - from,
        }
    }
}

impl Fault {
    /// What is wrong, in one line.
    pub fn message(&self) -> &str {
        &self.message
    }

    /// The line at fault, counted from 1.
    pub fn line(&self) -> Option<usize> {
        self.excerpt.as_ref().map(|excerpt| excerpt.line)
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let Self { file_name, message, excerpt, activity, help, suggests_cpython } = self;
        let title = match self.line() {
            Some(line) => format!("{file_name}, line {line}: {message}"),
            None => format!("{file_name}: {message}"),
        };
        let mut group = Group::with_title(Level::ERROR.no_name().primary_title(title));
        if let Some(Excerpt { line, text, mark }) = excerpt {
            let mark = AnnotationKind::Primary.span(mark.clone());
            group = group.element(Snippet::source(text).line_start(*line).annotation(mark));
        }
        if let Some(activity) = activity {
            group = group.element(Level::NOTE.message(activity));
        }
        if let Some(help) = help {
            group = group.element(Level::HELP.message(help));
        }
        if *suggests_cpython {
            group = group.element(Level::HELP.message("`--python` runs the file with CPython"));
        }
        formatter.write_str(&Renderer::plain().render(&[group]))
    }
}

impl std::error::Error for Fault {}

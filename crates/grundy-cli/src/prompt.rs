//! Lines from a person, with editing, or from a pipe.

use std::io::{self, BufRead, IsTerminal, Read, Write};

use grundy::Stop;
use rustyline::DefaultEditor;
use rustyline::error::ReadlineError;

use crate::ending::Shortfall;
use crate::signals;
use crate::terminal::Terminal;

const LONGEST_LINE: u64 = 1 << 20;

pub struct Prompt(Option<DefaultEditor>);

impl Prompt {
    pub fn new() -> Self {
        let is_interactive = io::stdin().is_terminal() && io::stdout().is_terminal();
        Self(is_interactive.then(|| DefaultEditor::new().ok()).flatten())
    }

    pub fn is_interactive(&self) -> bool {
        self.0.is_some()
    }

    /// The next line, or `None` at the end of the input. A piped line is echoed, so that the output
    /// reads like the game. If it `may_end` there, a pipe's end needs no remark.
    pub fn ask(
        &mut self,
        prompt: &str,
        may_end: bool,
        terminal: &mut Terminal,
    ) -> Result<Option<String>, Shortfall> {
        let unreadable = |error: &dyn std::fmt::Display| {
            Shortfall::BadInput(format!("cannot read the input: {error}"))
        };
        terminal.flush()?;
        if let Some(editor) = &mut self.0 {
            return match signals::waiting(|| editor.readline(prompt)) {
                Ok(line) => Ok(editor.add_history_entry(&line).ok().and(Some(line))),
                Err(ReadlineError::Eof) => Ok(None),
                Err(ReadlineError::Interrupted) => Err(Stop::Interrupted.into()),
                Err(error) => Err(unreadable(&error)),
            };
        }
        let mut bytes = Vec::new();
        signals::waiting(|| io::stdin().lock().take(LONGEST_LINE).read_until(b'\n', &mut bytes))
            .map_err(|error| unreadable(&error))?;
        if bytes.is_empty() {
            if !may_end {
                writeln!(terminal, "The input has ended before the game did.")?;
            }
            return Ok(None);
        }
        if bytes.len() as u64 == LONGEST_LINE {
            return Err(unreadable(&"a line is longer than 1 MiB"));
        }
        let line =
            String::from_utf8_lossy(&bytes).trim_start_matches('\u{feff}').trim_end().to_owned();
        writeln!(terminal, "{prompt}{line}")?;
        Ok(Some(line))
    }
}

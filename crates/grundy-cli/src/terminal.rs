//! Results to standard output; notes and progress to standard error.

use std::collections::HashSet;
use std::fmt::Display;
use std::io::{self, BufWriter, IsTerminal, Stdout, Write};
use std::sync::Mutex;
use std::time::{Duration, Instant};

use grundy::{GraphFormat, Header, Progress, Solver};
use indicatif::{HumanCount, ProgressBar};
use serde::Serialize;

const QUIET_AT_FIRST: Duration = Duration::from_secs(1);
const REFRESH: Duration = Duration::from_millis(100);

pub struct Terminal {
    pub json: bool,
    out: BufWriter<Screen>,
    shown_notes: HashSet<String>,
}

/// Standard output, with the progress line lifted out of the way of each write.
struct Screen {
    stdout: Stdout,
    progress: Option<ProgressBar>,
}

impl Write for Screen {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        match &self.progress {
            Some(bar) if !bar.message().is_empty() => bar.suspend(|| self.stdout.write(bytes)),
            _ => self.stdout.write(bytes),
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        self.stdout.flush()
    }
}

impl Terminal {
    pub fn new(json: bool) -> Self {
        let progress = io::stderr().is_terminal().then(ProgressBar::new_spinner);
        Self {
            json,
            out: BufWriter::with_capacity(1 << 16, Screen { stdout: io::stdout(), progress }),
            shown_notes: HashSet::new(),
        }
    }

    /// Shows progress once the work has taken a second, if anyone is watching.
    pub fn progress_listener(&self) -> Option<impl Fn(Progress) + Send + Sync + use<>> {
        let bar = self.out.get_ref().progress.clone()?;
        let next_refresh = Mutex::new(Instant::now() + QUIET_AT_FIRST);
        Some(move |Progress { unit, done, total }| {
            let Ok(mut next) = next_refresh.try_lock() else { return };
            if Instant::now() >= *next {
                *next = Instant::now() + REFRESH;
                let of_total =
                    total.map_or(String::new(), |total| format!(" of {}", HumanCount(total)));
                bar.set_message(format!("{}{of_total} {unit}", HumanCount(done)));
                bar.tick();
            }
        })
    }

    /// Writes an answer as text, or as a line of JSON.
    pub fn answer(&mut self, answer: &(impl Display + Serialize)) -> io::Result<()> {
        if self.json { self.json_line(answer) } else { write!(self, "{answer}") }
    }

    /// An answer's JSON, with what `--emit` asked for.
    pub fn json_with_code(&mut self, answer: &impl Serialize, code: String) -> io::Result<()> {
        let mut line = serde_json::to_value(answer)?;
        line["code"] = code.into();
        self.json_line(&line)
    }

    pub fn json_line(&mut self, value: &impl Serialize) -> io::Result<()> {
        serde_json::to_writer(&mut self.out, value)?;
        self.write_all(b"\n")
    }

    /// Writes to standard error, after the results so far.
    pub fn remark(&mut self, kind: &str, message: impl Display) {
        // A failed write of results is found again by the last flush, and reported there.
        let _ = self.flush();
        self.clear_progress();
        let message = Header::name_in(&message.to_string(), "--header", "--no-header");
        let message = GraphFormat::name_in(&message, |format| format!("--graph-format {format}"));
        let _ = writeln!(io::stderr(), "{kind}: {message}");
    }

    /// Shows the solver's notes, each once.
    pub fn new_notes(&mut self, solver: &Solver) {
        for note in solver.notes() {
            if self.shown_notes.insert(note.to_owned()) {
                self.remark("note", note);
            }
        }
    }

    pub fn clear_progress(&self) {
        if let Some(bar) =
            self.out.get_ref().progress.as_ref().filter(|bar| !bar.message().is_empty())
        {
            bar.set_message("");
            bar.finish_and_clear();
            bar.reset();
        }
    }
}

impl Write for Terminal {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.out.write(bytes)
    }

    fn write_all(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.out.write_all(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.out.flush()
    }
}

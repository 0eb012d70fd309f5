//! The flags, turned into a budget.

use std::num::NonZeroUsize;
use std::sync::Mutex;
use std::thread;
use std::time::{Duration, Instant};

use grundy::{Budget, Convention, GraphFormat, Header, Settings};

use crate::arguments::{Engine, Shared};
use crate::signals;
use crate::terminal::Terminal;

static CLOCK_START: Mutex<Option<Instant>> = Mutex::new(None);

/// Gives the work that follows the whole time limit again.
pub fn restart_clock() {
    if let Ok(mut start) = CLOCK_START.lock() {
        *start = Some(Instant::now());
    }
}

pub fn settings(flags: &Shared, terminal: &Terminal) -> Settings {
    let cores = thread::available_parallelism().map_or(1, NonZeroUsize::get);
    let threads = flags.threads.map_or(cores, |threads| threads.get().min(8 * cores));
    let mut budget = Budget::default().with_memory(flags.memory).with_threads(threads);
    if let Some(limit) = flags.time {
        restart_clock();
        budget = budget.with_time(limit, || {
            CLOCK_START
                .lock()
                .ok()
                .and_then(|start| *start)
                .map_or(Duration::ZERO, |start| start.elapsed())
        });
    }
    if let Some(last_heap) = flags.limit {
        budget = budget.with_period_limit(last_heap);
    }
    if let Some(listener) = terminal.progress_listener() {
        budget = budget.with_progress(listener);
    }
    signals::cancel_on_signal(&budget, flags.checkpoint.is_some());

    let mut settings = Settings::default();
    settings.budget = budget;
    settings.checkpoint.clone_from(&flags.checkpoint);
    settings.convention = if flags.misere { Convention::Misere } else { Convention::Normal };
    settings.engine = match flags.engine {
        Engine::Auto => grundy::Engine::Auto,
        Engine::Native => grundy::Engine::Native,
        Engine::Interpreter => grundy::Engine::Interpreter,
    };
    settings.graph_format = flags.graph_format.as_deref().and_then(GraphFormat::named);
    settings.header = match (flags.header, flags.no_header) {
        (true, _) => Header::Present,
        (_, true) => Header::Absent,
        _ => Header::Detect,
    };
    settings
}

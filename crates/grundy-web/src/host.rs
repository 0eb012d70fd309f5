//! A solver whose clock and progress are the worker's.

use std::cell::Cell;
use std::collections::BTreeMap;
use std::time::Duration;

use grundy::{Budget, Convention, Progress, Settings, Solver};
use serde::Deserialize;
use serde_json::json;
use wasm_bindgen::prelude::wasm_bindgen;

/// A quarter of what WebAssembly can address, since growing a table needs it twice over.
const MEMORY_BYTES: usize = 1 << 30;
/// Of what rule files print, for each question.
const MOST_CHARACTERS: usize = 4000;
const REPORT_INTERVAL: Duration = Duration::from_millis(100);

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_namespace = performance, js_name = now)]
    fn milliseconds() -> f64;

    #[wasm_bindgen(js_name = postMessage)]
    fn post(message: &str);
}

thread_local! {
    static CHARACTERS_LEFT: Cell<usize> = const { Cell::new(0) };
    static CLOCK_START: Cell<Duration> = const { Cell::new(Duration::ZERO) };
    static NEXT_REPORT: Cell<Duration> = const { Cell::new(Duration::ZERO) };
}

/// What the command takes from its flags and from files.
#[derive(PartialEq, Deserialize)]
pub struct Context {
    misere: bool,
    seconds: u32,
    files: BTreeMap<String, String>,
}

impl Context {
    pub fn solver(&self) -> Solver {
        let mut settings = Settings::default();
        settings.convention = if self.misere { Convention::Misere } else { Convention::Normal };
        restart_clock();
        settings.budget = Budget::default()
            .with_memory(MEMORY_BYTES)
            .with_time(Duration::from_secs(self.seconds.into()), || {
                now().saturating_sub(CLOCK_START.get())
            })
            .with_progress(report);
        let mut solver = Solver::new(settings);
        self.files.iter().for_each(|(path, text)| solver.set_file(path, text));
        solver
    }
}

fn now() -> Duration {
    Duration::from_micros((milliseconds() * 1000.0) as u64)
}

/// Gives the work that follows the whole time limit again.
pub fn restart_clock() {
    CLOCK_START.set(now());
}

fn report(Progress { unit, done, total }: Progress) {
    let now = now();
    if now >= NEXT_REPORT.get() {
        NEXT_REPORT.set(now + REPORT_INTERVAL);
        post(&json!({ "progress": { "unit": unit, "done": done, "total": total } }).to_string());
    }
}

/// Without this, a panic reaches the page only as "unreachable".
pub fn report_panics() {
    std::panic::set_hook(Box::new(|panic| {
        post(&json!({ "crash": panic.to_string() }).to_string())
    }));
}

/// Posts the start of what rule files print from now on.
pub fn report_printing() {
    CHARACTERS_LEFT.set(MOST_CHARACTERS);
    grundy::redirect_print(|text| {
        let printed: String = text.chars().take(CHARACTERS_LEFT.get()).collect();
        if !printed.is_empty() {
            CHARACTERS_LEFT.set(CHARACTERS_LEFT.get() - printed.chars().count());
            post(&json!({ "printed": printed }).to_string());
        }
    });
}

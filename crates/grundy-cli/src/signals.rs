//! Ctrl-C and SIGTERM. Either one cancels the work, which then prints and saves what it knows.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::{Duration, Instant};
use std::{process, thread};

use grundy::Budget;

/// The exit statuses, which are 128 and the signal's number, as in a shell.
const INTERRUPTED: u8 = 130;
#[cfg(unix)]
const TERMINATED: u8 = 143;

/// How long the work has to print what it knows, and how long if it has a checkpoint to write.
const GRACE: Duration = Duration::from_secs(2);
const GRACE_TO_SAVE: Duration = Duration::from_secs(300);

/// Set while everything is printed and the program waits for input, so a signal can end it at once.
static IS_WAITING: AtomicBool = AtomicBool::new(false);

/// When the first signal came, and its exit status.
static FIRST: OnceLock<(Instant, u8)> = OnceLock::new();

/// The exit status of work that was cancelled.
pub fn status() -> u8 {
    FIRST.get().map_or(INTERRUPTED, |&(_, status)| status)
}

/// Waits for input, when everything so far has been printed.
pub fn waiting<T>(read: impl FnOnce() -> T) -> T {
    IS_WAITING.store(true, Relaxed);
    let input = read();
    IS_WAITING.store(false, Relaxed);
    input
}

/// Where no handler can be set, a signal still ends the program, only without a partial answer.
pub fn cancel_on_signal(budget: &Budget, must_save: bool) {
    let (budget, grace) = (budget.clone(), if must_save { GRACE_TO_SAVE } else { GRACE });
    let handle = move |status| cancel(&budget, status, grace);
    // `ctrlc` would take SIGHUP along with SIGTERM, and so end a run under `nohup`.
    #[cfg(unix)]
    if let Ok(mut signals) = signal_hook::iterator::Signals::new([signal_hook::consts::SIGTERM]) {
        let handle = handle.clone();
        thread::spawn(move || signals.forever().for_each(|_| handle(TERMINATED)));
    }
    let _ = ctrlc::set_handler(move || handle(INTERRUPTED));
}

/// A second signal ends the program, unless it comes at once: `timeout` sends its signal twice.
fn cancel(budget: &Budget, signal_status: u8, grace: Duration) {
    let (first, status) = *FIRST.get_or_init(|| (Instant::now(), signal_status));
    budget.cancel();
    if IS_WAITING.load(Relaxed) || first.elapsed() >= GRACE {
        process::exit(status.into());
    }
    thread::spawn(move || {
        thread::sleep(grace);
        process::exit(status.into());
    });
}

//! Where `print` writes.

use std::io::Write;
use std::sync::OnceLock;

static SINK: OnceLock<fn(&str)> = OnceLock::new();

/// Hands all that rule files `print` to `sink`, for a host that has no standard error. Only the
/// first call in a process counts.
pub fn redirect_print(sink: fn(&str)) {
    _ = SINK.set(sink);
}

pub(crate) fn write(text: &str) {
    match SINK.get() {
        Some(sink) => sink(text),
        None => _ = std::io::stderr().write_all(text.as_bytes()),
    }
}

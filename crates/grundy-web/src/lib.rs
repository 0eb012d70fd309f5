//! The library for the web page's worker: a request in JSON goes in, and a reply comes out.
//! `web/src/protocol.ts` holds the same shapes for the other side.

mod chart;
mod failure;
mod host;
mod play;
mod questions;
mod rules;

use serde::Deserialize;
use serde_json::json;
use wasm_bindgen::prelude::wasm_bindgen;

use crate::failure::Failure;
use crate::host::Context;
use crate::questions::Question;

/// Starting on a stack of known size saves each call into a rule file from making its own.
const STACK_BYTES: usize = 16 << 20;

#[derive(Deserialize)]
struct Request {
    context: Context,
    question: Question,
}

/// Replies with `{"answer": ...}` or `{"failure": ...}`, and posts progress meanwhile.
#[wasm_bindgen]
pub fn answer(request: &str) -> String {
    host::report_panics();
    host::report_printing();
    let reply = stacker::grow(STACK_BYTES, || {
        let Request { context, question } = serde_json::from_str(request).map_err(Failure::new)?;
        host::restart_clock();
        question.answer(context)
    });
    match reply {
        Ok(answer) => json!({ "answer": answer }),
        Err(failure) => json!({ "failure": failure }),
    }
    .to_string()
}

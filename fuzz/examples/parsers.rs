//! Feeds any text to the position parser and to the rule-file parser. Neither may panic or hang.

#![no_main]

use std::sync::LazyLock;
use std::time::{Duration, Instant};

use grundy::{Budget, Solver};
use grundy_rules::RuleFile;
use grundy_rules::integer::{Shape, recognise, specialise};

static ANY_LITERAL: LazyLock<grundy::Game> = LazyLock::new(|| {
    Solver::default()
        .game(concat!(env!("CARGO_MANIFEST_DIR"), "/../examples/pegs.py"))
        .expect("the example loads")
});

libfuzzer_sys::fuzz_target!(|text: &str| {
    // A path could name a device that never ends.
    if !text.contains('/') {
        drop(Solver::default().position(text).map_err(|error| error.to_string()));
        drop(Solver::default().table(text).map_err(|error| error.to_string()));
    }
    drop(
        ANY_LITERAL
            .position(text)
            .map(|position| position.to_string())
            .map_err(|error| error.to_string()),
    );

    let start = Instant::now();
    let budget = Budget::default()
        .with_memory(32 << 20)
        .with_time(Duration::from_millis(30), move || start.elapsed());
    match RuleFile::load("rules.py", text, &[], &budget) {
        Ok(file) => drop(
            specialise(&file, &Shape::flat(file.arguments().len()), &budget)
                .map(|rules| recognise(&rules)),
        ),
        Err(stop) => drop(stop.to_string()),
    }
});

//! Feeds any text to the parsers of positions, graphs and rule files. None may panic or hang.

#![no_main]

use std::sync::LazyLock;
use std::time::{Duration, Instant};

use grundy::{Budget, GraphFormat, Settings, Solver};
use grundy_rules::RuleFile;
use grundy_rules::integer::{Shape, recognise, specialise};

static ANY_LITERAL: LazyLock<grundy::Game> = LazyLock::new(|| {
    Solver::default()
        .game(concat!(env!("CARGO_MANIFEST_DIR"), "/../examples/pegs.py"))
        .expect("the example loads")
});

fn limited() -> Budget {
    let start = Instant::now();
    Budget::default()
        .with_memory(32 << 20)
        .with_time(Duration::from_millis(30), move || start.elapsed())
}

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

    let formats = ["edges", "adjacency", "dimacs", "graph6", "dot"].map(GraphFormat::named);
    for format in formats.into_iter().chain([None]) {
        let mut settings = Settings::default();
        (settings.graph_format, settings.budget) = (format, limited());
        let mut solver = Solver::new(settings);
        solver.set_file("file", text);
        drop(solver.position("graph:file 1").map_err(|error| error.to_string()));
    }

    let budget = limited();
    match RuleFile::load("rules.py", text, &[], &budget) {
        Ok(file) => drop(
            specialise(&file, &Shape::flat(file.arguments().len()), &budget)
                .map(|rules| recognise(&rules)),
        ),
        Err(stop) => drop(stop.to_string()),
    }
});

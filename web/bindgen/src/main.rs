//! `wasm-bindgen --target web INPUT --out-dir OUTPUT`, without the test runner and the web server
//! that make the real command slow to install. Sharing the lock file keeps its version right.

use std::error::Error;

use wasm_bindgen_cli_support::Bindgen;

fn main() -> Result<(), Box<dyn Error>> {
    let [_, input, output] = &std::env::args_os().collect::<Vec<_>>()[..] else {
        return Err("usage: grundy-bindgen INPUT.wasm OUTPUT_FOLDER".into());
    };
    Bindgen::new()
        .input_path(input)
        .web(true)?
        .typescript(true)
        .remove_producers_section(true)
        .generate(output)?;
    Ok(())
}

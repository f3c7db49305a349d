//! No config and no `--set` causes a panic. A zero byte comes before each assignment.

#![no_main]

use std::path::Path;

use strsaga::experiment::config::Document;
use strsaga::experiment::sweep::Sweep;

libfuzzer_sys::fuzz_target!(|text: &str| {
    // A trace's path would be opened, and that parser has its own target.
    if text.contains("trace") && text.contains("path") {
        return;
    }
    let mut parts = text.split('\0');
    let toml = parts.next().unwrap_or_default();
    let result = Document::parse(toml, Path::new("fuzz.toml")).and_then(|mut document| {
        parts.try_for_each(|assignment| document.set(assignment))?;
        let _ = strsaga_fuzz::plan(&document);
        let _ = Sweep::new(document).map_err(|error| error.to_string());
        Ok(())
    });
    let _ = result.map_err(|error| error.to_string());
});

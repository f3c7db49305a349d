//! No trace of arrivals causes a panic.

#![no_main]

use strsaga::experiment::config::Document;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let trace = strsaga_fuzz::file(bytes);
    let toml = format!(
        "data.name = 'synthetic-census'\narrivals = {{ kind = 'trace', path = '{}' }}",
        trace.path().display()
    );
    let document = Document::parse(&toml, &trace.path().with_extension("toml")).unwrap();
    let _ = strsaga_fuzz::plan(&document);
});

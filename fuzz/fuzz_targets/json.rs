//! JSON Lines, with nested and late keys.

#![no_main]

use strsaga_fuzz::{file, invariants};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    invariants::check_rows(file(&[b"{", bytes].concat()).path());
});

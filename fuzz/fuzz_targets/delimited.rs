//! CSV and its kin with their dates and numbers, and the choice among all formats.

#![no_main]

use strsaga_fuzz::{file, invariants};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    invariants::check_rows(file(bytes).path());
});

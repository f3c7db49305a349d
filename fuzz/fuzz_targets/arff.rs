//! ARFF's declarations, and its dense and sparse rows.

#![no_main]

use strsaga_fuzz::{file, invariants};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    invariants::check_rows(file(&[b"@relation r\n", bytes].concat()).path());
});

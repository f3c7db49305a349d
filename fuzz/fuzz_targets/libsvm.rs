//! LIBSVM rows, with and without weights. A first row settles the format.

#![no_main]

use strsaga_fuzz::{file, invariants};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    invariants::check_rows(file(&[b"1 1:1\n", bytes].concat()).path());
});

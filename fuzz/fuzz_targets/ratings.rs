//! Tables of ratings.

#![no_main]

use strsaga_fuzz::{file, invariants};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    invariants::check_ratings(file(bytes).path());
});

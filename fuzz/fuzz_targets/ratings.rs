//! Every rating has a user and an item, and no column is both.

#![no_main]

use strsaga::Objective;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if let Ok(dataset) = strsaga_fuzz::load(bytes, Objective::Factorization, true) {
        let rows = dataset.rows.view().iter();
        assert!(rows.clone().all(|row| row.values() == [1.0, 1.0]));
        let last_user = rows.clone().map(|row| row.columns()[0]).max();
        assert!(last_user < rows.map(|row| row.columns()[1]).min());
    }
});

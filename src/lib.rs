//! Learning on streaming data: STRSAGA, its rivals, and experiments that compare them.
//!
//! Each module uses only those before it in this list: [`data`], [`arrival`], [`model`],
//! [`algorithm`], [`live`], [`experiment`], [`report`].

pub mod algorithm;
pub mod arrival;
pub mod data;
pub mod experiment;
pub mod live;
pub mod model;
pub mod random;
pub mod report;

//! All integration tests, in one binary so that they link once.
mod algorithms;
mod data;
mod model;
mod real_data;
mod runner;
mod samples;

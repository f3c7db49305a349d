//! All integration tests, in one binary so that they link once.
mod algorithms;
mod arrival;
mod data;
mod experiment;
mod live;
mod model;
mod optimum;
mod real_data;
mod report;
mod runner;
mod samples;
mod setup;
mod workspace;

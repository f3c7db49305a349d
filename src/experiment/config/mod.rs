//! The TOML config: reading it, checking it, and turning it into a plan.

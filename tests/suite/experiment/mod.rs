//! Configs, results folders, `strsaga run` and `strsaga sweep`.

mod config;
mod folder;
mod paper;
mod run;
mod slurm;
mod sweep;
mod theory;
pub mod workspace;

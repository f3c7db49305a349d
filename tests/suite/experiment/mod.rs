//! Configs, results folders, `strsaga run` and `strsaga sweep`.

mod checks;
mod config;
mod folder;
mod paired;
mod paper;
mod run;
mod slurm;
mod steering;
mod sweep;
mod theory;

//! The frozen config and the two job scripts.

use std::path::{Path, PathBuf};
use std::{env, fs, io};

const FROZEN_CONFIG: &str = "config.toml";
pub(super) const TASK_SCRIPT: &str = "task.sh";
pub(super) const COLLECT_SCRIPT: &str = "collect.sh";

/// The `strsaga sweep` that the jobs repeat.
#[derive(Clone, Copy, Debug)]
pub struct Invocation<'a> {
    /// The config's file, which its paths are relative to.
    pub config: &'a Path,
    /// The overrides, each as `KEY=VALUE`.
    pub overrides: &'a [String],
    /// The sweep's folder.
    pub out: &'a Path,
    /// Whether to draw figures.
    pub figures: bool,
}

/// The command that is running. Under Python the executable is the interpreter, so the package's
/// script names itself.
fn program() -> io::Result<PathBuf> {
    env::var_os("STRSAGA_PROGRAM").map_or_else(env::current_exe, std::path::absolute)
}

impl Invocation<'_> {
    /// Writes all that the jobs run into a new folder, so that later edits do not reach them.
    pub(super) fn freeze(
        &self,
        config: &str,
        shards: usize,
        threads: usize,
    ) -> io::Result<PathBuf> {
        let folder = std::path::absolute(new_subfolder(&self.submissions())?)?;
        let mut words = vec![
            text(&program()?)?,
            "sweep".into(),
            text(&folder.join(FROZEN_CONFIG))?,
            format!("--copy-of={}", text(self.config)?),
            format!("--out={}", text(self.out)?),
            format!("--jobs={threads}"),
        ];
        words.extend(self.overrides.iter().map(|assignment| format!("--set={assignment}")));
        words.extend((!self.figures).then(|| "--no-plots".into()));
        let mut start =
            format!("#!/bin/sh\nset -eu\ncd {}\n", quote(&[text(&env::current_dir()?)?])?);
        // A cluster may pass no environment on, and these say where the data is.
        for (name, value) in env::vars_os() {
            let name = name.to_string_lossy();
            if name.starts_with("STRSAGA_") || name == "XDG_CACHE_HOME" {
                start +=
                    &format!("export {}\n", quote(&[format!("{name}={}", text(value.as_ref())?)])?);
            }
        }
        let sweep = quote(&words)?;
        let script = |mode: &str| format!("{start}exec {sweep} {mode}\n");
        let shard = format!("--shard \"$SLURM_ARRAY_TASK_ID/{shards}\"");
        fs::write(folder.join(FROZEN_CONFIG), config)?;
        fs::write(folder.join(TASK_SCRIPT), script(&shard))?;
        fs::write(folder.join(COLLECT_SCRIPT), script("--collect"))?;
        Ok(folder)
    }

    pub(super) fn submissions(&self) -> PathBuf {
        self.out.join("slurm")
    }
}

fn quote(words: &[String]) -> io::Result<String> {
    shlex::try_join(words.iter().map(String::as_str)).map_err(io::Error::other)
}

fn new_subfolder(parent: &Path) -> io::Result<PathBuf> {
    fs::create_dir_all(parent)?;
    let create = |number: u64| {
        let folder = parent.join(number.to_string());
        match fs::create_dir(&folder) {
            Err(error) if error.kind() == io::ErrorKind::AlreadyExists => None,
            outcome => Some(outcome.map(|()| folder)),
        }
    };
    (1..).find_map(create).expect("the numbers do not end")
}

fn text(path: &Path) -> io::Result<String> {
    let not_unicode = || io::Error::other(format!("{} is not valid Unicode", path.display()));
    path.to_str().map(Into::into).ok_or_else(not_unicode)
}

//! A folder with a small data file and a config, in which the real binary runs.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use rand::rngs::ChaCha8Rng;
use rand::{RngExt, SeedableRng};
use tempfile::TempDir;

pub const BINARY: &str = env!("CARGO_BIN_EXE_strsaga");
pub const BASE: &str = r#"repeats = 3
data.path = "rows.svm"
model.l2 = 1e-2
arrivals = { kind = "poisson", ticks = 10 }
algorithms.strsaga.step_size = 0.05
algorithms.sgd.step_size = 0.05
"#;

pub struct Workspace(TempDir);

/// What a finished command printed.
pub struct Printed {
    pub out: String,
    pub err: String,
}

impl Workspace {
    /// Holds `rows.svm`, and `job.toml` with [`BASE`] and then `more`.
    pub fn new(more: &str) -> Self {
        Self::named("strsaga", more)
    }

    pub fn named(prefix: &str, more: &str) -> Self {
        let workspace = Self(TempDir::with_prefix(prefix).unwrap());
        workspace.write("rows.svm", rows(1));
        workspace.write("job.toml", format!("{BASE}{more}"));
        workspace
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), content).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// `strsaga` with these arguments, split as a shell would.
    pub fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(BINARY);
        command.args(shlex::split(arguments).unwrap()).current_dir(self.0.path());
        command
    }

    /// The same, in a shell that first runs `limits`, such as `ulimit -v 200000`.
    pub fn limited(&self, limits: &str, arguments: &str) -> Command {
        let mut shell = Command::new("sh");
        shell
            .args(["-c", &format!("{limits}; exec \"$0\" {arguments}"), BINARY])
            .current_dir(self.0.path());
        shell
    }

    #[track_caller]
    pub fn expect(&self, status: i32, arguments: &str) -> Printed {
        printed(status, self.command(arguments).output().unwrap())
    }

    #[track_caller]
    pub fn json(&self, status: i32, arguments: &str) -> serde_json::Value {
        serde_json::from_str(&self.expect(status, &format!("{arguments} --json")).out).unwrap()
    }

    /// The content of every file below `folder`, but for the times in `run.json`.
    pub fn files(&self, folder: &str) -> BTreeMap<PathBuf, String> {
        let root = self.path(folder);
        let entry = |path: PathBuf| {
            let text = String::from_utf8_lossy(&fs::read(&path).unwrap()).into_owned();
            let timeless = text.split("\"seconds\"").next().unwrap().lines();
            let timeless = timeless
                .filter(|line| !line.contains("nanoseconds"))
                .collect::<Vec<_>>()
                .join("\n");
            (path.strip_prefix(&root).unwrap().to_owned(), timeless)
        };
        // A kill may leave the empty lock behind.
        walk(&root).into_iter().filter(|path| !path.ends_with(".strsaga-lock")).map(entry).collect()
    }
}

#[track_caller]
pub fn printed(status: i32, output: Output) -> Printed {
    let [out, err] = [output.stdout, output.stderr].map(|text| String::from_utf8(text).unwrap());
    assert_eq!(output.status.code(), Some(status), "{out}\n{err}");
    Printed { out, err }
}

#[track_caller]
pub fn assert_says(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(text.contains(part), "`{part}` is not in:\n{text}");
    }
}

/// 400 rows of two noisy classes.
pub fn rows(seed: u64) -> String {
    let mut rng = ChaCha8Rng::seed_from_u64(seed);
    let row = |_| {
        let [x, y, noise] = [(); 3].map(|()| rng.random_range(-1.0..1.0_f64));
        format!("{} 1:{x:.3} 2:{y:.3}\n", if x - y + noise > 0.0 { 1 } else { -1 })
    };
    (0..400).map(row).collect()
}

fn walk(path: &Path) -> Vec<PathBuf> {
    match fs::read_dir(path) {
        Ok(entries) => entries.flat_map(|entry| walk(&entry.unwrap().path())).collect(),
        Err(_) => vec![path.into()],
    }
}

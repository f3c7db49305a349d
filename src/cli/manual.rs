//! `strsaga completions`, `man` and `schema`, generated from the types that they describe.

use clap::{Args, CommandFactory};
use clap_complete::Shell;

use super::{Cli, Failure, console};

/// Print a shell's completion script
#[derive(Args)]
pub struct Completions {
    shell: Shell,
}

impl Completions {
    pub fn execute(self) -> Result<(), Failure> {
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut Cli::command(), "strsaga", &mut script);
        console::print(String::from_utf8_lossy(&script))
    }
}

/// Print the man page, or write one for each subcommand
#[derive(Args)]
pub struct Man {
    /// Write all the pages into this folder, such as ~/.local/share/man/man1
    #[arg(long, value_name = "DIR")]
    out: Option<std::path::PathBuf>,
}

impl Man {
    pub fn execute(self) -> Result<(), Failure> {
        if let Some(dir) = self.out {
            return std::fs::create_dir_all(&dir)
                .and_then(|()| clap_mangen::generate_to(Cli::command(), &dir))
                .map_err(|error| Failure::Run(format!("cannot write {}: {error}", dir.display())));
        }
        let mut page = Vec::new();
        clap_mangen::Man::new(Cli::command()).render(&mut page).map_err(Failure::run)?;
        console::print(String::from_utf8_lossy(&page))
    }
}

/// Print the JSON Schema of configs, for an editor to complete and check them with
#[derive(Args)]
pub struct Schema {}

impl Schema {
    pub fn execute(self) -> Result<(), Failure> {
        console::print_json(strsaga::experiment::config::json_schema())
    }
}

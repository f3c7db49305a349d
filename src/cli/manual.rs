//! `strsaga completions`, `man` and `schema`, generated from the types that they describe.

use std::path::{Path, PathBuf};

use clap::{Args, Command};
use clap_complete::Shell;
use strsaga::output::Outputs;

use super::{Failure, console};

/// Print a shell's completion script
#[derive(Args)]
pub struct Completions {
    shell: Shell,
}

impl Completions {
    pub fn execute(self, mut program: Command) -> Result<(), Failure> {
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut program, "strsaga", &mut script);
        console::print(String::from_utf8_lossy(&script))
    }
}

/// Print the man page, or write one for each subcommand
#[derive(Args)]
pub struct Man {
    /// Write all the pages into this folder, such as ~/.local/share/man/man1
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
}

impl Man {
    pub fn execute(self, program: Command) -> Result<(), Failure> {
        if let Some(dir) = self.out.filter(|dir| dir != "-") {
            return write_pages(program, &dir);
        }
        let mut page = Vec::new();
        clap_mangen::Man::new(program).render(&mut page).map_err(Failure::run)?;
        console::print(String::from_utf8_lossy(&page))
    }
}

/// Replaces earlier pages, but none unless all are strsaga's own.
fn write_pages(program: Command, dir: &Path) -> Result<(), Failure> {
    let mut command = program.disable_help_subcommand(true);
    command.build();
    let pages = pages(&command);
    let names = || pages.iter().map(clap_mangen::Man::get_filename);
    let folder = Outputs::default().folder(dir, names()).map_err(Failure::input)?;
    let is_foreign = |text: String| !text.contains("\n.TH strsaga");
    let mut paths = names().map(|name| dir.join(name)).filter(|path| path.exists());
    if let Some(path) = paths.find(|path| std::fs::read_to_string(path).map_or(true, is_foreign)) {
        let path = path.display();
        return Err(Failure::Input(format!(
            "{path} exists, and is not a page of strsaga's. Move it, or choose another --out"
        )));
    }
    let write =
        |page: &clap_mangen::Man| folder.file(page.get_filename())?.write(|out| page.render(out));
    pages.iter().try_for_each(write).map_err(Failure::writing)
}

fn pages(command: &Command) -> Vec<clap_mangen::Man> {
    let below = command.get_subcommands().filter(|it| !it.is_hide_set()).flat_map(pages);
    below.chain([clap_mangen::Man::new(command.clone())]).collect()
}

/// Print the JSON Schema of configs, for an editor to complete and check them with
#[derive(Args)]
pub struct Schema {}

impl Schema {
    pub fn execute(self) -> Result<(), Failure> {
        console::print_json(strsaga::experiment::config::json_schema())
    }
}

//! Where a path leads.

use std::io;
use std::path::{Component, Path, PathBuf};

const MAX_LINKS: usize = 40;

/// The absolute path with no link and no `..` in it. Its end need not exist.
pub(super) fn follow(path: &Path) -> io::Result<PathBuf> {
    let mut reached = PathBuf::new();
    walk(&mut reached, &std::path::absolute(path)?, &mut 0)?;
    Ok(reached)
}

fn walk(reached: &mut PathBuf, path: &Path, links: &mut usize) -> io::Result<()> {
    for part in path.components() {
        match part {
            Component::CurDir => {}
            Component::ParentDir => drop(reached.pop()),
            _ => reached.push(part),
        }
        if let Ok(target) = reached.read_link() {
            *links += 1;
            if *links > MAX_LINKS {
                return Err(io::Error::other("its links form a loop"));
            }
            reached.pop();
            walk(reached, &target, links)?;
        }
    }
    Ok(())
}

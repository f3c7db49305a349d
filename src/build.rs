//! Cargo's build script. It digests the source, so that results can say which code made them.

use std::path::Path;
use std::{fs, io};

use xxhash_rust::xxh3::Xxh3;

fn main() -> io::Result<()> {
    let mut digest = Xxh3::new();
    for path in ["src", "Cargo.lock"].map(Path::new).into_iter().filter(|path| path.exists()) {
        println!("cargo::rerun-if-changed={}", path.display());
        add(path, &mut digest)?;
    }
    println!("cargo::rustc-env=STRSAGA_SOURCE={:016x}", digest.digest());
    Ok(())
}

/// Neither times, line ends nor an editor's stray files count, so all checkouts agree.
fn add(path: &Path, digest: &mut Xxh3) -> io::Result<()> {
    if path.is_dir() {
        let mut paths =
            fs::read_dir(path)?.map(|it| Ok(it?.path())).collect::<io::Result<Vec<_>>>()?;
        paths.sort();
        return paths.iter().try_for_each(|path| add(path, digest));
    }
    if path.is_file() && path.extension().is_some_and(|ending| ending == "rs" || ending == "lock") {
        digest.update(fs::read_to_string(path)?.replace("\r\n", "\n").as_bytes());
    }
    Ok(())
}

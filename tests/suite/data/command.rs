//! `strsaga data`, through the binary.

use std::fs;
use std::path::Path;

use assert_cmd::Command;
use predicates::prelude::*;
use predicates::str::contains;

use super::download::{respond, serve};
use super::*;

use crate::workspace::BINARY;

/// Works in `home`, which also holds its data and cache, and downloads nothing.
fn strsaga_data(home: &Path, arguments: &str) -> Command {
    let mut command = Command::new(BINARY);
    command.env_clear().current_dir(home).arg("data").args(arguments.split(' '));
    command.env("HOME", home).env("STRSAGA_DATA", home).env("STRSAGA_OFFLINE", "1");
    command
}

#[test]
fn info_describes_standard_input() {
    let home = tempfile::tempdir().unwrap();
    let text = "2 1:3 8:4\n1 8:1\n2\n";
    for bytes in [text.into(), archives::zip(&[("rows", text.as_bytes())])] {
        strsaga_data(home.path(), "info -").write_stdin(bytes).assert().success().stdout(contains(
            "rows       3\nfeatures   2\nnonzeros   3\nper row    0 to 2, mean 1\n\
             row norms  0 to 5, mean 2\nlabels     1 (1 row), 2 (2 rows)\n",
        ));
    }
    let mut ratings = strsaga_data(home.path(), "info - --ratings");
    ratings.write_stdin("a,x,1\nb,x,1\n").assert().stdout(contains("users      2\nitems      1\n"));
    let mut bad = strsaga_data(home.path(), "info -");
    bad.write_stdin("1 1:1\n1 x").assert().code(2).stderr(contains("standard input, line 2"));
}

#[test]
fn info_says_how_each_column_was_taken() {
    let home = tempfile::tempdir().unwrap();
    let text = "id,when,age,city,zip,n,bought\n\
                a,2024-01-31,31,Oslo,1,2,yes\nb,2024-01-02,,Rome,2,1,no\nc,2024-01-03,40,,1,1,no\n";
    let options = "info - --ignore id --time when --categorical zip --weight 6 --positive no";
    strsaga_data(home.path(), options).write_stdin(text).assert().success().stdout(
        contains(
            "format     CSV\nlabel      bought\nnumeric    age\ncategories city (2), zip (2)\n\
             weight     n\ntime       when\nignored    id\nmissing    2 values: age (1), city (1)\n",
        )
        .and(contains("\"no\" → +1, \"yes\" → −1"))
        .and(contains("2024-01-02T00:00:00Z to 2024-01-31T00:00:00Z")),
    );
}

#[test]
fn generate_writes_a_new_file_and_never_replaces_one() {
    let home = tempfile::tempdir().unwrap();
    let generate = "generate --rows 30 --features 50 --nonzeros 7";
    let expected: String = synthetic::blueprint(30).lines().collect();
    strsaga_data(home.path(), generate).assert().success().stdout(expected.clone());
    strsaga_data(home.path(), &format!("{generate} --out rows")).assert().success();
    strsaga_data(home.path(), "generate --out rows").assert().code(2).stderr(contains("exists"));
    assert_eq!(fs::read_to_string(home.path().join("rows")).unwrap(), expected);
    let too_dense = strsaga_data(home.path(), "generate --features 3 --nonzeros 4").assert();
    too_dense.code(2).stderr(contains("--nonzeros"));
}

#[test]
fn a_named_data_set_is_fetched_from_a_mirror_and_then_found() {
    let home = tempfile::tempdir().unwrap();
    let (mirror, _) = serve(|path, stream| {
        assert_eq!(path, "/rcv1_train.binary.bz2");
        let body = "1 1:1\n-1 2:1\n".repeat(20_242 / 2);
        respond(stream, "200 OK", body.len(), &body);
    });
    let is_here = || predicates::str::is_match("rcv1 .* here").unwrap();
    strsaga_data(home.path(), "list").assert().success().stdout(is_here().not());
    let mut fetch = strsaga_data(home.path(), "fetch rcv1");
    fetch.env("STRSAGA_MIRROR", mirror).env_remove("STRSAGA_OFFLINE");
    fetch.assert().success().stdout(contains("rcv1_train.binary.bz2")).stderr(contains("Lewis"));
    strsaga_data(home.path(), "list").assert().stdout(is_here());
    strsaga_data(home.path(), "info rcv1").assert().success().stdout(contains("20242"));
}

#[test]
fn a_wrong_name_or_a_wrong_copy_is_refused() {
    let home = tempfile::tempdir().unwrap();
    strsaga_data(home.path(), "fetch a9").assert().code(2).stderr(contains("a9a, a9a.t"));
    fs::write(home.path().join("real-sim.bz2"), "1 1:1\n").unwrap();
    strsaga_data(home.path(), "info real-sim").assert().code(2).stderr(contains("has 72309"));
    let census = Request::new(Source::Named(data::SYNTHETIC_CENSUS.into()), RATINGS);
    assert_refused(load(&census), None, &["no ratings"]);
}

#[test]
#[cfg(target_os = "linux")]
fn endless_input_is_refused_under_a_memory_limit() {
    let feeds = [
        ("yes '1 1:1 2:1 3:1 4:1'", "", "memory"),
        ("yes 1", "", "memory"),
        ("seq -f '1 %.0f:1' 5000000 900000000", "", "memory"),
        ("seq -f '%.0f,x,1' 900000000", "--ratings", "memory"),
        ("seq -f 'c%.0f,1' 900000000", "--categorical 1", "memory"),
        ("yes 1 | tr -d '\\n'", "", "64 MiB"),
    ];
    for (feed, option, mention) in feeds {
        let script = format!("{feed} | (ulimit -v 300000; exec \"$0\" data info - {option})");
        let mut shell = Command::new("sh");
        shell.args(["-c", &script, BINARY]).env("RAYON_NUM_THREADS", "1");
        shell.assert().code(2).stderr(contains(mention));
    }
}

#[test]
fn a_socks_proxy_is_not_bypassed() {
    let home = tempfile::tempdir().unwrap();
    let (mirror, direct) = serve(|_, stream| respond(stream, "404 Not Found", 0, ""));
    let proxy = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let address = format!("socks5://{}", proxy.local_addr().unwrap());
    let (sender, greetings) = std::sync::mpsc::channel();
    std::thread::spawn(move || {
        let (mut stream, mut version) = (proxy.accept().unwrap().0, [0]);
        std::io::Read::read_exact(&mut stream, &mut version).unwrap();
        sender.send(version).unwrap();
    });
    let mut fetch = strsaga_data(home.path(), "fetch rcv1");
    fetch.env("STRSAGA_MIRROR", mirror).env("ALL_PROXY", address).env_remove("STRSAGA_OFFLINE");
    fetch.assert().code(2);
    assert_eq!(greetings.try_recv(), Ok([5]));
    assert_eq!(direct.load(std::sync::atomic::Ordering::SeqCst), 0);
}

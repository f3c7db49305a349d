//! Downloads, from a server on loopback that each test starts.

use std::fs;
use std::io::{BufRead, BufReader};
use std::net::{TcpListener, TcpStream};
use std::path::PathBuf;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::Duration;

use sha2::{Digest, Sha256};
use strsaga::data::catalogue::{self, Entry, Store};
use tempfile::TempDir;

use super::*;

const BODY: &str = "+1 1:1\n-1 2:1\n+1 3:1\n";

/// Answers each request with `answer(path, stream)`. Returns its address and a count of requests.
pub fn serve(answer: impl Fn(&str, &mut TcpStream) + Send + 'static) -> (String, Arc<AtomicUsize>) {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = format!("http://{}", listener.local_addr().unwrap());
    let requests = Arc::new(AtomicUsize::new(0));
    let counter = requests.clone();
    thread::spawn(move || {
        for mut stream in listener.incoming().map(Result::unwrap) {
            let lines = BufReader::new(&stream).lines().map(Result::unwrap);
            let head: Vec<String> = lines.take_while(|line| !line.is_empty()).collect();
            counter.fetch_add(1, Ordering::SeqCst);
            answer(head[0].split(' ').nth(1).unwrap(), &mut stream);
        }
    });
    (address, requests)
}

pub fn respond(stream: &mut TcpStream, status: &str, length: usize, body: &str) {
    let head = format!("HTTP/1.1 {status}\r\nContent-Length: {length}\r\nConnection: close");
    stream.write_all(format!("{head}\r\n\r\n{body}").as_bytes()).unwrap();
}

fn site(path: &str, stream: &mut TcpStream) {
    match path {
        "/good/set" => respond(stream, "200 OK", BODY.len(), BODY),
        "/slow/set" => {
            thread::sleep(Duration::from_millis(100));
            site("/good/set", stream);
        }
        "/moved/set" => respond(stream, "302 Found\r\nLocation: /good/set", 0, ""),
        "/cut/set" => respond(stream, "200 OK", BODY.len(), &BODY[..14]),
        "/short/set" => respond(stream, "200 OK", 14, &BODY[..14]),
        "/login/set" => respond(stream, "200 OK", 6, "<html>"),
        "/stalled/set" => {
            respond(stream, "200 OK", BODY.len(), &BODY[..7]);
            // Until the client hangs up.
            let _ = stream.peek(&mut [0]);
        }
        _ => respond(stream, "404 Not Found", 0, ""),
    }
}

struct Setup {
    cache: TempDir,
    store: Store,
    entry: Entry,
    requests: Arc<AtomicUsize>,
}

impl Setup {
    fn new(folder: &str, with_checksum: bool) -> Self {
        let (address, requests) = serve(site);
        let cache = tempfile::tempdir().unwrap();
        let store = Store {
            own_folder: None,
            cache: cache.path().into(),
            mirror: None,
            offline: false,
            patience: Duration::from_millis(if folder == "stalled" { 300 } else { 30_000 }),
        };
        let entry = Entry {
            name: "tiny".into(),
            url: format!("{address}/{folder}/set"),
            sha256: with_checksum.then(|| hex::encode(Sha256::digest(BODY))),
            rows: 3,
            ..Entry::default()
        };
        Self { cache, store, entry, requests }
    }

    fn fetch(&self) -> Result<PathBuf, DataError> {
        self.store.fetch(&self.entry, &|_, _| {})
    }

    fn files(&self) -> usize {
        fs::read_dir(&self.cache).unwrap().count()
    }

    fn requests(&self) -> usize {
        self.requests.load(Ordering::SeqCst)
    }
}

#[test]
fn a_file_is_downloaded_once_with_progress() {
    for (folder, with_checksum, requests) in
        [("good", true, 1), ("good", false, 1), ("moved", true, 2)]
    {
        let setup = Setup::new(folder, with_checksum);
        let last = Mutex::new(None);
        let path = setup
            .store
            .fetch(&setup.entry, &|done, total| *last.lock().unwrap() = Some((done, total)));
        assert_eq!(fs::read_to_string(path.unwrap()).unwrap(), BODY);
        assert_eq!(last.into_inner().unwrap(), Some((21, Some(21))));
        setup.fetch().unwrap();
        assert_eq!((setup.requests(), setup.files()), (requests, 1));
    }
}

#[test]
fn a_failed_download_leaves_nothing_and_says_where_to_put_the_file() {
    let cases = [
        ("cut", false, "broke off"),
        ("short", true, "checksum"),
        ("short", false, "2 rows and should have 3"),
        ("login", false, "<html>"),
        ("absent", true, "404"),
        ("stalled", true, "timeout"),
    ];
    for (folder, with_checksum, cause) in cases {
        let setup = Setup::new(folder, with_checksum);
        let message = setup.fetch().unwrap_err().to_string();
        let target = setup.cache.path().join("set").display().to_string();
        for mention in [cause, &setup.entry.url, &target, "STRSAGA_DATA"] {
            assert!(message.contains(mention), "{mention:?} is not in: {message}");
        }
        assert_eq!(setup.files(), 0, "{folder}");
    }
}

#[test]
fn two_fetches_at_once_share_one_download() {
    let setup = Setup::new("slow", true);
    thread::scope(|scope| {
        for _ in 0..2 {
            scope.spawn(|| assert_eq!(fs::read_to_string(setup.fetch().unwrap()).unwrap(), BODY));
        }
    });
    assert_eq!((setup.requests(), setup.files()), (1, 1));
}

#[test]
fn a_file_placed_by_hand_needs_no_network() {
    let mut setup = Setup::new("good", true);
    setup.store.offline = true;
    assert!(setup.fetch().unwrap_err().to_string().contains("STRSAGA_OFFLINE"));
    let own = tempfile::tempdir().unwrap();
    setup.store.own_folder = Some(own.path().into());
    setup.entry.unpacked = Some("inner/set.txt".into());
    assert!(setup.fetch().unwrap_err().to_string().contains("set or inner/set.txt or set.txt"));
    fs::create_dir(own.path().join("inner")).unwrap();
    for name in ["set.txt", "inner/set.txt", "set"] {
        fs::write(own.path().join(name), BODY).unwrap();
        assert_eq!(setup.fetch().unwrap(), own.path().join(name));
    }
    assert_eq!(setup.requests(), 0);
}

#[test]
fn the_catalogue_is_well_formed() {
    let names = data::names();
    assert_eq!(names.iter().collect::<std::collections::HashSet<_>>().len(), names.len());
    assert!(names.contains(&"rcv1"));
    for entry in catalogue::entries() {
        assert!(entry.url.starts_with("https://"), "{}", entry.name);
        assert!(entry.sha256.iter().all(|sum| hex::decode(sum).unwrap().len() == 32));
        assert_eq!(entry.ratings, entry.features.is_none());
    }
}

#[test]
fn a_busy_server_is_asked_again_but_not_for_ever() {
    for (refusals, requests) in [(2, 3), (usize::MAX, 5)] {
        let (mut setup, asked) = (Setup::new("good", true), AtomicUsize::new(0));
        let (address, counter) = serve(move |path, stream| {
            if asked.fetch_add(1, Ordering::SeqCst) < refusals {
                return respond(stream, "503 Service Unavailable", 0, "");
            }
            site(path, stream);
        });
        (setup.store.mirror, setup.store.patience) =
            (Some(format!("{address}/good")), Duration::from_secs(3));
        assert_eq!(setup.fetch().is_ok(), refusals == 2);
        assert_eq!(counter.load(Ordering::SeqCst), requests);
    }
}

use std::io::Cursor;

use super::*;

type Pack = fn(&[u8]) -> Vec<u8>;

const STREAMS: [(&str, Pack); 4] = [("gz", gz), ("bz2", bz2), ("xz", xz), ("zstd", zst)];

fn gz(text: &[u8]) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    encoder.write_all(text).unwrap();
    encoder.finish().unwrap()
}

fn bz2(text: &[u8]) -> Vec<u8> {
    let mut encoder = bzip2::write::BzEncoder::new(Vec::new(), bzip2::Compression::fast());
    encoder.write_all(text).unwrap();
    encoder.finish().unwrap()
}

fn xz(text: &[u8]) -> Vec<u8> {
    let options = lzma_rust2::XzOptions::with_preset(0);
    let mut encoder = lzma_rust2::XzWriter::new(Vec::new(), options).unwrap();
    encoder.write_all(text).unwrap();
    encoder.finish().unwrap()
}

fn zst(text: &[u8]) -> Vec<u8> {
    let mut encoder = zstd::Encoder::new(Vec::new(), 1).unwrap();
    encoder.include_checksum(true).unwrap();
    encoder.write_all(text).unwrap();
    encoder.finish().unwrap()
}

pub fn zip(members: &[(&str, &[u8])]) -> Vec<u8> {
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in members {
        archive.start_file(*name, zip::write::SimpleFileOptions::default()).unwrap();
        archive.write_all(bytes).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

fn text(rows: u64) -> Vec<u8> {
    synthetic::blueprint(rows).lines().collect::<String>().into()
}

#[test]
fn every_stream_of_every_format_is_read() {
    let text = text(4000);
    let expected = read(&text, CLASSES).unwrap().rows().clone();
    let (first, second) = text.split_at(text.len() / 3);
    for (format, pack) in STREAMS {
        let bytes = [pack(first), pack(b""), pack(second)].concat();
        for threads in [1, 3] {
            let dataset = on_threads(threads, || read(&bytes, CLASSES)).unwrap();
            assert!(dataset.rows().clone() == expected, "{format} on {threads} threads");
        }
    }
}

#[test]
fn an_archive_that_is_cut_or_damaged_never_gives_other_rows() {
    let text = text(6);
    let expected = read(&text, VALUES).unwrap().rows().clone();
    let zipped: (&str, Pack) = ("zip", |text| zip(&[("rows", text)]));
    for (format, pack) in STREAMS.into_iter().chain([zipped]) {
        let whole = pack(&text);
        for place in 0..whole.len() {
            assert!(read(&whole[..place], VALUES).is_err(), "{format} cut at {place}");
            if format != "zip" && place > 0 {
                let second_cut = [&whole[..], &whole[..place]].concat();
                assert!(read(second_cut, VALUES).is_err(), "{format}, second cut at {place}");
            }
            let mut damaged = whole.clone();
            damaged[place] ^= 4;
            if let Ok(dataset) = read(damaged, VALUES) {
                assert!(dataset.rows().clone() == expected, "{format} damaged at {place}");
            }
        }
        assert_refused(read(&whole[..whole.len() / 2], VALUES), None, &["cut short"]);
    }
}

#[test]
fn the_data_is_found_in_a_zip_archive() {
    let text = text(20);
    let expected = read(&text, CLASSES).unwrap().rows().clone();
    let with_paperwork = zip(&[
        ("set/README.md", b"About"),
        ("__MACOSX/set/._rows.svm", b"\0"),
        ("set/rows.svm", &text),
        ("set/LICENSE", b"Terms"),
    ]);
    for archive in [gz(&with_paperwork), with_paperwork, zip(&[("rows.gz", &gz(&text))])] {
        assert_eq!(read(archive, CLASSES).unwrap().rows().clone(), expected);
    }
    for name in ["ml/u.data", "ml/ratings.dat", "ml/ratings.csv"] {
        let archive =
            zip(&[("ml/movies.csv", b"1,Heat"), (name, b"1,1,4"), ("ml/u1.base", b"1,1,2")]);
        assert_eq!(plain(&read(archive, RATINGS).unwrap())[0].0, 4.0);
    }
    let two = zip(&[("train", &text), ("test", &text)]);
    assert_refused(read(two, CLASSES), None, &["\"train\", \"test\"", "Unpack"]);
}

#[test]
fn padding_and_long_windows_are_not_damage() {
    let text = text(50);
    let mut long = zstd::Encoder::new(Vec::new(), 1).unwrap();
    long.window_log(28).unwrap();
    long.write_all(&text).unwrap();
    let (first, second) = text.split_at(100);
    let padded = |pack: Pack| [pack(first), vec![0; 3], pack(second), vec![0; 70_000]].concat();
    for bytes in [long.finish().unwrap(), padded(gz), padded(bz2)] {
        assert_eq!(plain(&read(bytes, CLASSES).unwrap()), plain(&read(&text, CLASSES).unwrap()));
    }
}

#[test]
fn a_zip_archive_that_cannot_be_read_names_the_cause() {
    // The flags and the method stand 8 and 10 bytes into the directory's entry.
    for (place, byte, cause) in [(8, 1, "password"), (10, 12, "bzip2"), (10, 14, "LZMA")] {
        let mut archive = zip(&[("rows", &text(5))]);
        let entry = archive.windows(4).position(|bytes| bytes == b"PK\x01\x02").unwrap();
        archive[entry + place] = byte;
        assert_refused(read(archive, CLASSES), None, &[cause, "Unpack it"]);
    }
}

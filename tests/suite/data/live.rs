use std::io::{self, Read};

use strsaga::data::{Label, RowReader};

/// Gives its pieces one read at a time. A read past them stands for waiting on a silent pipe.
pub struct Pipe(pub std::vec::IntoIter<&'static str>);

impl Read for Pipe {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let piece = self.0.as_mut_slice().first_mut().expect("the reader waited for more");
        let count = piece.as_bytes().read(buffer)?;
        *piece = &piece[count..];
        if piece.is_empty() {
            self.0.next();
        }
        Ok(count)
    }
}

#[test]
fn a_row_is_given_as_soon_as_its_line_is_complete() {
    let pieces = vec!["1 9:", "2 4:1\r", "\n-1 x\n# note\n", "0 5:0.5\r", "\n", "\n", "7\n"];
    let mut reader = RowReader::new("pipe", Pipe(pieces.into_iter())).unwrap();
    assert_eq!(reader.next_row().unwrap().unwrap().entries, [(4, 1.0), (9, 2.0)]);
    assert!(reader.is_drained());
    assert_eq!(reader.next_row().unwrap_err().line, Some(2));
    assert!(reader.is_drained(), "only a comment is left");
    assert_eq!(reader.next_row().unwrap().unwrap().entries, [(5, 0.5)]);
    assert_eq!(reader.line(), 4);
    assert_eq!(reader.next_row().unwrap().unwrap().label, Some(Label::Number(7.0)));
    assert_eq!(reader.line(), 6);
}

#[test]
fn a_line_past_the_limit_is_refused_and_can_be_skipped() {
    let padded =
        |length: u64| (&b"2"[..]).chain(io::repeat(b' ').take(length - 1)).chain(&b"\n"[..]);
    let text = padded(64 << 20).chain(padded((64 << 20) + 1)).chain(&b"3 1:1"[..]);
    let mut reader = RowReader::new("long", text).unwrap();
    assert_eq!(reader.next_row().unwrap().unwrap().label, Some(Label::Number(2.0)));
    let message = reader.next_row().unwrap_err().to_string();
    assert!(message.contains("line 2") && message.contains("64 MiB"), "{message}");
    assert_eq!(reader.next_row().unwrap().unwrap().label, Some(Label::Number(3.0)));
    assert_eq!(reader.line(), 3);
    assert_eq!(reader.next_row().unwrap(), None);
}

#[test]
fn rows_to_predict_need_no_label_and_may_have_a_name() {
    let text = "3:1 11:2\nreq42 3:1 11:2\n? 3:1 11:2\n007 3:1 11:2\n 11:2 3:1\nqid:4 3:1 11:2\n";
    let mut reader = RowReader::new("rows", text.as_bytes()).unwrap().unlabelled();
    for name in [None, Some("req42"), Some("?"), Some("007"), None, Some("qid:4")] {
        let row = reader.next_row().unwrap().unwrap();
        assert_eq!((row.name, row.entries), (name, &[(3, 1.0), (11, 2.0)][..]));
        assert_eq!(row.label, (name == Some("007")).then_some(Label::Number(7.0)));
    }
    let mut reader = RowReader::new("rows", &b"1:0.5 2:3\n"[..]).unwrap().unlabelled();
    assert_eq!(reader.next_row().unwrap().unwrap().entries, [(1, 0.5), (2, 3.0)]);
    let mut reader = RowReader::new("rows", &b"1:0 2:3\n-1:2 2:4\n"[..]).unwrap().unlabelled();
    assert_eq!(reader.next_row().unwrap().unwrap().entries, [(2, 3.0)]);
}

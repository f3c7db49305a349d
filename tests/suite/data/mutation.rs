//! Valid files of every format, changed at random.

use rand::RngExt;
use rand::seq::IndexedRandom;
use strsaga::random::Seed;

use super::invariants::{check_ratings, check_rows};
use super::*;

const SAMPLES: [&str; 6] = [
    "+1:0.5 1:1 7:2.5e-3 # note\n-1 qid:3 cost:2 2:1\n1\n",
    "Sales\nwhen,amount,city,y\n2024-01-31,1.5,\"a,\n\"\"b\",1\n2024-02-01,,oslo,0\n2024-02-01,2,NA,0\n",
    "31/01/2024 10:30;1,5;true;1\r\n01/02/2024;1.234,5;false;0\r\n",
    "@relation r\n@attribute a real\n@attribute 'b c' {x,'y z'}\n@attribute y real\n@data\n\
     1,'y z',0,{2}\n{0 2, 2 1}\n3,?,1\n",
    "{\"t\":1,\"a\":{\"b\":[1,null]},\"c\":\"\\u00e9\",\"y\":1}\n{\"y\":0,\"t\":2,\"d\":true}\n",
    "userId,movieId,rating,timestamp\n1,7,4.5,964982703\n2,7,3,964982704\n",
];
const PIECES: &str =
    ",|;|\t| |\n|\r|\"|'|\\|:|::|{|}|[|]|#|%|?|.|-|0|9|e|x|1e150|NA|\u{feff}|é|\"\"";

#[test]
fn no_change_breaks_a_parser_or_makes_its_two_readers_differ() {
    let random = &mut Seed::new(1, 0).generator("mutation");
    let pieces = Vec::from_iter(PIECES.split('|'));
    for sample in SAMPLES {
        let mut valid = 0;
        for round in 0..400 {
            let mut bytes = sample.as_bytes().to_vec();
            for _ in 0..round % 4 {
                let start = random.random_range(0..bytes.len());
                let end = bytes.len().min(start + random.random_range(0..4));
                let piece = pieces.choose(random).filter(|_| random.random_bool(0.8));
                bytes.splice(start..end, piece.unwrap_or(&"").bytes());
            }
            let file = file(&bytes);
            let check = || check_ratings(file.path()) | check_rows(file.path());
            let checked = std::panic::catch_unwind(check);
            valid += usize::from(checked.unwrap_or_else(|_| panic!("{}", bytes.escape_ascii())));
        }
        assert!((110..400).contains(&valid), "{valid} are valid: {sample}");
    }
}

//! Keeps the tables of docs/algorithms.md equal to the declarations.

use super::{Ability, Kind, Setting, built_in};

fn assert_table(header: &str, rows: impl Iterator<Item = String>) {
    let page = include_str!("../../docs/algorithms.md").lines();
    let table = page.skip_while(|line| *line != header).skip(2);
    let table: Vec<_> = table.take_while(|line| line.starts_with('|')).collect();
    let rows: Vec<_> = rows.collect();
    assert!(table == rows, "the rows under `{header}` should be:\n{}\n", rows.join("\n"));
}

#[test]
fn the_docs_list_every_kind() {
    let row = |kind: &Kind| {
        let [factorizes, window, train] =
            [kind.factorizes(), kind.can(Ability::KeepWindow), kind.can(Ability::Train)]
                .map(|can| if can { "yes" } else { "no" });
        format!("| `{}` | {} | {factorizes} | {window} | {train} |", kind.name(), kind.about)
    };
    let header = "| `kind` | what it is | factorization | `window` | `train` |";
    assert_table(header, built_in().iter().map(row));
}

#[test]
fn the_docs_list_every_setting() {
    let row = |kind: &Kind, Setting { name, about, form, usual, tuned, .. }: &Setting| {
        let default = match usual {
            None => "auto".into(),
            Some(usual) if *tuned => format!("auto, from {usual}"),
            Some(usual) => usual.to_string(),
        };
        format!("| `{}` | `{name}` | {default} | {form} | {about} |", kind.name())
    };
    let rows = built_in().iter().flat_map(|kind| kind.settings().iter().map(|it| row(kind, it)));
    assert_table("| `kind` | setting | default | values | meaning |", rows);
}

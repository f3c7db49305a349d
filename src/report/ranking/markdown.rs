//! A ranking in Markdown.

use unicode_width::UnicodeWidthStr;

use super::sheet::{Amount, Cell, Number, Sheet};
use crate::report::score_text::MISSING;
use crate::text::in_markup;

pub(super) fn table(sheet: &Sheet) -> String {
    let head: Vec<_> = sheet.headings.iter().chain(&sheet.columns).map(|it| escape(it)).collect();
    let row = |(stub, cells): &(Vec<String>, Vec<Cell>)| -> Vec<String> {
        stub.iter().map(|it| escape(it)).chain(cells.iter().map(cell)).collect()
    };
    let body: Vec<_> = sheet.rows.iter().map(row).collect();
    let width = |column: usize| {
        body.iter().chain([&head]).map(|row| row[column].width()).fold(3, usize::max)
    };
    let widths: Vec<_> = (0..head.len()).map(width).collect();
    let rule: Vec<_> = widths.iter().map(|&width| "-".repeat(width)).collect();
    let line = |row: &Vec<String>| {
        let padded = |(text, width): (&String, &usize)| {
            format!("| {text}{} ", " ".repeat(width - text.width()))
        };
        row.iter().zip(&widths).map(padded).collect::<String>() + "|\n"
    };
    let lines: String = [&head, &rule].into_iter().chain(&body).map(line).collect();
    format!("{lines}\n{}\n", escape(&sheet.notes.join(" ")))
}

fn cell(cell: &Cell) -> String {
    let Some(score) = &cell.score else { return MISSING.into() };
    let score = amount(score, if cell.bold { ["**"; 2] } else { [""; 2] });
    let ratio = cell.ratio.as_ref().map(|ratio| format!("; {}", amount(ratio, ["", "×"])));
    score + &ratio.unwrap_or_default()
}

/// With marks before and after its value.
fn amount(amount: &Amount, [before, after]: [&str; 2]) -> String {
    match amount {
        Amount::Words(words) => format!("{before}{words}{after}"),
        Amount::Number(Number { relation, digits, interval, exponent, is_percentage }) => {
            let percent = if *is_percentage { "%" } else { "" };
            let whole = |digits: &String| match (exponent, digits.split_once('e')) {
                (None, _) => format!("{digits}{percent}"),
                (Some(power), None) => format!("{digits}e{power}{percent}"),
                (Some(power), Some((digits, own))) => {
                    format!("{digits}e{}{percent}", power + own.parse().unwrap_or(0))
                }
            };
            let interval =
                interval.as_ref().map(|it| format!(" ({})", it.each_ref().map(whole).join("–")));
            format!("{before}{relation}{}{after}{}", whole(digits), interval.unwrap_or_default())
        }
    }
}

fn escape(text: &str) -> String {
    let mut escaped = String::new();
    for character in in_markup(text).chars() {
        if "\\|*_`[]~$".contains(character) {
            escaped.push('\\');
        }
        escaped.push(character);
    }
    escaped
}

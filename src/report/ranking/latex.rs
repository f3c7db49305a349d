//! A ranking in LaTeX, which needs no package but booktabs.

use super::sheet::{Amount, Cell, Number, Sheet};
use crate::text::printable;

/// Characters that pdfLaTeX cannot set as they are, with their commands in mathematics.
const SYMBOLS: &str = r"α\alpha β\beta γ\gamma δ\delta ε\varepsilon ζ\zeta η\eta θ\theta ι\iota
    κ\kappa λ\lambda μ\mu µ\mu ν\nu ξ\xi π\pi ρ\rho σ\sigma τ\tau υ\upsilon φ\varphi χ\chi ψ\psi
    ω\omega Γ\Gamma Δ\Delta Θ\Theta Λ\Lambda Ξ\Xi Π\Pi Σ\Sigma Φ\Phi Ψ\Psi Ω\Omega ×\times ≤\leq
    ≥\geq ≈\approx ≠\neq ±\pm ∞\infty √\surd →\to ∇\nabla ℓ\ell −- << >> || ⁰^0 ¹^1 ²^2 ³^3 ⁴^4 ⁵^5
    ⁶^6 ⁷^7 ⁸^8 ⁹^9 ⁻^- ⁺^+ ᴰ^D ₀_0 ₁_1 ₂_2 ₃_3 ₄_4 ₅_5 ₆_6 ₇_7 ₈_8 ₉_9";

/// A cell takes up to three lines, which keeps the columns narrow.
pub(super) fn table(sheet: &Sheet) -> String {
    let line = |cells: Vec<String>| format!("{} \\\\\n", cells.join(" & "));
    let rows = sheet.rows.iter().enumerate().map(|(index, (stub, cells))| {
        // The first column names a group of rows once.
        let repeats = index > 0 && stub.len() > 1 && sheet.rows[index - 1].0[0] == stub[0];
        let mut stub: Vec<_> = stub.iter().map(|text| escape(text)).collect();
        if repeats {
            stub[0].clear();
        }
        let cells: Vec<_> = cells.iter().map(lines).collect();
        let levels = (0..3).filter(|&level| cells.iter().any(|cell| !cell[level].is_empty()));
        let level = |level: usize| {
            let stub = stub.iter_mut().map(std::mem::take);
            line(stub.chain(cells.iter().map(|cell| cell[level].clone())).collect())
        };
        levels.map(level).collect::<String>()
    });
    let notes: String = sheet.notes.iter().map(|note| format!("% {}\n", escape(note))).collect();
    format!(
        "{notes}\\begin{{tabular}}{{{}{}}}\n\\toprule\n{}\\midrule\n{}\\bottomrule\n\\end{{tabular}}\n",
        "l".repeat(sheet.headings.len()),
        "c".repeat(sheet.columns.len()),
        line(sheet.headings.iter().chain(&sheet.columns).map(|it| escape(it)).collect()),
        Vec::from_iter(rows).join("\\addlinespace\n"),
    )
}

/// The score, its interval, and the ratio with its own.
fn lines(cell: &Cell) -> [String; 3] {
    let small = |text: String| format!("{{\\scriptsize {text}}}");
    let Some(score) = &cell.score else { return ["--".into(), String::new(), String::new()] };
    let ratio = cell.ratio.as_ref().map(|ratio| {
        let interval = interval(ratio).map(|it| format!(" {it}"));
        small(format!("{}\\(\\times\\){}", value(ratio), interval.unwrap_or_default()))
    });
    let shown =
        if cell.bold { format!("\\textbf{{\\boldmath {}}}", value(score)) } else { value(score) };
    [shown, interval(score).map(small).unwrap_or_default(), ratio.unwrap_or_default()]
}

fn value(amount: &Amount) -> String {
    match amount {
        Amount::Words(words) => escape(words),
        Amount::Number(number) => {
            format!("{}${}{}$", escape(number.relation), number.digits, unit(number))
        }
    }
}

fn interval(amount: &Amount) -> Option<String> {
    let Amount::Number(number) = amount else { return None };
    let end = |text: &String| match text.split_once('e') {
        Some((digits, power)) => format!("{digits}{{\\cdot}}10^{{{power}}}"),
        None => text.clone(),
    };
    Some(format!(
        "$[{}]{}$",
        number.interval.as_ref()?.each_ref().map(end).join(", "),
        unit(number)
    ))
}

fn unit(number: &Number) -> String {
    let power = number.exponent.map(|power| format!("{{\\cdot}}10^{{{power}}}"));
    power.unwrap_or_default() + if number.is_percentage { "\\%" } else { "" }
}

fn escape(text: &str) -> String {
    let mut escaped = String::new();
    for character in printable(text).chars() {
        let symbol = SYMBOLS.split_whitespace().find_map(|it| it.strip_prefix(character));
        match (character, symbol) {
            (_, Some(command)) => escaped.push_str(&format!("\\({command}\\)")),
            ('&' | '%' | '$' | '#' | '_' | '{' | '}', _) => escaped.extend(['\\', character]),
            ('\\', _) => escaped.push_str("\\textbackslash{}"),
            ('~', _) => escaped.push_str("\\textasciitilde{}"),
            ('^', _) => escaped.push_str("\\textasciicircum{}"),
            // After the end of a row these would be read as its options.
            ('[' | '*', _) => escaped.extend(['{', character, '}']),
            // These would join with the character before them.
            ('-' | '`' | '\'', _) if escaped.ends_with(['-', '`', '\'', '!', '?']) => {
                escaped.extend(['{', '}', character]);
            }
            _ => escaped.push(character),
        }
    }
    escaped
}

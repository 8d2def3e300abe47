//! Writes the saved figures into `docs/benchmarks.md` and draws `docs/speed.svg`.
//!
//! Cargo runs benchmarks in the order of their names, so this one is last.

mod support;

use std::fmt::Write;
use std::fs;
use support::{Report, Row};

/// The figures follow this heading, up to the end of the page.
const HEADING: &str = "## Figures\n";

/// The rows that are speed-ups, or those that are costs.
fn table(rows: &[Row], is_speedup: bool, ratio_heading: &str) -> String {
    let head =
        format!("| | Ours | Against | Theirs | {ratio_heading} |\n{}|\n", "| --- ".repeat(5));
    let line = |row: &Row| {
        let [ours, theirs] = [row.ours, row.peer].map(|value| row.amount(value));
        format!("| {} | {ours} | {} | {theirs} | {} |\n", row.name, row.peer_name, row.figure())
    };
    let shown = rows.iter().filter(|row| row.is_headline && row.speedup == is_speedup);
    head + &shown.map(line).collect::<String>()
}

/// The most that any job's time and heap grow.
fn growth(rows: &[Row]) -> String {
    let [time, heap] = ["Time", "Heap"].map(|what| {
        let own =
            rows.iter().filter(|row| row.peer_name == "a tenth" && row.name.starts_with(what));
        own.map(Row::ratio).max_by(f64::total_cmp).expect("`scaling` and `memory` have run").ceil()
    });
    format!(
        "At ten times the size, no job on any generated shape takes more than {time:.0} times as long, or {heap:.0} times the heap.\n"
    )
}

/// One bar for each speed-up, on a logarithmic scale. It starts at the peer, and points left if we
/// are slower.
fn chart(rows: &[Row]) -> Result<String, std::fmt::Error> {
    const LABELS_END: f64 = 370.0;
    const LEFT: f64 = 530.0;
    const DECADE: f64 = 150.0;
    const STEP: usize = 26;
    let rows: Vec<&Row> = rows.iter().filter(|row| row.speedup && row.is_headline).collect();
    let (width, bottom) = (860, 44 + STEP * rows.len());
    let mut svg = format!(
        r#"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{}" font-family="sans-serif" font-size="13">"#,
        bottom + 28
    );
    writeln!(svg, "\n<rect width=\"100%\" height=\"100%\" fill=\"white\"/>")?;
    writeln!(
        svg,
        r#"<text x="{LEFT}" y="22" font-weight="bold">Times as fast as the peer</text>"#
    )?;
    for times in [0.1, 0.3, 1.0, 3.0, 10.0, 30.0, 100.0] {
        let x = LEFT + DECADE * f64::log10(times);
        writeln!(svg, r##"<path d="M{x:.0} 36V{bottom}" stroke="#ddd"/>"##)?;
        writeln!(
            svg,
            r##"<text x="{x:.0}" y="{}" text-anchor="middle" fill="#666">{times}</text>"##,
            bottom + 18
        )?;
    }
    for (row, top) in rows.iter().zip((44..).step_by(STEP)) {
        let (length, baseline) = (DECADE * row.ratio().log10().max(-1.0), top + 13);
        let label =
            format!("{} ({})", row.name, row.peer_name).replace('&', "&amp;").replace('<', "&lt;");
        writeln!(
            svg,
            r#"<text x="{}" y="{baseline}" text-anchor="end">{label}</text>"#,
            LABELS_END
        )?;
        writeln!(
            svg,
            r##"<rect x="{:.0}" y="{top}" width="{:.0}" height="17" fill="#2f6fb0"/>"##,
            LEFT + length.min(0.0),
            length.abs()
        )?;
        writeln!(
            svg,
            r#"<text x="{:.0}" y="{baseline}">{:.1}</text>"#,
            LEFT + length.max(0.0) + 6.0,
            row.ratio()
        )?;
    }
    Ok(svg + "</svg>\n")
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let rows = Report::saved();
    let page = fs::read_to_string("docs/benchmarks.md")?;
    let (method, _) =
        page.split_once(HEADING).ok_or("docs/benchmarks.md has no heading for the figures")?;
    let figures =
        [table(&rows, true, "Times as fast"), table(&rows, false, "Ratio"), growth(&rows)];
    fs::write("docs/benchmarks.md", format!("{method}{HEADING}\n{}", figures.join("\n")))?;
    Ok(fs::write("docs/speed.svg", chart(&rows)?)?)
}

//! Results: printed as a table, and saved in `target/tmp/bench-results` for the chart.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use serde::{Deserialize, Serialize};

/// One comparison.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Row {
    pub name: String,
    pub ours: f64,
    pub peer: f64,
    pub peer_name: String,
    pub unit: String,
    /// Whether the ratio is peer ÷ ours and should be high, or ours ÷ peer and should be low.
    pub speedup: bool,
    /// The worst acceptable ratio.
    pub required: Option<f64>,
    pub aim: Option<f64>,
    /// For a median, the ratios at the 10th and 90th percentiles.
    pub spread: Option<[f64; 2]>,
    /// Whether the manual shows it.
    pub is_headline: bool,
}

impl Row {
    /// How many times faster we are than the peer. Takes what `race` returns.
    pub fn speedup(name: &str, peer_name: &str, (ours, peer): (Duration, Duration)) -> Self {
        let [ours, peer] = [ours, peer].map(|time| time.as_secs_f64() * 1e3);
        Row { speedup: true, ..Row::cost(name, peer_name, "ms", ours, peer) }
    }

    /// The speed-up on the median module, of those that `race` gave for each. A total would be the
    /// figure of the few modules on which the peer is slowest.
    pub fn median(name: &str, peer_name: &str, times: &[(Duration, Duration)]) -> Self {
        let mut rows: Vec<_> =
            times.iter().map(|&own| Row::speedup(name, peer_name, own)).collect();
        rows.sort_by(|a, b| a.ratio().total_cmp(&b.ratio()));
        let at = |percent: usize| &rows[rows.len() * percent / 100];
        Row { spread: Some([at(10).ratio(), at(90).ratio()]), ..at(50).clone() }
    }

    /// Our cost as a multiple of a baseline: heap to input, size to the peer's, large to small.
    pub fn cost(name: &str, baseline_name: &str, unit: &str, ours: f64, baseline: f64) -> Self {
        Row {
            name: name.to_owned(),
            ours,
            peer: baseline,
            peer_name: baseline_name.to_owned(),
            unit: unit.to_owned(),
            speedup: false,
            required: None,
            aim: None,
            spread: None,
            is_headline: false,
        }
    }

    /// Sets the minimum of a speed-up, or the maximum of a cost.
    pub fn required(self, ratio: f64) -> Self {
        Row { required: Some(ratio), ..self }
    }

    pub fn aim(self, ratio: f64) -> Self {
        Row { aim: Some(ratio), ..self }
    }

    pub fn headline(self) -> Self {
        Row { is_headline: true, ..self }
    }

    pub fn ratio(&self) -> f64 {
        if self.speedup { self.peer / self.ours } else { self.ours / self.peer }
    }

    /// The ratio, with its spread if it has one.
    pub fn figure(&self) -> String {
        let rounded = |ratio: f64| format!("{ratio:.*}", if ratio < 2.0 { 2 } else { 1 });
        match self.spread.map(|ends| ends.map(rounded)) {
            Some([low, high]) => format!("{} ({low} to {high})", rounded(self.ratio())),
            None => rounded(self.ratio()),
        }
    }

    /// The row under [`HEADINGS`].
    fn cells(&self) -> [String; 7] {
        [
            self.name.clone(),
            self.amount(self.ours),
            self.peer_name.clone(),
            self.amount(self.peer),
            self.figure(),
            self.target(self.required),
            self.target(self.aim),
        ]
    }

    fn target(&self, ratio: Option<f64>) -> String {
        let Some(ratio) = ratio else { return String::new() };
        let (sign, met) = if self.speedup {
            ('≥', self.ratio() >= ratio)
        } else {
            ('≤', self.ratio() <= ratio)
        };
        format!("{sign} {ratio} {}", if met { "met" } else { "missed" })
    }

    pub fn amount(&self, value: f64) -> String {
        let decimals = match value {
            _ if value.fract() == 0.0 => 0,
            ..0.1 => 3,
            _ => 2,
        };
        format!("{value:.decimals$} {}", self.unit)
    }
}

const HEADINGS: [&str; 7] = ["", "Ours", "Against", "Theirs", "Ratio", "Required", "Aim"];

/// The rows of one benchmark. They replace those of its last run.
pub struct Report {
    file: PathBuf,
    rows: Vec<Row>,
}

impl Report {
    pub fn new(benchmark: &str) -> Self {
        println!("\n{benchmark}\n");
        print_line(HEADINGS);
        print_line(["---"; 7]);
        fs::create_dir_all(folder()).unwrap();
        Report { file: folder().join(format!("{benchmark}.json")), rows: Vec::new() }
    }

    /// Prints and saves a row.
    pub fn add(&mut self, row: Row) {
        print_line(row.cells().each_ref().map(String::as_str));
        self.rows.push(row);
        fs::write(&self.file, serde_json::to_vec_pretty(&self.rows).unwrap()).unwrap();
    }

    /// The saved rows of every benchmark, in the order of the benchmarks' names.
    pub fn saved() -> Vec<Row> {
        let files = fs::read_dir(folder()).expect("no benchmark has run yet");
        let mut files: Vec<_> = files.map(|file| file.unwrap().path()).collect();
        files.sort();
        let rows = |file| serde_json::from_slice::<Vec<Row>>(&fs::read(file).unwrap()).unwrap();
        files.iter().flat_map(rows).collect()
    }
}

fn folder() -> PathBuf {
    Path::new(env!("CARGO_TARGET_TMPDIR")).join("bench-results")
}

fn print_line([name, ours, against, peer, ratio, required, aim]: [&str; 7]) {
    println!(
        "| {name:48} | {ours:>16} | {against:14} | {peer:>16} | {ratio:>19} | {required:13} | {aim:13} |"
    );
}

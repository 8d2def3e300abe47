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
}

impl Row {
    /// How many times faster we are than the peer. Takes what `race` returns.
    pub fn speedup(name: &str, peer_name: &str, (ours, peer): (Duration, Duration)) -> Self {
        let [ours, peer] = [ours, peer].map(|time| time.as_secs_f64() * 1e3);
        Row { speedup: true, ..Row::cost(name, peer_name, "ms", ours, peer) }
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
        }
    }

    /// Sets the minimum of a speed-up, or the maximum of a cost.
    pub fn required(self, ratio: f64) -> Self {
        Row { required: Some(ratio), ..self }
    }

    pub fn aim(self, ratio: f64) -> Self {
        Row { aim: Some(ratio), ..self }
    }

    pub fn ratio(&self) -> f64 {
        if self.speedup { self.peer / self.ours } else { self.ours / self.peer }
    }

    /// The row under [`HEADINGS`].
    pub fn cells(&self) -> [String; 7] {
        [
            self.name.clone(),
            self.amount(self.ours),
            self.peer_name.clone(),
            self.amount(self.peer),
            format!("{:.2}", self.ratio()),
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

    fn amount(&self, value: f64) -> String {
        let decimals = match value {
            _ if value.fract() == 0.0 => 0,
            ..0.1 => 3,
            _ => 2,
        };
        format!("{value:.decimals$} {}", self.unit)
    }
}

pub const HEADINGS: [&str; 7] = ["", "Ours", "Against", "Theirs", "Ratio", "Required", "Aim"];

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
    /// Adds the median of the shaders' speedups, which `aim` gives its targets, and the 10th and 90th
    /// percentiles. A total would be the figure of the one shader on which the peer is slowest.
    pub fn add_percentiles(
        &mut self,
        job: &str,
        peer_name: &str,
        mut times: Vec<(Duration, Duration)>,
        aim: impl FnOnce(Row) -> Row,
    ) {
        times.sort_by(|a, b| a.1.div_duration_f64(a.0).total_cmp(&b.1.div_duration_f64(b.0)));
        let row = |name: &str, percent: usize| {
            Row::speedup(&format!("{job}, {name}"), peer_name, times[times.len() * percent / 100])
        };
        self.add(aim(row("the median shader", 50)));
        self.add(row("10th percentile", 10));
        self.add(row("90th percentile", 90));
    }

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
        "| {name:48} | {ours:>16} | {against:14} | {peer:>16} | {ratio:>7} | {required:13} | {aim:13} |"
    );
}

//! How the time of each job grows when an awkward module becomes ten times as large.

#[path = "support/jobs.rs"]
mod jobs;
mod support;

use support::{Report, Row, best_of};
use testkit::shapes;

fn main() {
    let mut report = Report::new("scaling");
    for job in jobs::ALL {
        let rows = shapes::ALL.iter().map(|shape| {
            let [large, small] = [shape.size, shape.size / 10].map(|size| {
                let (words, text) = (shape.words(size), shape.text(size));
                best_of(5, || (job.run)(&words, &text)).as_secs_f64() * 1e3
            });
            Row::cost(
                &format!("Time of {} at ten times the size, {}", job.name, shape.name),
                "a tenth",
                "ms",
                large,
                small,
            )
            .required(20.0)
        });
        // The optimiser is reported in full, and each other job by its worst shape.
        match job.name {
            "opt" => rows.for_each(|row| report.add(row)),
            _ => rows
                .max_by(|a, b| a.ratio().total_cmp(&b.ratio()))
                .into_iter()
                .for_each(|row| report.add(row)),
        }
    }
    for shape in shapes::UNSTRUCTURED {
        let [large, small] = [shape.size, shape.size / 10].map(|size| {
            let words = shape.words(size);
            let time = best_of(5, || structurize(&words)).as_secs_f64() * 1e3;
            [time, structurize(&words).len() as f64 * 4e-3]
        });
        for (at, (what, unit)) in [("Time", "ms"), ("Output", "kB")].into_iter().enumerate() {
            let name = format!("{what} of structurize at ten times the size, {}", shape.name);
            report.add(Row::cost(&name, "a tenth", unit, large[at], small[at]).required(20.0));
        }
    }
}

fn structurize(words: &[u32]) -> Vec<u32> {
    let mut module = spvgen::Module::from_words(words).unwrap();
    let function = module.functions().next().unwrap().handle();
    module.structurize(function).unwrap();
    module.to_words().unwrap()
}

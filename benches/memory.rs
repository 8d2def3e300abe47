//! Peak heap, against the size of the input and against a tenth of the job.

#[path = "support/heap.rs"]
mod heap;
#[path = "support/jobs.rs"]
mod jobs;
mod support;

use spvgen::{Module, opt};
use support::{Report, Row, corpus};
use testkit::shapes;

fn main() {
    let mut report = Report::new("memory");
    let words = &corpus::libclc().words;
    let mut on_libclc = |name: &str, most: f64, is_headline: bool, work: fn(&mut Module)| {
        let peak = heap::peak(|| {
            let mut module = Module::from_words(words).unwrap();
            work(&mut module);
            module.to_words().unwrap()
        });
        let row = Row::cost(
            &format!("Peak heap of {name}, libclc"),
            "the input",
            "MB",
            peak as f64 / 1e6,
            words.len() as f64 * 4e-6,
        );
        report.add(Row { is_headline, ..row.required(most) });
    };
    on_libclc("reading and writing", 6.0, true, |_| {});
    on_libclc("listing uses and renumbering", 10.0, false, |module| {
        std::hint::black_box(
            module.types().next().map(|ty| ty.uses().count() + ty.annotation_uses().count()),
        );
        module.assign_ids().unwrap();
    });
    on_libclc("-O", 25.0, true, |module| {
        opt::optimize(module, &opt::Options::new().skip_validation(true)).unwrap()
    });

    for job in jobs::ALL {
        let rows = shapes::ALL.iter().map(|shape| {
            let [large, small] = [shape.size, shape.size / 10].map(|size| {
                let (words, text) = (shape.words(size), shape.text(size));
                heap::peak(|| (job.run)(&words, &text)) as f64 / 1e6
            });
            Row::cost(
                &format!("Heap of {} at ten times the size, {}", job.name, shape.name),
                "a tenth",
                "MB",
                large,
                small,
            )
            .required(20.0)
        });
        rows.max_by(|a, b| a.ratio().total_cmp(&b.ratio()))
            .into_iter()
            .for_each(|row| report.add(row));
    }
}

//! Reading and writing beside rspirv, freeing included.

mod support;

use rspirv::binary::Assemble;
use spvgen::Module;
use std::hint::black_box;
use support::{Report, Row, corpus, race};

fn read_and_write(words: &[u32]) -> Vec<u32> {
    Module::from_words(words).unwrap().to_words().unwrap()
}

fn with_uses_and_ids(words: &[u32]) -> Vec<u32> {
    let mut module = Module::from_words(words).unwrap();
    black_box(module.types().next().map(|ty| ty.uses().count() + ty.annotation_uses().count()));
    module.assign_ids().unwrap();
    module.to_words().unwrap()
}

fn peer(words: &[u32]) -> Option<Vec<u32>> {
    Some(rspirv::dr::load_words(words).ok()?.assemble())
}

fn main() {
    std::panic::set_hook(Box::new(|_| {}));
    let readable =
        |words: &&[u32]| std::panic::catch_unwind(|| peer(words)).is_ok_and(|out| out.is_some());
    let shaders: Vec<&[u32]> =
        corpus::shaders().map(|entry| &entry.words[..]).filter(readable).collect();
    drop(std::panic::take_hook());

    let mut report = Report::new("roundtrip");
    let libclc = [&corpus::libclc().words[..]];
    for (name, modules, [plain, aim, full]) in
        [("shaders", &shaders[..], [7.0, 12.0, 4.0]), ("libclc", &libclc, [12.0, 20.0, 6.0])]
    {
        let against_peer = |ours: fn(&[u32]) -> Vec<u32>| {
            race(
                20,
                || modules.iter().for_each(|words| drop(black_box(ours(words)))),
                || modules.iter().for_each(|words| drop(black_box(peer(words)))),
            )
        };
        let row =
            |job: &str, ours| Row::speedup(&format!("{job}, {name}"), "rspirv", against_peer(ours));
        report.add(row("Read + write", read_and_write).required(plain).aim(aim));
        report.add(row("Read + use lists + renumber + write", with_uses_and_ids).required(full));
    }
}

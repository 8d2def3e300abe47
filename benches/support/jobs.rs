//! The work of each subcommand and larger analysis as a library call, for measuring how it grows.

use spvgen::analysis::{Ranges, Uniformity};
use spvgen::link::Linker;
use spvgen::pass::Pipeline;
use spvgen::{Module, opt, text};

pub struct Job {
    pub name: &'static str,
    /// Takes a module as words and as text.
    pub run: fn(&[u32], &str),
}

fn read(words: &[u32]) -> Module {
    Module::from_words(words).unwrap()
}

fn edited(words: &[u32], edit: impl FnOnce(&mut Module) -> spvgen::Result<()>) {
    let mut module = read(words);
    edit(&mut module).unwrap();
    std::hint::black_box(module.to_words().unwrap());
}

pub const ALL: &[Job] = &[
    Job { name: "roundtrip", run: |words, _| edited(words, Module::assign_ids) },
    Job { name: "dis", run: |words, _| drop(text::disassemble(words).unwrap()) },
    Job { name: "as", run: |_, source| drop(text::assemble(source).unwrap()) },
    Job { name: "requirements", run: |words, _| drop(read(words).requirements()) },
    Job { name: "finalize", run: |words, _| edited(words, Module::finalize) },
    Job { name: "reflect", run: |words, _| drop(read(words).reflect()) },
    Job {
        name: "link",
        run: |words, _| drop(Linker::new().module("only", &read(words)).link().unwrap()),
    },
    Job { name: "verify", run: |words, _| drop(read(words).verify()) },
    Job { name: "uniformity", run: |words, _| drop(read(words).module_analysis::<Uniformity>()) },
    Job {
        name: "ranges",
        run: |words, _| {
            let module = read(words);
            module.functions().for_each(|own| drop(module.analysis::<Ranges>(own.handle())));
        },
    },
    Job {
        name: "diff",
        run: |words, _| {
            drop(spvgen::diff::Differ::new().compare(&read(words), &read(words)).unwrap())
        },
    },
    Job {
        name: "requested passes",
        run: |words, _| {
            let flags = "--skip-validation --graphics-robust-access --loop-invariant-code-motion --reduce-load-size \
                --relax-float-ops --convert-relaxed-to-half --upgrade-memory-model --wrap-opkill --workaround-1209 \
                --replace-desc-array-access-using-var-index --descriptor-scalar-replacement --resolve-binding-conflicts \
                --flatten-decorations --fix-storage-class --canonicalize-ids";
            edited(words, |module| {
                opt::Recipe::parse(flags.split_whitespace())?.run(module).map(drop)
            })
        },
    },
    Job {
        name: "use-ranges",
        run: |words, _| {
            let pass = opt::pass("use-ranges", &opt::Options::new()).unwrap();
            edited(words, |module| Pipeline::new().then(pass).run(module).map(drop))
        },
    },
    Job {
        name: "opt",
        run: |words, _| {
            edited(words, |module| {
                opt::optimize(module, &opt::Options::new().skip_validation(true))
            })
        },
    },
];

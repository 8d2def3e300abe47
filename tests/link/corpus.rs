//! Importing, linking and extracting over the corpus, judged by the validator and by running.

use spvgen::link::Linker;
use spvgen::spv::Capability;
use spvgen::transform::Importer;
use spvgen::{Module, View};
use testkit::programs::{Program, seeds};
use testkit::{self, Entry, corpus};

fn modules() -> impl Iterator<Item = &'static Entry> {
    corpus::valid().chain(corpus::cases())
}

#[test]
#[ignore = "needs the corpus and SPIRV-Tools"]
fn every_function_can_be_imported_alone() {
    testkit::for_each(modules(), |entry| {
        let source = Module::from_words(&entry.words)?;
        for function in source.functions() {
            let mut module = Module::new(source.target().clone());
            let copy = Importer::new(&source).import(&mut module, function.handle())?;
            let locations = function.insts().map(View::source_location);
            let same = locations.zip(module.view(copy).insts()).all(|(own, view)| {
                view.op() == spvgen::Op::FunctionEnd || own == view.source_location()
            });
            assert!(same && function.insts().count() == module.view(copy).insts().count());
            module.add_capability(Capability::Linkage)?;
            let verdict =
                testkit::validate(&module.to_words()?, &format!("spv{}", source.version()));
            verdict.map_err(|why| format!("{}: {why}", *function))?;
        }
        Ok(())
    });
}

#[test]
#[ignore = "needs the corpus and SPIRV-Tools"]
fn every_module_links_alone_and_gives_up_its_entry_points() {
    testkit::for_each(modules(), |entry| {
        let module = Module::from_words(&entry.words)?;
        let linker = Linker::new().module("a", &module).allow_partial_linkage(true);
        let linked = linker.link()?;
        entry.validate(&linked.to_words()?)?;
        let blocks = |module: &Module| {
            let all = module.reflect().unwrap().bindings.into_iter();
            Vec::from_iter(
                all.map(|own| (own.set, own.binding, own.name, own.block.map(|block| block.size))),
            )
        };
        assert_eq!(blocks(&module), blocks(&linked));
        for point in module.entry_points() {
            let alone = module.extract_entry_point(point.inst())?;
            assert_eq!(Vec::from_iter(alone.entry_points().map(|own| own.name())), [point.name()]);
            entry.validate(&alone.to_words()?).map_err(|why| format!("extracted: {why}"))?;
        }
        Ok(())
    });
}

#[test]
#[ignore = "needs the corpus and SPIRV-Tools"]
fn vertex_and_fragment_pairs_are_joined() {
    testkit::for_each(corpus::stage_pairs(), |pair| {
        let [vertex, fragment] = pair.0.map(|entry| Module::from_words(&entry.words).unwrap());
        let linked = match Linker::new().module("v", &vertex).module("f", &fragment).link() {
            Ok(linked) => linked,
            Err(_) if testkit::link(&pair.0.map(|entry| &entry.words[..]), &[]).is_err() => {
                return Ok(());
            }
            Err(error) => return Err(error.into()),
        };
        let stages = vertex.entry_points().count() + fragment.entry_points().count();
        assert_eq!(linked.entry_points().count(), stages);
        // Universal names sort before Vulkan's, and one stage may be valid only under those.
        let [low, high] = pair.0.map(Entry::env);
        let env = match low.min(high).starts_with("spv") {
            true => format!("spv{}", linked.version()),
            false => low.max(high).to_owned(),
        };
        Ok(testkit::validate(&linked.to_words()?, &env)?)
    });
}

#[test]
#[ignore = "needs the corpus and SPIRV-Tools"]
fn a_kernel_links_against_libclc() {
    let kernel = Module::from_text(include_str!("kernel.spvasm")).unwrap();
    let library = Module::from_words(&corpus::libclc().words).unwrap();
    let linker = Linker::new().module("kernel", &kernel).module("libclc", &library);
    let error = linker.link().unwrap_err().to_string();
    assert_eq!(
        error,
        r#""_Z11__clc_ldexpDhi" is unresolved: libclc imports it, and nothing exports it"#
    );
    let linked = linker.allow_partial_linkage(true).link().unwrap();
    assert_eq!(linked.functions().filter(|function| function.entry_block().is_none()).count(), 1);
    testkit::validate(&linked.to_words().unwrap(), "spv1.0").unwrap();
}

/// Each program is cut into a module with `main` and a library with the rest, and joined again.
#[test]
#[ignore = "needs glslang and lavapipe"]
fn a_program_that_is_split_and_linked_computes_the_same() {
    testkit::for_each(seeds(6), |seed| {
        Program::new(seed).check(|words| {
            let mut program = Module::from_words(words)?;
            let mut library = program.clone();
            let (entry, main) = program
                .entry_points()
                .map(|own| (own.inst(), own.function().inst()))
                .next()
                .unwrap();
            let all =
                program.functions().map(|function| *function).chain(program.global_variables());
            for inst in Vec::from_iter(all.map(View::inst).filter(|inst| *inst != main)) {
                let name = format!("symbol {}", inst.index());
                program.mark_import(inst, &name)?;
                library.mark_export(inst, &name)?;
            }
            library.remove_entry_point(entry)?;
            library.erase(main)?;
            Ok(Linker::new().module("a", &program).module("b", &library).link()?.to_words()?)
        })
    });
}

#[test]
#[ignore = "needs glslang and SPIRV-Tools"]
fn debug_information_is_carried() {
    testkit::for_each(seeds(2), |seed| {
        let program = Program::new(seed);
        let source = Module::from_words(&program.compile(&["-gVS"])?)?;
        let entry = source.entry_points().next().unwrap();
        let alone = Module::from_words(&source.extract_entry_point(entry.inst())?.to_words()?)?;
        let places = |module: &Module| -> Vec<_> {
            let stores = module.entry_points().next().unwrap().function().insts();
            let stores = stores.filter(|view| view.op() == spvgen::Op::Store);
            stores
                .map(|view| (view.source_location().unwrap(), view.debug_scope().is_some()))
                .collect()
        };
        assert_eq!(places(&alone), places(&source));
        Ok(testkit::validate(&alone.to_words()?, program.env)?)
    });
}

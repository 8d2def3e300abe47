//! The importer and libraries of functions.

use crate::{case, count, function, library, module};
use spvgen::link::Library;
use spvgen::spv::{Capability, Decoration, StorageClass};
use spvgen::transform::Importer;
use spvgen::{Error, ErrorKind, Module, Op, Target};

fn empty() -> Module {
    Module::new(Target::VULKAN_1_1)
}

#[test]
fn a_function_brings_what_it_needs_once() {
    let library = Library::new(case("library_for_import"));
    let (mut module, mut importer) = (empty(), library.importer());
    let uint = module.type_of::<u32>();
    let own = module.private("own", uint, ()).unwrap();
    importer.bind(library.module().by_name("acc").unwrap(), own);
    let bump = importer.import(&mut module, library.function("bump").unwrap()).unwrap();
    let once = module.to_words().unwrap();
    importer.import(&mut module, library.function("cap").unwrap()).unwrap();
    assert_eq!(importer.import(&mut module, library.function("bump(u1;").unwrap()).unwrap(), bump);
    assert_eq!(module.to_words().unwrap(), once);

    let counts = [Op::Function, Op::Variable, Op::TypeInt, Op::TypePointer, Op::ExtInstImport];
    assert_eq!(counts.map(|op| count(&module, op)), [2, 1, 1, 2, 1]);
    assert_eq!(module.view(own).users().count(), 2);
    assert!(module.by_name("capped").unwrap().has(Decoration::RelaxedPrecision));
    assert_eq!(module.view(bump).linkage(), None);
    assert_eq!(Vec::from_iter(module.capabilities()), [Capability::Shader]);

    importer.import(&mut module, library.function("spare").unwrap()).unwrap();
    assert!(module.declares_capability(Capability::Float64));
    // What was erased meanwhile is copied again.
    module.erase(bump).unwrap();
    let again = importer.import(&mut module, library.function("bump").unwrap()).unwrap();
    assert_eq!(module.view(again).insts().count(), 10);
}

#[test]
fn a_callback_decides_and_a_failure_leaves_nothing() {
    let source = case("library_for_import");
    let (bump, mut module) = (function(&source, "bump(u1;"), empty());
    let mut importer = Importer::new(&source);
    let failure = importer.import_with(&mut module, bump, |_, view| match view.op() {
        Op::Constant => Err(Error::other("no constants")),
        _ => Ok(None),
    });
    assert_eq!(failure.unwrap_err().to_string(), "no constants");
    assert_eq!(module.insts().count(), 0);

    let result = importer.import_with(&mut module, bump, |module, view| {
        (view.op() == Op::Constant).then(|| module.spec_constant(3, 7u32)).transpose()
    });
    result.unwrap();
    assert_eq!(module.by_name("capped").unwrap().arg(3).unwrap().op(), Op::SpecConstant);
}

#[test]
fn a_binding_of_another_type_is_refused() {
    let (source, mut module) = (case("library_for_import"), empty());
    let uint = module.type_of::<u32>();
    let shared = module.workgroup("shared", uint).unwrap();
    let mut importer = Importer::new(&source);
    importer.bind(source.by_name("acc").unwrap(), shared);
    let error = importer.import(&mut module, function(&source, "bump(u1;")).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Type);
    assert!(error.to_string().contains(&StorageClass::Workgroup.to_string()), "{error}");
}

#[test]
fn recursive_types_and_twins_are_found_again() {
    for stem in ["forward_pointer_cycle", "twin_types"] {
        let source = case(stem);
        let mut module = Module::default();
        let mut counts = Vec::new();
        for round in 0..3 {
            let mut importer = Importer::new(&source);
            let mut types: Vec<_> = source.types().collect();
            if round == 1 {
                types.reverse();
            }
            for ty in types {
                let copy = importer.import(&mut module, ty.handle()).unwrap();
                assert!(ty.is_equivalent(module.view(copy)));
                assert!(ty.op() != Op::TypeStruct || ty.name() == module.view(copy).name());
            }
            counts.push(module.types().count());
        }
        assert_eq!(counts, [source.types().count(); 3], "{stem}");
        Module::from_words(&module.to_words().unwrap()).unwrap();
    }
}

#[test]
fn built_ins_are_shared_and_the_workgroup_size_stays_behind() {
    let source = library(
        "OpDecorate %id BuiltIn GlobalInvocationId\nOpDecorate %size BuiltIn WorkgroupSize",
        "%uint = OpTypeInt 32 0
        %uint3 = OpTypeVector %uint 3
        %two = OpConstant %uint 2
        %size = OpConstantComposite %uint3 %two %two %two
        %input = OpTypePointer Input %uint3
        %id = OpVariable %input Input",
    );
    let (mut module, mut importer) = (empty(), Importer::new(&source));
    let own = module.builtin(spvgen::spv::BuiltIn::GlobalInvocationId).unwrap();
    let [id, size] = ["id", "size"]
        .map(|name| importer.import(&mut module, source.by_name(name).unwrap().inst()).unwrap());
    assert_eq!(id, own);
    assert!(!module.view(size).has(Decoration::BuiltIn));
}

#[test]
fn depth_does_not_matter() {
    const DEPTH: usize = 20_000;
    let mut text = String::from("%t0 = OpTypeFloat 32\n");
    (0..DEPTH).for_each(|i| text += &format!("%t{} = OpTypeStruct %t{i}\n", i + 1));
    text += &format!("%signature = OpTypeFunction %t{DEPTH}\n");
    for i in 0..DEPTH {
        text += &format!(
            "%f{i} = OpFunction %t{DEPTH} None %signature %l{i} = OpLabel
            %r{i} = OpFunctionCall %t{DEPTH} %f{} OpReturnValue %r{i} OpFunctionEnd\n",
            (i + 1) % DEPTH
        );
    }
    let (source, mut module) = (Module::from_text(&text).unwrap(), empty());
    Importer::new(&source)
        .import(&mut module, source.functions().next().unwrap().handle())
        .unwrap();
    assert_eq!(module.insts().count(), source.insts().count());
}

#[test]
fn threads_share_a_library() {
    let library = Library::new(case("library_for_import"));
    let work = || {
        let mut module = empty();
        library.importer().import(&mut module, library.function("bump").unwrap()).unwrap();
        module.to_words().unwrap()
    };
    let results =
        std::thread::scope(|scope| [(); 4].map(|()| scope.spawn(work)).map(|t| t.join().unwrap()));
    assert!(results.iter().all(|words| *words == work()));
}

#[test]
fn overloads_are_told_apart() {
    let library = Library::new(module(
        r#"OpName %f "add(f1;"
        OpName %u "add(u1;"
        OpDecorate %k LinkageAttributes "_Z4acosf" Import
        %float = OpTypeFloat 32
        %uint = OpTypeInt 32 0
        %pointer = OpTypePointer Function %uint
        %of_float = OpTypeFunction %float %float
        %of_uint = OpTypeFunction %float %pointer
        %f = OpFunction %float None %of_float
        %a = OpFunctionParameter %float
        OpFunctionEnd
        %u = OpFunction %float None %of_uint
        %b = OpFunctionParameter %pointer
        OpFunctionEnd
        %k = OpFunction %float None %of_float
        %c = OpFunctionParameter %float
        OpFunctionEnd"#,
    ));
    assert_eq!(
        library.function("add").unwrap_err().to_string(),
        r#"the library has 2 functions named "add"; the overloads include ["add(f1;", "add(u1;"]"#
    );
    let mut own = empty();
    let uint = own.type_of::<u32>();
    assert_eq!(library.overload("add", &[own.view(uint)]).unwrap(), library.overloads("add")[1]);
    assert!(library.overload("add", &[]).is_err() && library.function("ad").is_err());
    assert_eq!(library.function("acos").unwrap(), library.function("_Z4acosf").unwrap());
}

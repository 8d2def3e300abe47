use crate::{SHADER, case, module, named, reread};
use spvgen::ir::{Annotation, Constant, Source, TypeKind};
use spvgen::spv::*;
use spvgen::{Module, Operand, operands};

#[test]
fn modules_cross_threads() {
    fn shared<T: Clone + Send + Sync>(value: T) -> T {
        value
    }
    let module = shared(module(SHADER));
    let count = std::thread::scope(|scope| scope.spawn(|| module.functions().count()).join());
    assert_eq!(count.unwrap(), 2);
}

#[test]
fn instructions_give_operands_kinds_and_places() {
    let module = module(SHADER);
    let half = module.view(named(&module, "half"));
    assert_eq!(half.args_of(Op::FDiv), Some([named(&module, "x"), named(&module, "two")]));
    assert_eq!(half.args_of::<1>(Op::FDiv), None);
    assert_eq!(half.block().unwrap().name().unwrap(), "entry");
    assert_eq!(half.function().unwrap().name().unwrap(), "main");
    assert_eq!(half.section(), Some(Section::Functions));
    assert_eq!(module.by_id(half.id().unwrap()), Some(half));
    assert!(half.as_type().is_none());

    let entry = module.entry_point("main").unwrap();
    let kinds: Vec<&str> =
        entry.view().operand_kinds().iter().map(|kind| kind.unwrap().name()).collect();
    assert_eq!(kinds, ["ExecutionModel", "IdRef", "LiteralString", "IdRef", "IdRef"]);
    assert_eq!(entry.view().operand(2), Some(Operand::from("main")));
    assert_eq!(entry.interface().count(), 2);
    assert!(entry.mode(ExecutionMode::OriginUpperLeft).is_some());
    let input = module.view(named(&module, "input"));
    assert_eq!(input.uses().next().unwrap().operand(), Some(3));
}

#[test]
fn types_and_constants_are_found_by_content_and_decorations() {
    let mut module = module(SHADER);
    let float = module.float_type(32).unwrap();
    assert_eq!(float, named(&module, "float"));
    let vec4 = module.vector_type(float, 4).unwrap();
    assert_eq!(
        module.view(vec4).kind(),
        TypeKind::Vector { component: module.view(float), count: 4 }
    );
    let two = module.constant_from_bits(float, 2f32.to_bits().into()).unwrap();
    assert_eq!(two, named(&module, "two"));
    assert_eq!(module.view(two).constant(), Some(Constant::Float(2.0)));
    let zeros =
        [0f32, -0f32].map(|zero| module.constant_from_bits(float, zero.to_bits().into()).unwrap());
    assert_ne!(zeros[0], zeros[1]);

    let stride = |bytes: u32| [Annotation::new(Decoration::ArrayStride, operands![bytes])];
    let find = |module: &Module, bytes| {
        module.find_global(Op::TypeRuntimeArray, None, operands![float], &stride(bytes))
    };
    let [tight, loose] = [4, 16].map(|bytes| {
        module.intern_type(Op::TypeRuntimeArray, operands![float], &stride(bytes)).unwrap()
    });
    assert_ne!(tight, loose);
    module.decorate(loose, Decoration::ArrayStride, operands![4]).unwrap();
    assert_eq!((find(&module, 4), find(&module, 16)), (Some(tight.inst()), None));
    module.erase(tight).unwrap();
    assert_eq!(find(&module, 4), Some(loose.inst()));

    let specs = [(); 2]
        .map(|()| module.intern(Op::SpecConstant, Some(float), operands![1f32], &[]).unwrap());
    assert_ne!(specs[0], specs[1]);
    let short = module.int_type(16, true).unwrap();
    let minus_one = module.constant_from_bits(short, 0xffff).unwrap();
    assert_eq!(module.view(minus_one).literal(0), Some(u32::MAX));
    assert_eq!(module.view(minus_one).constant(), Some(Constant::Int(-1)));
}

#[test]
fn decorations_are_seen_and_removed_through_groups() {
    let mut module = case("decoration_groups");
    let is_shared = |found: &spvgen::ir::DecorationView| {
        found.source().arg(0).unwrap().op() == Op::DecorationGroup
    };
    let all = |module: &Module| -> Vec<(spvgen::Inst, Annotation)> {
        let targets = module.insts().filter(|view| view.op() != Op::DecorationGroup);
        targets
            .flat_map(|view| {
                view.decorations().map(move |found| (view.inst(), found.to_annotation()))
            })
            .collect()
    };
    let mut removed = 0;
    loop {
        let mut expected = all(&module);
        let mut targets = module.insts().filter(|view| view.op() != Op::DecorationGroup);
        let Some((target, gone)) = targets.find_map(|view| {
            Some((view.inst(), view.decorations().find(is_shared)?.to_annotation()))
        }) else {
            break;
        };
        module.remove_decorations_where(target, |found| found.to_annotation() == gone).unwrap();
        expected.retain(|entry| *entry != (target, gone.clone()));
        let left = all(&module);
        assert!(left.len() == expected.len() && expected.iter().all(|entry| left.contains(entry)));
        removed += 1;
    }
    assert!(removed > 2);
    reread(&module);
}

#[test]
fn the_preamble_holds_each_thing_once() {
    let mut module = Module::new(Target::VULKAN_1_2);
    for _ in 0..2 {
        module.add_capability(Capability::Geometry).unwrap();
        module.add_extension("SPV_KHR_multiview").unwrap();
        module.import_set("GLSL.std.450").unwrap();
        module.string("a.frag").unwrap();
        module.set_memory_model(AddressingModel::Logical, MemoryModel::GLSL450).unwrap();
    }
    assert_eq!(module.insts().count(), 5);
    assert_eq!(module.version(), Version::V1_5);
    assert!(
        module.has_capability(Capability::Matrix)
            && !module.declares_capability(Capability::Matrix)
    );
    assert!(
        module.remove_capability(Capability::Geometry)
            && !module.has_capability(Capability::Matrix)
    );
    assert!(
        module.remove_extension("SPV_KHR_multiview")
            && !module.remove_extension("SPV_KHR_multiview")
    );

    let mut source = Source::new(SourceLanguage::GLSL, 450);
    (source.file, source.text) = (Some("a.frag".into()), Some("é".repeat(300_000)));
    module.add_source(&source).unwrap();
    module.add_process("tidy").unwrap();
    let module = reread(&module);
    assert_eq!(module.insts().filter(|view| view.op() == Op::SourceContinued).count(), 2);
    assert!(module.sources().eq([source]));
    assert!(module.processes().eq(["tidy"]));
}

#[test]
fn a_side_table_takes_keys_in_any_order() {
    let mut module = Module::default();
    let all = Vec::from_iter((0..3000u32).map(|bits| module.constant(bits)));
    let mut table = spvgen::ir::SideTable::new();
    let order = [1500, 1501, 2999, 1200, 700, 0, 2000];
    for (count, at) in order.into_iter().enumerate() {
        table.insert(all[at], at);
        let expected = |own: usize| order[..=count].contains(&own).then_some(own);
        assert!((0..all.len()).all(|own| table.get(all[own]).copied() == expected(own)));
    }
}

//! Changing a variable's storage class or type.

use spvgen::spv::StorageClass;
use spvgen::{Inst, Module, Op, operands};
use testkit::{corpus, for_each, sketch, validate};

const ARRAY: &str = "OpName %v \"v\"; %a = OpTypeArray %u32 %c4; %pa = OpTypePointer Workgroup %a
    %pe = OpTypePointer Workgroup %u32; %v = OpVariable %pa Workgroup; %w = OpVariable %pe Workgroup
    %p = OpAccessChain %pe %v %c2";
const ECHO: &str =
    "%echo = OpFunction %pe None %ft; %arg = OpFunctionParameter %pe; %body = OpLabel
    OpReturnValue %arg; OpFunctionEnd";

fn prepared(sketch: &str) -> (Module, Inst) {
    let mut module = sketch::module("spv1.4", sketch);
    module.finalize().unwrap();
    let variable = module.by_name("v").unwrap().inst();
    (module, variable)
}

#[track_caller]
fn assert_valid(mut module: Module) {
    module.finalize().unwrap();
    module.assert_consistent();
    validate(&module.to_words().unwrap(), "spv1.4")
        .unwrap_or_else(|error| panic!("{error}\n{module}"));
}

#[test]
#[ignore = "needs the tools"]
fn the_class_follows_calls_phis_and_selects() {
    let (mut module, variable) = prepared(&format!(
        "{ARRAY}; %ft = OpTypeFunction %pe %pe; %null = OpConstantNull %pe
        %q = OpSelect %pe %true %p %null; %r = OpFunctionCall %pe %echo %q; OpBranch %next
        %next = OpLabel; %s = OpPhi %pe %r %entry; OpStore %s %n; OpStore %w %n; {ECHO}"
    ));
    module.change_storage_class(variable, StorageClass::StorageBuffer).unwrap();
    let class = |op: Op| {
        module.insts().find(|view| view.op() == op).and_then(|view| view.ty()?.storage_class())
    };
    assert_eq!([Op::Phi, Op::FunctionParameter].map(class), [Some(StorageClass::StorageBuffer); 2]);
    assert_valid(module);
}

#[test]
#[ignore = "needs the tools"]
fn a_variable_moves_into_and_out_of_its_function() {
    let (mut module, variable) = prepared(&format!("{ARRAY}; OpStore %p %n"));
    module.change_storage_class(variable, StorageClass::Function).unwrap();
    assert!(module.view(variable).block().is_some());
    assert_valid(module);

    let (mut module, variable) = prepared(
        "OpName %v \"v\"; %p = OpTypePointer Function %u32; %v = OpVariable %p Function %c1",
    );
    module.change_storage_class(variable, StorageClass::Private).unwrap();
    assert!(module.view(variable).is_global() && module.insts().any(|view| view.op() == Op::Store));
    assert_valid(module);
}

fn array_of(module: &mut Module, width: u32, length: u64) -> spvgen::Type {
    let (element, word) =
        (module.int_type(width, false).unwrap(), module.int_type(32, false).unwrap());
    let length = module.constant_from_bits(word, length).unwrap();
    module.intern_type(Op::TypeArray, operands![element, length], &[]).unwrap()
}

#[test]
#[ignore = "needs the tools"]
fn an_array_can_grow() {
    let (mut module, variable) = prepared(&format!(
        "{ARRAY}; %all = OpCopyObject %pa %v; %q = OpAccessChain %pe %all %n; OpStore %q %n"
    ));
    let longer = array_of(&mut module, 32, 64);
    module.change_variable_type(variable, longer).unwrap();
    assert_eq!(module.view(variable).ty().unwrap().pointee().unwrap().handle(), longer);
    assert_valid(module);
}

#[test]
fn a_refusal_changes_nothing() {
    let calls = format!(
        "%ft = OpTypeFunction %pe %pe; %r = OpFunctionCall %pe %echo %p; %s = OpFunctionCall %pe %echo %w; {ECHO}"
    );
    for (uses, new_array, reason) in [
        ("%q = OpSelect %pe %true %p %w", None, "does not change with it"),
        (&calls, None, "does not change with it"),
        (
            "%pp = OpTypePointer Function %pe; %l = OpVariable %pp Function; OpStore %l %p",
            None,
            "stored",
        ),
        ("%x = OpLoad %a %v", Some((32, 8)), "keep its type"),
        ("%x = OpAtomicIAdd %u32 %p %c2 %c0 %n", Some((64, 4)), "keep its type"),
        ("", Some((32, 2)), "do not fit"),
    ] {
        let (mut module, variable) = prepared(&format!("{ARRAY}; {uses}"));
        let array = new_array.map(|(width, length)| array_of(&mut module, width, length));
        let before = module.to_words().unwrap();
        let outcome = match array {
            Some(array) => module.change_variable_type(variable, array),
            None => module.change_storage_class(variable, StorageClass::Private),
        };
        assert!(outcome.unwrap_err().to_string().contains(reason), "{uses}");
        assert_eq!(module.to_words().unwrap(), before);
    }
}

#[test]
#[ignore = "needs the corpus and the tools"]
fn locals_and_privates_trade_places_across_the_corpus() {
    for_each(corpus::valid().filter(|entry| !entry.kernel), |entry| {
        let (mut module, mut rng) = (Module::from_words(&entry.words)?, entry.rng(1));
        let class =
            |view: &spvgen::View| match view.enumerant(0).filter(|_| view.op() == Op::Variable)? {
                StorageClass::Function => Some((view.inst(), StorageClass::Private)),
                StorageClass::Private => Some((view.inst(), StorageClass::Function)),
                _ => None,
            };
        let mut moves: Vec<_> = module.insts().filter_map(|view| class(&view)).collect();
        rng.shuffle(&mut moves);
        for (variable, class) in moves.into_iter().take(4) {
            let before = module.to_words()?;
            if module.change_storage_class(variable, class).is_err() {
                assert!(module.to_words()? == before);
            }
        }
        module.update_interfaces()?;
        Ok(entry.validate(&module.to_words()?)?)
    });
}

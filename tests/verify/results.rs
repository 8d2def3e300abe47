//! The list of rules, and the check that jobs make of their results.

use spvgen::opt::{self, Options};
use spvgen::spv::Capability;
use spvgen::{Module, Op, Target};
use testkit::{Outcome, named, sketch};

fn shader(lines: &str) -> Module {
    named::module(&sketch::text(&format!(
        "OpCapability Shader; OpMemoryModel Logical GLSL450; {lines}"
    )))
}

#[test]
fn rules_have_names_of_their_own_and_sentences() {
    let mut names = std::collections::HashSet::new();
    for rule in spvgen::verify::rules() {
        assert!(names.insert(rule.name()), "{} is there twice", rule.name());
        assert!(rule.to_string().split(' ').count() > 3, "{}", rule.name());
    }
}

#[test]
fn optimize_refuses_an_invalid_result_unless_told_not_to_look() {
    let lines = "%p = OpTypePointer Workgroup %u32; %shared = OpVariable %p Workgroup; %old = OpAtomicIAdd %u32 %shared %c2 %c0 %one";
    let error = opt::optimize(&mut shader(lines), &Options::new()).unwrap_err().to_string();
    assert!(
        error.starts_with("the result is invalid") && error.contains("[operand-types]"),
        "{error}"
    );
    opt::optimize(&mut shader(lines), &Options::new().skip_validation(true)).unwrap();
}

#[test]
fn optimize_accepts_what_it_has_repaired() {
    let mut module = shader("%unused = OpIAdd %u32 %c1 %one");
    assert!(module.verify().is_err());
    opt::optimize(&mut module, &Options::new()).unwrap();
}

#[test]
fn the_check_of_a_result_ignores_only_what_finalize_has_yet_to_supply() -> Outcome {
    let mut module = Module::new(Target::VULKAN_1_1);
    module.float_type(64)?;
    module.compute("main", [1, 1, 1], |_| Ok(()))?;
    assert!(module.verify().is_err());
    module.verify_result()?;
    module.finalize()?;
    let declaration = module
        .insts()
        .find(|view| view.op() == Op::Capability && view.enumerant(0) == Some(Capability::Float64));
    module.erase(declaration.unwrap().inst())?;
    assert!(module.verify_result().unwrap_err().to_string().contains("Float64"));
    Ok(())
}

use spvgen::spv::{MemorySemantics, Scope};
use spvgen::{Binding, Builder, ErrorKind, Module, Op, Result, Target};

/// A loop with two entries.
fn tangle(b: &Builder) -> Result<()> {
    let (first, second, end) = (b.declare_block()?, b.declare_block()?, b.declare_block()?);
    let choice = b.parameter(0)?;
    b.branch_conditional(choice, first, second, ())?;
    b.label(first)?;
    b.branch(second)?;
    b.label(second)?;
    b.branch_conditional(choice, first, end, ())?;
    b.label(end)
}

fn has_loop(module: &Module) -> bool {
    module.insts().any(|inst| inst.op() == Op::LoopMerge)
}

#[test]
fn the_builder_structures_only_on_request() -> Result<()> {
    let mut module = Module::new(Target::VULKAN_1_1);
    let (void, bool) = (module.void_type()?, module.bool_type()?);
    let plain = module.function("plain", void, &[bool], |b, _| tangle(b))?;
    assert!(!has_loop(&module));
    let asked = module.function("asked", void, &[bool], |b, _| {
        b.structurize_on_finish()?;
        tangle(b)
    })?;
    assert!(has_loop(&module));
    assert!(!module.structurize(asked)?);
    assert!(module.structurize(plain)?);
    Ok(())
}

#[test]
fn finalize_meets_a_request_that_no_finish_did() -> Result<()> {
    let mut module = Module::new(Target::VULKAN_1_1);
    let (void, bool) = (module.void_type()?, module.bool_type()?);
    let function = module.declare_function("open", void, &[bool])?;
    let b = module.begin_function(function)?;
    b.structurize_on_finish()?;
    tangle(&b)?;
    b.return_()?;
    drop(b);
    module.compute("main", [1, 1, 1], |b| b.call(function, true).map(drop))?;
    assert!(!has_loop(&module));
    module.finalize()?;
    assert!(has_loop(&module));
    module.verify()
}

/// Only `finalize` declares that the module computes in 16 bits.
#[test]
fn a_draft_may_carry_narrow_values() -> Result<()> {
    let mut module = Module::new(Target::VULKAN_1_1);
    let short = module.type_of::<u16>();
    let memory = module.storage_buffer("memory", short, Binding::new(0, 0))?;
    module.compute("main", [1, 1, 1], |b| {
        b.structurize_on_finish()?;
        let [head, body, found, end] = [(); 4].map(|()| b.declare_block().unwrap());
        b.branch(head)?;
        b.label(head)?;
        b.branch_conditional(b.equal(b.load_at(memory, 0)?, 0)?, end, body, ())?;
        b.label(body)?;
        let value = b.add(b.load_at(memory, 0)?, 1)?;
        b.branch_conditional(b.equal(value, 7)?, found, head, ())?;
        b.label(found)?;
        b.control_barrier(Scope::Workgroup, Scope::Workgroup, MemorySemantics::None)?;
        b.store_at(memory, 0, value)?;
        b.branch(end)?;
        b.label(end)
    })?;
    module.finalize()?;
    assert_eq!(module.insts().filter(|inst| inst.op() == Op::IAdd).count(), 1);
    module.verify()
}

#[test]
fn what_is_no_flow_graph_is_refused() -> Result<()> {
    let mut module = Module::new(Target::VULKAN_1_1);
    let (void, bool) = (module.void_type()?, module.bool_type()?);
    let function = module.declare_function("open", void, &[bool])?;
    assert!(!module.structurize(function)?);
    let b = module.begin_function(function)?;
    tangle(&b)?;
    let place = b.place();
    drop(b);
    assert_eq!(module.structurize(function).unwrap_err().kind(), ErrorKind::Undefined);
    let nowhere = module.declare_block()?;
    module.builder(place).branch(nowhere)?;
    assert_eq!(module.structurize(function).unwrap_err().kind(), ErrorKind::Invalid);
    assert!(!has_loop(&module));
    Ok(())
}

#[test]
fn damaged_modules_give_a_result_or_an_error() {
    testkit::for_each(testkit::programs::seeds(testkit::effort(300) as u64), |seed| {
        let mut words = testkit::gotos::Gotos::new(seed / 20).branches();
        if seed % 2 == 0 {
            let mut module = Module::from_words(&words)?;
            crate::run(&mut module, "promote")?;
            words = module.to_words()?;
        }
        testkit::damage::damage(&mut words, &mut testkit::Rng::with_seed(seed));
        if let Ok(mut module) = Module::from_words(&words) {
            _ = crate::run(&mut module, "structurize");
            module.assert_consistent();
        }
        Ok(())
    });
}

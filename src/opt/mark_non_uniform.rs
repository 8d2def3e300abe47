//! Decorates the descriptors that may differ between the invocations of a workgroup or draw.

use super::Options;
use spvgen::analysis::{Among, Cfg, Uniformity};
use spvgen::pass::{Changed, Context};
use spvgen::spv::{Capability, Decoration};
use spvgen::{Inst, Result, View};

pub fn run(cx: &mut Context<'_>, _: &Options) -> Result<Changed> {
    let module = cx.module_mut();
    // With heaps, any access may be non-uniform without saying so.
    if module.has_capability(Capability::DescriptorHeapEXT) {
        return Ok(Changed::No);
    }
    let uniformity = module.module_analysis::<Uniformity>();
    let mut varying: Vec<Inst> = Vec::new();
    for function in module.functions() {
        let cfg = module.analysis::<Cfg>(function.handle());
        let blocks = function.blocks().filter(|block| cfg.is_reachable(block.handle()));
        for user in blocks.flat_map(|block| block.insts()).filter(|own| !own.is_non_semantic()) {
            // Uniformity in a subgroup is not enough on a device whose subgroups have one invocation.
            let varies = |operand: &View| {
                let descriptor = uniformity.of_descriptor(user, *operand);
                descriptor.is_some_and(|own| !own.is_uniform(Among::Group)) && !operand.is_global()
            };
            varying.extend(user.args().filter(varies).map(View::inst));
        }
    }
    if varying.is_empty() {
        return Ok(Changed::No);
    }
    let mut changed = Changed::No;
    for value in varying {
        if !module.view(value).has(Decoration::NonUniform) {
            module.decorate(value, Decoration::NonUniform, &[])?;
            changed = Changed::Yes;
        }
    }
    // A producer may have decorated everything and still left out a capability.
    let before = Vec::from_iter(module.capabilities());
    let extensions = module.extensions().count();
    module.declare_requirements()?;
    let is_same = module.capabilities().eq(before) && module.extensions().count() == extensions;
    Ok(changed | Changed::from(!is_same))
}

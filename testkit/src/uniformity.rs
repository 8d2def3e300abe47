//! A rule of Vulkan that neither `spirv-val` nor a run on lavapipe shows to be broken: an array in
//! the push constants may only have dynamically uniform indices.

use std::collections::HashSet;

use spvgen::spv::StorageClass;
use spvgen::{Module, Op, View};

use super::Outcome;

/// For compute shaders whose only inputs are the ids of the invocation.
pub fn check_push_constant_indices(words: &[u32]) -> Outcome {
    let module = Module::from_words(words)?;
    for chain in module.insts().filter(|view| view.op().is_access_chain()) {
        let base = chain.arg(0).and_then(View::ty);
        let base = base.filter(|ty| ty.storage_class() == Some(StorageClass::PushConstant));
        let mut indexed = base.and_then(|ty| ty.pointee());
        for index in chain.args().skip(1) {
            let Some(ty) = indexed else { break };
            if ty.op() == Op::TypeArray && is_computed_from_an_input(index) {
                return Err(format!("`{chain}` indexes push constants for each invocation").into());
            }
            indexed = ty.member(index.constant_bits().unwrap_or(0).try_into()?);
        }
    }
    Ok(())
}

fn is_computed_from_an_input(value: View) -> bool {
    let (mut seen, mut work) = (HashSet::new(), vec![value]);
    while let Some(value) = work.pop() {
        if value.op() == Op::Variable && value.storage_class() == Some(StorageClass::Input) {
            return true;
        }
        work.extend(value.args().filter(|arg| seen.insert(arg.inst())));
    }
    false
}

//! Zero of a type that may hold buffer device addresses, which have no null constant.

use crate::error::{ErrorKind, Result};
use crate::ir::{Inst, Module, Operand, Place, Type, TypeView, operands};
use crate::spv::{Capability, Op, Version};
use rustc_hash::{FxHashMap, FxHashSet};

/// As many members as one `OpCompositeConstruct` can list.
const MOST_MEMBERS: u32 = u16::MAX as u32 - 3;

/// The types whose zeros make up that of `whole`, inner ones first.
pub(super) fn zero_parts(whole: TypeView<'_>) -> Result<Vec<Type>> {
    let (mut order, mut entered, mut done) =
        (Vec::new(), FxHashSet::default(), FxHashSet::default());
    let mut stack = vec![(whole, false)];
    while let Some((ty, is_leaving)) = stack.pop() {
        if done.contains(&ty.inst()) {
            continue;
        } else if is_leaving || ty.storage_class().is_some() || ty.allows_null() {
            done.insert(ty.inst());
            order.push(ty.handle());
        } else if entered.insert(ty.inst()) && ty.member_count().is_some_and(|n| n <= MOST_MEMBERS)
        {
            stack.push((ty, true));
            stack.extend(ty.args().filter_map(|part| Some((part.as_type()?, false))));
        } else {
            return ty.refuse(ErrorKind::Type, "no zero can be made of this type");
        }
    }
    Ok(order)
}

/// A null constant, or else code that computes zero. `place` must be before an instruction.
pub(super) fn zero_value(module: &mut Module, whole: Type, place: Place) -> Result<Inst> {
    let mut zeros = FxHashMap::<Type, Inst>::default();
    for ty in zero_parts(module.view(whole))? {
        let view = module.view(ty);
        let zero = if view.allows_null() {
            module.constant_null(ty)?
        } else if view.storage_class().is_some() {
            null_address(module, ty, place)?
        } else {
            let members = (0..view.member_count().unwrap_or(0)).filter_map(|at| view.member(at));
            let members: Vec<Operand> = members.map(|part| zeros[&part.handle()].into()).collect();
            module.insert(place, Op::CompositeConstruct, Some(ty), &members)?
        };
        zeros.insert(ty, zero);
    }
    Ok(zeros[&whole])
}

/// Without 64-bit integers, only later modules can make an address from two words.
fn null_address(module: &mut Module, ty: Type, place: Place) -> Result<Inst> {
    let has_longs = module.has_capability(Capability::Int64);
    let takes_vector = module.version() >= Version::V1_5
        || module.declares_extension("SPV_KHR_physical_storage_buffer");
    if !has_longs && !takes_vector {
        module.add_capability(Capability::Int64)?;
    }
    let (op, bits) = match takes_vector && !has_longs {
        true => {
            (Op::Bitcast, module.int_type(32, false).and_then(|uint| module.vector_type(uint, 2))?)
        }
        false => (Op::ConvertUToPtr, module.int_type(64, false)?),
    };
    let bits = module.constant_null(bits)?;
    module.insert(place, op, Some(ty), operands![bits])
}

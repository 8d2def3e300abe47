//! Rules for variables, pointers, loads, stores and atomics.

use super::composites::no_member;
use super::groups::{scope, semantics};
use super::outcome::Outcome::{self, Fits, Is, Settled};
use super::site::{Checked, Ruling, Site, require, wrong};
use super::want::*;
use crate::ir::TypeView;
use crate::spv::{MemoryAccess, Op, StorageClass};

#[inline]
pub(super) fn rule(site: &mut Site) -> Option<Ruling> {
    Some(match site.op {
        Op::Load => load(site),
        Op::Store => store(site),
        Op::PredicatedLoadINTEL => predicated(site, 2, 1).map(|value| Is(value.ty)),
        Op::PredicatedStoreINTEL => predicated(site, 1, 2).map(|_| Settled),
        Op::AccessChain | Op::InBoundsAccessChain => access_chain(site, 1),
        Op::PtrAccessChain | Op::InBoundsPtrAccessChain => access_chain(site, 2),
        Op::UntypedAccessChainKHR | Op::UntypedInBoundsAccessChainKHR => untyped_chain(site, 2),
        Op::UntypedPtrAccessChainKHR | Op::UntypedInBoundsPtrAccessChainKHR => {
            untyped_chain(site, 3)
        }
        Op::Variable | Op::UntypedVariableKHR => variable(site),
        Op::CopyMemory | Op::CopyMemorySized => copy_memory(site),
        Op::ArrayLength | Op::UntypedArrayLengthKHR => array_length(site),
        Op::PtrEqual | Op::PtrNotEqual => pointer_pair(site).map(|()| Fits(BOOL)),
        Op::PtrDiff => pointer_pair(site).map(|()| Fits(INT.usually_signed(true))),
        Op::SizeOf if site.type_arg(0).is_ok() => Ok(Fits(INT32)),
        Op::GenericPtrMemSemantics | Op::SizeOf => site.pointer(0).map(|_| Fits(INT32)),
        Op::LifetimeStart | Op::LifetimeStop => site.pointer(0).map(|_| Settled),
        Op::AtomicFlagTestAndSet | Op::AtomicFlagClear => atomic(site, INT32),
        Op::AtomicLoad | Op::AtomicStore | Op::AtomicExchange => atomic(site, NUMBERS),
        Op::AtomicFAddEXT | Op::AtomicFMinEXT | Op::AtomicFMaxEXT => atomic(site, FLOATS),
        op if op.is_core_atomic() => atomic(site, INT),
        _ => return None,
    })
}

/// The runtime array that ends a struct.
fn runtime_tail(ty: TypeView<'_>) -> Option<u32> {
    let last = (ty.op() == Op::TypeStruct).then(|| ty.operand_count().checked_sub(1))??;
    (ty.arg(last)?.op() == Op::TypeRuntimeArray).then_some(last as u32)
}

#[inline]
fn memory_access(site: &mut Site, at: usize, class: StorageClass) -> Checked {
    let mask = if at < site.len() { site.enumerant(at)? } else { MemoryAccess::None };
    let is_aligned = mask.contains(MemoryAccess::Aligned);
    let needs_alignment = class == StorageClass::PhysicalStorageBuffer;
    require(is_aligned || !needs_alignment, "an access by buffer address must be Aligned")?;
    let mut next = at + 1 + usize::from(is_aligned);
    for scoped in [MemoryAccess::MakePointerAvailable, MemoryAccess::MakePointerVisible] {
        if mask.contains(scoped) {
            scope(site, next)?;
            next += 1;
        }
    }
    Ok(())
}

#[inline]
fn load(site: &mut Site) -> Ruling {
    let (class, pointee) = site.pointer(0)?;
    memory_access(site, 1, class)?;
    match pointee {
        Some(ty) if ty.op() == Op::TypeRuntimeArray || runtime_tail(ty).is_some() => {
            site.mismatch(0, "a pointer to something of fixed size")
        }
        Some(ty) => Ok(Is(ty.slot())),
        None => Ok(Settled),
    }
}

#[inline]
fn store(site: &mut Site) -> Ruling {
    let (class, pointee) = site.pointer(0)?;
    if let StorageClass::UniformConstant | StorageClass::Input | StorageClass::PushConstant = class
    {
        return site.mismatch(0, "a pointer into memory that can be written");
    }
    match pointee {
        Some(ty) => site.is(1, ty.slot())?,
        None => drop(site.ty(1)?),
    }
    memory_access(site, 2, class).map(|()| Settled)
}

fn predicated(site: &mut Site, value: usize, predicate: usize) -> Checked<Numeric> {
    let (class, _) = site.pointer(0)?;
    site.fits(predicate, BOOL)?;
    memory_access(site, 3, class)?;
    site.numeric(value, NUMBERS)
}

fn copy_memory(site: &mut Site) -> Ruling {
    let ((_, target), (_, source)) = (site.pointer(0)?, site.pointer(1)?);
    match (target, source) {
        _ if site.op == Op::CopyMemorySized => site.fits(2, INT)?,
        (Some(target), Some(source)) if target != source => {
            return site.mismatch(1, format_args!("a pointer to {}", target.describe()));
        }
        _ => {}
    }
    Ok(Settled)
}

/// Follows the indices from operand `first` on into `ty`.
#[inline]
fn follow<'m>(site: &mut Site<'m>, mut ty: TypeView<'m>, first: usize) -> Checked<TypeView<'m>> {
    for operand in first..site.len() {
        site.fits(operand, INT)?;
        let index = match site.constant(operand) {
            _ if ty.op() != Op::TypeStruct => 0,
            Some(index) => index,
            None => return wrong(format_args!("an index into {} must be constant", ty.describe())),
        };
        match index.try_into().ok().and_then(|index| ty.member(index)) {
            Some(member) => ty = member,
            None if ty.op() == Op::TypeStruct => return no_member(ty, index),
            None => return wrong(format_args!("{} cannot be indexed", ty.describe())),
        }
    }
    Ok(ty)
}

#[inline]
fn access_chain(site: &mut Site, first: usize) -> Ruling {
    let (class, Some(pointee)) = site.pointer(0)? else {
        return site.mismatch(0, "a typed pointer");
    };
    match site.op {
        Op::PtrAccessChain => site.fits(1, INT)?,
        Op::InBoundsPtrAccessChain => site.advised(|site| site.fits(1, INT))?,
        _ => {}
    }
    // The base's own type keeps the `ArrayStride` that a further step needs.
    if first == site.len() && site.given.is_none() {
        return Ok(Is(site.ty(0)?.slot()));
    }
    Ok(Outcome::Pointer(class, follow(site, pointee, first)?.slot()))
}

fn untyped_chain(site: &mut Site, first: usize) -> Ruling {
    let (base, (class, pointee)) = (site.type_arg(0)?, site.pointer(1)?);
    if first == 3 {
        site.fits(2, INT)?;
    }
    follow(site, base, first)?;
    match site.given {
        None if pointee.is_none() => Ok(Is(site.ty(1)?.slot())),
        Some(ty) if ty.op() != Op::TypeUntypedPointerKHR || ty.storage_class() != Some(class) => {
            site.wrong_result(format_args!("an untyped pointer into {class}"))
        }
        _ => Ok(Settled),
    }
}

fn variable(site: &mut Site) -> Ruling {
    let (ty, class) = (site.result()?, site.enumerant::<StorageClass>(0)?);
    let is_typed = site.op == Op::Variable;
    if ty.storage_class() != Some(class) || ty.pointee().is_some() != is_typed {
        return site.wrong_result(format_args!("a pointer into {class}"));
    }
    let (content, at) = match ty.pointee() {
        Some(pointee) => (pointee, 1),
        None if site.len() > 1 => (site.type_arg(1)?, 2),
        None => return Ok(Settled),
    };
    if at < site.len() {
        site.is(at, content.slot())?;
        if !site.arg(at).is_some_and(|view| view.op().is_variable() && view.is_global()) {
            site.must_be_constant(at)?;
        }
    }
    Ok(Settled)
}

fn array_length(site: &mut Site) -> Ruling {
    let at = usize::from(site.op == Op::UntypedArrayLengthKHR);
    let pointee = site.pointer(at)?.1;
    if at == 1 && pointee.is_some() {
        return site.mismatch(1, "an untyped pointer");
    }
    let block = if at == 0 { pointee } else { Some(site.type_arg(0)?) };
    match block.and_then(runtime_tail) {
        None => site.mismatch(0, "a pointer to a struct that ends in a runtime array"),
        Some(last) if last != site.literal(at + 1)? => {
            wrong(format_args!("the runtime array is member {last}"))
        }
        Some(_) if site.given.is_some_and(|ty| ty.width() == Some(64)) => Ok(Fits(UINTS.scalar())),
        Some(_) => Ok(Fits(UINT32)),
    }
}

fn pointer_pair(site: &mut Site) -> Checked {
    match (site.pointer(0)?, site.pointer(1)?) {
        ((first, None), (second, _)) | ((first, _), (second, None)) if first == second => Ok(()),
        _ => site.identical(0..2).map(drop),
    }
}

fn atomic(site: &mut Site, want: Want) -> Ruling {
    use StorageClass as Class;
    let (class, pointee) = site.pointer(0)?;
    if let Class::Input | Class::Output | Class::Private | Class::PushConstant = class {
        return site.mismatch(0, "a pointer into memory that invocations share");
    }
    site.points_at(0, want)?;
    // Only half floats may be vectors.
    if pointee.is_some_and(|ty| ty.lanes() > 1) {
        site.points_at(0, FLOATS.bits(16))?;
    }
    scope(site, 1)?;
    let compares = matches!(site.op, Op::AtomicCompareExchange | Op::AtomicCompareExchangeWeak);
    let first_value = if compares { 4 } else { 3 };
    (2..first_value).try_for_each(|index| semantics(site, index))?;
    if site.op == Op::AtomicFlagTestAndSet {
        return Ok(Fits(BOOL));
    }
    let values = first_value..site.len();
    let ty = match pointee {
        Some(ty) => ty.slot(),
        None if values.is_empty() => return Ok(Outcome::Open(want)),
        None => site.same(values.clone(), want)?.ty,
    };
    values.into_iter().try_for_each(|index| site.is(index, ty))?;
    Ok(Is(ty))
}

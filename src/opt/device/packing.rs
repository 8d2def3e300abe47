//! Gives a struct's members the lowest offsets that a rule allows.

use super::super::Options;
use spvgen::ir::TypeView;
use spvgen::pass::{Changed, Context};
use spvgen::semantics::{LayoutRule, Layouts};
use spvgen::spv::Decoration;
use spvgen::{Error, ErrorKind, Op, Result, operands};

/// The bytes of a register in an HLSL constant buffer.
const REGISTER: u64 = 16;

/// A way to place the members of a struct.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Packing {
    /// One of Vulkan's layouts.
    Rule(LayoutRule),
    /// That of an HLSL `cbuffer`: a vector goes wherever it crosses no 16-byte register.
    ConstantBuffer,
}

pub fn run(cx: &mut Context<'_>, options: &Options) -> Result<Changed> {
    let (module, mut changed) = (cx.module_mut(), false);
    for (name, packing) in &options.rewrites.packings {
        let named = module
            .types()
            .filter(|ty| ty.op() == Op::TypeStruct && ty.name().as_ref() == Some(name));
        let named: Vec<TypeView> = named.collect();
        if named.is_empty() {
            return Err(Error::new(ErrorKind::Undefined, format!("there is no struct {name:?}")));
        }
        let mut edits = Vec::new();
        for ty in named {
            edits.extend(moves(ty, *packing)?.into_iter().map(|own| (ty.handle(), own)));
        }
        for (ty, (member, offset)) in edits {
            module.decorate_member(ty, member, Decoration::Offset, operands![offset])?;
            changed = true;
        }
    }
    Ok(changed.into())
}

/// The members that move, each with its new offset. Strides and inner structs stay as declared.
fn moves(ty: TypeView<'_>, packing: Packing) -> Result<Vec<(u32, u32)>> {
    if !ty.decorations().any(|own| own.kind() == Decoration::Offset) {
        return Ok(Vec::new());
    }
    let rule = match packing {
        Packing::Rule(rule) => rule,
        Packing::ConstantBuffer => LayoutRule::Scalar,
    };
    let (mut declared, mut by_rule) = (Layouts::as_declared(), Layouts::by_rule(rule));
    let (mut end, mut moves) = (0u64, Vec::new());
    for (old, index) in declared.of(ty)?.members.clone().iter().zip(0..) {
        let Some(member) = ty.member(index) else { continue };
        let is_aggregate = member.scalar().member(0).is_some();
        let mut alignment = u64::from(by_rule.within(member, old)?.alignment).max(1);
        let mut size = old.size;
        if rule == LayoutRule::Scalar {
            size = size.saturating_sub(last_padding(member, old, &mut declared)?);
        }
        let start = end.next_multiple_of(alignment);
        if packing == Packing::ConstantBuffer
            && (is_aggregate || start % REGISTER + size > REGISTER)
        {
            alignment = alignment.max(REGISTER);
        }
        let offset = end.next_multiple_of(alignment);
        if offset > old.offset.into() {
            let why =
                format!("packing would move member {index} up, from {} to {offset}", old.offset);
            return ty.refuse(ErrorKind::Edit, why);
        }
        moves.extend((offset < old.offset.into()).then_some((index, offset as u32)));
        end = offset.saturating_add(size).min(u32::MAX.into());
        if is_aggregate && rule != LayoutRule::Scalar {
            end = end.next_multiple_of(alignment);
        }
    }
    Ok(moves)
}

/// The bytes between the end of a member's last element or column and the end of its stride.
fn last_padding<'m>(
    member: TypeView<'m>,
    layout: &spvgen::semantics::MemberLayout,
    declared: &mut Layouts<'m>,
) -> Result<u64> {
    let mut padding = 0;
    for ty in member.through_arrays() {
        let own = declared.within(ty, layout)?;
        let (array_stride, matrix_stride) = (own.array_stride, own.matrix_stride);
        let Some(part) = ty.member(0) else { break };
        let (stride, size) = match ty.op() {
            Op::TypeArray => (array_stride, declared.within(part, layout)?.size),
            Op::TypeMatrix => {
                let lanes =
                    if layout.is_row_major { ty.member_count().unwrap_or(1) } else { part.lanes() };
                (matrix_stride, u64::from(lanes) * declared.of(part.scalar())?.size)
            }
            _ => break,
        };
        padding += stride.map_or(0, |own| u64::from(own).saturating_sub(size));
    }
    Ok(padding)
}

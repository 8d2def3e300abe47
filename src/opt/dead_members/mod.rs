//! Removes the members of a struct that no access chain selects. The others keep their offsets.
//!
//! A struct stays whole if there is a value of it, or if a pointer into it escapes, or if another
//! stage or module shares it.

mod debug_types;

use super::Options;
use super::variables::claims_alignment;
use debug_types::DebugTypes;
use spvgen::analysis::PointerUseKind;
use spvgen::ir::{SideTable, TypeView};
use spvgen::pass::{Changed, Context};
use spvgen::spv::{DebugOp, Decoration, DecorationRole, StorageClass};
use spvgen::{Inst, Module, Op, Operand, Result, Type, View};

/// An operand that names a member: the instruction, the operand, the struct and the member.
type Selection = (Inst, usize, Type, usize);

#[derive(Default)]
struct Usage {
    whole: SideTable<()>,
    used: SideTable<Vec<bool>>,
    selections: Vec<Selection>,
}

pub fn run(cx: &mut Context<'_>, options: &Options) -> Result<Changed> {
    let module = cx.module_mut();
    let mut usage = Usage::default();
    module.insts().for_each(|inst| usage.visit(inst, options));
    let debug_types = DebugTypes::of(module);
    debug_types.fixed.iter().for_each(|ty| usage.keep_whole(Some(*ty)));
    let composites = debug_types.composites();

    let mut numbers = SideTable::<Vec<Option<u32>>>::new();
    for ty in module.types().filter(|ty| ty.op() == Op::TypeStruct && !usage.whole.contains(*ty)) {
        let Some(used) = usage.used.get(ty).filter(|used| used.contains(&false)) else { continue };
        let mut kept = 0..;
        numbers.insert(
            ty,
            used.iter().map(|is_used| is_used.then(|| kept.next()).flatten()).collect(),
        );
    }
    for (user, operand, ty, member) in usage.selections {
        let Some(new) = numbers.get(ty).and_then(|numbers| numbers[member]) else { continue };
        match module.view(user).arg(operand).and_then(View::ty).map(TypeView::handle) {
            Some(int) => {
                let index = module.constant_from_bits(int, new.into())?;
                module.set_operand(user, operand, index)?;
            }
            None => module.set_operand(user, operand, new)?,
        }
    }
    for (ty, numbers) in numbers.iter() {
        shrink(module, ty, numbers)?;
    }
    for (composite, ty) in composites {
        numbers.get(ty).map_or(Ok(()), |own| debug_types::shrink(module, composite, own))?;
    }
    Ok((!numbers.is_empty()).into())
}

impl Usage {
    fn visit(&mut self, inst: View<'_>, options: &Options) {
        match inst.op() {
            Op::Name | Op::MemberName | Op::Decorate | Op::MemberDecorate | Op::EntryPoint => {}
            Op::DecorateString | Op::MemberDecorateString | Op::DecorateId => {}
            Op::TypeStruct if is_placed_by_rule(inst) => self.keep_whole(inst.as_type()),
            op if op.is_type() => {}
            Op::Variable if is_private_layout(inst, options) && is_contained(inst) => {
                inst.args().for_each(|initial| self.keep_whole(initial.ty()))
            }
            op if op.is_indexing() && inst.arg(0).is_some_and(|base| is_followed(base)) => {
                let mut ty = inst.arg(0).and_then(View::pointee);
                for (operand, index) in inst.args().enumerate().skip(1) {
                    let member = index.constant_bits().unwrap_or(0) as u32;
                    self.select(inst, operand, ty, member);
                    ty = ty.and_then(|ty| ty.member(member));
                }
            }
            Op::ArrayLength => self.select(
                inst,
                1,
                inst.arg(0).and_then(View::pointee),
                inst.literal(1).unwrap_or(0),
            ),
            _ if inst.debug_op().is_some() => {}
            _ => {
                self.keep_whole(inst.ty());
                inst.args().for_each(|arg| self.keep_whole(arg.as_type().or(arg.ty())));
            }
        }
    }

    fn select(&mut self, user: View<'_>, operand: usize, ty: Option<TypeView<'_>>, member: u32) {
        let Some(ty) = ty.filter(|ty| ty.op() == Op::TypeStruct) else { return };
        match self
            .used
            .get_or_insert_with(ty, || vec![false; ty.operand_count()])
            .get_mut(member as usize)
        {
            Some(is_used) => {
                *is_used = true;
                self.selections.push((user.inst(), operand, ty.handle(), member as usize));
            }
            None => self.keep_whole(Some(ty)),
        }
    }

    fn keep_whole(&mut self, ty: Option<TypeView<'_>>) {
        let mut work: smallvec::SmallVec<[TypeView; 8]> = ty.into_iter().collect();
        while let Some(ty) = work.pop() {
            if self.whole.insert(ty, ()).is_none() {
                work.extend(ty.args().filter_map(View::as_type));
            }
        }
    }
}

fn is_followed(base: View<'_>) -> bool {
    base.op() == Op::Variable || base.op().is_indexing()
}

/// Whether removing a member might move the others, or change something that is not known.
fn is_placed_by_rule(ty: View<'_>) -> bool {
    let has_offsets = ty.decorations().any(|found| found.kind() == Decoration::Offset);
    (ty.has_role(DecorationRole::Layout) && !has_offsets) || ty.has_role(DecorationRole::Undecided)
}

/// Whether every use of the variable's pointers is known, and a debugger is told of none but its own.
fn is_contained(variable: View<'_>) -> bool {
    variable.pointer_uses().all(|found| match found.kind {
        PointerUseKind::Mention => {
            found.user.debug_op().is_none_or(|op| op == DebugOp::DebugGlobalVariable)
        }
        kind => kind != PointerUseKind::Escape && !claims_alignment(found),
    })
}

/// Whether the variable's members are placed by their offsets alone, or by nothing outside.
fn is_private_layout(variable: View<'_>, options: &Options) -> bool {
    !variable.has(Decoration::LinkageAttributes)
        && !variable.has_role(DecorationRole::Undecided)
        && match variable.storage_class() {
            Some(
                StorageClass::Uniform | StorageClass::StorageBuffer | StorageClass::PushConstant,
            ) => !options.preserve_interface,
            Some(StorageClass::Function | StorageClass::Private) => true,
            _ => false,
        }
}

fn shrink(module: &mut Module, ty: Inst, numbers: &[Option<u32>]) -> Result<()> {
    let view = module.view(ty);
    let kept: Vec<Operand> = view
        .operands()
        .zip(numbers)
        .filter(|(_, new)| new.is_some())
        .map(|(member, _)| member)
        .collect();
    let on_members = view.annotation_uses().map(|found| found.user()).filter(|user| {
        matches!(user.op(), Op::MemberName | Op::MemberDecorate | Op::MemberDecorateString)
    });
    let fates: Vec<(Inst, Option<u32>)> = on_members
        .map(|user| (user.inst(), user.literal(1).and_then(|old| *numbers.get(old as usize)?)))
        .collect();
    for (annotation, new) in fates {
        match new {
            Some(new) => module.set_operand(annotation, 1, new)?,
            None => module.erase(annotation)?,
        }
    }
    module.set_operands(ty, &kept)
}

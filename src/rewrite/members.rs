//! Adding a member to a struct.

use crate::build::placing;
use crate::error::{ErrorKind, Result};
use crate::ir::{Inst, Module, Type, TypeView, View, operands};
use crate::semantics::{LayoutRule, Layouts};
use crate::spv::{Decoration, Op, StorageClass};
use rustc_hash::FxHashSet;

/// How a module uses a struct, and the arrays and structs that hold it.
#[derive(Default)]
struct Usage {
    holders: FxHashSet<Inst>,
    classes: Vec<StorageClass>,
    /// The constants and `OpCompositeConstruct`s that list its members.
    lists: Vec<Inst>,
    has_values: bool,
    has_constants: bool,
    is_member: bool,
}

fn refuse<T>(at: View<'_>, why: &str) -> Result<T> {
    at.refuse(ErrorKind::Edit, format!("cannot add a member: {why}"))
}

fn has_offsets(ty: View<'_>) -> bool {
    ty.decorations().any(|found| found.kind() == Decoration::Offset)
}

impl Usage {
    /// Refuses if something depends on the struct's size or members in a way that cannot follow.
    fn of(whole: TypeView<'_>) -> Result<Usage> {
        let mut usage = Usage::default();
        usage.holders.insert(whole.inst());
        let mut work = vec![*whole];
        while let Some(ty) = work.pop() {
            for user in ty.users() {
                match user.op() {
                    _ if user.ty().is_some_and(|own| *own == ty) => {
                        usage.note_value(user, ty == *whole)?
                    }
                    _ if user.as_type().is_some()
                        && (user.has(Decoration::ArrayStride) || has_offsets(user)) =>
                    {
                        return refuse(user, "this type's layout fixes the struct's size");
                    }
                    Op::TypeStruct | Op::TypeArray | Op::TypeRuntimeArray => {
                        usage.is_member |= user.op() == Op::TypeStruct;
                        work.extend(usage.holders.insert(user.inst()).then_some(user));
                    }
                    Op::TypePointer => usage.classes.extend(user.enumerant::<StorageClass>(0)),
                    _ => usage.classes.extend(user.storage_class()),
                }
            }
        }
        Ok(usage)
    }

    fn note_value(&mut self, value: View<'_>, is_whole: bool) -> Result<()> {
        self.has_values = true;
        let mut near = value.users().chain([value]);
        if let Some(copy) = near.find(|view| view.op() == Op::CopyLogical) {
            return refuse(copy, "the other type would no longer match");
        }
        match value.op() {
            Op::ConstantComposite | Op::SpecConstantComposite | Op::CompositeConstruct => {
                self.lists.extend(is_whole.then_some(value.inst()));
                self.has_constants = true;
            }
            Op::ConstantNull | Op::Undef | Op::Phi | Op::Select => self.has_constants = true,
            Op::Load | Op::CopyObject | Op::CompositeExtract | Op::CompositeInsert => {}
            Op::Function | Op::FunctionParameter | Op::FunctionCall => {}
            _ => return refuse(value, "this instruction fixes the members of its result"),
        }
        Ok(())
    }

    /// The rule for a new member, if the struct has a layout.
    fn rule(&self, ty: TypeView<'_>) -> Option<LayoutRule> {
        let is_block = ty.has(Decoration::Block) || ty.has(Decoration::BufferBlock);
        let is_uniform =
            self.classes.contains(&StorageClass::Uniform) && !ty.has(Decoration::BufferBlock);
        let rule = if is_uniform { LayoutRule::Std140 } else { LayoutRule::Std430 };
        (has_offsets(*ty) || (is_block && ty.operand_count() == 0)).then_some(rule)
    }

    fn allows_runtime_array(&self, ty: TypeView<'_>) -> bool {
        let is_storage = |class: &StorageClass| {
            matches!(*class, StorageClass::StorageBuffer | StorageClass::PhysicalStorageBuffer)
        };
        let is_buffer = ty.has(Decoration::Block) && self.classes.iter().all(is_storage);
        (is_buffer || ty.has(Decoration::BufferBlock)) && !self.has_values && !self.is_member
    }
}

/// The offset that was asked for, or else the first after all members, if `member` fits there.
fn place(
    ty: TypeView<'_>,
    member: TypeView<'_>,
    rule: LayoutRule,
    asked: Option<u32>,
) -> Result<u32> {
    let (mut declared, mut by_rule) = (Layouts::as_declared(), Layouts::by_rule(rule));
    let mut taken = Vec::new();
    for (layout, old) in declared.of(ty)?.members.iter().zip(ty.args().filter_map(View::as_type)) {
        // The padding that rounds off an array, matrix or struct may not be used.
        let is_padded = matches!(old.op(), Op::TypeStruct | Op::TypeArray | Op::TypeMatrix);
        let alignment = if is_padded { by_rule.within(old, layout)?.alignment } else { 1 };
        let start = u64::from(layout.offset);
        taken.push(start..start.saturating_add(layout.size).next_multiple_of(alignment.into()));
    }
    let own = by_rule.of(member)?;
    let (alignment, is_sized) = (u64::from(own.alignment), own.is_sized);
    let size = own.size.max(declared.of(member)?.size);
    let end = taken.iter().map(|range| range.end).max().unwrap_or(0);
    let start = asked.map_or(end.next_multiple_of(alignment), u64::from);
    let stop = if is_sized { start.saturating_add(size) } else { u64::MAX };
    if !start.is_multiple_of(alignment) {
        refuse(*ty, &format!("offset {start} is not a multiple of {alignment}"))
    } else if let Some(old) = taken.iter().position(|old| old.start < stop && start < old.end) {
        refuse(*ty, &format!("at offset {start} it would overlap member {old}"))
    } else {
        start.try_into().or_else(|_| refuse(*ty, "its offset would not fit in 32 bits"))
    }
}

pub(crate) fn add_member(
    module: &mut Module,
    ty: Type,
    name: &str,
    mut member: Type,
    offset: Option<u32>,
) -> Result<u32> {
    let (view, new) = (module.try_view(ty)?, module.try_view(member)?);
    let usage = check_member(module, view, new, name)?;
    let index = view.operand_count() as u32;
    match usage.rule(view) {
        Some(rule) => {
            let offset = place(view, new, rule, offset)?;
            let stride = Layouts::by_rule(rule).of(new)?.matrix_stride;
            member = module.laid_out(member, None, rule)?;
            module.push_operands(ty, operands![member])?;
            placing(index, offset, stride, false)
                .iter()
                .try_for_each(|own| module.annotate(ty, own))?;
        }
        None if offset.is_some() => return refuse(*view, "the struct has no offsets"),
        None => module.push_operands(ty, operands![member])?,
    }
    if !name.is_empty() {
        module.set_member_name(ty, index, name)?;
    }
    for list in usage.lists {
        let null = module.constant_null(member)?;
        module.push_operands(list, operands![null])?;
    }
    Ok(index)
}

fn check_member(
    module: &Module,
    ty: TypeView<'_>,
    member: TypeView<'_>,
    name: &str,
) -> Result<Usage> {
    if ty.op() != Op::TypeStruct {
        return ty.refuse(ErrorKind::Type, "it is not a struct");
    }
    module.refuse_opaque("add a member")?;
    module.encode(Op::MemberName, None, operands![ty, 0u32, name])?;
    let usage = Usage::of(ty)?;
    let is_sized = Layouts::as_declared().of(member)?.is_sized;
    if ty.args().next_back().is_some_and(|last| last.op() == Op::TypeRuntimeArray) {
        refuse(*ty, "its runtime array must stay last")
    } else if usage.classes.iter().any(|class| class.is_input_or_output())
        || ty.decorations().any(|found| found.kind() == Decoration::BuiltIn)
    {
        refuse(*ty, "it is an input or output")
    } else if usage.holders.contains(&member.inst()) {
        refuse(*ty, "it would contain itself")
    } else if !is_sized && !usage.allows_runtime_array(ty) {
        refuse(
            *member,
            "only a storage buffer that is never loaded whole can end in a runtime array",
        )
    } else if usage.has_constants && !member.allows_null() {
        refuse(*member, "the struct's values need a null value of this type, which has none")
    } else {
        Ok(usage)
    }
}

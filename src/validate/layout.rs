//! Explicit layout: where it is needed, where it is forbidden, and whether its numbers fit.

use super::holds::Holds;
use super::stated::{Kinds, Stated, UNKNOWN};
use super::types::RUNTIME_ARRAY;
use super::{Rule, Verifier};
use crate::ir::{Slot, TypeKind, TypeView, View};
use crate::semantics::{LayoutRule, scalar_size};
use crate::spv::{Decoration, Environment, Op, StorageClass as Class, Version};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

rules! {
    Vulkan MISSING "explicit-layout":
        "in a buffer or push constant, each member must have an Offset, each array an ArrayStride, and each matrix a MatrixStride and RowMajor or ColMajor";
    Vulkan FORBIDDEN (None-10684): "a type in a storage class without an explicit layout must have no offsets or strides";
    Vulkan ALIGNMENT "layout-alignment": "an offset or stride must be a multiple of the alignment";
    Vulkan OVERLAP "layout-overlap": "a member or element must start after the one before it and its padding";
    Vulkan STRADDLE "layout-straddle":
        "a vector of up to 16 bytes must not cross a multiple of 16, and a longer one must start at one";
}

/// How a type lies in memory by its decorations.
#[derive(Clone, Copy)]
struct Extent {
    /// Up to its last byte, or what is known of that.
    size: u64,
    alignment: u32,
    /// A bit for each offset, modulo 16, at which a vector in it would straddle.
    straddles: u16,
}

const NOTHING: Extent = Extent { size: 0, alignment: 1, straddles: 0 };

/// The structs that are checked, by the rule and by whether that was only advice.
#[derive(Default)]
pub(super) struct Layouts(FxHashMap<(Slot, LayoutRule, bool), Extent>);

fn is_array(ty: TypeView<'_>) -> bool {
    matches!(ty.op(), Op::TypeArray | Op::TypeRuntimeArray)
}

fn straddles(size: u64) -> u16 {
    match size {
        ..=16 => (u32::from(u16::MAX) << (17 - size)) as u16,
        _ => !1,
    }
}

impl<'m> Verifier<'m> {
    pub(super) fn is_laid_out(&self, class: Class, data: TypeView<'m>) -> bool {
        match class {
            Class::Workgroup => {
                data.through_arrays().any(|own| self.stated(*own).has(Decoration::Block))
            }
            _ => class.is_laid_out() || class == Class::ShaderRecordBufferKHR,
        }
    }

    /// Checks data that `user`, a variable or an instruction with a pointer, puts into `class`.
    pub(super) fn check_memory_layout(&mut self, user: View<'m>, class: Class, data: TypeView<'m>) {
        let is_untyped = !user.op().is_variable() && user.op() != Op::TypePointer;
        let is_heap = class == Class::UniformConstant && is_untyped;
        if !(self.is_laid_out(class, data) || is_heap || (is_untyped && class == Class::Workgroup))
        {
            let is_forbidden = match class {
                Class::Workgroup | Class::UniformConstant => true,
                Class::Function | Class::Private => self.module.version() >= Version::V1_5,
                _ => false,
            };
            return self.require(
                !is_forbidden || !self.holds(data).intersects(Holds::LAYOUT | Holds::BLOCK),
                user,
                FORBIDDEN,
            );
        }
        let element = data.through_arrays().last().unwrap_or(data);
        let block = self.stated(*element);
        let options = self.options;
        let rule = match class {
            Class::Workgroup if options.workgroup_scalar_block_layout => LayoutRule::Scalar,
            Class::Workgroup => LayoutRule::Std430,
            _ if options.scalar_block_layout => LayoutRule::Scalar,
            Class::Uniform
                if !block.has(Decoration::BufferBlock)
                    && !options.uniform_buffer_standard_layout =>
            {
                LayoutRule::Std140
            }
            _ => LayoutRule::Std430,
        };
        self.check_structs(element, rule);
        // An array of blocks is an array of descriptors.
        if !block.is_block() && is_array(data) {
            self.extent(user, data, &Stated::default(), rule);
        }
    }

    /// Checks `root`, if it is a struct, after the structs inside it.
    fn check_structs(&mut self, root: TypeView<'m>, rule: LayoutRule) {
        let mut stack: SmallVec<[(TypeView, bool); 8]> = SmallVec::new();
        stack.extend((root.op() == Op::TypeStruct).then_some((root, false)));
        while let Some((ty, is_entered)) = stack.pop() {
            if is_entered {
                let extent = self.check_members(ty, rule);
                self.layouts.0.insert((ty.slot(), rule, self.is_advising), extent);
            } else if let std::collections::hash_map::Entry::Vacant(new) =
                self.layouts.0.entry((ty.slot(), rule, self.is_advising))
            {
                new.insert(NOTHING);
                stack.push((ty, true));
                let inner = ty.args().filter_map(|member| TypeView(member).through_arrays().last());
                stack
                    .extend(inner.filter(|own| own.op() == Op::TypeStruct).map(|own| (own, false)));
            }
        }
    }

    fn misplaced(&mut self, view: View<'m>, rule: &'static Rule, found: std::fmt::Arguments<'_>) {
        if !self.options.skip_block_layout {
            self.fault_with(view, rule, found);
        }
    }

    fn check_members(&mut self, ty: TypeView<'m>, rule: LayoutRule) -> Extent {
        const PLACES: Kinds = Kinds::of(&[Decoration::Offset, Decoration::OffsetIdEXT]);
        let is_relaxed = self.options.relax_block_layout
            || self.target.environment() != Environment::Vulkan(1, 0);
        let mut whole = Extent { alignment: rule.aggregate_alignment(1), ..NOTHING };
        // The start, the end of the padding, and the member.
        let mut spans: SmallVec<[(u64, u64, usize); 16]> = SmallVec::new();
        for (at, member) in ty.args().map(TypeView).enumerate() {
            let stated = self.stated_of_member(*ty, at);
            let extent = self.extent(*ty, member, &stated, rule);
            whole.alignment = whole.alignment.max(extent.alignment);
            if !stated.kinds.meets(PLACES) {
                self.fault_with(*ty, MISSING, format_args!("member {at} has no Offset"));
                continue;
            } else if stated.offset == UNKNOWN {
                continue;
            }
            let (offset, is_vector) =
                (stated.offset, member.lanes() > 1 || member.op() == Op::TypeVectorIdEXT);
            let alignment = match member.member(0).and_then(scalar_size) {
                Some(size) if is_vector && is_relaxed => size,
                _ => extent.alignment,
            };
            let straddles = extent.straddles.rotate_right(offset % 16);
            if offset % alignment != 0 {
                let found = format_args!("member {at} is at {offset}, and aligned to {alignment}");
                self.misplaced(*ty, ALIGNMENT, found);
            } else if straddles & 1 != 0 {
                self.misplaced(*ty, STRADDLE, format_args!("member {at} is at {offset}"));
            }
            let end = extent.size.saturating_add(offset.into());
            let is_padded =
                rule != LayoutRule::Scalar && (is_array(member) || member.op() == Op::TypeStruct);
            let padded = end.checked_next_multiple_of(alignment.into()).filter(|_| is_padded);
            spans.push((offset.into(), padded.unwrap_or(end), at));
            whole = Extent {
                size: whole.size.max(end),
                straddles: whole.straddles | straddles,
                ..whole
            };
        }
        spans.sort_by_key(|(start, ..)| *start);
        for [(_, end, first), (start, _, second)] in spans.array_windows() {
            if ty.arg(*first).is_some_and(|member| member.op() == Op::TypeRuntimeArray) {
                self.misplaced(*ty, RUNTIME_ARRAY, format_args!("member {second} lies behind it"));
            } else if start < end {
                let found =
                    format_args!("member {second} is at {start}, and member {first} reaches {end}");
                self.misplaced(*ty, OVERLAP, found);
            }
        }
        whole
    }

    /// The extent of a member of `owner` with these decorations. Structs in it are already checked.
    fn extent(
        &mut self,
        owner: View<'m>,
        ty: TypeView<'m>,
        stated: &Stated,
        rule: LayoutRule,
    ) -> Extent {
        let levels: SmallVec<[TypeView; 4]> = ty.through_arrays().collect();
        let Some((inner, arrays)) = levels.split_last() else { return NOTHING };
        let mut extent = match inner.op() {
            Op::TypeStruct => self
                .layouts
                .0
                .get(&(inner.slot(), rule, self.is_advising))
                .copied()
                .unwrap_or(NOTHING),
            Op::TypeMatrix => self.matrix_extent(owner, *inner, stated, rule),
            _ => self.plain_extent(*inner, rule),
        };
        for array in arrays.iter().rev() {
            extent = self.array_extent(*array, extent, rule);
        }
        extent
    }

    fn plain_extent(&self, ty: TypeView<'m>, rule: LayoutRule) -> Extent {
        let (component, lanes) = (ty.component(), ty.component_count().unwrap_or(1));
        if let Some(bytes) = scalar_size(component) {
            let size = u64::from(bytes) * u64::from(lanes);
            let may_straddle = lanes > 1 && rule != LayoutRule::Scalar;
            let straddles = if may_straddle { straddles(size) } else { 0 };
            return Extent { size, alignment: rule.vector_alignment(bytes, lanes), straddles };
        }
        let Some(descriptor) = self.options.descriptor_layout(ty.op()) else { return NOTHING };
        Extent {
            size: descriptor.size.into(),
            alignment: descriptor.alignment.max(1),
            straddles: 0,
        }
    }

    fn matrix_extent(
        &mut self,
        owner: View<'m>,
        ty: TypeView<'m>,
        stated: &Stated,
        rule: LayoutRule,
    ) -> Extent {
        let TypeKind::Matrix { column, count } = ty.kind() else { return NOTHING };
        let is_row_major = stated.has(Decoration::RowMajor);
        let has_order = is_row_major || stated.has(Decoration::ColMajor);
        if owner.op() == Op::TypeStruct && !(has_order && stated.step != 0) {
            self.fault_with(owner, MISSING, "a matrix lacks its stride or order");
        }
        let (bytes, stride) = (scalar_size(column.scalar()).unwrap_or(1), stated.step);
        let (lanes, lines) =
            if is_row_major { (count, column.lanes()) } else { (column.lanes(), count) };
        let alignment = rule.aggregate_alignment(rule.vector_alignment(bytes, lanes));
        if stride % alignment != 0 {
            let found =
                format_args!("a matrix has the stride {stride}, and is aligned to {alignment}");
            self.misplaced(owner, ALIGNMENT, found);
        }
        let last = if is_row_major { u64::from(lanes) * u64::from(bytes) } else { stride.into() };
        Extent {
            size: u64::from(lines.saturating_sub(1)) * u64::from(stride) + last,
            alignment,
            straddles: 0,
        }
    }

    fn array_extent(&mut self, array: TypeView<'m>, element: Extent, rule: LayoutRule) -> Extent {
        let stated = self.stated(*array);
        let (stride, alignment) = (stated.step, rule.aggregate_alignment(element.alignment));
        if !stated.has(Decoration::ArrayStride) && !stated.has(Decoration::ArrayStrideIdEXT) {
            self.fault_with(*array, MISSING, "it has no ArrayStride");
        } else if stride == UNKNOWN {
            return Extent { alignment, ..NOTHING };
        } else if stride % alignment != 0 {
            let found = format_args!("its stride is {stride}, and it is aligned to {alignment}");
            self.misplaced(*array, ALIGNMENT, found);
        } else if u64::from(stride) < element.size.max(1) {
            let size = element.size;
            self.misplaced(
                *array,
                OVERLAP,
                format_args!("its stride is {stride}, and an element takes {size}"),
            );
        }
        let count = array.member_count();
        let starts = (0..count.unwrap_or(1).min(16)).map(|at| at * (stride % 16) % 16);
        let straddles = starts.fold(0, |all, start| all | element.straddles.rotate_right(start));
        let before_last = |count: u32| u64::from(count.saturating_sub(1)) * u64::from(stride);
        let size = count.map_or(0, |count| before_last(count).saturating_add(element.size));
        Extent { size, alignment, straddles }
    }
}

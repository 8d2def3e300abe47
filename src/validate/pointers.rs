//! Access chains, casts, and what logical pointers may not do with any capability.

use super::Verifier;
use super::holds::{Holds, can_vary};
use crate::ir::{Constant, TypeView, View};
use crate::spv::{
    AddressingModel, Capability, Decoration, Op, RawAccessChainOperands, StorageClass as Class,
};
use rustc_hash::FxHashSet;

rules! {
    Core AS_DATA "logical-pointer":
        "a logical pointer may be chosen, stored, returned or compared only if it points into StorageBuffer or Workgroup, and is never cast or put in a composite";
    Core ARGUMENT "pointer-argument":
        "a logical pointer that is passed must be a variable or a parameter in Function, Private or Workgroup, or point into UniformConstant or StorageBuffer";
    Core VARIABLE "variable-pointer":
        "a variable pointer must not point at or into a matrix, point at an array of blocks, or be asked for an array's length";
    Core COMPARED "compared-pointer": "pointers that are compared must be of one type, and not into PhysicalStorageBuffer";
    Core STRIDE "pointer-stride": "the type of a pointer that is offset in a buffer must have an ArrayStride";
    Vulkan OFFSET_CLASS (Base-07650): "a pointer that is offset must be into Workgroup, StorageBuffer or PhysicalStorageBuffer";
    Core BLOCK_INDEX "block-index": "an access chain must index an array of blocks as the type that it has, and must not step over a block";
    Core NEGATIVE "negative-index": "a constant index into a logical pointer must not be negative";
    Core INDICES "limit-access-chain-indexes": "the indices of an access chain must be within the limit";
    Vulkan UNIFORM_LENGTH (OpArrayLength-11805): "the length of an array in a uniform block cannot be asked for";
    Vulkan ADDRESS_WIDTH (PhysicalStorageBuffer64-04710): "a buffer address must be converted to and from 64 bits";
    Core GENERIC "generic-cast": "a cast to or from Generic must be for Workgroup, CrossWorkgroup or Function";
    Core RAW_CHAIN "raw-access-chain":
        "OpRawAccessChainNV must point at a scalar or vector in a buffer, with a constant stride, 32-bit indices and one kind of robustness";
}

/// The class of a pointer type that has no address.
fn logical_class(ty: Option<TypeView<'_>>) -> Option<Class> {
    ty?.storage_class().filter(|class| *class != Class::PhysicalStorageBuffer)
}

/// An access chain's base, the type that it indexes, and the operand that its indices start at.
fn chain_parts(chain: View<'_>) -> Option<(View<'_>, TypeView<'_>, usize)> {
    let (is_untyped, has_element) = match chain.op() {
        Op::AccessChain | Op::InBoundsAccessChain => (false, false),
        Op::PtrAccessChain | Op::InBoundsPtrAccessChain => (false, true),
        Op::UntypedAccessChainKHR | Op::UntypedInBoundsAccessChainKHR => (true, false),
        Op::UntypedPtrAccessChainKHR | Op::UntypedInBoundsPtrAccessChainKHR => (true, true),
        _ => return None,
    };
    let base = chain.arg(usize::from(is_untyped))?;
    let ty = if is_untyped { chain.arg(0)?.as_type()? } else { base.pointee()? };
    Some((base, ty, 1 + usize::from(is_untyped) + usize::from(has_element)))
}

/// Whether an access chain takes a part of a matrix.
fn enters_matrix(chain: View<'_>) -> bool {
    let Some((_, mut ty, first)) = chain_parts(chain) else { return false };
    for index in chain.args().skip(first) {
        match ty.member(index.constant_bits().map_or(0, |bits| bits as u32)) {
            _ if ty.op() == Op::TypeMatrix => return true,
            Some(member) => ty = member,
            None => break,
        }
    }
    false
}

impl<'m> Verifier<'m> {
    fn is_strict(&self) -> bool {
        self.is_logical && !self.options.relaxes_pointers()
    }

    fn is_block_array(&self, ty: TypeView<'m>) -> bool {
        let is_array = matches!(ty.op(), Op::TypeArray | Op::TypeRuntimeArray);
        is_array && ty.arg(0).is_some_and(|element| self.stated(element).is_block())
    }

    #[inline]
    pub(super) fn check_chain(&mut self, view: View<'m>) {
        let Some((base, ty, first)) = chain_parts(view) else { return };
        let count = view.operand_count().saturating_sub(first);
        self.limit(view, INDICES, count, self.options.max_access_chain_indexes);
        let class = base.storage_class();
        let is_by_address = class == Some(Class::PhysicalStorageBuffer);
        if self.is_strict() && !is_by_address {
            let is_negative = |index: View| {
                index.op() == Op::Constant
                    && index.raw_operands().0.last().is_some_and(|word| *word >> 31 == 1)
                    && matches!(index.constant(), Some(Constant::Int(..0)))
            };
            self.require(!view.args().skip(first).any(is_negative), view, NEGATIVE);
        }
        if is_by_address || !view.op().is_indexing() {
            self.check_unusual_chain(view, base, ty, first);
        }
    }

    fn check_unusual_chain(
        &mut self,
        view: View<'m>,
        base: View<'m>,
        ty: TypeView<'m>,
        first: usize,
    ) {
        let Some(class) = base.storage_class() else { return };
        let is_untyped = view.pointee().is_none();
        if self.is_vulkan && (is_untyped || class == Class::PhysicalStorageBuffer) {
            self.check_memory_layout(view, class, ty);
        }
        if class == Class::PhysicalStorageBuffer {
            self.check_pointee_layout(view);
        }
        if let Some(data) = base.data_type().filter(|_| is_untyped && self.is_shader) {
            let [own, wanted] = [data, ty].map(|ty| self.is_block_array(ty).then_some(ty));
            self.require(own == wanted, view, BLOCK_INDEX);
        }
        if first == 1 + usize::from(is_untyped) {
            return;
        }
        if self.stated(*ty).is_block() && class != Class::PhysicalStorageBuffer {
            let element = view.arg(first - 1).and_then(View::constant_bits);
            self.require(element.is_none_or(|element| element == 0), view, BLOCK_INDEX);
        }
        let is_spaced = class.is_laid_out()
            || (class == Class::Workgroup
                && self.has(Capability::WorkgroupMemoryExplicitLayoutKHR));
        if is_spaced
            && self.is_shader
            && let Some(pointer) = base.ty()
        {
            let stated = self.stated(*pointer);
            self.require(
                stated.has(Decoration::ArrayStride) || stated.has(Decoration::ArrayStrideIdEXT),
                view,
                STRIDE,
            );
        }
        self.require(can_vary(class) || class == Class::PhysicalStorageBuffer, view, OFFSET_CLASS);
        let is_for_addresses = view.op() == Op::InBoundsPtrAccessChain;
        self.require(
            !(is_for_addresses && self.is_strict()) || class == Class::PhysicalStorageBuffer,
            view,
            AS_DATA,
        );
        self.check_pointer_result(view);
    }

    pub(super) fn check_raw_chain(&mut self, view: View<'m>) {
        use RawAccessChainOperands as Robustness;
        let is_in_buffer = matches!(
            view.storage_class(),
            Some(Class::StorageBuffer | Class::PhysicalStorageBuffer | Class::Uniform)
        );
        let is_whole =
            |ty: TypeView| matches!(ty.op(), Op::TypeArray | Op::TypeMatrix | Op::TypeStruct);
        let is_integer = |at: usize, width: Option<u32>| {
            view.arg(at)
                .and_then(View::ty)
                .is_some_and(|ty| ty.is_int() && (width.is_none() || ty.width() == width))
        };
        let stride =
            view.arg(1).filter(|own| own.op() == Op::Constant).and_then(View::constant_bits);
        let robustness = view.enumerant(4).unwrap_or(Robustness::None);
        let is_robust = match robustness {
            Robustness::None => true,
            _ if view.storage_class() == Some(Class::PhysicalStorageBuffer) => false,
            Robustness::RobustnessPerElementNV => stride != Some(0),
            _ => robustness == Robustness::RobustnessPerComponentNV,
        };
        let has_indices = stride.is_some()
            && is_integer(1, None)
            && is_integer(2, Some(32))
            && is_integer(3, Some(32));
        let fits = is_in_buffer
            && view.pointee().is_some_and(|ty| !is_whole(ty))
            && has_indices
            && is_robust;
        self.require(fits, view, RAW_CHAIN);
    }

    /// Checks an instruction whose result, if it is a logical pointer, is a variable pointer.
    #[inline]
    pub(super) fn check_pointer_result(&mut self, view: View<'m>) {
        if self.value_holds(view).contains(Holds::LOGICAL_POINTER) && self.is_strict() {
            self.treats_as_data(view, view);
        }
    }

    fn treats_as_data(&mut self, view: View<'m>, pointer: View<'m>) {
        let Some(class) = logical_class(pointer.ty()) else { return };
        if !can_vary(class) {
            return self.fault_with(
                view,
                AS_DATA,
                format_args!("it treats a pointer into {class} as data"),
            );
        }
        if let Some(data) = pointer.pointee() {
            let fits = !self.holds(data).contains(Holds::MATRIX) && !self.is_block_array(data);
            self.require(fits, view, VARIABLE);
        }
        self.variable_pointers.push(view);
    }

    pub(super) fn check_pointer_use(&mut self, view: View<'m>) {
        match view.op() {
            Op::FunctionCall => {
                self.check_pointer_result(view);
                self.check_arguments(view);
            }
            Op::Select | Op::Phi | Op::Function => self.check_pointer_result(view),
            Op::ArrayLength | Op::UntypedArrayLengthKHR => self.check_array_length(view),
            Op::PtrEqual | Op::PtrNotEqual | Op::PtrDiff => {
                let [first, second] = [0, 1].map(|at| view.arg(at).and_then(View::ty));
                let class = first.and_then(TypeView::storage_class);
                let is_alike = first == second || view.op() != Op::PtrDiff;
                self.require(
                    is_alike && class != Some(Class::PhysicalStorageBuffer),
                    view,
                    COMPARED,
                );
                if self.is_logical {
                    self.require(logical_class(first).is_none_or(can_vary), view, AS_DATA);
                }
            }
            Op::Bitcast | Op::ConvertUToPtr
                if view.storage_class() == Some(Class::PhysicalStorageBuffer) =>
            {
                self.check_pointee_layout(view);
                self.require(
                    !self.is_strict() || logical_class(view.arg(0).and_then(View::ty)).is_none(),
                    view,
                    AS_DATA,
                );
            }
            _ if !self.is_strict() => {}
            Op::Store | Op::ReturnValue => {
                let value = view.arg(usize::from(view.op() == Op::Store));
                value.into_iter().for_each(|value| self.treats_as_data(view, value));
            }
            _ => {
                let is_logical = |part: View| {
                    self.value_holds(part).contains(Holds::LOGICAL_POINTER)
                        && logical_class(part.ty()).is_some()
                };
                self.require(!is_logical(view) && !view.args().any(is_logical), view, AS_DATA);
            }
        }
    }

    /// Checks what an instruction makes a pointer to, from something that says nothing of it.
    pub(super) fn check_pointee_layout(&mut self, view: View<'m>) {
        if let (true, Some(class), Some(data)) =
            (self.is_vulkan, view.storage_class(), view.pointee())
        {
            self.check_memory_layout(view, class, data);
        }
    }

    pub(super) fn check_pointer_cast(&mut self, view: View<'m>) {
        self.check_pointer_use(view);
        let Some(source) = view.arg(0) else { return };
        match view.op() {
            Op::ConvertUToPtr | Op::ConvertPtrToU => {
                let integer = if view.op() == Op::ConvertUToPtr { source } else { view };
                self.require(
                    integer.ty().is_some_and(|ty| ty.scalar().width() == Some(64)),
                    view,
                    ADDRESS_WIDTH,
                );
                self.require(
                    self.module
                        .memory_model()
                        .is_none_or(|(own, _)| own != AddressingModel::Logical),
                    view,
                    AS_DATA,
                );
            }
            op => {
                let named = if op == Op::PtrCastToGeneric { source } else { view };
                let fits =
                    named.ty().and_then(|ty| ty.scalar().storage_class()).is_none_or(|class| {
                        matches!(
                            class,
                            Class::Workgroup
                                | Class::CrossWorkgroup
                                | Class::Function
                                | Class::CodeSectionINTEL
                        )
                    });
                self.require(fits, view, GENERIC);
            }
        }
    }

    fn check_array_length(&mut self, view: View<'m>) {
        let is_untyped = view.op() == Op::UntypedArrayLengthKHR;
        let Some(pointer) = view.arg(usize::from(is_untyped)) else { return };
        let block =
            if is_untyped { view.arg(0).and_then(View::as_type) } else { pointer.pointee() };
        let (Some(class), Some(block)) = (pointer.storage_class(), block) else { return };
        let is_uniform = class == Class::Uniform && self.stated(*block).has(Decoration::Block);
        self.require(!is_uniform, view, UNIFORM_LENGTH);
        let varies = matches!(
            pointer.pointer_root().op(),
            Op::Select | Op::Phi | Op::Load | Op::FunctionCall | Op::ConstantNull
        );
        self.require(
            !(varies && self.is_strict() && logical_class(pointer.ty()).is_some()),
            view,
            VARIABLE,
        );
        if is_untyped && self.is_vulkan {
            self.check_memory_layout(view, class, block);
        }
    }

    fn check_arguments(&mut self, call: View<'m>) {
        if !self.is_strict() {
            return;
        }
        for argument in call.args().skip(1) {
            let is_whole = argument.op().is_variable() || argument.op() == Op::FunctionParameter;
            let fits = match logical_class(argument.ty()) {
                None | Some(Class::UniformConstant) => true,
                Some(Class::Function | Class::Private | Class::AtomicCounter) => is_whole,
                Some(Class::TileImageEXT | Class::TileAttachmentQCOM) => is_whole,
                Some(class) => can_vary(class),
            };
            if !fits {
                return self.fault_with(
                    call,
                    ARGUMENT,
                    format_args!("it passes {}", argument.mention()),
                );
            }
        }
    }

    /// Follows each variable pointer back to the chains that it may come from, each only once.
    pub(super) fn check_variable_pointers(&mut self) {
        let mut seen = FxHashSet::default();
        for user in std::mem::take(&mut self.variable_pointers) {
            let mut work = Vec::from_iter(match user.op() {
                Op::Store => user.arg(1),
                Op::ReturnValue => user.arg(0),
                _ => Some(user),
            });
            while let Some(pointer) = work.pop() {
                if seen.insert(pointer.slot()) {
                    let is_whole = pointer.op() == Op::UntypedVariableKHR
                        && user.args().any(|own| own == pointer);
                    let has_blocks =
                        is_whole && pointer.data_type().is_some_and(|own| self.is_block_array(own));
                    self.require(!enters_matrix(pointer) && !has_blocks, user, VARIABLE);
                    pointer.push_pointer_sources(&mut work);
                }
            }
        }
    }
}

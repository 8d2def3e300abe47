//! Blocks in memory: each part of one must say where it lies.

use super::Verifier;
use crate::error::ErrorKind;
use crate::ir::{TypeView, View};
use crate::spv::{Decoration, Environment, Op, StorageClass};
use std::fmt::Display;

const OFFSET: u8 = 1;
const STRIDE: u8 = 2;
const ORDER: u8 = 4;

impl<'m> Verifier<'m> {
    pub(super) fn check_layouts(&mut self) {
        if !self.is_shader {
            return;
        }
        let mut work = Vec::new();
        for variable in self.module.global_variables().filter(|view| view.op() == Op::Variable) {
            work.extend(self.block_of(variable));
        }
        let addresses = self
            .module
            .types()
            .filter(|ty| ty.storage_class() == Some(StorageClass::PhysicalStorageBuffer));
        work.extend(
            addresses.filter_map(TypeView::pointee).filter(|data| data.has(Decoration::Block)),
        );
        let mut seen = vec![false; if work.is_empty() { 0 } else { self.module.index_bound() }];
        while let Some(ty) = work.pop() {
            if std::mem::replace(&mut seen[ty.index()], true) {
                continue;
            }
            match ty.op() {
                Op::TypeStruct => self.check_members(ty),
                Op::TypeArray | Op::TypeRuntimeArray => {
                    let stride = ty.decoration_value(Decoration::ArrayStride);
                    if stride <= Some(0) && !ty.has(Decoration::ArrayStrideIdEXT) {
                        self.unplaced(ty, "it is in a block, and so needs an ArrayStride");
                    }
                }
                _ => continue,
            }
            work.extend(ty.args().filter_map(View::as_type));
        }
        for ty in self.module.types().filter(|ty| ty.op() == Op::TypeStruct) {
            self.check_built_in_members(ty);
        }
    }

    /// A validator asks for a layout only under the rules of a client API.
    fn unplaced(&mut self, ty: TypeView<'m>, cause: impl Display) {
        match self.target.environment() {
            Environment::Universal => {
                self.report.warnings.push(ty.error(ErrorKind::Invalid, cause))
            }
            _ => self.fault(*ty, cause),
        }
    }

    /// The struct that a buffer or push constant variable holds.
    fn block_of(&mut self, variable: View<'m>) -> Option<TypeView<'m>> {
        let class = variable.enumerant(0)?;
        let is_block = matches!(
            class,
            StorageClass::Uniform | StorageClass::StorageBuffer | StorageClass::PushConstant
        );
        let is_bound = (is_block && class != StorageClass::PushConstant)
            || class == StorageClass::UniformConstant;
        if self.is_vulkan
            && is_bound
            && variable.has(Decoration::Binding) != variable.has(Decoration::DescriptorSet)
        {
            self.fault(variable, "it needs both a DescriptorSet and a Binding");
        }
        let data = variable.pointee().filter(|_| is_block)?.through_arrays().last()?;
        let is_decorated = data.has(Decoration::Block) || data.has(Decoration::BufferBlock);
        if !is_decorated && self.is_vulkan {
            self.fault(variable, format_args!("a variable in {class} must hold a Block struct"));
        }
        is_decorated.then_some(data)
    }

    fn check_members(&mut self, ty: TypeView<'m>) {
        let mut stated = vec![0; ty.operand_count()];
        for decoration in ty.decorations() {
            let Some(state) = decoration.member().and_then(|at| stated.get_mut(at as usize)) else {
                continue;
            };
            *state |= match decoration.kind() {
                Decoration::Offset | Decoration::OffsetIdEXT => OFFSET,
                Decoration::MatrixStride => STRIDE,
                Decoration::RowMajor | Decoration::ColMajor => ORDER,
                _ => 0,
            };
        }
        for (at, (member, state)) in ty.args().map(TypeView).zip(stated).enumerate() {
            let is_matrix = member.through_arrays().any(|part| part.op() == Op::TypeMatrix);
            let missing = match !state {
                lacks if lacks & OFFSET != 0 => "an Offset",
                lacks if is_matrix && lacks & STRIDE != 0 => "a MatrixStride",
                lacks if is_matrix && lacks & ORDER != 0 => "RowMajor or ColMajor",
                _ => continue,
            };
            return self
                .unplaced(ty, format_args!("it is in a block, so member {at} needs {missing}"));
        }
    }

    fn check_built_in_members(&mut self, ty: TypeView<'m>) {
        let on_members = ty.decorations().filter(|each| each.member().is_some());
        let count = on_members.filter(|each| each.kind() == Decoration::BuiltIn).count();
        let is_mixed = count != 0 && count < ty.operand_count();
        self.require(!is_mixed, *ty, "if one member is a built-in, all must be");
    }
}

//! What logical pointers and opaque values may not do, with any capability.

use super::Verifier;
use crate::ir::{TypeView, View};
use crate::spv::{Decoration, Op, StorageClass};

/// The class of a pointer type that has no address.
fn logical_class(ty: Option<TypeView<'_>>) -> Option<StorageClass> {
    ty?.storage_class().filter(|class| *class != StorageClass::PhysicalStorageBuffer)
}

fn can_vary(class: StorageClass) -> bool {
    matches!(class, StorageClass::StorageBuffer | StorageClass::Workgroup)
}

impl<'m> Verifier<'m> {
    #[inline]
    pub(super) fn check_pointer_use(&mut self, view: View<'m>) {
        if !self.is_logical {
            return;
        }
        let as_data = match view.op() {
            Op::Select | Op::Phi | Op::Load | Op::ConstantNull | Op::Function => view.ty(),
            Op::Store => {
                self.check_store(view);
                view.arg(1).and_then(View::ty)
            }
            Op::Variable => view.pointee(),
            Op::PtrEqual | Op::PtrNotEqual | Op::PtrDiff => view.arg(0).and_then(View::ty),
            Op::PtrAccessChain => return self.check_offset(view),
            Op::FunctionCall => return self.check_arguments(view),
            Op::CompositeExtract
            | Op::Bitcast
            | Op::ConvertUToPtr
            | Op::CompositeConstruct
            | Op::CompositeInsert
            | Op::ConvertPtrToU => {
                let is_logical =
                    view.args().chain([view]).any(|part| logical_class(part.ty()).is_some());
                return self.require(!is_logical, view, "it cannot take or give a logical pointer");
            }
            _ => return,
        };
        if let Some(class) = logical_class(as_data).filter(|class| !can_vary(*class)) {
            let cause = "only pointers into StorageBuffer and Workgroup can be variable pointers";
            self.fault(view, format_args!("it treats a pointer into {class} as data; {cause}"));
        }
        if view.op() == Op::Select && view.args().any(|choice| choice.op() == Op::SampledImage) {
            self.fault(view, "it cannot choose an OpSampledImage");
        }
    }

    fn check_arguments(&mut self, call: View<'m>) {
        for argument in call.args().skip(1) {
            let is_whole = argument.op().is_variable() || argument.op() == Op::FunctionParameter;
            let cause = match logical_class(argument.ty()) {
                None | Some(StorageClass::UniformConstant) => continue,
                Some(class) if can_vary(class) => continue,
                Some(
                    StorageClass::Function
                    | StorageClass::Private
                    | StorageClass::AtomicCounter
                    | StorageClass::TileImageEXT
                    | StorageClass::TileAttachmentQCOM,
                ) => match is_whole {
                    true => continue,
                    false => {
                        "must be a variable or a parameter, not a pointer derived from one".into()
                    }
                },
                Some(class) => format!("is a pointer into {class}, which cannot be passed"),
            };
            return self.fault(call, format_args!("its argument {} {cause}", argument.mention()));
        }
    }

    fn check_offset(&mut self, chain: View<'m>) {
        let Some(base) = chain.arg(0).and_then(View::ty) else { return };
        let is_laid_out = base.storage_class().is_some_and(StorageClass::is_laid_out);
        let has_stride =
            || base.has(Decoration::ArrayStride) || base.has(Decoration::ArrayStrideIdEXT);
        if is_laid_out && self.is_shader && !has_stride() {
            self.fault(chain, "the type of its base needs an ArrayStride");
        }
    }

    #[inline]
    fn check_store(&mut self, store: View<'m>) {
        let Some(pointer) = store.arg(0).filter(|_| self.is_vulkan) else { return };
        if logical_class(pointer.ty()) != Some(StorageClass::Uniform) {
            return;
        }
        let block = Some(pointer.pointer_root())
            .filter(|root| root.op() == Op::Variable)
            .and_then(View::element_type);
        let is_read_only = block.is_some_and(|block| block.has(Decoration::Block));
        self.require(!is_read_only, store, "a uniform block cannot be written");
    }
}

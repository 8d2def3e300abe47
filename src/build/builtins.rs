//! Built-in variables, with their usual types and directions.

use super::rust_types::{Matrix, RustType, Vec2, Vec3, Vec4};
use crate::error::{Error, ErrorKind, Result};
use crate::handle::{Inst, Type};
use crate::ir::Module;
use crate::operands;
use crate::spv::{AddressingModel, BuiltIn, Decoration, Op, Section, StorageClass};

type Declare = fn(&mut Module) -> Result<Type>;

/// The type in shaders, unless it has a length that the shader chooses.
fn shader_type(builtin: BuiltIn) -> Option<Declare> {
    use BuiltIn as B;
    Some(match builtin {
        B::Position | B::FragCoord => <Vec4>::declare_type,
        B::PointSize | B::FragDepth | B::RayTminKHR | B::RayTmaxKHR => f32::declare_type,
        B::PointCoord | B::SamplePosition => <Vec2>::declare_type,
        B::TessCoord | B::BaryCoordKHR | B::BaryCoordNoPerspKHR => <Vec3>::declare_type,
        B::WorldRayOriginKHR | B::WorldRayDirectionKHR => <Vec3>::declare_type,
        B::ObjectRayOriginKHR | B::ObjectRayDirectionKHR => <Vec3>::declare_type,
        B::ObjectToWorldKHR | B::WorldToObjectKHR => Matrix::<f32, 4, 3>::declare_type,
        B::TessLevelOuter => <[f32; 4]>::declare_type,
        B::TessLevelInner => <[f32; 2]>::declare_type,
        B::SampleMask => <[i32; 1]>::declare_type,
        B::FrontFacing | B::HelperInvocation | B::FullyCoveredEXT => bool::declare_type,
        B::NumWorkgroups | B::WorkgroupId | B::LaunchIdKHR | B::LaunchSizeKHR => {
            Vec3::<u32>::declare_type
        }
        B::LocalInvocationId | B::GlobalInvocationId => Vec3::<u32>::declare_type,
        B::SubgroupEqMask | B::SubgroupGeMask | B::SubgroupGtMask => Vec4::<u32>::declare_type,
        B::SubgroupLeMask | B::SubgroupLtMask => Vec4::<u32>::declare_type,
        B::LocalInvocationIndex | B::SubgroupSize | B::SubgroupLocalInvocationId => {
            u32::declare_type
        }
        B::NumSubgroups | B::SubgroupId | B::HitKindKHR | B::IncomingRayFlagsKHR => {
            u32::declare_type
        }
        B::WorkDim | B::SubgroupMaxSize | B::NumEnqueuedSubgroups | B::CullMaskKHR => {
            u32::declare_type
        }
        B::VertexIndex | B::InstanceIndex | B::VertexId | B::InstanceId => i32::declare_type,
        B::BaseVertex | B::BaseInstance | B::DrawIndex | B::DeviceIndex => i32::declare_type,
        B::PrimitiveId | B::InvocationId | B::PatchVertices | B::SampleId => i32::declare_type,
        B::Layer | B::ViewportIndex | B::ViewIndex | B::FragStencilRefEXT => i32::declare_type,
        B::InstanceCustomIndexKHR | B::RayGeometryIndexKHR => i32::declare_type,
        B::ShadingRateKHR | B::PrimitiveShadingRateKHR => i32::declare_type,
        _ => return None,
    })
}

/// The type in kernels, where it is made of `size_t`.
fn kernel_type(builtin: BuiltIn, is_wide: bool) -> Option<Declare> {
    use BuiltIn as B;
    let is_vector = (B::NumWorkgroups..=B::GlobalInvocationId).contains(&builtin)
        || (B::GlobalSize..=B::GlobalOffset).contains(&builtin);
    let is_scalar = matches!(builtin, B::LocalInvocationIndex | B::GlobalLinearId);
    Some(match is_wide {
        true if is_vector => Vec3::<u64>::declare_type,
        false if is_vector => Vec3::<u32>::declare_type,
        true if is_scalar => u64::declare_type,
        false if is_scalar => u32::declare_type,
        _ => return None,
    })
}

/// Where a built-in lives, unless that depends on the stage.
fn usual_class(builtin: BuiltIn) -> Option<StorageClass> {
    use BuiltIn as B;
    match builtin {
        B::Position | B::PointSize | B::FragDepth | B::FragStencilRefEXT => {
            Some(StorageClass::Output)
        }
        B::PrimitiveShadingRateKHR => Some(StorageClass::Output),
        B::Layer | B::ViewportIndex | B::SampleMask | B::TessLevelOuter | B::TessLevelInner => None,
        _ => Some(StorageClass::Input),
    }
}

/// Each of these finds the variable, or adds it.
impl Module {
    /// A built-in variable with its usual type and direction. One that the module already has
    /// keeps its own type. `Position` and `PointSize` are outputs, and `PrimitiveId` is an input.
    pub fn builtin(&mut self, builtin: BuiltIn) -> Result<Inst> {
        let is_wide = !matches!(self.memory_model(), Some((AddressingModel::Physical32, _)));
        let in_kernel = kernel_type(builtin, is_wide).filter(|_| self.is_kernel());
        let (Some(declare), Some(class)) =
            (in_kernel.or(shader_type(builtin)), usual_class(builtin))
        else {
            let cause = "has no one type and direction: use builtin_input or builtin_output";
            return Err(Error::new(ErrorKind::Type, format!("the built-in {builtin} {cause}")));
        };
        if let Some(found) = self.find_builtin(builtin, class, None) {
            return Ok(found);
        }
        let ty = declare(self)?;
        self.builtin_in(builtin, class, ty)
    }

    /// A built-in input of this type.
    pub fn builtin_input(&mut self, builtin: BuiltIn, ty: Type) -> Result<Inst> {
        self.builtin_in(builtin, StorageClass::Input, ty)
    }

    /// A built-in output of this type.
    pub fn builtin_output(&mut self, builtin: BuiltIn, ty: Type) -> Result<Inst> {
        self.builtin_in(builtin, StorageClass::Output, ty)
    }

    fn builtin_in(&mut self, builtin: BuiltIn, class: StorageClass, ty: Type) -> Result<Inst> {
        if let Some(found) = self.find_builtin(builtin, class, Some(ty)) {
            return Ok(found);
        }
        let variable = self.variable("", class, ty, ())?;
        self.decorate(variable, Decoration::BuiltIn, operands![builtin]).map(|()| variable)
    }

    fn find_builtin(
        &self,
        builtin: BuiltIn,
        class: StorageClass,
        ty: Option<Type>,
    ) -> Option<Inst> {
        let decorations = self.section(Section::Annotations).filter(|view| {
            view.op() == Op::Decorate
                && view.enumerant(1) == Some(Decoration::BuiltIn)
                && view.enumerant(2) == Some(builtin)
        });
        let mut variables = decorations.filter_map(|view| view.arg(0));
        let found = variables.find(|variable| {
            let pointer = variable.ty().filter(|ty| ty.storage_class() == Some(class));
            let own = pointer.and_then(|pointer| pointer.pointee());
            own.is_some_and(|own| ty.is_none_or(|ty| own.handle() == ty))
        });
        found.map(|variable| variable.inst())
    }
}

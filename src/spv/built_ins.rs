//! What the grammar does not say about built-in variables.

use super::{BuiltIn, ExecutionMode, StorageClass};

/// The components of a built-in. All numbers have 32 bits, unless the variant says otherwise.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Component {
    Bool,
    Float,
    Int,
    Uint,
    /// As wide as an address in a kernel.
    Size,
}

/// How the components of a built-in are arranged.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Arrangement {
    Scalar,
    Vector(u32),
    Array(u32),
    Matrix { columns: u32, rows: u32 },
}

/// What a built-in's type must be like.
#[derive(Clone, Copy)]
pub(crate) struct BuiltInType {
    pub(crate) component: Component,
    pub(crate) element: Arrangement,
    /// For an array, its length, unless the shader chooses that.
    pub(crate) length: Option<Option<u32>>,
}

impl BuiltIn {
    /// Its usual type, unless it has a length that the shader chooses.
    pub(crate) fn usual_type(self) -> Option<(Component, Arrangement)> {
        use {Arrangement::*, BuiltIn as B, Component::*};
        Some(match self {
            B::Position | B::FragCoord => (Float, Vector(4)),
            B::PointSize | B::FragDepth | B::RayTminKHR | B::RayTmaxKHR => (Float, Scalar),
            B::PointCoord | B::SamplePosition => (Float, Vector(2)),
            B::TessCoord | B::BaryCoordKHR | B::BaryCoordNoPerspKHR => (Float, Vector(3)),
            B::WorldRayOriginKHR | B::WorldRayDirectionKHR => (Float, Vector(3)),
            B::ObjectRayOriginKHR | B::ObjectRayDirectionKHR => (Float, Vector(3)),
            B::ObjectToWorldKHR | B::WorldToObjectKHR => (Float, Matrix { columns: 4, rows: 3 }),
            B::TessLevelOuter => (Float, Array(4)),
            B::TessLevelInner => (Float, Array(2)),
            B::SampleMask => (Int, Array(1)),
            B::FrontFacing | B::HelperInvocation | B::FullyCoveredEXT => (Bool, Scalar),
            B::NumWorkgroups | B::WorkgroupId | B::WorkgroupSize => (Size, Vector(3)),
            B::LocalInvocationId | B::GlobalInvocationId => (Size, Vector(3)),
            B::GlobalSize | B::EnqueuedWorkgroupSize | B::GlobalOffset => (Size, Vector(3)),
            B::LocalInvocationIndex | B::GlobalLinearId => (Size, Scalar),
            B::LaunchIdKHR | B::LaunchSizeKHR => (Uint, Vector(3)),
            _ if self.is_subgroup_mask() => (Uint, Vector(4)),
            B::SubgroupSize | B::SubgroupLocalInvocationId | B::NumSubgroups => (Uint, Scalar),
            B::SubgroupId | B::SubgroupMaxSize | B::NumEnqueuedSubgroups => (Uint, Scalar),
            B::WorkDim | B::HitKindKHR | B::IncomingRayFlagsKHR | B::CullMaskKHR => (Uint, Scalar),
            B::VertexIndex | B::InstanceIndex | B::VertexId | B::InstanceId => (Int, Scalar),
            B::BaseVertex | B::BaseInstance | B::DrawIndex | B::DeviceIndex => (Int, Scalar),
            B::PrimitiveId | B::InvocationId | B::PatchVertices | B::SampleId => (Int, Scalar),
            B::Layer | B::ViewportIndex | B::ViewIndex | B::FragStencilRefEXT => (Int, Scalar),
            B::InstanceCustomIndexKHR | B::RayGeometryIndexKHR => (Int, Scalar),
            B::ShadingRateKHR | B::PrimitiveShadingRateKHR => (Int, Scalar),
            B::FragSizeEXT => (Int, Vector(2)),
            B::FragInvocationCountEXT | B::ClusterIDNV => (Int, Scalar),
            B::TileOffsetQCOM | B::TileApronSizeQCOM => (Uint, Vector(2)),
            B::TileDimensionQCOM => (Uint, Vector(3)),
            B::HitTNV | B::CurrentRayTimeNV | B::HitSphereRadiusNV => (Float, Scalar),
            B::HitSpherePositionNV | B::BaryCoordPullModelAMD => (Float, Vector(3)),
            B::HitIsSphereNV | B::HitIsLSSNV => (Bool, Scalar),
            B::HitLSSRadiiNV => (Float, Array(2)),
            B::SMCountNV | B::SMIDNV | B::WarpsPerSMNV | B::WarpIDNV => (Uint, Scalar),
            B::CoreIDARM | B::CoreCountARM | B::CoreMaxIDARM => (Uint, Scalar),
            B::WarpIDARM | B::WarpMaxIDARM => (Uint, Scalar),
            _ => return None,
        })
    }

    /// The type that it must have, apart from any array over vertices or primitives.
    pub(crate) fn required_type(self) -> Option<BuiltInType> {
        use {Arrangement::*, BuiltIn as B, Component::*};
        let (component, element, length) = match self {
            B::ClipDistance | B::CullDistance => (Float, Scalar, Some(None)),
            B::SampleMask | B::PrimitivePointIndicesEXT => (Int, Scalar, Some(None)),
            B::PrimitiveLineIndicesEXT => (Int, Vector(2), Some(None)),
            B::PrimitiveTriangleIndicesEXT => (Int, Vector(3), Some(None)),
            B::HitTriangleVertexPositionsKHR => (Float, Vector(3), Some(Some(3))),
            B::CullPrimitiveEXT => (Bool, Scalar, None),
            _ => match self.usual_type()? {
                (component, Array(length)) => (component, Scalar, Some(Some(length))),
                (component, element) => (component, element, None),
            },
        };
        Some(BuiltInType { component, element, length })
    }

    /// Where it lives, unless that depends on the stage.
    pub(crate) fn usual_class(self) -> Option<StorageClass> {
        use BuiltIn as B;
        match self {
            B::Position | B::PointSize | B::PrimitiveShadingRateKHR => Some(StorageClass::Output),
            B::FragDepth | B::FragStencilRefEXT => Some(StorageClass::Output),
            B::Layer | B::ViewportIndex | B::SampleMask => None,
            _ => Some(StorageClass::Input).filter(|_| !self.is_per_patch()),
        }
    }

    /// Whether only a kernel can have it as a variable.
    pub(crate) fn is_for_kernels(self) -> bool {
        use BuiltIn as B;
        matches!(self, B::WorkgroupSize | B::GlobalSize | B::EnqueuedWorkgroupSize)
            || matches!(self, B::GlobalOffset | B::GlobalLinearId)
    }

    pub(crate) fn is_per_patch(self) -> bool {
        matches!(self, BuiltIn::TessLevelOuter | BuiltIn::TessLevelInner)
    }

    fn is_subgroup_mask(self) -> bool {
        (BuiltIn::SubgroupEqMask..=BuiltIn::SubgroupLtMask).contains(&self)
    }

    /// Whether a ray call changes it, by moving the invocation to another subgroup.
    pub(crate) fn follows_subgroup(self) -> bool {
        (BuiltIn::SubgroupSize..=BuiltIn::SubgroupLocalInvocationId).contains(&self)
            || self.is_subgroup_mask()
    }

    /// Whether a demotion, a reported intersection or a move to another core changes it.
    pub(crate) fn can_change(self) -> bool {
        use BuiltIn as B;
        matches!(self, B::HelperInvocation | B::RayTmaxKHR | B::HitTNV)
            || matches!(self, B::SMIDNV | B::WarpIDNV | B::CoreIDARM | B::WarpIDARM)
            || self.info().is_none()
    }

    /// Whether all invocations of a workgroup, or without one of a draw, get the same value.
    pub(crate) fn is_per_group(self) -> bool {
        use BuiltIn as B;
        matches!(self, B::NumWorkgroups | B::WorkgroupSize | B::WorkgroupId | B::NumSubgroups)
            || matches!(self, B::WorkDim | B::GlobalSize | B::EnqueuedWorkgroupSize)
            || matches!(self, B::GlobalOffset | B::SubgroupMaxSize | B::NumEnqueuedSubgroups)
            || matches!(self, B::DrawIndex | B::BaseVertex | B::BaseInstance | B::LaunchSizeKHR)
    }

    pub(crate) fn is_per_subgroup(self) -> bool {
        matches!(self, BuiltIn::SubgroupId | BuiltIn::SubgroupSize)
    }

    /// Whether all fragments of a primitive get the same value.
    pub(crate) fn is_per_primitive(self) -> bool {
        use BuiltIn as B;
        matches!(self, B::PrimitiveId | B::FrontFacing | B::Layer | B::ViewportIndex | B::ViewIndex)
    }

    /// Whether declaring it makes a fragment shader run for each sample.
    pub(crate) fn shades_each_sample(self) -> bool {
        use BuiltIn as B;
        matches!(self, B::SampleId | B::SamplePosition)
            || matches!(self, B::BaryCoordNoPerspSampleAMD | B::BaryCoordSmoothSampleAMD)
    }

    /// The mode that a fragment shader needs in order to write it.
    pub(crate) fn mode_to_write(self) -> Option<ExecutionMode> {
        match self {
            BuiltIn::FragDepth => Some(ExecutionMode::DepthReplacing),
            BuiltIn::FragStencilRefEXT => Some(ExecutionMode::StencilRefReplacingEXT),
            _ => None,
        }
    }
}

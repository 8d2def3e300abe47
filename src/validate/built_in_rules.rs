//! Vulkan's rules for each built-in, by the number of their VUID.

use super::rule::{Force, Rule, Sentence};
use crate::spv::{
    Arrangement, BuiltIn, BuiltInType, Component, ExecutionMode, Stages, StorageClass, stages,
};
use std::fmt;

/// What one rule asks of a built-in.
#[derive(Clone, Copy, Debug)]
pub(super) enum Clause {
    /// Only these stages have it.
    Only(Stages),
    /// Its storage class, everywhere.
    Class(&'static [StorageClass]),
    /// Its storage class in these stages.
    ClassIn(Stages, StorageClass),
    /// It has [`BuiltIn::required_type`].
    Typed,
    /// The same, or in a mesh shader an array of that.
    TypedForMesh,
    /// An entry point that uses it has this mode.
    Mode(ExecutionMode),
    /// The rest is for `MeshEXT`.
    PerPrimitive,
    /// As a variable, it has an element for each primitive.
    VariableLength,
    /// As a member, its block has.
    BlockLength,
}

const IN: Clause = Clause::Class(&[StorageClass::Input]);
const OUT: Clause = Clause::Class(&[StorageClass::Output]);
const IN_OUT: Clause = Clause::Class(&[StorageClass::Input, StorageClass::Output]);
const CONSTANT: Clause = Clause::Class(&[StorageClass::UniformConstant]);

macro_rules! table {
    (@clause only($($set:tt)*)) => { Clause::Only(stages!($($set)*)) };
    (@clause input($($set:tt)*)) => { Clause::ClassIn(stages!($($set)*), StorageClass::Input) };
    (@clause output($($set:tt)*)) => { Clause::ClassIn(stages!($($set)*), StorageClass::Output) };
    (@clause mode($mode:ident)) => { Clause::Mode(ExecutionMode::$mode) };
    (@clause $plain:ident) => { $plain };
    ($($force:ident { $($name:ident: $($number:literal $clause:ident $(($($set:tt)*))?),+;)* })*) => {
        /// The rules of one built-in.
        pub(super) fn of(built_in: BuiltIn) -> &'static [Rule] {
            use Clause::*;
            match built_in {
                $($(BuiltIn::$name => const { &[$(Rule {
                    name: concat!("VUID-", stringify!($name), "-", stringify!($name), "-", stringify!($number)),
                    force: Force::$force,
                    sentence: Sentence::BuiltIn(BuiltIn::$name, table!(@clause $clause $(($($set)*))?)),
                }),+] },)*)*
                _ => &[],
            }
        }

        pub(super) fn all() -> impl Iterator<Item = &'static Rule> {
            [$($(BuiltIn::$name,)*)*].into_iter().flat_map(of)
        }
    };
}

table! {
    Vulkan {
        BaryCoordKHR: 04154 only(FRAGMENT), 04155 IN, 04156 Typed;
        BaryCoordNoPerspKHR: 04160 only(FRAGMENT), 04161 IN, 04162 Typed;
        BaseInstance: 04181 only(VERTEX), 04182 IN, 04183 Typed;
        BaseVertex: 04184 only(VERTEX), 04185 IN, 04186 Typed;
        ClipDistance: 04187 only(SHAPING | FRAGMENT), 04188 output(VERTEX | MESH),
            04189 input(FRAGMENT), 04190 IN_OUT, 04191 Typed;
        CoreCountARM: 07595 IN, 07596 Typed;
        CoreIDARM: 07599 IN, 07600 Typed;
        CoreMaxIDARM: 07597 IN, 07598 Typed;
        CullDistance: 04196 only(SHAPING | FRAGMENT), 04197 output(VERTEX | MESH),
            04198 input(FRAGMENT), 04199 IN_OUT, 04200 Typed;
        CullMaskKHR: 06735 only(ON_RAY), 06736 IN, 06737 Typed;
        CullPrimitiveEXT: 07034 only(MESH_EXT), 07035 OUT, 07036 TypedForMesh, 07038 PerPrimitive,
            10589 VariableLength, 10590 BlockLength;
        DeviceIndex: 04205 IN, 04206 Typed;
        DrawIndex: 04207 only(VERTEX | TASK | MESH), 04208 IN, 04209 Typed;
        FragCoord: 04210 only(FRAGMENT), 04211 IN, 04212 Typed;
        FragDepth: 04213 only(FRAGMENT), 04214 OUT, 04215 Typed, 04216 mode(DepthReplacing);
        FragInvocationCountEXT: 04217 only(FRAGMENT), 04218 IN, 04219 Typed;
        FragSizeEXT: 04220 only(FRAGMENT), 04221 IN, 04222 Typed;
        FragStencilRefEXT: 04223 only(FRAGMENT), 04224 OUT, 04225 Typed;
        FrontFacing: 04229 only(FRAGMENT), 04230 IN, 04231 Typed;
        FullyCoveredEXT: 04232 only(FRAGMENT), 04233 IN, 04234 Typed;
        GlobalInvocationId: 04236 only(GROUPED), 04237 IN, 04238 Typed;
        HelperInvocation: 04239 only(FRAGMENT), 04240 IN, 04241 Typed;
        HitKindKHR: 04242 only(HIT), 04243 IN, 04244 Typed;
        HitTNV: 04245 only(HIT), 04246 IN, 04247 Typed;
        HitTriangleVertexPositionsKHR: 08747 only(HIT), 08748 IN, 08749 Typed;
        IncomingRayFlagsKHR: 04248 only(ON_RAY), 04249 IN, 04250 Typed;
        InstanceCustomIndexKHR: 04251 only(ON_OBJECT), 04252 IN, 04253 Typed;
        InstanceId: 04254 only(ON_OBJECT), 04255 IN, 04256 Typed;
        InstanceIndex: 04263 only(VERTEX), 04264 IN, 04265 Typed;
        InvocationId: 04257 only(CONTROL | GEOMETRY), 04258 IN, 04259 Typed;
        LaunchIdKHR: 04266 only(RAY), 04267 IN, 04268 Typed;
        LaunchSizeKHR: 04269 only(RAY), 04270 IN, 04271 Typed;
        Layer: 04272 only(VERTEX | EVALUATION | GEOMETRY | MESH | FRAGMENT),
            04274 output(VERTEX | EVALUATION | GEOMETRY | MESH), 04275 input(FRAGMENT),
            04276 TypedForMesh, 07039 PerPrimitive, 10593 VariableLength, 10594 BlockLength;
        LocalInvocationId: 04281 only(GROUPED), 04282 IN, 04283 Typed;
        LocalInvocationIndex: 04284 only(GROUPED), 04285 IN, 04286 Typed;
        NumSubgroups: 04293 only(GROUPED), 04294 IN, 04295 Typed;
        NumWorkgroups: 04296 only(GROUPED), 04297 IN, 04298 Typed;
        ObjectRayDirectionKHR: 04299 only(ON_OBJECT), 04300 IN, 04301 Typed;
        ObjectRayOriginKHR: 04302 only(ON_OBJECT), 04303 IN, 04304 Typed;
        ObjectToWorldKHR: 04305 only(ON_OBJECT), 04306 IN, 04307 Typed;
        PatchVertices: 04308 only(TESSELLATION), 04309 IN, 04310 Typed;
        PointCoord: 04311 only(FRAGMENT), 04312 IN, 04313 Typed;
        PointSize: 04314 only(SHAPING), 04315 output(VERTEX | MESH), 04316 IN_OUT, 04317 Typed;
        Position: 04318 only(SHAPING), 04319 output(VERTEX | MESH), 04320 IN_OUT, 04321 Typed;
        PrimitiveId: 04330 only(TESSELLATION | GEOMETRY | MESH | FRAGMENT | ON_OBJECT),
            04334 input(TESSELLATION | FRAGMENT | ON_OBJECT), 04335 IN_OUT, 04336 output(MESH),
            04337 TypedForMesh, 07040 PerPrimitive, 10596 VariableLength, 10597 BlockLength;
        PrimitiveLineIndicesEXT: 07047 only(MESH_EXT), 07048 mode(OutputLinesEXT), 07049 OUT,
            07050 Typed, 07052 VariableLength;
        PrimitivePointIndicesEXT: 07041 only(MESH_EXT), 07042 mode(OutputPoints), 07043 OUT,
            07044 Typed, 07046 VariableLength;
        PrimitiveShadingRateKHR: 04484 only(VERTEX | GEOMETRY | MESH), 04485 OUT,
            04486 TypedForMesh, 07059 PerPrimitive, 10599 VariableLength, 10600 BlockLength;
        PrimitiveTriangleIndicesEXT: 07053 only(MESH_EXT), 07054 mode(OutputTrianglesEXT),
            07055 OUT, 07056 Typed, 07058 VariableLength;
        RayGeometryIndexKHR: 04345 only(ON_OBJECT), 04346 IN, 04347 Typed;
        RayTmaxKHR: 04348 only(ON_RAY), 04349 IN, 04350 Typed;
        RayTminKHR: 04351 only(ON_RAY), 04352 IN, 04353 Typed;
        ResourceHeapEXT: 11241 CONSTANT;
        SMCountNV: 04363 IN, 04364 Typed;
        SMIDNV: 04365 IN, 04366 Typed;
        SampleId: 04354 only(FRAGMENT), 04355 IN, 04356 Typed;
        SampleMask: 04357 only(FRAGMENT), 04358 IN_OUT, 04359 Typed;
        SamplePosition: 04360 only(FRAGMENT), 04361 IN, 04362 Typed;
        SamplerHeapEXT: 11239 CONSTANT;
        ShadingRateKHR: 04490 only(FRAGMENT), 04491 IN, 04492 Typed;
        SubgroupEqMask: 04370 IN, 04371 Typed;
        SubgroupGeMask: 04372 IN, 04373 Typed;
        SubgroupGtMask: 04374 IN, 04375 Typed;
        SubgroupId: 04367 only(GROUPED), 04368 IN, 04369 Typed;
        SubgroupLeMask: 04376 IN, 04377 Typed;
        SubgroupLocalInvocationId: 04380 IN, 04381 Typed;
        SubgroupLtMask: 04378 IN, 04379 Typed;
        SubgroupSize: 04382 IN, 04383 Typed;
        TessCoord: 04387 only(EVALUATION), 04388 IN, 04389 Typed;
        TessLevelInner: 04394 only(TESSELLATION), 04395 output(CONTROL), 04396 input(EVALUATION), 04397 Typed;
        TessLevelOuter: 04390 only(TESSELLATION), 04391 output(CONTROL), 04392 input(EVALUATION), 04393 Typed;
        TileApronSizeQCOM: 10632 only(FRAGMENT | COMPUTE), 10633 IN, 10634 Typed;
        TileDimensionQCOM: 10629 only(FRAGMENT | COMPUTE), 10630 IN, 10631 Typed;
        TileOffsetQCOM: 10626 only(FRAGMENT | COMPUTE), 10627 IN, 10628 Typed;
        VertexIndex: 04398 only(VERTEX), 04399 IN, 04400 Typed;
        ViewIndex: 04401 only(SHAPING | TASK | FRAGMENT | RAY), 04402 IN, 04403 Typed;
        ViewportIndex: 04404 only(VERTEX | EVALUATION | GEOMETRY | MESH | FRAGMENT),
            04406 output(VERTEX | EVALUATION | GEOMETRY | MESH), 04407 input(FRAGMENT),
            04408 TypedForMesh, 07060 PerPrimitive, 10602 VariableLength, 10603 BlockLength;
        WarpIDARM: 07603 IN, 07604 Typed;
        WarpIDNV: 04420 IN, 04421 Typed;
        WarpMaxIDARM: 07601 IN, 07602 Typed;
        WarpsPerSMNV: 04418 IN, 04419 Typed;
        WorkgroupId: 04422 only(GROUPED), 04423 IN, 04424 Typed;
        WorkgroupSize: 04425 only(GROUPED), 04427 Typed;
        WorldRayDirectionKHR: 04428 only(ON_RAY), 04429 IN, 04430 Typed;
        WorldRayOriginKHR: 04431 only(ON_RAY), 04432 IN, 04433 Typed;
        WorldToObjectKHR: 04434 only(ON_OBJECT), 04435 IN, 04436 Typed;
    }
    VulkanAdvice {
        BaryCoordPullModelAMD: 04169 only(FRAGMENT), 04170 IN, 04171 Typed;
        ClusterIDNV: 10531 only(HIT), 10532 IN, 10533 Typed;
        CurrentRayTimeNV: 04942 only(ON_RAY), 04943 IN, 04944 Typed;
        HitIsLSSNV: 10516 only(HIT), 10517 IN, 10518 Typed;
        HitIsSphereNV: 10513 only(HIT), 10514 IN, 10515 Typed;
        HitLSSRadiiNV: 10528 only(HIT), 10529 IN, 10530 Typed;
        HitSpherePositionNV: 10519 only(HIT), 10520 IN, 10521 Typed;
        HitSphereRadiusNV: 10522 only(HIT), 10523 IN, 10524 Typed;
    }
}

impl Clause {
    pub(super) fn describe(self, built_in: BuiltIn, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{built_in} must ")?;
        match (self, built_in.required_type()) {
            (Clause::Only(stages), _) => write!(f, "be used only in {stages}"),
            (Clause::Class([first, second]), _) => write!(f, "be in {first} or {second}"),
            (Clause::Class(classes), _) => write!(f, "be in {}", classes[0]),
            (Clause::ClassIn(stages, class), _) => write!(f, "be an {class} of {stages}"),
            (Clause::Typed | Clause::TypedForMesh, ty) => {
                ty.map_or(Ok(()), |ty| describe_type(ty, f))
            }
            (Clause::Mode(mode), _) => write!(f, "be used with the mode {mode}"),
            (Clause::PerPrimitive, _) => f.write_str("be PerPrimitiveEXT in MeshEXT"),
            (Clause::VariableLength, _) => {
                f.write_str("have as many elements as OutputPrimitivesEXT says")
            }
            (Clause::BlockLength, _) => {
                f.write_str("be in an array of as many blocks as OutputPrimitivesEXT says")
            }
        }
    }
}

fn describe_type(ty: BuiltInType, f: &mut fmt::Formatter<'_>) -> fmt::Result {
    let noun = match ty.component {
        Component::Bool => "boolean",
        Component::Float => "32-bit float",
        _ => "32-bit integer",
    };
    match ty.length {
        None => f.write_str("be ")?,
        Some(None) => f.write_str("be an array, each element ")?,
        Some(Some(length)) => write!(f, "be an array of {length} elements, each ")?,
    }
    match ty.element {
        Arrangement::Vector(lanes) => write!(f, "a vector of {lanes} {noun}s"),
        Arrangement::Matrix { columns, rows } => {
            write!(f, "a matrix of {columns} columns of {rows} {noun}s")
        }
        _ => write!(f, "a {noun}"),
    }
}

//! Sets of execution models.

use super::ExecutionModel;
use std::fmt;

macro_rules! stage_sets {
    ({ $($name:ident = $model:ident, $bit:literal;)* } $($set:ident = $($part:ident)|+;)*) => {
        bitflags::bitflags! {
            #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
            pub(crate) struct Stages: u32 {
                $(const $name = 1 << $bit;)*
                $(const $set = $(Stages::$part.bits())|+;)*
            }
        }

        const MODELS: &[(ExecutionModel, Stages)] = &[$((ExecutionModel::$model, Stages::$name)),*];
    };
}

stage_sets! {
    {
        VERTEX = Vertex, 0;
        CONTROL = TessellationControl, 1;
        EVALUATION = TessellationEvaluation, 2;
        GEOMETRY = Geometry, 3;
        FRAGMENT = Fragment, 4;
        COMPUTE = GLCompute, 5;
        KERNEL = Kernel, 6;
        TASK_NV = TaskNV, 7;
        MESH_NV = MeshNV, 8;
        TASK_EXT = TaskEXT, 9;
        MESH_EXT = MeshEXT, 10;
        RAY_GENERATION = RayGenerationKHR, 11;
        INTERSECTION = IntersectionKHR, 12;
        ANY_HIT = AnyHitKHR, 13;
        CLOSEST_HIT = ClosestHitKHR, 14;
        MISS = MissKHR, 15;
        CALLABLE = CallableKHR, 16;
    }
    TESSELLATION = CONTROL | EVALUATION;
    TASK = TASK_NV | TASK_EXT;
    MESH = MESH_NV | MESH_EXT;
    // The shader stages that run in workgroups.
    GROUPED = COMPUTE | TASK | MESH;
    // The stages that make or pass on vertices.
    SHAPING = VERTEX | TESSELLATION | GEOMETRY | MESH;
    HIT = ANY_HIT | CLOSEST_HIT;
    // The stages that know which object a ray meets, and those that know the ray.
    ON_OBJECT = INTERSECTION | HIT;
    ON_RAY = ON_OBJECT | MISS;
    TRACING = RAY_GENERATION | CLOSEST_HIT | MISS;
    RAY = RAY_GENERATION | ON_RAY | CALLABLE;
}

/// `stages!(A | B)`, also where `|` cannot be evaluated.
macro_rules! stages {
    ($($name:ident)|+) => {
        $crate::spv::Stages::from_bits_retain($($crate::spv::Stages::$name.bits())|+)
    };
}

pub(crate) use stages;

impl Stages {
    /// Empty for a model that is newer than the grammar.
    pub(crate) fn of(model: ExecutionModel) -> Stages {
        MODELS.iter().find(|(own, _)| *own == model).map_or(Stages::empty(), |(_, stage)| *stage)
    }
}

/// The names of the models, as alternatives.
impl fmt::Display for Stages {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let count = self.bits().count_ones() as usize;
        for (at, (model, _)) in MODELS.iter().filter(|(_, own)| self.contains(*own)).enumerate() {
            let separator = match at {
                0 => "",
                _ if at + 1 == count => " or ",
                _ => ", ",
            };
            write!(f, "{separator}{model}")?;
        }
        Ok(())
    }
}

impl ExecutionModel {
    /// Where it comes among the stages that pass outputs to the next one's inputs.
    pub fn graphics_rank(self) -> Option<u32> {
        match self {
            ExecutionModel::Vertex | ExecutionModel::MeshEXT | ExecutionModel::MeshNV => Some(0),
            ExecutionModel::TessellationControl => Some(1),
            ExecutionModel::TessellationEvaluation => Some(2),
            ExecutionModel::Geometry => Some(3),
            ExecutionModel::Fragment => Some(4),
            _ => None,
        }
    }
}

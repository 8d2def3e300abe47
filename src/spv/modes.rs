//! Execution modes that exclude each other.

use super::{ExecutionMode as Mode, Stages};

pub(crate) const INTERLOCKS: &[Mode] = &[
    Mode::PixelInterlockOrderedEXT,
    Mode::PixelInterlockUnorderedEXT,
    Mode::SampleInterlockOrderedEXT,
    Mode::SampleInterlockUnorderedEXT,
    Mode::ShadingRateInterlockOrderedEXT,
    Mode::ShadingRateInterlockUnorderedEXT,
];

/// The stages that have at most one of some modes, and whether they must have one.
pub(crate) const MODE_CHOICES: &[(Stages, &[Mode], bool)] = {
    use Mode as M;
    &[
        (Stages::FRAGMENT, &[M::OriginUpperLeft, M::OriginLowerLeft], true),
        (Stages::FRAGMENT, &[M::DepthGreater, M::DepthLess, M::DepthUnchanged], false),
        (Stages::FRAGMENT, INTERLOCKS, false),
        (
            Stages::FRAGMENT,
            &[
                M::StencilRefUnchangedFrontAMD,
                M::StencilRefLessFrontAMD,
                M::StencilRefGreaterFrontAMD,
            ],
            false,
        ),
        (
            Stages::FRAGMENT,
            &[M::StencilRefUnchangedBackAMD, M::StencilRefLessBackAMD, M::StencilRefGreaterBackAMD],
            false,
        ),
        (
            Stages::TESSELLATION,
            &[M::SpacingEqual, M::SpacingFractionalEven, M::SpacingFractionalOdd],
            false,
        ),
        (Stages::TESSELLATION, &[M::Triangles, M::Quads, M::Isolines], false),
        (Stages::TESSELLATION, &[M::VertexOrderCw, M::VertexOrderCcw], false),
        (
            Stages::GEOMETRY,
            &[
                M::InputPoints,
                M::InputLines,
                M::InputLinesAdjacency,
                M::Triangles,
                M::InputTrianglesAdjacency,
            ],
            true,
        ),
        (Stages::GEOMETRY, &[M::OutputPoints, M::OutputLineStrip, M::OutputTriangleStrip], true),
        (Stages::MESH_EXT, &[M::OutputPoints, M::OutputLinesEXT, M::OutputTrianglesEXT], true),
        (Stages::MESH_EXT, &[M::OutputVertices], true),
        (Stages::MESH_EXT, &[M::OutputPrimitivesEXT], true),
    ]
};

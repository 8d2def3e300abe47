//! Execution modes: the stages that each is for, and those that a stage needs.

use super::Verifier;
use super::decorations::is_whole_fast_math;
use super::entry_points::Entry;
use super::stages::Traits;
use crate::grammar::kind;
use crate::ir::{FunctionView, Slot, TypeView, View};
use crate::spv::{
    ExecutionMode as Mode, FPFastMathMode, INTERLOCKS, MODE_CHOICES, Op, Section, Stages,
};
use crate::target::requirements::Interface;
use rustc_hash::FxHashSet;
use smallvec::SmallVec;

rules! {
    Core TARGET "mode-target": "a mode must name the function of an entry point";
    Core STAGE "mode-stage": "a mode must be on a stage that it is for";
    Core REPEATED "repeated-mode": "an entry point must have each mode only once";
    Core CHOICE "mode-choice": "an entry point must have the modes that its stage needs, and none that exclude each other";
    Core OPERAND "mode-operand": "the operands of a mode must be constants of the type that it takes";
    Core FAST_MATH "fast-math-default":
        "FPFastMathDefault must give a float type a constant mask without Fast, and AllowTransform needs AllowReassoc and AllowContract";
    Vulkan LOWER_LEFT (OriginLowerLeft-04653): "a fragment shader must have OriginUpperLeft, not OriginLowerLeft";
    Vulkan PIXEL_CENTRE (PixelCenterInteger-04654): "a fragment shader must not have PixelCenterInteger";
    Vulkan SIZED (None-10685): "a compute, task or mesh entry point must have a workgroup size";
    Core EMPTY "empty-workgroup": "no side of a workgroup may be zero";
    Core QUADS (DerivativeGroupQuadsKHR-10151): "with DerivativeGroupQuadsKHR, the width and height of the workgroup must be even";
    Core LINEAR (DerivativeGroupLinearKHR-10152): "with DerivativeGroupLinearKHR, the size of the workgroup must be a multiple of four";
    Vulkan VERTICES (MeshEXT-07330): "a mesh shader's OutputVertices must not be zero";
    Vulkan PRIMITIVES (MeshEXT-07331): "a mesh shader's OutputPrimitivesEXT must not be zero";
    Vulkan TILE_SIZE (TileShadingRateQCOM-10692): "TileShadingRateQCOM must stand without LocalSize and LocalSizeId";
}

/// A mode, after the function that it is on.
pub(super) type Listed<'m> = (Slot, Mode, View<'m>);

/// The modes of one function, in ascending order.
#[derive(Clone, Copy)]
pub(super) struct Modes<'a, 'm>(&'a [Listed<'m>]);

impl<'a, 'm> Modes<'a, 'm> {
    pub(super) fn of(all: &'a [Listed<'m>], function: FunctionView<'m>) -> Self {
        let rest = &all[all.partition_point(|(own, ..)| *own < function.slot())..];
        Modes(&rest[..rest.partition_point(|(own, ..)| *own == function.slot())])
    }

    pub(super) fn get(self, mode: Mode) -> Option<View<'m>> {
        self.0.iter().find(|(_, own, _)| *own == mode).map(|(.., view)| *view)
    }

    fn count(self, modes: &[Mode]) -> usize {
        self.0.iter().filter(|(_, own, _)| modes.contains(own)).count()
    }
}

const GROUPINGS: &[Mode] = &[Mode::DerivativeGroupQuadsKHR, Mode::DerivativeGroupLinearKHR];
const SIZES: &[Mode] = &[Mode::LocalSize, Mode::LocalSizeId];

/// The stages that a mode is for, if not all.
fn stages_of(mode: Mode) -> Option<Stages> {
    use {Mode as M, Stages as S};
    Some(match mode {
        M::Invocations
        | M::InputPoints
        | M::InputLines
        | M::InputLinesAdjacency
        | M::InputTrianglesAdjacency
        | M::OutputLineStrip
        | M::OutputTriangleStrip => S::GEOMETRY,
        M::OutputPoints => S::GEOMETRY | S::MESH,
        M::SpacingEqual
        | M::SpacingFractionalEven
        | M::SpacingFractionalOdd
        | M::VertexOrderCw
        | M::VertexOrderCcw
        | M::PointMode
        | M::Quads
        | M::Isolines => S::TESSELLATION,
        M::Triangles => S::GEOMETRY | S::TESSELLATION,
        M::OutputVertices => S::GEOMETRY | S::TESSELLATION | S::MESH,
        M::OutputLinesEXT | M::OutputTrianglesEXT | M::OutputPrimitivesEXT => S::MESH,
        M::PixelCenterInteger
        | M::OriginUpperLeft
        | M::OriginLowerLeft
        | M::EarlyFragmentTests
        | M::DepthReplacing
        | M::DepthGreater
        | M::DepthLess
        | M::DepthUnchanged
        | M::NonCoherentColorAttachmentReadEXT
        | M::NonCoherentDepthAttachmentReadEXT
        | M::NonCoherentStencilAttachmentReadEXT
        | M::EarlyAndLateFragmentTestsAMD
        | M::RequireFullQuadsKHR
        | M::NonCoherentTileAttachmentReadQCOM => S::FRAGMENT,
        _ if (M::StencilRefUnchangedFrontAMD..=M::StencilRefLessBackAMD).contains(&mode) => {
            S::FRAGMENT
        }
        _ if INTERLOCKS.contains(&mode) => S::FRAGMENT,
        M::QuadDerivativesKHR => S::FRAGMENT | S::COMPUTE,
        M::TileShadingRateQCOM => S::COMPUTE,
        M::LocalSizeHint | M::LocalSizeHintId | M::VecTypeHint | M::ContractionOff => S::KERNEL,
        M::LocalSize | M::LocalSizeId => S::KERNEL | S::GROUPED,
        _ => return None,
    })
}

/// Whether an entry point may have the mode once for each width or type.
fn is_for_a_type(mode: Mode) -> bool {
    (Mode::DenormPreserve..=Mode::RoundingModeRTZ).contains(&mode)
        || (Mode::RoundingModeRTPINTEL..=Mode::FloatingPointModeIEEEINTEL).contains(&mode)
        || mode == Mode::FPFastMathDefault
}

impl<'m> Verifier<'m> {
    /// Checks each mode by itself, and sorts them by function.
    pub(super) fn gather_modes(&mut self) -> SmallVec<[Listed<'m>; 4]> {
        let mut all: SmallVec<[Listed; 4]> = SmallVec::new();
        for view in self.module.section(Section::ExecutionModes) {
            let (Some(function), Some(mode)) = (view.arg(0), view.enumerant(1)) else { continue };
            self.check_id_form(view, &kind::EXECUTION_MODE, view.op() == Op::ExecutionModeId);
            self.check_mode(view, mode);
            all.push((function.slot(), mode, view));
        }
        let key = |(function, mode, view): &Listed<'m>| {
            let ty = view.raw_operands().0.get(2).copied().filter(|_| is_for_a_type(*mode));
            (*function, *mode, ty)
        };
        all.sort_by_key(key);
        for [first, second] in all.array_windows() {
            self.require(
                key(first) != key(second) || second.1.info().is_none(),
                second.2,
                REPEATED,
            );
        }
        all
    }

    pub(super) fn check_mode_targets(&mut self, all: &[Listed<'m>], interfaces: &[Interface<'m>]) {
        let roots = interfaces.iter().map(|own| own.entry.function().slot());
        let many: Option<FxHashSet<Slot>> = (interfaces.len() > 8).then(|| roots.clone().collect());
        for (function, _, view) in all {
            let is_root = match &many {
                Some(many) => many.contains(function),
                None => roots.clone().any(|root| root == *function),
            };
            self.require(is_root, *view, TARGET);
        }
    }

    fn check_mode(&mut self, view: View<'m>, mode: Mode) {
        let are_constants = |is_wanted: fn(TypeView) -> bool| {
            view.args().skip(1).all(|own| {
                (own.op().is_constant() || own.op().is_spec_constant())
                    && own.ty().is_some_and(is_wanted)
            })
        };
        match mode {
            Mode::OriginLowerLeft => self.fault(view, LOWER_LEFT),
            Mode::PixelCenterInteger => self.fault(view, PIXEL_CENTRE),
            Mode::LocalSizeId | Mode::LocalSizeHintId | Mode::SubgroupsPerWorkgroupId => {
                self.require(are_constants(|ty| ty.is_int()), view, OPERAND);
            }
            Mode::OpacityMicromapIdKHR => {
                self.require(are_constants(|ty| ty.is_bool()), view, OPERAND)
            }
            Mode::FPFastMathDefault => {
                let is_float = view.arg(2).is_some_and(|ty| ty.op() == Op::TypeFloat);
                let is_word =
                    |mask: &View| mask.ty().is_some_and(|ty| ty.is_int() && ty.width() == Some(32));
                let mask = view.arg(3).filter(is_word).and_then(View::constant_bits);
                let fits = mask.map(|bits| FPFastMathMode(bits as u32)).is_some_and(|mask| {
                    !mask.contains(FPFastMathMode::Fast) && is_whole_fast_math(mask)
                });
                self.require(is_float && fits, view, FAST_MATH);
            }
            _ => {}
        }
    }

    pub(super) fn check_modes(&mut self, entry: &Entry<'_, 'm>) -> Traits {
        let (modes, stage) = (entry.modes, entry.stage);
        for (_, mode, view) in modes.0 {
            if let Some(allowed) = stages_of(*mode).filter(|allowed| !allowed.contains(stage)) {
                self.fault_with(*view, STAGE, format_args!("{mode} is for {allowed}"));
            }
            let counted = [Mode::OutputVertices, Mode::OutputPrimitivesEXT]
                .iter()
                .position(|own| own == mode);
            if let (Stages::MESH_EXT, Some(at), Some(count)) = (stage, counted, view.literal(2)) {
                self.require(count != 0, *view, [VERTICES, PRIMITIVES][at]);
                self.mesh_counts[at] = self.mesh_counts[at].max(count);
            }
        }
        for (_, choice, is_needed) in MODE_CHOICES.iter().filter(|(own, ..)| own.intersects(stage))
        {
            let count = modes.count(choice);
            if count > 1 || (count == 0 && *is_needed) {
                let names: Vec<String> = choice.iter().map(Mode::to_string).collect();
                self.fault_with(
                    entry.view,
                    CHOICE,
                    format_args!("it has {count} of {}", names.join(", ")),
                );
            }
        }
        let defaults = modes.get(Mode::FPFastMathDefault);
        let rivals = [Mode::SignedZeroInfNanPreserve, Mode::ContractionOff];
        if let Some(view) = defaults.filter(|_| modes.count(&rivals) > 0) {
            self.fault_with(
                view,
                CHOICE,
                "it excludes SignedZeroInfNanPreserve and ContractionOff",
            );
        }
        if stage.intersects(Stages::GROUPED | Stages::KERNEL) {
            self.check_workgroup(entry);
        }
        let mut traits = Traits::empty();
        traits.set(
            Traits::LACKS_DERIVATIVES,
            stage.intersects(Stages::GROUPED) && modes.count(GROUPINGS) == 0,
        );
        traits.set(Traits::LACKS_INTERLOCK, modes.count(INTERLOCKS) == 0);
        traits.set(Traits::DEFAULTS_FAST_MATH, defaults.is_some());
        traits.set(Traits::RECONVERGES, modes.get(Mode::MaximallyReconvergesKHR).is_some());
        traits
    }

    fn check_workgroup(&mut self, entry: &Entry<'_, 'm>) {
        let modes = entry.modes;
        let sized = SIZES.iter().find_map(|mode| modes.get(*mode));
        let tiles = modes.get(Mode::TileShadingRateQCOM);
        if let Some(view) = tiles {
            self.require(sized.is_none(), view, TILE_SIZE);
        }
        let has_size = sized.or(tiles).is_some() || self.workgroup_size.is_some();
        self.require(has_size, entry.view, SIZED);
        let Some(view) = sized.filter(|_| self.workgroup_size.is_none()) else { return };
        let side = |at| view.literal(at).map(u64::from).or_else(|| view.arg(at)?.constant_bits());
        if let [Some(x), Some(y), Some(z)] = [2, 3, 4].map(side) {
            let product = x.saturating_mul(y).saturating_mul(z);
            self.require(product != 0, view, EMPTY);
            if modes.get(Mode::DerivativeGroupQuadsKHR).is_some() {
                self.require(x % 2 == 0 && y % 2 == 0, view, QUADS);
            }
            if modes.get(Mode::DerivativeGroupLinearKHR).is_some() {
                self.require(product % 4 == 0, view, LINEAR);
            }
        }
    }
}

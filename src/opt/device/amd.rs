//! Core and Khronos instructions in place of those of three extensions by AMD.

use super::super::{Options, emit};
use spvgen::pass::{Changed, Context};
use spvgen::spv::{BuiltIn, Capability, Scope};
use spvgen::{Builder, ErrorKind, Inst, Module, Op, Result, Type, Version, View};

const EXTENSIONS: [&str; 3] =
    ["SPV_AMD_shader_ballot", "SPV_AMD_gcn_shader", "SPV_AMD_shader_trinary_minmax"];

const REDUCTIONS: [(Op, Op); 8] = [
    (Op::GroupIAddNonUniformAMD, Op::GroupNonUniformIAdd),
    (Op::GroupFAddNonUniformAMD, Op::GroupNonUniformFAdd),
    (Op::GroupFMinNonUniformAMD, Op::GroupNonUniformFMin),
    (Op::GroupUMinNonUniformAMD, Op::GroupNonUniformUMin),
    (Op::GroupSMinNonUniformAMD, Op::GroupNonUniformSMin),
    (Op::GroupFMaxNonUniformAMD, Op::GroupNonUniformFMax),
    (Op::GroupUMaxNonUniformAMD, Op::GroupNonUniformUMax),
    (Op::GroupSMaxNonUniformAMD, Op::GroupNonUniformSMax),
];

/// Vulkan has these only with AMD's extension, and only for a subgroup.
const GROUP_OPERATIONS: [(Op, Op); 11] = [
    (Op::GroupAll, Op::GroupNonUniformAll),
    (Op::GroupAny, Op::GroupNonUniformAny),
    (Op::GroupBroadcast, Op::GroupNonUniformShuffle),
    (Op::GroupIAdd, Op::GroupNonUniformIAdd),
    (Op::GroupFAdd, Op::GroupNonUniformFAdd),
    (Op::GroupFMin, Op::GroupNonUniformFMin),
    (Op::GroupUMin, Op::GroupNonUniformUMin),
    (Op::GroupSMin, Op::GroupNonUniformSMin),
    (Op::GroupFMax, Op::GroupNonUniformFMax),
    (Op::GroupUMax, Op::GroupNonUniformUMax),
    (Op::GroupSMax, Op::GroupNonUniformSMax),
];

pub fn run(cx: &mut Context<'_>, _: &Options) -> Result<Changed> {
    let module = cx.module_mut();
    let sets: Vec<Inst> =
        EXTENSIONS.iter().filter_map(|own| module.find_set(own)).map(View::inst).collect();
    if sets.is_empty() && !EXTENSIONS.iter().any(|own| module.declares_extension(own)) {
        return Ok(Changed::No);
    }
    let has_groups =
        module.declares_extension(EXTENSIONS[0]) && module.has_capability(Capability::Shader);
    let replaced = || REDUCTIONS.iter().chain(GROUP_OPERATIONS.iter().filter(move |_| has_groups));
    let mut uses_subgroups = false;
    for inst in module.section(spvgen::Section::Functions).handles() {
        let view = module.view(inst);
        if let Some((_, core)) = replaced().find(|(own, _)| *own == view.op()) {
            if view.arg(0).and_then(View::constant_bits) != Some(Scope::Subgroup.0.into()) {
                return view.refuse(ErrorKind::Unsupported, "Khronos has it only for a subgroup");
            }
            if let Some(lane) =
                view.arg(2).filter(|_| view.op() == Op::GroupBroadcast).map(View::inst)
            {
                let lane = unsigned(&module.before(inst), lane)?;
                module.set_operand(inst, 2, lane)?;
            }
            module.set_op(inst, *core)?;
            uses_subgroups = true;
        } else if let Some(set) = view
            .ext_inst_set()
            .filter(|set| view.op() == Op::ExtInst && EXTENSIONS.contains(&set.import_name()))
        {
            let name =
                view.literal(1).and_then(|own| set.instruction(own)).map_or("", |own| own.name());
            let (ty, args) = (
                emit::type_of(view)?.handle(),
                Vec::from_iter(view.args().skip(1).map(View::inst)),
            );
            uses_subgroups |= set.import_name() == EXTENSIONS[0];
            let Some(value) = replacement(&module.before(inst), name, ty, &args)? else {
                return module.view(inst).refuse(ErrorKind::Invalid, "its operands do not fit it");
            };
            module.replace(inst, value)?;
        }
    }
    module.erase_all(&sets)?;
    EXTENSIONS.iter().for_each(|own| _ = module.remove_extension(own));
    if uses_subgroups && module.version() < Version::V1_3 {
        module.set_version(Version::V1_3);
    }
    // Vulkan has this capability only with AMD's extension.
    if module.requirements().unneeded_capabilities().contains(&Capability::Groups) {
        module.remove_capability(Capability::Groups);
    }
    module.finalize().map(|()| Changed::Yes)
}

fn replacement(b: &Builder<'_>, name: &str, ty: Type, args: &[Inst]) -> Result<Option<Inst>> {
    let lane =
        || b.load(b.builtin(BuiltIn::SubgroupLocalInvocationId)?).and_then(|own| unsigned(b, own));
    Ok(Some(match (name, args) {
        ("SwizzleInvocationsAMD", &[data, offsets]) => {
            let lane = lane()?;
            let offset = b.vector_extract_dynamic(offsets, b.and(lane, 3u32)?)?;
            from_lane(b, ty, data, b.add(b.and(lane, !3u32)?, unsigned(b, offset)?)?)?
        }
        ("SwizzleInvocationsMaskedAMD", &[data, masks]) => {
            let mask = |at: u32| b.composite_extract(masks, at).and_then(|own| unsigned(b, own));
            // The bits above the fifth choose the group of 32, and stay.
            let kept = b.and(lane()?, b.or(mask(0)?, !31u32)?)?;
            from_lane(b, ty, data, b.xor(b.or(kept, mask(1)?)?, mask(2)?)?)?
        }
        ("WriteInvocationAMD", &[others, written, index]) => {
            choose(b, ty, b.i_equal(lane()?, index)?, written, others)?
        }
        ("MbcntAMD", &[mask]) => count_lower_lanes(b, ty, mask)?,
        ("TimeAMD", []) => b.typed(ty).emit(Op::ReadClockKHR, Scope::Subgroup)?,
        ("CubeFaceIndexAMD", &[direction]) => Cube::of(b, direction)?.face()?,
        ("CubeFaceCoordAMD", &[direction]) => Cube::of(b, direction)?.coordinates()?,
        (_, &[x, y, z]) if name.len() == "FMin3AMD".len() => {
            let glsl = b.typed(ty).glsl();
            let [min, max] = [true, false].map(|is_min| {
                let glsl = &glsl;
                move |a: Inst, b: Inst| match (&name[..1], is_min) {
                    ("F", true) => glsl.f_min(a, b),
                    ("F", false) => glsl.f_max(a, b),
                    ("U", true) => glsl.u_min(a, b),
                    ("U", false) => glsl.u_max(a, b),
                    (_, true) => glsl.s_min(a, b),
                    (_, false) => glsl.s_max(a, b),
                }
            });
            match &name[1..4] {
                "Min" => min(min(x, y)?, z)?,
                "Max" => max(max(x, y)?, z)?,
                _ => max(min(x, y)?, min(max(x, y)?, z)?)?,
            }
        }
        _ => return Ok(None),
    }))
}

fn unsigned(b: &Builder<'_>, value: Inst) -> Result<Inst> {
    b.convert(b.type_of::<u32>(), value)
}

/// Before SPIR-V 1.4, a choice between vectors needs a vector of conditions.
fn choose(b: &Builder<'_>, ty: Type, condition: Inst, yes: Inst, no: Inst) -> Result<Inst> {
    match b.edit(|module| Ok(module.view(ty).lanes()))? {
        1 => b.select(condition, yes, no),
        lanes => b.select(b.splat(condition, lanes)?, yes, no),
    }
}

/// Another invocation's value, or zero if that one is not active.
fn from_lane(b: &Builder<'_>, ty: Type, data: Inst, lane: Inst) -> Result<Inst> {
    let active = b.group_non_uniform_ballot(Scope::Subgroup, true)?;
    let is_active = b.group_non_uniform_ballot_bit_extract(Scope::Subgroup, active, lane)?;
    let value = b.group_non_uniform_shuffle(Scope::Subgroup, data, lane)?;
    choose(b, ty, is_active, value, b.edit(|module| module.constant_null(ty))?)
}

/// The specification gives the mask 32 bits, and glslang 64.
fn count_lower_lanes(b: &Builder<'_>, ty: Type, mask: Inst) -> Result<Inst> {
    let own = b.value_type(mask)?;
    let lower = b.load(b.builtin(BuiltIn::SubgroupLtMask)?)?;
    let count = |mask: Inst, word: u32| {
        b.typed(ty)
            .bit_count(b.and(unsigned(b, mask)?, unsigned(b, b.composite_extract(lower, word)?)?)?)
    };
    match b.edit(|module| Ok(module.view(own).width()))? {
        Some(64) => b.add(count(mask, 0)?, count(b.shift_right_logical(mask, 32u32)?, 1)?),
        _ => count(mask, 0),
    }
}

/// A direction, and the axis along which it is longest. As in Vulkan, z wins a tie, and then y.
struct Cube<'b, 'm> {
    b: &'b Builder<'m>,
    components: [Inst; 3],
    is_z: Inst,
    is_y: Inst,
}

impl<'b, 'm> Cube<'b, 'm> {
    fn of(b: &'b Builder<'m>, mut direction: Inst) -> Result<Self> {
        if b.edit(|module: &mut Module| Ok(module.view(direction).pointee().is_some()))? {
            direction = b.load(direction)?;
        }
        let each = |vector| -> Result<[Inst; 3]> {
            Ok([
                b.composite_extract(vector, 0u32)?,
                b.composite_extract(vector, 1u32)?,
                b.composite_extract(vector, 2u32)?,
            ])
        };
        let [x, y, z] = each(b.glsl().f_abs(direction)?)?;
        let (is_z, is_y) = (b.greater_than_equal(z, b.max(x, y)?)?, b.greater_than_equal(y, x)?);
        Ok(Cube { b, components: each(direction)?, is_z, is_y })
    }

    fn by_axis(&self, [x, y, z]: [Inst; 3]) -> Result<Inst> {
        self.b.select(self.is_z, z, self.b.select(self.is_y, y, x)?)
    }

    fn face(&self) -> Result<Inst> {
        let b = self.b;
        let positive = self.by_axis([0f32, 2.0, 4.0].map(|own| b.constant(own)))?;
        b.select(b.less_than(self.by_axis(self.components)?, 0.0)?, b.add(positive, 1.0)?, positive)
    }

    fn coordinates(&self) -> Result<Inst> {
        let (b, [x, y, z]) = (self.b, self.components);
        let major = self.by_axis(self.components)?;
        let is_negative = b.less_than(major, 0.0)?;
        let mirrored = |value: Inst| b.select(is_negative, b.negate(value)?, value);
        let down = b.negate(y)?;
        let s = self.by_axis([mirrored(b.negate(z)?)?, x, mirrored(x)?])?;
        let t = self.by_axis([down, mirrored(z)?, down])?;
        b.add(b.div(b.vector((s, t))?, b.mul(b.glsl().f_abs(major)?, 2.0)?)?, 0.5)
    }
}

//! Clamps every index that is not known to be in range.

use super::super::{Options, emit};
use spvgen::analysis::Ranges;
use spvgen::ir::TypeView;
use spvgen::pass::{Changed, Context};
use spvgen::spv::{AddressingModel, Decoration, GlslOp, StorageClass};
use spvgen::{Error, ErrorKind, Inst, Module, Op, Operand, Place, Result, Type, View, operands};

/// An operand that may be too large or negative.
struct Unsafe {
    user: Inst,
    at: usize,
    length: Length,
}

enum Length {
    Known(u64),
    Specialised(Inst),
    /// That of a runtime array, which this many indices of the pointer's whole path lead to.
    InBuffer(usize),
}

pub fn run(cx: &mut Context<'_>, _: &Options) -> Result<Changed> {
    let addressing = cx.module().memory_model().map(|(addressing, _)| addressing);
    if let Some(addressing) = addressing.filter(|own| *own != AddressingModel::Logical) {
        let why =
            format!("with the addressing model {addressing}, a pointer has no bounds to keep to");
        return Err(Error::new(ErrorKind::Unsupported, why));
    }
    cx.each_function(|module, function| {
        let ranges = module.analysis::<Ranges>(function);
        let mut found = Vec::new();
        for inst in module.view(function).insts() {
            let all = indices_of(inst)?.into_iter();
            found.extend(all.filter(|own| is_in_range(module, own, &ranges) != Some(true)));
        }
        found.iter().try_for_each(|own| clamp(module, own))
    })
}

fn fixed_length(ty: TypeView<'_>) -> Option<Length> {
    match ty.op() {
        Op::TypeArray | Op::TypeVectorIdEXT => {
            ty.arg(1).map(|length| match length.constant_bits() {
                Some(known) => Length::Known(known),
                None => Length::Specialised(length.inst()),
            })
        }
        Op::TypeVector | Op::TypeMatrix => Some(Length::Known(ty.member_count()?.into())),
        _ => None,
    }
}

fn indices_of(inst: View<'_>) -> Result<Vec<Unsafe>> {
    let user = inst.inst();
    let refuse = |why: &str| inst.refuse(ErrorKind::Unsupported, format!("cannot bound it: {why}"));
    match inst.op() {
        Op::VectorExtractDynamic | Op::VectorInsertDynamic => {
            let length = fixed_length(emit::type_of(emit::operand(inst, 0)?)?);
            Ok(Vec::from_iter(length.map(|length| Unsafe {
                user,
                at: inst.operand_count() - 1,
                length,
            })))
        }
        op if op.is_indexing() => {
            let base = emit::operand(inst, 0)?;
            let (mut ty, mut all) = (emit::pointee_of(base)?, Vec::new());
            for (at, index) in inst.args().enumerate().skip(1) {
                let length = match ty.op() {
                    Op::TypeRuntimeArray => match base.pointer_path().indices.len() + at - 1 {
                        0 => return refuse("the array's length is not in the module"),
                        depth => Some(Length::InBuffer(depth)),
                    },
                    Op::TypeStruct => None,
                    _ if fixed_length(ty).is_none() => {
                        return refuse("its length is the device's choice");
                    }
                    _ => fixed_length(ty),
                };
                all.extend(length.map(|length| Unsafe { user, at, length }));
                let Some(part) = emit::part(ty, index) else {
                    return refuse("an index does not fit");
                };
                ty = part;
            }
            Ok(all)
        }
        op if op.is_access_chain() || op == Op::RawAccessChainNV => refuse("it may step anywhere"),
        _ => Ok(Vec::new()),
    }
}

fn is_in_range(module: &Module, own: &Unsafe, ranges: &Ranges) -> Option<bool> {
    let user = module.view(own.user);
    let (index, block) = (user.arg(own.at)?, user.block()?.handle());
    let range = ranges.at(index, block)?;
    let mut limits = ranges.limits(index, block).map(|limit| module.view(limit));
    // An index is signed whatever its type. Below a length of 32 bits, it fails to be only in theory.
    let is_natural = *range.signed().start() >= 0;
    Some(match own.length {
        Length::Known(length) => is_natural && *range.unsigned().end() < length,
        _ if range.only() == Some(0) => true,
        _ if !is_natural && range.width() < 32 => false,
        Length::Specialised(length) => limits.any(|limit| limit.inst() == length),
        Length::InBuffer(depth) => {
            let array = user.pointer_path();
            limits.any(|limit| {
                let limit = limit.views_of(Op::Bitcast).map_or(limit, |[length]| length);
                let block =
                    limit.arg(0).filter(|_| limit.op() == Op::ArrayLength).map(View::pointer_path);
                block.is_some_and(|own| {
                    own.is_exact
                        && own.root == array.root
                        && Some(&own.indices[..]) == array.indices.get(..depth - 1)
                })
            })
        }
    })
}

fn glsl(module: &mut Module, place: Place, op: GlslOp, ty: Type, args: &[Inst]) -> Result<Inst> {
    let head: [Operand; 2] = [module.import_set("GLSL.std.450")?.into(), op.into()];
    let operands = Vec::from_iter(head.into_iter().chain(args.iter().copied().map(Operand::Id)));
    emit::compute(module, place, Op::ExtInst, ty, &operands)
}

fn clamp(module: &mut Module, own: &Unsafe) -> Result<()> {
    let (original, place) =
        (emit::operand(module.view(own.user), own.at)?, Place::Before(own.user));
    let width = emit::type_of(original)?.width().filter(|own| (1..=64).contains(own)).unwrap_or(32);
    let (mut ty, original) = (emit::type_of(original)?.handle(), original.inst());
    // Types of 8 and 16 bits may be for storage only.
    if width < 32 {
        ty = module.int_type(32, true)?;
    }
    let index = emit::as_integer(module, place, original, ty)?;
    let largest = u64::MAX >> (65 - width.max(32));
    let last = match own.length {
        Length::Known(length) => {
            module.constant_from_bits(ty, length.saturating_sub(1).min(largest))?
        }
        Length::Specialised(length) => last_below(module, place, length, ty, largest)?,
        Length::InBuffer(depth) => {
            let length = array_length(module, own.user, depth)?;
            last_below(module, place, length, ty, largest)?
        }
    };
    let zero = module.constant_from_bits(ty, 0)?;
    let clamped = glsl(module, place, GlslOp::SClamp, ty, &[index, zero, last])?;
    if module.view(original).has(Decoration::NonUniform) {
        emit::mark_non_uniform(module, clamped)?;
    }
    module.set_operand(own.user, own.at, clamped)
}

/// The last index of an array, and 0 if it is empty, as a `ty` that is not negative.
fn last_below(
    module: &mut Module,
    place: Place,
    length: Inst,
    ty: Type,
    largest: u64,
) -> Result<Inst> {
    let own = emit::type_of(module.view(length))?;
    let (own, width) = (own.handle(), own.width().unwrap_or(32).clamp(1, 64));
    let one = module.constant_from_bits(own, 1)?;
    let most = module.constant_from_bits(own, largest.min(u64::MAX >> (65 - width.max(2))))?;
    let length = glsl(module, place, GlslOp::UClamp, own, &[length, one, most])?;
    let last = emit::compute(module, place, Op::ISub, own, operands![length, one])?;
    emit::as_integer(module, place, last, ty)
}

fn array_length(module: &mut Module, chain: Inst, depth: usize) -> Result<Inst> {
    let view = module.view(chain);
    let path = view.pointer_path();
    let member =
        path.indices.get(depth - 1).and_then(|own| u32::try_from(own.constant_bits()?).ok());
    let is_buffer = view.storage_class() != Some(StorageClass::UniformConstant);
    let Some(member) = member.filter(|_| path.is_exact && is_buffer) else {
        return view.refuse(
            ErrorKind::Unsupported,
            "cannot bound it: the array is not the end of a buffer",
        );
    };
    let to_block: Vec<Inst> = path.indices[..depth - 1].iter().map(|own| own.inst()).collect();
    let is_non_uniform =
        path.indices.iter().chain([&view]).any(|own| own.has(Decoration::NonUniform));
    let (root, place) = (path.root.inst(), Place::Before(chain));
    let block = emit::chain(module, place, root, &to_block)?;
    if is_non_uniform && block != root {
        emit::mark_non_uniform(module, block)?;
    }
    let uint = module.int_type(32, false)?;
    module.insert(place, Op::ArrayLength, Some(uint), operands![block, member])
}

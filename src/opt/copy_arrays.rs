//! Removes local copies of arrays and structs that dynamic indices keep from being promoted.
//!
//! A variable that is stored once and then only read is read from the source instead, if that is
//! read-only memory. If it is a constant, the store becomes the variable's initialiser.

use super::Options;
use super::variables::is_plain_variable;
use spvgen::analysis::{Dominators, Memories, Memory, PointerUseKind};
use spvgen::ir::TypeView;
use spvgen::pass::{Changed, Context};
use spvgen::spv::{Decoration, StorageClass};
use spvgen::{Inst, Module, Op, Operand, Place, Result, View, operands};

/// How many extracts, constructs and copies are looked through in one function.
const MOST_STEPS: usize = 1 << 20;
const MOST_LEVELS: usize = 8;

/// A part of a variable.
#[derive(PartialEq)]
struct Source {
    variable: Inst,
    path: Vec<u64>,
}

pub fn run(cx: &mut Context<'_>, _: &Options) -> Result<Changed> {
    let mut memories = None;
    cx.each_function(|module, function| {
        let mut steps = MOST_STEPS;
        for variable in module.view(function).variables().map(View::inst).collect::<Vec<_>>() {
            let Some((store, value, loads)) = single_store(module.view(variable)) else { continue };
            if module.view(value).op().is_constant() {
                module.push_operands(variable, operands![value])?;
                module.erase(store)?;
                continue;
            }
            let Some(source) = source_of(module.view(value), 0, &mut steps) else {
                continue;
            };
            let memory = memories
                .get_or_insert_with(|| Memories::new(module))
                .of(module.view(source.variable));
            // Where the copy was not made, the source may not be bound.
            let follows_store = |load: View| {
                let blocks = module.view(store).block().zip(load.block());
                let dominators = module.analysis::<Dominators>(function);
                blocks.is_some_and(|(first, then)| {
                    dominators.dominates(first.handle(), then.handle())
                })
            };
            let may_redirect = |load: View| fits(load, &source).is_some() && follows_store(load);
            if memory == Memory::ReadOnly
                && loads.iter().all(|load| may_redirect(module.view(*load)))
            {
                loads.into_iter().try_for_each(|load| redirect(module, load, &source))?;
            }
        }
        Ok(())
    })
}

/// The only store, its value, and the loads.
fn single_store(variable: View<'_>) -> Option<(Inst, Inst, Vec<Inst>)> {
    let (mut store, mut loads) = (None, Vec::new());
    (is_plain_variable(variable) && variable.arg(1).is_none()).then_some(())?;
    for found in variable.pointer_uses() {
        match found.kind {
            PointerUseKind::Derive | PointerUseKind::Mention => {}
            PointerUseKind::Load => loads.push(found.user.inst()),
            PointerUseKind::Store if found.pointer == variable && store.is_none() => {
                store = Some(found.user)
            }
            _ => return None,
        }
    }
    Some((store?.inst(), store?.arg(1)?.inst(), loads)).filter(|(.., loads)| !loads.is_empty())
}

/// The memory that a value is a copy of, perhaps in another layout.
fn source_of(value: View<'_>, level: usize, steps: &mut usize) -> Option<Source> {
    *steps = steps.checked_sub(1).filter(|_| level < MOST_LEVELS)?;
    match value.op() {
        Op::Load if !value.effects().writes() => {
            let path = Some(value.arg(0)?.pointer_path())
                .filter(|path| path.is_exact && path.root.op() == Op::Variable)?;
            let indices = path.indices.iter().map(|index| index.constant_bits());
            Some(Source { variable: path.root.inst(), path: indices.collect::<Option<_>>()? })
        }
        Op::CopyLogical => source_of(value.arg(0)?, level + 1, steps),
        Op::CompositeExtract => {
            let mut source = source_of(value.arg(0)?, level + 1, steps)?;
            source.path.extend(value.literals().map(u64::from));
            Some(source)
        }
        Op::CompositeConstruct
            if value.ty()?.member_count() == Some(value.operand_count() as u32) =>
        {
            let mut whole = None;
            for (member, index) in value.args().zip(0..) {
                let mut source = source_of(member, level + 1, steps)?;
                (source.path.pop() == Some(index)
                    && whole.as_ref().is_none_or(|whole| *whole == source))
                .then_some(())?;
                whole = Some(source);
            }
            whole
        }
        _ => None,
    }
}

/// Whether the source has the loaded type at the place that a load reads, and allows its indices.
fn fits(load: View<'_>, source: &Source) -> Option<()> {
    let (own, variable) = (load.arg(0)?.pointer_path(), load.module().view(source.variable));
    let fixed = source.path.iter().copied().map(Some);
    let mut ty = variable.pointee()?;
    let mut is_descriptor = variable.has(Decoration::Binding);
    for index in fixed.chain(own.indices.iter().map(|index| index.constant_bits())) {
        is_descriptor &= ty.op() != Op::TypeStruct;
        // A local may be indexed differently by each invocation. These may not.
        let is_uniform = is_descriptor || variable.storage_class()? == StorageClass::PushConstant;
        let index = index.or((ty.op() != Op::TypeStruct && !is_uniform).then_some(0))?;
        ty = member(ty, index)?;
    }
    (own.root.op() == Op::Variable && load.ty() == Some(ty) && ty.allows_phi()).then_some(())
}

fn member(ty: TypeView<'_>, index: u64) -> Option<TypeView<'_>> {
    ty.member(index.try_into().ok().filter(|index| *index <= i32::MAX as u32)?)
}

fn redirect(module: &mut Module, load: Inst, source: &Source) -> Result<()> {
    let view = module.view(load);
    let (Some(pointer), Some(ty), Some(class)) =
        (view.arg(0), view.ty(), module.view(source.variable).storage_class())
    else {
        return Ok(());
    };
    let own = pointer.pointer_path().indices.into_iter();
    let own: Vec<_> = own.map(|index| index.constant_bits().ok_or(index.inst())).collect();
    let (ty, mut operands) = (ty.handle(), vec![Operand::Id(source.variable)]);
    // A struct's member must be chosen by a constant of 32 bits, which an array's need not be.
    let uint = module.int_type(32, false)?;
    for index in source.path.iter().copied().map(Ok).chain(own) {
        operands.push(Operand::Id(match index {
            Ok(bits) => module.constant_from_bits(uint, bits)?,
            Err(dynamic) => dynamic,
        }));
    }
    let pointer = module.pointer_type(class, ty)?;
    let chain = module.insert(Place::Before(load), Op::AccessChain, Some(pointer), &operands)?;
    module.set_operands(load, operands![chain])
}

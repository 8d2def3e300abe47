//! Guards each access to an element of an array in a buffer or in workgroup memory with a branch on
//! its length, unless the range of the index shows that it cannot fail.
//!
//! Out of range, a store does nothing, and a load or an atomic operation gives zero. An element's
//! pointer is followed within its function, not into a callee.

use clap::Parser;
use spvgen::analysis::Ranges;
use spvgen::pass::{Changed, Context, Pass, Pipeline};
use spvgen::spv::{Decoration, StorageClass};
use spvgen::{Inst, Module, Op, Result, View};
use std::path::PathBuf;

/// The pass.
pub struct BoundsCheck;

/// An index, and what it must be below.
struct Check {
    index: Inst,
    length: Length,
}

enum Length {
    Declared(Inst),
    /// That of a runtime array, which is a member of a block.
    OfMember {
        root: Inst,
        /// The indices into an array of descriptors, which lead from the root to the block.
        descriptor: Vec<Inst>,
        member: u32,
        is_non_uniform: bool,
    },
}

impl Pass for BoundsCheck {
    fn name(&self) -> &str {
        "bounds-check"
    }

    fn run(&mut self, cx: &mut Context) -> Result<Changed> {
        cx.each_function(|module, function| {
            // An edit outdates the analysis, so ask it everything first.
            let ranges = module.analysis::<Ranges>(function);
            let needed = |access: View| {
                let mut checks = checks_of(access)?;
                checks.retain(|check| cannot_fail(check, access, &ranges) != Some(true));
                Some((access.inst(), checks))
            };
            let accesses: Vec<_> = module.view(function).insts().filter_map(needed).collect();
            // Last first, so that splitting a block moves each instruction only once.
            for (access, checks) in accesses.into_iter().rev() {
                let mut is_inside = None;
                for check in &checks {
                    let own = compare_with_length(module, access, check)?;
                    let both =
                        is_inside.map(|others| module.before(access).logical_and(others, own));
                    is_inside = Some(both.unwrap_or(Ok(own))?);
                }
                if let Some(is_inside) = is_inside {
                    module.guard(access, access, is_inside, None)?;
                }
            }
            Ok(())
        })
    }
}

fn checks_of(access: View) -> Option<Vec<Check>> {
    const GUARDED: [StorageClass; 3] =
        [StorageClass::StorageBuffer, StorageClass::Uniform, StorageClass::Workgroup];
    let is_access = matches!(access.op(), Op::Load | Op::Store) || access.op().is_atomic();
    let pointer = access.arg(0).filter(|_| is_access)?;
    let class = pointer.storage_class().filter(|own| GUARDED.contains(own))?;
    let path = Some(pointer.pointer_path()).filter(|path| path.is_exact)?;
    let (mut ty, mut depth) = (path.root.pointee()?, 0);
    while class != StorageClass::Workgroup
        && ty.op() != Op::TypeStruct
        && depth < path.indices.len()
    {
        (ty, depth) = (ty.member(0)?, depth + 1);
    }
    let (descriptor, inside) = path.indices.split_at(depth);
    let (mut checks, mut member) = (Vec::new(), 0);
    for index in inside {
        let length = match ty.op() {
            Op::TypeArray => Some(Length::Declared(ty.arg(1)?.inst())),
            Op::TypeRuntimeArray => Some(Length::OfMember {
                root: path.root.inst(),
                descriptor: descriptor.iter().map(|index| index.inst()).collect(),
                member,
                is_non_uniform: descriptor
                    .iter()
                    .chain([&pointer])
                    .any(|v| v.has(Decoration::NonUniform)),
            }),
            _ => None,
        };
        checks.extend(length.map(|length| Check { index: index.inst(), length }));
        member =
            if ty.op() == Op::TypeStruct { index.constant_bits()?.try_into().ok()? } else { 0 };
        ty = ty.member(member)?;
    }
    Some(checks)
}

fn cannot_fail(check: &Check, access: View, ranges: &Ranges) -> Option<bool> {
    let (module, block) = (access.module(), access.block()?.handle());
    let index = module.view(check.index);
    let mut limits = ranges.limits(index, block).map(|limit| module.view(limit));
    // An index is signed whatever its type, and a narrow one can be negative below a real length.
    let range =
        ranges.at(index, block).filter(|own| own.width() >= 32 || *own.signed().start() >= 0)?;
    Some(match &check.length {
        Length::Declared(length) => {
            let length = module.view(*length);
            length.constant_bits().is_some_and(|length| *range.unsigned().end() < length)
                || limits.any(|limit| limit == length)
        }
        Length::OfMember { root, descriptor, member, .. } => limits.any(|limit| {
            let path =
                limit.arg(0).filter(|_| limit.op() == Op::ArrayLength).map(View::pointer_path);
            limit.literal(1) == Some(*member)
                && path.is_some_and(|path| {
                    let indices = path.indices.iter().map(|index| index.inst());
                    path.is_exact
                        && path.root.inst() == *root
                        && indices.eq(descriptor.iter().copied())
                })
        }),
    })
}

fn compare_with_length(module: &mut Module, access: Inst, check: &Check) -> Result<Inst> {
    let width = module.view(check.index).ty().and_then(|ty| ty.width()).unwrap_or(32);
    // As an unsigned number, a negative index is out of range too.
    let unsigned = module.int_type(width.max(32), false)?;
    let b = module.before(access);
    let length = match &check.length {
        Length::Declared(length) => *length,
        Length::OfMember { root, descriptor, member, is_non_uniform } => {
            let mut block = *root;
            if !descriptor.is_empty() {
                block = b.access(block, descriptor)?;
                if *is_non_uniform {
                    b.decorated(block, Decoration::NonUniform, &[])?;
                }
            }
            b.array_length(block, *member)?
        }
    };
    let index = if width < 32 { b.s_convert(unsigned, check.index)? } else { check.index };
    b.less_than(b.convert(unsigned, index)?, b.convert(unsigned, length)?)
}

/// Guards each access to an element of an array in a buffer or in workgroup memory.
#[derive(Parser)]
struct Arguments {
    /// The binary to read.
    input: PathBuf,
    /// The binary to write.
    #[arg(short)]
    output: PathBuf,
}

fn main() -> Result<()> {
    let Arguments { input, output } = Arguments::parse();
    let mut module = Module::from_bytes(&std::fs::read(input)?)?;
    // The analysis of ranges does not look into variables.
    let promote = spvgen::opt::pass("promote", &Default::default())?;
    Pipeline::new().then(promote).then(BoundsCheck).run(&mut module)?;
    Ok(std::fs::write(output, module.to_bytes()?)?)
}

//! Guards each access to an element of a buffer's runtime array with a branch on its length.
//!
//! Out of range, a store does nothing, and a load or an atomic operation gives zero. An element's
//! pointer is followed within its function, not into a callee.

use clap::Parser;
use spvgen::pass::{Changed, Context, Pass, Pipeline};
use spvgen::spv::{Decoration, StorageClass};
use spvgen::{Inst, Module, Op, Result, View};
use std::path::PathBuf;

/// The pass.
pub struct BoundsCheck;

/// The way to an element of a runtime array.
struct Element {
    root: Inst,
    /// The indices into an array of descriptors, which lead from the root to the block.
    descriptor: Vec<Inst>,
    member: u32,
    index: Inst,
    is_non_uniform: bool,
}

impl Pass for BoundsCheck {
    fn name(&self) -> &str {
        "bounds-check"
    }

    fn run(&mut self, cx: &mut Context) -> Result<Changed> {
        cx.each_function(|module, function| {
            // Last first, so that splitting a block moves each instruction only once.
            for access in module.view(function).insts().handles().into_iter().rev() {
                if let Some(element) = accessed_element(module.view(access)) {
                    let is_inside = compare_with_length(module, access, &element)?;
                    module.guard(access, access, is_inside, None)?;
                }
            }
            Ok(())
        })
    }
}

fn accessed_element(access: View) -> Option<Element> {
    let is_access = matches!(access.op(), Op::Load | Op::Store) || access.op().is_atomic();
    let pointer = access.arg(0).filter(|_| is_access)?;
    if !matches!(pointer.storage_class()?, StorageClass::StorageBuffer | StorageClass::Uniform) {
        return None;
    }
    let path = pointer.pointer_path();
    let (mut ty, mut depth) = (path.root.ty()?.pointee()?, 0);
    while ty.op() != Op::TypeStruct && depth < path.indices.len() {
        (ty, depth) = (ty.member(0)?, depth + 1);
    }
    let (descriptor, [member, index, ..]) = path.indices.split_at(depth) else { return None };
    let member = u32::try_from(member.constant_bits()?).ok()?;
    (path.is_exact && ty.member(member)?.op() == Op::TypeRuntimeArray).then(|| Element {
        root: path.root.inst(),
        descriptor: descriptor.iter().map(|index| index.inst()).collect(),
        member,
        index: index.inst(),
        is_non_uniform: descriptor.iter().chain([&pointer]).any(|v| v.has(Decoration::NonUniform)),
    })
}

fn compare_with_length(module: &mut Module, access: Inst, element: &Element) -> Result<Inst> {
    let width = module.view(element.index).ty().and_then(|ty| ty.width()).unwrap_or(32);
    // As an unsigned number, a negative index is out of range too.
    let unsigned = module.int_type(width.max(32), false)?;
    let b = module.before(access);
    let mut block = element.root;
    if !element.descriptor.is_empty() {
        block = b.access(block, &element.descriptor)?;
        if element.is_non_uniform {
            b.decorated(block, Decoration::NonUniform, &[])?;
        }
    }
    let length = b.array_length(block, element.member)?;
    b.less_than(b.convert(unsigned, element.index)?, b.convert(unsigned, length)?)
}

/// Guards each access to an element of a buffer's runtime array.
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
    Pipeline::new().then(BoundsCheck).run(&mut module)?;
    Ok(std::fs::write(output, module.to_bytes()?)?)
}

//! Whether values reach the instructions that were given them.
//!
//! That is known only once the flow graph is whole, so each call just notes what is in doubt.

use crate::analysis::Dominators;
use crate::edit::localise_block;
use crate::error::{ErrorKind, Result};
use crate::grammar::Tag;
use crate::ir::{Block, BlockView, Inst, Module, View};
use crate::spv::Op;
use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashSet};

/// Whether an instruction uses a value that some way to its block may bypass.
#[inline]
pub(super) fn reaches_out(user: View<'_>) -> bool {
    let is_everywhere = |arg: View| match arg.op() {
        Op::Function => true,
        Op::Variable | Op::FunctionParameter => arg.function() == user.function(),
        _ => !arg.is_defined() || arg.ty().is_none(),
    };
    let (words, tags) = user.raw_operands();
    words.iter().zip(tags).filter(|(_, tag)| **tag == Tag::Id).any(|(slot, _)| {
        let arg = user.module.at(*slot);
        arg.node.parent != user.node.parent && !arg.is_global() && !is_everywhere(arg)
    })
}

/// Refuses any of `users` that may run without its operands, and makes their images again beside them.
pub(super) fn settle(module: &mut Module, users: &[Inst]) -> Result<()> {
    let mut blocks = IndexMap::<Block, Vec<View>, FxBuildHasher>::default();
    for user in users.iter().filter_map(|user| module.get(*user)) {
        let block = user.block().filter(|_| user.debug_op().is_none());
        block.into_iter().for_each(|block| blocks.entry(block.handle()).or_default().push(user));
    }
    let mut with_images = Vec::new();
    for (block, users) in blocks {
        check_block(module.view(block), &users)?;
        if users.iter().any(|user| user.args().any(View::is_bound_to_block)) {
            with_images.push(block);
        }
    }
    with_images.into_iter().try_for_each(|block| localise_block(module, block))
}

fn check_block(block: BlockView<'_>, users: &[View<'_>]) -> Result<()> {
    let mut inner = FxHashSet::default();
    for user in users {
        if user.op() == Op::Phi {
            user.incoming().try_for_each(|(value, from)| check_reaches(value, from))?;
            continue;
        }
        for value in user.args() {
            match value.block() == Some(block) {
                true => _ = inner.insert(user.inst()),
                false => check_reaches(value, block)?,
            }
        }
    }
    let mut later = FxHashSet::default();
    for user in block.insts().rev().take(if inner.is_empty() { 0 } else { usize::MAX }) {
        let mut args = user.args().filter(|_| inner.contains(&user.inst()));
        if let Some(value) = args.find(|value| later.contains(&value.inst())) {
            return value.refuse(ErrorKind::Edit, format!("it comes after its use in `{user}`"));
        }
        later.insert(user.inst());
    }
    Ok(())
}

/// Refuses unless `value` has been computed by the end of `block`.
pub(super) fn check_reaches(value: View<'_>, block: BlockView<'_>) -> Result<()> {
    let is_value = value.ty().is_some() && value.op() != Op::Function;
    let Some(function) = value.function().filter(|_| is_value) else { return Ok(()) };
    if block.function().is_some_and(|own| own != function) {
        return value.refuse(ErrorKind::Edit, "it is used in another function");
    }
    let home = value.block().filter(|home| *home != block && Some(*home) != function.entry_block());
    let Some(home) = home else { return Ok(()) };
    let (dominators, block) =
        (value.module().analysis::<Dominators>(function.handle()), block.handle());
    if dominators.dominates(home.handle(), block) || !dominators.cfg().is_reachable(block) {
        return Ok(());
    }
    let cause = "it is used where it may not have been computed; \
        carry it there in a variable from `declare`, or as a value of `if_else`";
    value.refuse(ErrorKind::Edit, cause)
}

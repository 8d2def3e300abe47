//! Plain blocks, and values and phis that are completed later.

use super::arg::Arg;
use super::builder::Builder;
use super::{dead_code, reach};
use crate::analysis::Cfg;
use crate::edit::{remove_unreachable_blocks, split_block};
use crate::error::{Error, ErrorKind, ErrorSite, Result};
use crate::ir::{
    Block, BlockPlace, BlockView, Function, Inst, Module, Place, Type, View, operands,
};
use crate::spv::Op;
use rustc_hash::FxHashSet;

/// A block as messages name it.
pub(super) fn describe(block: BlockView<'_>) -> String {
    match block.name() {
        Some(name) => format!("the block {name:?}"),
        None => format!("the block %{}", block.id().unwrap_or(0)),
    }
}

impl Builder<'_> {
    /// A block that can be branched to now, and begun later with [`Builder::label`].
    pub fn declare_block(&self) -> Result<Block> {
        self.module()?.declare_block()
    }

    /// `OpLabel`: goes on at the end of `block`. If that has no place yet, it is put after the
    /// builder's present block.
    pub fn label(&self, block: Block) -> Result<()> {
        if !self.module()?.try_view(block)?.is_defined() {
            let present = self.block()?;
            self.module()?.move_block(block, BlockPlace::After(present))?;
        }
        self.set_place(Place::EndOf(block))
    }

    /// Whether the builder is past the terminator of its block.
    pub fn is_terminated(&self) -> bool {
        let Ok(module) = self.module() else { return false };
        match self.place() {
            Place::EndOf(block) => module.get(block).is_some_and(|b| b.terminator().is_some()),
            Place::After(inst) => module.get(inst).is_some_and(|last| last.op().is_terminator()),
            _ => false,
        }
    }

    /// A value that can be used now, and given later with [`Builder::define_value`].
    pub fn declare_value(&self, ty: Type) -> Result<Inst> {
        self.module()?.declare_value(ty)
    }

    /// Makes every use of a declared value a use of `value`. The declared handle goes stale.
    pub fn define_value(&self, declared: Inst, value: impl Into<Arg>) -> Result<()> {
        let (ty, mut module) = (self.value_type(declared)?, self.module()?);
        if module.view(declared).is_defined() {
            return module.view(declared).refuse(ErrorKind::Edit, "it is already defined");
        }
        let value = module.value_from(value.into(), Some(ty), "the definition")?;
        let accesses = module.drafts.accesses.values_mut().flat_map(|all| all.values_mut());
        accesses
            .filter(|own| own.written == Some(declared))
            .for_each(|own| own.written = Some(value));
        let users: Vec<Inst> = module.view(declared).users().map(View::inst).collect();
        module.replace(declared, value).map(|()| module.drafts.doubtful.extend(users))
    }

    /// A phi in the builder's block, which [`Builder::add_incoming`] fills later.
    ///
    /// [`Builder::finish`] reports it unless it then has a value for each predecessor.
    pub fn deferred_phi(&self, ty: Type) -> Result<Inst> {
        let phi = self.build(Op::Phi, Some(ty), &[])?;
        self.module()?.drafts.deferred_phis.push(phi);
        Ok(phi)
    }

    /// Gives a phi its value for when control comes from `block`.
    pub fn add_incoming(&self, phi: Inst, value: impl Into<Arg>, block: Block) -> Result<()> {
        let (ty, mut module) = (self.value_type(phi)?, self.module()?);
        if module.view(phi).op() != Op::Phi {
            return module.view(phi).refuse(ErrorKind::Edit, "it is not a phi");
        }
        let value = module.value_from(value.into(), Some(ty), "the phi's incoming value")?;
        if module.drafts.doubtful.last() != Some(&phi) && !module.view(value).is_global() {
            module.drafts.doubtful.push(phi);
        }
        module.push_operands(phi, operands![value, block])
    }

    /// Ends the builder's block with a branch unless it has ended, and gives it if it had not.
    pub(super) fn leave_for(&self, target: Block) -> Result<Option<Block>> {
        if self.is_terminated() {
            return Ok(None);
        }
        self.branch(target)?;
        self.block().map(Some)
    }

    /// Adds an empty block before `next`.
    pub(super) fn block_before(&self, next: Block) -> Result<Block> {
        self.module()?.add_block(BlockPlace::Before(next))
    }

    /// Makes room for a construct: the builder is left at the open end of its block, and what came
    /// after its place is in the returned block, which follows.
    pub(super) fn open_construct(&self) -> Result<Block> {
        self.edit(|module| self.pass_exit(module))?;
        let mut head = self.block()?;
        if self.is_terminated() {
            return Err(Error::new(ErrorKind::Edit, "the block has already ended"));
        }
        let module = &mut **self.module()?;
        let first = module.first_after(self.place())?;
        let tail = match (first, module.view(head).terminator()) {
            (Some(first), Some(_)) => {
                let mut tail = split_block(module, first)?;
                // A loop's header keeps its merge instruction, so it cannot head a second construct.
                if module.view(head).continue_target().is_some() {
                    let first = module.first_after(Place::StartOf(tail))?.unwrap_or(first);
                    (head, tail) = (tail, split_block(module, first)?);
                }
                let branch = module.view(head).terminator().map(View::inst);
                module.erase_all(branch.as_slice()).map(|()| tail)?
            }
            _ => {
                let tail = module.add_block(BlockPlace::After(head))?;
                first.map_or(Ok(()), |first| module.move_tail(first, tail)).map(|()| tail)?
            }
        };
        self.shared.place.set(Place::EndOf(head));
        Ok(tail)
    }

    /// Goes on in the block that [`Builder::open_construct`] gave, before what it holds.
    pub(super) fn resume_in(&self, block: Block) -> Result<()> {
        let is_open =
            self.module()?.try_view(block)?.insts().next_back().is_none_or(|v| v.op() == Op::Phi);
        self.set_place(if is_open { Place::EndOf(block) } else { Place::BodyOf(block) })
    }
}

impl Module {
    /// Resolves the SSA variables, checks the deferred phis and that values reach their uses, and
    /// drops dead code, in one function or in all.
    pub(crate) fn finish_drafts(&mut self, function: Option<Function>) -> Result<()> {
        let is_due = |module: &Module, inst: Inst| {
            let own = module.get(inst).map(|view| view.function().map(Function::from));
            own.is_none_or(|own| own.is_some() && (function.is_none() || own == function))
        };
        let pruned = dead_code::close(self, function)?;
        let is_dropped = |block: BlockView| {
            let home = block.function().map(Function::from).filter(|home| pruned.contains(home));
            home.is_some_and(|home| !self.analysis::<Cfg>(home).is_reachable(block.handle()))
        };
        let due = self.drafts.deferred_phis.iter().filter(|phi| is_due(self, **phi));
        let phis = due.filter_map(|phi| self.get(*phi)).filter(|view| view.op() == Op::Phi);
        let faults: Vec<(Inst, String)> =
            phis.filter_map(|phi| Some((phi.inst(), lack(phi, is_dropped)?))).collect();
        if let Some((first, _)) = faults.first() {
            let lines: Vec<&str> = faults.iter().map(|(_, text)| text.as_str()).collect();
            return Err(
                Error::new(ErrorKind::Undefined, lines.join("\n")).at(ErrorSite::Inst(*first))
            );
        }
        let mut drafts = std::mem::take(&mut self.drafts);
        drafts.deferred_phis.retain(|phi| !is_due(self, *phi));
        let sets = drafts.doubtful_sets.extract_if(.., |(_, block)| is_due(self, block.inst()));
        let is_read = |value: Inst| self.get(value).is_some_and(|view| !view.is_defined());
        let sets: Vec<_> = sets.map(|(value, block)| (value, block, is_read(value))).collect();
        self.drafts = drafts;
        super::resolve::resolve(self, function)?;
        for (value, block, is_read) in sets {
            let Some((value, block)) = self.get(value).zip(self.get(block)) else { continue };
            // The copy that a read became has been bypassed.
            let source = value.views_of(Op::CopyObject).filter(|_| is_read);
            reach::check_reaches(source.map_or(value, |[source]| source), block)?;
        }
        let (due, rest): (Vec<Inst>, _) =
            self.drafts.doubtful.iter().partition(|user| is_due(self, **user));
        reach::settle(self, &due)?;
        self.drafts.doubtful = rest;
        let starts = self.drafts.dead_code.iter().copied();
        self.drafts.dead_code = starts.filter(|start| !is_due(self, start.inst())).collect();
        pruned.into_iter().try_for_each(|own| remove_unreachable_blocks(self, own).map(drop))?;
        super::structure::structurize_requested(self, function)
    }
}

/// What is wrong with a phi's blocks, if anything is.
fn lack(phi: View<'_>, is_dropped: impl Fn(BlockView<'_>) -> bool) -> Option<String> {
    let block = phi.block()?;
    let sources: FxHashSet<Block> = block.predecessors().map(Block::from).collect();
    let mut given = FxHashSet::default();
    let stray = phi
        .incoming()
        .find(|(_, from)| !given.insert(from.handle()) || !sources.contains(&from.handle()));
    let fault = match stray {
        Some((_, from)) if sources.contains(&from.handle()) => {
            format!("has two values for {}", describe(from))
        }
        Some((_, from)) => {
            format!("has a value for {}, which does not branch there", describe(from))
        }
        None => {
            let missed = block
                .predecessors()
                .find(|from| !given.contains(&from.handle()) && !is_dropped(*from))?;
            format!("has no value for {}", describe(missed))
        }
    };
    Some(format!("in {}, the phi `{}` {fault}", describe(block), phi.to_string().trim()))
}

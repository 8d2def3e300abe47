//! The uses of an instruction.

use super::handles::View;
use crate::grammar::{SetFamily, Tag};
use crate::ir::storage::{Flags, Module, SENTINELS, UseLists};
use crate::spv::{DebugOp, Op, Section};

/// One place where an instruction names another.
#[derive(Clone, Copy, Debug)]
pub struct Use<'m> {
    pub(super) user: View<'m>,
    pub(in crate::ir) at: u32,
}

/// What a [`Use`] means for erasing the value: only a real one prevents it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum UseKind {
    /// The user needs the value.
    Real,
    /// A name, a decoration or a forward declaration of the value.
    Annotation,
    /// An entry in an entry point's interface.
    Interface,
    /// Debug information that describes the value, or a line or scope marker.
    Debug,
}

impl<'m> Use<'m> {
    /// The instruction that names the value.
    #[inline]
    pub fn user(self) -> View<'m> {
        self.user
    }

    /// Which operand of the user it is; `None` for the result type.
    #[inline]
    pub fn operand(self) -> Option<usize> {
        let word = (self.at as usize).checked_sub(self.user.node.operands().start)?;
        if !self.user.node.flags.intersects(Flags::WIDE) {
            return Some(word);
        }
        Some(self.user.raw_operands().1[..word].iter().filter(|tag| **tag != Tag::More).count())
    }

    /// What it means for erasing the value.
    #[inline]
    pub fn kind(self) -> UseKind {
        let is_plain = self.user.block().is_some() && !self.user.op().is_ext_inst();
        if is_plain { UseKind::Real } else { self.rare_kind() }
    }

    fn rare_kind(self) -> UseKind {
        let user = self.user;
        let word = (self.at - user.node.start) as usize;
        let described = || user.operand_start(user.described_operand()?);
        match user.op() {
            _ if user.module.store.tags[self.at as usize] == Tag::Target => UseKind::Annotation,
            _ if user.node.flags.intersects(Flags::UNLISTED) => UseKind::Debug,
            Op::TypeForwardPointer => UseKind::Annotation,
            Op::EntryPoint if word > 2 => UseKind::Interface,
            Op::ConditionalEntryPointINTEL if word > 3 => UseKind::Interface,
            op if op.is_ext_inst() && described() == Some(self.at as usize) => UseKind::Debug,
            _ => UseKind::Real,
        }
    }
}

impl<'m> View<'m> {
    /// The operand with which debug information points at the code or data that it describes.
    pub(in crate::ir) fn described_operand(self) -> Option<usize> {
        match self.debug_op()? {
            DebugOp::DebugDeclare | DebugOp::DebugValue | DebugOp::DebugFunctionDefinition => {
                Some(3)
            }
            DebugOp::DebugGlobalVariable => Some(9),
            DebugOp::DebugFunction if self.import()?.family == SetFamily::KernelDebugInfo => {
                Some(11)
            }
            _ => None,
        }
    }

    /// Every use except names and decorations. The first call builds the module's use lists.
    #[inline]
    pub fn uses(self) -> impl Iterator<Item = Use<'m>> + Clone + use<'m> {
        self.uses_in(self.module.use_lists())
    }

    /// The user of each [real](UseKind::Real) use, once for each such use.
    #[inline]
    pub fn users(self) -> impl Iterator<Item = View<'m>> + Clone + use<'m> {
        self.uses().filter(|found| found.kind() == UseKind::Real).map(Use::user)
    }

    /// Whether it has a [real](UseKind::Real) use.
    #[inline]
    pub fn is_used(self) -> bool {
        self.users().next().is_some()
    }

    /// The uses by names and decorations, which [`View::uses`] leaves out.
    #[inline]
    pub fn annotation_uses(self) -> impl Iterator<Item = Use<'m>> + Clone + use<'m> {
        self.uses_in(self.module.annotation_lists())
    }

    #[inline]
    fn uses_in(self, lists: &'m UseLists) -> impl Iterator<Item = Use<'m>> + Clone + use<'m> {
        lists.of(self.slot()).map(move |(user, at)| Use { user: self.module.at(user), at })
    }
}

impl Module {
    #[inline(always)]
    pub(super) fn annotation_lists(&self) -> &UseLists {
        self.annotations.get_or_init(|| {
            let [first, end] =
                [Section::Names, Section::Globals].map(|s| self.sentinels[s as usize]);
            let mut lists =
                UseLists::new(&self.store, self.store[self.store[end].prev].words().end);
            lists.enter::<true>(&self.store, first, end);
            lists
        })
    }

    #[inline(always)]
    fn use_lists(&self) -> &UseLists {
        self.uses.get_or_init(|| {
            let mut lists = UseLists::new(&self.store, self.store.words.len());
            lists.enter::<false>(&self.store, self.sentinels[0], self.sentinels[SENTINELS - 1]);
            for marker in &self.positions.markers {
                lists.enter_one(&self.store, *marker, Tag::Id);
            }
            lists
        })
    }
}

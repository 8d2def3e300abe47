//! Setting and removing names and decorations.

use super::encoding::Encoding;
use super::place::Place;
use crate::error::Result;
use crate::grammar::Tag;
use crate::handle::{Inst, Type};
use crate::ir::storage::{Module, Operand};
use crate::ir::view::{Annotation, DecorationView, View, through_group};
use crate::operands;
use crate::spv::{Decoration, Op, Section};

/// A decoration with its operands, borrowed.
#[derive(Clone, Copy)]
struct Stated<'a> {
    member: Option<u32>,
    kind: Decoration,
    operands: &'a [Operand],
}

impl Stated<'_> {
    fn op(self) -> Op {
        let has_ids = self.operands.iter().any(|operand| operand.id().is_some());
        let is_text = matches!(self.kind, Decoration::UserSemantic | Decoration::UserTypeGOOGLE);
        match (self.member.is_some(), has_ids, is_text) {
            (false, true, _) => Op::DecorateId,
            (false, _, true) => Op::DecorateString,
            (false, ..) => Op::Decorate,
            (true, true, _) => Op::MemberDecorateIdEXT,
            (true, _, true) => Op::MemberDecorateString,
            (true, ..) => Op::MemberDecorate,
        }
    }

    /// The instruction that applies it.
    fn encode(self, module: &Module, target: Inst) -> Result<Encoding> {
        let mut encoding = Encoding::new(self.op(), 1);
        encoding.push(module.value(target)?, Tag::Target);
        self.member.into_iter().for_each(|member| encoding.push(member, Tag::Literal));
        encoding.push(self.kind.0, Tag::Literal);
        encoding.extend(module, self.operands, 0)?;
        Module::check_whole(&mut encoding).map(|()| encoding)
    }
}

impl Module {
    /// Sets or replaces a name.
    pub fn set_name(&mut self, target: impl Into<Inst>, name: &str) -> Result<()> {
        let target = target.into();
        self.rename(target, None, Op::Name, operands![target, name])
    }

    /// Sets or replaces the name of a struct's member.
    pub fn set_member_name(&mut self, ty: Type, member: u32, name: &str) -> Result<()> {
        self.rename(ty.inst(), Some(member), Op::MemberName, operands![ty, member, name])
    }

    fn rename(
        &mut self,
        target: Inst,
        member: Option<u32>,
        op: Op,
        operands: &[Operand],
    ) -> Result<()> {
        let old = self.try_view(target)?.name_insts(member).next().map(View::inst);
        match old {
            Some(old) => self.set_operands(old, operands),
            None => self.add_global(op, None, operands).map(drop),
        }
    }

    /// Removes a name, if there is one.
    pub fn remove_name(&mut self, target: impl Into<Inst>) -> Result<()> {
        self.unname(target.into(), None)
    }

    /// Removes the name of a struct's member, if there is one.
    pub fn remove_member_name(&mut self, ty: Type, member: u32) -> Result<()> {
        self.unname(ty.inst(), Some(member))
    }

    fn unname(&mut self, target: Inst, member: Option<u32>) -> Result<()> {
        let names: Vec<Inst> = self.try_view(target)?.name_insts(member).map(View::inst).collect();
        self.erase_all(&names)
    }

    /// Sets a decoration, replacing any of the same kind. On a type, it affects all its users.
    pub fn decorate(
        &mut self,
        target: impl Into<Inst>,
        kind: Decoration,
        operands: &[Operand],
    ) -> Result<()> {
        self.set_annotation(target.into(), Stated { member: None, kind, operands })
    }

    /// Sets a decoration of a struct's member, replacing any of the same kind.
    pub fn decorate_member(
        &mut self,
        ty: Type,
        member: u32,
        kind: Decoration,
        operands: &[Operand],
    ) -> Result<()> {
        self.set_annotation(ty.inst(), Stated { member: Some(member), kind, operands })
    }

    fn set_annotation(&mut self, target: Inst, new: Stated<'_>) -> Result<()> {
        let encoding = new.encode(self, target)?;
        let is_rival = |old: DecorationView| old.kind() == new.kind && old.member() == new.member;
        let rivals: Vec<DecorationView> =
            self.try_view(target)?.decorations().filter(|old| is_rival(*old)).collect();
        match rivals[..] {
            [] => {}
            [old] if old.operands().eq(new.operands.iter().cloned()) => return Ok(()),
            [old]
                if old.source().arg(0).is_some_and(|arg| arg.inst() == target)
                    && old.source().op() == new.op() =>
            {
                let range = old.first_operand..old.source().operand_count();
                return self.splice_operands(old.source().inst(), range, new.operands);
            }
            _ => self.remove_decorations_where(target, is_rival)?,
        }
        self.insert_tagged(Place::Section(Section::Annotations), &encoding).map(drop)
    }

    /// Adds a decoration beside those that the target has, even of the same kind.
    pub fn annotate(&mut self, target: impl Into<Inst>, annotation: &Annotation) -> Result<()> {
        let Annotation { member, kind, ref operands } = *annotation;
        let encoding = Stated { member, kind, operands }.encode(self, target.into())?;
        self.insert_tagged(Place::Section(Section::Annotations), &encoding).map(drop)
    }

    /// Adds every decoration of `from` and its members to `to`.
    pub fn copy_decorations(&mut self, from: impl Into<Inst>, to: impl Into<Inst>) -> Result<()> {
        let to = to.into();
        let all: Vec<Annotation> =
            self.try_view(from.into())?.decorations().map(DecorationView::to_annotation).collect();
        all.iter().try_for_each(|annotation| self.annotate(to, annotation))
    }

    /// Removes a decoration of the whole type or value, if it is there.
    pub fn remove_decoration(&mut self, target: impl Into<Inst>, kind: Decoration) -> Result<()> {
        self.remove_decorations_where(target, |old| old.kind() == kind && old.member().is_none())
    }

    /// Removes a decoration of a struct's member, if it is there.
    pub fn remove_member_decoration(
        &mut self,
        ty: Type,
        member: u32,
        kind: Decoration,
    ) -> Result<()> {
        self.remove_decorations_where(ty, |old| old.kind() == kind && old.member() == Some(member))
    }

    /// Removes the decorations that `select` accepts.
    ///
    /// To lose one that comes from a group, the target leaves the group and keeps the rest directly.
    pub fn remove_decorations_where(
        &mut self,
        target: impl Into<Inst>,
        mut select: impl FnMut(DecorationView<'_>) -> bool,
    ) -> Result<()> {
        let target = target.into();
        let (mut direct, mut entries, mut kept) = (Vec::new(), Vec::new(), Vec::new());
        for found in self.try_view(target)?.annotation_uses() {
            let user = found.user();
            direct.extend(user.as_decoration().is_some_and(&mut select).then(|| user.inst()));
            let (lost, rest): (Vec<_>, Vec<_>) =
                through_group(found).partition(|shared| select(*shared));
            if let (false, Some(index)) = (lost.is_empty(), found.operand()) {
                let width = if user.op() == Op::GroupMemberDecorate { 2 } else { 1 };
                entries.push((user.inst(), index..user.operand_count().min(index + width)));
                kept.extend(rest.into_iter().map(DecorationView::to_annotation));
            }
        }
        entries.sort_by_key(|(_, range)| std::cmp::Reverse(range.start));
        for (user, range) in entries {
            self.splice_operands(user, range, &[])?;
            direct.extend((self.view(user).operand_count() == 1).then_some(user));
        }
        kept.iter().try_for_each(|annotation| self.annotate(target, annotation))?;
        self.erase_all(&direct)
    }
}

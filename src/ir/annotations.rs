//! Names and decorations.

use super::module::Module;
use super::operand::Operand;
use super::place::Place;
use super::uses::Use;
use super::view::View;
use crate::error::Result;
use crate::handle::{Inst, Type};
use crate::operands;
use crate::spv::{Decoration, DecorationRole, Enumerant, Op, Section};
use smallvec::SmallVec;

/// A decoration with its operands, apart from any target.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Annotation {
    /// The struct member that it is on, if it is on one.
    pub member: Option<u32>,
    /// Which decoration it is.
    pub kind: Decoration,
    /// Its operands.
    pub operands: Vec<Operand>,
}

impl Annotation {
    /// A decoration of a whole type or value.
    pub fn new(kind: Decoration, operands: &[Operand]) -> Annotation {
        Annotation { member: None, kind, operands: operands.to_vec() }
    }

    /// A decoration of a struct's member.
    pub fn on_member(member: u32, kind: Decoration, operands: &[Operand]) -> Annotation {
        Annotation { member: Some(member), kind, operands: operands.to_vec() }
    }

    /// All the operands of the instruction that applies it.
    fn operands_for(&self, target: Inst) -> SmallVec<[Operand; 4]> {
        let head = [Some(target.into()), self.member.map(Operand::Literal), Some(self.kind.into())];
        head.into_iter().flatten().chain(self.operands.iter().cloned()).collect()
    }

    fn op(&self) -> Op {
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
}

/// A decoration that applies to an instruction, directly or through a group.
#[derive(Clone, Copy, Debug)]
pub struct DecorationView<'m> {
    source: View<'m>,
    member: Option<u32>,
    kind: Decoration,
    first_operand: usize,
}

impl<'m> DecorationView<'m> {
    #[inline]
    fn of(source: View<'m>) -> Option<DecorationView<'m>> {
        let (member, at) = match source.op() {
            Op::Decorate | Op::DecorateId | Op::DecorateString => (None, 1),
            Op::MemberDecorate | Op::MemberDecorateIdEXT | Op::MemberDecorateString => {
                (source.literal(1), 2)
            }
            _ => return None,
        };
        Some(DecorationView { source, member, kind: source.enumerant(at)?, first_operand: at + 1 })
    }

    /// Which decoration it is.
    #[inline]
    pub fn kind(self) -> Decoration {
        self.kind
    }

    /// The struct member that it is on, if it is on one.
    #[inline]
    pub fn member(self) -> Option<u32> {
        self.member
    }

    /// Its first operand as a number or enumerant word, such as a binding or an offset.
    #[inline]
    pub fn value(self) -> Option<u32> {
        self.source.literal(self.first_operand)
    }

    /// Its first operand as an enumerant, such as a built-in.
    pub fn enumerant<E: Enumerant>(self) -> Option<E> {
        self.value().map(E::from_word)
    }

    /// Its first operand as text, such as a linkage name.
    pub fn string(self) -> Option<String> {
        self.source.string(self.first_operand)
    }

    /// Its operands.
    pub fn operands(self) -> impl Iterator<Item = Operand> + use<'m> {
        self.source.operands().skip(self.first_operand)
    }

    /// The `OpDecorate`, or kin, that states it.
    pub fn source(self) -> View<'m> {
        self.source
    }

    /// An owned copy.
    pub fn to_annotation(self) -> Annotation {
        Annotation { member: self.member, kind: self.kind, operands: self.operands().collect() }
    }
}

/// The decorations that one use by `OpGroupDecorate` or `OpGroupMemberDecorate` applies.
fn through_group(found: Use<'_>) -> impl Iterator<Item = DecorationView<'_>> + Clone {
    let user = found.user();
    let member = match user.op() {
        Op::GroupMemberDecorate => found.operand().and_then(|index| user.literal(index + 1)),
        _ => None,
    };
    let group =
        user.arg(0).filter(|_| matches!(user.op(), Op::GroupDecorate | Op::GroupMemberDecorate));
    let sources = group.into_iter().flat_map(View::annotation_uses).map(Use::user);
    sources
        .filter_map(DecorationView::of)
        .map(move |d| DecorationView { member: member.or(d.member), ..d })
}

impl<'m> View<'m> {
    /// Its `OpName`.
    pub fn name(self) -> Option<String> {
        self.name_insts(None).next()?.string(1)
    }

    /// How a message names it: by its name, or else by its id.
    pub(crate) fn mention(self) -> String {
        match self.name().filter(|name| !name.is_empty()) {
            Some(name) => format!("%{}", name.escape_debug()),
            None => format!("%{}", self.id().unwrap_or(0)),
        }
    }

    /// The `OpMemberName` of one of its members.
    pub fn member_name(self, member: u32) -> Option<String> {
        self.name_insts(Some(member)).next()?.string(2)
    }

    fn name_insts(self, member: Option<u32>) -> impl Iterator<Item = View<'m>> {
        self.annotation_uses().map(Use::user).filter(move |user| match member {
            None => user.op() == Op::Name,
            Some(_) => user.op() == Op::MemberName && user.literal(1) == member,
        })
    }

    /// All its decorations and those of its members, seen through decoration groups.
    #[inline]
    pub fn decorations(self) -> impl Iterator<Item = DecorationView<'m>> + Clone + use<'m> {
        let mut uses = self.annotation_uses();
        let mut group = None;
        std::iter::from_fn(move || {
            loop {
                if let Some(shared) = group.as_mut().and_then(Iterator::next) {
                    return Some(shared);
                }
                let found = uses.next()?;
                match found.user().op() {
                    Op::Name | Op::MemberName => {}
                    Op::GroupDecorate | Op::GroupMemberDecorate => {
                        group = Some(through_group(found))
                    }
                    _ => match DecorationView::of(found.user()) {
                        None => {}
                        direct => return direct,
                    },
                }
            }
        })
    }

    /// One decoration of the whole type or value.
    #[inline]
    pub fn decoration(self, kind: Decoration) -> Option<DecorationView<'m>> {
        self.decorations().find(|found| found.kind == kind && found.member.is_none())
    }

    /// One decoration of a member.
    pub fn member_decoration(self, member: u32, kind: Decoration) -> Option<DecorationView<'m>> {
        self.decorations().find(|found| found.kind == kind && found.member == Some(member))
    }

    /// Whether the whole type or value has this decoration.
    #[inline]
    pub fn has(self, kind: Decoration) -> bool {
        self.decoration(kind).is_some()
    }

    /// Whether it, or a member, has a decoration with this role.
    #[inline]
    pub fn has_role(self, role: DecorationRole) -> bool {
        self.decorations().any(|found| found.kind.role() == role)
    }

    /// What it states, if it is an `OpDecorate` or kin.
    #[inline]
    pub fn as_decoration(self) -> Option<DecorationView<'m>> {
        DecorationView::of(self)
    }

    /// Whether it is a decoration whose operands are ids.
    #[inline]
    pub(super) fn has_id_operands(self) -> bool {
        matches!(self.op(), Op::DecorateId | Op::MemberDecorateIdEXT)
    }

    /// The number that a decoration such as `Binding` or `ArrayStride` gives.
    pub fn decoration_value(self, kind: Decoration) -> Option<u32> {
        self.decoration(kind)?.value()
    }
}

impl Module {
    /// The first instruction whose `OpName` is `name`. This searches the names.
    pub fn by_name(&self, name: &str) -> Option<View<'_>> {
        let mut names = self.section(Section::Names);
        names.find(|view| view.op() == Op::Name && view.string_is(1, name))?.arg(0)
    }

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
        self.set_annotation(target.into(), &Annotation::new(kind, operands))
    }

    /// Sets a decoration of a struct's member, replacing any of the same kind.
    pub fn decorate_member(
        &mut self,
        ty: Type,
        member: u32,
        kind: Decoration,
        operands: &[Operand],
    ) -> Result<()> {
        self.set_annotation(ty.inst(), &Annotation::on_member(member, kind, operands))
    }

    fn set_annotation(&mut self, target: Inst, new: &Annotation) -> Result<()> {
        self.encode_whole(new.op(), &new.operands_for(target))?;
        let is_rival = |old: DecorationView| old.kind == new.kind && old.member == new.member;
        let rivals: Vec<DecorationView> =
            self.try_view(target)?.decorations().filter(|old| is_rival(*old)).collect();
        match rivals[..] {
            [] => {}
            [old] if old.to_annotation() == *new => return Ok(()),
            [old]
                if old.source.arg(0).is_some_and(|arg| arg.inst() == target)
                    && old.source.op() == new.op() =>
            {
                let range = old.first_operand..old.source.operand_count();
                return self.splice_operands(old.source.inst(), range, &new.operands);
            }
            _ => self.remove_decorations_where(target, is_rival)?,
        }
        self.annotate(target, new)
    }

    /// Adds a decoration beside those that the target has, even of the same kind.
    pub fn annotate(&mut self, target: impl Into<Inst>, annotation: &Annotation) -> Result<()> {
        let encoding =
            self.encode_whole(annotation.op(), &annotation.operands_for(target.into()))?;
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
        self.remove_decorations_where(target, |old| old.kind == kind && old.member.is_none())
    }

    /// Removes a decoration of a struct's member, if it is there.
    pub fn remove_member_decoration(
        &mut self,
        ty: Type,
        member: u32,
        kind: Decoration,
    ) -> Result<()> {
        self.remove_decorations_where(ty, |old| old.kind == kind && old.member == Some(member))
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
            direct.extend(DecorationView::of(user).is_some_and(&mut select).then(|| user.inst()));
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

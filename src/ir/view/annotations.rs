//! Names and decorations.

use super::handles::View;
use super::uses::Use;
use crate::ir::storage::{EMPTY, Module, Operand, UseLists};
use crate::spv::{BuiltIn, Decoration, DecorationRole, Enumerant, LinkageType, Op, Section};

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
}

/// A decoration that applies to an instruction, directly or through a group.
#[derive(Clone, Copy, Debug)]
pub struct DecorationView<'m> {
    source: View<'m>,
    member: Option<u32>,
    kind: Decoration,
    pub(in crate::ir) first_operand: usize,
}

impl<'m> DecorationView<'m> {
    #[inline(always)]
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

/// The group that one use by `OpGroupDecorate` or `OpGroupMemberDecorate` applies, and to which member.
#[inline]
fn applied_group(found: Use<'_>) -> Option<(View<'_>, Option<u32>)> {
    let user = found.user();
    let member = match user.op() {
        Op::GroupMemberDecorate => found.operand().and_then(|index| user.literal(index + 1)),
        Op::GroupDecorate => None,
        _ => return None,
    };
    Some((user.arg(0)?, member))
}

/// The decorations that such a use applies.
pub(in crate::ir) fn through_group(
    found: Use<'_>,
) -> impl Iterator<Item = DecorationView<'_>> + Clone {
    let (group, member) = applied_group(found).unzip();
    let sources = group.into_iter().flat_map(View::annotation_uses).map(Use::user);
    sources
        .filter_map(DecorationView::of)
        .map(move |d| DecorationView { member: member.flatten().or(d.member), ..d })
}

/// Places in the annotation lists of an instruction, and of a group that it is in.
#[derive(Clone)]
struct Decorations<'m> {
    module: &'m Module,
    lists: &'m UseLists,
    own: u32,
    shared: u32,
    /// The member to which the group is applied.
    member: Option<u32>,
}

impl<'m> Iterator for Decorations<'m> {
    type Item = DecorationView<'m>;

    #[inline(always)]
    fn next(&mut self) -> Option<DecorationView<'m>> {
        if self.own == EMPTY && self.shared == EMPTY { None } else { self.advance() }
    }
}

impl<'m> Decorations<'m> {
    #[inline(never)]
    fn advance(&mut self) -> Option<DecorationView<'m>> {
        loop {
            while let Some((user, _)) = self.lists.step(&mut self.shared) {
                if let Some(found) = DecorationView::of(self.module.at(user)) {
                    return Some(DecorationView { member: self.member.or(found.member), ..found });
                }
            }
            let (user, at) = self.lists.step(&mut self.own)?;
            let found = Use { user: self.module.at(user), at };
            if matches!(found.user.op(), Op::Name | Op::MemberName) {
                continue;
            } else if let direct @ Some(_) = DecorationView::of(found.user) {
                return direct;
            } else if let Some((group, member)) = applied_group(found) {
                (self.shared, self.member) = (self.lists.first(group.slot()), member);
            }
        }
    }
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

    pub(in crate::ir) fn name_insts(self, member: Option<u32>) -> impl Iterator<Item = View<'m>> {
        self.names().filter(move |name| name.literal(1) == member)
    }

    /// All its decorations and those of its members, seen through decoration groups.
    #[inline]
    pub fn decorations(self) -> impl Iterator<Item = DecorationView<'m>> + Clone + use<'m> {
        let lists = self.module.annotation_lists();
        Decorations {
            module: self.module,
            lists,
            own: lists.first(self.slot()),
            shared: EMPTY,
            member: None,
        }
    }

    /// One decoration of the whole type or value.
    #[inline]
    pub fn decoration(self, kind: Decoration) -> Option<DecorationView<'m>> {
        self.annotation_uses().next().and_then(|_| self.find_decoration(kind))
    }

    #[inline(never)]
    fn find_decoration(self, kind: Decoration) -> Option<DecorationView<'m>> {
        let is_it = |found: &DecorationView| found.kind == kind && found.member.is_none();
        self.annotation_uses().find_map(|found| match found.user.op() {
            Op::Name | Op::MemberName | Op::MemberDecorate => None,
            Op::GroupDecorate => through_group(found).find(is_it),
            _ => DecorationView::of(found.user).filter(is_it),
        })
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
    #[inline(always)]
    pub fn as_decoration(self) -> Option<DecorationView<'m>> {
        DecorationView::of(self)
    }

    /// Whether it is a decoration whose operands are ids.
    #[inline]
    pub(in crate::ir) fn has_id_operands(self) -> bool {
        matches!(self.op(), Op::DecorateId | Op::MemberDecorateIdEXT)
    }

    /// The number that a decoration such as `Binding` or `ArrayStride` gives.
    pub fn decoration_value(self, kind: Decoration) -> Option<u32> {
        self.decoration(kind)?.value()
    }

    /// Its `LinkageAttributes`.
    pub fn linkage(self) -> Option<Linkage> {
        let found = self.decoration(Decoration::LinkageAttributes)?;
        Some(Linkage {
            name: found.string()?,
            kind: LinkageType(found.operands().nth(1)?.literal()?),
        })
    }

    /// Which built-in it is.
    pub fn built_in(self) -> Option<BuiltIn> {
        self.decoration(Decoration::BuiltIn)?.enumerant()
    }

    /// A variable's decorations, and those of the block that it holds.
    pub(crate) fn interface_decorations(self) -> impl Iterator<Item = DecorationView<'m>> {
        self.decorations().chain(self.element_type().into_iter().flat_map(|ty| ty.decorations()))
    }

    /// Its `OpName` and `OpMemberName`s.
    pub(crate) fn names(self) -> impl Iterator<Item = View<'m>> {
        let users = self.annotation_uses().map(Use::user);
        users.filter(|user| matches!(user.op(), Op::Name | Op::MemberName))
    }
}

impl Module {
    /// The first instruction whose `OpName` is `name`. This searches the names.
    pub fn by_name(&self, name: &str) -> Option<View<'_>> {
        let mut names = self.section(Section::Names);
        names.find(|view| view.op() == Op::Name && view.string_is(1, name))?.arg(0)
    }
}

/// The name under which a function or global variable is linked, and in which direction.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Linkage {
    /// The symbol's name.
    pub name: String,
    /// `Export`, `Import` or `LinkOnceODR`.
    pub kind: LinkageType,
}

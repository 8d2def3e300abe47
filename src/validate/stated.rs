//! The decorations of each instruction and member, gathered once.

use super::annotations::{REPEATED, RIVALS};
use super::{Options, Verifier};
use crate::ir::{DecorationView, NONE, Slot, View};
use crate::spv::{BuiltIn, Decoration, Op, Section};

/// A set of the decorations that rules ask about: the first ones of the core, and [`LATER`].
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct Kinds(u64);

const FIRST_LATER: u32 = 48;
const LATER: [Decoration; 15] = [
    Decoration::PerPrimitiveEXT,
    Decoration::PerVertexKHR,
    Decoration::PerTaskNV,
    Decoration::PerViewNV,
    Decoration::ArrayStrideIdEXT,
    Decoration::OffsetIdEXT,
    Decoration::RestrictPointer,
    Decoration::AliasedPointer,
    Decoration::WeightTextureQCOM,
    Decoration::BlockMatchTextureQCOM,
    Decoration::BlockMatchSamplerQCOM,
    Decoration::CooperativeMatrixTransposeEXT,
    Decoration::NonUniform,
    Decoration::NoSignedWrap,
    Decoration::NoUnsignedWrap,
];

impl Kinds {
    #[inline]
    const fn one(kind: Decoration) -> Kinds {
        if kind.0 < FIRST_LATER {
            return Kinds(1 << kind.0);
        }
        let mut at = 0;
        while at < LATER.len() && LATER[at].0 != kind.0 {
            at += 1;
        }
        Kinds(if at < LATER.len() { 1 << (FIRST_LATER as usize + at) } else { 0 })
    }

    pub(super) const fn of(kinds: &[Decoration]) -> Kinds {
        match kinds {
            [] => Kinds(0),
            [first, rest @ ..] => Kinds(Kinds::one(*first).0 | Kinds::of(rest).0),
        }
    }

    #[inline]
    pub(super) fn has(self, kind: Decoration) -> bool {
        self.meets(Kinds::one(kind))
    }

    #[inline]
    pub(super) fn meets(self, other: Kinds) -> bool {
        self.0 & other.0 != 0
    }
}

/// What the decorations of one instruction or member say.
#[derive(Clone, Copy, Default)]
pub(super) struct Stated {
    pub(super) kinds: Kinds,
    /// For a struct, the decorations that any member has.
    pub(super) members: Kinds,
    pub(super) location: u32,
    pub(super) component: u32,
    pub(super) offset: u32,
    /// `ArrayStride`, `MatrixStride` or `Index`, of which nothing has two.
    pub(super) step: u32,
    built_in: u32,
    /// The instruction that states `built_in`.
    pub(super) built_in_source: Slot,
    /// Whether a group decorates it.
    is_grouped: bool,
}

impl Stated {
    #[inline]
    pub(super) fn has(&self, kind: Decoration) -> bool {
        self.kinds.has(kind)
    }

    #[inline]
    pub(super) fn built_in(&self) -> Option<BuiltIn> {
        (self.built_in_source != NONE).then_some(BuiltIn(self.built_in))
    }

    #[inline]
    pub(super) fn is_block(&self) -> bool {
        self.kinds.meets(const { Kinds::of(&[Decoration::Block, Decoration::BufferBlock]) })
    }
}

/// The decoration that cannot stand beside this one.
fn rival(kind: Decoration) -> Option<Decoration> {
    use Decoration as D;
    const PAIRS: [(D, D); 6] = [
        (D::Block, D::BufferBlock),
        (D::RowMajor, D::ColMajor),
        (D::Restrict, D::Aliased),
        (D::RestrictPointer, D::AliasedPointer),
        (D::Offset, D::OffsetIdEXT),
        (D::FPFastMathMode, D::NoContraction),
    ];
    PAIRS.iter().find_map(|(a, b)| (*a == kind).then_some(*b).or((*b == kind).then_some(*a)))
}

/// Whether its specification lets a target have it more than once.
fn may_repeat(kind: Decoration) -> bool {
    use Decoration as D;
    matches!(
        kind,
        D::FuncParamAttr
            | D::UserSemantic
            | D::UserTypeGOOGLE
            | D::CacheControlLoadINTEL
            | D::CacheControlStoreINTEL
    ) || crate::grammar::kind::DECORATION.enumerant(kind.0).is_none()
}

/// Whether it has the opcode for a string and no string. Such a decoration does not count.
#[inline]
pub(super) fn is_stringless(view: View<'_>) -> bool {
    matches!(view.op(), Op::DecorateString | Op::MemberDecorateString)
        && view.as_decoration().is_some_and(|own| own.string().is_none())
}

impl<'m> Verifier<'m> {
    #[inline(always)]
    pub(super) fn stated(&self, view: View<'_>) -> Stated {
        self.stated[self.notes[view.index()].stated as usize]
    }

    /// `member` must be one that the struct has.
    #[inline]
    pub(super) fn stated_of_member(&self, ty: View<'_>, member: usize) -> Stated {
        match self.notes[ty.index()].stated as usize {
            0 => self.stated[0],
            own => self.stated[own + 1 + member],
        }
    }

    pub(super) fn gather_decorations(&mut self) {
        self.stated.reserve(32);
        self.stated.push(Stated::default());
        for view in self.module.section(Section::Annotations) {
            self.each_application(view, |verifier, found, target, member| {
                verifier.advising(view != found.source(), |verifier| {
                    verifier.state(found, target, member)
                });
            });
        }
    }

    /// Visits each decoration that `view` puts on something other than a group, with its target
    /// and member.
    #[inline]
    pub(super) fn each_application(
        &mut self,
        view: View<'m>,
        mut visit: impl FnMut(&mut Self, DecorationView<'m>, View<'m>, Option<u32>),
    ) {
        let Some(first) = view.arg(0) else { return };
        match view.as_decoration() {
            Some(_) if first.op() == Op::DecorationGroup || is_stringless(view) => {}
            Some(found) => visit(self, found, first, found.member()),
            None if first.op() == Op::DecorationGroup => {
                let shared: Vec<_> = first.decorations().collect();
                let mut members = view.literals();
                for target in view.args().skip(1) {
                    let member = members.next();
                    shared.iter().for_each(|found| visit(self, *found, target, member));
                }
            }
            None => {}
        }
    }

    fn state(&mut self, found: DecorationView<'m>, target: View<'m>, member: Option<u32>) {
        let count = if target.op() == Op::TypeStruct { target.operand_count() } else { 0 };
        if member.is_some_and(|member| member as usize >= count) {
            return;
        }
        let note = &mut self.notes[target.index()];
        if note.stated == 0 {
            note.stated = self.stated.len() as u32;
            self.stated.resize(self.stated.len() + 1 + count, Stated::default());
        }
        let (own, kind) = (note.stated as usize, found.kind());
        let bit = Kinds::one(kind);
        if member.is_some() {
            self.stated[own].members.0 |= bit.0;
        }
        let record = &mut self.stated[own + member.map_or(0, |member| 1 + member as usize)];
        let (before, value) = (record.kinds, found.value().unwrap_or(0));
        record.kinds.0 |= bit.0;
        match kind {
            Decoration::Location => record.location = value,
            Decoration::Component => record.component = value,
            Decoration::Offset => record.offset = value,
            Decoration::ArrayStride | Decoration::MatrixStride | Decoration::Index => {
                record.step = value;
            }
            Decoration::OffsetIdEXT => record.offset = id_value(found, self.options),
            Decoration::ArrayStrideIdEXT => record.step = id_value(found, self.options),
            Decoration::BuiltIn => {
                (record.built_in, record.built_in_source) = (value, found.source().slot());
            }
            _ => {}
        }
        record.is_grouped |= self.is_advising;
        let is_grouped = record.is_grouped;
        let is_rare = bit == Kinds::default();
        let is_repeated = before.meets(bit)
            || (is_rare && !self.rare_decorations.insert((target.slot(), member, kind)));
        if is_repeated && !may_repeat(kind) {
            let is_plain = matches!(found.source().op(), Op::Decorate | Op::MemberDecorate);
            self.advising(is_grouped || (is_rare && !is_plain), |verifier| {
                verifier.fault(found.source(), REPEATED)
            });
        } else if before != Kinds::default()
            && let Some(rival) = rival(kind).filter(|rival| before.has(*rival))
        {
            self.fault_with(found.source(), RIVALS, format_args!("its target also has {rival}"));
        }
    }
}

/// An offset or stride that only a device or a specialisation decides.
pub(super) const UNKNOWN: u32 = u32::MAX;

fn id_value(found: DecorationView<'_>, options: &Options) -> u32 {
    let value = found.source().args().nth(1).and_then(|operand| match operand.op() {
        Op::ConstantSizeOfEXT => {
            Some(options.descriptor_layout(operand.arg(0)?.op())?.size).filter(|size| *size != 0)
        }
        _ => operand.constant_bits()?.try_into().ok(),
    });
    value.unwrap_or(UNKNOWN)
}

//! The instruction that a rule looks at, and the questions that rules ask of its operands.
//!
//! An operand tagged [`HOLE`] is a number that the builder has yet to give a type. What a rule
//! demands of it is noted as a wish; if the rule cannot go on without it, it stops as pending.

use super::outcome::Outcome;
use super::want::{ANY, Numeric, Want};
use crate::grammar::{OperandInfo, Tag};
use crate::ir::{Module, Slot, TypeView, View};
use crate::spv::{Enumerant, Op, StorageClass};
use smallvec::SmallVec;
use std::fmt::Display;
use std::ops::Range;

/// The tag of a hole. Its word is the number, if that can be an index.
pub(crate) const HOLE: Tag = Tag::Result;

/// Why a rule stopped.
pub(crate) enum Fault {
    Wrong(Box<str>),
    /// The wishes must be granted first.
    Pending,
}

pub(super) type Checked<T = ()> = Result<T, Fault>;
pub(super) type Ruling = Checked<Outcome>;

#[cold]
pub(super) fn wrong<T>(cause: impl Display) -> Checked<T> {
    Err(Fault::Wrong(cause.to_string().into()))
}

/// Fails with `cause` unless `holds`.
#[inline]
pub(super) fn require(holds: bool, cause: &'static str) -> Checked {
    if holds { Ok(()) } else { wrong(cause) }
}

/// The type that a hole should get.
#[derive(Clone, Copy)]
pub(crate) enum Wish {
    Is(Slot),
    Fits(Want),
}

/// Holes by operand index.
pub(crate) type Wishes = SmallVec<[(usize, Wish); 2]>;

pub(crate) struct Site<'m> {
    pub(super) module: &'m Module,
    pub(super) op: Op,
    words: &'m [u32],
    tags: &'m [Tag],
    /// How many operands come before `words`: those that choose an extended or inner instruction.
    skipped: usize,
    /// Their grammar, if it is not that of `op`.
    names: Option<&'static [OperandInfo]>,
    pub(super) given: Option<TypeView<'m>>,
    /// The block that holds the instruction, or whatever else does.
    pub(super) parent: Slot,
    pub(crate) wishes: Wishes,
    /// Whether [`Site::advised`] lets a fault pass.
    pub(super) is_lenient: bool,
}

impl<'m> Site<'m> {
    #[inline(always)]
    pub(crate) fn new(
        module: &'m Module,
        op: Op,
        (words, tags): (&'m [u32], &'m [Tag]),
        given: Option<TypeView<'m>>,
        parent: Slot,
    ) -> Site<'m> {
        let wishes = Wishes::new();
        Site {
            module,
            op,
            words,
            tags,
            skipped: 0,
            names: None,
            given,
            parent,
            wishes,
            is_lenient: false,
        }
    }

    /// A check that the specification asks for and `spirv-val` leaves out.
    #[inline]
    pub(super) fn advised(&mut self, check: impl FnOnce(&mut Self) -> Checked) -> Checked {
        if self.is_lenient { Ok(()) } else { check(self) }
    }

    /// Goes on with the operands after the first `count`, which `names` describes.
    pub(super) fn skip(&mut self, count: usize, names: &'static [OperandInfo]) {
        let count = count.min(self.len());
        (self.words, self.tags) = (&self.words[count..], &self.tags[count..]);
        (self.skipped, self.names) = (self.skipped + count, Some(names));
    }

    #[inline]
    pub(super) fn len(&self) -> usize {
        self.words.len()
    }

    pub(super) fn raw(&self) -> (&'m [u32], &'m [Tag]) {
        (self.words, self.tags)
    }

    #[inline]
    pub(super) fn is_hole(&self, index: usize) -> bool {
        self.tags.get(index) == Some(&HOLE)
    }

    #[inline]
    pub(super) fn is_id(&self, index: usize) -> bool {
        self.tags.get(index).is_some_and(|tag| tag.is_id())
    }

    #[inline]
    pub(super) fn type_at(&self, slot: Slot) -> TypeView<'m> {
        TypeView(self.module.at(slot))
    }

    /// An operand as messages name it.
    fn name(&self, index: usize) -> String {
        let names = self.names.or_else(|| Some(self.op.info()?.inputs())).unwrap_or_default();
        let once = |info: &&OperandInfo| info.quantifier != crate::grammar::Quantifier::Repeated;
        match names.get(index).filter(once).map(|info| info.name.trim()) {
            None | Some("") => format!("operand {}", index + 1),
            Some(name) if name.starts_with("Operand") => name.to_lowercase(),
            Some(name) => format!("the operand {}", name.replace('~', "")),
        }
    }

    /// Says that an operand is not `expected`, and what it is.
    #[cold]
    pub(super) fn mismatch<T>(&self, index: usize, expected: impl Display) -> Checked<T> {
        let found = match self.tags.get(index) {
            None => "missing".into(),
            Some(tag) if !tag.is_use() => "a literal".into(),
            Some(_) => match self.module.at(self.words[index]) {
                view if view.op().is_type() => format!("the type of {}", TypeView(view).describe()),
                view => match view.ty().filter(|_| view.op() != Op::Function) {
                    Some(ty) => ty.describe(),
                    None => format!("an {}", view.op()),
                },
            },
        };
        wrong(format_args!("{} is {found}, but must be {expected}", self.name(index)))
    }

    /// Says that the given result type is not `expected`.
    #[cold]
    pub(super) fn wrong_result<T>(&self, expected: impl Display) -> Checked<T> {
        let found = self.given.map_or("missing".into(), TypeView::describe);
        wrong(format_args!("the result is {found}, but must be {expected}"))
    }

    /// The result type, for a rule that cannot infer it.
    #[inline]
    pub(super) fn result(&self) -> Checked<TypeView<'m>> {
        self.given.map_or_else(|| wrong(super::UNDETERMINED), Ok)
    }

    /// [`Site::result`], which must fit a pattern.
    pub(super) fn result_of(&self, want: Want) -> Checked<Numeric> {
        let ty = Numeric::of(self.result()?);
        if want.admits(ty) { Ok(ty) } else { self.wrong_result(want.describe(self.module)) }
    }

    fn wish(&mut self, index: usize, wish: Wish) {
        self.wishes.push((self.skipped + index, wish));
    }

    #[inline]
    pub(super) fn literal(&self, index: usize) -> Checked<u32> {
        match self.tags.get(index) {
            Some(&Tag::Literal | &HOLE) => Ok(self.words[index]),
            _ => self.mismatch(index, "a literal"),
        }
    }

    pub(super) fn enumerant<E: Enumerant>(&self, index: usize) -> Checked<E> {
        self.literal(index).map(E::from_word)
    }

    /// The instruction that an operand names, unless it is a hole, a literal or missing.
    #[inline(always)]
    pub(super) fn arg(&self, index: usize) -> Option<View<'m>> {
        self.tags.get(index)?.is_use().then(|| self.module.at(self.words[index]))
    }

    /// An operand that must be an `op`, which is `what` in words.
    #[inline]
    pub(super) fn arg_of(&self, index: usize, op: Op, what: &str) -> Checked<View<'m>> {
        let found = self.arg(index).filter(|view| view.op() == op);
        found.map_or_else(|| self.mismatch(index, what), Ok)
    }

    /// An operand that must be a type.
    #[inline(always)]
    pub(super) fn type_arg(&self, index: usize) -> Checked<TypeView<'m>> {
        match self.arg(index) {
            Some(view) if view.op().is_type() || view.is_opaque() => Ok(TypeView(view)),
            _ => self.mismatch(index, "a type"),
        }
    }

    #[inline(always)]
    fn known_type(&self, index: usize) -> Option<TypeView<'m>> {
        self.arg(index).filter(|view| view.op() != Op::Function)?.ty()
    }

    /// The type of an operand that must be a value.
    #[inline]
    pub(super) fn ty(&mut self, index: usize) -> Checked<TypeView<'m>> {
        self.known_type(index).map_or_else(|| self.untyped(index, None), Ok)
    }

    #[cold]
    fn untyped<T>(&mut self, index: usize, want: Option<Want>) -> Checked<T> {
        if self.is_hole(index) {
            self.wish(index, Wish::Fits(want.unwrap_or(ANY)));
            return Err(Fault::Pending);
        }
        self.mismatch(index, want.map_or("a value".into(), |want| want.describe(self.module)))
    }

    /// An operand whose type must be an `op`, which is `what` in words.
    #[inline]
    pub(super) fn ty_of(&self, index: usize, op: Op, what: &str) -> Checked<TypeView<'m>> {
        let found = self.known_type(index).filter(|ty| ty.op() == op);
        found.map_or_else(|| self.mismatch(index, what), Ok)
    }

    /// The type of an operand that must fit a pattern.
    #[inline(always)]
    pub(super) fn numeric(&mut self, index: usize, want: Want) -> Checked<Numeric> {
        match self.known_type(index).map(Numeric::of) {
            Some(ty) if want.admits(ty) => Ok(ty),
            _ => self.untyped(index, Some(want)),
        }
    }

    /// Checks that an operand fits a pattern.
    #[inline]
    pub(super) fn fits(&mut self, index: usize, want: Want) -> Checked {
        if self.is_hole(index) {
            self.wish(index, Wish::Fits(want));
            return Ok(());
        }
        self.numeric(index, want).map(drop)
    }

    /// Checks that the operands from `first` on fit these patterns.
    pub(super) fn each_fits(&mut self, first: usize, wants: &[Want]) -> Checked {
        (first..).zip(wants).try_for_each(|(index, want)| self.fits(index, *want))
    }

    /// Checks that an operand has exactly this type.
    #[inline(always)]
    pub(super) fn is(&mut self, index: usize, ty: Slot) -> Checked {
        match self.known_type(index) {
            Some(own) if own.slot() == ty => Ok(()),
            _ => self.is_not(index, ty),
        }
    }

    fn is_not(&mut self, index: usize, ty: Slot) -> Checked {
        if self.is_hole(index) {
            self.wish(index, Wish::Is(ty));
            return Ok(());
        }
        self.mismatch(index, self.type_at(ty).describe())
    }

    /// The first of these operands that is not a hole.
    #[inline]
    pub(super) fn first_typed(&self, range: Range<usize>) -> Option<usize> {
        range.clone().find(|index| !self.is_hole(*index))
    }

    /// The type that some operands revolve around: the first that they have, or else the result's.
    #[inline]
    fn lead(&mut self, range: Range<usize>, want: Want) -> Checked<(Numeric, Option<usize>)> {
        let index = self.first_typed(range.clone());
        match self.given.filter(|_| index.is_none()).map(Numeric::of) {
            Some(given) if want.admits(given) => Ok((given, None)),
            _ => Ok((self.numeric(index.unwrap_or(range.start), want)?, index)),
        }
    }

    /// Checks that some operands have one type, which fits a pattern.
    #[inline]
    pub(super) fn same(&mut self, range: Range<usize>, want: Want) -> Checked<Numeric> {
        let (lead, checked) = self.lead(range.clone(), want)?;
        for index in range.filter(|index| Some(*index) != checked) {
            self.is(index, lead.ty)?;
        }
        Ok(lead)
    }

    /// [`Site::same`], except that signedness may differ.
    #[inline]
    pub(super) fn alike(&mut self, range: Range<usize>, want: Want) -> Checked<Numeric> {
        let (lead, checked) = self.lead(range.clone(), want)?;
        for index in range.filter(|index| Some(*index) != checked) {
            match self.known_type(index) {
                Some(own) if own.slot() == lead.ty => {}
                None if self.is_hole(index) => self.wish(index, Wish::Is(lead.ty)),
                _ => self.fits(index, lead.any_sign())?,
            }
        }
        Ok(lead)
    }

    /// Checks that some operands have one type of any kind.
    pub(super) fn identical(&mut self, range: Range<usize>) -> Checked<TypeView<'m>> {
        let ty = match (self.first_typed(range.clone()), self.given) {
            (None, Some(given)) => given,
            (index, _) => self.ty(index.unwrap_or(range.start))?,
        };
        range.into_iter().try_for_each(|index| self.is(index, ty.slot()))?;
        Ok(ty)
    }

    /// Where an operand points, and at what unless it is untyped.
    #[inline(always)]
    pub(super) fn pointer(&self, index: usize) -> Checked<(StorageClass, Option<TypeView<'m>>)> {
        let found = self.known_type(index).and_then(|ty| Some((ty.storage_class()?, ty.pointee())));
        found.map_or_else(|| self.mismatch(index, "a pointer"), Ok)
    }

    /// Checks that an operand points at something that fits a pattern.
    pub(super) fn points_at(&self, index: usize, want: Want) -> Checked {
        match self.pointer(index)?.1 {
            Some(pointee) if !want.admits(Numeric::of(pointee)) => {
                self.mismatch(index, format_args!("a pointer to {}", want.describe(self.module)))
            }
            _ => Ok(()),
        }
    }

    /// Whether an operand is a constant, a specialisation constant, or about to become one.
    pub(super) fn is_constant(&self, index: usize) -> bool {
        self.arg(index).is_none_or(|view| view.op().is_constant() || view.op().is_spec_constant())
    }

    pub(super) fn must_be_constant(&self, index: usize) -> Checked {
        // A value that is only declared may yet turn out to be one.
        match self.is_constant(index) || self.arg(index).is_some_and(|arg| !arg.is_defined()) {
            true => Ok(()),
            false => wrong(format_args!("{} must be a constant", self.name(index))),
        }
    }

    /// The value of an integer operand, if it is a plain constant.
    #[inline]
    pub(super) fn constant(&self, index: usize) -> Option<u64> {
        match self.arg(index) {
            Some(view) => view.constant_bits(),
            None => self.is_hole(index).then(|| self.words[index].into()),
        }
    }
}

//! Reading one instruction.

use super::handles::{BlockView, FunctionView, TypeView, View};
use crate::binary::{Definitions, Import, classify, string_bytes};
use crate::error::{Error, ErrorKind, ErrorSite, Result};
use crate::grammar::{ExtInstSet, OperandKind, SetFamily, Tag};
use crate::handle::Inst;
use crate::ir::storage::{Flags, Module, Operand, Slot};
use crate::spv::{DebugOp, Enumerant, GlslOp, Op, OpenClOp};
use std::fmt;
use std::ops::Range;

/// Kept apart, so that the accessors stay small enough to be inlined.
#[inline(never)]
fn nth_wide_operand(tags: &[Tag], operands: Range<usize>, index: usize) -> Option<usize> {
    operands.filter(|at| tags[*at] != Tag::More).nth(index)
}

impl<'m> View<'m> {
    /// The handle, which outlives the borrow of the module.
    #[inline(always)]
    pub fn inst(self) -> Inst {
        Inst::new(self.slot(), self.node.stamp)
    }

    #[inline(always)]
    pub(crate) fn slot(self) -> Slot {
        self.module.store.slot_of(self.node)
    }

    /// [`Inst::index`] of the handle.
    #[inline]
    pub fn index(self) -> usize {
        self.slot() as usize
    }

    /// The module that it is in.
    #[inline]
    pub fn module(self) -> &'m Module {
        self.module
    }

    /// The opcode.
    #[inline]
    pub fn op(self) -> Op {
        self.node.op
    }

    /// The result id.
    #[inline]
    pub fn id(self) -> Option<u32> {
        Some(self.module.store.ids[self.index()]).filter(|id| *id != 0)
    }

    /// The result type.
    #[inline(always)]
    pub fn ty(self) -> Option<TypeView<'m>> {
        let word = || self.module.store.words[self.node.start as usize + 1];
        self.node.has_type().then(|| TypeView(self.module.at(word())))
    }

    /// The offset of its first word in the binary that it was read from.
    pub fn word_offset(self) -> Option<usize> {
        Some(self.module.store.offset(self.slot()) as usize).filter(|offset| *offset != 0)
    }

    /// Whether some of its words are not understood, and so may hide ids.
    #[inline]
    pub fn is_opaque(self) -> bool {
        self.node.flags.intersects(Flags::OPAQUE)
    }

    /// False for what was declared and still waits for its definition or its place.
    pub fn is_defined(self) -> bool {
        !self.node.flags.intersects(Flags::UNDEFINED)
    }

    /// The instruction as a type, if it declares one.
    #[inline]
    pub fn as_type(self) -> Option<TypeView<'m>> {
        self.op().is_type().then_some(TypeView(self))
    }

    /// The instruction as a block, if it is an `OpLabel`.
    #[inline]
    pub fn as_block(self) -> Option<BlockView<'m>> {
        (self.op() == Op::Label).then_some(BlockView(self))
    }

    /// The instruction as a function, if it is an `OpFunction`.
    #[inline]
    pub fn as_function(self) -> Option<FunctionView<'m>> {
        (self.op() == Op::Function).then_some(FunctionView(self))
    }

    /// The words of the operands, in which ids are slots, and their tags.
    #[inline]
    pub(crate) fn raw_operands(self) -> (&'m [u32], &'m [Tag]) {
        let store = &self.module.store;
        (&store.words[self.node.operands()], &store.tags[self.node.operands()])
    }

    /// All of its words, in which ids are slots, and their tags.
    #[inline]
    pub(crate) fn raw(self) -> (&'m [u32], &'m [Tag]) {
        let store = &self.module.store;
        (&store.words[self.node.words()], &store.tags[self.node.words()])
    }

    /// Where operand `index` starts in the pool.
    #[inline(always)]
    pub(crate) fn operand_start(self, index: usize) -> Option<usize> {
        let mut operands = self.node.operands();
        match self.node.flags.intersects(Flags::WIDE) {
            false => operands.nth(index),
            true => nth_wide_operand(&self.module.store.tags, operands, index),
        }
    }

    /// The words of the operand that starts at `start` in the pool.
    #[inline]
    fn operand_range(self, start: usize) -> Range<usize> {
        if !self.node.flags.intersects(Flags::WIDE) {
            return start..start + 1;
        }
        let rest = &self.module.store.tags[start + 1..self.node.words().end];
        start..start + 1 + rest.iter().take_while(|tag| **tag == Tag::More).count()
    }

    #[inline]
    fn tagged_operand(self, index: usize) -> Option<(Tag, &'m [u32])> {
        let (store, start) = (&self.module.store, self.operand_start(index)?);
        Some((store.tags[start], &store.words[self.operand_range(start)]))
    }

    /// How many operands it has.
    #[inline]
    pub fn operand_count(self) -> usize {
        match self.node.flags.intersects(Flags::WIDE) {
            false => self.node.operands().len(),
            true => self.raw_operands().1.iter().filter(|tag| **tag != Tag::More).count(),
        }
    }

    /// One operand.
    #[inline]
    pub fn operand(self, index: usize) -> Option<Operand> {
        self.tagged_operand(index).map(|(tag, words)| Operand::decode(self.module, tag, words))
    }

    /// All operands.
    #[inline]
    pub fn operands(self) -> impl Iterator<Item = Operand> + Clone + use<'m> {
        let store = &self.module.store;
        self.node.operands().filter(|at| store.tags[*at] != Tag::More).map(move |at| {
            Operand::decode(self.module, store.tags[at], &store.words[self.operand_range(at)])
        })
    }

    /// Whether its operands are those of another instruction of the module.
    #[inline]
    pub fn has_operands_of(self, other: View<'_>) -> bool {
        self.raw_operands() == other.raw_operands()
    }

    /// Hashes its operands, in keeping with [`View::has_operands_of`].
    #[inline]
    pub fn hash_operands(self, state: &mut impl std::hash::Hasher) {
        self.raw_operands().0.iter().for_each(|word| state.write_u32(*word));
    }

    /// The grammar's kind for each of [`View::operands`]; `None` where it has none.
    pub fn operand_kinds(self) -> Vec<Option<&'static OperandKind>> {
        let (head, mut kinds) = (usize::from(self.node.head), Vec::new());
        // After an edit that broke the grammar, the kinds up to the fault are still true.
        let _ = self.classify(|kind, words| kinds.extend((words.start >= head).then_some(kind)));
        kinds.resize(self.operand_count(), None);
        kinds
    }

    /// Visits each operand's kind and its range within [`View::raw`], or says why they do not
    /// fit the grammar.
    pub(crate) fn classify(
        self,
        mut visit: impl FnMut(Option<&'static OperandKind>, Range<usize>),
    ) -> Result<(), String> {
        classify(self.raw().0, self.module, |piece| visit(piece.kind, piece.words))
    }

    /// The instruction that operand `index` names.
    #[inline(always)]
    pub fn arg(self, index: usize) -> Option<View<'m>> {
        let (store, at) = (&self.module.store, self.operand_start(index)?);
        store.tags[at].is_id().then(|| self.module.at(store.words[at]))
    }

    /// The instructions that its operands name. It skips literals, which [`View::arg`] counts.
    #[inline]
    pub fn args(self) -> impl DoubleEndedIterator<Item = View<'m>> + Clone + use<'m> {
        let (words, tags) = self.raw_operands();
        words.iter().zip(tags).filter(|(_, tag)| tag.is_id()).map(|(slot, _)| self.module.at(*slot))
    }

    /// The instructions that its operands name, if it is an `op` with exactly `N` of them.
    ///
    /// ```
    /// # fn halves(view: spvgen::View) -> Option<spvgen::Inst> {
    /// let [dividend, divisor] = view.args_of(spvgen::Op::FDiv)?;
    /// # Some(divisor) }
    /// ```
    #[inline]
    pub fn args_of<const N: usize>(self, op: Op) -> Option<[Inst; N]> {
        self.views_of(op).map(|views: [View; N]| views.map(View::inst))
    }

    /// [`View::args_of`] as views, for matching further down.
    #[inline(always)]
    pub fn views_of<const N: usize>(self, op: Op) -> Option<[View<'m>; N]> {
        self.exactly((self.op() == op).then(|| self.args())?)
    }

    #[inline(always)]
    fn exactly<const N: usize>(self, mut args: impl Iterator<Item = Self>) -> Option<[Self; N]> {
        let mut views = [self; N];
        for view in &mut views {
            *view = args.next()?;
        }
        args.next().is_none().then_some(views)
    }

    /// Operand `index` as a one-word literal.
    #[inline(always)]
    pub fn literal(self, index: usize) -> Option<u32> {
        let (store, at) = (&self.module.store, self.operand_start(index)?);
        let goes_on = self.node.flags.intersects(Flags::WIDE)
            && at + 1 < self.node.words().end
            && store.tags[at + 1] == Tag::More;
        (store.tags[at] == Tag::Literal && !goes_on).then(|| store.words[at])
    }

    /// Operand `index` as a literal of one or two words.
    #[inline]
    pub fn literal64(self, index: usize) -> Option<u64> {
        match self.tagged_operand(index)? {
            (Tag::Literal, [word]) => Some(u64::from(*word)),
            (Tag::Literal, [low, high]) => Some(u64::from(*high) << 32 | u64::from(*low)),
            _ => None,
        }
    }

    /// The first word of each literal operand, such as the indices of `OpCompositeExtract`.
    #[inline]
    pub fn literals(self) -> impl DoubleEndedIterator<Item = u32> + Clone + use<'m> {
        let (words, tags) = self.raw_operands();
        words.iter().zip(tags).filter(|(_, tag)| **tag == Tag::Literal).map(|(word, _)| *word)
    }

    /// Operand `index` as an enumerant or mask.
    #[inline(always)]
    pub fn enumerant<E: Enumerant>(self, index: usize) -> Option<E> {
        self.literal(index).map(E::from_word)
    }

    /// Operand `index` as text, with U+FFFD for bytes that are not UTF-8.
    pub fn string(self, index: usize) -> Option<String> {
        let bytes: Vec<u8> = self.string_bytes(index)?.collect();
        Some(String::from_utf8_lossy(&bytes).into_owned())
    }

    /// Whether operand `index` is exactly this string.
    pub(crate) fn string_is(self, index: usize, text: &str) -> bool {
        self.string_bytes(index).is_some_and(|bytes| bytes.eq(text.bytes()))
    }

    pub(crate) fn string_bytes(self, index: usize) -> Option<impl Iterator<Item = u8> + use<'m>> {
        let (tag, words) = self.tagged_operand(index)?;
        (tag == Tag::String).then(|| string_bytes(words))
    }

    /// What an `OpExtInstImport` imports, or what an extended instruction's set does.
    #[inline]
    pub(crate) fn import(self) -> Option<Import> {
        let set = if self.op().is_ext_inst() { self.arg(0)? } else { self };
        (set.op() == Op::ExtInstImport).then(|| self.module.imports[set.node.link as usize])
    }

    /// The grammar of an import, or of an extended instruction's set, if it is known.
    pub fn ext_inst_set(self) -> Option<&'static ExtInstSet> {
        self.import()?.grammar
    }

    #[inline(always)]
    fn ext_number(self, is_family: impl FnOnce(SetFamily) -> bool) -> Option<u32> {
        (self.op().is_ext_inst() && is_family(self.import()?.family)).then(|| self.literal(1))?
    }

    /// Which `GLSL.std.450` instruction it is. Its arguments start at operand 2.
    #[inline]
    pub fn glsl_op(self) -> Option<GlslOp> {
        self.ext_number(|family| family == SetFamily::Glsl).map(GlslOp)
    }

    /// Its arguments, if it is this `GLSL.std.450` instruction and has exactly `N` of them.
    ///
    /// ```
    /// # fn squared(view: spvgen::View) -> Option<spvgen::Inst> {
    /// let [base, exponent] = view.glsl_args_of(spvgen::spv::GlslOp::Pow)?;
    /// view.module().view(exponent).equals_float(2.0).then_some(base)
    /// # }
    /// ```
    pub fn glsl_args_of<const N: usize>(self, op: GlslOp) -> Option<[Inst; N]> {
        let args = (self.glsl_op() == Some(op)).then(|| self.args().skip(1))?;
        self.exactly(args).map(|views: [View; N]| views.map(View::inst))
    }

    /// Which `OpenCL.std` instruction it is. Its arguments start at operand 2.
    #[inline]
    pub fn opencl_op(self) -> Option<OpenClOp> {
        self.ext_number(|family| family == SetFamily::OpenCl).map(OpenClOp)
    }

    /// Which instruction of a debug information set it is. The three sets share their numbers.
    #[inline]
    pub fn debug_op(self) -> Option<DebugOp> {
        self.ext_number(SetFamily::is_debug_info).map(DebugOp)
    }

    /// Whether it imports a `NonSemantic.*` set, or is an instruction of one.
    #[inline]
    pub fn is_non_semantic(self) -> bool {
        self.import().is_some_and(|import| import.family.is_non_semantic())
    }

    /// Fails with [`View::error`].
    #[cold]
    pub fn refuse<T>(self, kind: ErrorKind, cause: impl fmt::Display) -> Result<T, Error> {
        Err(self.error(kind, cause))
    }

    /// An error at this instruction, whose text shows it and, if known, its source line and word.
    #[cold]
    pub fn error(self, kind: ErrorKind, cause: impl fmt::Display) -> Error {
        const LONGEST: usize = 200;
        let mut text = self.to_string();
        if let Some((cut, _)) = text.char_indices().nth(LONGEST) {
            text.replace_range(cut.., " ...");
        }
        let line =
            self.source_location().map(|location| format!("{location}: ")).unwrap_or_default();
        let word = self.word_offset().map(|word| format!("word {word}: ")).unwrap_or_default();
        Error::new(kind, format!("{line}{word}`{}`: {cause}", text.trim()))
            .at(ErrorSite::Inst(self.inst()))
    }
}

/// In the pool, an id is a slot. After a careless edit the word may be any literal instead.
impl Definitions for Module {
    fn import(&self, set: u32) -> Result<Import, String> {
        self.checked(set).and_then(View::import).ok_or_else(|| "its set is not an import".into())
    }

    fn selector_words(&self, selector: u32) -> Result<Option<usize>, String> {
        let ty = self.checked(selector).and_then(View::ty).filter(|ty| ty.op() == Op::TypeInt);
        let width = ty.and_then(|ty| ty.literal(0)).ok_or("its selector is not an integer")?;
        Ok(Some(width.div_ceil(32).max(1) as usize))
    }
}

impl Module {
    fn checked(&self, slot: Slot) -> Option<View<'_>> {
        self.store.ids.get(slot as usize).filter(|id| **id != 0).map(|_| self.at(slot))
    }
}

impl Operand {
    /// The operand that `words` encode, given the tag of the first.
    #[inline]
    pub(crate) fn decode(module: &Module, tag: Tag, words: &[u32]) -> Operand {
        match (tag, words) {
            (Tag::String, _) => Operand::String(string_bytes(words).collect()),
            (Tag::Opaque, [word]) => Operand::Opaque(*word),
            (_, [slot]) if tag.is_id() => Operand::Id(module.handle(*slot)),
            (_, [word]) => Operand::Literal(*word),
            (_, [low, high]) => Operand::Literal64(u64::from(*high) << 32 | u64::from(*low)),
            _ => Operand::LongLiteral(words.to_vec()),
        }
    }

    /// All the operands that some tagged words encode.
    pub(crate) fn decode_all(module: &Module, words: &[u32], tags: &[Tag]) -> Vec<Operand> {
        let decode = |at: usize| {
            let more = tags[at + 1..].iter().take_while(|tag| **tag == Tag::More).count();
            Operand::decode(module, tags[at], &words[at..=at + more])
        };
        (0..words.len()).filter(|at| tags[*at] != Tag::More).map(decode).collect()
    }
}

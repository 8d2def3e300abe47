//! Functions, blocks and instructions as assembly text.

use super::handles::{BlockView, FunctionView, TypeView, View};
use crate::ir::storage::Module;
use crate::spv::{Decoration, Op};
use crate::text::Disassembler;
use rustc_hash::FxHashSet;
use std::fmt;

/// How many levels of a nested type go into its name. It bounds the cost of each operand.
const NAMING_DEPTH: u32 = 6;
/// No name depends on more of an instruction than this, except through a string.
const NAMING_WORDS: usize = 5;

/// One line without a line break, such as `%sum = OpFAdd %float %x %float_1`. It costs time in
/// proportion to the instruction, so a name is unique within the line but not within the module.
impl fmt::Display for View<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&excerpt(self.module, std::iter::once(*self), false))
    }
}

/// The instruction that declares the type.
impl fmt::Display for TypeView<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(&self.0, f)
    }
}

/// The label and the instructions, without line and scope markers or a last line break.
impl fmt::Display for BlockView<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&excerpt(self.module, std::iter::once(self.0).chain(self.insts()), true))
    }
}

/// The whole function, without line and scope markers or a last line break.
impl fmt::Display for FunctionView<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&excerpt(self.module, self.insts(), true))
    }
}

impl fmt::Debug for Module {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Module")
            .field("version", &self.version())
            .field("bound", &self.bound())
            .finish_non_exhaustive()
    }
}

impl Module {
    pub(crate) fn disassembler(&self) -> Disassembler {
        self.grammars.iter().copied().rfold(Disassembler::new(), Disassembler::grammar)
    }
}

/// Prints some instructions, with names drawn only from what they refer to.
pub(crate) fn excerpt<'m>(
    module: &Module,
    views: impl Iterator<Item = View<'m>> + Clone,
    is_listing: bool,
) -> String {
    let mut context = Context::default();
    for view in views.clone() {
        let mentioned = view.ty().map(|ty| ty.0).into_iter().chain(view.args()).chain([view]);
        mentioned.for_each(|view| context.add(view, NAMING_DEPTH));
    }
    let disassembler = module.disassembler().indent(is_listing).escape_controls(true);
    let mut printer = disassembler.excerpt();
    context.names.iter().chain(&context.definitions).for_each(|words| printer.learn(words));
    for view in views {
        let comment = if is_listing && !view.is_defined() { " ; only declared" } else { "" };
        printer.any_line(&view.to_words(), comment);
    }
    let mut text = printer.into_text();
    text.pop();
    text
}

/// The instructions that decide how some others are spelt.
#[derive(Default)]
struct Context {
    seen: FxHashSet<usize>,
    names: Vec<Vec<u32>>,
    /// Each after those that its name is made from.
    definitions: Vec<Vec<u32>>,
}

impl Context {
    fn add(&mut self, view: View, depth: u32) {
        if view.id().is_none() || !self.seen.insert(view.index()) {
            return;
        }
        let name = view.annotation_uses().map(|found| found.user()).find(|u| u.op() == Op::Name);
        let name = name.or_else(|| Some(view.decoration(Decoration::BuiltIn)?.source()));
        self.names.extend(name.map(View::to_words));

        if let Some(depth) = depth.checked_sub(1) {
            let part_count = if view.op().is_type() && view.op() != Op::TypeStruct { 2 } else { 0 };
            let parts = (0..part_count).filter_map(|index| view.arg(index));
            parts.chain(view.ty().map(|ty| ty.0)).for_each(|part| self.add(part, depth));
        }
        let has_string = matches!(view.op(), Op::ExtInstImport | Op::TypeOpaque);
        let count = if has_string { usize::MAX } else { NAMING_WORDS };
        self.definitions.push(view.binary_words().take(count).collect());
    }
}

impl View<'_> {
    /// Its binary form, with the ids that the module now has.
    pub fn to_words(self) -> Vec<u32> {
        self.binary_words().collect()
    }

    fn binary_words(self) -> impl Iterator<Item = u32> {
        let ((words, tags), ids) = (self.raw(), &self.module.store.ids);
        words
            .iter()
            .zip(tags)
            .map(|(word, tag)| if tag.is_id() { ids[*word as usize] } else { *word })
    }
}

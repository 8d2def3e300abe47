//! Copying functions, globals, types and constants from one module to another.

use crate::error::{ErrorKind, Result};
use crate::ir::{Function, FunctionView, Handle, Inst, Module, PENDING, Position, SideTable, View};
use crate::semantics::{Strictness, match_types};
use crate::spv::Op;
use lookalikes::Lookalikes;
use rustc_hash::{FxHashMap, FxHashSet};

mod bodies;
mod globals;
mod lookalikes;
mod requirements;

/// Copies parts of one module into another, each with all that it depends on.
///
/// Names, decorations, source positions, debug information, extended instruction sets and the
/// capabilities that are needed come along. Nothing arrives twice, and the destination's equal
/// types, constants and built-in variables are reused. A copy is not exported, even if the
/// original is.
///
/// An importer serves one destination. It only reads its source, so each thread can have one of
/// its own on a shared module.
///
/// ```
/// use spvgen::Module;
/// use spvgen::transform::Importer;
///
/// let library = Module::from_text(
///     r#"OpName %twice "twice"
///        %float = OpTypeFloat 32
///        %signature = OpTypeFunction %float %float
///        %twice = OpFunction %float None %signature
///        %x = OpFunctionParameter %float
///        %start = OpLabel
///        %sum = OpFAdd %float %x %x
///        OpReturnValue %sum
///        OpFunctionEnd"#,
/// )?;
/// let twice = library.functions().next().unwrap().handle();
///
/// let mut module = Module::default();
/// let float = module.float_type(32)?;
/// let mut importer = Importer::new(&library);
/// let copy = importer.import(&mut module, twice)?;
/// assert_eq!(module.view(copy).return_type().handle(), float);
/// assert_eq!(importer.import(&mut module, twice)?, copy);
/// # Ok::<(), spvgen::Error>(())
/// ```
pub struct Importer<'s> {
    source: &'s Module,
    /// What stands for each instruction of the source. An entry that was erased since is void.
    copies: SideTable<Inst>,
    /// Bindings that wait for the destination, in which their types are checked.
    unchecked: Vec<(Inst, Inst)>,
    lookalikes: Lookalikes,
    /// The copies of the labels and values of the function in hand.
    locals: SideTable<Inst>,
    /// Whether exports, the workgroup size and all capabilities come along, as in linking.
    is_verbatim: bool,
}

/// Gives the destination's own value for one of the source, or `None` to have it copied.
type Resolver<'a, 's> = &'a mut dyn FnMut(&mut Module, View<'s>) -> Result<Option<Inst>>;

/// One call of an [`Importer`].
struct Run<'a, 's> {
    importer: &'a mut Importer<'s>,
    dest: &'a mut Module,
    resolve: Resolver<'a, 's>,
    /// The globals that wait for their operands to be copied.
    open: FxHashSet<usize>,
    /// The globals whose copies are declared and not yet defined.
    promised: FxHashSet<usize>,
    /// Globals that are to be copied, though nothing waits for them.
    later: Vec<View<'s>>,
    /// The functions that were added, with their originals. Bodies are copied in this order.
    functions: Vec<(FunctionView<'s>, Function)>,
    /// Globals that wait for their source positions, with their originals.
    unplaced: Vec<(View<'s>, Inst)>,
    positions: FxHashMap<Position, Position>,
    has_imports: bool,
}

impl<'s> Importer<'s> {
    /// An importer that has copied nothing.
    pub fn new(source: &'s Module) -> Importer<'s> {
        Importer {
            source,
            copies: SideTable::new(),
            unchecked: Vec::new(),
            lookalikes: Lookalikes::default(),
            locals: SideTable::new(),
            is_verbatim: false,
        }
    }

    /// An importer that leaves nothing behind.
    pub(crate) fn verbatim(source: &'s Module) -> Importer<'s> {
        Importer { is_verbatim: true, ..Importer::new(source) }
    }

    /// Turns to another source for the same destination.
    pub(crate) fn switch_to(&mut self, source: &'s Module) {
        self.source = source;
        self.copies.clear();
    }

    /// The module that it copies from.
    pub fn source(&self) -> &'s Module {
        self.source
    }

    /// Lets the destination's `own` stand for the source's `original` in what is copied from now on.
    ///
    /// The next import checks that two values have types of the same structure, and takes the
    /// one type for the other from then on. Two types are bound without a check.
    pub fn bind(&mut self, original: impl Into<Inst>, own: impl Into<Inst>) {
        self.unchecked.push((original.into(), own.into()));
    }

    /// What a function, global, type or constant of the source was copied as or is bound to.
    pub fn get<H: Handle>(&self, original: H) -> Option<H> {
        let original = original.into();
        let bound = self.unchecked.iter().rfind(|(bound, _)| *bound == original);
        bound.map(|(_, own)| own).or(self.copies.get(original)).map(|own| H::from_inst(*own))
    }

    /// Copies a function, global, type or constant into `dest`, unless it is there already.
    ///
    /// After an error, nothing of this call is left in `dest`.
    pub fn import<H: Handle>(&mut self, dest: &mut Module, original: H) -> Result<H> {
        self.import_with(dest, original, |_, _| Ok(None))
    }

    /// [`Importer::import`], which asks `resolve` before it copies a function, global, type or
    /// constant. An answer is taken as by [`Importer::bind`]; `None` has the original copied.
    pub fn import_with<H: Handle>(
        &mut self,
        dest: &mut Module,
        original: H,
        mut resolve: impl FnMut(&mut Module, View<'s>) -> Result<Option<Inst>>,
    ) -> Result<H> {
        let original = self.source.try_view(original.into())?;
        let copies = self.run(dest, &[original], &mut resolve)?;
        Ok(H::from_inst(copies[0]))
    }

    /// Copies instructions outside functions, such as entry points, and whole functions.
    pub(crate) fn import_all(&mut self, dest: &mut Module, roots: &[View<'s>]) -> Result<()> {
        self.run(dest, roots, &mut |_, _| Ok(None)).map(drop)
    }

    fn run(
        &mut self,
        dest: &mut Module,
        roots: &[View<'s>],
        resolve: Resolver<'_, 's>,
    ) -> Result<Vec<Inst>> {
        let (first_id, revision) = (dest.bound(), dest.revision);
        self.lookalikes.forget_unless(revision);
        let mut run = Run {
            importer: self,
            dest,
            resolve,
            open: FxHashSet::default(),
            promised: FxHashSet::default(),
            later: Vec::new(),
            functions: Vec::new(),
            unplaced: Vec::new(),
            positions: FxHashMap::default(),
            has_imports: false,
        };
        let copies = run.copy(roots).and_then(|copies| {
            if run.dest.revision != revision {
                run.carry_requirements()?;
            }
            Ok(copies)
        });
        match copies {
            Ok(_) => self.lookalikes.revision = dest.revision,
            Err(_) => erase_from(dest, first_id),
        }
        copies
    }
}

impl std::fmt::Debug for Importer<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Importer").field("copies", &self.copies.len()).finish_non_exhaustive()
    }
}

/// Erases what was made since `first_id` was the bound.
fn erase_from(dest: &mut Module, first_id: u32) {
    let is_new = |view: View| view.id() >= Some(first_id);
    let is_made = |view: &View| is_new(*view) || (view.id().is_none() && view.args().any(is_new));
    let outermost = dest.between(0, PENDING + 1).filter(|view| view.is_outermost());
    let made: Vec<Inst> = outermost.filter(is_made).map(View::inst).collect();
    // This is refused only if the resolver made older code use one of them, so they must stay.
    let _ = dest.erase_all(&made);
}

impl<'s> Run<'_, 's> {
    fn copy(&mut self, roots: &[View<'s>]) -> Result<Vec<Inst>> {
        self.check_bindings()?;
        let copies = roots.iter().map(|root| self.global(*root)).collect::<Result<_>>()?;
        let mut next = 0;
        loop {
            if let Some(view) = self.later.pop() {
                self.global(view)?;
            } else if let Some((view, copy)) = self.unplaced.pop() {
                self.copy_position(view, copy)?;
            } else if let Some(&(function, copy)) = self.functions.get(next) {
                self.copy_body(function, copy)?;
                next += 1;
            } else {
                return Ok(copies);
            }
        }
    }

    /// A binding that is refused is dropped, and those after it still wait.
    fn check_bindings(&mut self) -> Result<()> {
        let mut waiting = std::mem::take(&mut self.importer.unchecked).into_iter();
        let source = self.importer.source;
        let outcome =
            waiting.try_for_each(|(original, own)| self.adopt(source.try_view(original)?, own));
        self.importer.unchecked.extend(waiting);
        outcome
    }

    /// What stands for `view` in the destination, even if it is only promised.
    #[inline]
    fn counterpart(&self, view: View<'s>) -> Option<Inst> {
        self.importer.copies.get(view).copied().filter(|copy| self.dest.contains(*copy))
    }

    /// Takes the destination's `own` for `view`, and its type for that of `view`.
    fn adopt(&mut self, view: View<'s>, own: Inst) -> Result<()> {
        let theirs = self.dest.try_view(own)?;
        let refuse = |why: String| {
            view.error(ErrorKind::Type, format!("it cannot be bound to `{theirs}`: {why}"))
        };
        let sort = |view: View| {
            let op = view.op();
            (op.is_type(), op == Op::Function, op == Op::Label, view.ty().is_some())
        };
        if sort(view) != sort(theirs) || theirs.id().is_none() {
            return Err(refuse("they are not the same sort of thing".into()));
        }
        let mut pairs = vec![(view.inst(), own)];
        if let (Some(left), Some(right)) = (view.full_type(), theirs.full_type()) {
            let known = |view| self.counterpart(view);
            let matched = match_types(*left, *right, Strictness::Structure, known);
            pairs.extend(matched.map_err(|mismatch| refuse(mismatch.to_string()))?);
        }
        pairs.into_iter().for_each(|(view, own)| _ = self.importer.copies.insert(view, own));
        Ok(())
    }
}

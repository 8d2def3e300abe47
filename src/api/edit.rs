//! Edits of several steps.

use crate::edit;
use crate::edit::Inlining;
use crate::error::Result;
use crate::ir::{Block, BlockPlace, BlockView, Function, Inst, Module, SideTable, Type, View};
use crate::spv::StorageClass;

impl Module {
    /// Replaces `old`, which is known to equal `value`, and erases it. Returns what took its place.
    ///
    /// Unlike [`Module::replace`] it never decorates `value`, which may matter to its other users.
    /// If only `old` is `NonUniform`, a decorated copy of `value` takes its place. A value that is
    /// [bound to its block](View::is_bound_to_block) is made again in the blocks that use it. If
    /// `old` is a copy of `value` that some use needs, it stays for that use.
    pub fn forward_value(&mut self, old: impl Into<Inst>, value: impl Into<Inst>) -> Result<Inst> {
        edit::forward_value(self, old.into(), value.into())
    }

    /// Copies blocks, with their decorations and positions, to `place` in the order given.
    ///
    /// `copies` receives the copy of each label and value, and operands are looked up in it. An
    /// instruction that it already maps is not copied. Returns the new blocks.
    pub fn clone_blocks(
        &mut self,
        blocks: &[Block],
        place: BlockPlace,
        copies: &mut SideTable<Inst>,
    ) -> Result<Vec<Block>> {
        edit::clone_blocks(self, blocks, place, copies)
    }

    /// Adds a copy of a function that has a body, with its name and decorations but no linkage.
    pub fn clone_function(&mut self, function: Function) -> Result<Function> {
        edit::clone_function(self, function)
    }

    /// Appends a parameter. `argument` gives the value for each call, and may add code before it.
    ///
    /// Refuses for an entry point, a linked function, or one that is used other than by calls.
    /// After an error, nothing but what `argument` added has changed.
    pub fn add_parameter(
        &mut self,
        function: Function,
        ty: Type,
        argument: impl FnMut(&mut Module, Inst) -> Result<Inst>,
    ) -> Result<Inst> {
        edit::add_parameter(self, function, ty, argument)
    }

    /// Removes an unused parameter, and its argument from every call.
    pub fn remove_parameter(&mut self, function: Function, index: usize) -> Result<()> {
        edit::remove_parameter(self, function, index)
    }

    /// Adds an empty block that runs exactly when control passes from `from` to `to`.
    ///
    /// It usually branches to `to`. Structured control flow has no room on the edges of a loop's
    /// conditional back-edge block, on a conditional exit from an `if`, or on the edge to a case that
    /// another falls into. There, a copy of the branch chooses the new block, and the original
    /// branch follows it.
    pub fn split_edge(&mut self, from: Block, to: Block) -> Result<Block> {
        edit::split_edge(self, from, to)
    }

    /// Makes `from` branch to `new` instead of `old`, and removes the blocks that are then
    /// unreachable. `values` has one value for each phi of `new`.
    ///
    /// Where control can then reach a use without passing its definition, the use gets a phi that is
    /// undefined on that way, and a pointer or image is computed again. If the merge instructions no
    /// longer fit, the function is [structured](Module::structurize) anew. It refuses, and changes
    /// nothing, if either is impossible.
    ///
    /// A conditional branch whose ways would both lead to `new` becomes a plain one. It takes time
    /// proportional to the function, or to the module if it has to structure it or compute again.
    pub fn redirect_edge(
        &mut self,
        from: Block,
        old: Block,
        new: Block,
        values: &[Inst],
    ) -> Result<()> {
        edit::redirect_edge(self, from, old, new, values)
    }

    /// Replaces a call with a copy of the callee's body. The callee stays as it is.
    ///
    /// Early returns become structured breaks. In a continue construct, an `OpKill` or its kin
    /// becomes a call to a small function that holds it.
    pub fn inline_call(&mut self, call: impl Into<Inst>) -> Result<()> {
        edit::inline_call(self, call.into())
    }

    /// Inlines the calls in `caller` as `decide` says, then those that this brings in, and so on.
    ///
    /// This takes time proportional to the code inlined. A call that cannot be inlined is left, and
    /// `decide` must stop at recursion. Returns whether anything changed.
    pub fn inline_calls(
        &mut self,
        caller: Function,
        decide: impl FnMut(View<'_>) -> Inlining,
    ) -> Result<bool> {
        edit::inline_calls(self, caller, decide)
    }

    /// Erases the blocks that no branch reaches, and the phi entries of edges that are gone.
    ///
    /// A merge block or continue target that a remaining header names is emptied instead. No block
    /// goes if a loop's back edge hangs on an unreachable block in the middle of its continue
    /// construct. Returns whether anything changed.
    pub fn remove_unreachable_blocks(&mut self, function: Function) -> Result<bool> {
        edit::remove_unreachable_blocks(self, function)
    }

    /// Reorders a function's blocks if one comes before its dominator.
    pub fn sort_blocks(&mut self, function: Function) -> Result<()> {
        edit::sort_blocks(self, function)
    }

    /// Moves `first` and all after it to a new block, which the old one branches to.
    ///
    /// A loop header keeps its `OpLoopMerge`; any other merge instruction goes with the terminator.
    /// The entry block keeps its `DebugFunctionDefinition`. A value that is
    /// [bound to its block](View::is_bound_to_block) and parted from a use is made again.
    pub fn split_block(&mut self, first: impl Into<Inst>) -> Result<Block> {
        edit::split_block(self, first.into())
    }

    /// Makes each use of `value` see the latest of `value` and `definitions`, through new phis.
    ///
    /// Where none has run, the use gets an undefined value. With no `definitions`, this mends uses
    /// that `value` no longer dominates after an edit to the flow graph.
    pub fn repair_ssa(&mut self, value: impl Into<Inst>, definitions: &[Inst]) -> Result<()> {
        edit::repair_ssa(self, value.into(), definitions)
    }

    /// Makes `block` always branch to `target`, and removes the blocks that are then unreachable.
    ///
    /// Refuses where the structure needs the other edge: a loop's back edge, or the last way out of
    /// a loop inside a continue construct. It also refuses anywhere in a function that depends on
    /// its dead edges: one with a continue construct that never reaches its back edge, or with a
    /// choice that lacks a merge instruction.
    pub fn fold_branch(&mut self, block: Block, target: Block) -> Result<()> {
        edit::fold_branch(self, block, target)
    }

    /// [`Module::fold_branch`] for every block for which `decide` names a successor, in one sweep.
    ///
    /// A branch that cannot be folded is left. Returns whether anything changed.
    pub fn fold_branches(
        &mut self,
        function: Function,
        decide: impl FnMut(BlockView<'_>) -> Option<Block>,
    ) -> Result<bool> {
        edit::fold_branches(self, function, decide)
    }

    /// Runs the instructions from `first` to `last` of one block only if `condition` holds.
    ///
    /// Later uses of `last` get `fallback`, or else zero, where it did not run; later uses of the
    /// others get an undefined value. Returns the block that now holds them. Before SPIR-V 1.5, the
    /// zero for a buffer device address may add the capability `Int64`.
    ///
    /// Refuses if a value that is used later cannot pass through a phi, as a logical pointer or an
    /// image cannot, or if `condition` or `fallback` is not computed before `first`.
    ///
    /// ```
    /// use spvgen::{Inst, Module};
    ///
    /// /// Makes an integer division by zero give zero.
    /// fn guard_division(module: &mut Module, division: Inst, divisor: Inst) -> spvgen::Result<()> {
    ///     let is_safe = module.before(division).i_not_equal(divisor, 0)?;
    ///     module.guard(division, division, is_safe, None).map(drop)
    /// }
    /// ```
    pub fn guard(
        &mut self,
        first: impl Into<Inst>,
        last: impl Into<Inst>,
        condition: impl Into<Inst>,
        fallback: Option<Inst>,
    ) -> Result<Block> {
        edit::guard(self, first.into(), last.into(), condition.into(), fallback)
    }

    /// Moves a variable to another storage class, with every pointer derived from it: through
    /// access chains, copies, phis, selects, parameters and return values.
    ///
    /// A variable that becomes `Function` moves into the one function that uses it, and one that
    /// stops being so moves to the globals. Decorations are left alone, and [`Module::finalize`]
    /// updates the interfaces. It refuses, and changes nothing, if a derived pointer is stored,
    /// cast, or meets one from another variable.
    ///
    /// ```
    /// use spvgen::spv::StorageClass;
    /// use spvgen::{Module, Op, operands};
    ///
    /// let mut module = Module::default();
    /// let float = module.float_type(32)?;
    /// let pointer = module.pointer_type(StorageClass::Private, float)?;
    /// let total = module.add_global(Op::Variable, Some(pointer), operands![StorageClass::Private])?;
    /// module.change_storage_class(total, StorageClass::Workgroup)?;
    /// let ty = module.view(total).ty().unwrap();
    /// assert_eq!(ty.storage_class(), Some(StorageClass::Workgroup));
    /// # Ok::<(), spvgen::Error>(())
    /// ```
    pub fn change_storage_class(
        &mut self,
        variable: impl Into<Inst>,
        class: StorageClass,
    ) -> Result<()> {
        edit::change_storage_class(self, variable.into(), class)
    }

    /// Makes a variable hold `data`, and gives every pointer derived from it the type that follows.
    ///
    /// This suits a longer array, a struct with more members, another layout, another image format
    /// or another type of element. A loaded image takes its new type along to its users. Other data
    /// is converted where it is loaded or stored: it keeps its bits if its size stays, and otherwise
    /// its value. It refuses, and changes nothing, if an index no longer fits, if data has no such
    /// conversion, or if a user cannot take the new type, as an atomic cannot.
    pub fn change_variable_type(&mut self, variable: impl Into<Inst>, data: Type) -> Result<()> {
        crate::build::change_variable_type(self, variable.into(), data)
    }

    /// Joins `block` with its only successor, if that has no other predecessor and the structure
    /// allows it.
    pub fn merge_with_successor(&mut self, block: Block) -> Result<()> {
        edit::merge_with_successor(self, block)
    }

    /// [`Module::merge_with_successor`] wherever it applies. Returns whether anything changed.
    pub fn merge_blocks(&mut self, function: Function) -> Result<bool> {
        edit::merge_blocks(self, function)
    }

    /// Gives a function with any flow graph, and with missing or partial merge instructions, the
    /// structured control flow that shaders need. Returns whether anything changed.
    ///
    /// No block is copied, and the invocations that come to a block in the same iteration of the
    /// loops around it run it together. Merge instructions that are valid stay, and a function that
    /// is structured already is left as it is. `docs/recompilers.md` has the rules in full.
    ///
    /// Refuses, and changes nothing, if a block has no terminator or branches out of the function,
    /// or if a value would be parted from a use and can neither pass through a phi nor be computed
    /// again.
    pub fn structurize(&mut self, function: Function) -> Result<bool> {
        edit::structurize(self, function)
    }

    /// [`Module::structurize`] on each function, up to the first that it refuses. Returns whether
    /// anything changed.
    pub fn structurize_all(&mut self) -> Result<bool> {
        edit::structurize_all(self)
    }

    /// Rewrites a function so that it returns in one place, outside every construct.
    ///
    /// Refuses if the result, or a value that must be carried past a merge block, cannot pass
    /// through a phi, or if the phis would be many times the size of the function. Returns whether anything changed.
    pub fn merge_returns(&mut self, function: Function) -> Result<bool> {
        edit::merge_returns(self, function)
    }
}

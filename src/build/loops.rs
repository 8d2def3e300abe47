//! Structured loops.

use super::arg::{Arg, Args};
use super::builder::Builder;
use crate::error::Result;
use crate::ir::{Block, BlockPlace, Inst};
use crate::spv::{LoopControl, Op};

/// A loop that has begun. It can be left or continued from any depth of loops and switches.
#[derive(Clone, Copy, Debug)]
pub struct Loop {
    header: Block,
    /// Has no place until the body has ended.
    continuing: Block,
    merge: Block,
}

/// [Variables](Builder::declare) carry values round a loop and out of it.
impl Builder<'_> {
    /// Runs `body` until it breaks.
    pub fn repeat(&self, body: impl FnOnce(&Self, Loop) -> Result<()>) -> Result<()> {
        let open = self.begin_loop()?;
        body(self, open)?;
        self.end_loop(open)
    }

    /// Runs `body` while `condition` holds.
    pub fn while_loop(
        &self,
        condition: impl FnOnce(&Self) -> Result<Inst>,
        body: impl FnOnce(&Self, Loop) -> Result<()>,
    ) -> Result<()> {
        self.repeat(|_, open| {
            self.break_unless(open, condition(self)?)?;
            body(self, open)
        })
    }

    /// Runs `body` with each number from `start` up to, but without, `end`.
    ///
    /// ```
    /// # fn f(b: &spvgen::Builder, values: spvgen::Inst) -> spvgen::Result<spvgen::Inst> {
    /// let sum = b.declare(b.type_of::<f32>())?;
    /// b.set(sum, 0)?;
    /// b.for_range(0, 16, |b, i, _| b.set(sum, b.add(b.get(sum)?, b.load_at(values, i)?)?))?;
    /// b.get(sum)
    /// # }
    /// ```
    pub fn for_range(
        &self,
        start: impl Into<Arg>,
        end: impl Into<Arg>,
        body: impl FnOnce(&Self, Inst, Loop) -> Result<()>,
    ) -> Result<()> {
        let (open, counter) = self.begin_for_range(start, end)?;
        body(self, counter, open)?;
        self.end_for_range(open, counter)
    }

    /// Begins the body of a [`Builder::for_range`], and gives the loop and its counter.
    pub fn begin_for_range(
        &self,
        start: impl Into<Arg>,
        end: impl Into<Arg>,
    ) -> Result<(Loop, Inst)> {
        self.begin_counting(start.into(), end.into())
    }

    /// Ends what [`Builder::begin_for_range`] began, and goes on after it.
    pub fn end_for_range(&self, open: Loop, counter: Inst) -> Result<()> {
        self.begin_continuing(open)?;
        self.add_incoming(counter, self.add(counter, 1)?, open.continuing)?;
        self.end_loop(open)
    }

    fn begin_counting(&self, start: Arg, end: Arg) -> Result<(Loop, Inst)> {
        let is_natural =
            [start, end].iter().all(|bound| bound.inst().is_none() && !bound.is_negative());
        let is_unsigned = is_natural && self.module()?.is_kernel();
        let lead = if start.inst().is_some() { start } else { end };
        let lead = self.module()?.value_from(lead, None, "a bound")?;
        let ty = self.value_type(lead)?;
        let start = self.module()?.value_from(start, Some(ty), "the start")?;
        let (open, before) = self.open_loop()?;
        let body = self.block()?;
        self.label(open.header)?;
        let counter = self.step(Op::Phi, (start, before))?;
        self.label(body)?;
        let goes_on = match is_unsigned {
            true => self.u_less_than(counter, end)?,
            false => self.less_than(counter, end)?,
        };
        self.break_unless(open, goes_on)?;
        Ok((open, counter))
    }

    /// Begins the body of a loop.
    pub fn begin_loop(&self) -> Result<Loop> {
        self.open_loop().map(|(open, _)| open)
    }

    /// Also gives the block that enters the loop.
    fn open_loop(&self) -> Result<(Loop, Block)> {
        let merge = self.open_construct()?;
        let (before, header) = (self.block()?, self.block_before(merge)?);
        let (body, continuing) = (self.block_before(merge)?, self.declare_block()?);
        self.branch(header)?;
        self.label(header)?;
        self.loop_merge(merge, continuing, LoopControl::None, ())?;
        self.branch(body)?;
        self.enter(header, Some(continuing), merge)?;
        self.label(body).map(|()| (Loop { header, continuing, merge }, before))
    }

    /// Gives a loop hints, such as `Unroll`, with any parameters that they take.
    pub fn set_loop_control(
        &self,
        open: Loop,
        control: LoopControl,
        parameters: impl Args,
    ) -> Result<()> {
        let (place, old) =
            (self.place(), self.module()?.try_view(open.header)?.merge_inst().map(Inst::from));
        self.set_place(crate::ir::Place::BeforeExit(open.header))?;
        let result = self.loop_merge(open.merge, open.continuing, control, parameters);
        self.set_place(place).and(result)?;
        self.module()?.erase_all(old.as_slice())
    }

    /// Leaves the loop.
    pub fn break_loop(&self, open: Loop) -> Result<()> {
        self.exit(open.merge)
    }

    /// Skips the rest of the loop's body.
    pub fn continue_loop(&self, open: Loop) -> Result<()> {
        self.exit(open.continuing)
    }

    /// Leaves the loop if `condition` holds.
    pub fn break_if(&self, open: Loop, condition: impl Into<Arg>) -> Result<()> {
        self.exit_if(open.merge, self.condition(condition.into())?, true)
    }

    /// Leaves the loop unless `condition` holds.
    pub fn break_unless(&self, open: Loop, condition: impl Into<Arg>) -> Result<()> {
        self.exit_if(open.merge, self.condition(condition.into())?, false)
    }

    /// Skips the rest of the loop's body if `condition` holds.
    pub fn continue_if(&self, open: Loop, condition: impl Into<Arg>) -> Result<()> {
        self.exit_if(open.continuing, self.condition(condition.into())?, true)
    }

    /// Ends the body, and begins what runs after each round, even one that `continue` cut short.
    pub fn begin_continuing(&self, open: Loop) -> Result<()> {
        if self.module()?.try_view(open.continuing)?.is_defined() {
            return Ok(());
        }
        self.leave_for(open.continuing)?;
        self.module()?.move_block(open.continuing, BlockPlace::Before(open.merge))?;
        self.label(open.continuing)
    }

    /// Ends a loop, and goes on after it.
    pub fn end_loop(&self, open: Loop) -> Result<()> {
        self.begin_continuing(open)?;
        self.branch(open.header)?;
        self.resume_after(open.merge)
    }

    /// Ends a loop that goes round again only if `condition` holds, as `do … while` does.
    pub fn end_loop_while(&self, open: Loop, condition: impl Into<Arg>) -> Result<()> {
        let condition = self.condition(condition.into())?;
        self.begin_continuing(open)?;
        self.branch_conditional(condition, open.header, open.merge, ())?;
        self.resume_after(open.merge)
    }
}

//! Structured `if` and `switch`.

use super::arg::{Arg, Args, Kind, list};
use super::builder::Builder;
use crate::error::{Error, ErrorKind, Result};
use crate::ir::{Block, Inst, Operand};
use crate::spv::{Op, SelectionControl};
use rustc_hash::FxHashSet;
use std::cell::RefCell;

/// An `if` that has begun.
#[derive(Clone, Copy, Debug)]
#[must_use = "end it with `end_if`"]
pub struct If {
    branch: Inst,
    merge: Block,
}

/// A `switch` that has begun.
#[derive(Debug)]
#[must_use = "end it with `end_switch`"]
pub struct Switch {
    branch: Inst,
    selector: Inst,
    merge: Block,
    cases: RefCell<FxHashSet<Operand>>,
}

/// What the arms of [`Builder::if_else`] give: `()`, a value, or an array or `Vec` of values.
pub trait Values: sealed::Sealed {}

mod sealed {
    pub trait Sealed {
        fn values(&mut self) -> &mut [crate::handle::Inst];
    }
}

macro_rules! values {
    ($([$($length:ident)?] $ty:ty => |$own:ident| $values:expr;)*) => {$(
        impl$(<const $length: usize>)? Values for $ty {}

        impl$(<const $length: usize>)? sealed::Sealed for $ty {
            fn values(&mut self) -> &mut [Inst] {
                let $own = self;
                $values
            }
        }
    )*};
}

values! {
    [] () => |_nothing| &mut [];
    [] Inst => |value| std::slice::from_mut(value);
    [] Vec<Inst> => |values| values;
    [N] [Inst; N] => |values| values;
}

/// A construct can begin anywhere in a block, which is then split. An arm may end by itself, with
/// a return or a `break_loop`, say.
impl Builder<'_> {
    /// Runs `body` if `condition` holds.
    pub fn if_then(
        &self,
        condition: impl Into<Arg>,
        body: impl FnOnce(&Self) -> Result<()>,
    ) -> Result<()> {
        let open = self.begin_if(condition)?;
        body(self)?;
        self.end_if(open)
    }

    /// Runs one of two arms, and gives the values of the one that ran.
    ///
    /// ```
    /// # fn f(b: &spvgen::Builder, x: spvgen::Inst) -> spvgen::Result<spvgen::Inst> {
    /// b.if_else(b.less_than(x, 0)?, |b| b.negate(x), |b| b.mul(x, 2))
    /// # }
    /// ```
    pub fn if_else<V: Values>(
        &self,
        condition: impl Into<Arg>,
        then: impl FnOnce(&Self) -> Result<V>,
        otherwise: impl FnOnce(&Self) -> Result<V>,
    ) -> Result<V> {
        let open = self.begin_if(condition)?;
        let mut first = then(self)?;
        let first_end = self.leave_for(open.merge)?;
        self.begin_else(open)?;
        let mut second = otherwise(self)?;
        let second_end = self.leave_for(open.merge)?;
        self.end_if(open)?;
        self.join(first.values(), second.values(), [first_end, second_end])?;
        Ok(first)
    }

    /// Replaces the values of the first arm with those that hold after both.
    fn join(&self, first: &mut [Inst], second: &[Inst], ends: [Option<Block>; 2]) -> Result<()> {
        if first.len() != second.len() {
            let message = format!("the arms give {} and {} values", first.len(), second.len());
            return Err(Error::new(ErrorKind::Type, message));
        }
        for (first, second) in first.iter_mut().zip(second) {
            *first = match ends {
                [Some(left), Some(right)] if first != second => {
                    self.step(Op::Phi, (*first, left, *second, right))?
                }
                [Some(_), _] => *first,
                [None, Some(_)] => *second,
                [None, None] => self.undef(self.value_type(*first)?)?,
            };
        }
        Ok(())
    }

    /// A condition, checked before the flow graph changes.
    pub(super) fn condition(&self, condition: Arg) -> Result<Inst> {
        let mut module = self.module()?;
        let boolean = module.bool_type()?;
        module.value_from(condition, Some(boolean), "the condition")
    }

    /// Begins what runs if `condition` holds. [Variables](Builder::declare) carry values out of it.
    pub fn begin_if(&self, condition: impl Into<Arg>) -> Result<If> {
        let condition = self.condition(condition.into())?;
        let merge = self.open_construct()?;
        let then = self.block_before(merge)?;
        self.selection_merge(merge, SelectionControl::None)?;
        let branch = self.step(Op::BranchConditional, (condition, then, merge))?;
        self.label(then).map(|()| If { branch, merge })
    }

    /// Begins what runs if the condition does not hold.
    pub fn begin_else(&self, open: If) -> Result<()> {
        self.begin_arm(open.branch, 2, open.merge, "the `if` already has an `else`")
    }

    /// Begins the arm that `operand` of a branch is to name instead of the merge block.
    fn begin_arm(&self, branch: Inst, operand: usize, merge: Block, twice: &str) -> Result<()> {
        if self.module()?.try_view(branch)?.operand(operand) != Some(merge.into()) {
            return Err(Error::new(ErrorKind::Edit, twice));
        }
        self.leave_for(merge)?;
        let arm = self.block_before(merge)?;
        self.module()?.set_operand(branch, operand, arm)?;
        self.label(arm)
    }

    /// Ends an `if`, and goes on after it.
    pub fn end_if(&self, open: If) -> Result<()> {
        self.leave_for(open.merge)?;
        self.resume_in(open.merge)
    }

    /// A structured `switch`, whose `cases` calls [`Builder::case`] and [`Builder::default_case`].
    ///
    /// ```
    /// # fn f(b: &spvgen::Builder, kind: spvgen::Inst, out: spvgen::Inst) -> spvgen::Result<()> {
    /// b.switch_on(kind, |b, switch| {
    ///     b.case(switch, [1, 2], |b| b.store(out, 0.5))?;
    ///     b.default_case(switch, |b| b.store(out, 1.0))
    /// })
    /// # }
    /// ```
    pub fn switch_on(
        &self,
        selector: impl Into<Inst>,
        cases: impl FnOnce(&Self, &Switch) -> Result<()>,
    ) -> Result<()> {
        let selector = selector.into();
        let open = self.begin_switch(selector)?;
        cases(self, &open)?;
        self.end_switch(open)
    }

    /// Runs `body` for these values of the selector. It does not fall through.
    pub fn case(
        &self,
        open: &Switch,
        values: impl Args,
        body: impl FnOnce(&Self) -> Result<()>,
    ) -> Result<()> {
        self.begin_case(open, values)?;
        body(self)
    }

    /// Runs `body` if no case does.
    pub fn default_case(
        &self,
        open: &Switch,
        body: impl FnOnce(&Self) -> Result<()>,
    ) -> Result<()> {
        self.begin_default_case(open)?;
        body(self)
    }

    /// Begins a `switch`. A case must begin before anything else is built.
    pub fn begin_switch(&self, selector: impl Into<Inst>) -> Result<Switch> {
        let selector = selector.into();
        let (ty, module) = (self.value_type(selector)?, self.module()?);
        if module.view(ty).op() != Op::TypeInt {
            let message =
                format!("the selector is {}, but must be an integer", module.view(ty).describe());
            return Err(Error::new(ErrorKind::Type, message));
        }
        drop(module);
        let merge = self.open_construct()?;
        self.selection_merge(merge, SelectionControl::None)?;
        let branch = self.step(Op::Switch, (selector, merge))?;
        self.enter(self.block()?, None, merge)?;
        Ok(Switch { branch, selector, merge, cases: RefCell::default() })
    }

    /// Ends any case before, and begins one for these values of the selector.
    pub fn begin_case(&self, open: &Switch, values: impl Args) -> Result<()> {
        let refuse = |message: String| Err(Error::new(ErrorKind::Type, message));
        let mut literals = Vec::new();
        for value in list(values).iter() {
            let Kind::Number(number) = value.0 else {
                return refuse("a case must be a number".into());
            };
            let literal =
                super::constants::case_literal(self.module()?.try_view(open.selector)?, number)?;
            if !open.cases.borrow_mut().insert(literal.clone()) {
                return refuse(format!("the switch already has the case {number}"));
            }
            literals.push(literal);
        }
        if literals.is_empty() {
            return refuse("a case needs a value".into());
        }
        self.leave_for(open.merge)?;
        let arm = self.block_before(open.merge)?;
        let pairs: Vec<Operand> =
            literals.into_iter().flat_map(|literal| [literal, arm.into()]).collect();
        self.module()?.push_operands(open.branch, &pairs)?;
        self.label(arm)
    }

    /// Ends any case before, and begins what runs if no case does.
    pub fn begin_default_case(&self, open: &Switch) -> Result<()> {
        self.begin_arm(open.branch, 1, open.merge, "the switch already has a default case")
    }

    /// Leaves a `switch` early, from any depth of loops and switches.
    pub fn break_switch(&self, open: &Switch) -> Result<()> {
        self.exit(open.merge)
    }

    /// Ends a `switch`, and goes on after it.
    pub fn end_switch(&self, open: Switch) -> Result<()> {
        self.leave_for(open.merge)?;
        self.resume_after(open.merge)
    }
}

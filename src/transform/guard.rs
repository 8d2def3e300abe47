//! Wrapping instructions in a condition.

use super::zero::zero_parts;
use crate::error::{ErrorKind, Result};
use crate::handle::{Block, Inst, Type};
use crate::ir::{Module, Place, TypeView, View};
use crate::operands;
use crate::spv::{DebugOp, Op};
use rustc_hash::FxHashSet;

#[derive(Clone, Copy)]
struct Diamond {
    header: Block,
    guarded: Block,
    merge: Block,
}

/// What stands for a value that was not computed.
enum Otherwise {
    Value(Inst),
    Zero,
    Undefined,
}

/// For an 8- or 16-bit type that is only for storage, the conversion that gets it through a phi.
fn widening(ty: TypeView<'_>) -> Option<Op> {
    match ty.scalar().op() {
        _ if ty.op() == Op::TypeMatrix || ty.allows_phi() => None,
        Op::TypeInt => Some(Op::SConvert),
        Op::TypeFloat => Some(Op::FConvert),
        _ => None,
    }
}

impl Module {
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
        let (first, last, condition) = (first.into(), last.into(), condition.into());
        let (escaping, after) = self.check_guard(first, last, condition, fallback)?;
        let header = self.check_splittable(first)?.handle();
        let header = match self.view(header).merge_inst().map(View::op) {
            Some(Op::LoopMerge) => self.split_only(first)?,
            _ => header,
        };
        let guarded = self.split_only(first)?;
        // Splitting a loop header takes its merge instruction away from behind `last`.
        let after = self.view(last).next().map_or(after, View::inst);
        let merge = self.split_only(after)?;
        let branch = self.edge(header, guarded)?.1;
        self.redefine(branch, Op::BranchConditional, None, operands![condition, guarded, merge])?;
        if self.is_structured() {
            self.add_selection_merge(header, merge)?;
        }
        let diamond = Diamond { header, guarded, merge };
        for value in escaping {
            let otherwise = match fallback {
                _ if value != last => Otherwise::Undefined,
                Some(fallback) => Otherwise::Value(fallback),
                None => Otherwise::Zero,
            };
            self.carry_out(value, otherwise, diamond)?;
        }
        self.localise_block(guarded)?;
        self.localise_block(merge)?;
        Ok(guarded)
    }

    /// Gives the uses of `value` after the guarded block a phi.
    fn carry_out(&mut self, value: Inst, otherwise: Otherwise, diamond: Diamond) -> Result<()> {
        let Diamond { header, guarded, merge } = diamond;
        let Some(ty) = self.view(value).ty() else { return Ok(()) };
        let (own, conversion, lanes) = (ty.handle(), widening(ty), ty.lanes());
        let scalar = match conversion {
            Some(Op::FConvert) => self.float_type(32)?,
            Some(_) => self.int_type(32, false)?,
            None => own,
        };
        let is_widened_vector = conversion.is_some() && lanes > 1;
        let wide = if is_widened_vector { self.vector_type(scalar, lanes)? } else { scalar };
        let convert = |module: &mut Module, place: Place, ty: Type, value: Inst| match conversion {
            Some(op) => module.insert(place, op, Some(ty), operands![value]),
            None => Ok(value),
        };
        let otherwise = match otherwise {
            Otherwise::Value(value) => convert(self, Place::BeforeExit(header), wide, value)?,
            Otherwise::Zero => self.zero_value(wide, Place::BeforeExit(header))?,
            Otherwise::Undefined => self.undef(wide)?,
        };
        let computed = convert(self, Place::BeforeExit(guarded), wide, value)?;
        let entries = operands![computed, guarded, otherwise, header];
        let phi = self.insert(Place::StartOf(merge), Op::Phi, Some(wide), entries)?;
        let joined = convert(self, Place::BodyOf(merge), own, phi)?;
        self.replace_uses_where(value, joined, |found| {
            let user = found.user();
            user.inst() != phi && user.block().is_some_and(|block| block.handle() != guarded)
        })?;
        self.copy_value_decorations(value, joined)
    }

    /// The values that are used after the range, and the instruction that follows it.
    fn check_guard(
        &self,
        first: Inst,
        last: Inst,
        condition: Inst,
        fallback: Option<Inst>,
    ) -> Result<(Vec<Inst>, Inst)> {
        self.check_splittable(first)?;
        let (last, condition) = (self.try_view(last)?, self.try_view(condition)?);
        let rest = std::iter::successors(Some(self.view(first)), |view| {
            view.next().filter(|_| *view != last)
        });
        let range: Vec<View> = rest.collect();
        let after = last.next().filter(|_| range.last() == Some(&last) && !last.op().is_merge());
        let Some(after) = after else {
            return Err(last.error(
                ErrorKind::Edit,
                "a guarded range must end in the body of the block where it starts",
            ));
        };
        if condition.ty().is_none_or(|ty| ty.op() != Op::TypeBool) {
            return Err(condition.error(ErrorKind::Type, "it is not a boolean"));
        }
        self.check_available(condition, range[0])?;
        if let Some(fallback) = fallback.map(|value| self.try_view(value)).transpose()? {
            if fallback.ty() != last.ty() {
                return Err(
                    fallback.error(ErrorKind::Type, format!("it cannot stand in for `{last}`"))
                );
            }
            self.check_available(fallback, range[0])?;
        }
        if range.iter().any(|view| view.debug_op() == Some(DebugOp::DebugFunctionDefinition)) {
            return Err(last.error(ErrorKind::Edit, "DebugFunctionDefinition cannot be guarded"));
        }
        let inside: FxHashSet<Inst> = range.iter().map(|view| view.inst()).collect();
        let escapes = |view: &View| {
            view.uses().any(|found| {
                found.user().block().is_some() && !inside.contains(&found.user().inst())
            })
        };
        let escaping: Vec<View> = range.into_iter().filter(escapes).collect();
        if let Some(stuck) = escaping
            .iter()
            .find(|view| !view.ty().is_some_and(|ty| ty.allows_phi() || widening(ty).is_some()))
        {
            return Err(stuck.error(
                ErrorKind::Edit,
                "it is used after the guarded range, and cannot pass through a phi",
            ));
        }
        let needs_zero = fallback.is_none() && escaping.last() == Some(&last);
        if let Some(ty) = last.ty().filter(|ty| needs_zero && ty.allows_phi()) {
            zero_parts(ty)?;
        }
        Ok((escaping.into_iter().map(View::inst).collect(), after.inst()))
    }
}

//! Redirecting uses from one value to another.

use super::place::Place;
use crate::error::{ErrorKind, Result};
use crate::handle::{Inst, Type};
use crate::ir::storage::{Module, Operand, Slot};
use crate::ir::view::{Use, UseKind, View};
use crate::operands;
use crate::spv::{Decoration, Op};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

impl Module {
    /// Makes every use of `old` a use of `new`. Names and decorations stay on `old`.
    ///
    /// Where a user does not [accept](crate::View::accepts_constant) a constant, it gets a copy.
    #[inline]
    pub fn replace_uses(&mut self, old: impl Into<Inst>, new: impl Into<Inst>) -> Result<()> {
        self.replace_uses_where(old, new, |_| true)
    }

    /// [`Module::replace_uses`], except in the instructions `kept`.
    pub fn replace_uses_except(
        &mut self,
        old: impl Into<Inst>,
        new: impl Into<Inst>,
        kept: &[Inst],
    ) -> Result<()> {
        self.replace_uses_where(old, new, |found| !kept.contains(&found.user().inst()))
    }

    /// [`Module::replace_uses`], for the uses that `select` accepts.
    ///
    /// An entry point's interface takes `new` only if it is a global variable not yet listed.
    pub fn replace_uses_where(
        &mut self,
        old: impl Into<Inst>,
        new: impl Into<Inst>,
        mut select: impl FnMut(Use<'_>) -> bool,
    ) -> Result<()> {
        let (old, new) = (self.try_view(old.into())?, self.at(self.value(new.into())?));
        if old == new {
            return Ok(());
        }
        let mut places = SmallVec::<[(Slot, u32); 16]>::new();
        let (mut refusals, changes_type) = (Vec::new(), old.ty() != new.ty());
        let becomes_constant = new.op().is_constant() && !old.op().is_constant();
        for found in old.uses() {
            let user = found.user();
            let applies = match found.kind() {
                UseKind::Annotation => false,
                UseKind::Interface => {
                    new.op().is_variable() && new.is_global() && user.args().all(|arg| arg != new)
                }
                UseKind::Real | UseKind::Debug => true,
            };
            if !applies || !select(found) {
                continue;
            }
            if user == new && new.op() != Op::Phi {
                let cause =
                    "it would become its own operand; leave it out with replace_uses_except";
                return new.refuse(ErrorKind::Edit, cause);
            }
            places.push((user.slot(), found.at));
            if becomes_constant && !found.accepts_constant(new) {
                refusals.extend(found.operand().map(|index| (user.inst(), index)));
            }
        }
        let new = new.slot();
        for (user, at) in places {
            if changes_type {
                self.drafts.retyped.insert(self.handle(user));
            }
            self.rewire(user, at as usize, new);
        }
        refusals.into_iter().try_for_each(|(user, index)| self.shield_constant(user, index))
    }

    /// Makes every use of `old` a use of `new`, and erases `old`.
    ///
    /// If `new` is computed in a block and has no other uses, it takes over `RelaxedPrecision`,
    /// `NonUniform`, `NoContraction` and `Uniform`.
    pub fn replace(&mut self, old: impl Into<Inst>, new: impl Into<Inst>) -> Result<()> {
        let (old, new) = (self.try_view(old.into())?, self.try_view(new.into())?);
        if old == new {
            return Ok(());
        }
        if old.is_defined() || old.as_block().is_some() {
            self.anchor(old.inst())?;
        }
        let mut carried = SmallVec::<[Decoration; 4]>::new();
        carried.extend(
            old.decorations().map(|found| found.kind()).filter(|kind| kind.follows_replacement()),
        );
        if !carried.is_empty() && (new.block().is_none() || new.is_used()) {
            carried.clear();
        }
        let (old, new) = (old.inst(), new.inst());
        self.replace_uses(old, new)?;
        for decoration in carried {
            self.decorate(new, decoration, &[])?;
        }
        self.erase(old)
    }

    /// Puts an `OpCopyObject` between an instruction and its operand at `index`, if that is a
    /// constant that it does not [accept](View::accepts_constant).
    ///
    /// [`Module::replace_uses`] and its kin do this themselves.
    pub fn shield_constant(&mut self, user: impl Into<Inst>, index: usize) -> Result<()> {
        let user = self.try_view(user.into())?;
        let is_refused = |operand: &View| {
            operand.op().is_constant()
                && !user.accepts_constant(index, *operand)
                && user.block().is_some()
        };
        let Some(constant) = user.arg(index).filter(is_refused) else { return Ok(()) };
        let (user, ty) = (user.inst(), constant.type_handle());
        let copy =
            self.insert(Place::Before(user), Op::CopyObject, ty, operands![constant.inst()])?;
        self.set_operand(user, index, copy)
    }

    /// [`Module::replace`] for a type that matches another. An `OpCopyLogical` between the two
    /// becomes an `OpCopyObject`, since a logical copy must change the type.
    pub fn merge_type(&mut self, old: Type, new: Type) -> Result<()> {
        let near = self.try_view(old)?.users().flat_map(|value| value.users().chain([value]));
        let copies = near.filter(|user| user.op() == Op::CopyLogical).map(View::inst);
        let mut copies: Vec<Inst> = copies.collect();
        self.replace(old, new)?;
        copies.retain(|copy| self.view(*copy).arg(0).and_then(View::ty) == self.view(*copy).ty());
        copies.into_iter().try_for_each(|copy| self.set_op(copy, Op::CopyObject))
    }

    pub(crate) fn merge_equal_function_types(&mut self) -> Result<()> {
        let mut first_of: FxHashMap<Vec<Operand>, Type> = FxHashMap::default();
        let signatures = self.types().filter(|ty| ty.op() == Op::TypeFunction);
        let pairs = signatures.map(|ty| {
            (ty.handle(), *first_of.entry(ty.operands().collect()).or_insert(ty.handle()))
        });
        let pairs: Vec<(Type, Type)> = pairs.collect();
        pairs.into_iter().try_for_each(|(ty, first)| self.replace(ty, first))
    }
}

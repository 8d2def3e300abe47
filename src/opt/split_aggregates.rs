//! Splits a local struct or array into a variable for each member, where every index is constant.
//!
//! Vectors and matrices stay whole: promotion handles their components.

use super::Options;
use super::variables::{claims_alignment, is_plain_variable};
use rustc_hash::{FxHashMap, FxHashSet};
use spvgen::analysis::PointerUseKind;
use spvgen::pass::{Budget, Changed, Context};
use spvgen::spv::{DebugOp, Decoration, StorageClass};
use spvgen::{Inst, Module, Op, Operand, Place, Result, Type, View, operands};

/// A load of the whole becomes one for each member, so those are split only up to here.
const MOST_MEMBERS: u32 = 256;
/// Types can nest without end, or in a cycle.
const MOST_LEVELS: usize = 16;

pub fn run(cx: &mut Context<'_>, _: &Options) -> Result<Changed> {
    let budget = cx.budget();
    cx.each_function(|module, function| {
        let candidates =
            module.view(function).variables().filter(|variable| member_count(*variable).is_some());
        let mut work: Vec<(Inst, usize)> =
            candidates.map(|variable| (variable.inst(), 0)).collect();
        while let Some((variable, level)) = work.pop() {
            let view = Some(module.view(variable)).filter(|_| level < MOST_LEVELS);
            if let Some(mut split) = view.and_then(|view| Split::plan(view, &budget)) {
                split.apply(module)?;
                work.extend(split.order.iter().map(|(_, member)| (*member, level + 1)));
            }
        }
        Ok(())
    })
}

fn member_count(variable: View<'_>) -> Option<u32> {
    variable
        .pointee()
        .filter(|ty| matches!(ty.op(), Op::TypeStruct | Op::TypeArray))?
        .member_count()
}

#[derive(Default)]
struct Uses {
    /// Each access chain with the member that it selects.
    chains: Vec<(Inst, u32)>,
    loads: Vec<Inst>,
    stores: Vec<Inst>,
    declarations: Vec<Inst>,
}

impl Uses {
    /// The uses of the variable itself, if each stays within one member or takes the whole.
    fn of(variable: View<'_>, count: u32) -> Option<Uses> {
        let mut uses = Uses::default();
        for found in variable.pointer_uses() {
            let user = found.user;
            match found.kind {
                PointerUseKind::Escape => return None,
                _ if claims_alignment(found) => return None,
                _ if found.pointer != variable => {}
                PointerUseKind::Derive => {
                    let index = user.arg(1)?.constant_bits().filter(|at| *at < count.into())?;
                    uses.chains.push((user.inst(), index as u32));
                }
                PointerUseKind::Load => uses.loads.push(user.inst()),
                PointerUseKind::Store => uses.stores.push(user.inst()),
                PointerUseKind::Mention => {
                    let declares =
                        user.debug_op() == Some(DebugOp::DebugDeclare) && user.is_non_semantic();
                    uses.declarations.extend(declares.then(|| user.inst()));
                }
                _ => return None,
            }
        }
        Some(uses)
    }
}

struct Split {
    variable: Inst,
    ty: Type,
    count: u32,
    uses: Uses,
    members: FxHashMap<u32, Inst>,
    order: Vec<(u32, Inst)>,
}

impl Split {
    fn plan(variable: View<'_>, budget: &Budget) -> Option<Split> {
        let count = member_count(variable).filter(|_| is_plain_variable(variable))?;
        let ty = variable.pointee()?.handle();
        let is_expandable = |value: View| {
            matches!(
                value.op(),
                Op::ConstantComposite | Op::ConstantNull | Op::SpecConstantComposite
            )
        };
        // A struct with a texture cannot pass through a phi, though its other members can.
        let is_stuck = |uses: &Uses| {
            uses.stores.len() > 1
                && !uses.loads.is_empty()
                && variable
                    .pointee()
                    .is_some_and(|ty| ty.op() == Op::TypeStruct && !ty.allows_phi())
        };
        let uses = Uses::of(variable, count).filter(|uses| {
            (!uses.chains.is_empty() || is_stuck(uses)) && variable.arg(1).is_none_or(is_expandable)
        })?;
        let parts = match uses.loads[..] {
            [] => uses.chains.iter().map(|(_, index)| index).collect::<FxHashSet<_>>().len(),
            _ => Some(count).filter(|count| *count <= MOST_MEMBERS)? as usize,
        };
        let growth = parts * (uses.loads.len() + 2 * uses.stores.len() + uses.declarations.len());
        let (members, order) = Default::default();
        budget.spend(growth).then_some(Split {
            variable: variable.inst(),
            ty,
            count,
            uses,
            members,
            order,
        })
    }

    fn apply(&mut self, module: &mut Module) -> Result<()> {
        for (chain, index) in std::mem::take(&mut self.uses.chains) {
            let (member, _) = self.member(module, index)?;
            let view = module.view(chain);
            if view.operand_count() == 2 && module.view(member).ty() == view.ty() {
                module.replace_uses(chain, member)?;
                module.erase(chain)?;
            } else {
                module.splice_operands(chain, 0..2, operands![member])?;
            }
        }
        for load in std::mem::take(&mut self.uses.loads) {
            self.split_load(module, load)?;
        }
        for store in std::mem::take(&mut self.uses.stores) {
            if let Some(value) = module.view(store).arg(1).map(View::inst) {
                self.split_store(module, store, value)?;
            }
        }
        module.erase(self.variable)
    }

    fn split_load(&mut self, module: &mut Module, load: Inst) -> Result<()> {
        let mut parts: Vec<Operand> = Vec::new();
        for index in 0..self.count {
            let (member, ty) = self.member(module, index)?;
            parts.push(
                module.insert(Place::Before(load), Op::Load, Some(ty), operands![member])?.into(),
            );
        }
        module.redefine(load, Op::CompositeConstruct, Some(self.ty), &parts)
    }

    fn split_store(&mut self, module: &mut Module, store: Inst, value: Inst) -> Result<()> {
        // A member that has no variable by now is never read.
        for at in 0..self.order.len() {
            let index = self.order[at].0;
            let (member, ty) = self.member(module, index)?;
            let whole = module.view(value);
            let part = match whole
                .arg(index as usize)
                .filter(|_| matches!(whole.op(), Op::CompositeConstruct | Op::ConstantComposite))
            {
                Some(part) => part.inst(),
                None => module.insert(
                    Place::Before(store),
                    Op::CompositeExtract,
                    Some(ty),
                    operands![value, index],
                )?,
            };
            module.insert(Place::Before(store), Op::Store, None, operands![member, part])?;
        }
        module.erase(store)
    }

    /// The variable for one member, made when first needed, and the member's type.
    fn member(&mut self, module: &mut Module, index: u32) -> Result<(Inst, Type)> {
        let whole = module.view(self.ty);
        let ty = whole.member(index).unwrap_or(whole).handle();
        if let Some(member) = self.members.get(&index) {
            return Ok((*member, ty));
        }
        let mut operands = vec![Operand::from(StorageClass::Function)];
        if let Some(initial) = module.view(self.variable).arg(1).map(View::inst) {
            // A composite constant may hold `OpUndef`, which is no initialiser.
            let value = module.constant_member(initial, index)?;
            let value = value.filter(|value| module.view(*value).op() != Op::Undef);
            operands.extend(value.map(Operand::Id));
        }
        let pointer = module.pointer_type(StorageClass::Function, ty)?;
        let member =
            module.insert(Place::Before(self.variable), Op::Variable, Some(pointer), &operands)?;
        self.decorate(module, member, ty)?;
        for declaration in &self.uses.declarations {
            let int = module.int_type(32, true)?;
            let index = module.constant_from_bits(int, index.into())?;
            let copy = module.copy(*declaration, Place::Before(*declaration), |old| {
                if old == self.variable { member } else { old }
            })?;
            module.push_operands(copy, operands![index])?;
        }
        self.members.insert(index, member);
        self.order.push((index, member));
        Ok((member, ty))
    }

    fn decorate(&self, module: &mut Module, member: Inst, ty: Type) -> Result<()> {
        let whole = module.view(self.variable);
        // A variable that holds a physical pointer must say whether that may alias.
        let element = module.view(ty).through_arrays().last();
        let holds_address =
            element.and_then(|ty| ty.storage_class()) == Some(StorageClass::PhysicalStorageBuffer);
        let aliasing = if whole.has(Decoration::RestrictPointer) {
            Decoration::RestrictPointer
        } else {
            Decoration::AliasedPointer
        };
        let precision =
            whole.has(Decoration::RelaxedPrecision).then_some(Decoration::RelaxedPrecision);
        precision
            .into_iter()
            .chain(holds_address.then_some(aliasing))
            .try_for_each(|kind| module.decorate(member, kind, &[]))
    }
}

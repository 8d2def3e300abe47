//! Splits a local struct or array into a variable for each member, where every index is constant.
//!
//! Vectors and matrices stay whole: promotion handles their components.

use super::Options;
use super::memory::{is_indexing, is_plain_access, is_plain_local};
use rustc_hash::FxHashMap;
use spvgen::ir::UseKind;
use spvgen::pass::{Changed, Context};
use spvgen::spv::{DebugOp, Decoration, StorageClass};
use spvgen::{Inst, Module, Op, Operand, Place, Result, Type, View, operands};

/// A load or store of the whole becomes one for each member, so those are split only up to here.
const MOST_MEMBERS: u32 = 256;
/// Types can nest without end, or in a cycle.
const MOST_LEVELS: usize = 16;

pub fn run(cx: &mut Context<'_>, _: &Options) -> Result<Changed> {
    cx.each_function(|module, function| {
        let candidates =
            module.view(function).variables().filter(|variable| member_count(*variable).is_some());
        let mut work: Vec<(Inst, usize)> =
            candidates.map(|variable| (variable.inst(), 0)).collect();
        while let Some((variable, level)) = work.pop() {
            if let Some(mut split) =
                Split::plan(module.view(variable)).filter(|_| level < MOST_LEVELS)
            {
                split.apply(module)?;
                work.extend(split.order.iter().map(|member| (*member, level + 1)));
            }
        }
        Ok(())
    })
}

fn member_count(variable: View<'_>) -> Option<u32> {
    variable
        .ty()?
        .pointee()
        .filter(|ty| matches!(ty.op(), Op::TypeStruct | Op::TypeArray))?
        .member_count()
}

struct Split {
    variable: Inst,
    ty: Type,
    count: u32,
    users: Vec<Inst>,
    declarations: Vec<Inst>,
    members: FxHashMap<u32, Inst>,
    order: Vec<Inst>,
}

impl Split {
    fn plan(variable: View<'_>) -> Option<Split> {
        let count = member_count(variable).filter(|_| is_plain_local(variable))?;
        let ty = variable.ty()?.pointee()?;
        let is_expandable = |value: View| {
            matches!(
                value.op(),
                Op::ConstantComposite | Op::ConstantNull | Op::SpecConstantComposite
            )
        };
        let (mut users, mut declarations, mut is_indexed) = (Vec::new(), Vec::new(), false);
        for found in variable.uses() {
            let user = found.user();
            if found.kind() == UseKind::Debug {
                declarations.extend(
                    (user.debug_op() == Some(DebugOp::DebugDeclare) && user.is_non_semantic())
                        .then(|| user.inst()),
                );
                continue;
            }
            if is_indexing(user.op()) && found.operand() == Some(0) {
                user.arg(1)?.constant_bits().filter(|index| *index < count.into())?;
                is_indexed = true;
            } else if !is_plain_access(user, variable) || count > MOST_MEMBERS {
                return None;
            }
            users.push(user.inst());
        }
        let (members, order) = Default::default();
        let split = Split {
            variable: variable.inst(),
            ty: ty.handle(),
            count,
            users,
            declarations,
            members,
            order,
        };
        (is_indexed && variable.arg(1).is_none_or(is_expandable)).then_some(split)
    }

    fn apply(&mut self, module: &mut Module) -> Result<()> {
        for user in std::mem::take(&mut self.users) {
            let view = module.view(user);
            match (view.op(), view.arg(1)) {
                (Op::Load, _) => self.split_load(module, user)?,
                (Op::Store, Some(value)) => self.split_store(module, user, value.inst())?,
                (_, index) => {
                    let is_last_index = view.operand_count() == 2;
                    let (member, _) = self
                        .member(module, index.and_then(View::constant_bits).unwrap_or(0) as u32)?;
                    if is_last_index && module.view(member).ty() == module.view(user).ty() {
                        module.replace_uses(user, member)?;
                        module.erase(user)?;
                    } else {
                        module.splice_operands(user, 0..2, operands![member])?;
                    }
                }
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
        for index in 0..self.count {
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
        for declaration in &self.declarations {
            let int = module.int_type(32, true)?;
            let index = module.constant_from_bits(int, index.into())?;
            let copy = module.copy(*declaration, Place::Before(*declaration), |old| {
                if old == self.variable { member } else { old }
            })?;
            module.push_operands(copy, operands![index])?;
        }
        self.members.insert(index, member);
        self.order.push(member);
        Ok((member, ty))
    }

    fn decorate(&self, module: &mut Module, member: Inst, ty: Type) -> Result<()> {
        let whole = module.view(self.variable);
        // A variable that holds a physical pointer must say whether that may alias.
        let levels = std::iter::successors(Some(module.view(ty)), |ty| {
            ty.member(0).filter(|_| ty.op() == Op::TypeArray)
        });
        let holds_address = levels
            .take(MOST_LEVELS)
            .any(|ty| ty.storage_class() == Some(StorageClass::PhysicalStorageBuffer));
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

//! Pairs structs with the debug types that describe them, so that both lose the same members.

use spvgen::ir::{SideTable, TypeView};
use spvgen::spv::DebugOp;
use spvgen::{Inst, Module, Op, Operand, Result, Section, View};

/// Where `DebugGlobalVariable` and `DebugTypeMember` name their type, and an array its element.
const TYPE: usize = 3;
const ELEMENT: usize = 2;
/// Where `DebugGlobalVariable` names its variable.
const VARIABLE: usize = 9;

#[derive(Default)]
pub struct DebugTypes<'m> {
    /// Each debug instruction that was reached from a global variable, and the type that it describes.
    described: SideTable<TypeView<'m>>,
    /// The types whose descriptions could not follow a change.
    pub fixed: Vec<TypeView<'m>>,
}

fn is_member(operand: View<'_>) -> bool {
    operand.debug_op() == Some(DebugOp::DebugTypeMember)
}

impl<'m> DebugTypes<'m> {
    pub fn of(module: &'m Module) -> DebugTypes<'m> {
        let (mut all, mut work) = (DebugTypes::default(), Vec::new());
        for global in module.section(Section::Globals) {
            if global.debug_op() == Some(DebugOp::DebugGlobalVariable) {
                let pointee = global.arg(VARIABLE).and_then(|variable| variable.pointee());
                work.extend(pointee.map(|ty| (global, ty)));
            }
        }
        while let Some((description, ty)) = work.pop() {
            match all.described.insert(description, ty) {
                None => all.visit(description, ty, &mut work),
                Some(other) if other != ty => all.fixed.extend([ty, other]),
                Some(_) => {}
            }
        }
        // What else uses a description, such as a local variable, may be of another struct.
        for (description, ty) in all.described.iter() {
            let mut users = module.view(description).users();
            all.fixed.extend(users.any(|user| !all.described.contains(user)).then_some(*ty));
        }
        all
    }

    fn visit(
        &mut self,
        description: View<'m>,
        ty: TypeView<'m>,
        work: &mut Vec<(View<'m>, TypeView<'m>)>,
    ) {
        let members = description.args().filter(|operand| is_member(*operand));
        match (description.debug_op(), ty.op()) {
            (Some(DebugOp::DebugGlobalVariable | DebugOp::DebugTypeMember), _) => {
                work.extend(description.arg(TYPE).map(|inner| (inner, ty)))
            }
            (Some(DebugOp::DebugTypeArray), Op::TypeArray | Op::TypeRuntimeArray) => {
                work.extend(description.arg(ELEMENT).zip(ty.member(0)))
            }
            (Some(DebugOp::DebugTypeComposite), Op::TypeStruct)
                if members.clone().count() == ty.operand_count() =>
            {
                work.extend(members.zip(ty.args().filter_map(View::as_type)))
            }
            _ => self.fixed.push(ty),
        }
    }

    /// Each `DebugTypeComposite` with its struct.
    pub fn composites(&self) -> Vec<(Inst, Inst)> {
        let is_composite = |(description, ty): &(Inst, &TypeView)| {
            ty.module().view(*description).debug_op() == Some(DebugOp::DebugTypeComposite)
        };
        self.described.iter().filter(is_composite).map(|(own, ty)| (own, ty.inst())).collect()
    }
}

/// Takes the members that have no new number off a `DebugTypeComposite`.
pub fn shrink(module: &mut Module, composite: Inst, numbers: &[Option<u32>]) -> Result<()> {
    let mut numbers = numbers.iter();
    let stays = |operand: &Operand| {
        !operand.id().is_some_and(|id| is_member(module.view(id))) || numbers.next() != Some(&None)
    };
    let kept: Vec<Operand> = module.view(composite).operands().filter(stays).collect();
    module.set_operands(composite, &kept)
}

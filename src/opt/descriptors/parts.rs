//! Following a variable of several descriptors to the places where one of them is chosen.

use super::super::emit;
use spvgen::ir::{TypeView, UseKind};
use spvgen::spv::Decoration;
use spvgen::{ErrorKind, Inst, Module, Op, Place, Result, Type, View};

/// A pointer to, or the value of, a part of the variable.
struct Part {
    inst: Inst,
    ty: Type,
    path: Vec<Inst>,
    is_non_uniform: bool,
}

/// Makes each access chain or extract that leaves the types that `is_group` accepts start from what
/// `pointer_to` gives for its indices so far. Only debug information uses the variable afterwards.
pub fn redirect(
    module: &mut Module,
    variable: Inst,
    is_group: impl Fn(TypeView<'_>) -> bool,
    mut pointer_to: impl FnMut(&mut Module, Inst, &[Inst]) -> Result<Inst>,
) -> Result<()> {
    let ty = emit::pointee_of(module.view(variable))?.handle();
    let mut work = vec![Part { inst: variable, ty, path: Vec::new(), is_non_uniform: false }];
    let mut passed = Vec::new();
    while let Some(whole) = work.pop() {
        let uses = module.view(whole.inst).uses().filter(|found| found.kind() == UseKind::Real);
        for user in Vec::from_iter(uses.map(|found| found.user().inst())) {
            let indices = indices_of(module, user, whole.inst, variable)?;
            let is_non_uniform =
                whole.is_non_uniform || module.view(user).has(Decoration::NonUniform);
            let (mut ty, mut path) = (module.view(whole.ty), whole.path.clone());
            let mut rest = &indices[..];
            while let Some((index, others)) = rest.split_first().filter(|_| is_group(ty)) {
                let unfit = || module.view(user).error(ErrorKind::Invalid, "an index does not fit");
                ty = emit::part(ty, module.view(*index)).ok_or_else(unfit)?;
                path.push(*index);
                rest = others;
            }
            if is_group(ty) {
                work.push(Part { inst: user, ty: ty.handle(), path, is_non_uniform });
                passed.push(user);
                continue;
            }
            let base = pointer_to(module, user, &path)?;
            let pointer = emit::chain(module, Place::Before(user), base, rest)?;
            let mut result = pointer;
            if module.view(user).op() == Op::CompositeExtract {
                result = emit::load(module, Place::Before(user), pointer)?;
            }
            if is_non_uniform && !module.view(base).is_global() {
                [base, pointer, result]
                    .iter()
                    .try_for_each(|own| emit::mark_non_uniform(module, *own))?;
            }
            module.remove_decoration(user, Decoration::NonUniform)?;
            module.forward_value(user, result)?;
        }
    }
    module.erase_all(&passed)
}

/// The indices by which `user` goes into `whole`.
fn indices_of(module: &mut Module, user: Inst, whole: Inst, variable: Inst) -> Result<Vec<Inst>> {
    let view = module.view(user);
    let is_first = view.arg(0).is_some_and(|own| own.inst() == whole);
    match view.op() {
        Op::Load | Op::CopyObject => Ok(Vec::new()),
        op if op.is_indexing() && is_first => Ok(view.args().skip(1).map(View::inst).collect()),
        Op::CompositeExtract => {
            let path: Vec<u32> = view.literals().collect();
            path.into_iter().map(|index| emit::uint(module, index)).collect()
        }
        _ => {
            let name = emit::mention(module.view(variable));
            let why =
                format!("it uses several descriptors of {name} at once; legalise the module first");
            view.refuse(ErrorKind::Unsupported, why)
        }
    }
}

//! Splitting combined image samplers into images and samplers.
//!
//! Every value that is a sampled image, an array of them or a pointer to one becomes a pair. The
//! instruction itself goes on as the image's half, and a copy after it is the sampler's. The two
//! are joined again directly before each instruction that samples.

use super::remap::remap_bindings;
use crate::error::{ErrorKind, Result};
use crate::ir::{
    Function, Inst, Module, Operand, Place, SideTable, Type, TypeKind, View, operands,
};
use crate::spv::{Decoration, Dim, Op, Section};
use crate::target::update_interfaces;

/// The image's and the sampler's half.
type Halves<T> = [T; 2];

fn refuse<T>(view: View<'_>, why: &str) -> Result<T> {
    view.refuse(ErrorKind::Unsupported, format!("cannot split its combined image sampler: {why}"))
}

struct Splitter<'a> {
    module: &'a mut Module,
    types: SideTable<Halves<Type>>,
    values: SideTable<Halves<Inst>>,
    /// The type that each split value had.
    old_types: SideTable<Type>,
}

impl Splitter<'_> {
    fn split_types(&mut self) -> Result<()> {
        self.module.settle_for_scan()?;
        let sampler = self.module.sampler_type()?;
        for ty in Vec::from_iter(self.module.types().map(|ty| ty.handle())) {
            let view = self.module.view(ty);
            let (index, part) = match view.kind() {
                TypeKind::SampledImage { image } if is_combined(*view) => {
                    self.types.insert(ty, [image.handle(), sampler]);
                    continue;
                }
                TypeKind::Array { element, .. } | TypeKind::RuntimeArray { element } => {
                    (0, element)
                }
                TypeKind::Pointer { pointee, .. } => (1, pointee),
                TypeKind::Struct { members }
                    if members.iter().any(|ty| self.types.contains(ty)) =>
                {
                    return refuse(*view, "it is a member of a struct");
                }
                _ => continue,
            };
            if let Some(&[image, sampler]) = self.types.get(part) {
                let image = self.module.with_operand(ty, index, image)?;
                self.types.insert(ty, [image, self.module.with_operand(ty, index, sampler)?]);
            }
        }
        Ok(())
    }

    fn halves_of_type(&self, value: View<'_>) -> Option<Halves<Type>> {
        self.types.get(value.ty()?).copied()
    }

    fn split_parameters(&mut self, function: Function) -> Result<()> {
        let view = self.module.view(function);
        let split = view.parameters().enumerate().filter_map(|(index, parameter)| {
            Some((
                index,
                parameter.inst(),
                parameter.ty()?.handle(),
                self.halves_of_type(parameter)?,
            ))
        });
        let split: Vec<_> = split.collect();
        if !split.is_empty() && view.has(Decoration::LinkageAttributes) {
            return refuse(*view, "another module knows its parameters");
        }
        for (index, parameter, old, [image, sampler]) in split.into_iter().rev() {
            self.module.set_type(parameter, image)?;
            let twin = self.module.insert_parameter(function, index + 1, sampler)?;
            self.pair(parameter, twin, old)?;
        }
        Ok(())
    }

    fn pair(&mut self, image: Inst, sampler: Inst, old: Type) -> Result<()> {
        self.values.insert(image, [image, sampler]);
        self.old_types.insert(image, old);
        if let Some(name) = self.module.view(image).name() {
            self.module.set_name(sampler, &format!("{name}_sampler"))?;
        }
        self.module.copy_decorations(image, sampler)
    }

    /// Makes the halves of each value. Returns the instructions that have a copy, with the copy.
    fn split_values(&mut self) -> Result<Vec<Halves<Inst>>> {
        let mut copies = Vec::new();
        for inst in self.module.insts().handles() {
            let view = self.module.view(inst);
            let Some((old, [image, sampler])) = view.ty().zip(self.halves_of_type(view)) else {
                continue;
            };
            let old = old.handle();
            if matches!(view.op(), Op::SampledImage | Op::FunctionParameter) {
                continue;
            } else if view.op() == Op::Load && view.arg(0).is_some_and(|p| p.pointee().is_none()) {
                return refuse(view, "it comes through an untyped pointer");
            } else if !view.op().passes_on() {
                return refuse(view, "only variables, parameters and their parts can be split");
            }
            let twin = self.module.copy(inst, Place::After(inst), |same| same)?;
            self.module.set_type(inst, image)?;
            self.module.set_type(twin, sampler)?;
            self.pair(inst, twin, old)?;
            copies.push([inst, twin]);
        }
        Ok(copies)
    }

    /// The halves of a split value, or the operands of an `OpSampledImage`.
    fn halves(&self, value: Inst) -> Option<Halves<Inst>> {
        let view = self.module.view(value);
        match view.args_of(Op::SampledImage).filter(|_| self.halves_of_type(view).is_some()) {
            None => self.values.get(value).copied(),
            operands => operands,
        }
    }

    /// Makes the one take the images among its operands, and the other the samplers.
    fn part_operands(&mut self, users: Halves<Inst>) -> Result<()> {
        let operands: Vec<Operand> = self.module.view(users[0]).operands().collect();
        for (half, user) in users.into_iter().enumerate() {
            let own = |operand: &Operand| match operand.id().and_then(|id| self.halves(id)) {
                Some(halves) => halves[half].into(),
                None => operand.clone(),
            };
            let own: Vec<Operand> = operands.iter().map(own).collect();
            self.module.set_operands(user, &own)?;
        }
        Ok(())
    }

    /// Mends an instruction that uses a split value and is not itself one.
    fn mend_user(&mut self, user: Inst) -> Result<()> {
        let view = self.module.view(user);
        let (op, ty) = (view.op(), view.type_handle());
        let operands: Vec<Operand> = view.operands().collect();
        let halves = |operand: &Operand| self.halves(operand.id()?);
        let split: Vec<(usize, Halves<Inst>)> =
            operands.iter().enumerate().filter_map(|(at, own)| Some((at, halves(own)?))).collect();
        match op {
            _ if split.is_empty() || view.is_non_semantic() || view.debug_op().is_some() => Ok(()),
            Op::Store | Op::CopyMemory => {
                let twin = self.module.copy(user, Place::After(user), |same| same)?;
                self.part_operands([user, twin])
            }
            Op::FunctionCall => split.into_iter().rev().try_for_each(|(at, halves)| {
                self.module.splice_operands(user, at..at + 1, &halves.map(Operand::Id))
            }),
            Op::Image => self.module.redefine(user, Op::CopyObject, ty, operands![split[0].1[0]]),
            _ => split.into_iter().try_for_each(|(at, halves)| self.join_for(user, at, halves)),
        }
    }

    fn join_for(&mut self, user: Inst, at: usize, [image, sampler]: Halves<Inst>) -> Result<()> {
        let view = self.module.view(user);
        let Some(&ty) = view.arg(at).and_then(|value| self.old_types.get(value)) else {
            return Ok(());
        };
        if self.module.view(ty).op() != Op::TypeSampledImage {
            return refuse(view, "it needs the whole array or pointer");
        }
        let joined = self.module.insert(
            Place::Before(user),
            Op::SampledImage,
            Some(ty),
            operands![image, sampler],
        )?;
        self.module.copy_decorations(image, joined)?;
        self.module.set_operand(user, at, joined)
    }

    fn run(&mut self) -> Result<()> {
        self.split_types()?;
        let users = self.module.section(Section::Functions).handles();
        let copies = self.split_values()?;
        for function in Vec::from_iter(self.module.functions().map(|function| function.handle())) {
            self.split_parameters(function)?;
        }
        copies.into_iter().try_for_each(|halves| self.part_operands(halves))?;
        for user in users {
            if !self.values.contains(user) && self.module.view(user).op() != Op::SampledImage {
                self.mend_user(user)?;
            }
        }
        update_interfaces(self.module)
    }
}

/// A texel buffer has no sampler, though its type may say so.
fn is_combined(ty: View<'_>) -> bool {
    let image = ty.as_type().filter(|ty| ty.op() == Op::TypeSampledImage).and_then(|ty| ty.image());
    image.is_some_and(|image| image.dim != Dim::Buffer)
}

pub(crate) fn split_combined_samplers(
    module: &mut Module,
    mut place: impl FnMut(View<'_>, u32, u32) -> (u32, u32),
) -> Result<bool> {
    let holds_one = |variable: &View| variable.element_type().is_some_and(|ty| is_combined(*ty));
    let variables: Vec<Inst> =
        module.global_variables().filter(holds_one).map(View::inst).collect();
    if variables.is_empty() {
        return Ok(false);
    }
    module.refuse_opaque("split combined image samplers")?;
    let mut edited = module.clone();
    let (types, values, old_types) = Default::default();
    let mut splitter = Splitter { module: &mut edited, types, values, old_types };
    splitter.run()?;
    let mut origins = SideTable::new();
    for variable in variables {
        if let Some([_, sampler]) = splitter.values.get(variable) {
            origins.insert(*sampler, variable);
        }
    }
    remap_bindings(&mut edited, |sampler, set, binding| match origins.get(sampler) {
        Some(variable) => place(module.view(*variable), set, binding),
        None => (set, binding),
    })?;
    *module = edited;
    Ok(true)
}

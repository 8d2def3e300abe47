//! Built-in variables, with their usual types and directions.

use super::builder::Builder;
use super::rust_types::RustType;
use crate::analysis::CallGraph;
use crate::error::{Error, ErrorKind, Result};
use crate::ir::{Function, Inst, Module, Type, View, operands};
use crate::spv::{Arrangement, BuiltIn, Component, Decoration, Op, Section, StorageClass};

/// The type of a built-in whose `size_t` has this width.
fn declare(module: &mut Module, usual: (Component, Arrangement), size: u32) -> Result<Type> {
    let component = match usual.0 {
        Component::Bool => module.bool_type(),
        Component::Float => module.float_type(32),
        Component::Int => i32::declare_type(module),
        Component::Uint => module.int_type(32, false),
        Component::Size => module.int_type(size, false),
    }?;
    match usual.1 {
        Arrangement::Scalar => Ok(component),
        Arrangement::Vector(count) => module.vector_type(component, count),
        Arrangement::Array(count) => module.array_type(component, count),
        Arrangement::Matrix { columns, rows } => {
            module.vector_type(component, rows).and_then(|own| module.matrix_type(own, columns))
        }
    }
}

/// Each of these finds the variable, or adds it.
impl Module {
    /// A built-in variable with its usual type and direction. One that the module already has
    /// keeps its own type. `Position` and `PointSize` are outputs, and `PrimitiveId` is an input.
    ///
    /// It refuses one that is a member of a block, such as `gl_PerVertex`, since no variable stands
    /// for that. [`Builder::builtin`] reaches it.
    pub fn builtin(&mut self, builtin: BuiltIn) -> Result<Inst> {
        let size = if self.is_kernel() { self.address_width().unwrap_or(64) } else { 32 };
        let usual = builtin.usual_type().filter(|_| self.is_kernel() || !builtin.is_for_kernels());
        let Some((usual, class)) = usual.zip(builtin.usual_class()) else {
            let cause = "has no one type and direction: use builtin_input or builtin_output";
            return Err(Error::new(ErrorKind::Type, format!("the built-in {builtin} {cause}")));
        };
        if let Some(found) = self.find_builtin(builtin, class, None) {
            return Ok(found);
        }
        if let Some((block, member)) = self.builtin_members(builtin, class).next() {
            let cause =
                format!("{builtin} is member {member} of this block: use `Builder::builtin`");
            return self.view(block).refuse(ErrorKind::Edit, cause);
        }
        let ty = declare(self, usual, size)?;
        self.builtin_in(builtin, class, ty)
    }

    /// A built-in input of this type.
    pub fn builtin_input(&mut self, builtin: BuiltIn, ty: Type) -> Result<Inst> {
        self.builtin_in(builtin, StorageClass::Input, ty)
    }

    /// A built-in output of this type.
    pub fn builtin_output(&mut self, builtin: BuiltIn, ty: Type) -> Result<Inst> {
        self.builtin_in(builtin, StorageClass::Output, ty)
    }

    fn builtin_in(&mut self, builtin: BuiltIn, class: StorageClass, ty: Type) -> Result<Inst> {
        if let Some(found) = self.find_builtin(builtin, class, Some(ty)) {
            return Ok(found);
        }
        let variable = self.variable("", class, ty, ())?;
        if builtin.is_per_patch() {
            self.decorate(variable, Decoration::Patch, &[])?;
        }
        self.decorate(variable, Decoration::BuiltIn, operands![builtin]).map(|()| variable)
    }

    /// Each variable whose block has the built-in, with the member's index.
    fn builtin_members(
        &self,
        builtin: BuiltIn,
        class: StorageClass,
    ) -> impl Iterator<Item = (Inst, u32)> {
        let variables =
            self.global_variables().filter(move |own| own.storage_class() == Some(class));
        variables.filter_map(move |variable| {
            let mut all = variable.element_type()?.decorations();
            let found = all.find(|own| {
                own.kind() == Decoration::BuiltIn && own.enumerant() == Some(builtin)
            })?;
            Some((variable.inst(), found.member()?))
        })
    }

    fn find_builtin(
        &self,
        builtin: BuiltIn,
        class: StorageClass,
        ty: Option<Type>,
    ) -> Option<Inst> {
        let decorations = self.section(Section::Annotations).filter(|view| {
            view.op() == Op::Decorate
                && view.enumerant(1) == Some(Decoration::BuiltIn)
                && view.enumerant(2) == Some(builtin)
        });
        let mut variables = decorations.filter_map(|view| view.arg(0));
        let found = variables.find(|variable| {
            let own = variable.pointee().filter(|_| variable.storage_class() == Some(class));
            own.is_some_and(|own| ty.is_none_or(|ty| own.handle() == ty))
        });
        found.map(|variable| variable.inst())
    }
}

impl Builder<'_> {
    /// [`Module::builtin`], or a pointer to the member of a block such as `gl_PerVertex` that is
    /// the built-in.
    pub fn builtin(&self, builtin: BuiltIn) -> Result<Inst> {
        let (function, mut module) = (self.function()?, self.module()?);
        let class = builtin.usual_class().unwrap_or(StorageClass::Output);
        let mut blocks: Vec<_> = module.builtin_members(builtin, class).collect();
        if blocks.len() > 1 {
            let calls = module.module_analysis::<CallGraph>();
            let runs_it = |main: Function| calls.reachable_functions([main]).contains(&function);
            let entries = module.entry_points().filter(|entry| runs_it(entry.function().handle()));
            let listed: Vec<Inst> =
                entries.flat_map(|own| own.interface()).map(View::inst).collect();
            blocks.retain(|(block, _)| listed.contains(block));
        }
        let [(block, member)] = blocks[..] else { return module.builtin(builtin) };
        if module.view(block).pointee().is_some_and(|ty| ty.op() != Op::TypeStruct) {
            let cause = format!("{builtin} is member {member} of each element: use `access`");
            return module.view(block).refuse(ErrorKind::Edit, cause);
        }
        drop(module);
        self.step(Op::AccessChain, (block, member))
    }
}

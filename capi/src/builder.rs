//! Builders

use crate::argument::Argument;
use crate::boundary::{New, Out, attempt, create, give, required};
use crate::control_flow::OpenConstructs;
use crate::edit::place_of;
use crate::handle::Handle;
use crate::memory::Owned;
use crate::module::{ModuleObject, Shared, share};
use crate::pointers::Text;
use crate::status::Status;
use spvgen::build::Cursor;
use spvgen::{Builder, Error, ErrorKind, Module, Place, Result};

/// Adds instructions at one place of a module, inferring their types and checking their operands.
///
/// The module can be used meanwhile, also by other builders. Phis, local variables, types and
/// constants go where they belong, wherever the builder is.
pub struct BuilderObject {
    shared: Shared,
    cursor: Cursor,
    pub open: OpenConstructs,
}

impl BuilderObject {
    fn new(shared: Shared, place: Place) -> Owned<BuilderObject> {
        let cursor = shared.get().module.cursor(place);
        Owned::new(BuilderObject { shared, cursor, open: OpenConstructs::default() })
    }

    #[inline]
    pub fn module(&self) -> &Module {
        &self.shared.get().module
    }

    #[inline]
    pub fn run<T>(&mut self, work: impl FnOnce(&Builder) -> Result<T>) -> Result<T> {
        self.shared.get_mut().module.resume(&mut self.cursor, work)
    }

    /// `run`, for work that also needs what was begun.
    pub fn run_open<T>(
        &mut self,
        work: impl FnOnce(&Builder, &mut OpenConstructs) -> Result<T>,
    ) -> Result<T> {
        self.shared.get_mut().module.resume(&mut self.cursor, |b| work(b, &mut self.open))
    }

    fn variable(&self, variable: Variable) -> Result<spvgen::build::Variable> {
        let state = self.shared.get();
        let found =
            state.variables.get(variable.index as usize).filter(|_| variable.owner == state.serial);
        found
            .copied()
            .ok_or_else(|| Error::new(ErrorKind::Handle, "the variable is not one of this module"))
    }
}

#[inline]
pub fn at(builder: Option<&mut BuilderObject>) -> Result<&mut BuilderObject> {
    required(builder, "the builder")
}

/// A variable of one function that takes no memory: its reads become values and phis.
/// Any builder of its module can use it, but none of a clone.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Variable {
    owner: u64,
    index: u64,
}

/// A builder at a `spvgen_place`.
#[unsafe(no_mangle)]
pub extern "C" fn spvgen_builder_new(
    module: Option<&mut ModuleObject>,
    place: u32,
    anchor: Handle,
    out: New<BuilderObject>,
) -> Status {
    create(out, || {
        let shared = share(module)?;
        let place = place_of(&shared.get().module, place, anchor)?;
        Ok(BuilderObject::new(shared, place))
    })
}

/// A builder in the first block of a declared function. End with `spvgen_finish`.
#[unsafe(no_mangle)]
pub extern "C" fn spvgen_begin_function(
    module: Option<&mut ModuleObject>,
    function: Handle,
    out: New<BuilderObject>,
) -> Status {
    create(out, || {
        let mut shared = share(module)?;
        let module = &mut shared.get_mut().module;
        let place = module.begin_function(function.function(module)?)?.place();
        Ok(BuilderObject::new(shared, place))
    })
}

/// Completes the builder's function: ends an open block, turns variables into values and phis, and
/// reports what is unfinished or is used where it may not have been computed.
#[unsafe(no_mangle)]
pub extern "C" fn spvgen_finish(builder: Option<&mut BuilderObject>) -> Status {
    attempt(|| at(builder)?.run(|b| b.finish()))
}

/// Moves the builder to a `spvgen_place`.
#[unsafe(no_mangle)]
pub extern "C" fn spvgen_builder_move(
    builder: Option<&mut BuilderObject>,
    place: u32,
    anchor: Handle,
) -> Status {
    attempt(|| {
        let builder = at(builder)?;
        let place = place_of(builder.module(), place, anchor)?;
        builder.run(|b| b.set_place(place))
    })
}

/// The block that the next instruction goes into.
#[unsafe(no_mangle)]
pub extern "C" fn spvgen_builder_block(
    builder: Option<&mut BuilderObject>,
    out: Out<Handle>,
) -> Status {
    give(out, || at(builder)?.run(|b| b.block()))
}

/// Whether the builder is past the terminator of its block.
#[unsafe(no_mangle)]
pub extern "C" fn spvgen_builder_is_terminated(
    builder: Option<&mut BuilderObject>,
    out: Out<bool>,
) -> Status {
    give(out, || at(builder)?.run(|b| Ok(b.is_terminated())))
}

/// A parameter of the builder's function.
#[unsafe(no_mangle)]
pub extern "C" fn spvgen_builder_parameter(
    builder: Option<&mut BuilderObject>,
    index: usize,
    out: Out<Handle>,
) -> Status {
    give(out, || at(builder)?.run(|b| b.parameter(index)))
}

/// What is built from now on comes from this place in the source, or for a `file` of "" from none.
#[unsafe(no_mangle)]
pub extern "C" fn spvgen_builder_line(
    builder: Option<&mut BuilderObject>,
    file: Text,
    line: u32,
    column: u32,
) -> Status {
    attempt(|| {
        at(builder)?.run(|b| match file.get()? {
            "" => {
                b.no_line();
                Ok(())
            }
            file => b.line(file, line, column),
        })
    })
}

/// A new variable, which is undefined until it is set. It works with any control flow.
#[unsafe(no_mangle)]
pub extern "C" fn spvgen_variable_declare(
    builder: Option<&mut BuilderObject>,
    r#type: Handle,
    out: Out<Variable>,
) -> Status {
    give(out, || {
        let builder = at(builder)?;
        let ty = r#type.ty(builder.module())?;
        let variable = builder.run(|b| b.declare(ty))?;
        let state = builder.shared.get_mut();
        state.variables.push(variable);
        Ok(Variable { owner: state.serial, index: state.variables.len() as u64 - 1 })
    })
}

/// Assigns to a variable.
#[unsafe(no_mangle)]
pub extern "C" fn spvgen_variable_set(
    builder: Option<&mut BuilderObject>,
    variable: Variable,
    value: Argument,
) -> Status {
    attempt(|| {
        let builder = at(builder)?;
        let variable = builder.variable(variable)?;
        builder.run(|b| b.set(variable, value.arg()?))
    })
}

/// The value of a variable.
#[unsafe(no_mangle)]
pub extern "C" fn spvgen_variable_get(
    builder: Option<&mut BuilderObject>,
    variable: Variable,
    out: Out<Handle>,
) -> Status {
    give(out, || {
        let builder = at(builder)?;
        let variable = builder.variable(variable)?;
        builder.run(|b| b.get(variable))
    })
}

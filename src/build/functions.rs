//! Functions and entry points.

use super::arg::{Arg, Args};
use super::builder::Builder;
use super::rollback::atomically;
use crate::analysis::Cfg;
use crate::error::{Error, ErrorKind, Result};
use crate::ir::{BlockPlace, Function, Inst, Module, Operand, Place, Type, operands};
use crate::spv::{ExecutionMode, ExecutionModel, FunctionControl, Op};

/// If building a body fails, the module is left as it was.
impl Module {
    /// A function that can be called now and given its body later. An empty name is left out.
    pub fn declare_function(
        &mut self,
        name: &str,
        result: Type,
        parameters: &[Type],
    ) -> Result<Function> {
        let ty = self.checked_type(Op::TypeFunction, (result, parameters))?;
        let function = self.add_function(ty, FunctionControl::None)?;
        self.name_unless_empty(function.inst(), name).map(|()| function)
    }

    /// A builder in the first block of a declared function. End with [`Builder::finish`].
    pub fn begin_function(&mut self, function: Function) -> Result<Builder<'_>> {
        let view = self.try_view(function)?;
        if view.entry_block().is_some() {
            return view.refuse(ErrorKind::Edit, "it already has a body");
        }
        let entry = self.add_block(BlockPlace::EndOf(function))?;
        Ok(self.builder(Place::EndOf(entry)))
    }

    /// Gives a declared function its body, which is passed the parameters.
    pub fn define_function(
        &mut self,
        function: Function,
        body: impl FnOnce(&Builder<'_>, &[Inst]) -> Result<()>,
    ) -> Result<()> {
        atomically(self, Some(function), |module| module.build_body(function, body))
    }

    fn build_body(
        &mut self,
        function: Function,
        body: impl FnOnce(&Builder<'_>, &[Inst]) -> Result<()>,
    ) -> Result<()> {
        let parameters: Vec<Inst> = self.try_view(function)?.parameters().map(Inst::from).collect();
        let builder = self.begin_function(function)?;
        body(&builder, &parameters)?;
        builder.finish()
    }

    /// Declares and defines a function.
    ///
    /// ```
    /// # let mut module = spvgen::Module::default();
    /// let float = module.type_of::<f32>();
    /// let square = module.function("square", float, &[float], |b, x| {
    ///     b.return_value(b.mul(x[0], x[0])?)
    /// })?;
    /// # Ok::<(), spvgen::Error>(())
    /// ```
    pub fn function(
        &mut self,
        name: &str,
        result: Type,
        parameters: &[Type],
        body: impl FnOnce(&Builder<'_>, &[Inst]) -> Result<()>,
    ) -> Result<Function> {
        atomically(self, None, |module| {
            let function = module.declare_function(name, result, parameters)?;
            module.build_body(function, body).map(|()| function)
        })
    }

    /// An entry point of any stage, whose function is yet to be defined.
    ///
    /// Each execution mode comes with its literals; [`Module::set_execution_mode`] also takes ids.
    /// `finalize` lists the interface, or [`Module::set_interface`] gives it explicitly.
    pub fn declare_shader(
        &mut self,
        model: ExecutionModel,
        name: &str,
        modes: &[(ExecutionMode, &[u32])],
    ) -> Result<Function> {
        if modes.iter().any(|(mode, size)| *mode == ExecutionMode::LocalSize && size.contains(&0)) {
            return Err(Error::new(ErrorKind::Invalid, "a workgroup cannot have a size of 0"));
        }
        let function = self.declare_entry_point(model, name, &[])?;
        for (mode, literals) in modes {
            let operands: Vec<Operand> = literals.iter().copied().map(Operand::Literal).collect();
            self.set_execution_mode(function, *mode, &operands)?;
        }
        Ok(function)
    }

    fn declare_entry_point(
        &mut self,
        model: ExecutionModel,
        name: &str,
        parameters: &[Type],
    ) -> Result<Function> {
        let void = self.void_type()?;
        let function = self.declare_function(name, void, parameters)?;
        match self.add_entry_point(model, function, name, &[]) {
            Ok(_) => Ok(function),
            Err(error) => self.remove_function(function, None).and(Err(error)),
        }
    }

    /// [`Module::declare_shader`] with a body.
    pub fn shader(
        &mut self,
        model: ExecutionModel,
        name: &str,
        modes: &[(ExecutionMode, &[u32])],
        body: impl FnOnce(&Builder<'_>) -> Result<()>,
    ) -> Result<Function> {
        atomically(self, None, |module| {
            let function = module.declare_shader(model, name, modes)?;
            module.build_body(function, |builder, _| body(builder)).map(|()| function)
        })
    }

    /// A compute shader with this workgroup size.
    pub fn compute(
        &mut self,
        name: &str,
        size: [u32; 3],
        body: impl FnOnce(&Builder<'_>) -> Result<()>,
    ) -> Result<Function> {
        self.shader(ExecutionModel::GLCompute, name, &[(ExecutionMode::LocalSize, &size)], body)
    }

    /// A vertex shader.
    pub fn vertex(
        &mut self,
        name: &str,
        body: impl FnOnce(&Builder<'_>) -> Result<()>,
    ) -> Result<Function> {
        self.shader(ExecutionModel::Vertex, name, &[], body)
    }

    /// A fragment shader whose origin is the upper left.
    pub fn fragment(
        &mut self,
        name: &str,
        body: impl FnOnce(&Builder<'_>) -> Result<()>,
    ) -> Result<Function> {
        let function = self.shader(ExecutionModel::Fragment, name, &[], body)?;
        self.set_execution_mode(function, ExecutionMode::OriginUpperLeft, operands![])?;
        Ok(function)
    }

    /// An OpenCL kernel, whose body is passed the parameters.
    pub fn kernel(
        &mut self,
        name: &str,
        parameters: &[Type],
        body: impl FnOnce(&Builder<'_>, &[Inst]) -> Result<()>,
    ) -> Result<Function> {
        atomically(self, None, |module| {
            let function = module.declare_entry_point(ExecutionModel::Kernel, name, parameters)?;
            module.build_body(function, body).map(|()| function)
        })
    }
}

impl Builder<'_> {
    /// `OpFunctionCall`.
    pub fn call(&self, function: Function, args: impl Args) -> Result<Inst> {
        self.emit(Op::FunctionCall, (Arg::from(function), args))
    }

    /// One of the function's parameters.
    pub fn parameter(&self, index: usize) -> Result<Inst> {
        let (function, module) = (self.function()?, self.module()?);
        let view = module.view(function);
        let found = view.parameters().nth(index).map(Inst::from);
        found.ok_or_else(|| view.error(ErrorKind::Edit, format!("it has no parameter {index}")))
    }

    /// Completes the function: ends the builder's block if it is open, turns [variables] into
    /// values and phis, and reports any block or deferred phi that is unfinished, and any value
    /// that is used where it may not have been computed.
    ///
    /// [variables]: Builder::declare
    pub fn finish(&self) -> Result<()> {
        let (block, function) = (self.block()?, self.function()?);
        let last = self.edit(|module| {
            let (block, result) = (module.view(block), module.view(function).return_type());
            Ok(match block.terminator() {
                Some(_) => None,
                None if result.op() == Op::TypeVoid => Some(Op::Return),
                None if module.analysis::<Cfg>(function).is_reachable(block.handle()) => {
                    Some(Op::Return)
                }
                None => Some(Op::Unreachable),
            })
        })?;
        if let Some(op) = last {
            self.set_place(Place::EndOf(block))?;
            self.step(op, ())?;
        }
        let mut module = self.module()?;
        super::dead_code::close(&mut module, Some(function))?;
        if let Some(open) = module.view(function).blocks().find(|b| b.terminator().is_none()) {
            let message = format!("{} has no terminator", super::blocks::describe(open));
            return open.refuse(ErrorKind::Undefined, message);
        }
        module.finish_drafts(Some(function))
    }
}

//! Extended instruction sets.

use super::arg::{Arg, Args, list};
use super::builder::Builder;
use crate::error::Result;
use crate::grammar::SetFamily;
use crate::ir::{Inst, Module, View};
use crate::spv::{Op, Section};

/// [`Module::import_set`] for the only set of its family, which is found without reading names.
#[inline]
fn import(module: &mut Module, family: SetFamily, name: &str) -> Result<Inst> {
    let is_it = |set: &View| set.import().is_some_and(|own| own.family == family);
    let found = module.section(Section::Imports).find(is_it).map(View::inst);
    found.map_or_else(|| module.import_set(name), Ok)
}

macro_rules! extended_set {
    ($name:ident, $method:ident, $import:literal, $family:ident) => {
        #[doc = concat!("The instructions of `", $import, "`, at the place of a [`Builder`].")]
        #[derive(Debug)]
        pub struct $name<'m>(Builder<'m>);

        impl $name<'_> {
            /// Any instruction of the set, by its number.
            #[inline]
            pub fn emit(&self, number: u32, args: &[Arg]) -> Result<Inst> {
                self.value(number, args)
            }

            pub(super) fn value(&self, number: u32, args: &[Arg]) -> Result<Inst> {
                let set = self.0.edit(|module| import(module, SetFamily::$family, $import))?;
                self.0.extended(set, number, args)
            }
        }

        impl<'m> Builder<'m> {
            #[doc = concat!("The instructions of `", $import, "`, which is imported when needed.")]
            #[inline]
            pub fn $method(&self) -> $name<'m> {
                $name(Builder { shared: self.shared.clone(), given: self.given })
            }
        }
    };
}

extended_set!(Glsl, glsl, "GLSL.std.450", Glsl);
extended_set!(OpenCl, opencl, "OpenCL.std", OpenCl);

impl Builder<'_> {
    /// An instruction of any extended set, which is imported when needed.
    ///
    /// Without a [typing rule](crate::ir::Module::add_ext_typing_rule) the result type comes from
    /// [`Builder::typed`], or is void for a non-semantic set.
    pub fn ext_inst(&self, set: &str, number: u32, args: impl Args) -> Result<Inst> {
        let set = self.module()?.import_set(set)?;
        self.extended(set, number, &list(args))
    }

    fn extended(&self, set: Inst, number: u32, args: &[Arg]) -> Result<Inst> {
        let (set, number) = (Arg::from(set), Arg::word(number));
        match *args {
            [x] => self.build(Op::ExtInst, self.given, &[set, number, x]),
            [x, y] => self.build(Op::ExtInst, self.given, &[set, number, x, y]),
            _ => self.emit(Op::ExtInst, (set, number, args)),
        }
    }
}

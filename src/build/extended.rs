//! Extended instruction sets.

use super::arg::{Arg, Args, list};
use super::builder::Builder;
use crate::error::Result;
use crate::handle::Inst;
use crate::spv::Op;

macro_rules! extended_set {
    ($name:ident, $method:ident, $import:literal, $index:literal) => {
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
                let known = &self.0.shared.imports[$index];
                let set = known.get().map_or_else(|| self.0.module()?.import_set($import), Ok)?;
                known.set(Some(set));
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

extended_set!(Glsl, glsl, "GLSL.std.450", 0);
extended_set!(OpenCl, opencl, "OpenCL.std", 1);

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

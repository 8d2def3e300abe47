//! Passes, their context, and pipelines.
//!
//! ```
//! use spvgen::pass::{Changed, Context, Pipeline, from_fn};
//! use spvgen::{Module, Op};
//!
//! let remove_nops = from_fn("remove-nops", |cx: &mut Context| {
//!     let nops = cx.module().insts().filter(|inst| inst.op() == Op::Nop);
//!     let nops: Vec<_> = nops.map(|inst| inst.inst()).collect();
//!     cx.module_mut().erase_all(&nops)?;
//!     Ok(Changed::from(!nops.is_empty()))
//! });
//! let report = Pipeline::new().then(remove_nops).run(&mut Module::default())?;
//! assert_eq!(report.changed(), Changed::No);
//! # Ok::<(), spvgen::Error>(())
//! ```

mod budget;
mod context;
mod pipeline;
mod report;

pub use budget::Budget;
pub use context::{Context, ScratchTable, ScratchVec, Since};
pub use pipeline::Pipeline;
pub use report::{PassReport, Report};

use crate::error::Result;

/// Whether a pass changed the module. A pipeline repeats until all its passes say no.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Changed {
    /// The module is as it was.
    No,
    /// The module was edited.
    Yes,
}

impl From<bool> for Changed {
    fn from(changed: bool) -> Changed {
        if changed { Changed::Yes } else { Changed::No }
    }
}

impl std::ops::BitOr for Changed {
    type Output = Changed;

    fn bitor(self, other: Changed) -> Changed {
        if self == Changed::Yes { self } else { other }
    }
}

impl std::ops::BitOrAssign for Changed {
    fn bitor_assign(&mut self, other: Changed) {
        *self = *self | other;
    }
}

/// A step of a [`Pipeline`]. It declares nothing about analyses: edits outdate them by themselves.
///
/// A function or closure is a pass too; [`from_fn`] gives it a name. Diagnostics go through the
/// `log` crate, and a failure is an [`Error`](crate::Error).
pub trait Pass {
    /// The name in reports and errors.
    fn name(&self) -> &str;

    /// Does the work.
    fn run(&mut self, cx: &mut Context<'_>) -> Result<Changed>;

    /// Lends the pass to a pipeline, so that what it has gathered can be read afterwards.
    fn by_ref(&mut self) -> impl Pass
    where
        Self: Sized,
    {
        Lent(self)
    }
}

impl<F: FnMut(&mut Context<'_>) -> Result<Changed>> Pass for F {
    fn name(&self) -> &str {
        std::any::type_name::<F>()
    }

    fn run(&mut self, cx: &mut Context<'_>) -> Result<Changed> {
        self(cx)
    }
}

macro_rules! boxed_passes {
    ($($boxed:ty),*) => {$(
        impl Pass for $boxed {
            fn name(&self) -> &str {
                self.as_ref().name()
            }

            fn run(&mut self, cx: &mut Context<'_>) -> Result<Changed> {
                self.as_mut().run(cx)
            }
        }
    )*};
}

boxed_passes!(Box<dyn Pass + '_>, Box<dyn Pass + Send + '_>);

struct Lent<'a, P>(&'a mut P);

impl<P: Pass> Pass for Lent<'_, P> {
    fn name(&self) -> &str {
        self.0.name()
    }

    fn run(&mut self, cx: &mut Context<'_>) -> Result<Changed> {
        self.0.run(cx)
    }
}

/// A closure as a pass with a name.
pub fn from_fn<F>(name: &str, run: F) -> impl Pass + use<F>
where
    F: FnMut(&mut Context<'_>) -> Result<Changed>,
{
    struct Named<F>(String, F);

    impl<F: FnMut(&mut Context<'_>) -> Result<Changed>> Pass for Named<F> {
        fn name(&self) -> &str {
            &self.0
        }

        fn run(&mut self, cx: &mut Context<'_>) -> Result<Changed> {
            (self.1)(cx)
        }
    }

    Named(name.to_owned(), run)
}

#[cfg(doctest)]
#[doc = include_str!("../../docs/writing-a-pass.md")]
struct Guide;

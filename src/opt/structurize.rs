//! Gives each function structured control flow.

use super::Options;
use spvgen::Result;
use spvgen::pass::{Changed, Context};

pub fn run(cx: &mut Context<'_>, _: &Options) -> Result<Changed> {
    cx.module_mut().structurize_all().map(Changed::from)
}

//! Gives each function structured control flow.

use super::Options;
use spvgen::Result;
use spvgen::pass::{Changed, Context};

pub fn run(cx: &mut Context<'_>, _: &Options) -> Result<Changed> {
    cx.each_function(|module, function| module.structurize(function).map(drop))
}

use super::Options;
use spvgen::pass::{Changed, Context};
pub fn run(_: &mut Context<'_>, _: &Options) -> spvgen::Result<Changed> {
    Ok(Changed::No)
}

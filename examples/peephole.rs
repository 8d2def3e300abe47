//! Rewrites x / y as x * (1 / y): `peephole IN -o OUT`.

use spvgen::spv::Decoration;
use spvgen::{Error, Module, Op, Result};

/// Applies the rule wherever the source allows a less exact result.
pub fn use_reciprocals(module: &mut Module) -> Result<()> {
    module.walk_mut(|module, inst| {
        let division = module.view(inst);
        let Some([x, y]) = division.args_of(Op::FDiv) else { return Ok(()) };
        if division.has(Decoration::NoContraction) || module.view(x).equals_float(1.0) {
            return Ok(());
        }
        // No ids and no result types; 1.0 takes the type of y.
        let b = module.before(inst);
        let product = b.f_mul(x, b.f_div(1.0, y)?)?;
        module.replace(inst, product)
    })
}

fn main() -> Result<()> {
    let arguments: Vec<_> = std::env::args_os().skip(1).collect();
    let (input, output) = match &arguments[..] {
        [input, flag, output] if flag == "-o" => (input, output),
        _ => return Err(Error::other("usage: peephole IN -o OUT")),
    };
    let mut module = Module::from_bytes(&std::fs::read(input)?)?;
    use_reciprocals(&mut module)?;
    Ok(std::fs::write(output, module.to_bytes()?)?)
}

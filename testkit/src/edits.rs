//! Random edits, with no regard for whether the result is valid SPIR-V.

use fastrand::Rng;
use spvgen::ir::BlockPlace;
use spvgen::spv::{Decoration, FunctionControl};
use spvgen::{Inst, Module, Op, Place, Result, Section, operands};

/// Makes one edit with two of `handles`, which may be stale. It may be refused.
pub fn edit(module: &mut Module, rng: &mut Rng, handles: &[Inst]) -> Result<()> {
    let [a, b] = [(); 2].map(|()| *rng.choice(handles).unwrap());
    let Some(ty) = rng.choice(module.types().map(|ty| ty.handle()).collect::<Vec<_>>()) else {
        return Ok(());
    };
    let blocks: Vec<_> = module.functions().flat_map(|f| f.blocks()).map(|b| b.handle()).collect();
    let Some(block) = rng.choice(blocks.clone()) else { return Ok(()) };
    let function = module.view(block).function().unwrap().handle();
    let places = [
        Place::Before(b),
        Place::After(b),
        Place::BodyOf(block),
        Place::BeforeExit(block),
        Place::Section(Section::Globals),
    ];
    let place = rng.choice(places).unwrap();
    let index = rng.usize(..3);
    match rng.u8(..22) {
        0 => module.insert(place, Op::IAdd, Some(ty), operands![a, b]).map(drop),
        1 => module.move_to(a, place),
        2 | 3 => module.erase(a),
        4 => module.erase_all(&[a, b]),
        5 => module.copy(a, place, |old| if rng.bool() { b } else { old }).map(drop),
        6 => module.set_operand(a, index, b),
        7 => module.insert_operand(a, index, 7u64),
        8 => module.remove_operand(a, index),
        9 => module.push_operands(a, operands![b, "text"]),
        10 => module
            .set_op(a, rng.choice([Op::ISub, Op::Store, Op::Undef, Op::Name, Op::Branch]).unwrap()),
        11 => module.set_type(a, ty),
        12 => module.replace_uses(a, b),
        13 => module.replace(a, b),
        14 => module.decorate(a, Decoration::Location, operands![index as u32]),
        15 => module.set_name(a, "renamed"),
        16 => module.move_block(block, BlockPlace::After(rng.choice(blocks).unwrap())),
        17 => module.move_tail(a, block),
        18 => module.insert_parameter(function, index, ty).map(drop),
        19 => module.add_function(ty, FunctionControl::None).map(drop),
        20 => {
            let vector = module.vector_type(ty, 3)?;
            assert_eq!(
                module.find_global(Op::TypeVector, None, operands![ty, 3], &[]),
                Some(vector.inst())
            );
            Ok(())
        }
        _ => {
            module.compact();
            module.assign_ids()
        }
    }
}

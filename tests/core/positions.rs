use crate::{case, named, reread};
use spvgen::ir::Position;
use spvgen::{Module, Op, Place};

fn line(module: &Module, name: &str) -> Option<u32> {
    module.by_name(name).unwrap().source_location().map(|location| location.line)
}

#[test]
fn markers_are_positions_and_not_instructions() {
    let module = case("line_odd_places");
    assert!(module.insts().all(|view| !matches!(view.op(), Op::Line | Op::NoLine)));
    assert_eq!(
        module.by_name("t2").unwrap().source_location().unwrap().to_string(),
        "odd.comp:11:1"
    );
    assert_eq!(
        [line(&module, "s"), line(&module, "join"), line(&module, "pfn")],
        [Some(14), None, None]
    );
}

#[test]
fn positions_survive_moving_erasing_and_inserting() {
    let mut module = case("line_odd_places");
    let [t2, zero, s, x, w0] = ["t2", "zero", "s", "x", "w0"].map(|name| named(&module, name));
    module.erase(t2).unwrap();
    let moved = module.copy(zero, Place::After(s), |same| same).unwrap();
    module.set_name(moved, "moved").unwrap();
    let position = module.position_at("other.comp", 7, 3).unwrap();
    module.set_position(x, position).unwrap();
    module.set_position(w0, Position::NONE).unwrap();
    let module = reread(&module);
    let lines = ["zero", "s", "moved", "w0", "x", "y"].map(|name| line(&module, name));
    assert_eq!(lines, [Some(11), Some(14), Some(11), None, Some(7), Some(20)]);
}

#[test]
fn erasing_the_file_or_clearing_removes_the_lines() {
    let mut module = case("line_odd_places");
    let mut cleared = module.clone();
    cleared.clear_positions();
    module.erase(named(&module, "file")).unwrap();
    for module in [reread(&module), reread(&cleared)] {
        assert!(module.insts().all(|view| view.source_location().is_none()));
    }
}

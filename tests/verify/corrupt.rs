//! Seeded damage of the kind that a faulty pass does, made directly in a module's words.

use spvgen::{Module, Op, Operand, View};
use std::ops::Range;
use testkit::Rng;

#[derive(Clone, Copy, Debug)]
pub enum Damage {
    /// An id in a function becomes that of a value nearby.
    RewireLocal,
    /// Any id of the module becomes any other.
    RewireAny,
    Move,
    Retarget,
}

pub const ALL: [Damage; 4] =
    [Damage::RewireLocal, Damage::RewireAny, Damage::Move, Damage::Retarget];

fn extent(view: View<'_>) -> Range<usize> {
    let start = view.word_offset().unwrap();
    start..start + view.to_words().len()
}

/// Where in the binary an instruction names others, with what it names.
fn references<'m>(view: View<'m>) -> Vec<(usize, View<'m>)> {
    let start = extent(view).start;
    let mut found = Vec::from_iter(view.ty().map(|ty| (start + 1, *ty)));
    let mut at = start + 1 + found.len() + usize::from(view.id().is_some());
    for operand in view.operands() {
        found.extend(operand.id().map(|inst| (at, view.module().view(inst))));
        at += match operand {
            Operand::Literal64(_) => 2,
            Operand::LongLiteral(words) => words.len(),
            Operand::String(bytes) => bytes.len() / 4 + 1,
            _ => 1,
        };
    }
    found
}

/// The damaged words, and what was done. `None` if the module has no place for it.
pub fn corrupt(
    module: &Module,
    words: &[u32],
    damage: Damage,
    rng: &mut Rng,
) -> Option<(Vec<u32>, String)> {
    let mut words = words.to_vec();
    let all: Vec<View> = module.insts().collect();
    let mut pick =
        |views: Vec<View<'_>>| rng.choice(views).map(View::inst).map(|inst| module.view(inst));
    let those = |keep: &dyn Fn(View) -> bool| {
        Vec::from_iter(all.iter().copied().filter(|view| keep(*view)))
    };
    let victim = pick(match damage {
        Damage::RewireLocal | Damage::Move => those(&|view| view.block().is_some()),
        Damage::RewireAny => those(&|view| view.args().next().is_some() || view.ty().is_some()),
        Damage::Retarget => those(&|view| {
            view.op() != Op::Phi
                && view.args().any(|arg| arg.op() == Op::Label)
                && view.block().is_some()
        }),
    })?;
    let is_beside = |view: View| view.function() == victim.function();
    let other = pick(match damage {
        Damage::RewireLocal => those(&|view| view.ty().is_some() && is_beside(view)),
        Damage::RewireAny => those(&|view| view.id().is_some()),
        Damage::Move => those(&|view| view.block().is_some() && is_beside(view)),
        Damage::Retarget => those(&|view| view.op() == Op::Label && is_beside(view)),
    })?;
    if let Damage::Move = damage {
        let (from, to) = (extent(victim), extent(other).start);
        match to < from.start {
            true => words[to..from.end].rotate_right(from.len()),
            false => words[from.start..to.max(from.end)].rotate_left(from.len()),
        }
        return Some((words, format!("moved `{victim}` before `{other}`")));
    }
    let mut places = references(victim);
    places.retain(|(_, old)| match damage {
        Damage::Retarget => old.op() == Op::Label,
        Damage::RewireLocal => old.ty().is_some(),
        _ => true,
    });
    let (at, old) = rng.choice(places)?;
    words[at] = other.id()?;
    Some((words, format!("in `{victim}`, %{} became `{other}`", old.id()?)))
}

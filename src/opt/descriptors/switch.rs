//! Replaces a variable index into an array of descriptors with a case for each descriptor.

use super::super::{Options, emit};
use super::{inline_where_passed, refuse_specialised, slot_of};
use spvgen::ir::{BlockPlace, SideTable};
use spvgen::pass::{Changed, Context};
use spvgen::spv::{Decoration, SelectionControl};
use spvgen::{Block, ErrorKind, Inst, Module, Op, Operand, Place, Result, View, operands};

/// The specification's limit on the cases of a switch.
const MOST_CASES: u32 = 16_383;
/// How many instructions the pass may add in all.
const MOST_ADDED: usize = 1 << 22;
/// How many instructions may lead from a variable to the use of one of its descriptors.
const MOST_STEPS: usize = 64;

/// An index that is not a constant, and how many descriptors it chooses among.
#[derive(Clone, Copy)]
struct Choice {
    index: Inst,
    count: u32,
}

pub fn run(cx: &mut Context<'_>, _: &Options) -> Result<Changed> {
    let module = cx.module_mut();
    let is_array = |own: View| own.pointee().is_some_and(|ty| ty.op() == Op::TypeArray);
    let arrays = module.global_variables().filter(|own| slot_of(*own).is_some() && is_array(*own));
    let arrays: Vec<Inst> = arrays.map(View::inst).collect();
    if arrays.is_empty() {
        return Ok(Changed::No);
    }
    refuse_specialised(module, &arrays)?;
    inline_where_passed(module, &arrays, is_array)?;
    let mut work = emit::find(module, |user| !leads_on(user) && choice_for(user).is_some());
    let (changed, mut added) = (!work.is_empty(), 0);
    // Last first, so that splitting a block moves each instruction only once.
    while let Some(user) = work.pop() {
        let view = module.view(user);
        let Some(choice) = choice_for(view) else { continue };
        added += choice.count as usize * (3 + steps_to(view).len());
        if choice.count > MOST_CASES || added > MOST_ADDED {
            return view.refuse(ErrorKind::Limit, "a case for each descriptor would be too many");
        }
        work.extend(branch(module, user, choice)?);
    }
    // What no access used must go too, or the array could not be split.
    for step in emit::find(module, leads_on).into_iter().rev() {
        if changed && !module.view(step).is_used() {
            module.erase(step)?;
        }
    }
    Ok(changed.into())
}

/// Whether it only takes a pointer or a descriptor a step nearer to its use.
fn leads_on(inst: View<'_>) -> bool {
    let is_handle = inst.is_logical_pointer() || inst.ty().is_some_and(|ty| ty.is_descriptor());
    let op = inst.op();
    let is_step =
        matches!(op, Op::CopyObject | Op::SampledImage | Op::Image | Op::ImageTexelPointer);
    is_handle && (is_step || op.is_indexing() || (op == Op::Load && inst.is_bound_to_block()))
}

/// The steps that lead to `user`, each after those that it uses.
fn steps_to(user: View<'_>) -> Vec<View<'_>> {
    let mut steps: Vec<View> = user.args().filter(|own| leads_on(*own)).collect();
    let mut next = 0;
    while let Some(step) = steps.get(next).filter(|_| next < MOST_STEPS).copied() {
        steps.extend(step.args().filter(|own| leads_on(*own)));
        next += 1;
    }
    steps.reverse();
    steps
}

fn choice_in(step: View<'_>) -> Option<Choice> {
    let path = step.op().is_indexing().then(|| step.pointer_path())?;
    slot_of(path.root)?;
    let levels = path.root.pointee()?.through_arrays().take_while(|ty| ty.op() == Op::TypeArray);
    let (array, index) = levels.zip(path.indices).find(|(_, own)| own.constant_bits().is_none())?;
    Some(Choice { index: index.inst(), count: array.member_count()? })
}

fn choice_for(user: View<'_>) -> Option<Choice> {
    (!user.is_non_semantic()).then(|| steps_to(user).into_iter().find_map(choice_in))?
}

/// Returns the copies of `user`, which may still choose from another array.
fn branch(module: &mut Module, user: Inst, choice: Choice) -> Result<Vec<Inst>> {
    let view = module.view(user);
    let result = view.ty().filter(|_| view.is_used());
    let (Some(block), Some(next)) = (view.block(), view.next().filter(|_| view.op() != Op::Phi))
    else {
        return view
            .refuse(ErrorKind::Unsupported, "it cannot be given a case for each descriptor");
    };
    if choice.count == 1 {
        let copy = copy_for(module, user, choice, 0, Place::Before(user))?;
        return module.replace(user, copy).map(|()| vec![copy]);
    } else if result.is_some_and(|ty| !ty.allows_phi()) {
        return view
            .refuse(ErrorKind::Unsupported, "its result cannot leave a case for each descriptor");
    }
    let (result, is_loop_header) =
        (result.map(|ty| ty.handle()), block.continue_target().is_some());
    let (mut header, mut next) = (block.handle(), next.inst());
    if is_loop_header {
        header = module.split_block(user)?;
        next = module.view(user).next().map_or(next, View::inst);
    }
    let merge = module.split_block(next)?;
    let selector = emit::type_of(module.view(choice.index))?.handle();
    let mut targets: Vec<Operand> = vec![choice.index.into()];
    let (mut entries, mut copies) = (Vec::<Operand>::new(), Vec::new());
    for value in 0..choice.count {
        let case: Block = module.add_block(BlockPlace::Before(merge))?;
        let exit = module.insert(Place::EndOf(case), Op::Branch, None, operands![merge])?;
        copies.push(copy_for(module, user, choice, value, Place::Before(exit))?);
        entries.extend([copies[value as usize].into(), case.into()]);
        // An index that is out of range is undefined behaviour, so the first case is the default.
        targets.extend(module.view(selector).literal_for(value.into()).filter(|_| value > 0));
        targets.push(case.into());
    }
    if let Some(exit) = module.view(header).terminator().map(View::inst) {
        module.redefine(exit, Op::Switch, None, &targets)?;
        module.insert(
            Place::Before(exit),
            Op::SelectionMerge,
            None,
            operands![merge, SelectionControl::None],
        )?;
    }
    match result {
        Some(ty) => {
            let phi = module.insert(Place::StartOf(merge), Op::Phi, Some(ty), &entries)?;
            module.replace(user, phi)?;
        }
        None => module.erase(user)?,
    }
    Ok(copies)
}

/// Copies `user` and the steps to it, with `value` for the index.
fn copy_for(
    module: &mut Module,
    user: Inst,
    choice: Choice,
    value: u32,
    place: Place,
) -> Result<Inst> {
    let constant = emit::uint(module, value)?;
    let steps = steps_to(module.view(user)).into_iter().map(View::inst);
    let (mut copies, mut last) = (SideTable::new(), user);
    let mut made = Vec::new();
    for step in Vec::from_iter(steps.chain([user])) {
        if copies.contains(step) {
            continue;
        }
        let indexes = module.view(step).op().is_indexing();
        last = module.copy(step, place, |old| match copies.get(old) {
            _ if indexes && old == choice.index => constant,
            copy => copy.copied().unwrap_or(old),
        })?;
        module.copy_decorations(step, last)?;
        copies.insert(step, last);
        made.push(last);
    }
    let is_fixed = |step: &View| {
        !step.op().is_indexing() || step.args().skip(1).all(|own| own.op().is_constant())
    };
    if steps_to(module.view(last)).iter().all(is_fixed) {
        made.pop();
        made.into_iter()
            .try_for_each(|step| module.remove_decoration(step, Decoration::NonUniform))?;
    }
    Ok(last)
}

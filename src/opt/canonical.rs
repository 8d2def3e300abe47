//! Orders and numbers a module so that one that differs a little has nearly the same bytes.
//!
//! A global's id comes from what it is. A value's id comes from its first use, and not from its
//! definition: when a permutation computes a colour in another way, all that follows stays the same.

use super::Options;
use rustc_hash::{FxHashMap, FxHashSet};
use spvgen::analysis::Fingerprints;
use spvgen::ir::{SideTable, TypeView};
use spvgen::pass::{Changed, Context};
use spvgen::spv::StorageClass;
use spvgen::{Inst, Module, Op, Place, Result, Section, View};

/// How many ids the globals and the other values have to choose from, at least. Drivers allocate
/// by the bound, so more is not free.
const GLOBAL_IDS: usize = 4096;
const LOCAL_IDS: usize = 20_480;
/// The highest bound that every consumer must accept.
const HIGHEST_BOUND: usize = 0x3F_FFFF;

fn mix(a: u64, b: u64) -> u64 {
    Fingerprints::mix(a, b)
}

pub fn run(cx: &mut Context<'_>, _: &Options) -> Result<Changed> {
    let module = cx.module_mut();
    let before = module.to_words()?;
    module.assign_ids()?;
    let globals = global_keys(module);
    order_globals(module, &globals)?;
    let locals = local_keys(module, &globals);
    let mut globals = Vec::from_iter(globals.iter().map(|(inst, key)| (inst, *key)));
    globals.sort_by_key(|(inst, key)| (*key, module.view(*inst).id()));
    let [global_ids, local_ids] = [(GLOBAL_IDS, globals.len()), (LOCAL_IDS, locals.len())]
        .map(|(least, count)| least * (2 * count).div_ceil(least).next_power_of_two());
    if global_ids + local_ids >= HIGHEST_BOUND {
        module.assign_ids()?;
    } else {
        let mut ids = SideTable::new();
        place(&globals, 1, global_ids, &mut ids);
        place(&locals, 1 + global_ids, local_ids, &mut ids);
        order_interfaces(module, &ids)?;
        module.assign_ids_with(|own| ids.get(own).copied())?;
    }
    Ok((module.to_words()? != before).into())
}

/// Gives each a free id among `count` from `first` on. Equal keys are told apart by their order.
fn place(keys: &[(Inst, u64)], first: usize, count: usize, ids: &mut SideTable<u32>) {
    let (mut repeats, mut taken) = (FxHashMap::<u64, u64>::default(), FxHashSet::default());
    for (inst, key) in keys {
        let repeat = *repeats.entry(*key).and_modify(|own| *own += 1).or_default();
        let mut choices =
            (0..).map(|attempt| (mix(mix(*key, repeat), attempt) >> 24) % count as u64);
        let free = choices.find(|own| taken.insert(*own));
        ids.insert(*inst, (first as u64 + free.unwrap_or(0)) as u32);
    }
}

/// What each global is. A variable that a pipeline knows, and its block, are known by that alone,
/// since permutations keep different members.
fn global_keys(module: &Module) -> SideTable<u64> {
    let prints = module.module_analysis::<Fingerprints>();
    let mut keys = SideTable::new();
    let mut known = Vec::new();
    for variable in module.global_variables() {
        let class = variable.storage_class().unwrap_or(StorageClass::Private);
        if variable.decorations().next().is_some() || class == StorageClass::PushConstant {
            known.push((mix(Fingerprints::of_decorations(variable), class.0.into()), variable));
        }
    }
    known.sort_by_key(|(key, _)| *key);
    for (key, variable) in known {
        keys.insert(variable, key);
        let layers = Vec::from_iter(
            variable
                .ty()
                .into_iter()
                .chain(variable.pointee().into_iter().flat_map(TypeView::through_arrays)),
        );
        for (ty, depth) in layers
            .iter()
            .zip(0..)
            .filter(|_| layers.last().is_some_and(|ty| ty.op() == Op::TypeStruct))
        {
            keys.get_or_insert_with(*ty, || mix(key, depth));
        }
    }
    for inst in module.insts().filter(|own| own.op() != Op::Function) {
        if let Some(print) = prints.of(inst) {
            keys.get_or_insert_with(inst, || print);
        }
    }
    keys
}

/// A key for each other result, in binary order.
fn local_keys(module: &Module, globals: &SideTable<u64>) -> Vec<(Inst, u64)> {
    let shape = |inst: View| {
        let first = inst.as_block().and_then(|block| block.insts().next());
        let hash =
            Fingerprints::with(first.unwrap_or(inst), |own| globals.get(own).copied().unwrap_or(0));
        mix(hash, first.is_some().into())
    };
    let (mut own_keys, mut by_first_use, mut previous) = (SideTable::new(), SideTable::new(), 0);
    for inst in module.section(Section::Globals).chain(module.section(Section::Functions)) {
        for marker in inst.markers().filter(|own| own.op().has_result()) {
            own_keys.get_or_insert_with(marker, || shape(marker));
        }
        if inst.function().is_none() && (globals.contains(inst) || !inst.op().has_result()) {
            continue;
        }
        let own = shape(inst);
        let context = mix(own, std::mem::replace(&mut previous, own));
        if inst.op().has_result() {
            own_keys.insert(inst, context);
        }
        for (value, at) in inst.args().zip(0..) {
            by_first_use.get_or_insert_with(value, || mix(context, at));
        }
    }
    own_keys.iter().map(|(inst, own)| (inst, *by_first_use.get(inst).unwrap_or(own))).collect()
}

/// Puts the numeric types first, and the rest in the order of their last uses, so that what one
/// feature brings stands together. Decorations follow the order of their targets.
fn order_globals(module: &mut Module, keys: &SideTable<u64>) -> Result<()> {
    let globals = || module.section(Section::Globals);
    if globals().any(|own| own.op() == Op::TypeForwardPointer || own.is_continued()) {
        return Ok(());
    }
    let is_numeric = |own: &View| {
        own.as_type().is_some_and(|ty| ty.op() == Op::TypeMatrix || ty.scalar().width().is_some())
    };
    let by_key = |own: &View| keys.get(*own).copied();
    let (mut numeric, mut all) =
        (Vec::from_iter(globals().filter(is_numeric)), Vec::from_iter(globals()));
    [&mut numeric, &mut all].into_iter().for_each(|own| own.sort_by_key(by_key));
    let parts = |inst: View<'_>| {
        Vec::from_iter(inst.ty().map(|ty| ty.inst()).into_iter().chain(inst.args().map(View::inst)))
    };
    let is_movable = |own: View| {
        let op = own.op();
        own.is_global()
            && (op.is_type()
                || op.is_constant()
                || op.is_spec_constant()
                || op.is_variable()
                || op == Op::Undef)
    };
    let used = module.section(Section::Functions).rev().flat_map(parts);
    let (mut seen, mut places, mut work) = (SideTable::new(), SideTable::new(), Vec::new());
    for root in
        numeric.into_iter().map(View::inst).chain(used).chain(all.into_iter().map(View::inst))
    {
        work.push((root, false));
        while let Some((inst, has_parts)) = work.pop() {
            if has_parts {
                places.insert(inst, places.len());
            } else if is_movable(module.view(inst)) && seen.insert(inst, ()).is_none() {
                work.push((inst, true));
                work.extend(parts(module.view(inst)).into_iter().rev().map(|own| (own, false)));
            }
        }
    }
    let mut order = Vec::from_iter(places.iter().map(|(inst, _)| (inst, Section::Globals)));
    order.extend(
        globals().filter(|own| !is_movable(*own)).map(|own| (own.inst(), Section::Globals)),
    );
    let mut annotations = Vec::from_iter(module.section(Section::Annotations));
    if annotations.iter().all(|own| own.as_decoration().is_some()) {
        annotations.sort_by_cached_key(|own| {
            let target = own
                .arg(0)
                .map(|target| (places.get(target).copied().unwrap_or(usize::MAX), target.id()));
            (target, own.op().0, Vec::from_iter(own.literals()))
        });
        order.extend(annotations.into_iter().map(|own| (own.inst(), Section::Annotations)));
    }
    order.into_iter().try_for_each(|(inst, section)| module.move_to(inst, Place::Section(section)))
}

fn order_interfaces(module: &mut Module, ids: &SideTable<u32>) -> Result<()> {
    let lists = module
        .entry_points()
        .map(|entry| (entry.inst(), Vec::from_iter(entry.interface().map(View::inst))));
    Vec::from_iter(lists).into_iter().try_for_each(|(entry, mut listed)| {
        listed.sort_by_key(|own| ids.get(*own).copied());
        module.set_interface(entry, &listed)
    })
}

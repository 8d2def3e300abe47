//! From a handle back to its descriptor.

use super::super::emit;
use super::holders::is_array;
use super::search::{Search, Values};
use super::sites::{ELEMENTS, INDICES, MARKED, SELECTED, SITE, Site, Sites, VARIATION};
use rustc_hash::FxHashSet;
use spvgen::analysis::{Among, Uniformity};
use spvgen::ir::TypeView;
use spvgen::spv::Decoration;
use spvgen::{ErrorKind, Inst, Module, Op, Place, Result, Section, View};

/// How many pointers and loads are followed to the instruction that an error names.
const MOST_STEPS: usize = 16;

/// The access chains into the stand-ins, in the order of the code.
fn accesses<'m>(module: &'m Module, sites: &Sites) -> Vec<View<'m>> {
    let stand_ins = FxHashSet::from_iter(&sites.stand_ins);
    let code = module.section(Section::Functions).take_while(|_| !stand_ins.is_empty());
    code.filter(|own| {
        own.op().is_indexing() && own.arg(0).is_some_and(|base| stand_ins.contains(&base.inst()))
    })
    .collect()
}

fn element<'m>(search: &mut Search<'m>, access: View<'m>, at: usize) -> Values {
    access
        .arg(1 + at)
        .map_or(Values { is_open: true, ..Values::default() }, |own| search.values_of(own))
}

/// The values that say which descriptor is meant, where that may still be one of several.
pub fn undecided(module: &Module, sites: &Sites) -> Vec<Inst> {
    let mut search = Search::default();
    let open = accesses(module, sites).into_iter().filter(|access| {
        let values = element(&mut search, *access, SITE);
        values.is_open || values.constants.range(1..).count() > 1
    });
    open.filter_map(|access| Some(access.arg(1 + SITE)?.inst())).collect()
}

/// Returns whether there were any handles.
pub fn run(module: &mut Module, sites: Sites) -> Result<bool> {
    let mut search = Search::default();
    let plan = |access| {
        let values = element(&mut search, access, SITE);
        let bits = element(&mut search, access, VARIATION)
            .constants
            .into_iter()
            .fold(0, |all, own| all | own as u32);
        let is_merged = values.is_merged || bits & SELECTED != 0;
        Ok((access.inst(), choose(access, &values, &sites)?, bits & MARKED != 0, is_merged))
    };
    let plans: Vec<_> = accesses(module, &sites).into_iter().map(plan).collect::<Result<_>>()?;
    let (mut varying, mut chosen_by_flow) = (Vec::new(), Vec::new());
    for (access, site, is_non_uniform, is_merged) in plans {
        let indices = point_at(module, access, &site)?;
        let is_marked = indices.iter().any(|own| module.view(*own).has(Decoration::NonUniform));
        let computed = indices.into_iter().filter(|own| !module.view(*own).is_global());
        match is_non_uniform || is_marked {
            true => varying.extend(computed.map(|_| access)),
            false => {
                chosen_by_flow.extend(computed.filter(|_| is_merged).map(|index| (access, index)))
            }
        }
    }
    // Where the program chose among elements by a branch, it had no index to call non-uniform.
    if !chosen_by_flow.is_empty() {
        let uniformity = module.module_analysis::<Uniformity>();
        let varies = |(access, index): &(Inst, Inst)| {
            !uniformity
                .of_operand(module.view(*access), module.view(*index))
                .is_uniform(Among::Group)
        };
        varying.extend(chosen_by_flow.iter().filter(|own| varies(own)).map(|(access, _)| *access));
    }
    module.erase_all(&sites.stand_ins)?;
    sites.restricted.iter().try_for_each(|own| module.decorate(*own, Decoration::Restrict, &[]))?;
    if !varying.is_empty() {
        mark_non_uniform(module, varying)?;
    }
    if !sites.stand_ins.is_empty() {
        list_in_interfaces(module)?;
    }
    Ok(!sites.stand_ins.is_empty())
}

/// What the stand-in's elements are.
fn wanted(access: View<'_>) -> Option<TypeView<'_>> {
    access.arg(0)?.pointee()?.through_arrays().nth(ELEMENTS)
}

fn choose(access: View<'_>, values: &Values, sites: &Sites) -> Result<Site> {
    let module = access.module();
    let found =
        values.constants.iter().filter_map(|own| sites.all.get_index(own.checked_sub(1)? as usize));
    let found: Vec<&Site> = found.collect();
    let is_step = |own: &View| own.is_bound_to_block() || own.is_logical_pointer();
    let steps =
        std::iter::successors(Some(access), |own| own.users().next().filter(|_| is_step(own)));
    let user = steps.take(MOST_STEPS).last().unwrap_or(access);
    // One that was never assigned is undefined, so any descriptor of its kind will do.
    let any = || {
        let is_alike = |own: &View| {
            own.storage_class() == access.storage_class()
                && own.has(Decoration::DescriptorSet)
                && own
                    .pointee()
                    .is_some_and(|ty| ty.through_arrays().any(|own| Some(own) == wanted(access)))
        };
        let alike = module.global_variables().filter(is_alike);
        alike
            .min_by_key(|own| !own.is_used())
            .map(|own| Site { variable: own.inst(), path: Vec::new() })
    };
    let why = match found[..] {
        _ if values.is_open && found.len() < 2 => {
            "which resource this uses is not known before the shader runs".into()
        }
        [site] => return Ok(site.clone()),
        [] => match any() {
            Some(site) => return Ok(site),
            None => "the resource that this uses is never assigned".into(),
        },
        _ => {
            let names = found.iter().take(8).map(|site| emit::mention(module.view(site.variable)));
            let more = if found.len() > 8 { " or another" } else { "" };
            let names = Vec::from_iter(names).join(" or ");
            format!(
                "whether this uses {names}{more} depends on a run-time value; put them in one array"
            )
        }
    };
    user.refuse(ErrorKind::Invalid, why)
}

/// Returns the indices into arrays of descriptors.
fn point_at(module: &mut Module, access: Inst, site: &Site) -> Result<Vec<Inst>> {
    let view = module.view(access);
    let (mut ty, mut path) =
        (Some(emit::pointee_of(module.view(site.variable))?), site.path.clone());
    for step in &site.path {
        ty = ty.and_then(|own| own.member(step.unwrap_or(0)));
    }
    let above_wanted = ty.into_iter().flat_map(TypeView::through_arrays);
    path.extend(
        above_wanted.take_while(|own| is_array(*own) && Some(*own) != wanted(view)).map(|_| None),
    );
    let count = path.iter().filter(|step| step.is_none()).count();
    if count > ELEMENTS - INDICES {
        return view
            .refuse(ErrorKind::Limit, "its descriptor is in more than three levels of arrays");
    }
    let without_cast = |index: View| {
        let source =
            index.views_of(Op::Bitcast).filter(|[own]| own.ty().is_some_and(|ty| ty.is_int()));
        source.map_or(index, |[own]| own).inst()
    };
    let indices: Vec<Inst> = view.args().skip(1 + INDICES).take(count).map(without_cast).collect();
    let (rest, mut left) =
        (Vec::from_iter(view.args().skip(1 + ELEMENTS).map(View::inst)), indices.clone());
    let index = |step: Option<u32>| match step.is_none().then(|| left.pop()).flatten() {
        Some(index) => Ok(index),
        None => emit::uint(module, step.unwrap_or(0)),
    };
    let mut all: Vec<Inst> = path.into_iter().map(index).collect::<Result<_>>()?;
    all.extend(rest);
    // A twin shows what type the real path gives.
    let twin = emit::chain(module, Place::Before(access), site.variable, &all)?;
    if twin == site.variable {
        module.replace_uses(access, twin)?;
        return module.erase(access).map(|()| indices);
    }
    let (ty, operands) =
        (module.view(twin).type_handle(), Vec::from_iter(module.view(twin).operands()));
    module.redefine(access, Op::AccessChain, ty, &operands)?;
    module.erase(twin).map(|()| indices)
}

/// Decorates each access, and the pointers and descriptors that come from it.
fn mark_non_uniform(module: &mut Module, mut work: Vec<Inst>) -> Result<()> {
    let mut seen = FxHashSet::default();
    while let Some(inst) = work.pop() {
        if seen.insert(inst) {
            emit::mark_non_uniform(module, inst)?;
            let users = module.view(inst).users();
            let is_handle = |own: &View| {
                own.is_logical_pointer() || own.ty().is_some_and(|ty| ty.is_descriptor())
            };
            work.extend(users.filter(is_handle).map(View::inst));
        }
    }
    module.declare_requirements()
}

/// From SPIR-V 1.4 on, an entry point lists each descriptor that it uses.
fn list_in_interfaces(module: &mut Module) -> Result<()> {
    if module.version() < spvgen::Version::V1_4 {
        return Ok(());
    }
    let calls = module.module_analysis::<spvgen::analysis::CallGraph>();
    let lists = module.entry_points().map(|entry| {
        let used = calls.reachable_variables([entry.function().handle()]);
        let all =
            indexmap::IndexSet::<Inst>::from_iter(entry.interface().map(View::inst).chain(used));
        (entry.inst(), Vec::from_iter(all))
    });
    Vec::from_iter(lists).into_iter().try_for_each(|(entry, all)| module.set_interface(entry, &all))
}

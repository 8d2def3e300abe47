//! From a handle back to its descriptor.

use super::super::emit;
use super::holders::{is_array, is_local};
use super::sites::{ELEMENTS, INDICES, NON_UNIFORM, SITE, Site, Sites};
use rustc_hash::FxHashSet;
use spvgen::analysis::{Among, PointerUseKind, Uniformity};
use spvgen::ir::TypeView;
use spvgen::spv::Decoration;
use spvgen::{ErrorKind, Inst, Module, Op, Place, Result, View};
use std::collections::BTreeSet;

/// Longer than any type is deep, in a valid module.
const LONGEST_PATH: usize = 256;

/// The constants that an integer may be.
#[derive(Default)]
struct Values {
    constants: BTreeSet<u64>,
    /// It may be something else too.
    is_open: bool,
    /// Several ways lead to it.
    is_merged: bool,
}

/// Indices into a composite, the outermost last. `None` is any.
type Path = Vec<Option<u32>>;

/// Follows a part of a value back through composites, phis, locals and calls, whatever the flow.
struct Search<'m> {
    found: Values,
    work: Vec<(View<'m>, Path)>,
}

/// What is left of `path` within the part at `written`, unless the two lie apart.
fn within(path: &Path, written: impl Iterator<Item = Option<u32>>) -> Option<Path> {
    let mut rest = path.clone();
    for index in written {
        let own = rest.pop()?;
        own.zip(index).is_none_or(|(a, b)| a == b).then_some(())?;
    }
    Some(rest)
}

fn indices_of<'m>(pointer: View<'m>) -> impl DoubleEndedIterator<Item = Option<u32>> + use<'m> {
    pointer
        .pointer_path()
        .indices
        .into_iter()
        .map(|own| own.constant_bits().map(|bits| bits as u32))
}

impl<'m> Search<'m> {
    fn values_of(value: View<'m>) -> Values {
        let mut search = Search { found: Values::default(), work: vec![(value, Path::new())] };
        let mut seen = FxHashSet::default();
        while let Some((value, path)) = search.work.pop() {
            if seen.insert((value.inst(), path.clone())) {
                search.found.is_open |=
                    path.len() > LONGEST_PATH || search.step(value, path).is_none();
            }
        }
        search.found
    }

    fn any_of(&mut self, values: impl IntoIterator<Item = View<'m>>, path: &Path) {
        self.found.is_merged = true;
        self.work.extend(values.into_iter().map(|own| (own, path.clone())));
    }

    fn step(&mut self, value: View<'m>, mut path: Path) -> Option<()> {
        match value.op() {
            Op::Undef => {}
            Op::ConstantNull => _ = self.found.constants.insert(0),
            Op::Constant => _ = self.found.constants.insert(value.constant_bits()?),
            Op::ConstantComposite | Op::CompositeConstruct => match path.pop()? {
                Some(index) => self.work.push((value.arg(index as usize)?, path)),
                None => self.any_of(value.args(), &path),
            },
            Op::CompositeExtract => {
                path.extend(value.literals().rev().map(Some));
                self.work.push((value.arg(0)?, path));
            }
            Op::CompositeInsert => {
                let inner = within(&path, value.literals().map(Some));
                let is_replaced =
                    inner.as_ref().is_some_and(|rest| !path[rest.len()..].contains(&None));
                self.work.extend(value.arg(0).zip(inner));
                self.work.extend(value.arg(1).filter(|_| !is_replaced).zip(Some(path)));
            }
            Op::CopyObject | Op::CopyLogical => self.work.push((value.arg(0)?, path)),
            Op::Phi => self.any_of(value.incoming().map(|(own, _)| own), &path),
            Op::Select => self.any_of(value.args().skip(1), &path),
            Op::FunctionParameter => {
                let function = value.function()?;
                let at = 1 + function.parameters().position(|own| own == value)?;
                self.any_of(function.calls().filter_map(|call| call.arg(at)), &path);
            }
            Op::FunctionCall => {
                let exits = value.callee()?.blocks().filter_map(|block| block.terminator());
                self.any_of(
                    exits.filter_map(|own| Some(own.views_of::<1>(Op::ReturnValue)?[0])),
                    &path,
                );
            }
            Op::Load => {
                path.extend(indices_of(value.arg(0)?).rev());
                self.work.push((value.arg(0)?.pointer_root(), path));
            }
            Op::Variable if is_local(value.ty()?) => {
                self.any_of(value.arg(1), &path);
                for found in value.pointer_uses() {
                    match found.kind {
                        PointerUseKind::Store => self.work.extend(
                            found.user.arg(1).zip(within(&path, indices_of(found.pointer))),
                        ),
                        PointerUseKind::Derive | PointerUseKind::Load | PointerUseKind::Mention => {
                        }
                        _ => return None,
                    }
                }
            }
            _ => return None,
        }
        Some(())
    }
}

/// The access chains into the stand-ins.
fn accesses<'m>(module: &'m Module, sites: &Sites) -> Vec<View<'m>> {
    sites.stand_ins.iter().flat_map(|own| module.view(*own).users()).collect()
}

fn element(access: View<'_>, at: usize) -> Values {
    access.arg(1 + at).map_or(Values { is_open: true, ..Values::default() }, Search::values_of)
}

/// The values that say which descriptor is meant, where that may still be one of several.
pub fn undecided(module: &Module, sites: &Sites) -> Vec<Inst> {
    let is_undecided = |access: &View| {
        let values = element(*access, SITE);
        values.is_open || values.constants.len() > 1
    };
    let open = accesses(module, sites).into_iter().filter(is_undecided);
    open.filter_map(|access| Some(access.arg(1 + SITE)?.inst())).collect()
}

/// Returns whether there were any handles.
pub fn run(module: &mut Module, sites: Sites) -> Result<bool> {
    let plan = |access: View| {
        let values = element(access, SITE);
        let site = choose(access, &values, &sites)?;
        Ok((
            access.inst(),
            site,
            element(access, NON_UNIFORM).constants.contains(&1),
            values.is_merged,
        ))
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
    let found = values.constants.iter().filter_map(|own| sites.all.get_index(*own as usize));
    let found: Vec<&Site> = found.collect();
    let is_step = |own: &View| own.is_bound_to_block() || own.is_logical_pointer();
    let steps =
        std::iter::successors(Some(access), |own| own.users().next().filter(|_| is_step(own)));
    let user = steps.take(LONGEST_PATH).last().unwrap_or(access);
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

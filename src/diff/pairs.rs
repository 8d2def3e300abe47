//! Finding the counterpart in the old module of each instruction of the new one.

use super::{Differ, align};
use crate::analysis::Fingerprints;
use crate::ir::{FunctionView, Inst, Module, SideTable, View};
use crate::spv::{Decoration, Op, Section};
use rustc_hash::FxHashMap;
use std::collections::VecDeque;
use std::hash::Hash;

const OLD: usize = 0;
const NEW: usize = 1;

struct Pairs<'m> {
    /// What each module has outside function bodies.
    globals: [Vec<View<'m>>; 2],
    /// For each module, the counterparts in the other.
    partners: [SideTable<Inst>; 2],
}

/// The old counterpart of each new instruction that has one.
pub(super) fn find(differ: &Differ, old: &Module, new: &Module) -> SideTable<Inst> {
    let prints = [old, new].map(Module::module_analysis::<Fingerprints>);
    let globals = [old, new].map(|own| {
        let outside = own.insts().filter(|it| it.op() == Op::Function || it.function().is_none());
        outside.filter(|it| it.op().has_result()).collect()
    });
    let mut pairs = Pairs { globals, partners: Default::default() };
    let name = |own: View| own.name().filter(|name| !name.is_empty());
    let of_entry =
        |own: View| own.users().find_map(View::as_entry_point).map(|it| (it.model(), it.name()));
    pairs.by(|_, _, own| own.as_function().and_then(|_| of_entry(own)));
    // Equal types are told apart by what has them and what they are made of, so they wait.
    let named_print = |side: usize, own: View| Some((prints[side].of(own)?, name(own)));
    let is_distinct = |own: View| !own.op().is_repeatable_type();
    pairs.by(|_, side, own| named_print(side, own).filter(|_| is_distinct(own)));
    pairs.by(|_, _, own| Some((own.op(), own.linkage()?.name)));
    pairs.by(|_, _, own| Some((own.storage_class(), role(differ, own)?)));
    pairs.follow_types(old, new);
    pairs.by(|_, side, own| named_print(side, own).filter(|(_, name)| name.is_some()));
    pairs.by(|all, side, own| Some((named_print(side, own)?, all.content(side, own))));
    pairs.by(|_, side, own| named_print(side, own));
    pairs.by(|_, _, own| Some((own.op(), own.storage_class(), name(own)?)));
    pairs.by(|_, side, own| prints[side].of(own));
    pairs.follow_types(old, new);
    pairs.by_content();
    pairs.by(|all, side, own| own.as_function().map(|_| all.content(side, own)));
    for function in new.functions() {
        if let Some(other) =
            pairs.partners[NEW].get(function).and_then(|own| old.view(*own).as_function())
        {
            pairs.align(&[code(other), code(function)]);
        }
    }
    let markers = [old, new].map(|own| {
        with_markers(own.section(Section::Globals)).filter(|it| it.section().is_none()).collect()
    });
    pairs.align(&markers);
    let [_, counterparts] = pairs.partners;
    counterparts
}

/// How a pipeline knows a variable or a constant.
fn role(differ: &Differ, own: View<'_>) -> Option<[Option<u32>; 7]> {
    use Decoration as D;
    let stated = |kind, is_ignored: bool| own.decoration_value(kind).filter(|_| !is_ignored);
    let [set, binding] =
        [D::DescriptorSet, D::Binding].map(|kind| stated(kind, differ.ignores_bindings));
    let [location, component, index] =
        [D::Location, D::Component, D::Index].map(|kind| stated(kind, differ.ignores_locations));
    let all = [
        stated(D::BuiltIn, false),
        stated(D::SpecId, false),
        set,
        binding,
        location,
        component,
        index,
    ];
    all.iter().any(Option::is_some).then_some(all)
}

/// Each instruction, after the source positions that are first in force at it.
fn with_markers<'m>(insts: impl Iterator<Item = View<'m>>) -> impl Iterator<Item = View<'m>> {
    let mut seen = SideTable::new();
    let all = insts.flat_map(|own| own.markers().filter(|it| it.id().is_some()).chain([own]));
    all.filter(move |own| seen.insert(*own, ()).is_none())
}

fn code(function: FunctionView<'_>) -> Vec<View<'_>> {
    with_markers(function.insts()).filter(|own| own.op() != Op::Function).collect()
}

impl<'m> Pairs<'m> {
    fn pair(&mut self, old: View<'_>, new: View<'_>) -> bool {
        let is_free = !self.partners[OLD].contains(old) && !self.partners[NEW].contains(new);
        if is_free {
            self.partners[OLD].insert(old, new.inst());
            self.partners[NEW].insert(new, old.inst());
        }
        is_free
    }

    /// Pairs the globals that are still alone and have equal keys, in their order.
    fn by<K: Hash + Eq>(&mut self, key: impl Fn(&Self, usize, View<'m>) -> Option<K>) {
        let mut waiting = FxHashMap::<K, VecDeque<View>>::default();
        for own in self.globals[OLD].iter().filter(|own| !self.partners[OLD].contains(**own)) {
            key(self, OLD, *own)
                .into_iter()
                .for_each(|key| waiting.entry(key).or_default().push_back(*own));
        }
        for at in 0..self.globals[NEW].len() {
            let new = self.globals[NEW][at];
            let key = (!self.partners[NEW].contains(new)).then(|| key(self, NEW, new)).flatten();
            if let Some(old) = key.and_then(|key| waiting.get_mut(&key)?.pop_front()) {
                self.pair(old, new);
            }
        }
    }

    /// The types of two variables that are one are one too, though they differ.
    fn follow_types(&mut self, old: &'m Module, new: &'m Module) {
        let mut work = Vec::from_iter(
            self.partners[NEW].iter().map(|(own, other)| (old.view(*other), new.view(own))),
        );
        while let Some((old, new)) = work.pop() {
            let parts = |own: View<'m>| own.ty().map(|ty| *ty).into_iter().chain(own.args());
            let are_alike = |(a, b): &(View, View)| a.op() == b.op() && a.op().is_repeatable_type();
            let alike = Vec::from_iter(parts(old).zip(parts(new)).filter(are_alike));
            work.extend(alike.into_iter().filter(|(a, b)| self.pair(*a, *b)));
        }
    }

    /// A number that an instruction shares with its counterpart, and with nothing else.
    fn identity(&self, side: usize, own: View<'_>) -> u64 {
        let in_old =
            if side == OLD { Some(own.inst()) } else { self.partners[NEW].get(own).copied() };
        in_old.map_or(!(own.index() as u64), |old| old.index() as u64)
    }

    /// A hash in which paired globals are equal, and all that is in a function is.
    fn content(&self, side: usize, inst: View<'_>) -> u64 {
        let is_local = |own: View| own.op() != Op::Function && own.function().is_some();
        Fingerprints::with(inst, |own| if is_local(own) { 0 } else { self.identity(side, own) })
    }

    /// Pairs what is made in the same way of things that are paired.
    fn by_content(&mut self) {
        self.by(|all, side, own| (own.op() != Op::Function).then(|| all.content(side, own)));
    }

    /// Pairs instructions in order: first those whose operands are alike too, then those that are
    /// alike themselves, and then those with the same opcode and type.
    fn align(&mut self, code: &[Vec<View<'m>>; 2]) {
        let mut gaps = vec![[&code[OLD][..], &code[NEW][..]]];
        let mut found: Vec<[View; 2]> = Vec::new();
        for strictness in [2, 1, 0] {
            let key = |side: usize, own: View| match strictness {
                0 => Fingerprints::mix(
                    own.op().0.into(),
                    own.ty().map_or(0, |ty| self.identity(side, *ty)),
                ),
                1 => self.content(side, own),
                _ => own
                    .args()
                    .filter(|it| it.block().is_some())
                    .map(|it| self.content(side, it))
                    .fold(self.content(side, own), Fingerprints::mix),
            };
            for gap in std::mem::take(&mut gaps)
                .into_iter()
                .filter(|[a, b]| !a.is_empty() && !b.is_empty())
            {
                let [old, new] = [OLD, NEW]
                    .map(|side| Vec::from_iter(gap[side].iter().map(|own| key(side, *own))));
                let common = align::common(old.into_iter(), new.into_iter());
                found.extend(common.iter().map(|(a, b)| [gap[OLD][*a], gap[NEW][*b]]));
                gaps.extend(align::stretches(&common, gap).map(|(before, _)| before));
            }
        }
        found.into_iter().for_each(|[old, new]| _ = self.pair(old, new));
    }
}

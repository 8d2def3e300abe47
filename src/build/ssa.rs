//! Variables that become SSA values and phis.
//!
//! A read that no assignment in its block precedes gets a declared value. When the function is
//! finished, each of those is traced back through the flow graph, as in Braun et al., "Simple and
//! Efficient Construction of Static Single Assignment Form", with every block sealed.

use super::arg::Arg;
use super::builder::Builder;
use super::emit::leads_to_resource;
use crate::error::Result;
use crate::handle::{Block, Inst, Type};
use crate::ir::{Module, Operand, Place, View};
use crate::operands;
use crate::spv::{Decoration, Op};
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

/// A variable of one function that takes no memory: its reads become values and phis.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Variable {
    number: u32,
    ty: Type,
}

impl Builder<'_> {
    /// A new variable, which is undefined until it is set. It works with any control flow.
    pub fn declare(&self, ty: Type) -> Result<Variable> {
        let mut module = self.module()?;
        module.try_view(ty)?;
        module.drafts.variables += 1;
        Ok(Variable { number: module.drafts.variables, ty })
    }

    /// Assigns to a variable. Within a block, what was built last counts as last.
    pub fn set(&self, variable: Variable, value: impl Into<Arg>) -> Result<()> {
        self.assign(variable, value.into())
    }

    fn assign(&self, variable: Variable, value: Arg) -> Result<()> {
        let (block, mut module) = (self.block()?, self.module()?);
        let value = module.value_from(value, Some(variable.ty), "the variable's new value")?;
        module.drafts.assigned.insert((variable.number, block), value);
        Ok(())
    }

    /// The value of a variable.
    ///
    /// A read that needs no phi becomes a copy, which [`Module::finalize`] removes unless it has
    /// been named, decorated or given a new use.
    pub fn get(&self, variable: Variable) -> Result<Inst> {
        let (block, mut module) = (self.block()?, self.module()?);
        if let Some(value) = module.drafts.assigned.get(&(variable.number, block)) {
            return Ok(*value);
        }
        let value = module.declare_value(variable.ty)?;
        module.drafts.assigned.insert((variable.number, block), value);
        module.drafts.reads.push((variable.number, block, value));
        Ok(value)
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Source {
    Undefined,
    Value(Inst),
    /// An index of [`Tracer::entries`].
    Entry(usize),
}

/// A variable on entry to a block.
struct Entry {
    variable: u32,
    block: Block,
    ty: Type,
    /// Its declared value, if it was read or is to be a phi.
    value: Option<Inst>,
    inputs: SmallVec<[(Source, Block); 2]>,
    users: SmallVec<[usize; 2]>,
    /// What it has turned out to equal, which spares the phi.
    same: Option<Source>,
}

#[derive(Default)]
struct Tracer {
    entries: Vec<Entry>,
    by_place: FxHashMap<(u32, Block), usize>,
    by_value: FxHashMap<Inst, usize>,
}

impl Tracer {
    fn entry(&mut self, variable: u32, block: Block, ty: Type) -> usize {
        *self.by_place.entry((variable, block)).or_insert_with(|| {
            let (inputs, users) = Default::default();
            self.entries.push(Entry {
                variable,
                block,
                ty,
                value: None,
                inputs,
                users,
                same: None,
            });
            self.entries.len() - 1
        })
    }

    /// Gives each entry its inputs, adding entries for the blocks that a variable passes through.
    fn trace(&mut self, module: &Module, assigned: &FxHashMap<(u32, Block), Inst>) {
        let (mut next, mut seen) = (0, FxHashSet::default());
        while let Some(&Entry { variable, block, ty, .. }) = self.entries.get(next) {
            let predecessors = module.get(block).into_iter().flat_map(|block| block.predecessors());
            for from in predecessors.map(Block::from).filter(|from| seen.insert(*from)) {
                let source = match assigned.get(&(variable, from)) {
                    None => Source::Entry(self.entry(variable, from, ty)),
                    Some(value) => self
                        .by_value
                        .get(value)
                        .map_or(Source::Value(*value), |at| Source::Entry(*at)),
                };
                if let Source::Entry(input) = source {
                    self.entries[input].users.push(next);
                }
                self.entries[next].inputs.push((source, from));
            }
            self.entries[next].inputs.iter().for_each(|(_, from)| _ = seen.remove(from));
            next += 1;
        }
    }

    /// Follows [`Entry::same`] to its end, and shortens the way there.
    fn root(&mut self, start: Source) -> Source {
        let step = |source: &Source| match source {
            Source::Entry(at) => self.entries[*at].same,
            _ => None,
        };
        let (root, mut source) =
            (std::iter::successors(Some(start), step).last().unwrap_or(start), start);
        while let (Source::Entry(at), true) = (source, source != root) {
            source = self.entries[at].same.replace(root).unwrap_or(root);
        }
        root
    }

    /// Finds the entries whose inputs, other than themselves, are all the same.
    fn remove_trivial(&mut self) {
        let mut pending: Vec<usize> = (0..self.entries.len()).collect();
        'entries: while let Some(at) = pending.pop() {
            if self.entries[at].same.is_some() {
                continue;
            }
            let mut only = None;
            for index in 0..self.entries[at].inputs.len() {
                let source = self.root(self.entries[at].inputs[index].0);
                if source != Source::Entry(at) && *only.get_or_insert(source) != source {
                    continue 'entries;
                }
            }
            self.entries[at].same = Some(only.unwrap_or(Source::Undefined));
            let mut users = std::mem::take(&mut self.entries[at].users);
            let Some(Source::Entry(other)) = only else {
                pending.extend(users);
                continue;
            };
            // Only a user of both can have become trivial, so the shorter list is enough.
            let others = &mut self.entries[other].users;
            if others.len() < users.len() {
                std::mem::swap(others, &mut users);
            }
            others.extend_from_slice(&users);
            pending.extend(users.into_iter().chain([other]));
        }
    }

    /// The instruction for a source. An entry that gets its first sources `phis`.
    fn value(
        &mut self,
        module: &mut Module,
        source: Source,
        ty: Type,
        phis: &mut Vec<usize>,
    ) -> Result<Inst> {
        match self.root(source) {
            Source::Undefined => module.undef(ty),
            Source::Value(value) => Ok(value),
            Source::Entry(at) => match self.entries[at].value {
                Some(value) => Ok(value),
                None => {
                    phis.push(at);
                    Ok(*self.entries[at].value.insert(module.declare_value(ty)?))
                }
            },
        }
    }
}

/// Gives each of `reads` its definition.
pub(super) fn resolve(
    module: &mut Module,
    reads: Vec<(u32, Block, Inst)>,
    assigned: FxHashMap<(u32, Block), Inst>,
) -> Result<()> {
    let mut tracer = Tracer::default();
    for (variable, block, value) in reads {
        let Some(ty) = module.get(value).and_then(|view| view.ty()) else { continue };
        let at = tracer.entry(variable, block, ty.handle());
        tracer.entries[at].value = Some(value);
        tracer.by_value.insert(value, at);
    }
    let read = 0..tracer.entries.len();
    tracer.trace(module, &assigned);
    tracer.remove_trivial();

    let (mut phis, copies): (Vec<usize>, Vec<usize>) =
        read.partition(|at| tracer.entries[*at].same.is_none());
    let (mut sources, mut spares, mut users) = (Vec::new(), Vec::new(), Vec::new());
    let mut own = FxHashSet::default();
    for at in copies {
        let Entry { ty, value: Some(declared), .. } = tracer.entries[at] else { continue };
        let value = tracer.value(module, Source::Entry(at), ty, &mut phis)?;
        let Entry { block, .. } = tracer.entries[at];
        if module.view(declared).decorations().next().is_none() {
            users.extend(module.view(declared).users().map(View::inst));
            module.replace_uses(declared, value)?;
        }
        sources.push(value);
        spares.push((declared, block, value));
    }
    while let Some(at) = phis.pop() {
        let Entry { block, ty, value: Some(phi), .. } = tracer.entries[at] else { continue };
        let mut operands: Vec<Operand> = Vec::new();
        for (source, from) in std::mem::take(&mut tracer.entries[at].inputs) {
            operands.extend([tracer.value(module, source, ty, &mut phis)?.into(), from.into()]);
        }
        users.extend(module.view(phi).users().map(View::inst));
        module.define(phi, Place::StartOf(block), Op::Phi, &operands)?;
        sources.extend(operands.iter().filter_map(Operand::id));
        own.insert(phi);
    }
    for (declared, block, value) in spares {
        module.define(declared, Place::BodyOf(block), Op::CopyObject, operands![value])?;
        module.drafts.spare_copies.push(declared);
        own.extend(module.view(declared).is_used().then_some(declared));
    }
    spread_non_uniform(module, sources, &own)?;
    // Whether a read is a constant was not known when these were built.
    users.into_iter().try_for_each(|user| module.view(user).check_types())
}

/// Takes `NonUniform` from the `values` that have it through the variables' `own` phis and copies,
/// and on to the resources that they select.
fn spread_non_uniform(
    module: &mut Module,
    mut values: Vec<Inst>,
    own: &FxHashSet<Inst>,
) -> Result<()> {
    let mut seen = FxHashSet::default();
    values.retain(|value| module.view(*value).has(Decoration::NonUniform) && seen.insert(*value));
    while let Some(value) = values.pop() {
        let users = module.view(value).users();
        let heirs = users.filter(|user| own.contains(&user.inst()) || leads_to_resource(*user));
        for heir in heirs.map(View::inst).filter(|heir| seen.insert(*heir)).collect::<Vec<_>>() {
            module.decorate(heir, Decoration::NonUniform, &[])?;
            values.push(heir);
        }
    }
    Ok(())
}

//! A variable for each descriptor of an array or a struct, on consecutive bindings.

use super::super::{Options, emit};
use super::{inline_where_passed, parts, refuse_specialised, slot_of};
use rustc_hash::FxHashMap;
use spvgen::ir::{Annotation, SideTable, TypeView};
use spvgen::pass::{Changed, Context};
use spvgen::spv::Decoration;
use spvgen::{ErrorKind, Inst, Module, Op, Operand, Place, Result, View, operands};
use std::collections::BTreeMap;

/// The specification's limit on global variables.
const MOST_VARIABLES: u32 = 65_535;

pub fn all(cx: &mut Context<'_>, options: &Options) -> Result<Changed> {
    run(cx.module_mut(), options, |ty| is_array(ty) || is_struct(ty))
}

pub fn arrays(cx: &mut Context<'_>, options: &Options) -> Result<Changed> {
    run(cx.module_mut(), options, is_array)
}

pub fn structs(cx: &mut Context<'_>, options: &Options) -> Result<Changed> {
    run(cx.module_mut(), options, is_struct)
}

fn is_array(ty: TypeView<'_>) -> bool {
    ty.op() == Op::TypeArray
}

/// Whether it is a struct of descriptors, and not the content of one.
fn is_struct(ty: TypeView<'_>) -> bool {
    let marks = [Decoration::Block, Decoration::BufferBlock, Decoration::Offset];
    ty.op() == Op::TypeStruct && !ty.decorations().any(|found| marks.contains(&found.kind()))
}

struct Splitter {
    is_group: fn(TypeView<'_>) -> bool,
    /// How many bindings each array or struct of descriptors takes.
    counts: SideTable<u32>,
    /// For each old variable, the new one at each path.
    pieces: SideTable<BTreeMap<Vec<u32>, Inst>>,
}

fn run(
    module: &mut Module,
    options: &Options,
    is_group: fn(TypeView<'_>) -> bool,
) -> Result<Changed> {
    let is_chosen = |own: &View| slot_of(*own).is_some() && own.pointee().is_some_and(is_group);
    let variables: Vec<Inst> =
        module.global_variables().filter(is_chosen).map(View::inst).collect();
    if variables.is_empty() {
        return Ok(Changed::No);
    }
    refuse_specialised(module, &variables)?;
    inline_where_passed(module, &variables, |pointer| pointer.pointee().is_some_and(is_group))?;
    let mut splitter = Splitter { is_group, counts: SideTable::new(), pieces: SideTable::new() };
    for ty in module.types().filter(|ty| is_array(*ty) || is_struct(*ty)) {
        let count = splitter.bindings_before(ty, ty.member_count().unwrap_or(0));
        splitter.counts.insert(ty, count);
    }
    for &variable in &variables {
        splitter.pieces.insert(variable, BTreeMap::new());
        parts::redirect(module, variable, is_group, |module, user, indices| {
            let constant = |index: &Inst| module.view(*index).constant_bits()?.try_into().ok();
            let Some(path) = indices.iter().map(constant).collect::<Option<Vec<u32>>>() else {
                let name = emit::mention(module.view(variable));
                let why = format!(
                    "cannot split {name}, whose index is not a constant; run switch-descriptors first"
                );
                return module.view(user).refuse(ErrorKind::Unsupported, why);
            };
            splitter.piece(module, variable, &path)
        })?;
        if options.preserve_bindings {
            splitter.make_every_piece(module, variable)?;
        }
    }
    splitter.pair_counters(module)?;
    splitter.list_pieces(module)?;
    module.erase_all(&variables)?;
    splitter.warn_of_overlaps(module);
    Ok(Changed::Yes)
}

impl Splitter {
    /// How many bindings the first `members` members of a group take.
    fn bindings_before(&self, group: TypeView<'_>, members: u32) -> u32 {
        let count = |ty: View| self.counts.get(ty).copied().unwrap_or(1);
        match group.op() {
            Op::TypeStruct => {
                group.args().take(members as usize).map(count).fold(0, u32::saturating_add)
            }
            _ => group.arg(0).map_or(1, count).saturating_mul(members),
        }
    }

    fn piece(&mut self, module: &mut Module, variable: Inst, path: &[u32]) -> Result<Inst> {
        if let Some(known) = self.pieces.get(variable).and_then(|own| own.get(path)) {
            return Ok(*known);
        }
        let view = module.view(variable);
        let (mut ty, mut name) = (emit::pointee_of(view)?, view.name());
        let mut binding = view.decoration_value(Decoration::Binding);
        let mut of_members = Vec::new();
        for &index in path {
            let Some(part) = ty.member(index).filter(|_| Some(index) < ty.member_count()) else {
                return view.refuse(
                    ErrorKind::Invalid,
                    format!("the index {index} into it is out of range"),
                );
            };
            binding = binding.and_then(|own| own.checked_add(self.bindings_before(ty, index)));
            name = name.map(|name| match (ty.op(), ty.member_name(index)) {
                (Op::TypeStruct, Some(member)) => format!("{name}.{member}"),
                (Op::TypeStruct, None) => format!("{name}.{index}"),
                _ => format!("{name}[{index}]"),
            });
            let own = ty.decorations().filter(|found| found.member() == Some(index));
            of_members
                .extend(own.map(|it| Annotation::new(it.kind(), &Vec::from_iter(it.operands()))));
            ty = part;
        }
        let Some((class, binding)) = view.storage_class().zip(binding) else {
            return view.refuse(ErrorKind::Limit, "its bindings would pass 2³²");
        };
        // An array of input attachments takes consecutive indices, as it now does bindings.
        let offset = binding - view.decoration_value(Decoration::Binding).unwrap_or(binding);
        let attachment = view.decoration_value(Decoration::InputAttachmentIndex);
        if let Some(index) = attachment.map(|first| first.saturating_add(offset)) {
            of_members.push(Annotation::new(Decoration::InputAttachmentIndex, operands![index]));
        }
        let pointer = module.pointer_type(class, ty.handle())?;
        let piece = module.insert(
            Place::Before(variable),
            Op::Variable,
            Some(pointer),
            operands![class],
        )?;
        module.copy_decorations(variable, piece)?;
        module.decorate(piece, Decoration::Binding, operands![binding])?;
        of_members.iter().try_for_each(|own| module.decorate(piece, own.kind, &own.operands))?;
        name.map_or(Ok(()), |name| module.set_name(piece, &name))?;
        self.pieces.get_or_insert_with(variable, BTreeMap::new).insert(path.to_vec(), piece);
        Ok(piece)
    }

    fn make_every_piece(&mut self, module: &mut Module, variable: Inst) -> Result<()> {
        let whole = emit::pointee_of(module.view(variable))?;
        if self.counts.get(whole) > Some(&MOST_VARIABLES) {
            return module
                .view(variable)
                .refuse(ErrorKind::Limit, "it has too many descriptors to keep");
        }
        let mut work = vec![(whole.handle(), Vec::new())];
        while let Some((ty, path)) = work.pop() {
            let view = module.view(ty);
            if !(self.is_group)(view) {
                self.piece(module, variable, &path)?;
            } else if self.counts.get(ty) > Some(&0) {
                let members = (0..view.member_count().unwrap_or(0)).rev();
                let part = |at| Some((view.member(at)?.handle(), [&path[..], &[at]].concat()));
                work.extend(members.filter_map(part));
            }
        }
        Ok(())
    }

    /// Each buffer of an array has the counter at the same place of another.
    fn pair_counters(&mut self, module: &mut Module) -> Result<()> {
        let all = self.pieces.iter().flat_map(|(_, own)| own.clone());
        for (path, piece) in Vec::from_iter(all) {
            let stated = module.view(piece).decoration(Decoration::CounterBuffer);
            let counters = stated.and_then(|found| found.operands().next()?.id());
            if let Some(counters) = counters.filter(|own| self.pieces.contains(*own)) {
                let counter = self.piece(module, counters, &path)?;
                module.decorate(piece, Decoration::CounterBuffer, &[Operand::Id(counter)])?;
            }
        }
        Ok(())
    }

    fn list_pieces(&self, module: &mut Module) -> Result<()> {
        let with_pieces = |listed: View| match self.pieces.get(listed) {
            Some(pieces) => pieces.values().copied().collect(),
            None => vec![listed.inst()],
        };
        let entries = module.entry_points();
        let lists =
            entries.map(|own| (own.inst(), Vec::from_iter(own.interface().flat_map(with_pieces))));
        Vec::from_iter(lists)
            .into_iter()
            .try_for_each(|(entry, list)| module.set_interface(entry, &list))
    }

    fn warn_of_overlaps(&self, module: &Module) {
        let mut origins = SideTable::new();
        for (variable, pieces) in self.pieces.iter() {
            pieces.iter().for_each(|(path, own)| _ = origins.insert(*own, (variable, path)));
        }
        let has_moved =
            |own: View| origins.get(own).is_some_and(|(_, path)| path.iter().any(|at| *at > 0));
        let mut taken = FxHashMap::<(u32, u32), View>::default();
        for (variable, slot) in
            module.global_variables().filter_map(|own| Some((own, slot_of(own)?)))
        {
            let other = taken.insert(slot, variable);
            if let Some(other) = other.filter(|other| has_moved(*other) || has_moved(variable)) {
                let [a, b] = [other, variable].map(emit::mention);
                log::warn!("{a} and {b} now share set {}, binding {}", slot.0, slot.1);
            }
        }
    }
}

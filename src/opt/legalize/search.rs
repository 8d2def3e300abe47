//! The constants that an element of a handle may be.

use super::holders::is_local;
use rustc_hash::{FxHashMap, FxHashSet};
use spvgen::analysis::PointerUseKind;
use spvgen::{Inst, Op, View};
use std::collections::BTreeSet;

/// Longer than any type is deep, in a valid module.
const LONGEST_PATH: usize = 256;

/// More than a message names.
const MOST_CONSTANTS: usize = 10;

/// The constants that an integer may be.
#[derive(Clone, Default)]
pub struct Values {
    pub constants: BTreeSet<u64>,
    /// It may be something else too.
    pub is_open: bool,
    /// Several ways lead to it.
    pub is_merged: bool,
}

/// Indices into a composite, the outermost last. `None` is any.
type Path = Vec<Option<u32>>;

/// Follows a part of a value back through composites, phis, locals and calls, whatever the flow.
#[derive(Default)]
pub struct Search<'m> {
    /// Earlier answers. Asked in the order of the code, each search ends where the last began.
    known: FxHashMap<(Inst, Path), Values>,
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
    pub fn values_of(&mut self, value: View<'m>) -> Values {
        self.work.push((value, Path::new()));
        // Until the ways part, each step has the whole answer.
        let (mut seen, mut trunk, mut has_parted) = (FxHashSet::default(), Vec::new(), false);
        while let Some((value, path)) = self.work.pop() {
            let key = (value.inst(), path.clone());
            has_parted |= !self.work.is_empty();
            if let Some(known) = self.known.get(&key) {
                self.found.constants.extend(&known.constants);
                self.found.is_open |= known.is_open;
                self.found.is_merged |= known.is_merged;
            } else if seen.insert(key.clone()) {
                trunk.extend((!has_parted).then_some(key));
                self.found.is_open |= path.len() > LONGEST_PATH || self.step(value, path).is_none();
            }
        }
        let mut found = std::mem::take(&mut self.found);
        found.constants = found.constants.into_iter().take(MOST_CONSTANTS).collect();
        self.known.extend(trunk.into_iter().map(|key| (key, found.clone())));
        found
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
            Op::BitwiseOr => self.any_of(value.args(), &path),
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

//! Values that may be used only in the block that computes them.

use super::{Module, Place, TypeView, View};
use crate::error::Result;
use crate::handle::{Block, Inst};
use crate::operands;
use crate::spv::{Op, StorageClass};
use rustc_hash::FxHashMap;

/// The stand-in that one block already has for each value of another.
pub(crate) type StandIns = FxHashMap<Inst, Inst>;

/// How many copies of copies are looked through.
const MOST_COPIES: usize = 8;

impl TypeView<'_> {
    /// Whether its values are images, samplers or acceleration structures.
    #[inline]
    pub(crate) fn is_descriptor(self) -> bool {
        matches!(
            self.op(),
            Op::TypeImage
                | Op::TypeSampler
                | Op::TypeSampledImage
                | Op::TypeAccelerationStructureKHR
        )
    }
}

impl View<'_> {
    /// Whether its result may be used only in its own block: it is an `OpSampledImage`, or it loads
    /// an image, a sampler or an acceleration structure.
    ///
    /// So is a copy of one, which is how front ends mark it `NonUniform`, if it can be made again.
    #[inline]
    pub fn is_bound_to_block(self) -> bool {
        match self.op() {
            Op::SampledImage => true,
            Op::Load => self.ty().is_some_and(TypeView::is_descriptor),
            Op::CopyObject if self.ty().is_some_and(TypeView::is_descriptor) => {
                self.can_be_remade()
            }
            _ => false,
        }
    }

    fn can_be_remade(self) -> bool {
        let sources =
            std::iter::successors(Some(self), |copy| Some(copy.views_of::<1>(Op::CopyObject)?[0]));
        let original = sources.take(MOST_COPIES).last().unwrap_or(self);
        original.op() == Op::SampledImage || original.loads_uniform_constant()
    }

    /// Whether it loads from memory that never changes while a shader runs.
    pub(crate) fn loads_uniform_constant(self) -> bool {
        let class = self.arg(0).and_then(View::ty).and_then(TypeView::storage_class);
        self.op() == Op::Load && class == Some(StorageClass::UniformConstant)
    }
}

impl Module {
    /// Gives `block` a stand-in for each bound value that it uses from another block.
    pub(crate) fn localise_block(&mut self, block: Block) -> Result<()> {
        let insts = self.view(block).insts();
        let users = insts.filter(|user| user.args().any(View::is_bound_to_block));
        let mut stand_ins = StandIns::default();
        for user in users.map(View::inst).collect::<Vec<_>>() {
            self.localise_operands(user, &mut stand_ins)?;
        }
        Ok(())
    }

    /// [`Module::localise_block`] for one instruction. Those in `stand_ins` come before it.
    pub(crate) fn localise_operands(&mut self, user: Inst, stand_ins: &mut StandIns) -> Result<()> {
        // A stand-in may need stand-ins: a sampled image is made of loads, and either may be copied.
        let mut level = vec![user];
        for depth in 0..=2 * MOST_COPIES {
            // Further down, a stand-in that this call has made may stand after the one that needs it.
            let is_shared = depth == 0;
            for user in std::mem::take(&mut level) {
                let view = self.view(user);
                let Some(block) = view.block() else { continue };
                if view.op() == Op::Phi || view.debug_op().is_some() {
                    continue;
                }
                let place = match view.op().is_terminator() {
                    true => Place::BeforeExit(block.handle()),
                    false => Place::Before(user),
                };
                let is_foreign = |arg: &View| arg.is_bound_to_block() && arg.block() != Some(block);
                for value in view.args().filter(is_foreign).map(View::inst).collect::<Vec<_>>() {
                    let own = match stand_ins.get(&value).filter(|_| is_shared) {
                        Some(own) => *own,
                        None => {
                            let own = self.stand_in(value, place)?;
                            level.push(own);
                            stand_ins.extend(is_shared.then_some((value, own)));
                            own
                        }
                    };
                    self.remap_operands(user, |old| if old == value { own } else { old })?;
                }
            }
        }
        Ok(())
    }

    /// The value computed again at `place` or, if memory may have changed by then, a copy of it.
    fn stand_in(&mut self, value: Inst, place: Place) -> Result<Inst> {
        let view = self.view(value);
        let stand_in = if view.can_be_remade() {
            self.copy(value, place, |same| same)?
        } else {
            let ty = view.ty().map(TypeView::handle);
            self.insert(Place::After(value), Op::CopyObject, ty, operands![value])?
        };
        self.copy_decorations(value, stand_in)?;
        Ok(stand_in)
    }
}

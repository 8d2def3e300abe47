//! One walk down the dominator tree that folds, simplifies, numbers values and forwards loads.
//!
//! Operands are visited before their users, so each rule looks one step back and finds them
//! already simplified. What becomes unused is left for `dead-code`.

mod algebra;
mod composite;
mod forwarding;
mod long_chains;
mod numbering;
mod vector;

use super::Options;
use super::dominance::Dominance;
use forwarding::Forwarding;
use long_chains::LongChains;
use numbering::Numbering;
use smallvec::SmallVec;
use spvgen::analysis::{Memories, Memory};
use spvgen::pass::{Changed, Context, Since};
use spvgen::spv::{Capability, Decoration, DecorationRole, GlslOp, StorageClass};
use spvgen::{Block, Function, Inst, Module, Op, Operand, Place, Result, View, operands};

type Operands = SmallVec<[Operand; 6]>;

/// What a rule wants done to an instruction.
enum Rewrite {
    /// It equals this earlier value.
    Value(Inst),
    /// It has these bits in every component.
    Splat(u64),
    Undefined,
    /// It is better written this way.
    Become(Op, Operands),
    /// It is `op` of a value and the result of `fold` on two constants.
    Regroup {
        op: Op,
        value: Inst,
        fold: Op,
        constants: [Inst; 2],
    },
}

impl Rewrite {
    /// `value`, if it has the type of `inst`. Integer operands may differ from it in signedness.
    fn same_as(inst: View<'_>, value: View<'_>) -> Option<Rewrite> {
        (inst.ty() == value.ty() && inst != value).then(|| Rewrite::Value(value.inst()))
    }

    fn apply_op<const N: usize>(op: Op, args: [View<'_>; N]) -> Option<Rewrite> {
        Some(Rewrite::Become(op, args.into_iter().map(Operand::from).collect()))
    }
}

#[derive(Clone, Copy, Default)]
struct Rules {
    fold: bool,
    algebra: bool,
    composites: bool,
    numbering: bool,
    forwarding: bool,
}

pub fn all(cx: &mut Context<'_>, _: &Options) -> Result<Changed> {
    run(
        cx,
        Rules { fold: true, algebra: true, composites: true, numbering: true, forwarding: true },
    )
}

pub fn fold_constants(cx: &mut Context<'_>, _: &Options) -> Result<Changed> {
    run(cx, Rules { fold: true, ..Rules::default() })
}

pub fn algebra(cx: &mut Context<'_>, _: &Options) -> Result<Changed> {
    run(cx, Rules { algebra: true, ..Rules::default() })
}

pub fn composites(cx: &mut Context<'_>, _: &Options) -> Result<Changed> {
    run(cx, Rules { composites: true, ..Rules::default() })
}

pub fn number_values(cx: &mut Context<'_>, _: &Options) -> Result<Changed> {
    run(cx, Rules { numbering: true, ..Rules::default() })
}

pub fn forward_loads(cx: &mut Context<'_>, _: &Options) -> Result<Changed> {
    run(cx, Rules { forwarding: true, ..Rules::default() })
}

fn run(cx: &mut Context<'_>, rules: Rules) -> Result<Changed> {
    let (scratch, mut walk) = (cx.scratch(), None);
    cx.each_function_since(|module, function, since| {
        // One walk finds all, except what comes round a loop.
        let has_phis = || module.view(function).blocks().any(|block| block.phis().next().is_some());
        if since != Since::Rewrites && !has_phis() {
            return Ok(());
        }
        let walk = walk.get_or_insert_with(|| Walk {
            rules,
            flushes_denormals: module.declares_capability(Capability::DenormFlushToZero),
            memories: Memories::new(module),
            numbering: Numbering::new(scratch),
            long_chains: LongChains::default(),
            forwarding: Forwarding::new(scratch),
        });
        walk.function(module, function)
    })
}

/// What an instruction's decorations allow.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub(super) enum Freedom {
    /// One of them changes the result.
    None,
    /// It may be evaluated, but it must not be turned into another operation.
    Evaluate,
    Rewrite,
}

#[inline(always)]
pub(super) fn freedom(inst: View<'_>) -> Freedom {
    if inst.decorations().next().is_none() { Freedom::Rewrite } else { decorated_freedom(inst) }
}

fn decorated_freedom(inst: View<'_>) -> Freedom {
    inst.decorations().fold(Freedom::Rewrite, |most, found| match found.kind().role() {
        DecorationRole::Value => most,
        // The order of a sum of products is not defined, and with this it must not be chosen here.
        _ if found.kind() == Decoration::NoContraction
            && (inst.op().is_ext_inst() || inst.op().is_linear_product()) =>
        {
            Freedom::None
        }
        DecorationRole::Exactness | DecorationRole::Promise if most != Freedom::None => {
            Freedom::Evaluate
        }
        _ => Freedom::None,
    })
}

/// Turns `Modf` or `Frexp` of a constant into a constant and a store, and gives the store.
fn fold_split(module: &mut Module, inst: Inst) -> Result<Option<Inst>> {
    let view = module.view(inst);
    let whole = match view.glsl_op() {
        Some(GlslOp::Modf) => GlslOp::ModfStruct,
        Some(GlslOp::Frexp) => GlslOp::FrexpStruct,
        _ => return Ok(None),
    };
    let Some([set, x, pointer]) = view.views_of(Op::ExtInst) else { return Ok(None) };
    let is_plain = x.op().is_constant()
        && freedom(view) != Freedom::None
        && matches!(pointer.storage_class(), Some(StorageClass::Function | StorageClass::Private));
    let Some((first, second)) = view.ty().zip(pointer.pointee()).filter(|_| is_plain) else {
        return Ok(None);
    };
    let (members, operands, pointer) =
        (operands![first, second], operands![set, whole, x], pointer.inst());
    let pair = module.intern_type(Op::TypeStruct, members, &[])?;
    let parts = module.evaluate(Op::ExtInst, pair, operands)?;
    let Some([result, stored]) =
        parts.and_then(|own| module.view(own).args_of(Op::ConstantComposite))
    else {
        return Ok(None);
    };
    let store = module.insert(Place::Before(inst), Op::Store, None, operands![pointer, stored])?;
    module.replace(inst, result).map(|()| Some(store))
}

struct Walk<'s> {
    rules: Rules,
    /// If so, even a product with one is not the identity.
    flushes_denormals: bool,
    memories: Memories,
    numbering: Numbering<'s>,
    long_chains: LongChains,
    forwarding: Forwarding<'s>,
}

impl Walk<'_> {
    fn function(&mut self, module: &mut Module, function: Function) -> Result<()> {
        let dominance = Dominance::of(module.view(function));
        self.numbering.clear();
        self.long_chains = LongChains::default();
        if self.rules.forwarding {
            self.forwarding.begin_function(module, &dominance, &mut self.memories);
        }
        for block in dominance.preorder() {
            if self.rules.forwarding {
                self.forwarding.begin_block(block, &dominance);
            }
            let mut next = module.view(block).insts().next().map(View::inst);
            while let Some(inst) = next.and_then(|inst| module.get(inst)) {
                next = inst.next().map(View::inst);
                self.visit(module, inst.inst(), block, &dominance)?;
            }
        }
        Ok(())
    }

    fn visit(
        &mut self,
        module: &mut Module,
        inst: Inst,
        block: Block,
        dominance: &Dominance,
    ) -> Result<()> {
        const MOST_REWRITES: usize = 8;
        let view = module.view(inst);
        let effects = view.effects();
        if !effects.is_pure() {
            if view.op() == Op::BranchConditional && self.rules.algebra {
                return algebra::straighten_branch(module, inst);
            }
            if view.op().is_terminator() || view.op().is_merge() {
                return Ok(());
            }
            if view.op() == Op::ExtInst
                && self.rules.fold
                && let Some(store) = fold_split(module, inst)?
            {
                return self.visit(module, store, block, dominance);
            }
            let view = module.view(inst);
            if view.op().reads_texels() && self.rules.fold {
                super::masks::fix_offset(module, inst)?;
            }
            let view = module.view(inst);
            let is_fixed = match view.op() {
                Op::Load => {
                    !effects.writes()
                        && view
                            .arg(0)
                            .is_some_and(|pointer| self.memories.of(pointer) == Memory::ReadOnly)
                }
                // These read only sampled images, or only the neighbouring invocations.
                op => (op.is_texture_read() || op.is_derivative()) && !effects.writes(),
            };
            if self.rules.forwarding
                && self.forwarding.visit(module, inst, block, dominance, &mut self.memories)?
            {
                if !module.contains(inst) {
                    return Ok(());
                }
            } else if !is_fixed {
                return Ok(());
            }
        }
        let mut is_pure = effects.is_pure() || module.view(inst).effects().is_pure();
        for _ in 0..MOST_REWRITES {
            if !is_pure || !self.rewrite(module, inst, dominance)? {
                break;
            }
            let Some(view) = module.get(inst) else { return Ok(()) };
            is_pure = view.effects().is_pure();
        }
        if self.rules.numbering
            && let Some(earlier) =
                self.numbering.find_or_add(module.view(inst), is_pure, block, dominance)
        {
            module.replace_uses(inst, earlier)?;
            module.erase(inst)?;
        } else if self.rules.composites && module.view(inst).op() == Op::CompositeInsert {
            self.long_chains.add(module.view(inst));
        }
        Ok(())
    }

    /// Applies one rule to a pure instruction, and says whether any applied.
    fn rewrite(&mut self, module: &mut Module, inst: Inst, dominance: &Dominance) -> Result<bool> {
        let view = module.view(inst);
        let (op, freedom) = (view.op(), freedom(view));
        let Some(ty) = view
            .ty()
            .filter(|_| freedom != Freedom::None && !op.is_variable())
            .map(|ty| ty.handle())
        else {
            return Ok(false);
        };
        if self.rules.fold
            && op != Op::Phi
            && view.args().all(|arg| arg.op().is_constant() || arg.op() == Op::ExtInstImport)
        {
            let operands: Operands = view.operands().collect();
            if let Some(constant) = module.evaluate(op, ty, &operands)? {
                return module.forward_value(inst, constant).map(|new| new != inst);
            }
        }
        if freedom != Freedom::Rewrite {
            return Ok(false);
        }
        let assembles =
            matches!(op, Op::VectorShuffle | Op::CompositeConstruct | Op::CompositeInsert);
        if self.rules.composites && assembles && vector::rebuild(module, inst)? {
            return Ok(true);
        }
        let view = module.view(inst);
        let found = match composite::concerns(op) {
            true if !self.rules.composites => return Ok(false),
            true if op == Op::CompositeExtract && self.long_chains.has_any() => {
                self.long_chains.rule(view).or_else(|| composite::rule(view))
            }
            true => composite::rule(view),
            false if self.rules.algebra => algebra::rule(view, self.flushes_denormals, dominance),
            false => return Ok(false),
        };
        if found.is_none() {
            return Ok(false);
        }
        let value = match found {
            None => return Ok(false),
            Some(Rewrite::Value(value)) => value,
            Some(Rewrite::Splat(bits)) => module.constant_splat_from_bits(ty, bits)?,
            Some(Rewrite::Undefined) if module.view(ty).allows_phi() => module.undef(ty)?,
            Some(Rewrite::Undefined) => return Ok(false),
            Some(Rewrite::Become(op, operands)) => {
                return module.redefine(inst, op, Some(ty), &operands).map(|()| true);
            }
            Some(Rewrite::Regroup { op, value, fold, constants }) => {
                let Some(constant) = module.evaluate(fold, ty, &constants.map(Operand::Id))? else {
                    return Ok(false);
                };
                return module
                    .redefine(inst, op, Some(ty), &[value.into(), constant.into()])
                    .map(|()| true);
            }
        };
        module.forward_value(inst, value).map(|new| new != inst)
    }
}

//! From the memory model `GLSL450` to `Vulkan`, where accesses say what decorations did.

use super::super::{Options, emit, masks};
use spvgen::ir::{SideTable, UseKind};
use spvgen::pass::{Changed, Context};
use spvgen::spv::{
    Capability, Decoration, DecorationRole, ExecutionModel, GlslOp, ImageOperands, MemoryAccess,
    MemoryModel, MemorySemantics, Scope, StorageClass,
};
use spvgen::{ErrorKind, Inst, Module, Op, Place, Result, Section, Version, View, operands};

pub fn run(cx: &mut Context<'_>, _: &Options) -> Result<Changed> {
    let module = cx.module_mut();
    let Some((addressing, MemoryModel::GLSL450)) = module.memory_model() else {
        return Ok(Changed::No);
    };
    let marks = Marks {
        coherent: Marked::by(module, Decoration::Coherent),
        volatile: Marked::by(module, Decoration::Volatile),
    };
    let patch_barriers = patch_barriers(module);
    for inst in module.section(Section::Functions).handles() {
        marks.upgrade(module, inst)?;
    }
    for barrier in patch_barriers {
        order_outputs(module, barrier)?;
    }
    let stated = module.section(Section::Annotations).filter(|own| {
        own.as_decoration().is_some_and(|found| found.kind().role() == DecorationRole::Ordering)
    });
    module.erase_all(&Vec::from_iter(stated.map(View::inst)))?;
    module.set_memory_model(addressing, MemoryModel::Vulkan)?;
    module.add_capability(Capability::VulkanMemoryModel)?;
    if module.version() < Version::V1_5 {
        module.add_extension("SPV_KHR_vulkan_memory_model")?;
    }
    if module.version() < Version::V1_3 {
        module.set_version(Version::V1_3);
    }
    Ok(Changed::Yes)
}

/// The pointers and images that one decoration covers, and the types with a part that it does.
struct Marked(SideTable<()>);

impl Marked {
    fn by(module: &Module, kind: Decoration) -> Marked {
        let mut marked = SideTable::new();
        for ty in module.types().filter(|ty| ty.storage_class().is_none()) {
            if ty.decorations().any(|own| own.kind() == kind)
                || ty.args().any(|own| marked.contains(own))
            {
                marked.insert(ty, ());
            }
        }
        let enters_member = |chain: View| {
            let first = if matches!(chain.op(), Op::PtrAccessChain | Op::InBoundsPtrAccessChain) {
                2
            } else {
                1
            };
            let mut ty = chain.arg(0).and_then(View::pointee);
            chain.args().skip(first).any(|index| {
                let whole = ty.filter(|whole| whole.op() == Op::TypeStruct);
                ty = ty.and_then(|whole| emit::part(whole, index));
                let member = whole.zip(index.constant_bits());
                member.is_some_and(|(whole, at)| whole.member_decoration(at as u32, kind).is_some())
            })
        };
        let is_source = |own: &View| {
            own.ty().is_some()
                && (own.has(kind) || (own.op().is_access_chain() && enters_member(*own)))
        };
        let mut work: Vec<View> = module.insts().filter(is_source).collect();
        while let Some(value) = work.pop() {
            if marked.insert(value, ()).is_some() {
                continue;
            }
            for found in value.uses().filter(|found| found.kind() == UseKind::Real) {
                let (user, at) = (found.user(), found.operand().unwrap_or(0));
                let is_handle = |own: &View| {
                    own.ty().is_some_and(|ty| ty.storage_class().is_some() || ty.is_descriptor())
                };
                match user.op() {
                    Op::FunctionCall => work.extend(
                        user.callee().and_then(|own| own.parameters().nth(at.checked_sub(1)?)),
                    ),
                    Op::ReturnValue => {
                        work.extend(user.function().into_iter().flat_map(|own| own.calls()))
                    }
                    Op::Store if at == 1 => work.extend(user.arg(0).map(View::pointer_root)),
                    _ => work.extend(Some(user).filter(is_handle)),
                }
            }
        }
        Marked(marked)
    }

    fn covers(&self, handle: View<'_>) -> bool {
        self.0.contains(handle) || handle.pointee().is_some_and(|ty| self.0.contains(ty))
    }
}

struct Marks {
    coherent: Marked,
    volatile: Marked,
}

/// What an access must say.
#[derive(Clone, Copy, PartialEq)]
struct Order {
    scope: Option<Scope>,
    is_volatile: bool,
}

const UNORDERED: Order = Order { scope: None, is_volatile: false };

impl Marks {
    fn order(&self, handle: Option<View<'_>>) -> Order {
        use StorageClass as C;
        let Some(handle) = handle else { return UNORDERED };
        let is_volatile = self.volatile.covers(handle);
        let scope = match handle.storage_class() {
            Some(C::Workgroup) => Some(Scope::Workgroup),
            None | Some(C::Uniform | C::StorageBuffer | C::PhysicalStorageBuffer | C::Image) => {
                // What is volatile is coherent too.
                (is_volatile || self.coherent.covers(handle)).then_some(Scope::QueueFamily)
            }
            Some(C::UniformConstant) => return UNORDERED,
            _ => None,
        };
        Order { scope, is_volatile }
    }

    fn upgrade(&self, module: &mut Module, inst: Inst) -> Result<()> {
        let view = module.view(inst);
        let (op, order) = (view.op(), |at: usize| self.order(view.arg(at)));
        match op {
            Op::Load | Op::CooperativeMatrixLoadKHR | Op::CooperativeMatrixLoadNV => {
                order(0).state(module, inst, MemoryAccess::MakePointerVisible)
            }
            Op::Store | Op::CooperativeMatrixStoreKHR | Op::CooperativeMatrixStoreNV => {
                order(0).state(module, inst, MemoryAccess::MakePointerAvailable)
            }
            Op::ImageRead | Op::ImageSparseRead => {
                order(0).state_for_texels(module, inst, ImageOperands::MakeTexelVisible)
            }
            Op::ImageWrite => {
                order(0).state_for_texels(module, inst, ImageOperands::MakeTexelAvailable)
            }
            Op::CopyMemory | Op::CopyMemorySized if [order(0), order(1)] != [UNORDERED; 2] => {
                copy_by_value(module, inst)?
                    .into_iter()
                    .try_for_each(|own| self.upgrade(module, own))
            }
            Op::ExtInst
                if matches!(view.glsl_op(), Some(GlslOp::Modf | GlslOp::Frexp))
                    && order(3) != UNORDERED =>
            {
                let store = store_second_result(module, inst)?;
                self.upgrade(module, store)
            }
            Op::ControlBarrier => restate(module, inst, 1, false),
            Op::MemoryBarrier => restate(module, inst, 0, false),
            _ if op.is_atomic() => {
                let is_volatile = order(0).is_volatile;
                restate(module, inst, 1, is_volatile)
            }
            _ => Ok(()),
        }
    }
}

impl Order {
    fn state(self, module: &mut Module, inst: Inst, operation: MemoryAccess) -> Result<()> {
        self.state_as(
            module,
            inst,
            [operation, MemoryAccess::NonPrivatePointer, MemoryAccess::Volatile],
        )
    }

    fn state_for_texels(
        self,
        module: &mut Module,
        inst: Inst,
        operation: ImageOperands,
    ) -> Result<()> {
        self.state_as(
            module,
            inst,
            [operation, ImageOperands::NonPrivateTexel, ImageOperands::VolatileTexel],
        )
    }

    fn state_as<M: masks::Mask>(self, module: &mut Module, inst: Inst, bits: [M; 3]) -> Result<()> {
        let [operation, non_private, volatile] = bits;
        if let Some(scope) = self.scope {
            let scope = emit::uint(module, scope.0)?;
            masks::set(module, inst, operation, Some(scope))?;
            masks::set(module, inst, non_private, None)?;
        }
        if self.is_volatile { masks::set(module, inst, volatile, None) } else { Ok(()) }
    }
}

/// Mends the memory scope at `at` of an atomic or a barrier, and the semantics after it.
fn restate(module: &mut Module, inst: Inst, at: usize, is_volatile: bool) -> Result<()> {
    use MemorySemantics as S;
    let bits =
        |module: &Module, at: usize| Some(module.view(inst).arg(at)?.constant_bits()? as u32);
    // `Device` now needs a capability of its own, and means more than it did.
    if bits(module, at) == Some(Scope::Device.0) {
        let scope = emit::uint(module, Scope::QueueFamily.0)?;
        module.set_operand(inst, at, scope)?;
    }
    let op = module.view(inst).op();
    let compares = matches!(op, Op::AtomicCompareExchange | Op::AtomicCompareExchangeWeak);
    for place in at + 1..=at + 1 + usize::from(compares) {
        let Some(old) = bits(module, place).map(S) else { continue };
        let mut new = if is_volatile { old | S::Volatile } else { old };
        if old.contains(S::SequentiallyConsistent) {
            new = new.without(S::SequentiallyConsistent)
                | match op {
                    Op::AtomicStore => S::Release,
                    _ if op == Op::AtomicLoad || place > at + 1 => S::Acquire,
                    _ => S::AcquireRelease,
                };
        }
        if new != old {
            let semantics = emit::uint(module, new.0)?;
            module.set_operand(inst, place, semantics)?;
        }
    }
    Ok(())
}

/// The barriers of tessellation control shaders, which order outputs without saying so.
fn patch_barriers(module: &Module) -> Vec<Inst> {
    let entries =
        module.entry_points().filter(|own| own.model() == ExecutionModel::TessellationControl);
    let calls = module.module_analysis::<spvgen::analysis::CallGraph>();
    let functions = calls.reachable_functions(entries.map(|own| own.function().handle()));
    let insts = functions.into_iter().flat_map(|own| module.view(own).insts());
    insts.filter(|own| own.op() == Op::ControlBarrier).map(View::inst).collect()
}

fn order_outputs(module: &mut Module, barrier: Inst) -> Result<()> {
    use MemorySemantics as S;
    let bits = |at: usize| Some(module.view(barrier).arg(at)?.constant_bits()? as u32);
    let Some((scope, old)) = bits(1).zip(bits(2)) else { return Ok(()) };
    let scope = if [Scope::Invocation.0, Scope::Subgroup.0].contains(&scope) {
        Scope::Workgroup.0
    } else {
        scope
    };
    let semantics = S(old).without(S::Acquire | S::Release) | S::AcquireRelease | S::OutputMemory;
    let (scope, semantics) = (emit::uint(module, scope)?, emit::uint(module, semantics.0)?);
    module.splice_operands(barrier, 1..3, operands![scope, semantics])
}

/// Makes a copy a load and a store, since before SPIR-V 1.4 its two sides share one mask.
fn copy_by_value(module: &mut Module, copy: Inst) -> Result<[Inst; 2]> {
    let view = module.view(copy);
    if view.op() == Op::CopyMemorySized {
        return view
            .refuse(ErrorKind::Unsupported, "cannot upgrade a sized copy of coherent memory");
    }
    let (target, source) = (emit::operand(view, 0)?.inst(), emit::operand(view, 1)?.inst());
    let (kinds, all) = (view.operand_kinds(), Vec::from_iter(view.operands()));
    let second = (3..all.len()).find(|at| kinds[*at].map(|own| own.name()) == Some("MemoryAccess"));
    let (of_target, of_source) =
        (&all[2..second.unwrap_or(all.len())], &all[second.unwrap_or(2)..]);
    let load = emit::load(module, Place::Before(copy), source)?;
    module.push_operands(load, of_source)?;
    module.redefine(copy, Op::Store, None, &[operands![target, load], of_target].concat())?;
    Ok([load, copy])
}

/// Makes `Modf` or `Frexp` give a struct, and returns the store of its second member.
fn store_second_result(module: &mut Module, inst: Inst) -> Result<Inst> {
    let (view, place) = (module.view(inst), Place::Before(inst));
    let op =
        if view.glsl_op() == Some(GlslOp::Modf) { GlslOp::ModfStruct } else { GlslOp::FrexpStruct };
    let (set, value, pointer) =
        (emit::operand(view, 0)?, emit::operand(view, 2)?, emit::operand(view, 3)?);
    let (first, second) = (emit::type_of(view)?.handle(), emit::pointee_of(pointer)?.handle());
    let [set, value, pointer] = [set, value, pointer].map(View::inst);
    let pair = module.intern_type(Op::TypeStruct, operands![first, second], &[])?;
    let both = module.insert(place, Op::ExtInst, Some(pair), operands![set, op, value])?;
    let stored = emit::extract(module, place, both, &[1])?;
    module.redefine(inst, Op::CompositeExtract, Some(first), operands![both, 0u32])?;
    module.insert(place, Op::Store, None, operands![pointer, stored])
}

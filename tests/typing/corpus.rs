//! The rules against what real producers write.

use spvgen::ir::{TypeKind, TypeView};
use spvgen::spv::Capability;
use spvgen::{Module, Op, Section, View};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use testkit::{self, corpus};

/// Whether two types differ only in ways that the specification leaves to the producer of `op`.
fn is_equally_allowed(op: Op, written: TypeView, inferred: TypeView) -> bool {
    use TypeKind::*;
    let picks_width = (Op::ConvertFToU..=Op::ConvertUToF).contains(&op)
        || (Op::ImageQueryFormat..=Op::ImageQuerySamples).contains(&op)
        || (Op::SDot..=Op::SUDot).contains(&op)
        || matches!(op, Op::BitCount | Op::PtrDiff | Op::ArrayLength | Op::ExtInst)
        || matches!(op, Op::SatConvertSToU | Op::SatConvertUToS | Op::SpecConstantOp);
    let picks_lanes = matches!(op, Op::ImageRead | Op::ImageSparseRead | Op::ReadClockKHR);
    match (written.kind(), inferred.kind()) {
        _ if written.is_equivalent(inferred) => true,
        (Struct { members: left }, Struct { members: right }) => {
            left.iter().zip(right.iter()).all(|(a, b)| is_equally_allowed(op, a, b))
        }
        (SampledImage { .. }, SampledImage { .. }) => op == Op::SampledImage,
        _ => {
            let (left, right) = (written.scalar(), inferred.scalar());
            left.op() == right.op()
                && left.width().is_some()
                && (picks_lanes || written.lanes() == inferred.lanes())
                && (picks_width || op == Op::ReadClockKHR || left.width() == right.width())
        }
    }
}

/// The instructions whose result type the operands do not decide.
fn may_go_uninferred(view: View) -> bool {
    let operand_is = |op| view.arg(0).and_then(View::ty).is_some_and(|ty| ty.op() == op);
    match view.op() {
        // No operand has the type.
        Op::Variable | Op::FunctionParameter | Op::Undef => true,
        Op::BufferPointerEXT | Op::CooperativeMatrixLoadKHR => true,
        Op::Load => operand_is(Op::TypeUntypedPointerKHR),
        // Many types have the same parts.
        Op::CompositeConstruct | Op::CompositeConstructReplicateEXT | Op::CopyLogical => true,
        // The type is what the conversion asks for.
        Op::Bitcast | Op::FConvert | Op::SConvert | Op::UConvert => true,
        Op::ConvertUToPtr | Op::ConvertPtrToU | Op::ConvertUToAccelerationStructureKHR => true,
        // The images of a kernel have no sampled type.
        Op::ImageSampleExplicitLod => view.module().has_capability(Capability::Kernel),
        // There are no rules for SPV_INTEL_shader_integer_functions2.
        op => (Op::UCountLeadingZerosINTEL..=Op::UMul32x16INTEL).contains(&op),
    }
}

#[test]
#[ignore = "needs the corpus"]
fn every_valid_instruction_passes_and_is_inferred_as_written() {
    let [typed, inferred_count, exact] = [0; 3].map(AtomicUsize::new);
    testkit::for_each(corpus::valid().chain(corpus::cases()), |entry| {
        let mut module = Module::from_words(&entry.words)?;
        module.insts().try_for_each(|view| view.check_types())?;
        for inst in module.section(Section::Functions).handles() {
            let Some(written) = module.view(inst).ty().map(|ty| ty.handle()) else { continue };
            typed.fetch_add(1, Relaxed);
            let Some(inferred) = module.infer_type(inst)? else {
                assert!(
                    may_go_uninferred(module.view(inst)),
                    "`{}` has no rule",
                    module.view(inst)
                );
                continue;
            };
            inferred_count.fetch_add(1, Relaxed);
            exact.fetch_add(usize::from(inferred == written), Relaxed);
            let (view, inferred) = (module.view(inst), module.view(inferred));
            if !is_equally_allowed(view.op(), module.view(written), inferred) {
                return Err(format!("`{view}` is inferred as {}", inferred.describe()).into());
            }
        }
        Ok(())
    });
    let [typed, inferred, exact] = [typed, inferred_count, exact].map(AtomicUsize::into_inner);
    println!("{typed} results, {inferred} inferred, {exact} exactly as written");
    assert!(inferred > 0);
}

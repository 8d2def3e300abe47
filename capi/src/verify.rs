//! Verifying

use crate::boundary::{New, attempt, create, flag_test};
use crate::handle::Handle;
use crate::memory::Backing;
use crate::module::{ModuleObject, read};
use crate::pointers::{Array, Text};
use crate::status::Status;
use spvgen::verify::Options;
use spvgen::{Error, ErrorSite};

/// Flags of `spvgen_verify_report`. Most are those of `spirv-val`.
#[repr(C)]
pub enum VerifyFlag {
    /// Allows whatever some device allows, and more than the universal limits.
    VerifyAnyDevice = 1,
    VerifyRelaxLogicalPointer = 2,
    VerifyRelaxBlockLayout = 4,
    VerifyUniformBufferStandardLayout = 8,
    VerifyScalarBlockLayout = 16,
    VerifyWorkgroupScalarBlockLayout = 32,
    VerifySkipBlockLayout = 64,
    VerifyRelaxStructStore = 128,
    VerifyAllowLocalSizeId = 256,
    VerifyAllowOffsetTextureOperand = 512,
    /// `--allow-vulkan-32-bit-bitwise`.
    VerifyAllowAnyBitwiseWidth = 1024,
    VerifyBeforeHlslLegalization = 2048,
    /// Allows the capability `Linkage` in any environment, as a library needs.
    VerifyAllowLinkage = 4096,
    /// Warns of derivatives and barriers in divergent flow, and of indices that must not vary.
    VerifyLint = 8192,
}

/// A fault or a warning.
#[repr(C)]
pub struct Finding {
    message: Text,
    /// The rule that is broken, such as a VUID, or "".
    rule: Text,
    /// Where it lies, or none.
    inst: Handle,
}

/// What the verifier found. The module is valid if there are no faults.
#[repr(C)]
pub struct Report {
    faults: Array<Finding>,
    warnings: Array<Finding>,
}

type Setting = fn(Options, bool) -> Options;

const SETTINGS: [(VerifyFlag, Setting); 13] = [
    (VerifyFlag::VerifyRelaxLogicalPointer, Options::relax_logical_pointer),
    (VerifyFlag::VerifyRelaxBlockLayout, Options::relax_block_layout),
    (VerifyFlag::VerifyUniformBufferStandardLayout, Options::uniform_buffer_standard_layout),
    (VerifyFlag::VerifyScalarBlockLayout, Options::scalar_block_layout),
    (VerifyFlag::VerifyWorkgroupScalarBlockLayout, Options::workgroup_scalar_block_layout),
    (VerifyFlag::VerifySkipBlockLayout, Options::skip_block_layout),
    (VerifyFlag::VerifyRelaxStructStore, Options::relax_struct_store),
    (VerifyFlag::VerifyAllowLocalSizeId, Options::allow_localsizeid),
    (VerifyFlag::VerifyAllowOffsetTextureOperand, Options::allow_offset_texture_operand),
    (VerifyFlag::VerifyAllowAnyBitwiseWidth, Options::allow_vulkan_32_bit_bitwise),
    (VerifyFlag::VerifyBeforeHlslLegalization, Options::before_hlsl_legalization),
    (VerifyFlag::VerifyAllowLinkage, Options::allow_linkage),
    (VerifyFlag::VerifyLint, Options::lint),
];

fn options(flags: u32) -> spvgen::Result<Options> {
    let has = flag_test(flags, VerifyFlag::VerifyLint as u32)?;
    let base = if has(VerifyFlag::VerifyAnyDevice as u32) {
        Options::any_device()
    } else {
        Options::new()
    };
    let chosen = SETTINGS.into_iter().filter_map(|(flag, set)| has(flag as u32).then_some(set));
    Ok(chosen.fold(base, |options, set| set(options, true)))
}

fn finding(backing: &mut Backing, error: &Error) -> Finding {
    let inst = match error.site() {
        Some(ErrorSite::Inst(inst)) => inst.into(),
        _ => Handle::default(),
    };
    Finding {
        message: backing.text(&error.to_string()),
        rule: backing.text(error.rule().unwrap_or("")),
        inst,
    }
}

/// Checks the module for its own target. The message lists every fault. Finalize a built one first.
#[unsafe(no_mangle)]
pub extern "C" fn spvgen_verify(module: Option<&ModuleObject>) -> Status {
    attempt(|| read(module)?.verify())
}

/// Checks the module for `target`, or for "" its own. An invalid module is no failure of this call.
#[unsafe(no_mangle)]
pub extern "C" fn spvgen_verify_report(
    module: Option<&ModuleObject>,
    target: Text,
    flags: u32,
    out: New<Report>,
) -> Status {
    create(out, || {
        let module = read(module)?;
        let target = match target.get()? {
            "" => module.target().clone(),
            name => name.parse()?,
        };
        let (report, mut backing) =
            (module.verify_with(&target, &options(flags)?), Backing::default());
        let [faults, warnings] =
            [report.faults(), report.warnings()].map(|all| backing.each(all, finding));
        Ok(backing.own(Report { faults, warnings }))
    })
}

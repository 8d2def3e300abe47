//! Extended instruction sets.

use super::{InstructionInfo, OperandKind};

/// The grammar of an extended instruction set.
#[derive(Debug)]
pub struct ExtInstSet {
    /// A name that ends in a dot stands for every revision that starts with it.
    pub(crate) import_name: &'static str,
    /// By ascending number.
    pub(crate) instructions: &'static [InstructionInfo],
    pub(crate) kinds: &'static [&'static OperandKind],
}

impl ExtInstSet {
    /// The built-in set that `OpExtInstImport` means by this name.
    pub fn built_in(import_name: &str) -> Option<&'static ExtInstSet> {
        ExtInstSet::find(import_name.as_bytes(), &[])
    }

    /// Looks among the user's sets, then among the built-in ones.
    pub(crate) fn find(name: &[u8], extra: &[&'static ExtInstSet]) -> Option<&'static ExtInstSet> {
        extra.iter().copied().chain(super::ext_inst_sets()).find(|set| {
            let known = set.import_name.as_bytes();
            name == known || (known.ends_with(b".") && name.starts_with(known))
        })
    }

    /// The name it is imported by. One that ends in a dot is followed by a revision number.
    pub fn import_name(&self) -> &'static str {
        self.import_name
    }

    /// Its instructions, by ascending number.
    pub fn instructions(&self) -> &'static [InstructionInfo] {
        self.instructions
    }

    /// The operand kinds that only this set has.
    pub fn operand_kinds(&self) -> &'static [&'static OperandKind] {
        self.kinds
    }

    /// The instruction with this number.
    #[inline]
    pub fn instruction(&self, number: u32) -> Option<&'static InstructionInfo> {
        // Many sets count up from one.
        let guess = self.instructions.get((number as usize).wrapping_sub(1));
        if guess.is_some_and(|info| info.number == number) {
            return guess;
        }
        let at = self.instructions.binary_search_by_key(&number, |info| info.number).ok()?;
        Some(&self.instructions[at])
    }

    /// Whether an instruction takes just `count` ids.
    #[inline]
    pub(crate) fn takes_only_ids(&self, number: u32, count: usize) -> bool {
        use super::{Category, Quantifier};
        self.instruction(number).is_some_and(|info| {
            let mut operands = info.operands.iter();
            operands.len() == count
                && operands
                    .all(|o| o.kind.category == Category::Id && o.quantifier == Quantifier::One)
        })
    }

    /// The instruction with this name or alias.
    pub fn instruction_named(&self, name: &str) -> Option<&'static InstructionInfo> {
        self.instructions.iter().find(|info| info.name == name || info.aliases.contains(&name))
    }
}

/// What an import's name says about its instructions.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum SetFamily {
    Glsl,
    OpenCl,
    /// `NonSemantic.Shader.DebugInfo.*`.
    ShaderDebugInfo,
    /// `DebugInfo` and `OpenCL.DebugInfo.100`.
    KernelDebugInfo,
    /// Any other `NonSemantic.*`.
    NonSemantic,
    Other,
}

impl SetFamily {
    pub(crate) fn of(import_name: &[u8]) -> SetFamily {
        match import_name {
            b"GLSL.std.450" => SetFamily::Glsl,
            b"OpenCL.std" => SetFamily::OpenCl,
            b"DebugInfo" | b"OpenCL.DebugInfo.100" => SetFamily::KernelDebugInfo,
            name if name.starts_with(b"NonSemantic.Shader.DebugInfo.") => {
                SetFamily::ShaderDebugInfo
            }
            name if name.starts_with(b"NonSemantic.") => SetFamily::NonSemantic,
            _ => SetFamily::Other,
        }
    }

    /// Every operand of such a set is an id, known to the grammar or not.
    pub(crate) fn is_non_semantic(self) -> bool {
        matches!(self, SetFamily::ShaderDebugInfo | SetFamily::NonSemantic)
    }

    pub(crate) fn is_debug_info(self) -> bool {
        matches!(self, SetFamily::ShaderDebugInfo | SetFamily::KernelDebugInfo)
    }
}

//! Hashes of what instructions are, which depend on no id and no name.

use crate::ir::{FunctionView, Module, ModuleAnalysis, Operand, SideTable, View};
use crate::spv::{Op, Section};

/// A hash of each global's content and decorations, and of each function's code.
///
/// Equal things in different modules get equal hashes, on every machine. They may change between
/// releases.
#[derive(Debug)]
pub struct Fingerprints(SideTable<u64>);

impl ModuleAnalysis for Fingerprints {
    fn compute(module: &Module) -> Fingerprints {
        let mut all = Fingerprints(SideTable::new());
        let sections = [Section::Imports, Section::Sources, Section::Annotations, Section::Globals];
        let globals = sections.into_iter().flat_map(|section| module.section(section));
        for global in globals.filter(|own| own.op().has_result()) {
            let hash = Fingerprints::mix(all.shape(global), Fingerprints::of_decorations(global));
            all.0.insert(global, hash);
        }
        // Each sees only the types of its callees, so that their order does not matter.
        let functions = Vec::from_iter(module.functions().map(|own| (own, all.of_body(own))));
        functions.into_iter().for_each(|(function, hash)| _ = all.0.insert(function, hash));
        all
    }
}

impl Fingerprints {
    /// Combines a hash and a number into a hash.
    pub fn mix(hash: u64, number: u64) -> u64 {
        let product =
            (hash.rotate_left(23) ^ number).wrapping_add(1).wrapping_mul(0x9E37_79B9_7F4A_7C15);
        (product ^ product >> 32).wrapping_mul(0xD6E8_FEB8_6659_FD93)
    }

    /// The hash of a global or a function.
    pub fn of(&self, inst: View<'_>) -> Option<u64> {
        self.0.get(inst).copied()
    }

    /// The operands that are not global all count as the same.
    fn shape(&self, inst: View<'_>) -> u64 {
        let global = |own: View| match own.op() {
            Op::Function => own.arg(1).and_then(|ty| self.of(ty)),
            _ => self.of(own),
        };
        Fingerprints::with(inst, |own| global(own).unwrap_or(0))
    }

    /// The hash of an instruction, given one for its type and for each operand that is an id.
    pub fn with<'m>(inst: View<'m>, mut of_id: impl FnMut(View<'m>) -> u64) -> u64 {
        let start = Fingerprints::mix(inst.op().0.into(), inst.ty().map_or(0, |ty| of_id(*ty)));
        inst.operands().fold(start, |hash, operand| match operand {
            Operand::Id(own) => Fingerprints::mix(hash, of_id(inst.module().view(own))),
            Operand::Literal(word) | Operand::Opaque(word) => Fingerprints::mix(hash, word.into()),
            Operand::Literal64(bits) => Fingerprints::mix(hash, bits),
            Operand::LongLiteral(words) => {
                words.into_iter().map(u64::from).fold(hash, Fingerprints::mix)
            }
            Operand::String(bytes) => {
                bytes.into_iter().map(u64::from).fold(hash, Fingerprints::mix)
            }
        })
    }

    /// The hash of an instruction's decorations, in any order.
    pub fn of_decorations(inst: View<'_>) -> u64 {
        let each = inst.decorations().map(|own| Fingerprints::with(own.source(), |_| 0));
        each.fold(0, u64::wrapping_add)
    }

    fn of_body(&self, function: FunctionView<'_>) -> u64 {
        function
            .insts()
            .map(|inst| self.shape(inst))
            .fold(Fingerprints::of_decorations(*function), Fingerprints::mix)
    }
}

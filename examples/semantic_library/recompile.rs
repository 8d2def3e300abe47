//! Translating guest instructions into calls of a library's functions.

use super::guest::{FAMILIES, Instruction, Operand};
use spvgen::analysis::{Access, MemoryUse};
use spvgen::link::Library;
use spvgen::spv::BuiltIn;
use spvgen::{Binding, Error, Function, Inst, Module, Result, Target};
use std::collections::HashMap;

/// The function that says what an instruction does, and what it does to each operand.
struct Meaning {
    function: Function,
    operands: Vec<Access>,
}

/// Made once at start-up, and shared by all translations.
pub struct Semantics {
    library: Library,
    /// By family and name. The family is empty for a bare name.
    meanings: HashMap<(&'static str, String), Meaning>,
}

impl Semantics {
    pub fn load() -> Result<Semantics> {
        let library = Library::new(Module::from_bytes(include_bytes!("semantics.spv"))?);
        let memory = library.module().module_analysis::<MemoryUse>();
        let mut meanings = HashMap::new();
        for (name, function) in library.functions() {
            let in_family = |family| Some((family, name.strip_prefix(family)?.strip_prefix('_')?));
            let (family, name) = FAMILIES.into_iter().find_map(in_family).unwrap_or(("", name));
            let operands = memory.of(function).map_or(Vec::new(), |of| of.parameters().to_vec());
            meanings.insert((family, name.to_owned()), Meaning { function, operands });
        }
        Ok(Semantics { library, meanings })
    }

    fn meaning(&self, instruction: &Instruction) -> Result<&Meaning> {
        let Instruction { family, name, operands } = *instruction;
        let of = |family| self.meanings.get(&(family, name.to_owned()));
        let found = of(family).or_else(|| of("")).filter(|it| it.operands.len() == operands.len());
        found.ok_or_else(|| Error::other(format!("{family} {name} {operands:?} has no meaning")))
    }

    /// A shader that runs `program` on each word of the buffer at binding 0, which is in `v0`.
    pub fn translate(&self, program: &[Instruction]) -> Result<Module> {
        let mut module = Module::new(Target::VULKAN_1_1);
        let (word, words) = (module.type_of::<u32>(), module.type_of::<[u32]>());
        let data = module.storage_buffer("data", words, Binding::new(0, 0))?;
        let id = module.builtin(BuiltIn::GlobalInvocationId)?;

        let (mut importer, flag) = (self.library.importer(), module.type_of::<bool>());
        for name in ["scc", "vcc"] {
            let theirs = self.library.module().by_name(name);
            let theirs =
                theirs.ok_or_else(|| Error::other(format!("the library has no {name}")))?;
            importer.bind(theirs, module.private(&format!("guest_{name}"), flag, [false])?);
        }

        module.compute("main", [64, 1, 1], |b| {
            let mut registers: HashMap<Operand, Inst> = HashMap::new();
            let mut register = |operand: Operand| match (registers.get(&operand), operand) {
                (_, Operand::Literal(_)) => Err(Error::other("a literal cannot be written")),
                (Some(variable), _) => Ok(*variable),
                (None, _) => {
                    let variable = b.local(&format!("{operand:?}"), word, [0u32])?;
                    Ok(*registers.entry(operand).or_insert(variable))
                }
            };
            let index = b.load_at(id, [0])?;
            let open = b.begin_if(b.less_than(index, b.array_length(data, 0)?)?)?;
            let slot = b.access(data, (0, index))?;
            b.store(register(Operand::Vector(0))?, b.load(slot)?)?;

            for instruction in program {
                let meaning = self.meaning(instruction)?;
                let function = b.edit(|module| importer.import(module, meaning.function))?;
                let operands = instruction.operands.iter().zip(&meaning.operands);
                // Each operand gets a variable of its own, for one register may be several.
                let mut arguments = Vec::new();
                for (operand, access) in operands.clone() {
                    let argument = b.local("", word, ())?;
                    match *operand {
                        _ if !access.reads => {}
                        Operand::Literal(bits) => b.store(argument, bits)?,
                        operand => b.store(argument, b.load(register(operand)?)?)?,
                    }
                    arguments.push(argument);
                }
                b.call(function, &arguments[..])?;
                for ((operand, access), argument) in operands.zip(arguments) {
                    if access.writes {
                        b.store(register(*operand)?, b.load(argument)?)?;
                    }
                }
            }

            b.store(slot, b.load(register(Operand::Vector(0))?)?)?;
            b.end_if(open)
        })?;
        module.finalize()?;
        Ok(module)
    }
}

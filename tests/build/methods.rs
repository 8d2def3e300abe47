//! Every generated method, driven by the grammar.

use spvgen::build::Vector;
use spvgen::grammar::{self, Category, ExtInstSet, InstructionInfo, OperandInfo, Quantifier};
use spvgen::spv::{AddressingModel, Capability, Enumerant, MemoryModel, StorageClass};
use spvgen::{Builder, Inst, Module, Op, Operand, Result, Target, Type};
use std::collections::{BTreeMap, BTreeSet, VecDeque};
use testkit::{self, Outcome};

/// Hands out distinct arguments for the operands that the grammar lists, and remembers them.
struct Supply {
    ty: Type,
    values: Vec<Inst>,
    expected: VecDeque<&'static OperandInfo>,
    parameters: Option<&'static [OperandInfo]>,
    given: Vec<Operand>,
}

impl Supply {
    fn give(&mut self, operand: &OperandInfo) -> Vec<Operand> {
        let (kind, at) = (operand.kind(), self.given.len());
        self.given.push(match kind.category() {
            Category::Pair => {
                return kind.parts().iter().flat_map(|part| self.give(part)).collect();
            }
            Category::Id => self.values[at].into(),
            Category::String => "some text".into(),
            Category::Enum | Category::Mask => kind.enumerants()[0].value().into(),
            _ => (100 + at as u32).into(),
        });
        self.given[at..].to_vec()
    }

    fn next(&mut self) -> Vec<Operand> {
        let operand = self.expected.pop_front().expect("the method takes too much");
        let enumerants = operand.kind().enumerants();
        let has_parameters = enumerants.iter().any(|each| !each.parameters().is_empty());
        self.parameters = has_parameters.then(|| enumerants[0].parameters());
        self.give(operand)
    }

    fn result_type(&mut self) -> Type {
        self.ty
    }

    fn id(&mut self) -> Inst {
        self.next()[0].id().unwrap()
    }

    fn word(&mut self) -> u32 {
        self.next()[0].literal().unwrap()
    }

    fn enumerant<E: Enumerant>(&mut self) -> E {
        E::from_word(self.word())
    }

    fn text(&mut self) -> &'static str {
        assert_eq!(self.next(), ["some text".into()]);
        "some text"
    }

    fn list(&mut self) -> Vec<Operand> {
        match self.parameters.take() {
            Some(parameters) => parameters.iter().flat_map(|each| self.give(each)).collect(),
            None => self.next(),
        }
    }
}

type Call = fn(&Builder, &mut Supply) -> Result<()>;
const CALLS: &[(&str, u32, Call)] = &include!(concat!(env!("OUT_DIR"), "/method-calls.rs"));

fn set_of(owner: &str) -> Option<&'static str> {
    [("Glsl", "GLSL.std.450"), ("OpenCl", "OpenCL.std")]
        .iter()
        .find(|set| set.0 == owner)
        .map(|set| set.1)
}

fn inputs(info: &InstructionInfo) -> impl Iterator<Item = &'static OperandInfo> {
    info.operands().iter().filter(|operand| {
        !matches!(operand.kind().category(), Category::Result | Category::ResultType)
            && operand.quantifier() != Quantifier::Optional
    })
}

#[test]
fn each_method_emits_its_instruction_with_its_operands_in_order() -> Outcome {
    for (owner, number, call) in CALLS {
        let mut module = Module::default();
        let (ty, void) = (module.type_of::<u32>(), module.type_of::<()>());
        let values = (0..32u32).map(|value| module.constant(value)).collect();
        // The typing rules have tests of their own, and give way here to one that takes anything.
        let anything = move |_: &Module, _: &[Operand]| Ok(Some(ty));
        let (op, info) = match set_of(owner) {
            None => (Op(*number as u16), Op(*number as u16).info()),
            Some(set) => (Op::ExtInst, ExtInstSet::built_in(set).unwrap().instruction(*number)),
        };
        module.add_typing_rule(op, anything);
        let info = info.ok_or("the instruction has left the grammar")?;
        let expected = inputs(info).collect();
        let mut supply = Supply { ty, values, expected, parameters: None, given: Vec::new() };
        let function = module.declare_function("", void, &[])?;
        let b = module.begin_function(function)?;
        if op.section() == Some(spvgen::Section::Graphs) || op == Op::TypeForwardPointer {
            b.set_place(spvgen::Place::Section(op.section().unwrap()))?;
        }
        call(&b, &mut supply).map_err(|error| error.context(info.name()))?;
        assert!(supply.expected.is_empty(), "{} takes too little", info.name());

        let made = module.insts().rfind(|view| view.op() == op).ok_or(info.name())?;
        let skipped = if let Some(set) = set_of(owner) {
            assert_eq!(made.ext_inst_set().map(ExtInstSet::import_name), Some(set));
            assert_eq!(made.literal(1), Some(*number));
            2
        } else {
            0
        };
        assert_eq!(made.operands().skip(skipped).collect::<Vec<_>>(), supply.given, "{made}");
    }
    Ok(())
}

#[test]
fn every_instruction_has_a_method() {
    let generated: BTreeSet<_> = CALLS.iter().map(|(owner, number, _)| (*owner, *number)).collect();
    let lacking = |owner, all: &'static [InstructionInfo]| {
        let lacking = all.iter().filter(|info| !generated.contains(&(owner, info.number())));
        lacking.map(InstructionInfo::name).collect::<Vec<_>>().join(" ")
    };
    let by_hand = "OpLine OpExtInst OpConstant OpSpecConstant OpSpecConstantOp OpFunction \
        OpFunctionParameter OpFunctionEnd OpLabel OpNoLine OpCopyLogical";
    assert_eq!(lacking("Builder", grammar::instructions()), by_hand);
    for owner in ["Glsl", "OpenCl"] {
        let set = ExtInstSet::built_in(set_of(owner).unwrap()).unwrap();
        assert_eq!(lacking(owner, set.instructions()), "");
    }
}

/// A `size_t`, values of many types, and pointers to them.
fn pool(b: &Builder, pointers: &[StorageClass]) -> Result<Vec<Inst>> {
    let mut values = vec![b.constant(0u64), b.constant(true), b.constant(Vector([true; 3]))];
    let scalars = [b.type_of::<f32>(), b.type_of::<f64>(), b.type_of::<u32>(), b.type_of::<i32>()];
    let half = b.edit(|module| module.float_type(16))?;
    for scalar in scalars.into_iter().chain([b.type_of::<u64>(), half]) {
        for lanes in 1..=4 {
            let ty = if lanes == 1 { scalar } else { b.type_vector(scalar, lanes)? };
            values.push(b.constant_of(ty, 1)?);
            for class in pointers {
                values.push(match *class {
                    StorageClass::Function => b.local("", ty, ())?,
                    _ => b.edit(|module| module.variable("", *class, ty, ()))?,
                });
            }
        }
    }
    for (columns, rows) in [(2, 3), (3, 3), (3, 2)] {
        values.push(b.constant_null(b.type_matrix(b.type_vector(scalars[0], rows)?, columns)?)?);
    }
    Ok(values)
}

/// Offers an instruction random operands, and says whether the builder ever took them.
fn offer(info: &InstructionInfo, pool: &[Inst], emit: impl Fn(&[Operand]) -> Result<Inst>) -> bool {
    let mut rng = testkit::Rng::with_seed(info.number().into());
    let attempt = |_: &usize| {
        let mut last = pool[rng.usize(..pool.len())];
        let operands = inputs(info).map(|operand| match operand.kind().category() {
            // Chance alone would seldom find all the operands of `vstore_half` and its kin.
            Category::Id if operand.name() == "offset" => pool[0].into(),
            Category::Id => {
                last = if operand.name() != "p" && rng.bool() {
                    last
                } else {
                    pool[rng.usize(..pool.len())]
                };
                last.into()
            }
            _ => Operand::Literal(2),
        });
        emit(&operands.collect::<Vec<_>>()).is_ok()
    };
    (0..20_000).filter(attempt).take(6).count() > 0
}

/// These are reserved, or need a result type or a pointer that the pool lacks.
const NEVER_TAKEN: &str = "IMix InterpolateAtCentroid InterpolateAtSample InterpolateAtOffset \
    printf prefetch OpUConvert OpSConvert OpFConvert OpBitcast OpConvertPtrToU OpConvertUToPtr \
    OpPtrCastToGeneric OpGenericCastToPtr OpGenericCastToPtrExplicit";

#[test]
#[ignore = "needs the reference tools"]
fn what_the_builder_accepts_is_valid() {
    let classes = ["Arithmetic", "Bit", "Relational_and_Logical", "Conversion"];
    let core = grammar::instructions().iter();
    let core = core.filter(|info| classes.contains(&info.class()) && info.number() < 256);
    let extended = ["GLSL.std.450", "OpenCL.std"].into_iter().flat_map(|set| {
        let all = ExtInstSet::built_in(set).unwrap().instructions();
        all.iter().map(move |info| (info.name(), (Some(set), info)))
    });
    let all: BTreeMap<_, _> =
        core.map(|info| (info.name(), (None, info))).chain(extended).collect();
    testkit::for_each(all.keys(), |name| {
        let (set, info) = all[name];
        let is_kernel = set == Some("OpenCL.std")
            || info.availability().capabilities().contains(&Capability::Kernel);
        let body = |b: &Builder| {
            let pool = pool(b, set.map(|_| StorageClass::Function).as_slice())?;
            let is_taken = offer(info, &pool, |args| match set {
                Some(set) => b.ext_inst(set, info.number(), args),
                None => b.emit(Op(info.number() as u16), args),
            });
            assert_eq!(is_taken, !NEVER_TAKEN.split_whitespace().any(|never| never == *name));
            Ok(())
        };
        let mut module =
            Module::new(if is_kernel { Target::OPENCL_2_2 } else { Target::VULKAN_1_1 });
        if is_kernel {
            module.set_memory_model(AddressingModel::Physical64, MemoryModel::OpenCL)?;
            module.kernel("main", &[], |b, _| body(b))?;
        } else {
            module.compute("main", [1; 3], body)?;
        }
        module.finalize()?;
        Ok(testkit::validate(&module.to_words()?, "spv1.3")?)
    });
}

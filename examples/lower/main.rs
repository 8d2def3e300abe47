//! Translates a module into a small reflection IR, as a cross-compiler's front end does.

mod ir;

use clap::Parser;
use ir::{Block, Constant, Entity, EntryPoint, Function, Id, Member, Program, Type, Variable};
use spvgen::ir::{FunctionView, SideTable, TypeKind, TypeView};
use spvgen::pass::{Changed, Context, Pass, Pipeline};
use spvgen::spv::Decoration;
use spvgen::{Error, ErrorKind, Module, Op, Result, View};
use std::collections::HashMap;
use std::path::PathBuf;

/// A short module can describe a huge null array, so expanding constants needs a limit.
const MOST_SCALARS: u64 = 1 << 22;

/// The pass, which only reads.
#[derive(Default)]
struct Lower {
    /// What it has made.
    program: Program,
    /// For each type of known size, how many scalars are in it.
    sizes: SideTable<u64>,
    /// The structs that are no aliases, grouped by their number of members and of scalars.
    originals: HashMap<(usize, Option<u64>), Vec<spvgen::Type>>,
    scalars_made: u64,
}

impl Pass for Lower {
    fn name(&self) -> &str {
        "lower"
    }

    fn run(&mut self, cx: &mut Context) -> Result<Changed> {
        *self = Lower::default();
        cx.module().refuse_opaque("lower the module")?;
        cx.module().insts().try_for_each(|inst| self.visit(inst))?;
        Ok(Changed::No)
    }
}

fn id(view: View) -> Id {
    view.id().unwrap_or(0)
}

fn type_id(value: View) -> Id {
    value.ty().map_or(0, |ty| id(*ty))
}

fn entity<T>(view: View, what: T) -> Entity<T> {
    Entity { name: view.name(), word: view.word_offset(), what }
}

fn unsupported(view: View, what: &str) -> Error {
    view.error(ErrorKind::Unsupported, format!("the IR cannot represent {what}"))
}

impl Lower {
    fn visit(&mut self, inst: View) -> Result<()> {
        if let Some(entry) = inst.as_entry_point() {
            let (name, stage) = (entry.name(), entry.model().to_string());
            self.program.entry_points.push(EntryPoint {
                name,
                stage,
                function: id(*entry.function()),
            });
        } else if let Some(ty) = inst.as_type() {
            let lowered = self.lower_type(ty)?;
            self.program.types.insert(id(inst), entity(inst, lowered));
        } else if inst.op().is_constant() || inst.op().is_spec_constant() {
            let spec_id = inst.decoration_value(Decoration::SpecId);
            let lowered = Constant { r#type: type_id(inst), spec_id, scalars: self.scalars(inst)? };
            self.program.constants.insert(id(inst), entity(inst, lowered));
        } else if inst.op().is_variable() && inst.is_global() {
            let [set, binding, location] =
                [Decoration::DescriptorSet, Decoration::Binding, Decoration::Location]
                    .map(|kind| inst.decoration_value(kind));
            let lowered = Variable { r#type: type_id(inst), set, binding, location };
            self.program.variables.insert(id(inst), entity(inst, lowered));
        } else if let Some(function) = inst.as_function() {
            self.program.functions.insert(id(inst), entity(inst, lower_function(function)));
        }
        Ok(())
    }

    fn lower_type(&mut self, ty: TypeView) -> Result<Type> {
        if let Some(size) = self.size_of(ty) {
            self.sizes.insert(ty, size);
        }
        let stride = ty.decoration_value(Decoration::ArrayStride);
        Ok(match ty.kind() {
            TypeKind::Void => Type::Void,
            TypeKind::Bool => Type::Bool,
            TypeKind::Int { width, signed } => Type::Int { width, signed },
            TypeKind::Float { width, encoding: None } => Type::Float { width },
            TypeKind::Vector { component, count } => {
                Type::Vector { component: id(*component), count }
            }
            TypeKind::Matrix { column, count } => Type::Matrix { column: id(*column), count },
            TypeKind::Array { element, length } => {
                Type::Array { element: id(*element), length: length.id(), stride }
            }
            TypeKind::RuntimeArray { element } => {
                Type::Array { element: id(*element), length: None, stride }
            }
            TypeKind::Struct { members } => {
                let member = |(member, index): (TypeView, u32)| Member {
                    name: ty.member_name(index),
                    r#type: id(*member),
                    offset: ty.member_decoration(index, Decoration::Offset).and_then(|d| d.value()),
                };
                Type::Struct {
                    members: members.iter().zip(0..).map(member).collect(),
                    alias_of: self.alias(ty),
                }
            }
            TypeKind::Pointer { class, pointee } => {
                Type::Pointer { class: class.to_string(), pointee: id(*pointee) }
            }
            TypeKind::Function { result, parameters } => Type::Function {
                result: id(*result),
                parameters: parameters.iter().map(|ty| id(*ty)).collect(),
            },
            TypeKind::Image(image) => {
                Type::Image { component: id(*image.sampled_type), dim: image.dim.to_string() }
            }
            TypeKind::SampledImage { image } => Type::SampledImage { image: id(*image) },
            TypeKind::Sampler => Type::Sampler,
            _ if ty.op() == Op::TypeAccelerationStructureKHR => Type::AccelerationStructure,
            _ if ty.op() == Op::TypeRayQueryKHR => Type::RayQuery,
            _ => return Err(unsupported(*ty, "this type")),
        })
    }

    /// Parts come before the whole in a binary, so their sizes are known.
    fn size_of(&self, ty: TypeView) -> Option<u64> {
        let size = |part: TypeView| self.sizes.get(part).copied();
        match ty.kind() {
            TypeKind::Bool
            | TypeKind::Int { .. }
            | TypeKind::Float { .. }
            | TypeKind::Pointer { .. } => Some(1),
            TypeKind::Struct { members } => {
                members.iter().try_fold(0u64, |sum, member| sum.checked_add(size(member)?))
            }
            _ => size(ty.member(0)?)?.checked_mul(ty.member_count()?.into()),
        }
    }

    fn alias(&mut self, ty: TypeView) -> Option<Id> {
        let similar =
            self.originals.entry((ty.operand_count(), self.sizes.get(ty).copied())).or_default();
        let mut earlier = similar.iter().map(|other| ty.module().view(*other));
        let original = earlier.find(|other| other.is_equivalent(ty));
        similar.extend(original.is_none().then(|| ty.handle()));
        original.map(|original| id(*original))
    }

    fn scalars(&mut self, constant: View) -> Result<Option<Vec<u64>>> {
        let size = constant.ty().and_then(|ty| self.sizes.get(ty).copied());
        self.scalars_made = self.scalars_made.saturating_add(size.unwrap_or(0));
        if self.scalars_made > MOST_SCALARS {
            return Err(unsupported(
                constant,
                &format!("more than {MOST_SCALARS} constant scalars"),
            ));
        }
        Ok(match (constant.op(), size) {
            (Op::ConstantNull, Some(size)) => Some(vec![0; size as usize]),
            (Op::ConstantTrue | Op::SpecConstantTrue, _) => Some(vec![1]),
            (Op::ConstantFalse | Op::SpecConstantFalse, _) => Some(vec![0]),
            (Op::Constant | Op::SpecConstant, _) => {
                constant.constant_bits().or(constant.literal64(0)).map(|bits| vec![bits])
            }
            (Op::ConstantComposite, Some(size)) => {
                let part =
                    |member: View| self.program.constants.get(&id(member))?.what.scalars.as_deref();
                let parts: Option<Vec<&[u64]>> = constant.args().map(part).collect();
                let fits = |parts: &Vec<&[u64]>| {
                    parts.iter().map(|part| part.len() as u64).sum::<u64>() == size
                };
                let parts =
                    parts.filter(fits).ok_or_else(|| unsupported(constant, "its members"))?;
                Some(parts.concat())
            }
            (Op::SpecConstantOp | Op::SpecConstantComposite, _) => None,
            _ => return Err(unsupported(constant, "this constant")),
        })
    }
}

fn lower_function(function: FunctionView) -> Function {
    let blocks = function.blocks().map(|block| Block {
        id: id(*block),
        word: block.word_offset(),
        successors: block.successors().map(|next| id(*next)).collect(),
        merge: block.merge_block().and_then(|merge| merge.id()),
        continue_target: block.continue_target().and_then(|target| target.id()),
    });
    Function {
        r#type: function.function_type().map_or(0, |ty| id(*ty)),
        parameters: function.parameters().map(id).collect(),
        blocks: blocks.collect(),
    }
}

/// Runs the pass.
pub(crate) fn lower(module: &mut Module) -> Result<Program> {
    let mut pass = Lower::default();
    Pipeline::new().then(pass.by_ref()).run(module)?;
    Ok(pass.program)
}

/// Describes a module's types, constants, variables and functions in JSON.
#[derive(Parser)]
struct Arguments {
    /// The binary to read.
    input: PathBuf,
    /// The JSON file to write.
    #[arg(short)]
    output: PathBuf,
}

fn main() -> Result<()> {
    let Arguments { input, output } = Arguments::parse();
    let program = lower(&mut Module::from_bytes(&std::fs::read(input)?)?)?;
    let json = serde_json::to_string_pretty(&program).map_err(Error::other)?;
    Ok(std::fs::write(output, json + "\n")?)
}

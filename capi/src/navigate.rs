//! Walking a module

use crate::boundary::{New, Out, choice, create, give};
use crate::handle::{Handle, as_block, as_function, as_type};
use crate::memory::owned_array;
use crate::module::{ModuleObject, read};
use crate::pointers::{Array, Text};
use crate::status::Status;
use spvgen::analysis::{Dominators, Loops};
use spvgen::ir::BlockView;
use spvgen::{Block, ErrorKind, Function, Inst, Result, Section, View};
use strum::FromRepr;

/// What `spvgen_module_list` lists, in binary order.
#[repr(C)]
#[derive(Clone, Copy, FromRepr)]
pub enum ModuleListing {
    /// Every instruction, labels and `OpFunctionEnd` included.
    AllInsts,
    AllCapabilities,
    AllExtensions,
    AllImports,
    AllEntryPoints,
    AllExecutionModes,
    AllAnnotations,
    /// The types, constants and global variables.
    AllGlobals,
    AllTypes,
    AllGlobalVariables,
    AllFunctions,
}

/// What `spvgen_inst_list` lists.
#[repr(C)]
#[derive(Clone, Copy, FromRepr)]
pub enum InstListing {
    /// The instructions of a block without its label, or of a function from first to last.
    EachInst,
    /// The instructions that the operands name.
    EachArg,
    /// The user of each use, apart from names, decorations, interfaces and debug information.
    EachUser,
    /// The `OpDecorate`s and their kin that apply to it or its members.
    EachDecoration,
    /// The parameters of a function.
    EachParameter,
    /// The blocks of a function, in order.
    EachBlock,
    /// The reachable blocks of a function, each after its dominator.
    EachBlockByDominance,
    /// The calls to a function.
    EachCall,
    /// The blocks that a block branches to, with repeats.
    EachSuccessor,
    /// The blocks that branch to a block, with repeats.
    EachPredecessor,
}

/// What `spvgen_inst_related` finds.
#[repr(C)]
#[derive(Clone, Copy, FromRepr)]
pub enum Relation {
    /// The result type.
    ItsType,
    /// The block that holds it.
    ItsBlock,
    /// The function that holds it.
    ItsFunction,
    /// The next instruction of its block or section.
    ItsNext,
    /// The previous instruction of its block or section.
    ItsPrevious,
    /// The first block of a function.
    ItsEntryBlock,
    /// The last instruction of a block, if that ends it.
    ItsTerminator,
    /// The block where the construct that a block heads ends.
    ItsMergeBlock,
    /// The continue target of the loop that a block heads.
    ItsContinueTarget,
    /// The immediate dominator of a block.
    ItsDominator,
    /// The header of the innermost loop that holds a block.
    ItsLoopHeader,
    /// What a pointer type points at.
    ItsPointee,
    /// The component of a vector type, and any other type itself.
    ItsScalar,
}

fn handles(all: impl Iterator<Item = impl Into<Inst>>) -> Vec<Handle> {
    all.map(Handle::of).collect()
}

/// A block that has its place, with its function.
fn placed(view: View<'_>) -> Result<(Block, Function)> {
    let (block, unplaced) =
        (as_block(view)?, || view.error(ErrorKind::Undefined, "it has no place yet"));
    Ok((block.handle(), block.function().ok_or_else(unplaced)?.handle()))
}

/// The instructions that a `spvgen_module_listing` names. It is a snapshot, so you can edit meanwhile.
#[unsafe(no_mangle)]
pub extern "C" fn spvgen_module_list(
    module: Option<&ModuleObject>,
    listing: u32,
    out: New<Array<Handle>>,
) -> Status {
    create(out, || {
        let module = read(module)?;
        let section = |section| handles(module.section(section));
        Ok(owned_array(match choice(ModuleListing::from_repr, listing, "spvgen_module_listing")? {
            ModuleListing::AllInsts => handles(module.insts()),
            ModuleListing::AllCapabilities => section(Section::Capabilities),
            ModuleListing::AllExtensions => section(Section::Extensions),
            ModuleListing::AllImports => section(Section::Imports),
            ModuleListing::AllEntryPoints => section(Section::EntryPoints),
            ModuleListing::AllExecutionModes => section(Section::ExecutionModes),
            ModuleListing::AllAnnotations => section(Section::Annotations),
            ModuleListing::AllGlobals => section(Section::Globals),
            ModuleListing::AllTypes => handles(module.types()),
            ModuleListing::AllGlobalVariables => handles(module.global_variables()),
            ModuleListing::AllFunctions => handles(module.functions()),
        }))
    })
}

/// The instructions that a `spvgen_inst_listing` names, as a snapshot.
#[unsafe(no_mangle)]
pub extern "C" fn spvgen_inst_list(
    module: Option<&ModuleObject>,
    inst: Handle,
    listing: u32,
    out: New<Array<Handle>>,
) -> Status {
    create(out, || {
        let view = inst.view(read(module)?)?;
        Ok(owned_array(match choice(InstListing::from_repr, listing, "spvgen_inst_listing")? {
            InstListing::EachInst => handles(match view.as_function() {
                Some(function) => function.insts(),
                None => as_block(view)?.insts(),
            }),
            InstListing::EachArg => handles(view.args()),
            InstListing::EachUser => handles(view.users()),
            InstListing::EachDecoration => handles(view.decorations().map(|own| own.source())),
            InstListing::EachParameter => handles(as_function(view)?.parameters()),
            InstListing::EachBlock => handles(as_function(view)?.blocks()),
            InstListing::EachBlockByDominance => handles(
                view.module().analysis::<Dominators>(as_function(view)?.handle()).preorder(),
            ),
            InstListing::EachCall => handles(as_function(view)?.calls()),
            InstListing::EachSuccessor => handles(as_block(view)?.successors()),
            InstListing::EachPredecessor => handles(as_block(view)?.predecessors()),
        }))
    })
}

/// The instruction that a `spvgen_relation` names, or none.
#[unsafe(no_mangle)]
pub extern "C" fn spvgen_inst_related(
    module: Option<&ModuleObject>,
    inst: Handle,
    relation: u32,
    out: Out<Handle>,
) -> Status {
    give(out, || {
        let module = read(module)?;
        let view = inst.view(module)?;
        Ok(match choice(Relation::from_repr, relation, "spvgen_relation")? {
            Relation::ItsType => Handle::or_none(view.ty()),
            Relation::ItsBlock => Handle::or_none(view.block()),
            Relation::ItsFunction => Handle::or_none(view.function()),
            Relation::ItsNext => Handle::or_none(view.next()),
            Relation::ItsPrevious => Handle::or_none(view.prev()),
            Relation::ItsEntryBlock => Handle::or_none(as_function(view)?.entry_block()),
            Relation::ItsTerminator => Handle::or_none(as_block(view).map(BlockView::terminator)?),
            Relation::ItsMergeBlock => Handle::or_none(as_block(view)?.merge_block()),
            Relation::ItsContinueTarget => Handle::or_none(as_block(view)?.continue_target()),
            Relation::ItsDominator => {
                let (block, function) = placed(view)?;
                Handle::or_none(module.analysis::<Dominators>(function).immediate(block))
            }
            Relation::ItsLoopHeader => {
                let (block, function) = placed(view)?;
                Handle::or_none(
                    module.analysis::<Loops>(function).innermost(block).map(|own| own.header()),
                )
            }
            Relation::ItsPointee => Handle::or_none(as_type(view)?.pointee()),
            Relation::ItsScalar => Handle::of(as_type(view)?.scalar()),
        })
    })
}

/// Whether every path to the block `later` passes the block `earlier`.
#[unsafe(no_mangle)]
pub extern "C" fn spvgen_dominates(
    module: Option<&ModuleObject>,
    earlier: Handle,
    later: Handle,
    out: Out<bool>,
) -> Status {
    give(out, || {
        let module = read(module)?;
        let (earlier, (later, function)) = (earlier.block(module)?, placed(later.view(module)?)?);
        Ok(module.analysis::<Dominators>(function).dominates(earlier, later))
    })
}

/// Whether a handle works in this module. Any handle may be asked about.
#[unsafe(no_mangle)]
pub extern "C" fn spvgen_contains(
    module: Option<&ModuleObject>,
    inst: Handle,
    out: Out<bool>,
) -> Status {
    give(out, || read(module).map(|module| inst.inst().is_ok_and(|inst| module.contains(inst))))
}

/// The instruction with this result id, or none.
#[unsafe(no_mangle)]
pub extern "C" fn spvgen_find_id(
    module: Option<&ModuleObject>,
    id: u32,
    out: Out<Handle>,
) -> Status {
    give(out, || Ok(Handle::or_none(read(module)?.by_id(id))))
}

/// The first instruction with this `OpName`, or none.
#[unsafe(no_mangle)]
pub extern "C" fn spvgen_find_name(
    module: Option<&ModuleObject>,
    name: Text,
    out: Out<Handle>,
) -> Status {
    give(out, || Ok(Handle::or_none(read(module)?.by_name(name.get()?))))
}

/// The first `OpEntryPoint` of this name, or none. Its operand 1 is the function.
#[unsafe(no_mangle)]
pub extern "C" fn spvgen_find_entry_point(
    module: Option<&ModuleObject>,
    name: Text,
    out: Out<Handle>,
) -> Status {
    give(out, || Ok(Handle::or_none(read(module)?.entry_point(name.get()?).map(|own| own.inst()))))
}

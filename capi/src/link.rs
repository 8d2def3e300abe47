//! Linking and importing

use crate::boundary::{New, Out, attempt, create, flag_test, give, required};
use crate::handle::Handle;
use crate::memory::Owned;
use crate::module::{ModuleObject, Shared, edit, owned_module, read, share};
use crate::pointers::{Array, Text};
use crate::status::Status;
use spvgen::link::{Importer, Library, Linker};
use spvgen::{Module, Result};
use std::sync::Arc;

/// Compiles only for what threads can share.
pub const fn is_shareable<T: Send + Sync>() {}

const _: () = is_shareable::<Library>();

/// Flags of `spvgen_link`.
#[repr(C)]
pub enum LinkFlag {
    /// Keeps the exports, so that the result can be linked again.
    LinkCreateLibrary = 1,
    /// Keeps the imports that nothing exports.
    LinkAllowPartialLinkage = 2,
    /// Lets an imported function's parameters point at other types than the export's.
    LinkAllowPointerMismatch = 4,
}

/// A module, and what errors call it.
#[repr(C)]
pub struct NamedModule {
    name: Text,
    module: *const ModuleObject,
}

impl NamedModule {
    pub fn get(&self) -> Result<(&str, &Module)> {
        // SAFETY: C promises that it is null or a module that lasts for the call.
        Ok((self.name.get()?, read(unsafe { self.module.as_ref() })?))
    }
}

/// A frozen copy of a module, to import from. Any number of threads can use it at once.
pub struct LibraryObject(Arc<Library>);

/// Copies parts of a library into one module, each at most once.
pub struct ImporterObject {
    /// Borrows from `library`, and so comes first, to be dropped first.
    importer: Importer<'static>,
    library: Arc<Library>,
    destination: Shared,
}

/// Exports a function or global variable as `name`.
#[unsafe(no_mangle)]
pub extern "C" fn spvgen_mark_export(
    module: Option<&mut ModuleObject>,
    inst: Handle,
    name: Text,
) -> Status {
    attempt(|| edit(module)?.mark_export(inst.inst()?, name.get()?))
}

/// Turns a function or global variable into an import of `name`.
#[unsafe(no_mangle)]
pub extern "C" fn spvgen_mark_import(
    module: Option<&mut ModuleObject>,
    inst: Handle,
    name: Text,
) -> Status {
    attempt(|| edit(module)?.mark_import(inst.inst()?, name.get()?))
}

/// Joins modules, resolving imports against exports. For a `target` of "", the result has the
/// newest version among them.
#[unsafe(no_mangle)]
pub extern "C" fn spvgen_link(
    modules: Array<NamedModule>,
    target: Text,
    flags: u32,
    out: New<ModuleObject>,
) -> Status {
    use LinkFlag::*;
    create(out, || {
        let has = flag_test(flags, LinkAllowPointerMismatch as u32)?;
        let linker = Linker::new()
            .create_library(has(LinkCreateLibrary as u32))
            .allow_partial_linkage(has(LinkAllowPartialLinkage as u32))
            .allow_pointer_mismatch(has(LinkAllowPointerMismatch as u32));
        let linker = match target.get()? {
            "" => linker,
            name => linker.target(name.parse()?),
        };
        let modules = modules.map(NamedModule::get)?.into_iter();
        modules
            .fold(linker, |linker, (name, module)| linker.module(name, module))
            .link()
            .map(owned_module)
    })
}

/// A new module with one `OpEntryPoint`, and only what that needs.
#[unsafe(no_mangle)]
pub extern "C" fn spvgen_extract_entry_point(
    module: Option<&ModuleObject>,
    entry_point: Handle,
    out: New<ModuleObject>,
) -> Status {
    create(out, || read(module)?.extract_entry_point(entry_point.inst()?).map(owned_module))
}

/// A library of the module as it is now. The module's present handles name its parts.
#[unsafe(no_mangle)]
pub extern "C" fn spvgen_library_new(
    module: Option<&ModuleObject>,
    out: New<LibraryObject>,
) -> Status {
    create(out, || Ok(Owned::new(LibraryObject(Arc::new(Library::new(read(module)?.clone()))))))
}

/// The one function that answers to `name`, which may lack the mangling of GLSL or OpenCL.
#[unsafe(no_mangle)]
pub extern "C" fn spvgen_library_function(
    library: Option<&LibraryObject>,
    name: Text,
    out: Out<Handle>,
) -> Status {
    give(out, || required(library, "the library")?.0.function(name.get()?))
}

/// An importer from `library` into `module`. It keeps both alive.
#[unsafe(no_mangle)]
pub extern "C" fn spvgen_importer_new(
    library: Option<&LibraryObject>,
    module: Option<&mut ModuleObject>,
    out: New<ImporterObject>,
) -> Status {
    create(out, || {
        let (library, destination) = (required(library, "the library")?.0.clone(), share(module)?);
        // SAFETY: the library is never changed, stays in place inside its `Arc`, and is held beside
        // the importer until after that is dropped. Nothing that borrows from it leaves the object.
        let importer = unsafe { &*Arc::as_ptr(&library) }.importer();
        Ok(Owned::new(ImporterObject { importer, library, destination }))
    })
}

/// Lets the module's `own` stand for the library's `original` in what is imported from now on.
#[unsafe(no_mangle)]
pub extern "C" fn spvgen_importer_bind(
    importer: Option<&mut ImporterObject>,
    original: Handle,
    own: Handle,
) -> Status {
    attempt(|| {
        let object = required(importer, "the importer")?;
        let own = own.live(&object.destination.get().module)?;
        object.importer.bind(original.live(object.library.module())?, own);
        Ok(())
    })
}

/// Copies a function, global, type or constant of the library with all that it needs, unless it
/// was copied before, and gives the module's handle.
#[unsafe(no_mangle)]
pub extern "C" fn spvgen_import(
    importer: Option<&mut ImporterObject>,
    original: Handle,
    out: Out<Handle>,
) -> Status {
    give(out, || {
        let object = required(importer, "the importer")?;
        object.importer.import(&mut object.destination.get_mut().module, original.inst()?)
    })
}

//! A compiled module as a library of functions.

use super::import::Importer;
use crate::error::{Error, ErrorKind, Result};
use crate::ir::{Function, Module, TypeView};
use rustc_hash::FxHashMap;

/// A module with an index of its functions by name. Threads can share one.
///
/// A function answers to its `OpName`, to its linkage name, and to the plain form of each: `add`
/// for glslang's `add(f1;f1;` and for OpenCL's `_Z3addff`.
///
/// ```no_run
/// use spvgen::Module;
/// use spvgen::link::Library;
///
/// let library = Library::new(Module::from_bytes(&std::fs::read("noise.spv")?)?);
/// let mut module = Module::default();
/// let perlin = library.importer().import(&mut module, library.function("perlin")?)?;
/// # Ok::<(), spvgen::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Library {
    module: Module,
    by_name: FxHashMap<String, Vec<Function>>,
    plain_names: Vec<(String, Function)>,
}

/// A name without its parameters.
fn plain(name: &str) -> &str {
    let itanium = || {
        let rest = name.strip_prefix("_Z")?;
        let rest = rest.strip_prefix('L').unwrap_or(rest);
        let (length, rest) = rest.split_at(rest.find(|letter: char| !letter.is_ascii_digit())?);
        rest.get(..length.parse().ok()?)
    };
    itanium().or_else(|| Some(name.split_once('(')?.0)).unwrap_or(name)
}

impl Library {
    /// Indexes a module's functions.
    pub fn new(module: Module) -> Library {
        let (mut by_name, mut plain_names) = (FxHashMap::<_, Vec<_>>::default(), Vec::new());
        for function in module.functions() {
            let handle = function.handle();
            let names = [function.name(), function.linkage().map(|linkage| linkage.name)];
            let names = names.iter().flatten().filter(|name| !name.is_empty());
            plain_names.extend(names.clone().next().map(|name| (plain(name).to_owned(), handle)));
            for name in names.flat_map(|name| [name, plain(name)]) {
                let functions = by_name.entry(name.to_owned()).or_default();
                if functions.last() != Some(&handle) {
                    functions.push(handle);
                }
            }
        }
        Library { module, by_name, plain_names }
    }

    /// The module, whose handles the library gives out.
    pub fn module(&self) -> &Module {
        &self.module
    }

    /// A new importer of the module.
    pub fn importer(&self) -> Importer<'_> {
        Importer::new(&self.module)
    }

    /// Each function that has a name, with its plain name, in the module's order.
    pub fn functions(&self) -> impl Iterator<Item = (&str, Function)> + Clone {
        self.plain_names.iter().map(|(name, function)| (name.as_str(), *function))
    }

    /// The functions that answer to `name`.
    pub fn overloads(&self, name: &str) -> &[Function] {
        self.by_name.get(name).map_or(&[], Vec::as_slice)
    }

    /// The one function that answers to `name`. If several do, the error lists their full names.
    pub fn function(&self, name: &str) -> Result<Function> {
        self.only(name, self.overloads(name), "")
    }

    /// The one function that answers to `name` and takes these types, which may be of any module.
    ///
    /// Shader compilers pass values through pointers, so a type also matches a pointer to it,
    /// unless another overload matches exactly.
    pub fn overload(&self, name: &str, parameters: &[TypeView<'_>]) -> Result<Function> {
        let matching = |looks_through: bool| -> Vec<Function> {
            let fits = |(own, given): (TypeView, &TypeView)| {
                own.is_equivalent(*given)
                    || (looks_through && own.pointee().is_some_and(|own| own.is_equivalent(*given)))
            };
            let takes_them = |function: &Function| {
                let own = self.module.view(*function).parameters().filter_map(|own| own.ty());
                own.clone().count() == parameters.len() && own.zip(parameters).all(fits)
            };
            self.overloads(name).iter().copied().filter(takes_them).collect()
        };
        let exact = matching(false);
        let found = if exact.is_empty() { matching(true) } else { exact };
        self.only(name, &found, " with these parameters")
    }

    fn only(&self, name: &str, found: &[Function], condition: &str) -> Result<Function> {
        const MOST_SHOWN: usize = 12;
        let (count, shown) = match found {
            [function] => return Ok(*function),
            [] => ("no function".into(), self.overloads(name)),
            _ => (format!("{} functions", found.len()), found),
        };
        let full_name = |function: &Function| {
            let view = self.module.view(*function);
            view.linkage().map(|linkage| linkage.name).or_else(|| view.name())
        };
        let names: Vec<String> = shown.iter().filter_map(full_name).take(MOST_SHOWN).collect();
        let mut message = format!("the library has {count} named {name:?}{condition}");
        if !names.is_empty() {
            message += &format!("; the overloads include {names:?}");
        }
        Err(Error::new(ErrorKind::Undefined, message))
    }
}

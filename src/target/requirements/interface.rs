//! Which global variables each entry point must list.

use crate::analysis::CallGraph;
use crate::ir::{EntryPoint, Inst, Module, View};
use crate::spv::{StorageClass, Version};

/// An entry point, with the global variables that its call tree uses.
pub(crate) struct Interface<'m> {
    pub(crate) entry: EntryPoint<'m>,
    /// In binary order.
    pub(crate) used: Vec<View<'m>>,
}

/// Whether an interface may list the instruction in this version.
pub(crate) fn may_list(variable: View<'_>, version: Version) -> bool {
    let is_input_or_output = variable.enumerant(0).is_some_and(StorageClass::is_input_or_output);
    variable.op().is_variable()
        && variable.is_global()
        && (version >= Version::V1_4 || is_input_or_output)
}

/// Scratch space that tells, in constant time, how far a variable has come in one interface.
pub(crate) struct Listing(Vec<u8>);

const USED: u8 = 1;
const LISTED: u8 = 2;

impl Listing {
    pub(crate) fn new(module: &Module) -> Listing {
        Listing(vec![0; module.index_bound()])
    }
}

impl<'m> Interface<'m> {
    pub(crate) fn all(module: &'m Module, calls: &CallGraph) -> Vec<Interface<'m>> {
        let of = |entry: EntryPoint<'m>| {
            let used = calls.reachable_variables([entry.function().handle()]);
            Interface { entry, used: used.into_iter().map(|inst| module.view(inst)).collect() }
        };
        module.entry_points().map(of).collect()
    }

    /// What the entry point should list in `version`: what stays, in its order, then what is new.
    pub(crate) fn wanted(
        &self,
        version: Version,
        keeps_unused: bool,
        listing: &mut Listing,
    ) -> Vec<Inst> {
        let states = &mut listing.0;
        self.used.iter().for_each(|variable| states[variable.index()] = USED);
        let all = self.entry.interface().chain(self.used.iter().copied());
        let mut wanted = Vec::with_capacity(self.used.len());
        for variable in all.clone().filter(|variable| may_list(*variable, version)) {
            let state = std::mem::replace(&mut states[variable.index()], LISTED);
            if state == USED
                || (state != LISTED
                    && (keeps_unused
                        || variable.enumerant(0).is_some_and(StorageClass::joins_stages)))
            {
                wanted.push(variable.inst());
            }
        }
        all.for_each(|variable| states[variable.index()] = 0);
        wanted
    }

    /// Whether the entry point lists exactly these.
    pub(crate) fn lists(&self, variables: &[Inst]) -> bool {
        self.entry.interface().map(View::inst).eq(variables.iter().copied())
    }
}

//! Keeping a builder's place without borrowing its module.

use super::builder::{Builder, Shared, SharedRef};
use crate::ir::{Module, Place, Position};
use std::cell::{Cell, RefCell};

/// What a [`Builder`] remembers between calls, for a caller that cannot hold a borrow.
///
/// ```
/// # let mut module = spvgen::Module::default();
/// # let void = module.void_type()?;
/// let function = module.declare_function("main", void, &[])?;
/// let place = module.begin_function(function)?.place();
/// let mut cursor = module.cursor(place);
/// let open = module.resume(&mut cursor, |b| b.begin_if(true))?;
/// module.resume(&mut cursor, |b| b.end_if(open))?;
/// module.resume(&mut cursor, |b| b.finish())?;
/// assert_eq!(module.view(function).blocks().count(), 3);
/// # Ok::<(), spvgen::Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Cursor {
    place: Place,
    position: Option<Position>,
}

impl Module {
    /// A cursor at any place.
    pub fn cursor(&self, place: Place) -> Cursor {
        let place = self.after_openers(place);
        Cursor { place, position: None }
    }

    /// Gives `work` a builder at the cursor, and moves the cursor to where that gets.
    #[inline]
    pub fn resume<T>(&mut self, cursor: &mut Cursor, work: impl FnOnce(&Builder<'_>) -> T) -> T {
        self.awaits_finalize = true;

        let shared = Shared {
            module: RefCell::new(&mut *self),
            place: Cell::new(cursor.place),
            position: Cell::new(cursor.position),
        };
        let result = work(&Builder { shared: SharedRef::Lent(&shared), given: None });
        cursor.place = shared.place.get();
        cursor.position = shared.position.get();

        result
    }
}

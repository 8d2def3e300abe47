//! Memory

use crate::pointers::{Array, Text};
use std::any::Any;
use std::ffi::{CString, c_char, c_void};
use std::mem::offset_of;

/// Holds what the pointers of a result point at.
#[derive(Default)]
pub struct Backing {
    arrays: Vec<Box<dyn Any>>,
    texts: Vec<CString>,
}

impl Backing {
    pub fn array<T: 'static>(&mut self, items: Vec<T>) -> Array<T> {
        // A vector's items stay where they are when it moves.
        let array = Array::of(&items);
        self.arrays.push(Box::new(items));
        array
    }

    pub fn each<S, T: 'static>(
        &mut self,
        items: impl IntoIterator<Item = S>,
        mut convert: impl FnMut(&mut Backing, S) -> T,
    ) -> Array<T> {
        let items = items.into_iter().map(|item| convert(self, item)).collect();
        self.array(items)
    }

    pub fn text(&mut self, text: &str) -> Text {
        let index = self.texts.len();
        self.texts.push(CString::new(text.replace('\0', "\\0")).unwrap_or_default());
        Text::of(&self.texts[index])
    }

    pub fn own<T>(self, value: T) -> Owned<T> {
        Owned(Box::new(Allocation {
            header: Header { release: release::<T>, _backing: self },
            value,
        }))
    }
}

/// Stands before everything that C owns, so that one function frees any of it.
#[repr(C, align(16))]
struct Header {
    release: unsafe fn(*mut Header),
    _backing: Backing,
}

#[repr(C)]
struct Allocation<T> {
    header: Header,
    value: T,
}

/// # Safety
/// `header` must start an `Allocation<T>` from `Owned::into_raw` that was not yet released.
unsafe fn release<T>(header: *mut Header) {
    // SAFETY: the caller promises that it is the pointer of such a box.
    drop(unsafe { Box::from_raw(header.cast::<Allocation<T>>()) });
}

/// A result that C frees with `spvgen_free`.
pub struct Owned<T>(Box<Allocation<T>>);

impl<T> Owned<T> {
    pub fn new(value: T) -> Owned<T> {
        Backing::default().own(value)
    }

    pub fn into_raw(self) -> *mut T {
        const { assert!(offset_of!(Allocation<T>, value) == size_of::<Header>()) };
        Box::into_raw(self.0).cast::<Header>().wrapping_add(1).cast()
    }
}

pub fn owned_array<T: 'static>(items: Vec<T>) -> Owned<Array<T>> {
    let mut backing = Backing::default();
    let array = backing.array(items);
    backing.own(array)
}

/// A NUL follows the characters, and is not counted.
pub fn owned_string(text: impl Into<Vec<u8>>) -> Owned<Array<c_char>> {
    let characters = text.into().into_iter().chain([0]).map(|byte| byte as c_char);
    let characters: Vec<c_char> = characters.collect();
    let string = Array::of(&characters[..characters.len() - 1]);
    Backing { arrays: vec![Box::new(characters)], texts: Vec::new() }.own(string)
}

/// Frees anything that a function gave through a `T **`, in any order. Null is ignored.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn spvgen_free(object: *const c_void) {
    if object.is_null() {
        return;
    }
    let header = object.cast::<Header>().cast_mut().wrapping_sub(1);
    // SAFETY: C promises a pointer from `Owned::into_raw` that it has not freed. Its header lies
    // directly before it, and holds the `release` of its own type.
    _ = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| unsafe {
        ((*header).release)(header)
    }));
}

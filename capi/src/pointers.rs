//! Strings and arrays

use crate::status::bad_argument;
use spvgen::Result;
use std::ffi::{CStr, c_char};

/// UTF-8 that ends in a NUL. Where a name is optional, "" is none.
#[repr(transparent)]
pub struct Text(*const c_char);

impl Text {
    /// For C to read. `text` must outlive it.
    pub fn of(text: &CStr) -> Text {
        Text(text.as_ptr())
    }

    /// The string that C put into a number.
    ///
    /// # Safety
    /// `address` must be zero, or that of a NUL-terminated string that outlives the result.
    pub unsafe fn at(address: u64) -> Text {
        Text(std::ptr::with_exposed_provenance(address as usize))
    }

    pub fn get(&self) -> Result<&str> {
        if self.0.is_null() {
            return Err(bad_argument("a string is null"));
        }
        // SAFETY: it is not null, so C promises a NUL-terminated string that lasts for the call,
        // and the borrow ends with the argument that holds it.
        let text = unsafe { CStr::from_ptr(self.0) };
        text.to_str().map_err(|error| bad_argument(format!("a string is not UTF-8: {error}")))
    }
}

/// `count` items. `data` may be null if there are none.
#[repr(C)]
pub struct Array<T> {
    data: *const T,
    count: usize,
}

impl<T> Array<T> {
    /// For C to read. `items` must outlive it.
    pub fn of(items: &[T]) -> Array<T> {
        Array { data: items.as_ptr(), count: items.len() }
    }

    /// An array that C passed as two arguments.
    ///
    /// # Safety
    /// `data` must be null, or point at `count` items that outlive the result.
    pub unsafe fn at(data: *const T, count: usize) -> Array<T> {
        Array { data, count }
    }

    pub fn data(&self) -> *const T {
        self.data
    }

    #[inline]
    pub fn get(&self) -> Result<&[T]> {
        if self.count == 0 {
            return Ok(&[]);
        }
        let is_possible =
            self.data.is_aligned() && self.count <= isize::MAX as usize / size_of::<T>();
        if self.data.is_null() || !is_possible {
            return Err(bad_argument("an array is null, misaligned or larger than memory"));
        }
        // SAFETY: the pointer and size were just checked, and C promises that many items for the
        // length of the call. The borrow ends with the argument that holds them.
        Ok(unsafe { std::slice::from_raw_parts(self.data, self.count) })
    }

    pub fn map<'a, U>(&'a self, convert: impl FnMut(&'a T) -> Result<U>) -> Result<Vec<U>> {
        self.get()?.iter().map(convert).collect()
    }
}

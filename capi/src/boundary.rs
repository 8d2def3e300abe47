//! The frame of every exported function: it turns errors and panics into a status.

use crate::memory::Owned;
use crate::status::{Status, StatusCode, bad_argument, failure, record};
use spvgen::{Error, Result};
use std::any::Any;
use std::mem::MaybeUninit;
use std::panic::{AssertUnwindSafe, catch_unwind};

/// `T *`, for a result.
pub type Out<'a, T> = Option<&'a mut MaybeUninit<T>>;

/// `T **`, for a result that the caller frees.
pub type New<'a, T> = Out<'a, *mut T>;

#[inline]
pub fn attempt(work: impl FnOnce() -> Result<()>) -> Status {
    match catch_unwind(AssertUnwindSafe(work)) {
        Ok(Ok(())) => StatusCode::Ok as Status,
        Ok(Err(error)) => record(error),
        Err(payload) => record(panicked(payload)),
    }
}

#[cold]
fn panicked(payload: Box<dyn Any + Send>) -> Error {
    let text = payload.downcast_ref::<String>().map(String::as_str);
    let text = text.or(payload.downcast_ref::<&str>().copied()).unwrap_or("no message");
    failure(StatusCode::ErrorInternal as Status, format!("a bug in spvgen: {text}"))
}

/// For a call whose point is its result. Without a place for that, no work is done.
#[inline]
pub fn give<T, R: Into<T>>(out: Out<T>, work: impl FnOnce() -> Result<R>) -> Status {
    attempt(|| {
        let out = required(out, "the pointer for the result")?;
        out.write(work()?.into());
        Ok(())
    })
}

/// For a call whose result the caller may not want.
#[inline]
pub fn offer<T, R: Into<T>>(out: Out<T>, work: impl FnOnce() -> Result<R>) -> Status {
    attempt(|| work().map(|result| _ = out.map(|out| out.write(result.into()))))
}

pub fn create<T>(out: New<T>, work: impl FnOnce() -> Result<Owned<T>>) -> Status {
    give(out, || work().map(Owned::into_raw))
}

#[inline]
pub fn required<T>(pointer: Option<T>, what: &str) -> Result<T> {
    pointer.ok_or_else(|| bad_argument(format!("{what} is null")))
}

/// The member of a C enumeration that `from_repr` finds for a number.
#[inline]
pub fn choice<T>(from_repr: fn(usize) -> Option<T>, number: u32, name: &str) -> Result<T> {
    from_repr(number as usize).ok_or_else(|| bad_argument(format!("{number} is not a {name}")))
}

/// Refuses bits above the `last` flag, and gives a test for each flag.
pub fn flag_test(flags: u32, last: u32) -> Result<impl Fn(u32) -> bool> {
    match flags < last << 1 {
        true => Ok(move |flag| flags & flag != 0),
        false => Err(bad_argument(format!("the flags {flags:#x} have an unknown bit"))),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_becomes_a_status_with_its_message() {
        let status = attempt(|| panic!("index {} is too high", std::hint::black_box(7)));
        assert_eq!(status, StatusCode::ErrorInternal as Status);
        let message = crate::status::spvgen_last_error();
        assert_eq!(message.get().unwrap(), "a bug in spvgen: index 7 is too high");
    }
}

//! Errors

use crate::boundary::attempt;
use crate::pointers::Text;
use spvgen::{Error, ErrorKind};
use std::cell::RefCell;
use std::ffi::CString;
use std::fmt;

/// What a call came to: a `spvgen_status_code`.
pub type Status = u32;

/// Success, or the broad cause of a failure.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub enum StatusCode {
    /// The call succeeded.
    Ok,
    /// A null pointer, text that is not UTF-8, or a number that the function does not know.
    ErrorArgument,
    /// A handle is null, stale, of another module or of the wrong sort.
    ErrorHandle,
    /// The input is not SPIR-V at all.
    ErrorNotSpirv,
    /// The binary is truncated or damaged.
    ErrorMalformed,
    /// The assembly text or a flag is wrong.
    ErrorSyntax,
    /// The module breaks a rule of SPIR-V.
    ErrorInvalid,
    /// An operand or result has the wrong type.
    ErrorType,
    /// An edit was refused because it would break the module.
    ErrorEdit,
    /// Something was declared and never defined.
    ErrorUndefined,
    /// The work needs something that the grammar, the target or this library lacks.
    ErrorUnsupported,
    /// A stated limit is exceeded.
    ErrorLimit,
    /// Any other failure, such as one of your own.
    ErrorOther,
    /// A bug in spvgen. The module may be half edited, so free it.
    ErrorInternal,
}

/// A failure for which the Rust library has no kind.
#[derive(Debug)]
struct Failure {
    status: Status,
    message: String,
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl std::error::Error for Failure {}

#[cold]
pub fn failure(status: Status, message: impl Into<String>) -> Error {
    Error::other(Failure { status, message: message.into() })
}

#[cold]
pub fn bad_argument(message: impl Into<String>) -> Error {
    failure(StatusCode::ErrorArgument as Status, message)
}

fn status_of(error: &Error) -> Status {
    if let Some(own) = error.downcast_ref::<Failure>() {
        return own.status;
    }
    let code = match error.kind() {
        ErrorKind::NotSpirv => StatusCode::ErrorNotSpirv,
        ErrorKind::Malformed => StatusCode::ErrorMalformed,
        ErrorKind::Syntax => StatusCode::ErrorSyntax,
        ErrorKind::Invalid => StatusCode::ErrorInvalid,
        ErrorKind::Type => StatusCode::ErrorType,
        ErrorKind::Handle => StatusCode::ErrorHandle,
        ErrorKind::Edit => StatusCode::ErrorEdit,
        ErrorKind::Undefined => StatusCode::ErrorUndefined,
        ErrorKind::Unsupported => StatusCode::ErrorUnsupported,
        ErrorKind::Limit => StatusCode::ErrorLimit,
        _ => StatusCode::ErrorOther,
    };
    code as Status
}

thread_local! {
    static MESSAGE: RefCell<Option<CString>> = const { RefCell::new(None) };
}

/// Keeps the error's text for `spvgen_last_error`.
#[cold]
pub fn record(error: Error) -> Status {
    let message = CString::new(error.to_string().replace('\0', "\\0")).ok();
    // A thread that is ending may have lost its storage already, and then gets only the status.
    _ = MESSAGE.try_with(|own| own.replace(message));
    status_of(&error)
}

pub fn take_message() -> Option<String> {
    let message = MESSAGE.try_with(RefCell::take).ok()??;
    message.into_string().ok()
}

/// The message of this thread's latest failure, or "". It lasts until the thread's next call that
/// returns a status.
#[unsafe(no_mangle)]
pub extern "C" fn spvgen_last_error() -> Text {
    let message = MESSAGE.try_with(|own| own.borrow().as_deref().map(Text::of));
    message.ok().flatten().unwrap_or(Text::of(c""))
}

/// Records a message and returns `SPVGEN_ERROR_OTHER`, for a pass of your own to return.
#[unsafe(no_mangle)]
pub extern "C" fn spvgen_fail(message: Text) -> Status {
    attempt(|| Err(Error::other(message.get()?)))
}

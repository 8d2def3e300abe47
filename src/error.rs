//! The one error type.

use crate::handle::Inst;
use std::fmt;

/// A result whose error is [`Error`] unless another is named.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// What went wrong, where and why. The text is rendered when the error is made, so it outlives
/// the module.
pub struct Error(Box<Details>);

struct Details {
    kind: ErrorKind,
    site: Option<ErrorSite>,
    rule: Option<&'static str>,
    message: String,
    wrapped: Option<Box<dyn std::error::Error + Send + Sync>>,
}

/// The broad cause of an [`Error`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The input is not SPIR-V at all.
    NotSpirv,
    /// The binary is truncated or damaged.
    Malformed,
    /// The assembly text or a grammar file is wrong.
    Syntax,
    /// The module breaks a rule of SPIR-V.
    Invalid,
    /// An operand or result has the wrong type.
    Type,
    /// A handle is stale or belongs to another module.
    Handle,
    /// An edit was refused because it would break the module.
    Edit,
    /// Something was declared and never defined.
    Undefined,
    /// The work needs something that the grammar, the target or this library lacks.
    Unsupported,
    /// A stated limit is exceeded.
    Limit,
    /// Reading or writing failed.
    Io,
    /// A user's own error.
    Other,
}

/// Where an [`Error`] lies.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ErrorSite {
    /// At this word of a binary, counted from zero.
    Word(usize),
    /// At this place in a text, counted from one.
    Text {
        /// The line.
        line: usize,
        /// The character within the line.
        column: usize,
    },
    /// At this instruction.
    Inst(Inst),
}

impl Error {
    /// An error with this text.
    #[cold]
    pub fn new(kind: ErrorKind, message: impl Into<String>) -> Error {
        Error(Box::new(Details {
            kind,
            site: None,
            rule: None,
            message: message.into(),
            wrapped: None,
        }))
    }

    /// Wraps a user's error or message. [`Error::downcast_ref`] gives it back.
    #[cold]
    pub fn other(source: impl Into<Box<dyn std::error::Error + Send + Sync>>) -> Error {
        let source = source.into();
        let mut error = Error::new(ErrorKind::Other, source.to_string());
        error.0.wrapped = Some(source);
        error
    }

    /// What [`Error::other`] wrapped, or the `io::Error` behind [`ErrorKind::Io`], if it is an `E`.
    pub fn downcast_ref<E: std::error::Error + 'static>(&self) -> Option<&E> {
        self.0.wrapped.as_ref()?.downcast_ref()
    }

    /// Records where the error lies, without changing its text.
    pub fn at(mut self, site: ErrorSite) -> Error {
        self.0.site = Some(site);
        self
    }

    /// Puts `context: ` before the text.
    pub fn context(mut self, context: impl fmt::Display) -> Error {
        self.0.message = format!("{context}: {}", self.0.message);
        self
    }

    /// Records the rule that is broken, and puts its name after the text.
    pub(crate) fn breaking(mut self, rule: &'static str) -> Error {
        self.0.message = format!("{} [{rule}]", self.0.message);
        self.0.rule = Some(rule);
        self
    }

    /// The name of the [rule](crate::verify::rules) that a fault or warning of the verifier breaks.
    pub fn rule(&self) -> Option<&'static str> {
        self.0.rule
    }

    /// The broad cause.
    pub fn kind(&self) -> ErrorKind {
        self.0.kind
    }

    /// Where it lies, if in one place.
    pub fn site(&self) -> Option<ErrorSite> {
        self.0.site
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0.message)
    }
}

/// The same text as `Display`, because `main` and `unwrap` print errors this way.
impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0.message)
    }
}

impl std::error::Error for Error {
    fn source(&self) -> Option<&(dyn std::error::Error + 'static)> {
        // The text already includes that of the wrapped error itself.
        self.0.wrapped.as_ref()?.source()
    }
}

impl From<std::io::Error> for Error {
    fn from(source: std::io::Error) -> Error {
        let mut error = Error::other(source);
        error.0.kind = ErrorKind::Io;
        error
    }
}

impl From<crate::spv::UnknownTarget> for Error {
    fn from(source: crate::spv::UnknownTarget) -> Error {
        Error::new(ErrorKind::Unsupported, source.to_string())
    }
}

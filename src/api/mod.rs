//! The methods through which a `Module` reaches the layers above `io`. No layer calls them.

mod edit;
mod link;
mod reflect;
mod rewrite;
mod semantics;
mod target;
mod validate;

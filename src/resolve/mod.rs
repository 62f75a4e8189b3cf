//! Decides what each reference names.

mod history;
mod link;
mod resolver;

pub(crate) use link::{Link, Target};
pub(crate) use resolver::{Lookup, Resolver};

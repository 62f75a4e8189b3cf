//! Runs the generators, and matches what they make with the objects of the input.

mod draft;
mod env;
mod file_entry;
mod generator;
mod glob;
mod merge;
mod namespaces;
mod orphans;
mod planner;
mod previous;
mod repeat;
mod sops;
mod sources;
mod validate;

pub(crate) use draft::{Draft, Extent, Generated, Manifest};
pub use env::parse_env;
pub(crate) use planner::generate;

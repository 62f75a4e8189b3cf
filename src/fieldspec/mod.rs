//! Where references are: the format, the embedded table, and inference from CRDs.

mod catalog;
mod condition;
mod crd;
mod embedded;
mod format;
mod globs;
mod known;
mod matcher;
mod pattern;
mod rule;
mod table;

pub(crate) use catalog::{Catalog, KindRules};
pub(crate) use condition::{Siblings, follow};
pub(crate) use embedded::parse_embedded;
pub(crate) use format::{Action, Entry, FieldSpec, File, Format, Selector};
pub(crate) use matcher::States;
pub use pattern::Pattern;
pub(crate) use pattern::glob;
pub(crate) use rule::{Rule, Tier};
pub(crate) use table::Table;

//! Findings about references and objects, for `check` and for a normal run.

mod advice;
mod keys;
mod objects;
mod references;
mod similar;
mod subject;

pub(crate) use subject::{Mode, Part, Subject};

use crate::finding::Finding;

/// Each check, in the order of its findings.
const CHECKS: [fn(Subject<'_>) -> Vec<Finding>; 5] = [
    references::findings,
    objects::produced_names,
    objects::unused,
    objects::values_in_annotations,
    objects::unfilled_tokens,
];

pub(crate) fn findings(subject: Subject<'_>) -> Vec<Finding> {
    CHECKS.iter().flat_map(|check| check(subject)).collect()
}

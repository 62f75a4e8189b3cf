//! Keeps a report at a size that a person, a host or a service can take. The exit status is decided before this.

use std::borrow::Cow;
use std::collections::BTreeMap;

use crate::finding::{Finding, Place};

/// It is this high because the JSON of a real repository must be complete to serve as a baseline.
pub(super) const PER_CODE: usize = 10_000;
/// GitHub refuses a run with more than 25,000 results, and shows 5,000.
pub(super) const PER_CODE_IN_SARIF: usize = 1_000;

/// The first findings of each code and severity, and then one more for each that counts the rest.
pub(super) fn bounded<'a>(findings: impl IntoIterator<Item = &'a Finding>, limit: usize) -> Vec<Cow<'a, Finding>> {
    let mut counts: BTreeMap<_, usize> = BTreeMap::new();
    let mut listed = Vec::new();
    for finding in findings {
        let count = counts.entry((finding.code, finding.severity)).or_default();
        *count += 1;
        if *count <= limit {
            listed.push(Cow::Borrowed(finding));
        }
    }
    for ((code, severity), count) in counts.into_iter().filter(|(_, count)| *count > limit) {
        let message = format!("{} more with this code, past the limit of {limit}", count - limit);
        let rest = Finding::new(code, Place::default(), message).with_severity(severity);
        listed.push(Cow::Owned(rest.advise("Fix those that are listed, and run again to see the others.")));
    }
    listed
}

//! Finds the parts of the table that may concern a kind, without looking at the others. `build.rs` shares this file.

/// What stands in the index for a group or kind that is not stated, or is a pattern.
const ANY: &str = "*";
/// More groups than this are not combined with each kind, so that the index stays as small as its source.
const MOST_GROUPS: usize = 8;

/// A group and a kind, and the number of a part that is filed under them. An index is a sorted list of these.
pub(super) type Row<Text> = (Text, Text, usize);

/// The rows for a part that selects these groups and kinds.
pub(super) fn rows<'a>(groups: &[&'a str], kinds: &[&'a str], part: usize) -> Vec<Row<&'a str>> {
    let groups = if groups.is_empty() || groups.len() > MOST_GROUPS { &[ANY] } else { groups };
    let kinds = if kinds.is_empty() { &[ANY] } else { kinds };
    let mut rows = Vec::new();
    for group in groups {
        // The pattern `*.example.com` is filed under `.example.com`.
        let group = group.strip_prefix('*').filter(|domain| domain.starts_with('.')).unwrap_or(group);
        rows.extend(kinds.iter().map(|kind| (exact_or_any(group), exact_or_any(kind), part)));
    }
    rows
}

fn exact_or_any(name: &str) -> &str {
    if name.is_empty() || name.contains('*') { ANY } else { name }
}

/// The parts that may select a kind, in ascending order.
pub(super) fn candidates(index: &[Row<impl AsRef<str>>], group: &str, kind: &str) -> Vec<usize> {
    let mut parts = Vec::new();
    let domains = group.match_indices('.').map(|(dot, _)| &group[dot..]);
    for group in [ANY, if group.is_empty() { "core" } else { group }].into_iter().chain(domains) {
        for wanted in [(group, ANY), (group, kind)] {
            let first = index.partition_point(|row| (row.0.as_ref(), row.1.as_ref()) < wanted);
            let rows = index[first..].iter().take_while(|row| (row.0.as_ref(), row.1.as_ref()) == wanted);
            parts.extend(rows.map(|(_, _, part)| *part));
        }
    }
    parts.sort_unstable();
    parts.dedup();
    parts
}

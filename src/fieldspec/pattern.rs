//! Paths such as `spec/**/env|envFrom/*Ref/name`.

use std::fmt;
use std::sync::Arc;

use serde::{Deserialize, Deserializer, de};

use crate::yaml::Node;

/// Whether a text fits a pattern in which `*` is any run of characters.
pub(crate) fn glob(pattern: &str, text: &str) -> bool {
    // Patterns and texts are short, so comparing bytes is cheaper than splitting and searching.
    let (mut pattern, mut text) = (pattern.as_bytes(), text.as_bytes());
    // What follows the latest star, and the text that this star has not yet taken.
    let mut latest_star: Option<(&[u8], &[u8])> = None;
    loop {
        match (pattern, text) {
            ([], []) | ([b'*'], _) => return true,
            ([b'*', rest @ ..], _) => (pattern, latest_star) = (rest, Some((rest, text))),
            ([wanted, rest @ ..], [found, text_rest @ ..]) if wanted == found => (pattern, text) = (rest, text_rest),
            _ => {
                let Some((after_star, [_, untaken @ ..])) = latest_star else { return false };
                // The star takes all that cannot start the rest of the pattern.
                let taken = untaken.iter().take_while(|byte| after_star.first() != Some(byte)).count();
                let untaken = &untaken[taken..];
                (pattern, text, latest_star) = (after_star, untaken, Some((after_star, untaken)));
            }
        }
    }
}

/// `parts` are what stands before, between and after the stars.
pub(super) fn fits<'a>(mut parts: impl DoubleEndedIterator<Item = &'a str>, text: &str) -> bool {
    let first = parts.next().unwrap_or_default();
    let Some(last) = parts.next_back() else { return first == text };
    let middle = text.strip_suffix(last).and_then(|rest| rest.strip_prefix(first));
    middle.and_then(|rest| parts.try_fold(rest, after)).is_some()
}

/// What follows the first occurrence of `part`. On texts this short, `str::find` spends most of its time preparing.
fn after<'t>(text: &'t str, part: &str) -> Option<&'t str> {
    let Some(first) = part.chars().next() else { return Some(text) };
    text.match_indices(first).find_map(|(start, _)| text[start..].strip_prefix(part))
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum Segment {
    /// The parts of all alternatives in one list, as every run parses many of these.
    Keys(Arc<[Literal]>),
    AnyDepth,
}

/// What stands before, between or after the stars of an alternative.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Literal {
    text: Box<str>,
    /// Otherwise its alternative ends here.
    precedes_star: bool,
}

impl Literal {
    fn new(text: &str, precedes_star: bool) -> Self {
        Self { text: text.into(), precedes_star }
    }
}

impl Segment {
    /// Each is split at its stars.
    pub(super) fn alternatives(&self) -> impl Iterator<Item = impl DoubleEndedIterator<Item = &str>> {
        let parts: &[Literal] = if let Self::Keys(parts) = self { parts } else { &[] };
        parts.split_inclusive(|part| !part.precedes_star).map(|parts| parts.iter().map(|part| &*part.text))
    }

    pub(super) fn matches(&self, key: &str) -> bool {
        self.alternatives().any(|parts| fits(parts, key))
    }
}

/// A path through maps. Lists are entered without a step.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Pattern(pub(super) Vec<Segment>);

/// A path with an empty step.
#[derive(Debug, thiserror::Error)]
#[error("a path has an empty step; write keys joined by single slashes, such as spec/secretRef/name")]
pub struct EmptyStep;

impl Pattern {
    /// Reads the notation of docs/fieldspecs.md.
    pub fn parse(text: &str) -> Result<Self, EmptyStep> {
        let (mut segments, mut parts, mut part) = (Vec::new(), Vec::<Literal>::new(), String::new());
        let mut characters = text.strip_prefix('/').unwrap_or(text).chars().peekable();
        loop {
            let next = characters.next();
            match next {
                Some('\\') => part.push(characters.next_if(|escaped| "/|*[\\".contains(*escaped)).unwrap_or('\\')),
                // kustomize lets a path mark its lists.
                Some('[') if characters.next_if_eq(&']').is_some() => {}
                Some('|' | '/') | None if part.is_empty() && parts.last().is_none_or(|last| !last.precedes_star) => {
                    return Err(EmptyStep);
                }
                Some('*' | '|' | '/') | None => {
                    parts.push(Literal::new(&part, next == Some('*')));
                    part.clear();
                }
                Some(character) => part.push(character),
            }
            if matches!(next, Some('/') | None) {
                let any_depth = parts == [Literal::new("", true), Literal::new("", true), Literal::new("", false)];
                let keys = Segment::Keys(parts.drain(..).collect());
                segments.push(if any_depth { Segment::AnyDepth } else { keys });
            }
            if next.is_none() {
                return Ok(Self(segments));
            }
        }
    }

    /// Exactly these keys; `None` is any key.
    pub(crate) fn of_keys<'a>(keys: impl IntoIterator<Item = Option<&'a str>>) -> Self {
        let segment = |key: Option<&str>| match key {
            Some(key) => Segment::Keys([Literal::new(key, false)].into()),
            None => Segment::Keys([Literal::new("", true), Literal::new("", false)].into()),
        };
        Self(keys.into_iter().map(segment).collect())
    }

    pub(crate) fn join(&self, below: &Self) -> Self {
        Self([&self.0[..], &below.0[..]].concat())
    }

    pub(crate) fn reaches_any_depth(&self) -> bool {
        self.0.contains(&Segment::AnyDepth)
    }

    /// Every path that this one stands for, unless it has a wildcard.
    pub(crate) fn spelled_out(&self) -> Option<Vec<Vec<&str>>> {
        self.0.iter().try_fold(vec![Vec::new()], |paths, segment| {
            let Segment::Keys(parts) = segment else { return None };
            let keys: Vec<&str> =
                parts.iter().map(|part| (!part.precedes_star).then_some(&*part.text)).collect::<Option<_>>()?;
            Some(paths.iter().flat_map(|path| keys.iter().map(move |key| [&path[..], &[*key]].concat())).collect())
        })
    }

    /// The nodes at this path, which must be without `**`.
    pub(crate) fn select<'t>(&self, root: Node<'t>) -> Vec<Node<'t>> {
        self.0.iter().fold(vec![root], |nodes, segment| {
            let entries = nodes.into_iter().flat_map(Node::entries);
            entries.filter(|(key, _)| segment.matches(key)).flat_map(|(_, value)| value.one_or_many()).collect()
        })
    }

    /// Whether the keys lead exactly to this path.
    pub fn matches(&self, keys: &[&str]) -> bool {
        // Nearly all paths differ in their last key, which can be told without allocating.
        let may_fit = match (self.0.last(), keys.last()) {
            (Some(segment @ Segment::Keys(_)), Some(key)) => segment.matches(key),
            _ => true,
        };
        may_fit && self.ends(keys).last() == Some(&true)
    }

    /// Whether the keys lead to this path or below it.
    pub(crate) fn covers(&self, keys: &[&str]) -> bool {
        self.ends(keys).contains(&true)
    }

    /// For each number of leading keys, whether they match.
    fn ends(&self, keys: &[&str]) -> Vec<bool> {
        let mut ends = vec![false; keys.len() + 1];
        ends[0] = true;
        for segment in &self.0 {
            let Some(first) = ends.iter().position(|end| *end) else { break };
            if *segment == Segment::AnyDepth {
                ends[first..].fill(true);
                continue;
            }
            for (index, key) in keys.iter().enumerate().rev() {
                ends[index + 1] = ends[index] && segment.matches(key);
            }
            ends[0] = false;
        }
        ends
    }
}

impl fmt::Display for Pattern {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let escape = |part: &str| {
            ["\\", "/", "|", "*", "["].iter().fold(part.to_owned(), |part, c| part.replace(c, &format!("\\{c}")))
        };
        let segments = self.0.iter().map(|segment| match segment {
            Segment::Keys(_) => {
                let alternatives = segment.alternatives().map(|parts| parts.map(escape).collect::<Vec<_>>().join("*"));
                alternatives.collect::<Vec<_>>().join("|")
            }
            Segment::AnyDepth => "**".to_owned(),
        });
        formatter.write_str(&segments.collect::<Vec<_>>().join("/"))
    }
}

impl<'de> Deserialize<'de> for Pattern {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Self::parse(&String::deserialize(deserializer)?).map_err(de::Error::custom)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_star_is_any_run_of_characters() {
        let fitting =
            [("", ""), ("a", "a"), ("*", ""), ("a*", "a"), ("a*c", "a*bc"), ("-*s=*", "--tls=x"), ("é*", "éa")];
        let others = [("", "a"), ("a", ""), ("a", "ab"), ("ab", "a"), ("a*", "ba"), ("-*s=*", "--tls"), ("é*", "è")];
        assert!(fitting.iter().all(|(pattern, text)| glob(pattern, text)));
        assert!(!others.iter().any(|(pattern, text)| glob(pattern, text)));
    }

    #[test]
    fn patterns_match_keys() {
        let cases = [
            ("spec/volumes[]/name", "spec volumes name", true),
            ("/spec/*/name", "spec a name", true),
            ("spec/*/name", "spec name", false),
            ("spec/**/name", "spec name", true),
            ("**/a|*Ref/name", "x y secretRef name", true),
            ("**/a|*Ref/name", "x y secretRefs name", false),
            ("a.b\\/c", "a.b/c", true),
            ("a\\*", "ab", false),
            ("ab*ba", "aba", false),
            ("*x*y*", "1x2y3", true),
        ];
        for (pattern, keys, expected) in cases {
            let parsed = Pattern::parse(pattern).unwrap();
            assert_eq!(parsed.matches(&keys.split(' ').collect::<Vec<_>>()), expected, "{pattern} on {keys}");
            assert_eq!(Pattern::parse(&parsed.to_string()).unwrap(), parsed);
        }
        assert!(["", "a//b", "a/", "a|"].iter().all(|text| Pattern::parse(text).is_err()));
    }
}

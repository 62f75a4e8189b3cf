//! The fields around a reference, and a fieldspec's conditions on them.

use std::borrow::Cow;

use super::{FieldSpec, glob};
use crate::yaml::{Node, Scalar};

/// Offers `test` the nodes at a path of keys, through lists, until one passes. A key that itself holds a slash is tried
/// first.
fn any_at<'t>(node: Node<'t>, path: &str, test: &mut dyn FnMut(Node<'t>) -> bool) -> bool {
    if node.is_list() {
        return node.items().any(|item| any_at(item, path, test));
    }
    if let Some(found) = node.get(path).or_else(|| path.contains('\\').then(|| node.get(&path.replace("\\/", "/")))?) {
        return found.one_or_many().filter(|value| !value.is_null()).any(test);
    }
    let Some(slash) = path.match_indices('/').map(|(at, _)| at).find(|at| !path[..*at].ends_with('\\')) else {
        return false;
    };
    let mut key = Cow::from(&path[..slash]);
    if key.contains(['\\', '[']) {
        key = key.replace("\\/", "/").replace("[]", "").into();
    }
    node.get(&key).is_some_and(|child| any_at(child, &path[slash + 1..], test))
}

#[derive(Clone, Copy)]
pub(crate) struct Siblings<'t> {
    pub(crate) root: Node<'t>,
    /// The map that holds the field.
    pub(crate) holder: Node<'t>,
    /// Where a path ends at a map, "sibling" can mean those of `name` or those of the map.
    pub(crate) outer: Option<Node<'t>>,
}

impl<'t> Siblings<'t> {
    /// A leading slash starts at the resource's root, and each leading `../` one map further out.
    pub(crate) fn find(&self, path: &str) -> Vec<Node<'t>> {
        let mut found = Vec::new();
        self.any(path, &mut |node| {
            found.push(node);
            false
        });
        found
    }

    pub(crate) fn first(&self, path: &str) -> Option<Node<'t>> {
        let mut first = None;
        self.any(path, &mut |node| {
            first = Some(node);
            true
        });
        first
    }

    /// The first node at a path that starts at the root, with or without a slash.
    pub(crate) fn first_from_root(&self, path: &str) -> Option<Node<'t>> {
        Self { holder: self.root, outer: None, ..*self }.first(path)
    }

    fn any(&self, path: &str, test: &mut dyn FnMut(Node<'t>) -> bool) -> bool {
        if let Some(from_root) = path.strip_prefix('/') {
            return any_at(self.root, from_root, test);
        }
        if path.starts_with("../") {
            let below = path.trim_start_matches("../");
            let route = self.root.route_to(self.holder.key());
            let mut maps_above = route.into_iter().rev().map(|(node, _)| node).filter(|node| node.is_map());
            let steps = (path.len() - below.len()) / "../".len();
            return maps_above.nth(steps - 1).is_some_and(|map| any_at(map, below, test));
        }
        let outer = self.outer.filter(|outer| outer.key() != self.root.key());
        match outer {
            Some(outer) if !any_at(self.holder, path, &mut |_| true) => any_at(outer, path, test),
            _ => any_at(self.holder, path, test),
        }
    }

    pub(crate) fn satisfy(&self, spec: &FieldSpec, value: Node<'t>) -> bool {
        !spec.is_conditional()
            || (spec.like.iter().all(|(path, patterns)| self.fits(path, patterns, value))
                && spec.when.iter().all(|(path, alternatives)| self.has(path, alternatives))
                && !spec.unless.iter().any(|(path, alternatives)| self.has(path, alternatives))
                && spec.same.iter().all(|(path, other)| self.agree(path, other))
                && (spec.present.is_empty() || spec.present.iter().any(|path| self.first(path).is_some())))
    }

    /// A `None` among the alternatives, or no alternative at all, stands for absence.
    fn has(&self, path: &str, alternatives: &[Option<String>]) -> bool {
        let mut is_absent = true;
        let is_found = self.any(path, &mut |node| {
            is_absent = false;
            alternatives.iter().flatten().any(|wanted| equals(node, wanted))
        });
        is_found || (is_absent && (alternatives.is_empty() || alternatives.contains(&None)))
    }

    fn agree(&self, path: &str, other: &str) -> bool {
        self.first(path).is_none_or(|node| node.text() == self.first(other).and_then(Node::text))
    }

    fn fits(&self, path: &str, patterns: &[String], value: Node<'t>) -> bool {
        let mut fitting =
            |node: Node<'t>| node.text().is_some_and(|text| patterns.iter().any(|pattern| glob(pattern, text)));
        if path == "." { fitting(value) } else { self.any(path, &mut fitting) }
    }
}

/// `true` also equals a boolean that is spelled `True`.
fn equals(node: Node<'_>, wanted: &str) -> bool {
    node.text() == Some(wanted)
        || matches!(Scalar::from_plain(wanted), boolean @ Scalar::Bool(_) if node.scalar() == Some(boolean))
}

//! The fields around a reference, and a fieldspec's conditions on them.

use super::{FieldSpec, glob};
use crate::yaml::{Node, Scalar};

/// The nodes at a path of keys, through lists. A key that itself holds a slash is tried first.
pub(crate) fn follow<'t>(node: Node<'t>, path: &str) -> Vec<Node<'t>> {
    if node.is_list() {
        return node.items().flat_map(|item| follow(item, path)).collect();
    }
    if let Some(found) = node.get(path).or_else(|| path.contains('\\').then(|| node.get(&path.replace("\\/", "/")))?) {
        return found.one_or_many().filter(|value| !value.is_null()).collect();
    }
    let step = path.match_indices('/').map(|(at, _)| at).find(|at| !path[..*at].ends_with('\\'));
    let below =
        step.and_then(|at| Some((node.get(&path[..at].replace("\\/", "/").replace("[]", ""))?, &path[at + 1..])));
    below.map(|(child, rest)| follow(child, rest)).unwrap_or_default()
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
    /// A leading slash starts at the resource's root.
    pub(crate) fn find(&self, path: &str) -> Vec<Node<'t>> {
        if let Some(from_root) = path.strip_prefix('/') {
            return follow(self.root, from_root);
        }
        let found = follow(self.holder, path);
        match self.outer.filter(|outer| found.is_empty() && outer.key() != self.root.key()) {
            Some(outer) => follow(outer, path),
            None => found,
        }
    }

    pub(crate) fn satisfy(&self, spec: &FieldSpec, value: Node<'t>) -> bool {
        let has = |path: &str, alternatives: &[Option<String>]| {
            let found = self.find(path);
            let allows_absence = alternatives.is_empty() || alternatives.contains(&None);
            (found.is_empty() && allows_absence)
                || alternatives.iter().flatten().any(|wanted| found.iter().any(|node| equals(*node, wanted)))
        };
        let fits = |path: &str, patterns: &[String]| {
            let fitting =
                |node: &Node<'_>| node.text().is_some_and(|text| patterns.iter().any(|pattern| glob(pattern, text)));
            if path == "." { fitting(&value) } else { self.find(path).iter().any(fitting) }
        };
        spec.like.iter().all(|(path, patterns)| fits(path, patterns))
            && spec.when.iter().all(|(path, alternatives)| has(path, alternatives))
            && !spec.unless.iter().any(|(path, alternatives)| has(path, alternatives))
            && (spec.present.is_empty() || spec.present.iter().any(|path| !self.find(path).is_empty()))
    }
}

fn equals(node: Node<'_>, wanted: &str) -> bool {
    node.text() == Some(wanted)
        || (matches!(node.scalar(), Some(Scalar::Bool(_))) && node.scalar() == Some(Scalar::from_plain(wanted)))
}

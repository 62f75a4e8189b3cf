//! What `<<` brings into a map.

use foldhash::HashSet;

use super::node::Node;
use super::raw::Mark;
use super::tree::Tree;

impl<'t> Node<'t> {
    pub(super) fn merges(self) -> bool {
        self.raw().has(Mark::Merges)
    }

    /// The maps that `<<` brings in, the strongest first. As in kubectl, a second `<<` wins over the first.
    pub(crate) fn merged_maps(self) -> Vec<Node<'t>> {
        if !self.merges() {
            return Vec::new();
        }
        let Tree { nodes, text, .. } = self.tree;
        let keys = match self.tree.index(self.id) {
            Some(index) => index.keys(nodes, text, self.id).merging.clone(),
            None => nodes.keys(self.id).filter(|key| nodes.at(*key).has(Mark::MergeKey)).collect(),
        };
        keys.into_iter().rev().flat_map(|key| self.child(key + 1).one_or_many()).collect()
    }

    #[cold]
    pub(super) fn merged_entries(self) -> Vec<(&'t str, Node<'t>)> {
        let mut seen: HashSet<&str> = self.own_entries().map(|(key, _)| key).collect();
        self.merged_maps().into_iter().flat_map(Self::entries).filter(|(key, _)| seen.insert(key)).collect()
    }
}

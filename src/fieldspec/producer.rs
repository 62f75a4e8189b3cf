//! Resources whose controller makes a Secret from what the manifest says. `fieldspecs/knowledge/producers.yaml` holds
//! the facts and explains each key.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use serde::Deserialize;

use super::condition::Siblings;
use super::embedded::parse_embedded;
use super::format::{FieldSpec, Selector};
use super::pattern::Pattern;
use crate::krm::{Resource, names};
use crate::yaml::Node;

static PRODUCERS: LazyLock<Vec<Producer>> =
    LazyLock::new(|| parse_embedded(include_str!(concat!(env!("OUT_DIR"), "/producers.json"))));

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
pub(crate) struct Producer {
    of: Selector,
    content: Vec<String>,
    annotations: Vec<Pattern>,
    keys: Vec<Keys>,
    keeps_name: Vec<KeepsName>,
    pub(crate) name_copies: Vec<Pattern>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
struct Keys {
    #[serde(rename = "if")]
    condition: FieldSpec,
    keys_of: Vec<Pattern>,
    values_of: Vec<Pattern>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct KeepsName {
    #[serde(rename = "if")]
    condition: FieldSpec,
    /// It continues a sentence that starts with the resource.
    pub(crate) reason: String,
    pub(crate) cure: String,
}

fn holds(condition: &FieldSpec, root: Node<'_>) -> bool {
    Siblings { root, holder: root, outer: None }.satisfy(condition, root)
}

impl Producer {
    pub(crate) fn of(resource: &Resource<'_>) -> Option<&'static Self> {
        PRODUCERS.iter().find(|producer| producer.of.selects(resource.group(), resource.kind))
    }

    /// The fields that the Secret's content depends on, each with its path.
    pub(crate) fn content<'t>(&self, root: Node<'t>) -> Vec<(&str, Node<'t>)> {
        let at = |path: &str| path.split('/').try_fold(root, |node, key| node.get(key));
        self.content.iter().filter_map(|path| Some((&**path, at(path)?))).collect()
    }

    /// Whether these keys lead to one of those fields, or below it.
    pub(crate) fn is_content(&self, keys: &[String]) -> bool {
        self.content.iter().any(|path| path.split('/').eq(keys.iter().take(path.split('/').count())))
    }

    pub(crate) fn secrets_annotations<'t>(&self, root: Node<'t>) -> Option<Node<'t>> {
        self.annotations.iter().find_map(|path| path.select(root).pop())
    }

    /// The Secret's keys, if the manifest lists them all.
    pub(crate) fn keys<'t>(&self, root: Node<'t>) -> Option<BTreeSet<&'t str>> {
        let listed = self.keys.iter().find(|keys| holds(&keys.condition, root))?;
        let maps = listed.keys_of.iter().flat_map(|path| path.select(root));
        let values = listed.values_of.iter().flat_map(|path| path.select(root)).filter_map(Node::text);
        let keys: BTreeSet<&str> = maps.flat_map(Node::entries).map(|(key, _)| key).chain(values).collect();
        // What is no valid key is a template, or ciphertext, that stands for any.
        (!keys.is_empty() && keys.iter().all(|key| names::is_key(key))).then_some(keys)
    }

    /// Why the resource and its Secret must not be renamed.
    pub(crate) fn keeps_name(&self, root: Node<'_>) -> Option<&KeepsName> {
        self.keeps_name.iter().find(|entry| holds(&entry.condition, root))
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn each_producer_has_content_and_explains_itself() {
        for producer in super::PRODUCERS.iter() {
            assert!(!producer.content.is_empty());
            assert!(producer.keeps_name.iter().all(|entry| !entry.reason.is_empty() && !entry.cure.is_empty()));
        }
    }
}

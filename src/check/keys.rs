//! The keys that a Secret or ConfigMap will have in the cluster.

use std::collections::BTreeSet;

use crate::content;
use crate::object::Object;
use crate::yaml::Node;

pub(super) fn keys_of<'a>(object: &'a Object<'a>) -> BTreeSet<&'a str> {
    let mut keys: BTreeSet<&str> = match (&object.content, object.content_kind().zip(object.manifest())) {
        (Some(content), _) => content.entries().map(|(key, _)| key).collect(),
        (None, Some((kind, resource))) => {
            let maps = ["data", kind.second_field()].into_iter().filter_map(|field| resource.node.get(field));
            maps.flat_map(Node::entries).map(|(key, _)| key).collect()
        }
        (None, None) => BTreeSet::new(),
    };
    if object.manifest().is_some_and(content::is_token_secret) {
        keys.extend(content::TOKEN_KEYS);
    }
    keys
}

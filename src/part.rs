//! Resources together with their links. A run looks at two such parts: the input, and the previews of generated objects.

use foldhash::{HashMap, HashSet};

use crate::fieldspec::Catalog;
use crate::generate::{Extent, Manifest};
use crate::krm::Resource;
use crate::object::{ObjectId, Origin, Store};
use crate::reference::Reference;
use crate::resolve::Link;
use crate::yaml::{Node, NodeKey};

#[derive(Clone, Copy)]
pub(crate) struct Part<'a> {
    pub(crate) resources: &'a [Resource<'a>],
    pub(crate) catalog: &'a Catalog<'a>,
    pub(crate) links: &'a [Link<'a>],
    /// The references whose rule says that a program opens the object by this very name. They are never linked.
    pub(crate) fixed: &'a [Reference<'a>],
    pub(crate) overwritten: &'a Overwritten,
}

/// The parts of the input that generators overwrite. What they say no longer counts; the previews stand in for them.
#[derive(Default)]
pub(crate) struct Overwritten(HashMap<NodeKey, HashSet<NodeKey>>);

impl Overwritten {
    pub(crate) fn new(manifests: &[(ObjectId, Manifest<'_>)], store: &Store<'_>) -> Self {
        let mut by_resource = HashMap::default();
        for (id, manifest) in manifests {
            let (Origin::Generator(Some(resource)), Some(kind)) = (store[*id].origin, store[*id].content_kind()) else {
                continue;
            };
            let is_overwritten =
                |key: &str| manifest.extent == Extent::Whole || ["data", kind.second_field()].contains(&key);
            let fields = resource.node.entries().filter(|(key, _)| is_overwritten(key));
            by_resource.insert(resource.node.key(), fields.map(|(_, value)| value.key()).collect());
        }
        Self(by_resource)
    }

    /// Whether one of a resource's top-level fields is overwritten.
    pub(crate) fn has_field(&self, resource: &Resource<'_>, field: Node<'_>) -> bool {
        self.0.get(&resource.node.key()).is_some_and(|fields| fields.contains(&field.key()))
    }

    pub(crate) fn holds(&self, reference: &Reference<'_>) -> bool {
        let (resource, key) = (reference.resource, reference.node.key());
        let is_inside =
            |(_, field): (&str, Node<'_>)| field.subtree().contains(&key) && self.has_field(resource, field);
        self.0.contains_key(&resource.node.key()) && resource.node.entries().any(is_inside)
    }
}

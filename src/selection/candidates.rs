//! The objects that the selectors choose, and what speaks against renaming one whoever uses it.

use crate::config::HashSelector;
use crate::content::Kind;
use crate::fieldspec::glob;
use crate::hashing::{self, NewName};
use crate::krm::{Resource, annotation};
use crate::object::{Object, ObjectId, Origin, Relation, Store};
use crate::setup::Setup;
use crate::yaml::Node;

/// Why an object keeps its name. It continues a sentence that starts with the object.
pub(super) type Reason = String;

/// The selected objects without a suffix, each with its new name or with the reason why it can have none.
pub(super) fn candidates<'a>(store: &Store<'a>, setup: &Setup<'_>) -> Vec<(ObjectId, Result<NewName<'a>, Reason>)> {
    let mut candidates = Vec::new();
    for (id, object) in store.iter().filter(|(_, object)| object.content_kind().is_some() && !object.is_hashed()) {
        // A generator's own options have decided, and so has `needs-hash`.
        let (Origin::Manifest(resource) | Origin::Producer { resource, .. }) = object.origin else { continue };
        if resource.asks_for_hash() || object.gets_unknown_suffix() {
            continue;
        }
        let stem = hashing::stem(object, &object.name, &setup.host);
        let is_selected = setup.config.hash.iter().any(|selector| selects(selector, object, resource, setup));
        if is_selected && !setup.is_external(stem) && !setup.is_external(&object.name) {
            candidates.push((id, new_name(id, resource, store, setup)));
        }
    }
    candidates
}

/// A controller's Secret also answers to its producer's kind, name and labels.
fn selects(selector: &HashSelector<'_>, object: &Object<'_>, resource: &Resource<'_>, setup: &Setup<'_>) -> bool {
    let names = [&*object.name, resource.name].map(|name| hashing::stem(object, name, &setup.host));
    let mut names = names.into_iter().chain(object.history().names.iter().copied());
    let labels = resource.node.get("metadata").and_then(|metadata| metadata.get("labels"));
    let has_label =
        |(key, value): (&&str, &&str)| labels.and_then(|labels| labels.get(key)).and_then(Node::text) == Some(value);
    selector.kind.is_none_or(|kind| [object.kind.kind, resource.kind].iter().any(|own| own.eq_ignore_ascii_case(kind)))
        && selector.name.is_none_or(|pattern| names.any(|name| glob(pattern, name)))
        && selector
            .namespace
            .is_none_or(|wanted| glob(wanted, setup.config.default_namespace().apply(object.namespace)))
        && selector.labels.iter().all(has_label)
}

fn new_name<'a>(
    id: ObjectId,
    resource: &Resource<'a>,
    store: &Store<'a>,
    setup: &Setup<'_>,
) -> Result<NewName<'a>, Reason> {
    let object = &store[id];
    let namespace = Some(setup.config.default_namespace().apply(object.namespace));
    let count = |name: &str| store.find(object.kind, name, Relation::Final, namespace).len();
    let manager = resource
        .node
        .get("metadata")
        .and_then(|metadata| metadata.get("labels")?.text_at("app.kubernetes.io/managed-by"));
    if object.hashable_resource().is_none() {
        return Err(format!("is written by the controller of {}, which cannot be renamed", resource.reference()));
    } else if let Some(obstacle) = hashing::obstacle(id, resource, store, setup) {
        return Err(obstacle.reason.to_owned());
    } else if store.is_shared(id) || count(&object.name) > 1 {
        return Err("has more than one source in the input".to_owned());
    } else if Kind::of(resource) == Some(Kind::Secret) && manager == Some("Helm") {
        return Err("belongs to a Helm chart, which may look it up by name".to_owned());
    } else if resource.annotation(annotation::GENERATED_BY).is_some() {
        return Err("comes from a generator that turns the suffix off".to_owned());
    } else if resource.opts_out() {
        return Err(format!("is annotated {}", annotation::IGNORE));
    } else if object
        .content_fields(resource)
        .iter()
        .all(|field| field.entries().next().is_none() && field.items().next().is_none())
    {
        return Err("has no keys, so a program probably finds it by name and fills it".to_owned());
    }
    let new = hashing::new_name(object, resource, setup).map_err(|finding| finding.message)?;
    match count(&new.name) {
        0 => Ok(new),
        _ => Err(format!("is also in the input as {}", new.name)),
    }
}

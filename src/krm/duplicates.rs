//! What a repeated key means. In a manifest the last one wins, as it does for Helm and kubectl. Where that would
//! silently drop a setting or a secret value, it is an error.
//!
//! No message shows the key, because a value can slip into a key's place.

use super::resource::Resource;
use super::source::Source;
use crate::finding::{Code, Finding, Place};
use crate::yaml::Node;

const DATA_FIELDS: [&str; 3] = ["data", "stringData", "binaryData"];

impl Source {
    /// For a configuration or a file of fieldspecs.
    pub(crate) fn without_repeated_keys(self) -> Result<Self, Finding> {
        let error = self.tree.repeated_keys().next().map(|repeated| refusal(self.place(repeated.key)));
        error.map_or(Ok(self), Err)
    }
}

fn has_repeats(sources: &[Source]) -> bool {
    sources.iter().any(|source| source.tree.repeated_keys().len() > 0)
}

fn refusal(place: Place) -> Finding {
    let subject = if place.resource.is_some() { "has a duplicate key" } else { "duplicate key" };
    Finding::new(Code::InvalidInput, place, format!("{subject}: this map has it already; remove one of the two"))
}

/// The place of a key, with the path of its map.
fn place_of<'t>(resource: &Resource<'t>, map: Node<'t>, key: Node<'t>) -> Place {
    let place = resource.place(map);
    Place { line: place.line.map(|_| key.line()), ..place }
}

/// Refuses a repeated key in the functionConfig, or among the keys of a Secret or ConfigMap.
pub(super) fn refuse(sources: &[Source], resources: &[Resource<'_>], config: Option<Node<'_>>) -> Result<(), Finding> {
    if !has_repeats(sources) {
        return Ok(());
    }
    if let Some(key) = config.and_then(Node::repeated_key_within) {
        let source = sources.iter().find(|source| source.tree.holds(key));
        return Err(refusal(source.map(|source| source.place(key)).unwrap_or_default()));
    }
    let holds_data =
        |resource: &&Resource<'_>| resource.group().is_empty() && matches!(resource.kind, "Secret" | "ConfigMap");
    for resource in resources.iter().filter(holds_data) {
        for data in DATA_FIELDS.iter().filter_map(|field| resource.node.get(field)) {
            if let Some(key) = data.repeated_key() {
                return Err(refusal(place_of(resource, data, key)));
            }
        }
    }
    Ok(())
}

/// One warning for each repeated key, outside the documents that were passed over.
pub(super) fn warnings<'t>(sources: &'t [Source], resources: &[Resource<'t>], skipped: &[Node<'t>]) -> Vec<Finding> {
    if !has_repeats(sources) {
        return Vec::new();
    }
    let mut owners: Vec<(Node<'t>, Option<&Resource<'t>>)> = skipped.iter().map(|root| (*root, None)).collect();
    owners.extend(resources.iter().map(|resource| (resource.node, Some(resource))));
    owners.sort_unstable_by_key(|(node, _)| node.key());

    let mut findings = Vec::new();
    for source in sources {
        for repeated in source.tree.repeated_keys() {
            let map = repeated.map.key();
            let nearest = owners[..owners.partition_point(|(node, _)| node.key() <= map)].last();
            let (place, message) = match nearest.filter(|(node, _)| node.subtree().contains(&map)) {
                Some((_, None)) => continue,
                Some((_, Some(resource))) => (place_of(resource, repeated.map, repeated.key), "repeats a key"),
                None => (source.place(repeated.key), "a key is repeated"),
            };
            let advice = "Remove one of the two. Helm and kubectl take the last, and kustomize refuses the file.";
            findings.push(Finding::new(Code::DuplicateKey, place, message).advise(advice));
        }
    }
    findings
}

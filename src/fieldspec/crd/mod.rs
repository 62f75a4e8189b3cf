//! Learns references from CustomResourceDefinitions.

mod schema;
mod verdict;
mod wording;

use foldhash::HashMap;

use super::{Pattern, Rule, Tier};
use crate::krm::Resource;
use crate::yaml::Node;
use schema::Field;

pub(super) struct Definitions<'t>(HashMap<(&'t str, &'t str), Definition<'t>>);

#[derive(Clone, Copy)]
pub(super) struct Definition<'t> {
    name: &'t str,
    spec: Node<'t>,
}

impl<'t> Definitions<'t> {
    pub(super) fn new<'r>(resources: impl Iterator<Item = &'r Resource<'t>>) -> Self
    where
        't: 'r,
    {
        let definitions = resources.filter(|resource| resource.kind == "CustomResourceDefinition").filter_map(|crd| {
            let spec = crd.node.get("spec")?;
            Some(((spec.text_at("group")?, spec.get("names")?.text_at("kind")?), Definition { name: crd.name, spec }))
        });
        Self(definitions.collect())
    }

    /// The rules of every version, with their referrers stated.
    pub(super) fn all_rules(&self) -> Vec<Rule> {
        let mut rules = Vec::new();
        for ((group, kind), definition) in &self.0 {
            let versions = definition.spec.get("versions").into_iter().flat_map(Node::items);
            for mut rule in versions.filter_map(|served| definition.rules(served.text_at("name")?, &[])).flatten() {
                (rule.spec.group.0, rule.spec.kind.0) = (vec![(*group).to_owned()], vec![(*kind).to_owned()]);
                rules.push(rule);
            }
        }
        rules
    }

    pub(super) fn get(&self, group: &str, kind: &str) -> Option<Definition<'t>> {
        self.0.get(&(group, kind)).copied()
    }
}

impl Definition<'_> {
    pub(super) fn is_cluster_scoped(self) -> bool {
        self.spec.text_at("scope") == Some("Cluster")
    }

    /// What the schema of a version says, with `shapes` where it allows anything. `None` without a schema.
    pub(super) fn rules(self, version: &str, shapes: &[Rule]) -> Option<Vec<Rule>> {
        let served = self.spec.get("versions")?.items().find(|served| served.text_at("name") == Some(version))?;
        let root = served.get("schema").or_else(|| self.spec.get("validation"))?.get("openAPIV3Schema")?;
        let mut rules = Vec::new();
        schema::walk(root, &mut |route: &[Field<'_>]| {
            let path = || Pattern::of_keys(route[1..].iter().map(|field| field.key));
            if route.last().is_some_and(Field::is_open) {
                rules.extend(shapes.iter().map(|shape| Rule { path: path().join(&shape.path), ..shape.clone() }));
            }
            rules.extend(verdict::judge(route).into_iter().map(|(target, spec)| Rule {
                target: target.map(|kind| kind.name().to_owned()).unwrap_or_default(),
                target_group: None,
                path: path(),
                spec,
                tier: Tier::Crd,
                origin: self.name.to_owned(),
            }));
        });
        Some(rules)
    }
}

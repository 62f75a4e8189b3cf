//! The user's fieldspecs and the built-in ones, as parts that are found by kind.

use std::sync::{Arc, Mutex, PoisonError};

use foldhash::HashMap;

use super::embedded::{INDEX, PARTS};
use super::expand::{self, Expansion, Shapes};
use super::format::{Entry, File};
use super::index::{self, Row};
use super::known::{FIXED_NAMES, KnownObjects, PROVIDED, Whereabouts};
use super::layer::Layer;
use super::part::{self, Part};
use super::{Pattern, Rule, Tier};
use crate::finding::{Code, Finding, Place};

pub(crate) struct Table {
    /// In the order given.
    user_parts: Vec<Part>,
    user_index: Vec<Row<String>>,
    user_shapes: Shapes,
    pub(super) inference: bool,
    provided: KnownObjects,
    fixed_names: KnownObjects,
    /// Those built so far. A run makes several catalogs, and `-k` some for each build.
    layers: Mutex<HashMap<LayerKey, Arc<Layer>>>,
}

/// Some parts, and whether the kind that selects them is `complete`.
type LayerKey = (Vec<PartId>, bool);

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum PartId {
    User(usize),
    BuiltIn(usize),
}

impl PartId {
    pub(super) fn tier(self) -> Tier {
        match self {
            Self::User(_) => Tier::User,
            Self::BuiltIn(_) => Tier::Table,
        }
    }
}

impl Table {
    /// `user` has each file with its name.
    pub(crate) fn new(user: Vec<(String, File)>, inference: bool) -> Result<Self, Finding> {
        let user_shapes: Shapes = user.iter().flat_map(|(_, file)| file.shapes.clone()).collect();
        let (mut user_parts, mut provided, mut fixed_names) = (Vec::new(), Vec::new(), Vec::new());
        for (name, mut file) in user {
            validate(&file, &user_shapes).map_err(|problem| {
                Finding::new(Code::InvalidConfig, Place::default(), format!("fieldspecs of {name}: {problem}"))
            })?;
            provided.append(&mut file.provided);
            fixed_names.append(&mut file.fixed_names);
            user_parts.extend(part::split(&name, file.with_group_spread()));
        }
        let mut user_index: Vec<_> =
            user_parts.iter().enumerate().flat_map(|(number, part)| part.subject.rows(number)).collect();
        user_index.sort_unstable();
        Ok(Self {
            user_parts,
            user_index,
            user_shapes,
            inference,
            provided: KnownObjects::new(provided, &PROVIDED),
            fixed_names: KnownObjects::new(fixed_names, &FIXED_NAMES),
            layers: Mutex::default(),
        })
    }

    pub(super) fn part(&self, id: PartId) -> &Part {
        match id {
            PartId::User(number) => &self.user_parts[number],
            PartId::BuiltIn(number) => PARTS[number].get(),
        }
    }

    pub(super) fn all_parts(&self) -> impl Iterator<Item = PartId> {
        (0..self.user_parts.len()).map(PartId::User).chain((0..PARTS.len()).map(PartId::BuiltIn))
    }

    /// The parts that select a kind: the user's, then the built-in ones.
    pub(super) fn parts_of(&self, group: &str, version: &str, kind: &str) -> Vec<PartId> {
        let user = index::candidates(&self.user_index, group, kind).into_iter().map(PartId::User);
        let built_in = index::candidates(INDEX, group, kind).into_iter().map(PartId::BuiltIn);
        user.chain(built_in).filter(|id| self.part(*id).subject.selects(group, version, kind)).collect()
    }

    /// The rules that some entries of a part stand for.
    pub(super) fn rules(&self, id: PartId, entries: &[Entry], tier: Tier) -> Vec<Rule> {
        expand::rules(entries, &self.user_shapes, &self.part(id).origin, tier)
    }

    /// The layer of these parts, for a kind that is `complete` or not.
    pub(super) fn layer(&self, ids: &[PartId], complete: bool) -> Arc<Layer> {
        let mut layers = self.layers.lock().unwrap_or_else(PoisonError::into_inner);
        let layer = layers.entry((ids.to_vec(), complete)).or_insert_with(|| {
            let parts: Vec<_> = ids.iter().map(|id| (self.part(*id), id.tier())).collect();
            Arc::new(Layer::new(&parts, &self.user_shapes, complete, self.inference))
        });
        Arc::clone(layer)
    }

    pub(crate) fn is_cluster_scoped(&self, group: &str, kind: &str) -> bool {
        self.parts_of(group, "", kind).into_iter().any(|id| !self.part(id).content.cluster_scoped.is_empty())
    }

    /// Whether the cluster has this object without any manifest. No namespace means any.
    pub(crate) fn provides(&self, kind: &str, namespace: Option<&str>, name: &str) -> bool {
        self.provided.find(kind, namespace.map_or(Whereabouts::Anywhere, Whereabouts::In), name).is_some()
    }

    /// The note that says which program opens an object by this very name. No namespace means that it states none.
    pub(crate) fn fixed_name(&self, kind: &str, namespace: Option<&str>, name: &str) -> Option<&str> {
        self.fixed_names.find(kind, namespace.map_or(Whereabouts::Unstated, Whereabouts::In), name)
    }
}

fn validate(file: &File, user_shapes: &Shapes) -> Result<(), String> {
    for scope in &file.scopes {
        scope.paths()?;
    }
    for place in &file.embeds {
        if place.path.is_empty() || place.paths()?.iter().any(Pattern::reaches_any_depth) {
            return Err("an entry of embeds needs a path without **, such as spec/resources".to_owned());
        }
    }
    for template in &file.pod_templates {
        Pattern::parse(&template.path).map_err(|error| error.to_string())?;
    }
    let mut expansion = Expansion::new(user_shapes, "", Tier::User);
    let mut lists = [&file.name_reference, &file.inferred, &file.suspected].into_iter().chain(file.shapes.values());
    lists.try_for_each(|entries| expansion.add(entries))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_built_in_files_are_valid() {
        for path in std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/fieldspecs")).unwrap() {
            let path = path.unwrap().path();
            if path.is_file() {
                let tree = crate::yaml::Tree::parse(std::fs::read_to_string(&path).unwrap()).unwrap();
                let file: File = crate::yaml::deserialize(tree.documents().next().unwrap()).unwrap();
                assert_eq!(validate(&file, &Shapes::default()), Ok(()), "{}", path.display());
            }
        }
        for part in PARTS.iter().map(|part| part.get()) {
            assert_eq!(validate(&part.content, &Shapes::default()), Ok(()), "{}", part.origin);
        }
    }

    #[test]
    fn a_common_name_is_fixed_only_in_its_programs_namespace() {
        let table = Table::new(Vec::new(), true).unwrap();
        let cases = [
            ("ConfigMap", None, "argocd-cm", Some("Argo CD")),
            ("ConfigMap", Some("gitops"), "argocd-cm", Some("Argo CD")),
            ("Secret", None, "argocd-cm", None),
            ("ConfigMap", Some("tekton-pipelines"), "feature-flags", Some("Tekton")),
            ("ConfigMap", Some("shop"), "feature-flags", None),
            ("ConfigMap", None, "feature-flags", None),
            ("ConfigMap", Some("knative-serving"), "config-domain", Some("Knative")),
            ("ConfigMap", None, "aws-auth", Some("EKS")),
            ("ConfigMap", Some("shop"), "aws-auth", None),
            ("ConfigMap", Some("kube-system"), "coredns", None),
        ];
        for (kind, namespace, name, program) in cases {
            let note = table.fixed_name(kind, namespace, name);
            assert_eq!(note.map(|note| note.contains(program.unwrap_or_default())), program.map(|_| true), "{name}");
        }
    }
}

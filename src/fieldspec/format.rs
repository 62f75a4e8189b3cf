//! The fieldspec file format, shared by users and the built-in table. docs/fieldspecs.md describes it.

use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};

use schemars::JsonSchema;
use serde::Deserialize;

use super::known::KnownObject;
use super::{Pattern, glob};
use crate::yaml::OneOrMany;

pub(crate) type Names = OneOrMany<String>;

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
pub(crate) struct File {
    pub(super) group: Names,
    pub(crate) name_reference: Vec<Entry>,
    pub(super) shapes: BTreeMap<String, Vec<Entry>>,
    pub(super) inferred: Vec<Entry>,
    pub(super) suspected: Vec<Entry>,
    pub(super) scopes: Vec<FieldSpec>,
    pub(super) embeds: Vec<FieldSpec>,
    pub(super) cluster_scoped: Vec<Selector>,
    pub(super) complete: Vec<Selector>,
    pub(super) pod_templates: Vec<PodTemplate>,
    pub(super) provided: Vec<KnownObject>,
    pub(super) fixed_names: Vec<KnownObject>,

    // The other transformers' parts of a kustomize `configurations:` file.
    name_prefix: Option<Unread>,
    name_suffix: Option<Unread>,
    namespace: Option<Unread>,
    labels: Option<Unread>,
    common_labels: Option<Unread>,
    template_labels: Option<Unread>,
    common_annotations: Option<Unread>,
    var_reference: Option<Unread>,
    images: Option<Unread>,
    replicas: Option<Unread>,
}

type Unread = serde::de::IgnoredAny;

/// The fields that refer to one kind of object.
#[derive(Clone, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
pub(crate) struct Entry {
    /// The target's kind, such as Secret.
    pub(super) kind: Option<String>,
    /// The target's API group.
    pub(super) group: Option<String>,
    /// The target's version. Any version matches.
    version: Option<String>,
    /// Not yet stable: a named shape to apply, in place of `kind`.
    pub(super) shape: Option<String>,
    /// Where the references are.
    pub(super) field_specs: Vec<Arc<FieldSpec>>,
}

/// One place where a referrer holds a name.
#[derive(Clone, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
pub(crate) struct FieldSpec {
    /// The referrer's API group.
    pub(crate) group: Names,
    /// The referrer's version.
    pub(crate) version: Names,
    /// The referrer's kind.
    pub(crate) kind: Names,
    /// Keys joined by `/`. Lists are entered, `*` is any key, `\/` is a slash inside a key.
    pub(super) path: Names,
    /// The sibling that holds the target's namespace.
    pub(crate) namespace_field: Option<String>,
    /// The field that holds the target's namespace, from the resource's root.
    pub(crate) namespace_path: Option<String>,
    /// Values that siblings must have or contain; null allows absence.
    pub(crate) when: BTreeMap<String, OneOrMany<Option<String>>>,
    /// How the name stands in the string.
    pub(crate) format: Option<Format>,
    /// What to do with the field.
    pub(crate) action: Option<Action>,
    /// kustomize's key; a reference is never created.
    create: bool,

    /// Not yet stable: values of which no sibling may have any; null rules out absence.
    pub(crate) unless: BTreeMap<String, OneOrMany<Option<String>>>,
    /// Not yet stable: siblings that must be absent or equal another field.
    pub(crate) same: BTreeMap<String, String>,
    /// Not yet stable: patterns that siblings, or as `.` the value, must fit.
    pub(crate) like: BTreeMap<String, Names>,
    /// Not yet stable: paths of which one must exist.
    pub(crate) present: Names,
    /// Not yet stable: where the keys stand that the target must have.
    pub(crate) key_field: Option<String>,
    /// Not yet stable: the target need not exist.
    pub(crate) optional: bool,
    /// Not yet stable: the name resolves in a controller's namespace, usually this one.
    pub(crate) controller_namespace: Option<String>,
    /// Not yet stable: a program opens the target by this name, so it must not get a suffix.
    pub(crate) fixed: bool,
    /// Not yet stable: with `produces` or `fixed`, the names made from the value `{}`.
    pub(crate) names: Names,
    /// Not yet stable: a sentence for the user.
    pub(crate) note: Option<String>,
    /// Not yet stable: kustomize fixes this field itself.
    pub(crate) kustomize: bool,
    /// Not yet stable: the API server refuses to update this field.
    pub(crate) immutable: bool,

    /// `path`, parsed once however many fieldspecs use the shape that holds this one.
    #[serde(skip)]
    patterns: OnceLock<Result<Vec<Pattern>, String>>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Format {
    #[default]
    Name,
    #[serde(rename = "namespace/name")]
    NamespacedName,
    Word,
}

/// Where rules of one source disagree, the later variant wins.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Action {
    #[default]
    Rewrite,
    Warn,
    Produces,
    Ignore,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Selector {
    pub(super) group: Names,
    pub(super) kind: Names,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct PodTemplate {
    pub(super) group: Names,
    pub(super) kind: Names,
    pub(super) path: String,
    pub(super) restarts: bool,
}

impl Selector {
    pub(crate) fn selects(&self, group: &str, kind: &str) -> bool {
        selects_group(&self.group, group) && selects(&self.kind, kind)
    }
}

/// No names, or kustomize's empty string, select everything.
pub(super) fn selects(names: &[String], name: &str) -> bool {
    names.is_empty() || names.iter().any(|known| known.is_empty() || glob(known, name))
}

pub(super) fn selects_group(groups: &[String], group: &str) -> bool {
    selects(groups, if group.is_empty() { "core" } else { group })
}

impl File {
    /// Gives the file's `group` to all that states none.
    pub(super) fn with_group_spread(mut self) -> Self {
        let specs = self.name_reference.iter_mut().flat_map(|entry| &mut entry.field_specs).map(Arc::make_mut);
        let specs = specs.chain(&mut self.scopes).chain(&mut self.embeds);
        let groups = (specs.map(|spec| &mut spec.group))
            .chain(self.cluster_scoped.iter_mut().chain(&mut self.complete).map(|selector| &mut selector.group))
            .chain(self.pod_templates.iter_mut().map(|template| &mut template.group));
        groups.filter(|group| group.is_empty()).for_each(|group| group.clone_from(&self.group));
        self
    }
}

impl FieldSpec {
    /// The paths that it states. Without any it stands for the root.
    pub(super) fn paths(&self) -> Result<&[Pattern], String> {
        self.patterns.get_or_init(|| self.parse_paths()).as_deref().map_err(String::clone)
    }

    fn parse_paths(&self) -> Result<Vec<Pattern>, String> {
        if self.path.is_empty() {
            return Ok(vec![Pattern::default()]);
        }
        if self.path.iter().any(|path| path.starts_with("spec.") || path.starts_with("metadata.")) {
            return Err("a path has dots between its keys; write slashes, as in spec/secretRef/name".to_owned());
        }
        self.path.iter().map(|path| Pattern::parse(path).map_err(|error| error.to_string())).collect()
    }

    pub(super) fn is_conditional(&self) -> bool {
        !(self.when.is_empty()
            && self.unless.is_empty()
            && self.same.is_empty()
            && self.like.is_empty()
            && self.present.is_empty())
    }

    /// Whether a condition looks at the name itself, and not only at its siblings.
    pub(crate) fn tests_value(&self) -> bool {
        self.like.contains_key(".")
    }

    /// This fieldspec of a shape, completed by the one that uses the shape.
    pub(super) fn within(&self, outer: &Self) -> Self {
        let either = |own: &Option<String>, outer: &Option<String>| own.as_ref().or(outer.as_ref()).cloned();
        let listed = |own: &Names, outer: &Names| if own.is_empty() { outer.clone() } else { own.clone() };
        Self {
            group: outer.group.clone(),
            version: outer.version.clone(),
            kind: outer.kind.clone(),
            namespace_field: either(&self.namespace_field, &outer.namespace_field),
            namespace_path: either(&self.namespace_path, &outer.namespace_path),
            when: outer.when.clone().into_iter().chain(self.when.clone()).collect(),
            format: self.format.or(outer.format),
            action: self.action.or(outer.action),
            unless: outer.unless.clone().into_iter().chain(self.unless.clone()).collect(),
            same: outer.same.clone().into_iter().chain(self.same.clone()).collect(),
            fixed: self.fixed || outer.fixed,
            like: outer.like.clone().into_iter().chain(self.like.clone()).collect(),
            present: listed(&self.present, &outer.present),
            key_field: either(&self.key_field, &outer.key_field),
            optional: self.optional || outer.optional,
            controller_namespace: either(&self.controller_namespace, &outer.controller_namespace),
            names: listed(&self.names, &outer.names),
            note: either(&self.note, &outer.note),
            kustomize: self.kustomize && outer.kustomize,
            immutable: self.immutable || outer.immutable,
            ..Self::default()
        }
    }
}

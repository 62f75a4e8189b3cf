//! One object: its identity, where it comes from, and the names that it had before.

use std::borrow::Cow;

use crate::content::{Content, Kind};
use crate::finding::{self, Place, ResourceRef};
use crate::host::History;
use crate::krm::{GroupKind, Resource};
use crate::yaml::Node;

#[derive(Clone, Copy)]
pub(crate) enum Origin<'a> {
    /// It stands in the input.
    Manifest(&'a Resource<'a>),
    /// One of our generators makes it, perhaps in the place of a manifest.
    Generator(Option<&'a Resource<'a>>),
    /// A controller will make it, as this field of this resource tells it to.
    Producer { resource: &'a Resource<'a>, field: Node<'a>, in_every_namespace: bool },
}

/// Where an object's content hash comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Suffix {
    None,
    /// The name in the input already ends in the hash of the content.
    Verified,
    /// kustomize will add it at the end of the build.
    Pending,
    /// This run adds it.
    New,
}

/// How a name belongs to an object.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Relation {
    /// kustomize has renamed it from this, or is about to.
    History,
    /// It will have this name in the cluster.
    Final,
    /// This run makes it under this name, or in place of an object with this name.
    Replaced,
    /// Its name is this and the hash of its content.
    Stem,
    /// A controller will make it under this name.
    Produced,
    /// Its name is this and a suffix that an annotation shows to be ours, though the content may have been edited.
    MarkedStem,
    /// Under kustomize it had this name while it was in the namespace that it is listed under.
    FormerIdentity,
}

pub(crate) struct Object<'a> {
    pub(crate) kind: GroupKind<'a>,
    pub(crate) namespace: Option<&'a str>,
    /// The name that it will have in the cluster.
    pub(crate) name: Cow<'a, str>,
    pub(crate) origin: Origin<'a>,
    pub(crate) suffix: Suffix,
    pub(crate) former_names: Vec<(Cow<'a, str>, Relation)>,
    /// What this run gives it.
    pub(crate) content: Option<Content<'a>>,
    pub(super) history: Option<Box<History<'a>>>,
    /// This run removes it from a package, so no name finds it.
    pub(crate) removed: bool,
}

impl<'a> Object<'a> {
    pub(crate) fn new(kind: GroupKind<'a>, namespace: Option<&'a str>, name: Cow<'a, str>, origin: Origin<'a>) -> Self {
        let (suffix, former_names) = (Suffix::None, Vec::new());
        Self { kind, namespace, name, origin, suffix, former_names, content: None, history: None, removed: false }
    }

    /// `None` for a kind that is neither Secret nor ConfigMap.
    pub(crate) fn content_kind(&self) -> Option<Kind> {
        Kind::of_group_kind(self.kind)
    }

    /// The resource of the input that is this object.
    pub(crate) fn manifest(&self) -> Option<&'a Resource<'a>> {
        match self.origin {
            Origin::Manifest(resource) | Origin::Generator(Some(resource)) => Some(resource),
            Origin::Generator(None) | Origin::Producer { .. } => None,
        }
    }

    /// The resource of the input whose controller makes this object.
    pub(crate) fn producer(&self) -> Option<&'a Resource<'a>> {
        if let Origin::Producer { resource, .. } = self.origin { Some(resource) } else { None }
    }

    /// Whether a generator makes it and the input does not hold it yet.
    pub(crate) fn is_new(&self) -> bool {
        matches!(self.origin, Origin::Generator(None))
    }

    /// The fields of its manifest or preview that its suffix follows.
    pub(crate) fn content_fields<'r>(&self, resource: &Resource<'r>) -> Vec<Node<'r>> {
        let fields = self.content_kind().into_iter().flat_map(|kind| ["data", kind.second_field()]);
        fields.filter_map(|field| resource.node.get(field)).collect()
    }

    pub(crate) fn history(&self) -> &History<'a> {
        static NONE: History<'static> = History::NONE;
        self.history.as_deref().unwrap_or(&NONE)
    }

    pub(crate) fn was_called(&self, name: &str, relation: Relation) -> bool {
        self.former_names.iter().any(|(former, how)| former == name && *how == relation)
    }

    pub(crate) fn is_hashed(&self) -> bool {
        self.suffix != Suffix::None || self.former_names.iter().any(|(_, relation)| *relation == Relation::Stem)
    }

    /// Whether this run gives it a name that the input does not have.
    pub(crate) fn is_renamed(&self) -> bool {
        self.former_names.iter().any(|(_, relation)| *relation == Relation::Replaced)
    }

    /// Gives it a new name, and makes the references to its stem and to its present name follow.
    pub(crate) fn rename(&mut self, stem: Cow<'a, str>, name: String) {
        let present = std::mem::replace(&mut self.name, name.into());
        for former in [stem, present] {
            if former != self.name && !self.was_called(&former, Relation::Replaced) {
                self.former_names.push((former, Relation::Replaced));
            }
        }
    }

    /// `Secret shop/NAME`
    pub(crate) fn label(&self, name: &str) -> String {
        finding::label(self.kind.kind, self.namespace, name)
    }

    pub(crate) fn place(&self) -> Place {
        let resource = ResourceRef {
            api_version: "v1".to_owned(),
            kind: self.kind.kind.to_owned(),
            name: self.name.to_string(),
            namespace: self.namespace.map(str::to_owned),
        };
        let file = self.manifest().filter(|resource| resource.name == self.name).map(Resource::own_place);
        Place { resource: Some(resource), ..file.unwrap_or_default() }
    }
}

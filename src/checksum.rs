//! Annotates pod templates with a checksum of the unhashed objects that they use.
//!
//! Pods restart when the checksum changes, so the algorithm must never change. docs/changes.md describes it.

use std::collections::BTreeMap;

use foldhash::HashMap;
use sha2::{Digest, Sha256};

use crate::content::Content;
use crate::fieldspec::{Action, Catalog};
use crate::finding::Finding;
use crate::krm::{Resource, annotation};
use crate::object::{ObjectId, Store};
use crate::resolve::Link;
use crate::yaml::{Edits, Node};

type Digest256 = [u8; 32];

fn of_content(content: &Content<'_>) -> Digest256 {
    let mut hash = Sha256::new();
    for part in content.entries().flat_map(|(key, value)| [key.as_bytes(), value]) {
        hash.update((part.len() as u64).to_be_bytes());
        hash.update(part);
    }
    hash.finalize().into()
}

/// The digests come in the order of their objects' kinds and names.
fn combine(digests: impl Iterator<Item = Digest256>) -> String {
    let hash = digests.fold(Sha256::new(), Sha256::chain_update).finalize();
    base32::encode(base32::Alphabet::Rfc4648Lower { padding: false }, &hash[..16])
}

/// Returns the objects that cannot be read.
pub(crate) fn annotate<'a>(
    resources: &'a [Resource<'a>],
    catalog: &Catalog<'a>,
    links: &[Link<'a>],
    store: &Store<'_>,
    edits: &mut Edits<'a>,
) -> Vec<Finding> {
    let mut digests = Digests::default();
    let mut links = Link::by_resource(links).peekable();
    for resource in resources {
        let own =
            links.next_if(|links| links[0].reference.resource.node.key() == resource.node.key()).unwrap_or_default();
        let templates =
            catalog.of(resource).into_iter().flat_map(|kind| &kind.pod_templates).filter(|_| !resource.opts_out());
        for template in templates.flat_map(|template| template.path.select(resource.node)).filter(|node| node.is_map())
        {
            let inside = own.iter().filter(|link| template.subtree().contains(&link.reference.node.key()));
            let objects = inside
                .filter(|link| link.reference.rule.action() == Action::Rewrite)
                .flat_map(|link| link.target.objects());
            let used: BTreeMap<_, _> =
                objects.filter_map(|id| Some(((store[*id].kind, &store[*id].name), digests.of(*id, store)?))).collect();
            match used.is_empty() {
                true => remove_checksum(template, edits),
                false => edits.set_path(
                    template,
                    &["metadata", "annotations", annotation::CHECKSUM],
                    combine(used.into_values()).into(),
                ),
            }
        }
    }
    digests.findings
}

fn remove_checksum<'a>(template: Node<'a>, edits: &mut Edits<'a>) {
    let Some((metadata, annotations)) =
        template.get("metadata").and_then(|metadata| Some((metadata, metadata.get("annotations")?)))
    else {
        return;
    };
    match annotations.get(annotation::CHECKSUM) {
        Some(_) if annotations.entries().count() == 1 => edits.remove(metadata, "annotations"),
        Some(_) => edits.remove(annotations, annotation::CHECKSUM),
        None => {}
    }
}

#[derive(Default)]
struct Digests {
    known: HashMap<ObjectId, Option<Digest256>>,
    findings: Vec<Finding>,
}

impl Digests {
    /// `None` for an object that does not count. Ciphertext changes while the values stay, so it does not.
    fn of(&mut self, id: ObjectId, store: &Store<'_>) -> Option<Digest256> {
        let object = &store[id];
        let kind = object.content_kind().filter(|_| !object.is_hashed())?;
        *self.known.entry(id).or_insert_with(|| match &object.content {
            Some(content) => Some(of_content(content)),
            None => {
                let content = Content::read(kind, object.manifest().filter(|resource| !resource.is_encrypted())?);
                content.map(|content| of_content(&content)).map_err(|finding| self.findings.push(finding)).ok()
            }
        })
    }
}

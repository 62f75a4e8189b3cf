//! One file under both `generators:` and `transformers:`: the second pass must not generate again.

use foldhash::HashMap;

use super::generator::Generator;
use super::previous::manifests_named;
use crate::config::Behavior;
use crate::content::{Content, Kind};
use crate::finding::{Code, Finding, Severity};
use crate::object::Store;
use crate::setup::Setup;

type Identity<'a> = (Kind, &'a str, Vec<&'a str>);

fn identity(generator: Generator<'_>) -> Identity<'_> {
    (generator.kind, generator.name(), generator.namespaces().collect())
}

pub(super) struct EarlierPass<'a, 's> {
    setup: &'s Setup<'a>,
    store: &'s Store<'a>,
    /// The index of the last generator of each object. It is empty where there can have been no earlier pass.
    last: HashMap<Identity<'a>, usize>,
}

impl<'a, 's> EarlierPass<'a, 's> {
    pub(super) fn new(setup: &'s Setup<'a>, store: &'s Store<'a>, generators: &[Generator<'a>]) -> Self {
        let generators = generators.iter().filter(|_| setup.host.hashes_later());
        Self { setup, store, last: generators.map(|generator| (identity(*generator), generator.index)).collect() }
    }

    /// The mark holds only the configuration's name, which a file of an inner layer may share. So the object must
    /// also look like this generator's work, though patches may have changed it since.
    pub(super) fn has_run(&self, generator: Generator<'a>, content: &Content<'a>, findings: &mut Vec<Finding>) -> bool {
        if self.last.is_empty() {
            return false;
        }
        let mut marked =
            manifests_named(self.store, generator.kind, &[generator.name()], generator.namespaces().next());
        marked.retain(|(_, resource)| self.setup.has_made(resource));
        let is_overridden = self.last.get(&identity(generator)) != Some(&generator.index);
        if marked.is_empty() || generator.behavior() == Behavior::Create || is_overridden {
            return !marked.is_empty();
        }
        let made: Vec<_> = marked.iter().flat_map(|(_, resource)| Content::read(generator.kind, resource)).collect();
        let has_keys = made.iter().any(|made| content.entries().all(|(key, _)| made.get(key).is_some()));
        if has_keys && !made.iter().any(|made| content.entries().all(|(key, value)| made.get(key) == Some(value))) {
            let problem = "is taken to have run under generators:, but the object has other values";
            let cure = "That is right after a patch. If another file made the object, give the two different names in metadata.name.";
            let finding = generator.finding(Code::GeneratorConflict, "", problem);
            findings.push(finding.with_severity(Severity::Warning).advise(cure));
        }
        has_keys
    }
}

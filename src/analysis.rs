//! The pipeline, which `check`, `refs` and the function share:
//! resources -> references -> objects -> plan -> links -> edits and findings.

use foldhash::HashSet;

use crate::check::{self, Mode, Subject};
use crate::fieldspec::Catalog;
use crate::finding::{Finding, Severity};
use crate::krm::{Input, Output};
use crate::object::{Store, objects_of};
use crate::plan::Plan;
use crate::reference::find_references;
use crate::resolve::{Link, Resolver};
use crate::setup::Setup;
use crate::{checksum, generate, manifest, rewrite};

/// All that a run has found out about one input.
pub(crate) struct Analysis<'a> {
    pub(crate) objects: Store<'a>,
    pub(crate) links: Vec<Link<'a>>,
    /// It changes nothing under `Mode::Inspect`.
    pub(crate) output: Output<'a>,
    pub(crate) findings: Vec<Finding>,
}

/// Whether findings end a run in failure.
pub(crate) fn fails(findings: &[Finding], strict: bool) -> bool {
    let is_fatal = |severity| severity == Severity::Error || (strict && severity == Severity::Warning);
    findings.iter().any(|finding| is_fatal(finding.severity))
}

/// Judges the input as it stands, and adds whatever would make the function fail on it.
pub(crate) fn check<'a>(input: &'a Input<'a>, setup: &'a Setup<'a>, catalog: &'a Catalog<'a>) -> Analysis<'a> {
    let mut fatal = analyze(input, setup, catalog, Mode::Run).findings;
    fatal.retain(|finding| fails(std::slice::from_ref(finding), setup.config.strict));
    let mut analysis = analyze(input, setup, catalog, Mode::Inspect);
    let known: HashSet<_> = analysis.findings.iter().map(|finding| (finding.code, &finding.place)).collect();
    fatal.retain(|finding| !known.contains(&(finding.code, &finding.place)));
    analysis.findings.append(&mut fatal);
    analysis
}

pub(crate) fn analyze<'a>(
    input: &'a Input<'a>,
    setup: &'a Setup<'a>,
    catalog: &'a Catalog<'a>,
    mode: Mode,
) -> Analysis<'a> {
    let resources = &input.resources[..];
    let references = find_references(resources, catalog);
    let mut objects = Store::new(objects_of(resources, &references), setup.config.default_namespace());
    let generated = generate::generate(setup, &objects, &references);
    let mut plan = match mode {
        Mode::Run => Plan::new(generated, &objects, setup),
        Mode::Inspect => Plan::keeping_names(generated, &objects),
    };
    let (mut output, mut findings) = (Output::default(), setup.findings.clone());
    if mode == Mode::Inspect {
        findings.extend(input.duplicate_keys());
    }
    findings.append(&mut plan.findings);
    // Links to an object that could not be made would only add noise.
    if fails(&findings, false) {
        return Analysis { objects, links: Vec::new(), output, findings };
    }
    let manifests = plan.apply(&mut objects);
    let links = Resolver::new(&objects, setup).link(references);
    if mode == Mode::Run {
        manifest::write(&manifests, &objects, resources, setup, &mut output);
        rewrite::rewrite(&links, &objects, setup, &mut output.edits);
        if setup.config.checksums {
            findings.extend(checksum::annotate(resources, catalog, &links, &objects, &mut output.edits));
        }
    }
    findings.extend(check::findings(Subject { mode, setup, objects: &objects, links: &links }));
    Analysis { objects, links, output, findings }
}

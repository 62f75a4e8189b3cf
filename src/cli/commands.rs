//! One function for each command that reads resources.

use super::arguments::{CheckFormat, DiffFormat, FieldspecsFormat, RefsFormat};
use super::outcome::{Outcome, Status};
use super::read::Settings;
use crate::finding::{Code, Finding, Severity};
use crate::krm::{Input, Output};
use crate::reference::find_references;
use crate::report::{self, fieldspecs::Row, refs::Graph};
use crate::setup::Setup;
use crate::{check, diff, function};

/// The default command.
pub(super) fn run<'s>(input: &Input<'s>, settings: &Settings<'_>, strict: bool) -> Outcome<'s> {
    let outcome = settings.setup(input).and_then(|setup| {
        if setup.config.check_only {
            // It is still a filter: were it to print nothing, Helm or kustomize would drop every resource.
            let findings = check_findings(input, &setup)?;
            let failed = function::fails(&findings, true);
            return Ok(respond(input, settings, (!failed).then(Output::default), findings, Status::failure_if(failed)));
        }
        function::run(input, &setup, |output, findings| {
            let findings = [&setup.findings[..], &findings].concat();
            let failed = function::fails(&findings, strict || setup.config.strict);
            let mut outcome =
                respond(input, settings, (!failed).then_some(output), findings, Status::failure_if(failed));
            outcome
                .findings
                .retain(|finding| finding.severity != Severity::Info || finding.code == Code::ImmutableReference);
            outcome
        })
    });
    outcome.unwrap_or_else(|error| respond(input, settings, None, vec![error.clone()], Status::of_error(&error)))
}

/// Without `output`, a ResourceList comes back with its items unchanged, and any other form not at all.
fn respond<'a, 's: 'a>(
    input: &Input<'s>,
    settings: &Settings<'_>,
    output: Option<Output<'a>>,
    mut findings: Vec<Finding>,
    status: Status,
) -> Outcome<'s> {
    let is_list = input.resource_list().is_some();
    let results = if is_list { report::results::values(&findings) } else { Vec::new() };
    let output = output.or_else(|| is_list.then(Output::default));
    // kpt shows both streams, so there each finding would appear twice.
    if !findings.is_empty() && settings.host(input).package().is_some() {
        findings.clear();
    }
    Outcome {
        stdout: output.map(|output| output.render(input, results)).unwrap_or_default(),
        styled: false,
        findings,
        status,
    }
}

fn check_findings(input: &Input<'_>, setup: &Setup<'_>) -> Result<Vec<Finding>, Finding> {
    function::inspect(input, setup, |analysis, from_generators| {
        let judged = if function::fails(&from_generators, false) { Vec::new() } else { check::findings(analysis) };
        setup.findings.iter().cloned().chain(from_generators).chain(judged).collect()
    })
}

pub(super) fn check<'s>(input: &Input<'s>, settings: &Settings<'_>, format: CheckFormat) -> Outcome<'s> {
    let (status, findings) = match settings.setup(input).and_then(|setup| check_findings(input, &setup)) {
        Ok(findings) => (Status::failure_if(function::fails(&findings, true)), findings),
        Err(error) => (Status::of_error(&error), vec![error]),
    };
    match format {
        CheckFormat::Text => respond(input, settings, None, findings, status),
        CheckFormat::Json => Outcome { status, ..Outcome::printing(report::results::json(&findings)) },
        CheckFormat::Sarif => Outcome { status, ..Outcome::printing(report::sarif::render(&findings)) },
    }
}

pub(super) fn refs(
    input: &Input<'_>,
    settings: &Settings<'_>,
    format: RefsFormat,
) -> Result<Outcome<'static>, Finding> {
    function::inspect(input, &settings.setup(input)?, |analysis, mut findings| {
        findings.retain(|finding| finding.severity == Severity::Error);
        let graph = Graph::new(analysis);
        let stdout = match format {
            _ if !findings.is_empty() => String::new(),
            RefsFormat::Text => graph.tree(),
            RefsFormat::Json => graph.json(),
            RefsFormat::Mermaid => graph.mermaid(),
        };
        Outcome { status: Status::failure_if(!findings.is_empty()), findings, ..Outcome::printing(stdout) }
    })
}

/// With `narrow` it lists only what the input uses, and otherwise the whole table.
pub(super) fn fieldspecs(
    input: &Input<'_>,
    settings: &Settings<'_>,
    format: FieldspecsFormat,
    narrow: bool,
) -> Result<Outcome<'static>, Finding> {
    let setup = settings.setup(input)?;
    let render = |rows: &[Row<'_>]| match format {
        FieldspecsFormat::Text => Outcome::printing(report::fieldspecs::list(rows)),
        FieldspecsFormat::Kustomize => {
            let (file, findings) = report::export::kustomize(rows, &setup.table);
            Outcome { findings, ..Outcome::printing(file) }
        }
    };
    function::with_catalog(&[input], &setup, |catalog| match narrow {
        true => render(&report::fieldspecs::of_references(&find_references(&input.resources, catalog))),
        false => render(&report::fieldspecs::of_table(&catalog.all_rules())),
    })
}

pub(super) fn diff(
    old: &Input<'_>,
    new: &Input<'_>,
    settings: &Settings<'_>,
    format: DiffFormat,
) -> Result<Outcome<'static>, Finding> {
    let setup = settings.setup(new)?;
    function::with_catalog(&[old, new], &setup, |catalog| {
        let (changes, findings) = diff::diff(&old.resources, &new.resources, catalog, setup.config.default_namespace());
        let (stdout, styled) = match format {
            DiffFormat::Text => (report::changes::text(&changes), true),
            DiffFormat::Json => (report::changes::json(&changes), false),
        };
        Outcome { stdout: stdout.into(), styled, findings, status: Status::failure_if(!changes.is_empty()) }
    })
}

//! One function for each command that reads resources.

use super::arguments::{CheckFormat, DiffFormat, FieldspecsFormat, RefsFormat};
use super::outcome::{Outcome, Status};
use super::read::Settings;
use crate::analysis::{self, Analysis, analyze, fails};
use crate::check::Mode;
use crate::diff;
use crate::finding::{Code, Finding, Severity};
use crate::krm::{Input, Output};
use crate::reference::find_references;
use crate::report::{self, fieldspecs::Row, refs::Graph};
use crate::setup::Setup;

/// The default command.
pub(super) fn run<'s>(input: &Input<'s>, settings: &Settings<'_>, strict: bool) -> Outcome<'s> {
    let host = settings.host(input);
    let shows_results = host.shows_results();
    let outcome = settings.setup(input, host).and_then(|setup| {
        let (catalog, check_only) = (setup.catalog(&[input])?, setup.config.check_only);
        // Under `checkOnly` it is still a filter: were it to print nothing, Helm or kustomize would drop every resource.
        let Analysis { output, findings, .. } = if check_only {
            analysis::check(input, &setup, &catalog)
        } else {
            analyze(input, &setup, &catalog, Mode::Run)
        };
        let failed = fails(&findings, strict || setup.config.strict || check_only);
        let mut outcome =
            respond(input, shows_results, (!failed).then_some(output), findings, Status::failure_if(failed));
        outcome.findings.retain(|finding| {
            check_only || finding.severity != Severity::Info || finding.code == Code::ImmutableReference
        });
        Ok(outcome)
    });
    outcome.unwrap_or_else(|error| respond(input, shows_results, None, vec![error.clone()], Status::of_error(&error)))
}

/// Without `output`, a ResourceList comes back with its items unchanged, and any other form not at all.
fn respond<'a, 's: 'a>(
    input: &Input<'s>,
    shows_results: bool,
    output: Option<Output<'a>>,
    mut findings: Vec<Finding>,
    status: Status,
) -> Outcome<'s> {
    let is_list = input.resource_list().is_some();
    let results = if is_list { report::results::values(&findings) } else { Vec::new() };
    let output = output.or_else(|| is_list.then(Output::default));
    // kpt shows both streams, so there each finding would appear twice. A failure is still printed, because
    // between `kpt fn source` and `kpt fn sink` nothing shows the results.
    if status == Status::Success && shows_results {
        findings.clear();
    }
    Outcome {
        stdout: output.map(|output| output.render(input, results)).unwrap_or_default(),
        styled: false,
        findings,
        status,
    }
}

pub(super) fn check<'s>(input: &Input<'s>, settings: &Settings<'_>, format: CheckFormat) -> Outcome<'s> {
    let host = settings.host(input);
    let shows_results = host.shows_results();
    let judge = |setup: Setup<'_>| Ok(analysis::check(input, &setup, &setup.catalog(&[input])?).findings);
    let (status, findings) = match settings.setup(input, host).and_then(judge) {
        Ok(findings) => (Status::failure_if(fails(&findings, true)), findings),
        Err(error) => (Status::of_error(&error), vec![error]),
    };
    match format {
        CheckFormat::Text => respond(input, shows_results, None, findings, status),
        CheckFormat::Json => Outcome::report(report::results::json(&findings), findings, status),
        CheckFormat::Sarif => Outcome::report(report::sarif::render(&findings), findings, status),
    }
}

pub(super) fn refs(
    input: &Input<'_>,
    settings: &Settings<'_>,
    format: RefsFormat,
) -> Result<Outcome<'static>, Finding> {
    let setup = settings.setup(input, settings.host(input))?;
    let catalog = setup.catalog(&[input])?;
    let Analysis { objects, links, mut findings, .. } = analyze(input, &setup, &catalog, Mode::Inspect);
    findings.retain(|finding| finding.severity == Severity::Error);
    let graph = Graph::new(&objects, &links);
    let stdout = match format {
        _ if !findings.is_empty() => String::new(),
        RefsFormat::Text => graph.tree(),
        RefsFormat::Json => graph.json(),
        RefsFormat::Mermaid => graph.mermaid(),
    };
    let status = Status::failure_if(!findings.is_empty());
    Ok(Outcome { status, findings, ..Outcome::printing(stdout) }.noting_skipped(&setup.findings))
}

/// With `narrow` it lists only what the input uses, and otherwise the whole table.
pub(super) fn fieldspecs(
    input: &Input<'_>,
    settings: &Settings<'_>,
    format: FieldspecsFormat,
    narrow: bool,
) -> Result<Outcome<'static>, Finding> {
    let setup = settings.setup(input, settings.host(input))?;
    let render = |rows: &[Row<'_>]| match format {
        FieldspecsFormat::Text => Outcome::printing(report::fieldspecs::list(rows)),
        FieldspecsFormat::Kustomize => {
            let (file, findings) = report::export::kustomize(rows, &setup.table);
            Outcome { findings, ..Outcome::printing(file) }
        }
    };
    let catalog = setup.catalog(&[input])?;
    let outcome = match narrow {
        true => render(&report::fieldspecs::of_references(&find_references(&input.resources, &catalog))),
        false => render(&report::fieldspecs::of_table(&catalog.all_rules())),
    };
    Ok(outcome.noting_skipped(&setup.findings))
}

pub(super) fn diff(
    old: &Input<'_>,
    new: &Input<'_>,
    settings: &Settings<'_>,
    format: DiffFormat,
) -> Result<Outcome<'static>, Finding> {
    let setup = settings.setup(new, settings.host(new))?;
    let catalog = setup.catalog(&[old, new])?;
    let (changes, findings) = diff::diff(&old.resources, &new.resources, &catalog, setup.config.default_namespace());
    let (stdout, styled) = match format {
        DiffFormat::Text => (report::changes::text(&changes), true),
        DiffFormat::Json => (report::changes::json(&changes), false),
    };
    let status = Status::failure_if(!changes.is_empty());
    Ok(Outcome { stdout: stdout.into(), styled, findings, status }.noting_skipped(&setup.findings))
}

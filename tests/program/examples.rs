//! Every folder of `examples/` does what its README says.

use crate::support::*;

pub const STORAGE: &str = "secret-credentials-8b6bkhgkkb";

#[track_caller]
pub fn assert_linked(run: &Run) {
    let secret = run.one("Secret");
    assert!(name(&secret).ends_with(STORAGE), "{}", run.out);
    assert_eq!(names(&run.one("Deployment")), [name(&secret); 2]);
}

fn example(folder: &str, line: &str) -> Run {
    let readme = std::fs::read_to_string(format!("{PROJECT}/examples/{folder}/README.md")).unwrap();
    assert!(readme.contains(line), "the README of {folder} gives another command");
    finish(&mut command(&["sh", "-c", line]))
}

#[test]
fn plain_filter() {
    assert_linked(&example(
        "azure-file",
        "secretlink -c examples/azure-file/secretlink.yaml -f examples/azure-file/deployment.yaml",
    ));
}

#[test]
fn the_committed_export_is_current() {
    let export = example(
        "kustomize-no-plugin",
        "secretlink fieldspecs --format kustomize -f examples/kustomize-no-plugin/deployment.yaml",
    );
    assert_eq!(
        export.ok().out,
        std::fs::read_to_string(format!("{PROJECT}/examples/kustomize-no-plugin/name-references.yaml")).unwrap()
    );
}

#[test]
#[ignore = "needs kustomize"]
fn kustomize() {
    assert_linked(&example(
        "kustomize-exec",
        "kustomize build --enable-alpha-plugins --enable-exec examples/kustomize-exec/overlay",
    ));
    assert_linked(&example("kustomize-no-plugin", "kustomize build examples/kustomize-no-plugin"));
}

#[test]
#[ignore = "needs kustomize"]
fn flux() {
    let run = example("flux", "secretlink check -k examples/flux");
    assert_eq!((run.code, run.err.matches("warning[").count()), (1, 1), "{}", run.err);
    assert!(
        run.err.contains("payment-key") && run.err.contains("examples/flux/apps/web/deployment.yaml:23"),
        "{}",
        run.err
    );
    assert_eq!(
        example("flux", "secretlink check -k examples/flux --baseline examples/flux/baseline.json").ok().err,
        ""
    );
    assert_eq!(
        example("flux", "secretlink fieldspecs --format kustomize -k examples/flux").ok().out,
        std::fs::read_to_string(format!("{PROJECT}/examples/flux/apps/web/name-references.yaml")).unwrap()
    );
}

#[test]
#[ignore = "needs kpt"]
fn kpt() {
    assert_linked(&example("kpt", "kpt fn render --allow-exec -o unwrap examples/kpt"));
}

#[test]
#[ignore = "needs Helm 4"]
fn helm() {
    assert_linked(&example(
        "helm",
        "HELM_PLUGINS=examples/helm/plugins helm template examples/helm/chart --post-renderer secretlink",
    ));
}

//! Resources inside resources.

use serde_json::{Value, json};

use crate::support::*;

fn resource_set(name: &str, resources: &[Value]) -> Value {
    resource("fluxcd.controlplane.io/v1 ResourceSet", name, json!({"spec": {"resources": resources}}))
}

fn hashed(name: &str) -> Value {
    annotated(secret(name), NEEDS_HASH, "true")
}

fn inner(run: &Run, position: usize) -> Value {
    run.one("ResourceSet")["spec"]["resources"][position].clone()
}

#[test]
fn a_name_resolves_in_its_resources_namespace_or_else_in_the_outer_one() {
    let resources = [deployment("web", "login"), deployment("other/web", "login")];
    let run = render(&[resource_set("shop/apps", &resources), hashed("shop/login"), secret("other/login")], json!({}));
    assert_eq!(names(&inner(&run, 0)), [SECRET; 2]);
    assert_eq!(names(&inner(&run, 1)), ["login"; 2]);
    assert_eq!(run.err, "");
}

#[test]
fn conditions_and_scopes_start_at_the_embedded_resource_at_any_nesting() {
    let spec = json!({"targetNamespace": "shop", "values": {"secretRef": {"name": "login"}}});
    let release = resource("helm.toolkit.fluxcd.io/v2 HelmRelease", "web", json!({"spec": spec}));
    let nested = resource_set("flux-system/outer", &[resource_set("inner", &[release])]);
    let mut inner = inner(&render(&[nested, hashed("shop/login")], json!({})), 0);
    assert_eq!(at(&mut inner, "spec/resources[]/spec/values/secretRef/name"), SECRET);
}

#[test]
fn kustomize_fixes_no_field_of_an_embedded_resource() {
    let awaiting = annotated(secret("login"), "internal.config.kubernetes.io/needsHashSuffix", "enabled");
    let items = [resource_set("apps", &[deployment("web", "login")]), awaiting];
    let run = render(&items.map(|item| annotated(item, "kustomize.config.k8s.io/id", "id")), json!({}));
    assert_eq!(names(&inner(&run, 0)), [SECRET; 2]);
}

#[test]
fn a_template_is_no_dangling_reference_but_a_plain_name_is() {
    let check = |workload| secretlink(&["check"], dump(&[resource_set("apps", &[workload])]));
    assert_eq!(check(deployment("web", "<< inputs.app >>-login")).ok().err, "");
    assert_eq!(check(deployment("<< inputs.tenant >>/web", "login")).ok().err, "");
    let run = check(deployment("web", "login"));
    let report = run.out + &run.err;
    assert!(report.contains("dangling-reference") && report.contains("ResourceSet apps"), "{report}");
    assert!(report.contains("spec.resources[0].spec.template.spec.volumes[0].azureFile.secretName"), "{report}");
}

#[test]
fn a_tenant_uses_its_own_copy_if_there_is_one() {
    let workload = deployment("<< inputs.tenant >>/web", "login");
    let copy = resource("Secret", "<< inputs.tenant >>/login", json!({}));
    let copy = annotated(copy, "fluxcd.controlplane.io/copyFrom", "flux-system/login");
    let link = |resources: &[Value]| {
        render(&[resource_set("flux-system/apps", resources), hashed("flux-system/login")], json!({"strict": true}))
    };
    assert_eq!(names(&inner(&link(std::slice::from_ref(&workload)), 0)), [SECRET; 2]);

    let run = link(&[workload, copy.clone()]);
    assert_eq!(names(&inner(&run, 0)), ["login"; 2]);
    assert_eq!(inner(&run, 1), annotated(copy, "fluxcd.controlplane.io/copyFrom", &format!("flux-system/{SECRET}")));
}

#[test]
fn a_fieldspec_for_the_outer_kind_wins() {
    let certificate = resource("cert-manager.io/v1 Certificate", "web", json!({"spec": {"secretName": "login"}}));
    let items = [resource_set("apps", &[deployment("web", "login"), certificate]), hashed("login")];
    let specs = json!([
        {"kind": "ResourceSet", "path": "spec/resources/spec/template/spec/volumes", "action": "ignore"},
        {"kind": "ResourceSet", "path": "spec/resources/spec/secretName"},
    ]);
    assert_eq!(inner(&render(&items, json!({})), 1)["spec"]["secretName"], "login");
    let run = render(&items, json!({"nameReference": [{"kind": "Secret", "fieldSpecs": specs}]}));
    assert_eq!(names(&inner(&run, 0)), [SECRET, "login"]);
    assert_eq!(inner(&run, 1)["spec"]["secretName"], SECRET);
}

#[test]
fn the_printed_fieldspec_links_an_embedded_field() {
    let press = resource("example.com/v1 Press", "shop/daily", json!({"spec": {"existingSecret": "login"}}));
    let items = [resource_set("flux-system/apps", &[press]), hashed("shop/login")];
    let warning = secretlink(&[], dump(&items)).ok().err;
    let mut pasted = warning.lines().skip_while(|line| !line.ends_with("nameReference:"));
    let first = pasted.next().unwrap();
    let indent = first.len() - first.trim_start().len();
    let rest = pasted.map_while(|line| line.get(indent..).filter(|line| line.starts_with([' ', '-'])));
    let run = render(&items, yaml(&format!("nameReference:\n{}", rest.collect::<Vec<_>>().join("\n"))));
    assert_eq!(inner(&run, 0)["spec"]["existingSecret"], SECRET);
}

#[test]
fn an_embedded_resource_can_opt_out() {
    let workload = annotated(deployment("web", "login"), "secretlink.fn/ignore", "true");
    let run = render(&[resource_set("apps", &[workload]), hashed("login")], json!({}));
    assert_eq!(names(&inner(&run, 0)), ["login"; 2]);
}

#[test]
fn one_resources_rules_do_not_reach_the_next_in_the_list() {
    let lookalike = |kind| resource(kind, "web", json!({"spec": {"restic": {"repository": "login"}}}));
    let resources = [
        lookalike("volsync.backube/v1alpha1 ReplicationSource"),
        lookalike("example.com/v1 Press"),
        lookalike("example.com/v1 <<inputs.kind>>"),
    ];
    let run = render(&[resource_set("apps", &resources), hashed("login")], json!({}));
    let repositories = [0, 1, 2].map(|position| inner(&run, position)["spec"]["restic"]["repository"].clone());
    assert_eq!(repositories, [SECRET, "login", "login"]);
}

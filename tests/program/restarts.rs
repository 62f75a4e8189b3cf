//! What `diff` says about pods that restart or keep old values, and about encrypted content.

use serde_json::{Value, json};

use crate::support::*;

fn prometheus(kind: &str, spec: &str) -> Value {
    resource(&format!("monitoring.coreos.com/v1 {kind}"), "main", json!({"spec": yaml(spec)}))
}

#[test]
fn an_operators_workload_shows_its_image_and_restarts() {
    for kind in ["Prometheus", "PrometheusAgent", "Alertmanager", "ThanosRuler"] {
        let side = |spec| dump(&[prometheus(kind, spec)]);
        let run = diff(&side("{image: 'a:1', version: v1}"), &side("{image: 'a:2', version: v2}"), "text");
        assert!(
            ["a:1 -> a:2", "v1 -> v2", "restarts its pods"].iter().all(|part| run.out.contains(part)),
            "{}",
            run.out
        );
        for (new, restarts) in [
            ("{podMetadata: {labels: {a: b}}}", " restarts"),
            ("{containers: [{name: sidecar}]}", " restarts"),
            ("{replicas: 3, ruleSelector: {}}", ""),
            ("{image: 'a:2', paused: true}", ""),
        ] {
            assert_eq!(verdicts(&side("{}"), &side(new)), [format!("update {kind}{restarts}")], "{new}");
        }
    }
}

/// What kustomize makes of an env file that SOPS has encrypted.
fn from_encrypted_env(name: &str, ciphertext: &str, mac: &str) -> String {
    let data = json!({"A": encode(ciphertext), "sops_mac": encode(mac), format!("sops_age__{mac}"): "MQ=="});
    dump(&[resource("Secret", name, json!({"data": data}))])
}

#[test]
fn the_bookkeeping_of_an_encrypted_env_file_is_no_content() {
    let old = from_encrypted_env(SECRET, "ENC[1]", "one");
    let cases = [
        (old.clone(), from_encrypted_env(SECRET, "ENC[2]", "two"), "data.A"),
        (old.clone(), from_encrypted_env("login-8b6bkhgkkb", "ENC[2]", "two"), "data.A"),
        (old.clone(), from_encrypted_env(SECRET, "ENC[1]", "two"), ""),
        (dump(&[secret(SECRET)]), old.clone(), ""),
        (dump(&[secret("login-8b6bkhgkkb")]), old.clone(), ""),
        (String::new(), old, ""),
    ];
    for (old, new, expected) in cases {
        let run = diff(&old, &new, "json");
        let changes = run.json();
        let paths: String =
            changes[0]["fields"].as_array().into_iter().flatten().map(|one| text(&one["path"])).collect();
        assert_eq!((&*paths, run.codes()), (expected, vec!["encrypted"]), "{old}{new}");
    }
    let own = |value| dump(&[resource("Secret", "keys", json!({"stringData": {"sops_age_key": value}}))]);
    let run = diff(&own("1"), &own("2"), "text");
    assert!(run.out.contains("data.sops_age_key") && run.err.is_empty(), "{}", run.err);
}

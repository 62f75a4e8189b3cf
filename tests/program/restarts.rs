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

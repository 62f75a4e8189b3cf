# Kyverno's policies, most of whose fields describe other objects.
group: kyverno.io

nameReference:
- kind: Secret
  fieldSpecs:
  - {path: spec/rules/generate/name, when: {kind: Secret}, controllerNamespace: "", action: produces}
  - {path: spec/rules/generate/clone, when: {kind: Secret}}
- kind: ConfigMap
  fieldSpecs:
  - {path: spec/rules/generate/name, when: {kind: ConfigMap}, controllerNamespace: "", action: produces}
  - {path: spec/rules/generate/clone, when: {kind: ConfigMap}}
  - {path: spec/rules/context/configMap}
- fieldSpecs:
  - {path: [spec/rules/match|exclude|validate|mutate, spec/rules/generate/data], action: ignore}

clusterScoped:
- {kind: ClusterPolicy}

fixedNames:
- kind: ConfigMap
  name: [kyverno, kyverno-metrics]
  namespace: [kyverno, null]
  note: Kyverno opens it by this name, unless INIT_CONFIG or METRICS_CONFIG gives another.

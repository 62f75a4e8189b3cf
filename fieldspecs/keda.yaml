# KEDA.
group: keda.sh

nameReference:
- shape: podSpec
  fieldSpecs: [{kind: ScaledJob, path: spec/jobTargetRef/template/spec}]
- shape: secretKeySelector
  fieldSpecs:
  - kind: &authentications [TriggerAuthentication, ClusterTriggerAuthentication]
    path: [spec/secretTargetRef, spec/**/valueFrom/secretKeyRef]
- shape: configMapKeySelector
  fieldSpecs: [{kind: *authentications, path: spec/configMapTargetRef}]

# Names in outside stores, and of environment variables.
- fieldSpecs:
  - {kind: *authentications, path: spec/*/secrets, action: ignore}
  - {kind: [ScaledObject, ScaledJob], path: spec/triggers, action: ignore}

scopes:
- {kind: ClusterTriggerAuthentication, controllerNamespace: keda}

clusterScoped:
- {kind: ClusterTriggerAuthentication}

podTemplates:
- {kind: ScaledJob, path: spec/jobTargetRef/template}

fixedNames:
- {kind: Secret, name: kedaorg-certs, note: "KEDA opens it by this name, unless --cert-secret-name gives another."}

# Argo Rollouts.
group: argoproj.io

nameReference:
- shape: podSpec
  fieldSpecs:
  - {kind: Rollout, path: spec/template/spec}
  - {kind: Experiment, path: spec/templates/template/spec}
  - kind: &analyses [AnalysisTemplate, ClusterAnalysisTemplate, AnalysisRun]
    path: spec/metrics/provider/job/spec/template/spec
- shape: secretKeySelector
  fieldSpecs:
  - {kind: *analyses, path: spec/args/valueFrom/secretKeyRef}
  - {kind: Experiment, path: spec/analyses/args/valueFrom/secretKeyRef}
- kind: Secret
  fieldSpecs:
  - {kind: *analyses, path: spec/metrics/provider/datadog/secretRef/name, when: {namespaced: true}}
  - kind: *analyses
    path: spec/metrics/provider/datadog/secretRef/name
    when: {namespaced: [false, null]}
    controllerNamespace: argo-rollouts
  - {kind: *analyses, path: spec/metrics/provider/influxdb|newRelic/profile, controllerNamespace: argo-rollouts}
  # Values, not names.
  - kind: *analyses
    path: [spec/metrics/provider/*/authentication/oauth2/clientSecret, spec/metrics/provider/web/jsonBody]
    action: ignore

clusterScoped:
- {kind: ClusterAnalysisTemplate}

podTemplates:
- {kind: Rollout, path: spec/template, restarts: true}

fixedNames:
- kind: ConfigMap
  name: [argo-rollouts-config, argo-rollouts-notification-configmap]
  note: &opens Argo Rollouts opens it by this name.
- {kind: Secret, name: [argo-rollouts-notification-secret, wavefront-api-tokens], note: *opens}
- kind: Secret
  name: [datadog, influxdb, newrelic]
  namespace: argo-rollouts
  note: Argo Rollouts opens it by this name, unless each metric names it in secretRef or profile.

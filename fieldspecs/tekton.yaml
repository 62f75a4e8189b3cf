# Tekton Pipelines and Triggers.
shapes:
  # Runs embed pipelines and pipelines embed tasks, so every path starts at any depth.
  tektonSpec:
  - shape: container
    fieldSpecs: [{path: "**/steps|sidecars|stepTemplate|podTemplate|taskPodTemplate"}]
  # A workspace binding spells its sources as a volume does.
  - shape: volume
    fieldSpecs: [{path: "**/volumes|workspaces"}]
  - kind: Secret
    fieldSpecs:
    - {path: "**/podTemplate|taskPodTemplate/imagePullSecrets/name"}
    - {path: "**/resourceSpec/secrets/secretName", keyField: secretKey}
    # Parameters of the git, http and bundle resolvers.
    - path: "**/taskRef|pipelineRef|ref/params/value"
      when: {name: [token, gitToken, http-password-secret, secret]}

nameReference:
- shape: tektonSpec
  fieldSpecs:
  - {group: tekton.dev, kind: [Task, ClusterTask, TaskRun, Pipeline, PipelineRun, CustomRun], path: spec}
  - {group: triggers.tekton.dev, kind: [TriggerTemplate, Trigger, EventListener], path: spec/**/resourcetemplates/spec}
- shape: container
  fieldSpecs: [{group: tekton.dev, kind: StepAction, path: spec}]
- shape: podSpec
  fieldSpecs: [{group: triggers.tekton.dev, kind: EventListener, path: spec/resources/*Resource/spec/template/spec}]
- kind: Secret
  fieldSpecs:
  - {group: tekton.dev, kind: VerificationPolicy, path: spec/authorities/key/secretRef/name, namespaceField: namespace}
  - group: triggers.tekton.dev
    kind: [Trigger, EventListener]
    path: [spec/**/interceptors/params/value/secretName, spec/**/interceptors/*/secretRef/secretName]
    keyField: secretKey

embeds:
- group: triggers.tekton.dev
  kind: [TriggerTemplate, Trigger, EventListener]
  path: [spec/resourcetemplates, spec/template/spec/resourcetemplates, spec/triggers/template/spec/resourcetemplates]

clusterScoped:
- {group: tekton.dev, kind: ClusterTask}

fixedNames:
# config-registry-cert is only mounted.
- kind: ConfigMap
  name:
  - config-defaults
  - config-events
  - config-leader-election-*
  - config-logging
  - config-observability
  - config-spire
  - config-tracing
  - config-wait-exponential-backoff
  - feature-flags
  namespace: [tekton-pipelines, tekton-pipelines-resolvers, openshift-pipelines]
  note: &watches Tekton watches its settings by name.
- kind: ConfigMap
  name:
  - config-defaults-triggers
  - feature-flags-triggers
  - resolvers-feature-flags
  - bundleresolver-config
  - cluster-resolver-config
  - git-resolver-config
  - http-resolver-config
  - hubresolver-config
  note: *watches

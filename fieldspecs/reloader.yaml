# Stakater Reloader annotations. They hold comma-separated names or patterns, which need not match anything.
shapes:
  reloaderAnnotations:
  - kind: Secret
    fieldSpecs:
    - path: [secret.reloader.stakater.com\/reload, secrets.exclude.reloader.stakater.com\/reload]
      format: word
      optional: true
  - kind: ConfigMap
    fieldSpecs:
    - path: [configmap.reloader.stakater.com\/reload, configmaps.exclude.reloader.stakater.com\/reload]
      format: word
      optional: true

nameReference:
- shape: reloaderAnnotations
  fieldSpecs:
  - kind: [Deployment, StatefulSet, DaemonSet, Job, Rollout, DeploymentConfig]
    path: [metadata/annotations, spec/template/metadata/annotations]
  - kind: CronJob
    path: [metadata/annotations, spec/jobTemplate/spec/template/metadata/annotations]
  # Helm values and custom resources hand annotations on to a workload under keys of their own choosing.
  - {path: "**"}
- fieldSpecs: [{path: status, action: ignore}]

# The pod spec, stated once, and the built-in kinds that embed it.
shapes:
  secretKeySelector:
  - kind: Secret
    fieldSpecs: [{path: name, keyField: key, kustomize: true}]
  configMapKeySelector:
  - kind: ConfigMap
    fieldSpecs: [{path: name, keyField: key, kustomize: true}]
  typedReference:
  - kind: Secret
    fieldSpecs: [{path: name, when: {kind: Secret, apiGroup: ["", null], group: ["", core, null]}}]
  - kind: ConfigMap
    fieldSpecs: [{path: name, when: {kind: ConfigMap, apiGroup: ["", null], group: ["", core, null]}}]
  # The Secrets and ConfigMaps among embedded resources, which the controller of the outer one writes.
  embeddedObjects:
  - kind: Secret
    fieldSpecs: [{path: metadata/name, when: {../apiVersion: v1, ../kind: Secret}, action: produces}]
  - kind: ConfigMap
    fieldSpecs: [{path: metadata/name, when: {../apiVersion: v1, ../kind: ConfigMap}, action: produces}]

  container:
  - shape: secretKeySelector
    fieldSpecs: [{path: env/valueFrom/secretKeyRef, kustomize: true}]
  - shape: configMapKeySelector
    fieldSpecs: [{path: env/valueFrom/configMapKeyRef, kustomize: true}]
  - kind: Secret
    fieldSpecs: [{path: envFrom/secretRef/name, kustomize: true}]
  - kind: ConfigMap
    fieldSpecs: [{path: envFrom/configMapRef/name, kustomize: true}]

  volume:
  - kind: Secret
    fieldSpecs:
    - path: [secret/secretName, projected/sources/secret/name]
      keyField: items/key
      kustomize: true
    - path:
      - azureFile/secretName
      - csi/nodePublishSecretRef/name
      - cephfs|cinder|flexVolume|iscsi|rbd|scaleIO|storageos/secretRef/name
  - kind: ConfigMap
    fieldSpecs:
    - path: [configMap/name, projected/sources/configMap/name]
      keyField: items/key
      kustomize: true

  podSpec:
  - shape: container
    fieldSpecs:
    - {path: containers|initContainers, kustomize: true}
    - {path: ephemeralContainers}
  - shape: volume
    fieldSpecs: [{path: volumes, kustomize: true}]
  - kind: Secret
    fieldSpecs: [{path: imagePullSecrets/name, kustomize: true}]

# As in kustomize's own table, workloads match by kind in any group.
nameReference:
- shape: podSpec
  fieldSpecs:
  - {kind: [Deployment, StatefulSet, DaemonSet, ReplicaSet], path: spec/template/spec, kustomize: true}
  - {kind: CronJob, path: spec/jobTemplate/spec/template/spec, kustomize: true}
  - {kind: PodTemplate, path: template/spec, kustomize: true}
  - {kind: ReplicationController, path: spec/template/spec}
  - {kind: Job, path: spec/template/spec, kustomize: true, immutable: true}
  - {kind: Pod, path: spec, kustomize: true, immutable: true}

podTemplates:
- {group: apps, kind: [Deployment, StatefulSet, DaemonSet], path: spec/template, restarts: true}
- {group: apps, kind: ReplicaSet, path: spec/template}
- {group: batch, kind: CronJob, path: spec/jobTemplate/spec/template}
- {group: core, kind: ReplicationController, path: spec/template}
- {group: core, kind: PodTemplate, path: template}

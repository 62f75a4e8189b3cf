# writes: Secret flux-system/flux-system
# lacks: Secret flux-system
apiVersion: source.toolkit.fluxcd.io/v1
kind: GitRepository
metadata: {name: shop}
spec:
  url: https://git.example.com/shop
  secretRef:
    name: subject # Secret
  proxySecretRef:
    name: subject # Secret
---
apiVersion: image.toolkit.fluxcd.io/v1
kind: ImageUpdateAutomation
metadata: {name: shop}
spec:
  sourceRef:
    kind: GitRepository
    name: subject # stays
  git:
    commit:
      signingKey:
        secretRef:
          name: subject # Secret
---
apiVersion: kustomize.toolkit.fluxcd.io/v1
kind: Kustomization
metadata: {name: shop}
spec:
  postBuild:
    substituteFrom:
    - kind: ConfigMap
      name: subject # ConfigMap
  healthChecks:
  - apiVersion: v1
    kind: Secret
    name: subject # stays
  patches:
  - patch: "[]"
    target:
      kind: ConfigMap
      name: subject # stays
---
apiVersion: helm.toolkit.fluxcd.io/v2
kind: HelmRelease
metadata: {name: shop}
spec:
  valuesFrom:
  - kind: Secret
    name: subject # Secret
  values:
    envFrom:
    - configMapRef:
        name: subject # ConfigMap, by shape
---
apiVersion: helm.toolkit.fluxcd.io/v2
kind: HelmRelease
metadata: {name: edge}
spec:
  kubeConfig:
    secretRef:
      name: subject # Secret
  values:
    envFrom:
    - secretRef:
        name: subject # stays
---
apiVersion: infra.contrib.fluxcd.io/v1alpha2
kind: Terraform
metadata: {name: network}
spec:
  varsFrom:
  - kind: Secret
    name: subject # Secret
  writeOutputsToSecret:
    name: subject # stays, produced-name
---
apiVersion: helm.toolkit.fluxcd.io/v2
kind: HelmRelease
metadata: {name: signed}
spec:
  chart:
    spec:
      sourceRef: {kind: HelmRepository, name: charts, namespace: other}
      verify:
        secretRef:
          name: remote # Secret
  values:
    extraDeploy:
    - apiVersion: cert-manager.io/v1
      kind: Certificate
      spec:
        keystores:
          jks:
            passwordSecretRef:
              name: subject # Secret
---
# writes: Secret shop/copy
# writes: ConfigMap settings
apiVersion: fluxcd.controlplane.io/v1
kind: ResourceSet
metadata: {name: shop}
spec:
  steps:
  - name: first
    resources:
    - apiVersion: v1
      kind: Secret
      metadata:
        name: copy
        namespace: shop
        annotations:
          fluxcd.controlplane.io/copyFrom: other/remote # Secret
    - apiVersion: v1
      kind: ConfigMap
      metadata:
        name: settings
        annotations:
          fluxcd.controlplane.io/copyFrom: other/remote # ConfigMap
    - apiVersion: volsync.backube/v1alpha1
      kind: ReplicationSource
      spec:
        restic:
          repository: subject # Secret

apiVersion: aws.upbound.io/v1beta1
kind: ProviderConfig
metadata: {name: default}
spec:
  credentials:
    source: Secret
    secretRef:
      name: subject # Secret
---
apiVersion: rds.aws.m.upbound.io/v1beta1
kind: Instance
metadata: {name: given}
spec:
  forProvider:
    passwordSecretRef:
      name: subject # Secret
  writeConnectionSecretToRef:
    name: subject # stays, produced-name
---
apiVersion: rds.aws.m.upbound.io/v1beta1
kind: Instance
metadata: {name: generated}
spec:
  forProvider:
    autoGeneratePassword: true
    passwordSecretRef:
      name: subject # stays, produced-name
---
apiVersion: secretmanager.gcp.upbound.io/v1beta1
kind: SecretVersion
metadata: {name: first}
spec:
  forProvider:
    secretRef:
      name: subject # stays
    secretDataSecretRef:
      name: subject # Secret
---
apiVersion: helm.crossplane.io/v1beta1
kind: Release
metadata: {name: shop}
spec:
  forProvider:
    valuesFrom:
    - configMapKeyRef:
        name: subject # ConfigMap
  connectionDetails:
  - apiVersion: v1
    kind: Secret
    name: subject # stays
  - apiVersion: v1
    kind: Secret
    name: subject # Secret, by shape
    skipPartOfReleaseCheck: true
---
apiVersion: developerconnect.gcp.upbound.io/v1beta1
kind: ConnectAccountConnector
metadata: {name: git}
spec:
  forProvider:
    customOauthConfig:
      clientSecretRef:
        name: subject # stays
---
apiVersion: pkg.crossplane.io/v1
kind: Provider
metadata: {name: private}
spec:
  packagePullSecrets:
  - name: subject # Secret
---
apiVersion: apiextensions.crossplane.io/v1
kind: Composition
metadata: {name: database}
spec:
  pipeline:
  - step: lookup
    credentials:
    - name: subject # stays
      source: Secret
      secretRef:
        name: subject # Secret

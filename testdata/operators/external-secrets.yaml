apiVersion: external-secrets.io/v1
kind: SecretStore
metadata: {name: vault}
spec:
  provider:
    vault:
      caProvider:
        type: ConfigMap
        name: subject # ConfigMap
      auth:
        kubernetes:
          secretRef:
            name: subject # Secret
          serviceAccountRef:
            name: subject # stays
---
apiVersion: external-secrets.io/v1
kind: ClusterSecretStore
metadata: {name: doppler}
spec:
  provider:
    doppler:
      auth:
        secretRef:
          dopplerToken:
            name: subject # Secret
---
apiVersion: external-secrets.io/v1
kind: ExternalSecret
metadata: {name: shop}
spec:
  secretStoreRef:
    name: subject # stays
  target:
    name: subject # stays, produced-name
    template:
      templateFrom:
      - configMap:
          name: subject # ConfigMap
  data:
  - secretKey: subject # stays
    remoteRef:
      key: subject # stays
---
apiVersion: external-secrets.io/v1alpha1
kind: PushSecret
metadata: {name: shop}
spec:
  selector:
    secret:
      name: subject # Secret
  data:
  - match:
      remoteRef:
        remoteKey: subject # stays
---
apiVersion: generators.external-secrets.io/v1alpha1
kind: MFA
metadata: {name: code}
spec:
  secret:
    name: subject # Secret
---
# writes: Secret shop
apiVersion: external-secrets.io/v1
kind: ExternalSecret
metadata: {name: shop}
spec:
  dataFrom:
  - extract: {key: shop}
---
# lacks: Secret shared shop
# fixed: Secret shared
apiVersion: external-secrets.io/v1
kind: ExternalSecret
metadata: {name: shop}
spec:
  target: {name: shared, creationPolicy: Merge}
---
# writes: Secret shop other/shop
apiVersion: external-secrets.io/v1
kind: ClusterExternalSecret
metadata: {name: shop}

# writes: Secret shop/one shop/two
# writes: ConfigMap shop/settings
# lacks: Secret one
apiVersion: secrets.infisical.com/v1alpha1
kind: InfisicalSecret
metadata: {name: shop}
spec:
  authentication:
    universalAuth:
      credentialsRef:
        secretName: remote # Secret
        secretNamespace: other
      secretsScope:
        secretName: subject # stays
  tls:
    caRef:
      secretName: subject # Secret
  managedSecretReference: {secretName: one, secretNamespace: shop}
  managedKubeSecretReferences:
  - {secretName: two, secretNamespace: shop}
  managedKubeConfigMapReferences:
  - {configMapName: settings, configMapNamespace: shop}
---
apiVersion: secrets.infisical.com/v1beta1
kind: InfisicalStaticSecret
metadata: {name: shop}
spec:
  targets:
  - kind: Secret
    name: subject # stays, produced-name
  - kind: ConfigMap
    namespace: other
    name: remote # stays, produced-name
---
apiVersion: secrets.infisical.com/v1beta1
kind: InfisicalAuth
metadata: {name: shop}
spec:
  universal:
    clientIdRef:
      name: subject # Secret

# The Infisical operator.
group: secrets.infisical.com

nameReference:
- kind: Secret
  fieldSpecs:
  - path: spec/managedSecretReference|managedKubeSecretReferences/secretName
    namespaceField: secretNamespace
    action: produces
  - &target
    kind: InfisicalStaticSecret
    path: spec/targets/name
    when: {kind: Secret}
    namespaceField: namespace
    action: produces
  - path:
    - spec/authentication/*/credentialsRef|*SecretReference/secretName
    - spec/tokenSecretReference/secretName
    - spec/push/secret/secretName
    namespaceField: secretNamespace
  - {path: spec/tls/caRef/secretName, namespaceField: secretNamespace, keyField: key}
  - kind: [InfisicalAuth, InfisicalConnection]
    path: [spec/*/*IdRef|clientSecretRef|usernameRef|passwordRef/name, spec/tls/caCertificate/name]
    namespaceField: namespace
    keyField: key
  # Names in the outside store.
  - {path: [spec/authentication/*/secretsScope, spec/dynamicSecret], action: ignore}
- kind: ConfigMap
  fieldSpecs:
  - {path: spec/managedKubeConfigMapReferences/configMapName, namespaceField: configMapNamespace, action: produces}
  - {<<: *target, when: {kind: ConfigMap}}

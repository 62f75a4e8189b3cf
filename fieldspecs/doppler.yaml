# The Doppler operator.
group: secrets.doppler.com

nameReference:
- kind: Secret
  fieldSpecs:
  - {kind: DopplerSecret, path: spec/managedSecret/name, namespaceField: namespace, action: produces}
  - {kind: DopplerSecret, path: spec/tokenSecret/name, namespaceField: namespace}
  # Names in the outside store.
  - {kind: DopplerSecret, path: spec/secrets, action: ignore}

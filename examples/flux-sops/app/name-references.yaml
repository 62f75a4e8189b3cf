nameReference:
- kind: Secret
  fieldSpecs:
  - group: apps
    kind: Deployment
    path: spec/template/spec/volumes/azureFile/secretName

# The SOPS secrets operator.
group: isindir.github.com

nameReference:
- kind: Secret
  fieldSpecs:
  - {kind: SopsSecret, path: spec/secretTemplates/name, action: produces}
  - {kind: SopsSecret, path: spec/secretTemplates/data|stringData, action: ignore}

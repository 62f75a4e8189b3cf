apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
- deployment.yaml
- secret.enc.yaml
patches:
# This annotation is internal to kustomize. It asks for the suffix that a generated Secret gets.
- target: {kind: Secret, name: secret-credentials}
  patch: |
    apiVersion: v1
    kind: Secret
    metadata:
      name: secret-credentials
      annotations:
        internal.config.kubernetes.io/needsHashSuffix: enabled
configurations:
- name-references.yaml

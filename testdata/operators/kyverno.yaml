# fixed: ConfigMap kyverno/kyverno kyverno-metrics
apiVersion: kyverno.io/v1
kind: ClusterPolicy
metadata:
  name: share-login
spec:
  rules:
  - name: copy
    context:
    - name: settings
      configMap:
        name: subject # ConfigMap
    generate:
      kind: Secret
      name: subject # stays, produced-name
      clone:
        name: subject # Secret
  - name: require
    validate:
      pattern:
        spec:
          imagePullSecrets:
          - name: subject # stays

# fixed: ConfigMap argo-rollouts-config
# fixed: Secret argo-rollouts-notification-secret argo-rollouts/datadog
# free: Secret shop/datadog datadog
apiVersion: argoproj.io/v1alpha1
kind: Rollout
metadata: {name: shop}
spec:
  template:
    spec:
      containers:
      - name: shop
        envFrom:
        - configMapRef:
            name: subject # ConfigMap
  strategy:
    canary:
      analysis:
        templates:
        - templateName: subject # stays
---
apiVersion: argoproj.io/v1alpha1
kind: AnalysisTemplate
metadata: {name: errors}
spec:
  args:
  - name: token
    valueFrom:
      secretKeyRef:
        name: subject # Secret
  metrics:
  - name: own
    provider:
      datadog:
        secretRef:
          name: subject # Secret
          namespaced: true
  - name: shared
    provider:
      datadog:
        secretRef:
          name: subject # Secret
  - name: apdex
    provider:
      newRelic:
        profile: subject # Secret
  - name: probe
    provider:
      web:
        authentication:
          oauth2:
            clientSecret: subject # stays

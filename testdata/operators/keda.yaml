# fixed: Secret kedaorg-certs
apiVersion: keda.sh/v1alpha1
kind: ClusterTriggerAuthentication
metadata: {name: queue}
spec:
  secretTargetRef:
  - parameter: password
    name: subject # Secret
  configMapTargetRef:
  - parameter: host
    name: subject # ConfigMap
  azureKeyVault:
    credentials:
      clientSecret:
        valueFrom:
          secretKeyRef:
            name: subject # Secret
    secrets:
    - parameter: connection
      name: subject # stays
---
apiVersion: keda.sh/v1alpha1
kind: ScaledJob
metadata: {name: worker}
spec:
  jobTargetRef:
    template:
      spec:
        imagePullSecrets:
        - name: subject # Secret
  triggers:
  - type: gcp-pubsub
    metadata:
      credentialsFromEnv: subject # stays

apiVersion: argoproj.io/v1alpha1
kind: EventSource
metadata: {name: uploads}
spec:
  minio:
    upload:
      bucket:
        key: inbox
        name: subject # stays
      accessKey:
        key: A
        name: subject # Secret
  github:
    push:
      webhookSecret:
        key: A
        name: subject # Secret
---
# writes: ConfigMap made
# lacks: ConfigMap given
# fixed: ConfigMap made given
apiVersion: argoproj.io/v1alpha1
kind: EventSource
metadata: {name: clock}
spec:
  calendar:
    nightly:
      persistence:
        configMap: {name: made, createIfNotExist: true}
    weekly:
      persistence:
        configMap: {name: given}
---
apiVersion: argoproj.io/v1alpha1
kind: Sensor
metadata: {name: uploads}
spec:
  triggers:
  - template:
      name: stored
      k8s:
        source:
          configmap:
            key: A
            name: subject # ConfigMap
  - template:
      name: inline
      argoWorkflow:
        source:
          resource:
            apiVersion: argoproj.io/v1alpha1
            kind: Workflow
            spec:
              artifactRepositoryRef:
                configMap: subject # ConfigMap
  - template:
      name: any-kind
      k8s:
        source:
          resource:
            apiVersion: networking.k8s.io/v1
            kind: Ingress
            spec:
              tls:
              - secretName: subject # Secret

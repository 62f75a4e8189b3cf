apiVersion: apps/v1
kind: Deployment
metadata:
  name: shop
  annotations:
    secret.reloader.stakater.com/reload: more,subject # Secret
    configmaps.exclude.reloader.stakater.com/reload: subject # ConfigMap
    secrets.exclude.reloader.stakater.com/reload: subject-two # stays
    secretproviderclass.reloader.stakater.com/reload: subject # stays
spec:
  template:
    metadata:
      annotations:
        configmap.reloader.stakater.com/reload: subject # ConfigMap
---
apiVersion: helm.toolkit.fluxcd.io/v2
kind: HelmRelease
metadata: {name: shop}
spec:
  values:
    controllers:
      main:
        annotations:
          secret.reloader.stakater.com/reload: subject # Secret
    podAnnotations:
      configmap.reloader.stakater.com/reload: subject # ConfigMap
status:
  annotations:
    secret.reloader.stakater.com/reload: subject # stays

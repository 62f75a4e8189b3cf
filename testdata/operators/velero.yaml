# fixed: Secret velero-repo-credentials
apiVersion: velero.io/v1
kind: BackupStorageLocation
metadata: {name: default}
spec:
  credential:
    name: subject # Secret
  objectStorage:
    bucket: subject # stays
---
apiVersion: velero.io/v1
kind: Schedule
metadata: {name: nightly}
spec:
  template:
    resourcePolicy:
      kind: configmap
      name: subject # ConfigMap
---
apiVersion: velero.io/v1
kind: Restore
metadata: {name: drill}
spec:
  hooks:
    resources:
    - postHooks:
      - init:
          initContainers:
          - envFrom:
            - secretRef:
                name: subject # stays

# writes: Secret copy
apiVersion: v1
kind: Secret
metadata:
  name: copy
  annotations:
    replicator.v1.mittwald.de/replicate-from: other/remote # Secret
---
# writes: Secret shop/shared
# fixed: Secret shared
apiVersion: v1
kind: Secret
metadata:
  name: shared
  annotations:
    replicator.v1.mittwald.de/replicate-to: shop,team-.*
---
# writes: ConfigMap copy
apiVersion: v1
kind: ConfigMap
metadata:
  name: copy
  annotations:
    replicator.v1.mittwald.de/replicate-from: other/remote # ConfigMap
---
# writes: ConfigMap shop/shared
# fixed: ConfigMap shared
apiVersion: v1
kind: ConfigMap
metadata:
  name: shared
  annotations:
    replicator.v1.mittwald.de/replicate-to: shop,team-.*
---
# lacks: Secret shop/shared
# free: Secret shared
apiVersion: v1
kind: Secret
metadata:
  name: shared
  annotations:
    replicator.v1.mittwald.de/replication-allowed: "true"

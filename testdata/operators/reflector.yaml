# writes: Secret copy
apiVersion: v1
kind: Secret
metadata:
  name: copy
  annotations:
    reflector.v1.k8s.emberstack.com/reflects: other/remote # Secret
---
# writes: Secret shop/shared
# fixed: Secret shared
apiVersion: v1
kind: Secret
metadata:
  name: shared
  annotations:
    reflector.v1.k8s.emberstack.com/reflection-allowed: "true"
    reflector.v1.k8s.emberstack.com/reflection-auto-enabled: "true"
---
# writes: ConfigMap copy
apiVersion: v1
kind: ConfigMap
metadata:
  name: copy
  annotations:
    reflector.v1.k8s.emberstack.com/reflects: other/remote # ConfigMap
---
# writes: ConfigMap shop/shared
# fixed: ConfigMap shared
apiVersion: v1
kind: ConfigMap
metadata:
  name: shared
  annotations:
    reflector.v1.k8s.emberstack.com/reflection-allowed: "true"
    reflector.v1.k8s.emberstack.com/reflection-auto-enabled: "true"
---
# lacks: Secret shop/shared
# free: Secret shared
apiVersion: v1
kind: Secret
metadata:
  name: shared
  annotations:
    reflector.v1.k8s.emberstack.com/reflection-allowed: "true"

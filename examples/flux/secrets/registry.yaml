apiVersion: v1
kind: Secret
metadata:
  name: prod-registry
  namespace: shop
type: kubernetes.io/dockerconfigjson
stringData:
  .dockerconfigjson: '{"auths": {}}'

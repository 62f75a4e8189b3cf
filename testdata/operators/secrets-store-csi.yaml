apiVersion: secrets-store.csi.x-k8s.io/v1
kind: SecretProviderClass
metadata: {name: shop}
spec:
  provider: vault
  parameters:
    secretName: subject # stays
  secretObjects:
  - secretName: subject # stays, produced-name
    type: Opaque
    data:
    - key: password
      objectName: subject # stays
---
apiVersion: v1
kind: Pod
metadata: {name: shop}
spec:
  volumes:
  - name: store
    csi:
      driver: secrets-store.csi.k8s.io
      nodePublishSecretRef:
        name: subject # Secret
      volumeAttributes:
        secretProviderClass: subject # stays

apiVersion: secrets.hashicorp.com/v1beta1
kind: VaultStaticSecret
metadata: {name: shop}
spec:
  path: subject # stays
  destination:
    create: true
    name: subject # stays, produced-name
---
# lacks: Secret given
# fixed: Secret given
apiVersion: secrets.hashicorp.com/v1beta1
kind: VaultPKISecret
metadata: {name: shop}
spec:
  destination: {name: given}
---
apiVersion: secrets.hashicorp.com/v1beta1
kind: VaultAuth
metadata: {name: shared}
spec:
  appRole:
    secretRef: remote # Secret
---
apiVersion: secrets.hashicorp.com/v1beta1
kind: VaultConnection
metadata: {name: vault}
spec:
  caCertSecretRef: subject # Secret

apiVersion: v1
kind: Secret
metadata:
  name: secret-credentials
type: Opaque
stringData:
  azurestorageaccountname: storage-account-name
  azurestorageaccountkey: storage-account-key

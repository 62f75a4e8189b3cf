apiVersion: v1
kind: Secret
metadata:
  name: secret-credentials
type: Opaque
stringData:
  azurestorageaccountname: {{ .Values.storage.accountName | quote }}
  azurestorageaccountkey: {{ .Values.storage.accountKey | quote }}

# writes: Secret subject
apiVersion: bitnami.com/v1alpha1
kind: SealedSecret
metadata:
  name: subject # stays, produced-name
spec:
  encryptedData:
    password: AgBy3i4O
  template:
    metadata:
      name: subject # stays
    data:
      secretName: subject # stays

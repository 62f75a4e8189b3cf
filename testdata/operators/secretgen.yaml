# writes: Secret shop
apiVersion: secretgen.k14s.io/v1alpha1
kind: Certificate
metadata: {name: shop}
spec:
  caRef:
    name: subject # Secret
---
# writes: Secret shop
apiVersion: secretgen.carvel.dev/v1alpha1
kind: SecretTemplate
metadata: {name: shop}
spec:
  inputResources:
  - name: subject # stays
    ref:
      apiVersion: v1
      kind: ConfigMap
      name: subject # ConfigMap
  template:
    stringData:
      clientSecret: subject # stays
---
# fixed: Secret login
apiVersion: secretgen.carvel.dev/v1alpha1
kind: SecretExport
metadata: {name: login}
spec: {toNamespace: shop}
---
# writes: Secret login
# fixed: Secret other/login
apiVersion: secretgen.carvel.dev/v1alpha1
kind: SecretImport
metadata: {name: login}
spec: {fromNamespace: other}

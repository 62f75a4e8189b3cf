# writes: Secret shop/login
apiVersion: secrets.doppler.com/v1alpha1
kind: DopplerSecret
metadata: {name: shop}
spec:
  tokenSecret:
    name: remote # Secret
    namespace: other
  managedSecret: {name: login, namespace: shop}
  secrets:
  - subject # stays

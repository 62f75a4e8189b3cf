apiVersion: isindir.github.com/v1alpha3
kind: SopsSecret
metadata: {name: shop}
spec:
  secretTemplates:
  - name: subject # stays, produced-name
    stringData:
      clientSecret: subject # stays

# writes: Secret login
apiVersion: onepassword.com/v1
kind: OnePasswordItem
metadata: {name: login}
spec:
  itemPath: vaults/shop/items/login
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: shop
  annotations:
    operator.1password.io/item-path: vaults/shop/items/login
    operator.1password.io/item-name: subject # stays, produced-name

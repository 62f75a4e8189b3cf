apiVersion: rbacmanager.reactiveops.io/v1beta1
kind: RBACDefinition
metadata: {name: robots}
rbacBindings:
- name: ci
  subjects:
  - kind: ServiceAccount
    name: subject # stays
    imagePullSecrets:
    - subject # Secret

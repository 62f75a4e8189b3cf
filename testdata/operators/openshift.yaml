# writes: ConfigMap openshift-service-ca.crt
# writes: Secret openshift-machine-api/worker-user-data
# fixed: ConfigMap cluster-monitoring-config
# fixed: Secret openshift-config/pull-secret openshift-monitoring/alertmanager-main
# free: Secret pull-secret
apiVersion: build.openshift.io/v1
kind: BuildConfig
metadata: {name: shop}
spec:
  source:
    sourceSecret:
      name: subject # Secret
    configMaps:
    - configMap:
        name: subject # ConfigMap
  triggers:
  - github:
      secretReference:
        name: subject # Secret
  - generic:
      secret: subject # stays
---
apiVersion: apps.openshift.io/v1
kind: DeploymentConfig
metadata: {name: shop}
spec:
  strategy:
    rollingParams:
      pre:
        execNewPod:
          env:
          - name: PASSWORD
            valueFrom:
              secretKeyRef:
                name: subject # Secret
---
apiVersion: route.openshift.io/v1
kind: Route
metadata: {name: shop}
spec:
  tls:
    externalCertificate:
      name: subject # Secret
---
apiVersion: v1
kind: Service
metadata:
  name: shop
  annotations:
    service.beta.openshift.io/serving-cert-secret-name: subject # stays, produced-name
---
apiVersion: config.openshift.io/v1
kind: OAuth
metadata: {name: cluster}
spec:
  identityProviders:
  - name: directory
    ldap:
      bindPassword:
        name: subject # Secret
      ca:
        name: subject # ConfigMap
---
apiVersion: cloudcredential.openshift.io/v1
kind: CredentialsRequest
metadata: {name: storage}
spec:
  secretRef:
    name: subject # stays, produced-name
---
apiVersion: template.openshift.io/v1
kind: Template
metadata: {name: shop}
objects:
- apiVersion: v1
  kind: Pod
  spec:
    imagePullSecrets:
    - name: subject # stays
---
# writes: ConfigMap roots
apiVersion: v1
kind: ConfigMap
metadata:
  name: roots
  labels:
    config.openshift.io/inject-trusted-cabundle: "true"

# writes: Secret main-admin-credentials
apiVersion: grafana.integreatly.org/v1beta1
kind: Grafana
metadata: {name: main}
spec:
  deployment:
    spec:
      template:
        spec:
          imagePullSecrets:
          - name: subject # Secret
  ingress:
    metadata:
      annotations:
        cert-manager.io/cluster-issuer: acme
    spec:
      tls:
      - hosts: [grafana.example.com]
        secretName: subject # stays, produced-name
      - secretName: subject # Secret
---
apiVersion: grafana.integreatly.org/v1beta1
kind: Grafana
metadata: {name: cloud}
spec:
  external:
    url: https://grafana.example.com
    apiKey:
      name: subject # Secret
---
apiVersion: grafana.integreatly.org/v1beta1
kind: GrafanaDashboard
metadata: {name: shop}
spec:
  configMapRef:
    name: subject # ConfigMap
---
apiVersion: grafana.integreatly.org/v1beta1
kind: GrafanaDatasource
metadata: {name: metrics}
spec:
  valuesFrom:
  - targetPath: secureJsonData.password
    valueFrom:
      secretKeyRef:
        name: subject # Secret
  datasource:
    secureJsonData:
      clientSecret: subject # stays
---
apiVersion: grafana.integreatly.org/v1beta1
kind: GrafanaServiceAccount
metadata: {name: ci}
spec:
  tokens:
  - name: ci
    secretName: subject # stays, produced-name

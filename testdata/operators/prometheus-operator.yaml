apiVersion: monitoring.coreos.com/v1
kind: Prometheus
metadata: {name: main}
spec:
  secrets:
  - subject # Secret, rename-side-effect
  configMaps:
  - subject # ConfigMap, rename-side-effect
  additionalScrapeConfigs:
    name: subject # Secret
  volumes:
  - name: subject # stays
    configMap:
      name: subject # ConfigMap
---
# fixed: Secret default/alertmanager-main
# free: Secret default/main other/alertmanager-main
apiVersion: monitoring.coreos.com/v1
kind: Alertmanager
metadata: {name: main, namespace: default}
spec:
  secrets:
  - subject # Secret, rename-side-effect
  configMaps:
  - subject # ConfigMap, rename-side-effect
---
# free: Secret alertmanager-main
apiVersion: monitoring.coreos.com/v1
kind: Alertmanager
metadata: {name: main}
spec:
  configSecret: subject # Secret
  alertmanagerConfiguration:
    name: subject # stays
---
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata: {name: shop}
spec:
  endpoints:
  - basicAuth:
      password:
        name: subject # Secret
    tlsConfig:
      ca:
        configMap:
          name: subject # ConfigMap
    proxyConnectHeader:
      Proxy-Authorization:
      - name: subject # Secret
---
apiVersion: monitoring.coreos.com/v1alpha1
kind: AlertmanagerConfig
metadata: {name: shop}
spec:
  receivers:
  - name: subject # stays
    pagerdutyConfigs:
    - routingKey:
        name: subject # Secret

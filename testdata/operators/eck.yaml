# writes: Secret logs-es-elastic-user logs-es-http-certs-public
apiVersion: elasticsearch.k8s.elastic.co/v1
kind: Elasticsearch
metadata: {name: logs}
spec:
  secureSettings:
  - secretName: subject # Secret
  http:
    tls:
      certificate:
        secretName: subject # Secret
  transport:
    tls:
      certificateAuthorities:
        configMapName: subject # ConfigMap
  monitoring:
    metrics:
      elasticsearchRefs:
      - secretName: subject # Secret
  nodeSets:
  - name: default
    podTemplate:
      spec:
        volumes:
        - name: synonyms
          configMap:
            name: subject # ConfigMap
---
apiVersion: beat.k8s.elastic.co/v1beta1
kind: Beat
metadata: {name: filebeat}
spec:
  elasticsearchRef:
    name: subject # stays
  configRef:
    secretName: subject # Secret
---
# writes: Secret logs-kb-http-certs-public
apiVersion: kibana.k8s.elastic.co/v1
kind: Kibana
metadata: {name: logs}
spec:
  config:
    client_secret: subject # stays

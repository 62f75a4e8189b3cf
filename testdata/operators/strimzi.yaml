# writes: Secret events-cluster-ca-cert events-clients-ca
# lacks: Secret events-kafka-jmx
# free: Secret events-cluster-ca
apiVersion: kafka.strimzi.io/v1
kind: Kafka
metadata: {name: events}
spec:
  kafka:
    listeners:
    - name: tls
      configuration:
        brokerCertChainAndKey:
          secretName: subject # Secret
    metricsConfig:
      valueFrom:
        configMapKeyRef:
          name: subject # ConfigMap
    template:
      pod:
        volumes:
        - name: login
          secret:
            secretName: subject # Secret
  entityOperator:
    userOperator:
      secretPrefix: subject # stays
---
# writes: Secret connect-kafka-connect-jmx
apiVersion: kafka.strimzi.io/v1
kind: KafkaConnect
metadata: {name: connect}
spec:
  jmxOptions:
    authentication: {type: password}
  tls:
    trustedCertificates:
    - secretName: subject # Secret
  authentication:
    type: scram-sha-512
    username: subject # stays
    passwordSecret:
      secretName: subject # Secret
---
apiVersion: kafka.strimzi.io/v1
kind: KafkaConnector
metadata: {name: orders}
spec:
  alterOffsets:
    fromConfigMap:
      name: subject # ConfigMap
  listOffsets:
    toConfigMap:
      name: subject # stays, produced-name
---
apiVersion: kafka.strimzi.io/v1
kind: KafkaUser
metadata:
  name: subject # stays, produced-name
spec:
  authentication: {type: tls}
---
# writes: Secret events-kafka-jmx
# lacks: Secret events-cluster-ca events-clients-ca
# fixed: Secret events-cluster-ca-cert events-clients-ca
apiVersion: kafka.strimzi.io/v1
kind: Kafka
metadata: {name: events}
spec:
  clusterCa: {generateCertificateAuthority: false}
  clientsCa: {generateCertificateAuthority: false}
  kafka:
    jmxOptions:
      authentication: {type: password}

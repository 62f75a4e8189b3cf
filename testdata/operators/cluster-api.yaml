apiVersion: controlplane.cluster.x-k8s.io/v1beta2
kind: KubeadmControlPlane
metadata: {name: edge}
spec:
  kubeadmConfigSpec:
    files:
    - path: /etc/kubernetes/cloud.conf
      contentFrom:
        secret:
          name: subject # Secret
    clusterConfiguration:
      apiServer:
        extraEnvs:
        - name: TOKEN
          valueFrom:
            secretKeyRef:
              name: subject # stays
---
apiVersion: cluster.x-k8s.io/v1beta2
kind: MachineDeployment
metadata: {name: workers}
spec:
  clusterName: subject # stays
  template:
    spec:
      bootstrap:
        dataSecretName: subject # Secret
---
apiVersion: addons.cluster.x-k8s.io/v1beta2
kind: ClusterResourceSet
metadata: {name: network}
spec:
  resources:
  - kind: ConfigMap
    name: subject # ConfigMap
---
apiVersion: infrastructure.cluster.x-k8s.io/v1beta1
kind: OpenStackCluster
metadata: {name: edge}
spec:
  identityRef:
    name: subject # Secret
---
apiVersion: infrastructure.cluster.x-k8s.io/v1beta1
kind: VSphereCluster
metadata: {name: edge}
spec:
  identityRef:
    kind: VSphereClusterIdentity
    name: subject # stays
---
apiVersion: infrastructure.cluster.x-k8s.io/v1beta2
kind: AWSClusterStaticIdentity
metadata: {name: account}
spec:
  secretRef: subject # Secret
---
# writes: Secret edge-kubeconfig edge-ca edge-etcd edge-proxy edge-sa
# fixed: Secret edge-ca edge-apiserver-etcd-client
# free: Secret edge other/edge-ca
apiVersion: cluster.x-k8s.io/v1beta2
kind: Cluster
metadata: {name: edge}

# fixed: ConfigMap tekton-pipelines/feature-flags tekton-pipelines/config-leader-election-webhook git-resolver-config
# free: ConfigMap feature-flags tekton-pipelines/config-registry-cert
apiVersion: tekton.dev/v1
kind: PipelineRun
metadata: {name: build}
spec:
  workspaces:
  - name: subject # stays
    secret:
      secretName: subject # Secret
  taskRunTemplate:
    podTemplate:
      imagePullSecrets:
      - name: subject # Secret
  pipelineSpec:
    tasks:
    - name: clone
      taskRef:
        resolver: git
        params:
        - name: gitToken
          value: subject # Secret
        - name: revision
          value: subject # stays
      params:
      - name: token
        value: subject # stays
    - name: test
      taskSpec:
        steps:
        - envFrom:
          - configMapRef:
              name: subject # ConfigMap
---
apiVersion: triggers.tekton.dev/v1beta1
kind: EventListener
metadata: {name: push}
spec:
  triggers:
  - interceptors:
    - ref: {name: github}
      params:
      - name: secretRef
        value:
          secretName: subject # Secret
---
apiVersion: triggers.tekton.dev/v1beta1
kind: TriggerTemplate
metadata: {name: push}
spec:
  resourcetemplates:
  - apiVersion: tekton.dev/v1
    kind: PipelineRun
    spec:
      workspaces:
      - name: settings
        configMap:
          name: subject # ConfigMap
  - apiVersion: networking.k8s.io/v1
    kind: Ingress
    spec:
      tls:
      - secretName: subject # Secret

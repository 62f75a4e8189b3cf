# fixed: ConfigMap workflow-controller-configmap artifact-repositories
# fixed: Secret argo-workflows-webhook-clients robot.service-account-token
apiVersion: argoproj.io/v1alpha1
kind: CronWorkflow
metadata: {name: report}
spec:
  workflowSpec:
    artifactRepositoryRef:
      configMap: subject # ConfigMap
    imagePullSecrets:
    - name: subject # Secret
    arguments:
      parameters:
      - name: subject # stays
        valueFrom:
          configMapKeyRef:
            name: subject # ConfigMap
    volumes:
    - name: login
      secret:
        secretName: subject # Secret
    templates:
    - name: main
      memoize:
        cache:
          configMap:
            name: subject # stays, produced-name
      script:
        envFrom:
        - secretRef:
            name: subject # Secret
      outputs:
        artifacts:
        - name: report
          s3:
            key: subject # stays
            accessKeySecret:
              name: subject # Secret
---
apiVersion: argoproj.io/v1alpha1
kind: Workflow
metadata: {name: report}
spec:
  synchronization:
    semaphores:
    - configMapKeyRef:
        name: subject # ConfigMap, rename-side-effect
    - namespace: other
      configMapKeyRef:
        name: remote # ConfigMap, rename-side-effect

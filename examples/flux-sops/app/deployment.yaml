apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
spec:
  selector:
    matchLabels:
      app: web
  template:
    metadata:
      labels:
        app: web
    spec:
      containers:
      - name: web
        image: nginx
        envFrom:
        - secretRef:
            name: secret-credentials
        volumeMounts:
        - name: share
          mountPath: /mnt/share
      volumes:
      - name: share
        azureFile:
          secretName: secret-credentials
          shareName: share

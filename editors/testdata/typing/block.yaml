apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
spec:
  replicas: 2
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
          image: nginx:${TAG}
          args:
            - --quiet
            - --fast
          env:
            - name: COUNTRY
              value: "NO"
            - name: MODE
              value: fast
---
apiVersion: v1
kind: Service
metadata:
  name: web
spec:
  type: ClusterIP
  selector:
    app: web
  ports:
    - port: 80
      targetPort: 8080
parameters:
  - name: TAG
    value: stable

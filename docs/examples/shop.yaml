# A shop's settings and its server, as a template.
apiVersion: v1
kind: ConfigMap
metadata:
  name: ${NAME}
  labels:
    country: NO # Norway, as it was meant
    release: 1.20
data:
  greeting: ${GREETING}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: ${NAME}
spec:
  replicas: ${REPLICAS}
  selector:
    matchLabels:
      app: ${NAME}
  template:
    metadata:
      labels:
        app: ${NAME}
    spec:
      containers:
        - name: shop
          image: nginx:1.29
          envFrom:
            - configMapRef:
                name: ${NAME}
parameters:
  - name: NAME
    displayname: Shop name
    description: Names every object of the shop.
    value: shop
    type: string
  - name: GREETING
    displayname: Greeting
    description: What the front page says first.
    value: Velkommen
    type: string
  - name: REPLICAS
    displayname: Copies
    description: How many servers run at once.
    value: 2
    type: integer

# The storefront, in a namespace of its own.
apiVersion: v1
kind: Namespace
metadata:
  name: ${TEAM}
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: shop
  namespace: ${TEAM}
data:
  country: ${COUNTRY}
  greeting: ${GREETING}
---
apiVersion: v1
kind: Secret
metadata:
  name: shop
  namespace: ${TEAM}
stringData:
  password: ${PASSWORD}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: shop
  namespace: ${TEAM}
spec:
  replicas: ${COPIES}
  paused: ${PAUSED}
  selector:
    matchLabels: { app: shop }
  template:
    metadata:
      labels: { app: shop }
    spec:
      containers:
        - name: shop
          image: shop:1.20
parameters:
  - name: TEAM
    displayName: Team
    description: Names the namespace. Lower-case letters and dashes.
    required: true
    pattern: "[a-z-]+"
  - name: COUNTRY
    displayName: Country
    description: Sets the currency and the tax rates.
    type: enum
    options: [SE, "NO", DK]
    value: SE
  - name: COPIES
    displayName: Copies
    description: With two or more, one can fail unnoticed.
    type: integer
    value: 2
    minimum: 1
    maximum: 9
  - name: PAUSED
    displayName: Hold back updates
    type: boolean
    value: false
  - name: PASSWORD
    displayName: Database password
    type: password
    generate: expression
    from: "[a-z0-9]{24}"
  - name: GREETING
    displayName: Greeting
    description: Shown on the front page.
    type: text
    value: Welcome!

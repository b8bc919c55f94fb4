namespace: dev
resources:
  - ../../base

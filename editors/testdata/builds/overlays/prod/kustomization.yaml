namespace: prod
resources:
  - ../../base
patches:
  - path: replicas.yaml

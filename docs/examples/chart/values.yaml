---
{
  # How many copies run.
  replicas: 2,
  image: {
    repository: "nginx",
    tag: "1.20",
  },
  # Environment variables, by name.
  env: {
    COUNTRY: "NO",
  },
  resources: {
    limits: {
      memory: "128Mi",
    },
  },
}

# The whole-object completions of the common kinds, most used first. Scalars
# are in LSP's snippet syntax. Any other kind gets its required fields.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: ${1:app}
spec:
  replicas: ${2:1}
  selector:
    matchLabels:
      app.kubernetes.io/name: ${1:app}
  template:
    metadata:
      labels:
        app.kubernetes.io/name: ${1:app}
    spec:
      containers:
        - name: ${1:app}
          image: ${3:image}
          ports:
            - containerPort: ${4:8080}
---
apiVersion: v1
kind: Service
metadata:
  name: ${1:app}
spec:
  selector:
    app.kubernetes.io/name: ${1:app}
  ports:
    - port: ${2:80}
      targetPort: ${3:8080}
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: ${1:app}
data:
  ${2:key}: ${3:value}
---
apiVersion: v1
kind: Secret
metadata:
  name: ${1:app}
type: Opaque
stringData:
  ${2:key}: ${3:value}
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: ${1:app}
spec:
  rules:
    - host: ${2:app.example.com}
      http:
        paths:
          - path: ${3:/}
            pathType: Prefix
            backend:
              service:
                name: ${1:app}
                port:
                  number: ${4:80}
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: ${1:app}
spec:
  serviceName: ${1:app}
  replicas: ${2:1}
  selector:
    matchLabels:
      app.kubernetes.io/name: ${1:app}
  template:
    metadata:
      labels:
        app.kubernetes.io/name: ${1:app}
    spec:
      containers:
        - name: ${1:app}
          image: ${3:image}
          volumeMounts:
            - name: data
              mountPath: ${4:/data}
  volumeClaimTemplates:
    - metadata:
        name: data
      spec:
        accessModes:
          - ReadWriteOnce
        resources:
          requests:
            storage: ${5:1Gi}
---
apiVersion: apps/v1
kind: DaemonSet
metadata:
  name: ${1:app}
spec:
  selector:
    matchLabels:
      app.kubernetes.io/name: ${1:app}
  template:
    metadata:
      labels:
        app.kubernetes.io/name: ${1:app}
    spec:
      containers:
        - name: ${1:app}
          image: ${2:image}
---
apiVersion: batch/v1
kind: Job
metadata:
  name: ${1:job}
spec:
  template:
    spec:
      restartPolicy: Never
      containers:
        - name: ${1:job}
          image: ${2:image}
---
apiVersion: batch/v1
kind: CronJob
metadata:
  name: ${1:job}
spec:
  schedule: ${2:0 * * * *}
  jobTemplate:
    spec:
      template:
        spec:
          restartPolicy: OnFailure
          containers:
            - name: ${1:job}
              image: ${3:image}
---
apiVersion: v1
kind: Pod
metadata:
  name: ${1:app}
spec:
  containers:
    - name: ${1:app}
      image: ${2:image}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: ${1:data}
spec:
  accessModes:
    - ${2:ReadWriteOnce}
  resources:
    requests:
      storage: ${3:1Gi}
---
apiVersion: v1
kind: Namespace
metadata:
  name: ${1:team}
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: ${1:app}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: ${1:app}
rules:
  - apiGroups:
      - ""
    resources:
      - ${2:pods}
    verbs:
      - ${3:get}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: ${1:app}
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: ${1:app}
subjects:
  - kind: ServiceAccount
    name: ${1:app}
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  name: ${1:app}
spec:
  scaleTargetRef:
    apiVersion: apps/v1
    kind: Deployment
    name: ${1:app}
  minReplicas: ${2:1}
  maxReplicas: ${3:5}
  metrics:
    - type: Resource
      resource:
        name: cpu
        target:
          type: Utilization
          averageUtilization: ${4:80}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: ${1:app}
spec:
  podSelector:
    matchLabels:
      app.kubernetes.io/name: ${1:app}
  ingress:
    - from:
        - podSelector:
            matchLabels:
              app.kubernetes.io/name: ${2:client}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: ${1:app}
spec:
  maxUnavailable: ${2:1}
  selector:
    matchLabels:
      app.kubernetes.io/name: ${1:app}

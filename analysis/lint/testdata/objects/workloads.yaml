apiVersion: apps/v1
kind: Deployment
metadata: {name: oven}
spec:
  replicas: 2
  minReadySeconds: 5
  progressDeadlineSeconds: 60
  revisionHistoryLimit: 3
  strategy: {type: RollingUpdate, rollingUpdate: {maxUnavailable: 0, maxSurge: 25%}}
  selector: {matchLabels: {app: oven}, matchExpressions: [{key: shift, operator: In, values: [late]}]}
  template:
    metadata: {labels: {app: oven, shift: late}}
    spec: {restartPolicy: Always, containers: [{name: oven, image: oven}]}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: till}
spec:
  strategy: {type: Recreate}
  selector: {matchLabels: {app: till}}
  template:
    metadata: {labels: {app: till}}
    spec: {hostNetwork: true, containers: [{name: till, image: till, ports: [{containerPort: 80, hostPort: 80}]}]}
---
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: ledger}
spec:
  replicas: 3
  serviceName: ledger
  podManagementPolicy: Parallel
  ordinals: {start: 1}
  updateStrategy: {type: RollingUpdate, rollingUpdate: {partition: 1}}
  persistentVolumeClaimRetentionPolicy: {whenDeleted: Delete, whenScaled: Retain}
  selector: {matchLabels: {app: ledger}}
  template:
    metadata: {labels: {app: ledger}}
    spec:
      hostname: ledger
      containers: [{name: ledger, image: ledger, volumeMounts: [{name: books, mountPath: /books}]}]
  volumeClaimTemplates:
    - metadata: {name: books, labels: {app: ledger}}
      spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}
---
apiVersion: apps/v1
kind: DaemonSet
metadata: {name: sweeper}
spec:
  minReadySeconds: 1
  revisionHistoryLimit: 1
  updateStrategy: {type: RollingUpdate, rollingUpdate: {maxUnavailable: 0, maxSurge: 10%}}
  selector: {matchLabels: {app: sweeper}}
  template:
    metadata: {labels: {app: sweeper}}
    spec: {containers: [{name: sweeper, image: sweeper}]}
---
apiVersion: apps/v1
kind: ReplicaSet
metadata: {name: oven}
spec:
  replicas: 1
  selector: {matchExpressions: [{key: app, operator: Exists}]}
  template:
    metadata: {labels: {app: oven}}
    spec: {containers: [{name: oven, image: oven}]}
---
apiVersion: v1
kind: ReplicationController
metadata: {name: oven}
spec:
  replicas: 1
  template:
    metadata: {labels: {app: oven}}
    spec: {containers: [{name: oven, image: oven}]}
---
apiVersion: batch/v1
kind: Job
metadata: {name: batch}
spec:
  completionMode: Indexed
  completions: 6
  parallelism: 2
  backoffLimitPerIndex: 1
  maxFailedIndexes: 2
  activeDeadlineSeconds: 600
  ttlSecondsAfterFinished: 60
  managedBy: example.com/baker
  podReplacementPolicy: Failed
  podFailurePolicy:
    rules:
      - {action: FailIndex, onExitCodes: {containerName: oven, operator: In, values: [3, 42]}}
      - {action: Ignore, onPodConditions: [{type: DisruptionTarget, status: "True"}]}
  successPolicy: {rules: [{succeededIndexes: "0,2-4", succeededCount: 2}]}
  template:
    metadata: {labels: {job-name: batch}}
    spec: {restartPolicy: Never, containers: [{name: oven, image: oven}]}
---
apiVersion: batch/v1
kind: Job
metadata: {name: manual}
spec:
  manualSelector: true
  backoffLimit: 2
  selector: {matchLabels: {app: oven}}
  template:
    metadata: {labels: {app: oven}}
    spec: {restartPolicy: OnFailure, containers: [{name: oven, image: oven}]}
---
apiVersion: batch/v1
kind: CronJob
metadata: {name: morning}
spec:
  schedule: "30 4 * * mon-fri"
  timeZone: Europe/Paris
  concurrencyPolicy: Forbid
  startingDeadlineSeconds: 60
  successfulJobsHistoryLimit: 1
  failedJobsHistoryLimit: 1
  jobTemplate:
    metadata: {labels: {app: oven}}
    spec:
      completionMode: Indexed
      completions: 2
      manualSelector: false
      template:
        spec: {restartPolicy: OnFailure, containers: [{name: oven, image: oven}]}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {name: oven}
spec: {minAvailable: 50%, unhealthyPodEvictionPolicy: AlwaysAllow, selector: {matchLabels: {app: oven}}}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {name: till}
spec: {maxUnavailable: 1}
---
apiVersion: autoscaling/v1
kind: HorizontalPodAutoscaler
metadata: {name: till}
spec:
  scaleTargetRef: {apiVersion: v1, kind: ReplicationController, name: till}
  minReplicas: 2
  maxReplicas: 3
  targetCPUUtilizationPercentage: 70
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata: {name: oven}
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: oven}
  minReplicas: 1
  maxReplicas: 5
  metrics:
    - {type: Resource, resource: {name: cpu, target: {type: Utilization, averageUtilization: 60}}}
    - {type: ContainerResource, containerResource: {name: memory, container: oven, target: {type: AverageValue, averageValue: 1Gi}}}
    - {type: Pods, pods: {metric: {name: loaves}, target: {type: AverageValue, averageValue: 10}}}
    - type: Object
      object:
        describedObject: {apiVersion: v1, kind: Service, name: till}
        metric: {name: queue, selector: {matchLabels: {door: front}}}
        target: {type: Value, value: 5}
    - {type: External, external: {metric: {name: orders}, target: {type: Value, value: 30}}}
  behavior:
    scaleUp: {stabilizationWindowSeconds: 0, selectPolicy: Max, policies: [{type: Pods, value: 2, periodSeconds: 30}]}

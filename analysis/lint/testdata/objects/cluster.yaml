apiVersion: v1
kind: Namespace
metadata: {name: bakery, namespace: unused}
spec: {finalizers: [kubernetes]}
---
apiVersion: v1
kind: ServiceAccount
metadata: {name: baker}
secrets: [{name: baker}]
---
apiVersion: v1
kind: Node
metadata: {name: ground}
spec:
  podCIDRs: [10.1.0.0/24]
  taints: [{key: example.com/hot, value: very, effect: NoSchedule}]
---
apiVersion: v1
kind: ResourceQuota
metadata: {name: shop, namespace: kube-public}
spec:
  hard: {pods: 10, requests.cpu: "4", count/jobs.batch: 5}
  scopes: [NotTerminating]
  scopeSelector: {matchExpressions: [{scopeName: PriorityClass, operator: In, values: [rush]}, {scopeName: NotBestEffort, operator: Exists}]}
---
apiVersion: v1
kind: LimitRange
metadata: {name: shop, namespace: kube-public}
spec:
  limits:
    - {type: Container, min: {cpu: 1}, defaultRequest: {cpu: 2}, default: {cpu: 3}, max: {cpu: 4}, maxLimitRequestRatio: {cpu: 2}}
    - {type: Pod, max: {memory: 2Gi}}
    - {type: PersistentVolumeClaim, min: {storage: 1Gi}}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: {name: "shop:baker"}
rules: [{apiGroups: [""], resources: [pods], resourceNames: [oven], verbs: [get]}]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {name: inspector}
rules: [{nonResourceURLs: [/healthz], verbs: [get]}]
aggregationRule: {clusterRoleSelectors: [{matchLabels: {example.com/inspects: "true"}}]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: bakers}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: "shop:baker"}
subjects:
  - {kind: ServiceAccount, name: baker}
  - {apiGroup: rbac.authorization.k8s.io, kind: Group, name: Bakers}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {name: inspectors}
roleRef: {kind: ClusterRole, name: inspector}
subjects: [{kind: ServiceAccount, name: baker, namespace: shop}, {kind: User, name: Inspector}]
---
apiVersion: scheduling.k8s.io/v1
kind: PriorityClass
metadata: {name: rush}
value: 1000
preemptionPolicy: Never
---
apiVersion: node.k8s.io/v1
kind: RuntimeClass
metadata: {name: boxed}
handler: boxed
overhead: {podFixed: {cpu: 1, memory: 64Mi}}
scheduling: {nodeSelector: {boxed: "true"}, tolerations: [{key: boxed, operator: Exists}]}
---
apiVersion: coordination.k8s.io/v1
kind: Lease
metadata: {name: baker}
spec: {holderIdentity: oven, leaseDurationSeconds: 15, leaseTransitions: 1}
---
apiVersion: apiregistration.k8s.io/v1
kind: APIService
metadata: {name: v1.heat.example.com}
spec:
  group: heat.example.com
  version: v1
  groupPriorityMinimum: 100
  versionPriority: 10
  insecureSkipTLSVerify: true
  service: {namespace: shop, name: heat, port: 443}
---
apiVersion: flowcontrol.apiserver.k8s.io/v1
kind: FlowSchema
metadata: {name: bakers}
spec:
  matchingPrecedence: 500
  priorityLevelConfiguration: {name: bakers}
  distinguisherMethod: {type: ByUser}
  rules:
    - subjects: [{kind: ServiceAccount, serviceAccount: {name: baker, namespace: shop}}, {kind: Group, group: {name: bakers}}]
      resourceRules: [{verbs: [list], apiGroups: ["*"], resources: [pods], namespaces: [shop]}]
      nonResourceRules: [{verbs: ["*"], nonResourceURLs: [/healthz/*]}]
---
apiVersion: flowcontrol.apiserver.k8s.io/v1
kind: PriorityLevelConfiguration
metadata: {name: bakers}
spec:
  type: Limited
  limited:
    nominalConcurrencyShares: 5
    lendablePercent: 50
    limitResponse: {type: Queue, queuing: {queues: 16, handSize: 4, queueLengthLimit: 50}}
---
apiVersion: resource.k8s.io/v1
kind: DeviceClass
metadata: {name: mixers.example.com}
spec:
  selectors: [{cel: {expression: "device.driver == 'mixers.example.com'"}}]
  config: [{opaque: {driver: mixers.example.com, parameters: {speed: 2}}}]
---
apiVersion: resource.k8s.io/v1
kind: ResourceClaimTemplate
metadata: {name: mixer}
spec:
  metadata: {labels: {app: oven}}
  spec:
    devices:
      requests:
        - {name: first, exactly: {deviceClassName: mixers.example.com, allocationMode: ExactCount, count: 2}}
        - {name: second, firstAvailable: [{name: any, deviceClassName: mixers.example.com, allocationMode: All}]}
      constraints: [{requests: [first, second/any], matchAttribute: example.com/bowl}]

apiVersion: v1
kind: Pod
metadata:
  name: containers
  namespace: default
  labels: {app: oven, example.com/shift: late}
  annotations:
    Example.com/Note: any text
    controller.kubernetes.io/pod-deletion-cost: "5"
    container.apparmor.security.beta.kubernetes.io/oven: runtime/default
  finalizers: [example.com/cool-down, orphan]
  ownerReferences:
    - {apiVersion: apps/v1, kind: ReplicaSet, name: oven, uid: 5f1c, controller: true}
spec:
  restartPolicy: OnFailure
  terminationGracePeriodSeconds: 20
  activeDeadlineSeconds: 900
  serviceAccountName: baker
  imagePullSecrets: [{name: registry}]
  resourceClaims:
    - {name: gpu, resourceClaimName: shared}
    - {name: own, resourceClaimTemplateName: single}
  volumes:
    - {name: scratch, emptyDir: {medium: Memory, sizeLimit: 1Gi}}
    - {name: raw, persistentVolumeClaim: {claimName: raw, readOnly: true}}
  initContainers:
    - {name: warm, image: example.com/warm:1, command: [heat]}
    - name: fan
      image: example.com/fan:1
      restartPolicy: Always
      startupProbe: {grpc: {port: 9000, service: fan}, successThreshold: 1}
  containers:
    - name: oven
      image: example.com/oven:2
      imagePullPolicy: IfNotPresent
      terminationMessagePolicy: FallbackToLogsOnError
      ports:
        - {name: web, containerPort: 8080, hostPort: 8080, protocol: TCP, hostIP: 192.0.2.1}
        - {containerPort: 9090}
      env:
        - {name: HEAT, value: low}
        - {name: POD, valueFrom: {fieldRef: {apiVersion: v1, fieldPath: metadata.name}}}
        - {name: APP, valueFrom: {fieldRef: {fieldPath: "metadata.labels['app']"}}}
        - {name: CPU, valueFrom: {resourceFieldRef: {resource: limits.cpu, divisor: 1m}}}
        - {name: MEMORY, valueFrom: {resourceFieldRef: {containerName: oven, resource: requests.memory, divisor: 1Mi}}}
        - {name: MENU, valueFrom: {configMapKeyRef: {name: menu, key: today, optional: true}}}
        - {name: PIN, valueFrom: {secretKeyRef: {name: till, key: pin}}}
      envFrom:
        - {prefix: SHOP_, configMapRef: {name: shop}}
        - {secretRef: {name: till}}
      resources:
        requests: {cpu: 250m, memory: 64Mi, ephemeral-storage: 1Gi, example.com/mixer: 1}
        limits: {cpu: 1, memory: 128Mi, example.com/mixer: 1, hugepages-2Mi: 4Mi}
        claims: [{name: gpu, request: first}]
      resizePolicy: [{resourceName: cpu, restartPolicy: RestartContainer}]
      volumeMounts:
        - {name: scratch, mountPath: /scratch, subPath: oven, mountPropagation: None, readOnly: true, recursiveReadOnly: Enabled}
        - {name: scratch, mountPath: /logs, subPathExpr: logs}
      volumeDevices: [{name: raw, devicePath: /dev/raw}]
      livenessProbe:
        httpGet: {path: /alive, port: web, scheme: HTTP, httpHeaders: [{name: X-Probe, value: alive}]}
        initialDelaySeconds: 3
        periodSeconds: 5
        timeoutSeconds: 1
        failureThreshold: 2
        terminationGracePeriodSeconds: 5
      readinessProbe: {tcpSocket: {port: 8080}, successThreshold: 2}
      startupProbe: {exec: {command: [ready]}}
      lifecycle:
        postStart: {httpGet: {port: 8080}}
        preStop: {sleep: {seconds: 10}}
    - {name: timer, image: example.com/timer:1}
---
apiVersion: v1
kind: Pod
metadata: {generateName: placed-}
spec:
  containers: [{name: oven, image: oven}]
  hostname: oven
  subdomain: bakery
  nodeSelector: {example.com/floor: ground}
  schedulerName: own
  schedulingGates: [{name: example.com/dough}]
  readinessGates: [{conditionType: example.com/hot}]
  hostAliases: [{ip: 192.0.2.7, hostnames: [till.shop]}]
  dnsPolicy: None
  dnsConfig: {nameservers: [192.0.2.53, 192.0.2.54, 192.0.2.55], searches: [shop.example.], options: [{name: ndots, value: "2"}]}
  tolerations:
    - {key: example.com/hot, operator: Equal, value: very, effect: NoExecute, tolerationSeconds: 30}
    - {operator: Exists}
  topologySpreadConstraints:
    - maxSkew: 1
      minDomains: 2
      topologyKey: example.com/zone
      whenUnsatisfiable: DoNotSchedule
      nodeTaintsPolicy: Honor
      labelSelector: {matchLabels: {app: oven}}
      matchLabelKeys: [revision]
    - {maxSkew: 2, topologyKey: example.com/zone, whenUnsatisfiable: ScheduleAnyway}
  affinity:
    nodeAffinity:
      requiredDuringSchedulingIgnoredDuringExecution:
        nodeSelectorTerms:
          - matchExpressions:
              - {key: floor, operator: In, values: [ground]}
              - {key: ovens, operator: Gt, values: ["1"]}
              - {key: shut, operator: DoesNotExist}
            matchFields: [{key: metadata.name, operator: NotIn, values: [cellar]}]
      preferredDuringSchedulingIgnoredDuringExecution:
        - {weight: 10, preference: {matchExpressions: [{key: wing, operator: NotIn, values: [west]}]}}
    podAffinity:
      requiredDuringSchedulingIgnoredDuringExecution:
        - topologyKey: example.com/zone
          namespaces: [shop]
          labelSelector: {matchExpressions: [{key: app, operator: In, values: [till]}, {key: open, operator: Exists}]}
          matchLabelKeys: [revision]
          mismatchLabelKeys: [tenant]
    podAntiAffinity:
      preferredDuringSchedulingIgnoredDuringExecution:
        - {weight: 100, podAffinityTerm: {topologyKey: room, namespaceSelector: {matchLabels: {team: bakers}}}}
---
apiVersion: v1
kind: Pod
metadata: {name: guarded}
spec:
  os: {name: linux}
  hostUsers: false
  shareProcessNamespace: true
  nodeName: ground.shop
  resources: {requests: {cpu: 1}, limits: {memory: 1Gi}}
  securityContext:
    runAsUser: 1000
    runAsGroup: 1000
    fsGroup: 2000
    fsGroupChangePolicy: OnRootMismatch
    supplementalGroups: [3000]
    supplementalGroupsPolicy: Strict
    seLinuxChangePolicy: Recursive
    sysctls: [{name: net.core.somaxconn, value: "512"}]
    seccompProfile: {type: Localhost, localhostProfile: ovens/quiet.json}
    appArmorProfile: {type: RuntimeDefault}
  containers:
    - name: oven
      image: oven
      resources: {requests: {cpu: 500m}, limits: {memory: 512Mi}}
      securityContext:
        runAsUser: 1001
        privileged: false
        allowPrivilegeEscalation: false
        procMount: Unmasked
        capabilities: {add: [CHOWN], drop: [ALL]}
        seccompProfile: {type: RuntimeDefault}
        appArmorProfile: {type: Localhost, localhostProfile: quiet}
---
apiVersion: v1
kind: Pod
metadata: {name: windows}
spec:
  os: {name: windows}
  hostNetwork: true
  securityContext:
    windowsOptions: {hostProcess: true, runAsUserName: 'SHOP\baker', gmsaCredentialSpecName: bakers}
  containers:
    - name: till
      image: till
      ports: [{containerPort: 80, hostPort: 80}, {containerPort: 81}]
      securityContext: {windowsOptions: {hostProcess: true}}
---
apiVersion: v1
kind: PodTemplate
metadata: {name: files}
template:
  metadata: {labels: {app: oven}, annotations: {note: files}}
  spec:
    containers:
      - name: oven
        image: oven
        securityContext: {privileged: true}
        volumeMounts: [{name: host, mountPath: /host, mountPropagation: Bidirectional}]
    volumes:
      - {name: host, hostPath: {path: /var/oven, type: Directory}}
      - {name: menu, configMap: {name: menu, defaultMode: 420, items: [{key: today, path: today.txt, mode: 256}]}}
      - {name: pins, secret: {secretName: till, defaultMode: 256, optional: true}}
      - name: facts
        downwardAPI:
          items:
            - {path: labels, fieldRef: {fieldPath: metadata.labels}, mode: 420}
            - {path: cpu, resourceFieldRef: {containerName: oven, resource: limits.cpu}}
      - name: mixed
        projected:
          defaultMode: 420
          sources:
            - secret: {name: till, items: [{key: pin, path: pin}]}
            - configMap: {name: menu, items: [{key: today, path: today}]}
            - serviceAccountToken: {path: token, expirationSeconds: 3600, audience: shop}
      - name: fresh
        ephemeral:
          volumeClaimTemplate:
            metadata: {labels: {app: oven}}
            spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}
      - {name: driven, csi: {driver: disks.example.com, nodePublishSecretRef: {name: disks}, volumeAttributes: {size: big}}}
---
apiVersion: v1
kind: PodTemplate
metadata: {name: drivers}
template:
  spec:
    containers: [{name: oven, image: oven}]
    volumes:
      - {name: nfs, nfs: {server: files.shop, path: /bread}}
      - name: iscsi
        iscsi:
          targetPortal: 192.0.2.9:3260
          iqn: iqn.2024-01.com.example:disk
          initiatorName: iqn.2024-01.com.example:oven
          lun: 1
          chapAuthSession: true
          secretRef: {name: chap}
      - {name: fc, fc: {targetWWNs: [500a0982991b8dc5], lun: 2}}
      - {name: wwids, fc: {wwids: [3600508b400105e21]}}
      - {name: flex, flexVolume: {driver: example.com/flex, options: {size: big}}}
      - {name: git, gitRepo: {repository: "https://example.com/menu.git", directory: menu}}
      - {name: gce, gcePersistentDisk: {pdName: bread, partition: 1}}
      - {name: aws, awsElasticBlockStore: {volumeID: vol-1, partition: 1}}
      - {name: azure, azureDisk: {diskName: bread, diskURI: /subscriptions/1/disks/bread, kind: Managed, cachingMode: None}}
      - {name: share, azureFile: {secretName: share, shareName: bread}}
      - {name: cinder, cinder: {volumeID: bread, secretRef: {name: cinder}}}
      - {name: ceph, cephfs: {monitors: ["192.0.2.3:6789"]}}
      - {name: rbd, rbd: {monitors: ["192.0.2.3:6789"], image: bread}}
      - {name: flocker, flocker: {datasetName: bread}}
      - {name: quobyte, quobyte: {registry: "files:7861", volume: bread, tenant: shop}}
      - {name: scale, scaleIO: {gateway: gate, system: shop, volumeName: bread, secretRef: {name: scale}}}
      - {name: storageos, storageos: {volumeName: bread, volumeNamespace: shop, secretRef: {name: os}}}

apiVersion: v1
kind: ConfigMap
metadata: {name: menu}
data: {today.txt: rye}
binaryData: {logo.png: AAEC}
---
apiVersion: v1
kind: Secret
metadata: {name: shop}
type: kubernetes.io/tls
data: {tls.crt: AAEC}
stringData: {tls.key: none}
---
apiVersion: v1
kind: Secret
metadata: {name: registry}
type: kubernetes.io/dockerconfigjson
stringData: {.dockerconfigjson: '{"auths": {}}'}
---
apiVersion: v1
kind: Secret
metadata: {name: login}
type: kubernetes.io/basic-auth
stringData: {username: baker}
---
apiVersion: v1
kind: Secret
metadata: {name: shell}
type: kubernetes.io/ssh-auth
data: {ssh-privatekey: AAEC}
---
apiVersion: v1
kind: Secret
metadata: {name: baker, annotations: {kubernetes.io/service-account.name: baker}}
type: kubernetes.io/service-account-token
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: books}
spec:
  accessModes: [ReadWriteOnce]
  volumeMode: Filesystem
  storageClassName: fast
  volumeAttributesClassName: gold
  selector: {matchLabels: {shelf: top}}
  resources: {requests: {storage: 1Gi}, limits: {storage: 2Gi}}
  dataSource: {apiGroup: snapshot.storage.k8s.io, kind: VolumeSnapshot, name: monday}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: copy}
spec:
  accessModes: [ReadWriteOncePod]
  resources: {requests: {storage: 5}}
  dataSource: {kind: PersistentVolumeClaim, name: books}
  dataSourceRef: {kind: PersistentVolumeClaim, name: books}
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: shelf}
spec:
  accessModes: [ReadWriteOnce]
  capacity: {storage: 10Gi}
  persistentVolumeReclaimPolicy: Retain
  storageClassName: near
  claimRef: {namespace: shop, name: books}
  local: {path: /mnt/shelf}
  nodeAffinity: {required: {nodeSelectorTerms: [{matchExpressions: [{key: floor, operator: In, values: [ground]}]}]}}
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: disk}
spec:
  accessModes: [ReadOnlyMany]
  capacity: {storage: 1Gi}
  volumeMode: Block
  volumeAttributesClassName: gold
  csi:
    driver: disks.example.com
    volumeHandle: disk-1
    nodePublishSecretRef: {name: disks, namespace: shop}
    nodeStageSecretRef: {name: disks, namespace: shop}
---
apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata: {name: fast}
provisioner: example.com/disks
parameters: {speed: high}
reclaimPolicy: Retain
volumeBindingMode: WaitForFirstConsumer
allowedTopologies: [{matchLabelExpressions: [{key: example.com/zone, values: [east]}]}]
---
apiVersion: storage.k8s.io/v1
kind: VolumeAttributesClass
metadata: {name: gold}
driverName: disks.example.com
parameters: {speed: high}
---
apiVersion: storage.k8s.io/v1
kind: CSIDriver
metadata: {name: disks.example.com}
spec:
  fsGroupPolicy: File
  volumeLifecycleModes: [Persistent]
  tokenRequests: [{audience: disks, expirationSeconds: 3600}]

apiVersion: v1
kind: Service
metadata: {name: till}
spec:
  type: ClusterIP
  selector: {app: till}
  sessionAffinity: ClientIP
  sessionAffinityConfig: {clientIP: {timeoutSeconds: 600}}
  internalTrafficPolicy: Local
  trafficDistribution: PreferClose
  ipFamilies: [IPv4]
  ipFamilyPolicy: SingleStack
  externalIPs: [192.0.2.10]
  ports:
    - {name: web, port: 80, targetPort: web, appProtocol: example.com/till}
    - {name: bell, port: 80, targetPort: 8080, protocol: UDP}
---
apiVersion: v1
kind: Service
metadata:
  name: door
  annotations: {service.kubernetes.io/topology-mode: Auto, service.kubernetes.io/topology-aware-hints: Auto}
spec:
  type: LoadBalancer
  loadBalancerClass: example.com/door
  loadBalancerSourceRanges: [192.0.2.0/24]
  allocateLoadBalancerNodePorts: true
  externalTrafficPolicy: Local
  healthCheckNodePort: 30100
  ports: [{port: 443, nodePort: 30443}]
---
apiVersion: v1
kind: Service
metadata: {name: ledger}
spec: {clusterIP: None, clusterIPs: [None], selector: {app: ledger}}
---
apiVersion: v1
kind: Service
metadata: {name: mill}
spec: {type: ExternalName, externalName: mill.example.com}
---
apiVersion: v1
kind: Endpoints
metadata: {name: mill}
subsets:
  - addresses: [{ip: 192.0.2.20, hostname: mill, nodeName: ground}]
    ports: [{name: web, port: 80, protocol: TCP}, {name: tls, port: 443, appProtocol: https}]
---
apiVersion: discovery.k8s.io/v1
kind: EndpointSlice
metadata: {name: mill}
addressType: IPv4
endpoints:
  - {addresses: [192.0.2.20], hostname: mill, nodeName: ground, hints: {forZones: [{name: east}], forNodes: [{name: ground}]}}
ports: [{name: web, port: 80, protocol: TCP, appProtocol: http}, {port: 81}]
---
apiVersion: discovery.k8s.io/v1
kind: EndpointSlice
metadata: {name: named}
addressType: FQDN
endpoints: [{addresses: [mill.example.com]}]
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata: {name: shop, annotations: {kubernetes.io/ingress.class: door}}
spec:
  ingressClassName: door
  tls: [{hosts: ["*.example.com"], secretName: shop}]
  rules:
    - host: shop.example.com
      http:
        paths:
          - {path: /till, pathType: Prefix, backend: {service: {name: till, port: {number: 80}}}}
          - {pathType: ImplementationSpecific, backend: {service: {name: till, port: {name: web}}}}
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata: {name: sign}
spec:
  defaultBackend: {resource: {apiGroup: example.com, kind: Bucket, name: sign}}
---
apiVersion: networking.k8s.io/v1
kind: IngressClass
metadata: {name: door}
spec:
  controller: example.com/door
  parameters: {apiGroup: example.com, kind: Door, name: front, scope: Namespace, namespace: shop}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: {name: till}
spec:
  podSelector: {matchLabels: {app: till}}
  policyTypes: [Ingress, Egress]
  ingress:
    - from: [{podSelector: {}, namespaceSelector: {matchLabels: {team: bakers}}}]
      ports: [{port: web}]
  egress:
    - to: [{ipBlock: {cidr: 192.0.2.0/24, except: [192.0.2.128/25]}}]
      ports: [{protocol: UDP, port: 5000, endPort: 5010}]
---
apiVersion: networking.k8s.io/v1
kind: ServiceCIDR
metadata: {name: more}
spec: {cidrs: [10.9.0.0/24, "2001:db8::/112"]}

apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: loaves.bakery.example.com}
spec:
  group: bakery.example.com
  scope: Namespaced
  names: {kind: Loaf, plural: loaves}
  versions:
    - name: v1
      served: true
      storage: true
      subresources: {status: {}, scale: {specReplicasPath: .spec.count, statusReplicasPath: .status.count}}
      schema:
        openAPIV3Schema:
          type: object
          x-kubernetes-validations:
            - {rule: "!has(self.spec) || !has(self.spec.flour) || self.metadata.name.startsWith(self.spec.flour)"}
          properties:
            metadata: {type: object, properties: {name: {type: string, maxLength: 20}}}
            status: {type: object, required: [count], properties: {count: {type: integer}}}
            spec:
              type: object
              required: [flour]
              x-kubernetes-validations:
                - {rule: self.least <= self.most, messageExpression: "'least is above %d'.format([self.most])", fieldPath: .least}
                - {rule: self.flour == oldSelf.flour}
                - {rule: "oldSelf.hasValue() || self.?salt.orValue(1.0) > 0.0", optionalOldSelf: true}
                - {rule: "!has(self.max__dash__age) || self.max__dash__age <= duration('72h')"}
                - {rule: "!has(self.seeds) || self.seeds != ['sesame', 'poppy', 'rye']"}
                - {rule: "self.oven.kind == 'Gas' || !has(self.oven.valve)"}
              properties:
                flour: {type: string, maxLength: 20}
                count: {type: integer}
                least: {type: integer, format: int32}
                most: {type: integer, default: 10}
                salt: {type: number}
                max-age: {type: string, format: duration}
                baked: {type: string, format: date-time, x-kubernetes-validations: [{rule: self.getFullYear() >= 2020}]}
                day: {type: string, format: date}
                stamp: {type: string, format: byte}
                id: {type: string, format: uuid}
                mill: {type: string, format: hostname}
                mail: {type: string, format: email}
                link: {type: string, format: uri}
                till: {type: string, format: ipv4}
                net: {type: string, format: cidr}
                other: {type: string, format: unheard-of}
                recipe: {type: string, maxLength: 99, x-kubernetes-validations: [{rule: "isURL(self) && url(self).getScheme() == 'https'"}]}
                weight: {type: string, maxLength: 20, x-kubernetes-validations: [{rule: "quantity(self).isLessThan(quantity('2k'))"}]}
                scales: {type: string, maxLength: 40, x-kubernetes-validations: [{rule: "cidr('192.0.2.0/24').containsIP(self)"}]}
                label: {type: string, maxLength: 99, x-kubernetes-validations: [{rule: "!format.dns1123Label().validate(self).hasValue()"}]}
                edition: {type: string, maxLength: 20, x-kubernetes-validations: [{rule: "isSemver(self) && self.matches('^1')"}]}
                share:
                  x-kubernetes-int-or-string: true
                  x-kubernetes-validations: [{rule: "type(self) == string ? self.endsWith('%') : self > 0"}]
                stages: {type: array, maxItems: 9, items: {type: integer}, x-kubernetes-validations: [{rule: self.isSorted() && self.sum() < 100}]}
                seeds: {type: array, maxItems: 9, items: {type: string, maxLength: 20}, x-kubernetes-list-type: set}
                notes:
                  type: object
                  maxProperties: 9
                  additionalProperties: {type: string, maxLength: 99}
                  x-kubernetes-validations: [{rule: "self.all(key, text, !key.contains(' ') && text != '')"}]
                oven:
                  type: object
                  default: {kind: Gas}
                  oneOf: [{required: [watts]}, {required: [kind], properties: {kind: {enum: [Gas]}}}]
                  properties:
                    kind: {type: string, default: Gas}
                    valve: {type: string}
                    watts: {type: integer}
                trays:
                  type: array
                  x-kubernetes-list-type: map
                  x-kubernetes-list-map-keys: [shelf, side]
                  items:
                    type: object
                    required: [shelf]
                    properties: {shelf: {type: integer}, side: {type: string, default: left}}
                wrapper: {type: object, x-kubernetes-embedded-resource: true, x-kubernetes-preserve-unknown-fields: true}
---
apiVersion: bakery.example.com/v1
kind: Loaf
metadata: {name: rye, namespace: default, labels: {app: oven}, finalizers: [cool-down]}
spec:
  flour: rye
  count: 2
  least: 5
  most: 8
  salt: 2
  max-age: 48h
  baked: "2030-01-31T04:30:00Z"
  day: "2030-01-31"
  stamp: AAEC
  id: 5f1c2a3b-0000-4000-8000-00000000000a
  mill: mill.example.com
  mail: baker@example.com
  link: https://example.com/rye
  till: 192.0.2.1
  net: 192.0.2.0/24
  other: anything
  recipe: https://example.com/rye
  weight: 750m
  scales: 192.0.2.9
  label: dark-rye
  edition: 1.2.0
  share: 50%
  stages: [10, 20]
  seeds: [poppy, rye]
  notes: {crust: dark}
  oven: {valve: open}
  trays: [{shelf: 1}, {shelf: 1, side: right}]
  wrapper: {apiVersion: v1, kind: ConfigMap, metadata: {name: bag, namespace: shop, labels: {paper: brown}}, data: {size: big}}
---
apiVersion: bakery.example.com/v1
kind: Loaf
metadata: {name: wheat}
spec: {flour: wheat, least: 1, share: 3, seeds: [sesame], oven: {kind: Electric, watts: 900}}
status: {}

apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata: {name: taster}
webhooks:
  - name: taster.example.com
    admissionReviewVersions: [v1]
    sideEffects: None
    failurePolicy: Ignore
    matchPolicy: Exact
    timeoutSeconds: 5
    clientConfig: {service: {namespace: shop, name: taster, path: /taste, port: 8443}}
    namespaceSelector: {matchLabels: {team: bakers}}
    matchConditions: [{name: named, expression: has(object.metadata.name)}]
    rules: [{operations: [CREATE], apiGroups: [example.com], apiVersions: ["*"], resources: [loaves/*, buns], scope: Namespaced}]
---
apiVersion: admissionregistration.k8s.io/v1
kind: MutatingWebhookConfiguration
metadata: {name: glazer}
webhooks:
  - name: glazer.example.com
    admissionReviewVersions: [v2, v1beta1]
    sideEffects: NoneOnDryRun
    reinvocationPolicy: IfNeeded
    clientConfig: {url: "https://glazer.example.com/glaze"}
    rules: [{operations: ["*"], apiGroups: ["*"], apiVersions: [v1], resources: ["*"]}]
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata: {name: weight}
spec:
  failurePolicy: Fail
  paramKind: {apiVersion: example.com/v1, kind: Scale}
  matchConstraints:
    resourceRules: [{operations: [CREATE], apiGroups: [example.com], apiVersions: [v1], resources: [loaves], resourceNames: [rye]}]
  variables: [{name: grams, expression: object.spec.grams}]
  validations:
    - expression: variables.grams <= params.most
      message: too heavy
      messageExpression: "'weighs ' + string(variables.grams)"
      reason: Invalid
  auditAnnotations: [{key: grams, valueExpression: string(variables.grams)}]
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata: {name: weight}
spec:
  policyName: weight
  validationActions: [Deny, Audit]
  paramRef: {name: kitchen, namespace: shop, parameterNotFoundAction: Deny}
  matchResources: {matchPolicy: Equivalent, objectSelector: {matchLabels: {kind: bread}}}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: buns.unused.example.com}
spec:
  group: unused.example.com
  scope: Namespaced
  names: {kind: Bun, listKind: BunList, plural: buns, singular: bun, shortNames: [bn], categories: [bread]}
  conversion:
    strategy: Webhook
    webhook: {conversionReviewVersions: [v1], clientConfig: {service: {namespace: shop, name: buns, path: /convert, port: 443}}}
  versions:
    - name: v1beta1
      served: true
      storage: false
      deprecated: true
      deprecationWarning: use v1
      schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}
    - name: v1
      served: true
      storage: true
      additionalPrinterColumns: [{name: Count, type: integer, format: int32, jsonPath: .spec.count}]
      selectableFields: [{jsonPath: .spec.flour}]
      subresources: {status: {}, scale: {specReplicasPath: .spec.count, statusReplicasPath: .status.count}}
      schema:
        openAPIV3Schema:
          type: object
          properties:
            metadata: {type: object, properties: {name: {type: string, maxLength: 20}}}
            spec:
              type: object
              oneOf: [{required: [flour]}, {properties: {count: {maximum: 3}}}]
              x-kubernetes-validations:
                - {rule: self.count < 100, message: too many, reason: FieldValueInvalid, fieldPath: .count}
                - {rule: self.flour == oldSelf.flour, messageExpression: "'the flour stays'"}
              properties:
                count: {type: integer, minimum: 1, default: 6}
                flour: {type: string, enum: [rye, wheat], default: rye}
                code: {type: string, pattern: "^[a-z]+$"}
                size: {x-kubernetes-int-or-string: true, anyOf: [{type: integer}, {type: string}]}
                notes: {type: object, additionalProperties: {type: string}, x-kubernetes-map-type: atomic}
                seeds: {type: array, items: {type: string}, x-kubernetes-list-type: set}
                wrapper: {type: object, x-kubernetes-embedded-resource: true, x-kubernetes-preserve-unknown-fields: true}
                trays:
                  type: array
                  x-kubernetes-list-type: map
                  x-kubernetes-list-map-keys: [name]
                  items: {type: object, required: [name], properties: {name: {type: string}}}

# Kustomize also takes null for any field, and a field's name in any letter case. The rules allow for both.
title: Kustomization
description: Says which objects Kustomize gathers, and how it changes them.
type: object
additionalProperties: false
properties:
  apiVersion:
    description: "`kustomize.config.k8s.io/v1beta1` for a Kustomization, and `kustomize.config.k8s.io/v1alpha1` for a Component. It may be left out."
    type: string
    examples: [kustomize.config.k8s.io/v1beta1, kustomize.config.k8s.io/v1alpha1]
  kind:
    description: A Kustomization is built on its own. A Component changes the objects of the kustomization that lists it.
    enum: [Kustomization, Component]
  metadata:
    description: Describes the kustomization itself. It reaches no object.
    type: object
    additionalProperties: false
    properties:
      name: &text {type: string}
      namespace: *text
      labels: &pairs {type: object, additionalProperties: *text}
      annotations: *pairs
  resources:
    <<: &texts {type: array, items: *text}
    description: Files of objects, folders with a kustomization, or their URLs.
  components:
    <<: *texts
    description: Folders with a Component. Each is applied, in order, after the resources and generators.
  namespace:
    <<: *text
    description: Moves every namespaced object here, and renames a Namespace object to match.
  namePrefix:
    <<: *text
    description: Goes before each object's name, and before the references to it that Kustomize knows.
  nameSuffix:
    <<: *text
    description: Goes after each object's name, and after the references to it that Kustomize knows.
  labels:
    description: Labels for every object.
    type: array
    items:
      type: object
      additionalProperties: false
      properties:
        pairs: {<<: *pairs, description: The labels.}
        includeSelectors:
          <<: &switch {type: boolean}
          description: Also adds them to selectors and pod templates. The selector of a workload that exists cannot change.
        includeTemplates: {<<: *switch, description: "Also adds them to pod templates, but not to selectors."}
        includeVolumeClaimTemplates: {<<: *switch, description: Also adds them to a StatefulSet's claim templates.}
        fields:
          description: Further maps to add them to.
          type: array
          items:
            type: object
            additionalProperties: false
            properties:
              group: &group {<<: *text, description: "The API group, such as `apps`."}
              version: &version {<<: *text, description: "The API version without its group, such as `v1`."}
              kind: &kind {<<: *text, description: The object's kind.}
              path: {<<: *text, description: "The way to the map, with `/` between its parts."}
              create: {<<: *switch, description: Makes the map where it is missing.}
  commonAnnotations:
    <<: *pairs
    description: Annotations for every object and pod template.
  images:
    <<: &images
      type: array
      items:
        type: object
        additionalProperties: false
        properties:
          name: {<<: *text, description: "The image to change, as the objects have it so far, without its tag."}
          newName: {<<: *text, description: "Replaces the registry and name, and keeps the tag."}
          newTag: {<<: *text, description: Replaces the tag. Quote one that looks like a number.}
          digest: {<<: *text, description: "Pins the image to a digest, such as `sha256:…`."}
          tagSuffix: {<<: *text, description: Goes after the tag.}
    description: Changes the names, tags or digests of images. An item that matches no image does nothing.
  replicas:
    description: Sets the number of pods of Deployments, StatefulSets and ReplicaSets.
    type: array
    items:
      type: object
      additionalProperties: false
      properties:
        name: {<<: *text, description: "The workload's name, with or without prefixes and suffixes."}
        count: {type: integer, description: The number of pods.}
  patches:
    <<: &patches
      type: array
      items:
        type: object
        additionalProperties: false
        properties:
          path: {<<: *text, description: A file with the patch.}
          patch: {<<: *text, description: "The patch itself, as text: part of an object, or a list of JSON patch operations."}
          target:
            <<: &selector
              type: object
              additionalProperties: false
              properties:
                <<: &identity
                  group: *group
                  version: *version
                  kind: *kind
                  name: {<<: *text, description: "The object's name, with or without prefixes and suffixes."}
                  namespace: {<<: *text, description: The object's namespace.}
                labelSelector: {<<: *text, description: "Labels that the object must have, such as `app=shop,tier!=back`."}
                annotationSelector: {<<: *text, description: "Annotations that the object must have, written like a `labelSelector`."}
            description: >-
              The objects to patch, in place of the one that the patch names. Group, version, kind, name and namespace are
              regular expressions that must match whole. A target that matches nothing does nothing.
          options:
            description: Lets the patch change what an object is known by.
            type: object
            additionalProperties: false
            properties:
              allowNameChange: {<<: *switch, description: Gives the object the patch's name.}
              allowKindChange: {<<: *switch, description: Gives the object the patch's kind.}
    description: Strategic merge patches and JSON patches, applied in order before `namespace`, `namePrefix` and `images`.
  replacements:
    description: Copies a field of one object into others, after all other changes of this kustomization but `transformers`.
    type: array
    items:
      type: object
      additionalProperties: false
      properties:
        path: {<<: *text, description: A file with one replacement or a list of them.}
        sourceValue: {<<: *text, description: "The text to write, in place of a `source`."}
        source:
          description: The field to copy. It must be in exactly one object.
          type: object
          additionalProperties: false
          properties:
            <<: *identity
            fieldPath: {<<: *text, description: "The way to the field, such as `spec.ports.[name=http].port`. By default `metadata.name`."}
            options: &fieldOptions
              description: Narrows the field to a part of its text.
              type: object
              additionalProperties: false
              properties:
                delimiter: {<<: *text, description: Splits the text into parts.}
                index: {type: integer, description: "The part, counted from 0. In a target, one before or past the ends adds a part."}
                create: {<<: *switch, description: Makes a target's field where it is missing.}
                encoding: {<<: *text, description: Has no effect.}
        targets:
          description: Where the value goes.
          type: array
          items:
            type: object
            additionalProperties: false
            properties:
              select: {<<: *selector, description: The objects to write to.}
              reject: {type: array, items: *selector, description: Objects to leave out.}
              fieldPaths: {<<: *texts, description: "The fields to write. `*` stands for every item of a list."}
              options: *fieldOptions
  configMapGenerator:
    description: Makes ConfigMaps from files and literals. A hash of the data ends each name, so pods restart when it changes.
    type: array
    items:
      type: object
      additionalProperties: false
      properties: &generator
        name: {<<: *text, description: "The name, before its hash is added."}
        namespace: {<<: *text, description: The namespace.}
        behavior:
          <<: *text
          description: What to do with an object of this name from an inner layer. By default there must be none.
          examples: [create, merge, replace]
        literals: {<<: *texts, description: "Entries written as `key=value`."}
        files: {<<: *texts, description: "Files that each become one entry, under the file's name or as `key=path`."}
        envs: {<<: *texts, description: "Files with one `key=value` on each line."}
        env: {<<: *text, description: "Deprecated: list the file under `envs`."}
        options:
          <<: &generatorOptions
            type: object
            additionalProperties: false
            properties:
              labels: {<<: *pairs, description: Labels for the generated objects.}
              annotations: {<<: *pairs, description: Annotations for the generated objects.}
              disableNameSuffixHash: {<<: *switch, description: Leaves the hash off the name.}
              immutable: {<<: *switch, description: Has the API server refuse changes to the data.}
          description: Adds to `generatorOptions` for this generator.
  secretGenerator:
    description: Makes Secrets from files and literals. A hash of the data ends each name, so pods restart when it changes.
    type: array
    items:
      type: object
      additionalProperties: false
      properties:
        <<: *generator
        type:
          <<: *text
          description: The Secret's type. By default `Opaque`.
          examples: [Opaque, kubernetes.io/tls, kubernetes.io/dockerconfigjson, kubernetes.io/basic-auth, kubernetes.io/ssh-auth]
  generatorOptions:
    <<: *generatorOptions
    description: Options for all generators of this kustomization.
  helmCharts:
    description: Charts that Kustomize renders by running Helm, if it is given `--enable-helm`.
    type: array
    items:
      type: object
      additionalProperties: false
      properties:
        name: {<<: *text, description: The chart's name.}
        repo: {<<: *text, description: The URL of the repository to pull it from.}
        version: {<<: *text, description: The chart's version.}
        releaseName: {<<: *text, description: "What templates see as `.Release.Name`."}
        namespace: {<<: *text, description: "What templates see as `.Release.Namespace`."}
        valuesFile: {<<: *text, description: "A file to use in place of the chart's `values.yaml`."}
        additionalValuesFiles: {<<: *texts, description: Further values files. Later ones win.}
        valuesInline: {type: object, description: Values written here.}
        valuesMerge: {<<: *text, description: "How `valuesInline` meets the values file.", examples: [override, merge, replace]}
        includeCRDs: {<<: *switch, description: "Also takes the chart's `crds` folder."}
        skipHooks: {<<: *switch, description: Leaves out hooks.}
        skipTests: {<<: *switch, description: Leaves out tests.}
        apiVersions: {<<: *texts, description: "What templates see in `.Capabilities.APIVersions`."}
        kubeVersion: {<<: *text, description: "What templates see as `.Capabilities.KubeVersion`."}
        nameTemplate: {<<: *text, description: A template for the release's name.}
        devel: {<<: *switch, description: Allows pre-release versions.}
        debug: {<<: *switch, description: "Runs Helm with `--debug`."}
  helmGlobals:
    description: Settings for all of `helmCharts`.
    type: object
    additionalProperties: false
    properties:
      chartHome: {<<: *text, description: "The folder that holds the charts. By default `charts`."}
      configHome: {<<: *text, description: The folder for Helm's own settings and cache.}
  generators: {<<: *texts, description: "Generator plugins: files or folders with their settings, or the settings as text."}
  transformers: {<<: *texts, description: "Transformer plugins, which run last: files or folders with their settings, or the settings as text."}
  validators: {<<: *texts, description: Plugins that may fail the build but change nothing.}
  configurations: {<<: *texts, description: "Files that tell Kustomize of further fields which hold names, labels, images or vars."}
  crds: {<<: *texts, description: "OpenAPI definitions, in JSON, that mark the references inside custom kinds. They are not deployed."}
  openapi:
    description: The schema that says how patches merge lists.
    type: object
    additionalProperties: *text
    properties:
      path: {<<: *text, description: A file to use in place of the built-in schema.}
      version: {<<: *text, description: The version of the built-in schema.}
  sortOptions:
    description: The order of the output. Only the outermost kustomization's counts.
    type: object
    additionalProperties: false
    properties:
      order: {enum: [legacy, fifo], description: "`legacy` sorts by kind, and `fifo` keeps the order of `resources`."}
      legacySortOptions:
        description: Changes the order of kinds.
        type: object
        additionalProperties: false
        properties:
          orderFirst: {<<: *texts, description: Kinds that come first.}
          orderLast: {<<: *texts, description: Kinds that come last.}
  buildMetadata:
    description: Marks that Kustomize leaves on the objects.
    type: array
    items: {<<: *text, examples: [originAnnotations, transformerAnnotations, managedByLabel]}
  bases: {<<: *texts, description: "Deprecated: list the folders under `resources`."}
  commonLabels: {<<: *pairs, description: "Labels for every object, selector and pod template. Deprecated: use `labels` with `includeSelectors`."}
  imageTags: {<<: *images, description: "Deprecated: the field is now `images`."}
  patchesStrategicMerge: {<<: *texts, description: "Strategic merge patches, as files or text. Deprecated: use `patches`."}
  patchesJson6902: {<<: *patches, description: "JSON patches, applied after `namePrefix` and labels. Deprecated: use `patches`."}
  helmChartInflationGenerator: {type: array, items: {type: object}, description: "Deprecated: use `helmCharts`."}
  vars:
    description: "Fields whose final value fills `$(NAME)` in commands, environment variables and a few other places. Deprecated: use `replacements`."
    type: array
    items:
      type: object
      additionalProperties: false
      properties:
        name: {<<: *text, description: "The `NAME` in `$(NAME)`."}
        objref:
          description: The object to read.
          type: object
          additionalProperties: false
          properties:
            <<: *identity
            apiVersion: {<<: *text, description: The object's group and version.}
        fieldref:
          description: The field to read.
          type: object
          additionalProperties: false
          properties:
            fieldPath: {<<: *text, description: "The way to the field. By default `metadata.name`."}

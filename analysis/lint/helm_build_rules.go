package lint

import "github.com/kyaml/kyaml/analysis/internal/helmbuild"

// chartBuildRules are those that rendering a chart reports.
func chartBuildRules() []*Rule {
	const (
		configMap = "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: shop\n"
		data      = configMap + "data:\n"
		manifest  = "apiVersion: v2\nname: shop\nversion: 1.0.0\n"
	)
	values := func(text string) map[string]string { return map[string]string{"chart/values.yaml": text} }
	chart := map[string]string{
		"chart/Chart.yaml": manifest, "chart/values.yaml": "replicaCount: 1\ndebug: false\n",
		"chart/templates/example.yaml": data + "  replicas: {{ quote .Values.replicaCount }}\n  {{- if .Values.debug }}\n  level: debug\n  {{- end }}\n",
	}
	return []*Rule{{
		Name:     helmbuild.InvalidChart,
		Severity: Error,
		Summary:  "Helm refuses to load a chart.",
		Doc: "`Chart.yaml` lacks a name or a semantic version, two dependencies share a name, a values file is no map, a folder or\n" +
			"archive in `charts` is no chart, or `kubeVersion` rules out the `kubernetesVersion` of the settings.",
		Bad: "apiVersion: v2\nname: shop\nversion: latest\n", Good: manifest, ExamplePath: "chart/Chart.yaml",
	}, {
		Name:     helmbuild.IncompleteChart,
		Severity: Information,
		Summary:  "A chart is rendered without a dependency that has not been fetched.",
		Doc: "The rest is still checked, and nothing is reported that the dependency could cure. `kyaml build` also names, under this\n" +
			"rule, each required value for which it prints a stand-in.",
		Bad:  manifest + "dependencies:\n  - {name: cache, version: 1.0.0, repository: \"https://charts.example.com\"}\n",
		Good: manifest, ExamplePath: "chart/Chart.yaml",
	}, {
		Name:     helmbuild.ChartLimit,
		Severity: Error,
		Summary:  "Loading or rendering a chart meets a limit.",
		Doc:      "The message names the limit, and [Helm charts](helm.md#limits) lists them all. The usual cause is a template that includes itself.",
		Bad:      "{{- range until 1000000000 }}{{ end }}\n", Good: "{{- range until 10 }}{{ end }}\n", ExamplePath: helmExample,
	}, {
		Name:     helmbuild.InvalidAction,
		Severity: Error,
		Summary:  "Helm cannot parse an action, or has no such function.",
		Doc: "One such action stops the whole chart, even in a branch that is off. A key with a dash needs `index`. Where a function\n" +
			"of nearly that name exists, the fix writes it.",
		Bad: data + "  name: {{ qoute .Release.Name }}\n", Good: data + "  name: {{ quote .Release.Name }}\n", ExamplePath: helmExample,
	}, {
		Name:     helmbuild.UnknownTemplate,
		Severity: Error,
		Summary:  "An `include` or `template` names a template that the chart does not define.",
		Doc:      "While a dependency has not been fetched, only a near miss of one of the chart's own names is reported. The fix writes that name.",
		Bad:      data + "  name: {{ include \"shop.nmae\" . }}\n", Good: data + "  name: {{ include \"shop.name\" . }}\n", ExamplePath: helmExample,
		ExampleFiles: map[string]string{"chart/templates/_helpers.tpl": "{{ define \"shop.name\" }}shop{{ end }}\n"},
	}, {
		Name:     helmbuild.FailedAction,
		Severity: Error,
		Summary:  "A Helm action fails when the chart is rendered.",
		Doc: "It reads a field of something that is not set, gives a function the wrong type, or reaches a `fail` that no missing\n" +
			"value explains. Where a values file or a parent chart gives the value that it fails on, the finding is on that value.",
		Bad: data + "  port: {{ b64enc .Values.port }}\n", Good: data + "  port: {{ toString .Values.port | b64enc }}\n",
		ExamplePath: helmExample, ExampleFiles: values("port: 80\n"),
	}, {
		Name:     helmbuild.InvalidOutput,
		Severity: Error,
		Summary:  "A Helm template prints text that is not YAML.",
		Doc:      "The message quotes the line of the output, and the finding is on the text or the action that printed it.",
		Bad:      data + "  name: {{ printf \"%s: a\" .Release.Name }}\n", Good: data + "  name: {{ printf \"%s: a\" .Release.Name | quote }}\n",
		ExamplePath: helmExample,
	}, {
		Name:     helmbuild.JoinedLines,
		Severity: Warning,
		Summary:  "A trim marker pulls a YAML entry onto the line above.",
		Doc: "`{{-` and `-}}` remove line breaks as well as spaces. The result often does not parse. It may also be a longer string\n" +
			"or comment, and then the entry is lost without a word.",
		Bad:  data + "  # the level\n  {{- if true -}}\n  level: debug\n  {{- end }}\n",
		Good: data + "  # the level\n  {{- if true }}\n  level: debug\n  {{- end }}\n", ExamplePath: helmExample,
	}, {
		Name:        helmbuild.MissingSeparator,
		Severity:    Warning,
		Summary:     "A `range` prints several objects into one document.",
		Doc:         "Helm accepts the repeated keys and keeps the last of each, so only the last object is created. The fix starts each round with `---`.",
		Bad:         "{{- range .Values.names }}\n" + configMap + "  namespace: {{ . }}\n{{- end }}\n",
		Good:        "{{- range .Values.names }}\n---\n" + configMap + "  namespace: {{ . }}\n{{- end }}\n",
		ExamplePath: helmExample, ExampleFiles: values("names: [north, south]\n"),
	}, {
		Name:     helmbuild.QuotedSwitch,
		Severity: Warning,
		Summary:  "A chart's switch is given the string `\"false\"`.",
		Doc: "An `if` takes any string but an empty one as true, and a dependency's `condition` passes over a string. The rule is\n" +
			"silent if a template also prints or compares the value. The fix writes `false`.",
		Bad: "debug: \"false\"\n", Good: "debug: false\n", ExamplePath: "chart/values-prod.yaml", ExampleFiles: chart,
	}, {
		Name:     helmbuild.UnusedValue,
		Severity: Warning,
		Summary:  "A value that is given to a chart nearly matches one that it reads.",
		Doc: "Helm ignores a key that no template reads. The rule covers values files, a parent's values for a subchart, and a Flux\n" +
			"`HelmRelease` or Argo CD `Application` whose chart is in the project. The fix writes the near name.",
		Bad: "replicaCuont: 3\n", Good: "replicaCount: 3\n", ExamplePath: "chart/values-prod.yaml", ExampleFiles: chart,
	}}
}

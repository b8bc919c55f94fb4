package lint

import "github.com/kyaml/kyaml/analysis/internal/layers"

// kustomizeRules have no hooks: builds report their findings.
func kustomizeRules() []*Rule {
	const path = "kustomization.yaml"
	files := map[string]string{
		"pod.yaml": "apiVersion: v1\nkind: Pod\nmetadata:\n  name: shop\nspec:\n  containers:\n    - name: shop\n      image: shop\n",
	}
	const listed = "resources:\n  - pod.yaml\n"
	return []*Rule{{
		Name:     layers.BrokenBuild,
		Severity: Error,
		Summary:  "Kustomize cannot build a kustomization.",
		Doc: "The finding is on the entry, patch or object that stops the build: a cycle, an object that comes twice, a\n" +
			"malformed generator, a crash of Kustomize's own, or a build past 256 MiB or 10,000 kustomizations.",
		Bad: listed + "  - pod.yaml\n", Good: listed, ExamplePath: path, ExampleFiles: files,
	}, {
		Name:       layers.MissingFile,
		Severity:   Error,
		Summary:    "A kustomization names a file or folder that is not there.",
		supersedes: []string{unfinishedEntryRule.Name},
		Doc:        "Kustomize refuses to build. Where a file of nearly that name exists, the fix writes it.",
		Bad:        "resources:\n  - pdo.yaml\n", Good: listed, ExamplePath: path, ExampleFiles: files,
	}, {
		Name:     layers.MissingTarget,
		Severity: Error,
		Summary:  "A patch, a replacement or another entry needs an object or a field that the build lacks.",
		Doc: "Kustomize refuses to build. A patch with no `target` finds its object by `apiVersion`, `kind`, name and namespace,\n" +
			"and the finding is on the one that differs. For a JSON patch or a field path, it says where the path leads nowhere.",
		Bad:         listed + "patches:\n  - patch: |\n      apiVersion: v1\n      kind: Pod\n      metadata: {name: shpo}\n",
		Good:        listed + "patches:\n  - patch: |\n      apiVersion: v1\n      kind: Pod\n      metadata: {name: shop}\n",
		ExamplePath: path, ExampleFiles: files,
	}, {
		Name:     layers.UnmatchedEntry,
		Severity: Warning,
		Summary:  "An item of `images`, a patch's `target` or a replacement's target matches nothing.",
		Doc: "Kustomize skips it without a word, so the old tag or value is deployed. An entry of a Component is reported only if it\n" +
			"matches nothing in any build, and no entry is where a remote base or a chart may hold its object, or where there are no objects yet.\n" +
			"Unless it has a typo, a target that may be meant for objects to come gets only information: one that goes by labels\n" +
			"or annotations, one in a Component that has no name, and a replacement's of a kind that the build lacks.",
		Bad: listed + "images:\n  - name: shpo\n    newTag: v2\n", Good: listed + "images:\n  - name: shop\n    newTag: v2\n",
		ExamplePath: path, ExampleFiles: files,
	}, {
		Name:     layers.OutsideFolder,
		Severity: Information,
		Summary:  "A kustomization names a file outside its own folder.",
		Doc: "`kubectl kustomize` refuses that unless it is given `--load-restrictor LoadRestrictionsNone`, and Flux allows it. kyaml\n" +
			"cannot see your flags, so it builds on. Name a folder with a kustomization instead, or raise the rule to an error.",
		Bad: "resources:\n  - ../pod.yaml\n", Good: "resources: []\n", ExamplePath: "live/" + path, ExampleFiles: files,
	}, {
		Name:     layers.UnreadInput,
		Severity: Information,
		Summary:  "A build goes on without a part that kyaml cannot read.",
		Doc: "Builds use no network, run no program and stay inside the project, which leaves out remote bases, `helmCharts` and\n" +
			"plugins. The rest is still checked, and nothing is reported that the missing part could cure. A build that takes more than 10\nseconds is left out whole.",
		Bad: listed + "  - https://example.invalid/shop//base\n", Good: listed, ExamplePath: path, ExampleFiles: files,
	}}
}

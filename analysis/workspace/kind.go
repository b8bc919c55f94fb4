package workspace

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/kyaml/kyaml/analysis/scalar"
	"github.com/kyaml/kyaml/analysis/syntax"
)

// A Kind says which tool a file is written for.
type Kind uint8

// The kinds of file.
const (
	Generic       Kind = iota // a manifest, or anything not listed here
	Compose                   // Docker Compose or a Swarm stack
	Workflow                  // a GitHub workflow or action
	Ansible                   // a playbook, tasks or variables
	HelmTemplate              // parsed in the Helm dialect
	HelmValues                // a chart's values.yaml, or a variant of it
	HelmChart                 // Chart.yaml
	Kustomization             // kustomization.yaml
	SettingsFile              // .kyaml.yaml
)

// The names that Helm gives a meaning.
const (
	chartName       = "Chart.yaml"
	templatesFolder = "templates"
	notesName       = "NOTES.txt"
	helperExtension = ".tpl"
)

func (k Kind) reader() scalar.Reader {
	switch k {
	case Compose:
		return scalar.GoYAML3
	case Workflow, SettingsFile:
		return scalar.YAML12
	case Ansible:
		return scalar.YAML11
	}
	return scalar.Kubernetes
}

// kindByPlace also returns the folder of the file's chart.
func (f *File) kindByPlace(recheck bool) (Kind, string) {
	dir, name := filepath.Dir(f.Path), filepath.Base(f.Path)
	if name == settingsName {
		return SettingsFile, ""
	}
	isChart := func(dir string) bool { return f.Path != "" && f.Workspace.charts.get(f.Workspace, dir, recheck) }
	nearestChart := func() string {
		for above := range upward(dir) {
			if isChart(above) {
				return above
			}
		}
		return ""
	}

	language, helm := kindByLanguage(f.languageID), f.Settings.helm
	if f.Path != "" && (helm == nil || *helm) {
		if chart := f.Workspace.chartOfTemplates(dir, recheck); chart != "" {
			return HelmTemplate, chart
		}
	}
	folders := strings.Split(filepath.ToSlash(dir), "/")
	if slices.Contains(folders, templatesFolder) {
		switch {
		case language == HelmTemplate && hasYAMLName(name):
			language = Generic // editors guess Helm from the folder's name alone
		case name == notesName, name[0] == '_' && filepath.Ext(name) == helperExtension:
			language = HelmTemplate // hooks and editors pick these by name, and they are not YAML
		}
	}
	switch {
	case name == chartName:
		return HelmChart, dir
	case isValuesName(name) && isChart(dir):
		return HelmValues, dir
	case (filepath.Base(dir) == "ci" || isValuesName(name)) && isChart(filepath.Dir(dir)):
		return HelmValues, filepath.Dir(dir)
	case helm != nil && *helm, helm == nil && language == HelmTemplate:
		return HelmTemplate, nearestChart()
	case language == HelmValues:
		return HelmValues, nearestChart()
	case language != Generic && language != HelmTemplate:
		return language, ""
	}
	return kindByName(folders, name), ""
}

// chartOfTemplates returns the chart whose templates folder is dir or holds it, or "".
func (w *Workspace) chartOfTemplates(dir string, recheck bool) string {
	for above := range upward(dir) {
		if filepath.Base(above) == templatesFolder && w.charts.get(w, filepath.Dir(above), recheck) {
			return filepath.Dir(above)
		}
	}
	return ""
}

func kindByLanguage(id string) Kind {
	switch strings.TrimPrefix(id, "yaml.") {
	case "dockercompose", "docker-compose":
		return Compose
	case "github-actions-workflow", "github-action", "github", "ghaction":
		return Workflow
	case "ansible":
		return Ansible
	case "helm":
		return HelmTemplate
	case "helm-values":
		return HelmValues
	}
	return Generic
}

func isValuesName(name string) bool {
	return slices.Contains(strings.FieldsFunc(name, func(r rune) bool { return r == '.' || r == '-' || r == '_' }), "values")
}

func kindByName(folders []string, name string) Kind {
	stem := strings.TrimSuffix(name, filepath.Ext(name))
	first, _, _ := strings.Cut(name, ".")
	switch {
	case len(folders) > 1 && slices.Equal(folders[len(folders)-2:], []string{".github", "workflows"}), stem == "action":
		return Workflow
	case first == "compose", strings.HasPrefix(name, "docker-compose"), strings.HasPrefix(name, "docker-stack"):
		return Compose
	case stem == "kustomization", name == "Kustomization":
		return Kustomization
	case stem == "molecule", inAnsibleFolder(folders, stem):
		return Ansible
	}
	return Generic
}

// inAnsibleFolder knows a role that is a repository of its own by its main.yml.
func inAnsibleFolder(folders []string, stem string) bool {
	role := slices.Index(folders, "roles")
	for i, folder := range folders {
		switch folder {
		case "group_vars", "host_vars":
			return true
		case "tasks", "handlers", "defaults", "vars", "meta":
			if role >= 0 && i > role+1 || (stem == "main" || stem == "runtime" && folder == "meta") && i == len(folders)-1 {
				return true
			}
		}
	}
	return false
}

// kindByContent goes by the first document that holds a collection. It runs on
// each edit, so it looks only at the top of the file.
func kindByContent(tree *syntax.File, placed Kind) Kind {
	const mostDocuments = 4
	for index := range min(tree.NumDocuments(), mostDocuments) {
		switch root := tree.Document(index).Root(); root.Kind() {
		case syntax.Map:
			return kindOfMap(root, placed)
		case syntax.Seq:
			if placed == Generic && holdsPlaysOrTasks(root) {
				return Ansible
			}
			return placed
		}
	}
	return placed
}

func kindOfMap(root syntax.Node, placed Kind) Kind {
	var services, triggers, jobs, runs bool
	for key, value := range root.Entries() {
		switch key.Value() {
		case "apiVersion":
			return Generic
		case "services":
			services = value.Kind() == syntax.Map
		case "on":
			triggers = true
		case "jobs":
			jobs = value.Kind() == syntax.Map
		case "runs":
			runs = value.Get("using").Exists()
		}
	}
	switch {
	case placed != Generic:
		return placed
	case triggers && jobs, runs:
		return Workflow
	case services:
		return Compose
	}
	return Generic
}

func holdsPlaysOrTasks(list syntax.Node) bool {
	const mostItems = 8
	item := list.First()
	for range mostItems {
		if isPlayOrTask(item) {
			return true
		}
		item = list.After(item)
	}
	return false
}

func isPlayOrTask(item syntax.Node) bool {
	for key, value := range item.Entries() {
		switch name := key.Value(); name {
		case "hosts": // an Ingress's tls list has hosts too, but as a list
			if value.Kind() == syntax.Scalar || item.Get("tasks").Exists() || item.Get("roles").Exists() {
				return true
			}
		case "import_playbook", "import_tasks", "include_tasks", "import_role", "include_role", "include_vars", "set_fact",
			"become", "become_user", "register", "changed_when", "failed_when", "ignore_errors", "delegate_to", "with_items",
			"with_dict", "with_fileglob", "loop_control", "gather_facts", "run_once", "no_log":
			return true
		case "block": // Buildkite's is a string
			if value.Kind() == syntax.Seq {
				return true
			}
		default:
			if strings.HasPrefix(name, "ansible.") || strings.HasPrefix(name, "community.") {
				return true
			}
		}
	}
	return false
}

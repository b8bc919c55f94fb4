// Package filekind says which tool a file is written for.
package filekind

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/kyaml/kyaml/analysis/internal/disk"
	"github.com/kyaml/kyaml/analysis/internal/settings"
	"github.com/kyaml/kyaml/analysis/internal/store"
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
	Built                     // the output of a build
	OpenBuilt                 // the same, where something could not be read
)

// IsBuilt reports whether a file is the output of a build.
func IsBuilt(k Kind) bool { return k == Built || k == OpenBuilt }

// The names that Helm gives a meaning.
const (
	chartName       = "Chart.yaml"
	templatesFolder = "templates"
	notesName       = "NOTES.txt"
	helperExtension = ".tpl"
)

// Dialect returns the grammar of a file whose kind [ByPlace] gave.
func Dialect(k Kind) syntax.Dialect {
	if k == HelmTemplate {
		return syntax.Helm
	}
	return syntax.YAML
}

// ByPlace goes by a file's name, folder, language and settings. It also returns the folder of its chart.
func ByPlace(r *store.Reader, path, languageID string, s *settings.Settings) (Kind, string) {
	dir, name := filepath.Dir(path), filepath.Base(path)
	if name == settings.FileName {
		return SettingsFile, ""
	}
	isChart := func(dir string) bool { return path != "" && HoldsChart(r, dir) }
	nearestChart := func() string {
		for above := range disk.Upward(dir) {
			if isChart(above) {
				return above
			}
		}
		return ""
	}

	if settings.InternalOf(s).Role == "values" {
		return HelmValues, nearestChart()
	}
	language, helm := kindByLanguage(languageID), settings.InternalOf(s).Helm
	if path != "" && (helm == nil || *helm) {
		if chart := chartOfTemplates(r, dir); chart != "" {
			return HelmTemplate, chart
		}
	}
	folders := strings.Split(filepath.ToSlash(dir), "/")
	if slices.Contains(folders, templatesFolder) {
		switch {
		case language == HelmTemplate && HasYAMLName(name):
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
func chartOfTemplates(r *store.Reader, dir string) string {
	for above := range disk.Upward(dir) {
		if filepath.Base(above) == templatesFolder && HoldsChart(r, filepath.Dir(above)) {
			return filepath.Dir(above)
		}
	}
	return ""
}

// ParentChart returns the folder of the chart that has the one in dir under its charts folder, or "".
func ParentChart(r *store.Reader, dir string) string {
	if charts := filepath.Dir(dir); filepath.Base(charts) == "charts" && HoldsChart(r, filepath.Dir(charts)) {
		return filepath.Dir(charts)
	}
	return ""
}

// HoldsChart reports whether a folder has a Chart.yaml.
func HoldsChart(r *store.Reader, dir string) bool {
	return disk.Stat(r, disk.Child(dir, chartName)) == disk.File
}

// HasYAMLName reports whether a name ends in .yaml, .yml or .kyaml.
func HasYAMLName(name string) bool {
	extension := strings.ToLower(filepath.Ext(name))
	return extension == ".yaml" || extension == ".yml" || extension == ".kyaml"
}

// IsChartText reports whether Helm reads a file whose name is not YAML's.
func IsChartText(r *store.Reader, dir, name string) bool {
	return (filepath.Ext(name) == helperExtension || name == notesName) && chartOfTemplates(r, dir) != ""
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
	words := strings.FieldsFunc(name, func(r rune) bool { return r == '.' || r == '-' || r == '_' })
	return slices.Contains(words, "values") && !strings.Contains(name, "values.schema.")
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

// ByContent refines what [ByPlace] gave, by the first document that holds a collection. It runs on
// each edit, so it looks only at the top of the file.
func ByContent(tree *syntax.File, placed Kind) Kind {
	if placed != Generic && placed != Compose && placed != Workflow { // a manifest may well be called action.yaml
		return placed
	}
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

package render

import (
	"embed"
	"strings"

	"github.com/kyaml/kyaml/analysis/workspace"
)

//go:embed base/*.kyaml
var baseFiles embed.FS

// A Base is a template that comes with the program.
type Base struct {
	Name  string // in lower case; for a template of one object, its kind
	Title string
	Text  string
	short string // as kubectl has it
}

// Description returns the sentence that opens the template.
func (b Base) Description() string {
	line, _, _ := strings.Cut(b.Text, "\n")
	return strings.TrimSpace(strings.TrimPrefix(line, "#"))
}

// Bases returns the base templates.
func Bases() []Base {
	bases := []Base{
		{Title: "Namespace", short: "ns"},
		{Title: "Deployment", short: "deploy"},
		{Title: "StatefulSet", short: "sts"},
		{Title: "Service", short: "svc"},
		{Title: "Ingress", short: "ing"},
		{Title: "ConfigMap", short: "cm"},
		{Title: "Secret"},
		{Title: "PersistentVolumeClaim", short: "pvc"},
		{Title: "Job"},
		{Title: "CronJob", short: "cj"},
		{Name: "webapp", Title: "Web application"},
		{Name: "stack", Title: "Swarm stack", short: "swarm"},
	}
	for i := range bases {
		base := &bases[i]
		if base.Name == "" {
			base.Name = strings.ToLower(base.Title)
		}
		text, _ := baseFiles.ReadFile("base/" + base.Name + ".kyaml") // a test opens each
		base.Text = string(text)
	}
	return bases
}

// FindBase returns the base template with a name, kind or short name, in any case.
func FindBase(name string) (Base, bool) {
	for _, base := range Bases() {
		if strings.EqualFold(name, base.Name) || base.short != "" && strings.EqualFold(name, base.short) {
			return base, true
		}
	}
	return Base{}, false
}

// OpenBase opens the template that [FindBase] finds.
func OpenBase(ws *workspace.Workspace, name string) (*Template, bool) {
	base, found := FindBase(name)
	if !found {
		return nil, false
	}
	t, err := Open(ws.Open("", "kyaml", base.Text))
	if err != nil {
		return nil, false
	}
	t.name, t.title = base.Name, base.Title
	return t, true
}

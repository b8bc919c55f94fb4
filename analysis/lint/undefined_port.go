package lint

import (
	"slices"
	"strings"

	"github.com/kyaml/kyaml/analysis/internal/objects"
	"github.com/kyaml/kyaml/analysis/spell"
)

var undefinedPortRule = Rule{
	Name:     "undefined-port",
	Severity: Warning,
	Summary:  "A field asks for a port that the Service, the selected pods or the container here do not have.",
	Doc: "An Ingress or a route then has no backend, a Service no endpoints, and a probe never passes. A container need not\n" +
		"declare a port that is given by number, so only its named ports are checked.",
	Bad: "apiVersion: networking.k8s.io/v1\nkind: Ingress\nmetadata:\n  name: shop\nspec:\n  defaultBackend:\n" +
		"    service: {name: shop, port: {number: 8080}}\n",
	Good: "apiVersion: networking.k8s.io/v1\nkind: Ingress\nmetadata:\n  name: shop\nspec:\n  defaultBackend:\n" +
		"    service: {name: shop, port: {number: 80}}\n",
	ExampleFiles: map[string]string{"service.yaml": "apiVersion: v1\nkind: Service\nmetadata:\n  name: shop\nspec:\n  ports:\n    - {port: 80, targetPort: 8080}\n"},
	needs:        allFields,
	project:      onReferences(checkPort, objects.ServicePort, objects.ContainerPort),
}

// foreignPorts are those of a mesh's sidecar, and the word with which AWS's ingress controller names no port.
var foreignPorts = []string{"http-envoy-prom", "linkerd-admin", "linkerd-proxy", "use-annotation"}

func checkPort(p *projectPass, m objects.Mention) {
	if m.Local {
		checkProbePort(p, m)
		return
	}
	lacking := p.lacking(m)
	if len(lacking) == 0 || slices.Contains(foreignPorts, m.Value) {
		return
	}
	target := lacking[0]
	f := portFinding(m, "The "+titleOf(target.ID), target.Names(m.Part))
	if m.Selector != nil {
		f.needs = allObjects // the selector may pick others too
	}
	p.report(projectFinding{Finding: f, other: target, note: "the " + target.Kind})
}

// checkProbePort looks only in the probe's own container, as the kubelet does.
func checkProbePort(p *projectPass, m objects.Mention) {
	container := m.Node.Parent().Parent().Parent()
	if objects.FieldOf(container) == "lifecycle" {
		container = container.Parent()
	}
	if field := objects.FieldOf(container); field != "containers" && field != "initContainers" {
		return
	}
	if ports, sure := objects.Around(m.Node).PortsOf(container); sure && !slices.Contains(ports, m.Name) {
		p.report(projectFinding{Finding: portFinding(m, "The container "+code(container.Lookup("name").Value()), ports)})
	}
}

func portFinding(m objects.Mention, holder string, declared []objects.Name) Finding {
	f := Finding{Span: head(m.Node), Message: holder + " has no port named " + code(m.Value)}
	byNumber := objects.IsNumber(m.Value)
	if byNumber {
		f.Message = holder + " has no port " + m.Value
	}
	ports := slices.DeleteFunc(valuesOf(declared), func(port string) bool { return objects.IsNumber(port) != byNumber })
	meant, isNear := spell.Nearest(m.Value, ports)
	const mostListed = 4
	switch {
	case len(ports) == 1 && byNumber:
		f.Message += ", only " + ports[0]
		f.Fixes = []Fix{replaceFix("Write "+code(ports[0]), m.Node.Content(), ports[0]).preferred()}
	case isNear && !byNumber:
		f.Message += ": did you mean " + code(meant) + "?"
		f.Fixes = respellFixes(m, meant)
	case len(ports) > 0 && len(ports) <= mostListed:
		f.Message += ", only `" + strings.Join(ports, "`, `") + "`"
	}
	return f
}

package rendering

import (
	"github.com/kyaml/kyaml/analysis/internal/gotemplate"
)

// A baseline is a rendering whose outputs serve again where other values would not change them.
type baseline struct {
	roots map[string]gotemplate.Value
	// These end before the first template that alters the values.
	outputs []Output
	reads   []gotemplate.Reads
}

// runAll returns the output of each template, in the order in which Helm runs them. Top names the outermost chart.
func (r *Renderer) runAll(l *layout, roots map[string]gotemplate.Value, top string) []Output {
	object, first := roots[top].Data.(map[string]any), l.first
	r.Machine.Watch(object)
	var changes gotemplate.Changes
	if first == nil {
		l.first = &baseline{roots: roots}
	} else {
		for _, root := range first.roots {
			delete(root.Data.(map[string]any), "Template") // each template gets its own
		}
		changes = gotemplate.Compare(first.roots[top].Data.(map[string]any), object)
	}
	outputs := make([]Output, len(l.printing))
	for i, t := range l.printing {
		if first != nil && i < len(first.outputs) && !r.Machine.Altered() && r.Machine.OnPrint == nil &&
			len(first.outputs[i].Faults) == 0 && !changes.Reach(first.reads[i]) {
			t.enter(roots) // a parent can see that of a subchart
			outputs[i] = first.outputs[i]
		} else if outputs[i] = r.run(t, roots); first == nil && !r.Machine.Altered() {
			l.first.outputs, l.first.reads = append(l.first.outputs, outputs[i]), append(l.first.reads, r.Machine.Reads())
		}
	}
	return outputs
}

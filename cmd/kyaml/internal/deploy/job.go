package deploy

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"reflect"
	"strings"

	kubeyaml "k8s.io/apimachinery/pkg/util/yaml"
	"sigs.k8s.io/yaml"

	"github.com/kyaml/kyaml/analysis/lint"
	"github.com/kyaml/kyaml/format/render"
)

// A job is a rendered template that has passed our own checks.
type job struct {
	// notes tell of the dropped fields, and of the findings that do not stop it.
	notes    []string
	rendered *render.Result
	objects  []json.RawMessage
	// dir is where a stack's relative paths start.
	dir string
	// earlier is the deployment's record, as the last run left it.
	earlier *record
}

// Faults is the error for a manifest that has findings of error severity.
type Faults []render.Finding

func (f Faults) Error() string {
	text := "nothing was deployed, since the manifest has errors:"
	for _, finding := range f {
		text += "\n  " + finding.String()
	}
	return text
}

// newJob checks a template that was rendered as KYAML.
func newJob(ctx context.Context, t *render.Template, rendered *render.Result, options Options) (*job, error) {
	j := &job{rendered: rendered, dir: t.Dir()}
	if options.allows(DropUnknownFields) {
		dropped, err := rendered.DropUnknownFields(ctx)
		if err != nil {
			return nil, err
		}
		for _, field := range dropped {
			j.notes = append(j.notes, droppedNote(field))
		}
	}
	findings, err := rendered.Check(ctx)
	if err != nil {
		return nil, err
	}
	var faults Faults
	for _, finding := range findings {
		if finding.Severity == lint.Error {
			faults = append(faults, finding)
		} else {
			j.notes = append(j.notes, "Warning: "+finding.String())
		}
	}
	if len(faults) > 0 {
		return nil, faults
	}
	if j.objects, err = rendered.Objects(); err != nil {
		return nil, err
	}
	if rendered.Target == render.Kubernetes {
		if err := confirmReading(rendered.Manifest, j.objects); err != nil {
			return nil, fmt.Errorf("nothing was deployed: %s", rendered.Mask(err.Error()))
		}
	}
	return j, nil
}

// confirmReading has Kubernetes' own reader vouch that the objects we send are those of the manifest.
func confirmReading(manifest string, objects []json.RawMessage) error {
	var theirs []any
	for documents := kubeyaml.NewYAMLReader(bufio.NewReader(strings.NewReader(manifest))); ; {
		text, err := documents.Read()
		if errors.Is(err, io.EOF) {
			break
		}
		var value any
		if err == nil {
			err = yaml.Unmarshal(text, &value)
		}
		if err != nil {
			return fmt.Errorf("the manifest is not one that Kubernetes can read: %w", err)
		}
		theirs = appendObjects(theirs, value)
	}
	if len(theirs) != len(objects) {
		return fmt.Errorf("the manifest has %d objects, but Kubernetes reads %d", len(objects), len(theirs))
	}
	for i, text := range objects {
		var ours any
		if json.Unmarshal(text, &ours) != nil || !reflect.DeepEqual(ours, theirs[i]) {
			return fmt.Errorf("object %d means something else to Kubernetes than to kyaml", i+1)
		}
	}
	return nil
}

// appendObjects puts a List's items in its place, and passes over an empty document.
func appendObjects(objects []any, value any) []any {
	if value == nil {
		return objects
	}
	fields, _ := value.(map[string]any)
	items, hasItems := fields["items"].([]any)
	if !hasItems || !strings.HasSuffix(object{fields: fields}.kind(), "List") {
		return append(objects, value)
	}
	for _, item := range items {
		objects = appendObjects(objects, item)
	}
	return objects
}

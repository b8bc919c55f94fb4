package kustomize

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/kyaml/kyaml/analysis/internal/layers"
	"github.com/kyaml/kyaml/analysis/syntax"
)

var operations = []string{"add", "remove", "replace", "move", "copy", "test"}

// explainOperation says why a JSON patch operation fails. Unless it is known to, there may be no fault.
func explainOperation(operation layers.Node, objects []builtObject, fails bool) *layers.Fault {
	op := operation.Get("op")
	for _, field := range []string{"op", "path"} {
		if operation.Get(field).Value() == "" {
			return layers.LacksField(operation, field, "A JSON patch operation needs "+layers.Code(field))
		}
	}
	if !slices.Contains(operations, op.Value()) {
		return layers.NewFault(layers.BrokenBuild, op, "A JSON patch has no operation "+layers.Code(op.Value())).Suggest(op.Value(), operations)
	}
	for _, field := range []string{"from", "path"} {
		at := operation.Get(field)
		if !at.Exists() {
			continue
		}
		names := layers.Pointer(at.Value())
		if len(names) == 0 {
			return layers.NewFault(layers.BrokenBuild, at, "A JSON patch's path starts with `/`, and has one between its parts")
		}
		// These operations make the last part of their path.
		makes := field == "path" && op.Value() != "remove" && op.Value() != "replace" && op.Value() != "test"
		for _, object := range objects {
			holder, missing := layers.Walk(object.Node, names)
			_, parentMissing := layers.Walk(object.Node, names[:len(names)-1])
			index, err := strconv.Atoi(missing)
			if missing != "" && (!makes || parentMissing != "" || holder.Kind() != syntax.Map && missing != "-" && (err != nil || index > holder.Len())) {
				return noSuchField(at, "Cannot "+op.Value(), object, holder, missing)
			}
		}
	}
	if op.Value() == "test" && fails {
		return layers.NewFault(layers.BrokenBuild, operation.Get("value").Or(op), "The test fails, as "+layers.Code(operation.Get("path").Value())+" has another value")
	}
	return nil
}

var missingField = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile("fieldPath `(.*?)` is missing|unable to find (?:or create )?field \"(.*?)\" in replacement|field specified in var")
})

// explainFieldPath says where the field path of a replacement or a var leads nowhere.
func explainFieldPath(step *layers.Step, err error, objects []builtObject) *layers.Fault {
	found := missingField().FindStringSubmatch(strings.ReplaceAll(err.Error(), `\"`, `"`))
	if found == nil {
		return nil
	}
	at, action := step.Node.Field("fieldref", "fieldPath").Or(step.Node), "Cannot read"
	if step.Field != "vars" {
		if at = scalarIn([]layers.Node{step.Node}, found[1]+found[2]); !at.Exists() {
			return nil
		}
		if found[1] != "" {
			objects = objects[:min(len(objects), 1)]
		} else if action = "Cannot replace"; step.Node.Field("source").Exists() {
			objects = selectedBy(at.With(at.Parent().Parent()).Field("select"), objects[min(len(objects), 1):])
		}
	}
	for _, object := range objects {
		if holder, missing := layers.Walk(object.Node, layers.FieldPath(at)); missing != "" {
			return noSuchField(at, action, object, holder, missing)
		}
	}
	return layers.NewFault(layers.MissingTarget, at, action+" "+layers.Code(at.Value())+", as the object has no value there")
}

// selectedBy prefers the objects of a selector's kind and name.
func selectedBy(selector layers.Node, objects []builtObject) []builtObject {
	return slices.DeleteFunc(slices.Clone(objects), func(object builtObject) bool {
		id, kind := object.id, selector.Field("kind").Value()
		return kind != "" && kind != id.Kind || !strings.Contains(object.Get("metadata").Get("name").Value(), selector.Field("name").Value())
	})
}

func noSuchField(at layers.Node, action string, object builtObject, holder syntax.Node, missing string) *layers.Fault {
	where := object.id.String()
	if holder.Parent().Exists() {
		where = layers.Code(holder.Path()) + " of " + where
	}
	lead := action + " " + layers.Code(at.Value()) + ", as " + where
	candidates := layers.Keys(holder)
	message := lead + " has no " + layers.Code(missing)
	if holder.Kind() == syntax.Seq {
		if key, _, isTest := strings.Cut(strings.TrimPrefix(missing, "["), "="); isTest {
			for item := range holder.Items() {
				candidates = append(candidates, "["+key+"="+item.Lookup(key).Value()+"]")
			}
		} else {
			message = lead + " is a list of " + strconv.Itoa(holder.Len()) + ", counted from 0"
		}
	}
	fault := layers.NewFault(layers.MissingTarget, at, message).Suggest(missing, candidates)
	if fault.Near != "" {
		path := at.Value()
		if strings.Count(path, missing) == 1 || strings.HasSuffix(path, missing) {
			cut := strings.LastIndex(path, missing)
			fault.Near = path[:cut] + fault.Near + path[cut+len(missing):]
		} else {
			fault.Near = ""
		}
	}
	return fault
}

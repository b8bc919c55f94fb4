package main

import (
	"cmp"
	"encoding/json"
	"fmt"
	"go/ast"
	"go/types"
	"maps"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// mayBeAbsent lists fields that the source calls required, though the API server
// takes their zero value.
var mayBeAbsent = []string{
	"CSIDriver.spec", "CSINode.spec", "CSINodeSpec.drivers", "Event.involvedObject", "ForZone.name", "HTTPHeader.value",
	"ISCSIPersistentVolumeSource.lun", "ISCSIVolumeSource.lun", "LimitRangeSpec.limits", "ManagedFieldsEntry.operation",
	"PodFailurePolicy.rules", "PreferredSchedulingTerm.preference", "ResourcePool.generation",
	"ScaleIOPersistentVolumeSource.secretRef", "ScaleIOVolumeSource.secretRef", "SleepAction.seconds", "Sysctl.value", "TokenRequest.audience",
	"TypedLocalObjectReference.kind", "TypedLocalObjectReference.name",
}

// unmarkedEnums lists types that lack the marker, though the API server takes
// none but their constants.
var unmarkedEnums = []string{
	"ConversionStrategyType", "HPAScalingPolicyType", "LabelSelectorOperator", "MetricSourceType", "MetricTargetType",
	"PersistentVolumeClaimRetentionPolicyType", "ResourceScope", "ScalingPolicySelect",
}

func (s *source) key() string { return path.Base(path.Dir(s.path)) + "/" + path.Base(s.path) }

func (s *source) importName() string { return strings.ReplaceAll(s.key(), "/", "") }

func (set sourceSet) tables(release string) string {
	var imports, kinds, fields, limits, enums []string
	for _, s := range set {
		own := set.kinds(s)
		if len(own) > 0 {
			imports = append(imports, fmt.Sprintf("%s %q", s.importName(), s.path))
		}
		kinds = append(kinds, own...)
		for name, d := range s.types {
			if body, isStruct := d.expr.(*ast.StructType); isStruct {
				fields = append(fields, set.fields(s, name, body)...)
				limits = append(limits, s.limits(name, body)...)
			} else if row := set.enum(s, name); row != "" {
				enums = append(enums, row)
			}
		}
	}
	sorted := func(rows []string) string { return strings.Join(slices.Sorted(slices.Values(rows)), "\n") }
	return fmt.Sprintf(`package kube

import (
%s
)

// Release is the minor version of Kubernetes that the tables describe.
const Release = %s

var kinds = [...]Kind{
%s
}

var fields = [...]Field{
%s
}

var limits = [...]limit{
%s
}

var enums = [...]Enum{
%s
}
`, sorted(imports), release, sorted(kinds), sorted(fields), sorted(limits), sorted(enums))
}

func (set sourceSet) kinds(s *source) []string {
	group, _ := set.text(s, "GroupName")
	var rows []string
	for name, d := range s.types {
		if s.path == metaPath || !d.markers.has("genclient") && !embeds(d.expr, "metav1.ObjectMeta", "metav1.TypeMeta") {
			continue
		}
		row := fmt.Sprintf("{Name: %q, APIVersion: %q, Type: (*%s.%s)(nil)", name, path.Join(group, s.version), s.importName(), name)
		for _, stage := range []string{"Introduced", "Deprecated", "Removed"} {
			if release := s.returned(name + ".APILifecycle" + stage); len(release) == 2 {
				row += fmt.Sprintf(", %s: %s", stage, release[1])
			}
		}
		if d.markers.has("genclient:nonNamespaced") {
			row += ", ClusterWide: true"
		}
		rows = append(rows, row+"},")
	}
	return rows
}

// embeds reports whether a struct has a field of each of the types.
func embeds(expr ast.Expr, typeNames ...string) bool {
	body, isStruct := expr.(*ast.StructType)
	for _, name := range typeNames {
		if !isStruct || !slices.ContainsFunc(body.Fields.List, func(f *ast.Field) bool { return types.ExprString(f.Type) == name }) {
			return false
		}
	}
	return true
}

func (set sourceSet) fields(s *source, owner string, body *ast.StructType) []string {
	var rows []string
	for _, field := range body.Fields.List {
		tag, _ := jsonTag(field)
		name, options, _ := strings.Cut(tag, ",")
		if name == "" || name == "-" {
			continue
		}
		marks := markersOf(field.Doc)
		value := set.defaultOf(s, marks["default"])
		required := marks.has("required") || !marks.has("optional") && !strings.Contains(options, "omit")
		// The server cannot tell an absent boolean from false.
		required = required && value == "" && types.ExprString(field.Type) != "bool" && !slices.Contains(mayBeAbsent, owner+"."+name)
		if required || value != "" {
			rows = append(rows, fmt.Sprintf("{%q, %t, %q},", s.key()+"."+owner+"."+name, required, value))
		}
	}
	return rows
}

// limitTag matches the validation tags that hold whatever the feature gates are.
var limitTag = regexp.MustCompile(`(?m)^\+k8s:(?:(?:alpha|beta)\([^)]*\)=\+k8s:)?((?:each(?:Val|Key)=\+k8s:)?` +
	`(?:(?:minimum|maximum|maxItems|maxLength|maxBytes|format|unique|listMapKey)=\S+|listType=(?:set|map)|unionMember|zeroOrOneOfMember|customUnique))(?: .*)?$`)

func (s *source) limits(owner string, body *ast.StructType) []string {
	var rows []string
	for _, field := range body.Fields.List {
		var tags []string
		for _, match := range limitTag.FindAllStringSubmatch(field.Doc.Text(), -1) {
			tags = append(tags, strings.NewReplacer("+k8s:", "", `"`, "").Replace(match[1]))
		}
		tag, _ := jsonTag(field)
		if name, _, _ := strings.Cut(tag, ","); name != "" && tags != nil && !strings.HasSuffix(owner, "Status") {
			rows = append(rows, fmt.Sprintf("{%q, %q},", s.key()+"."+owner+"."+name, strings.Join(tags, " ")))
		}
	}
	return rows
}

func (set sourceSet) defaultOf(s *source, marker string) string {
	if name, isReference := strings.CutPrefix(marker, "ref("); isReference {
		if text, found := set.text(s, strings.TrimSuffix(name, ")")); found {
			return strconv.Quote(text)
		}
	}
	if !json.Valid([]byte(marker)) {
		return ""
	}
	return marker
}

func (set sourceSet) enum(s *source, typeName string) string {
	names := slices.SortedFunc(maps.Keys(s.constants), func(a, b string) int {
		return cmp.Or(cmp.Compare(s.constants[a].value.Pos(), s.constants[b].value.Pos()), cmp.Compare(a, b))
	})
	var values []string
	for _, name := range names {
		if s.constants[name].typeName != typeName {
			continue
		}
		if text, _ := set.text(s, name); text != "" && !slices.Contains(values, text) {
			values = append(values, text)
		}
	}
	if len(values) == 0 {
		return ""
	}
	closed := s.types[typeName].markers.has("enum") || slices.Contains(unmarkedEnums, typeName)
	return fmt.Sprintf("{%q, %t, %#v},", s.key()+"."+typeName, closed, values)
}

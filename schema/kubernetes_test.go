package schema

import (
	"encoding/base64"
	"fmt"
	"math/rand/v2"
	"os"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/api/resource"
	"sigs.k8s.io/randfill"

	"github.com/kyaml/kyaml/schema/internal/kube"
)

func TestBuiltinKinds(t *testing.T) {
	pod := func(container string) string {
		return `{"spec": {"containers": [{"name": "a", ` + container + `}]}}`
	}
	const at = "/spec/containers/0"
	for value, want := range map[string]string{
		pod(`"imagePullPolicy": "", "ports": null`):                   "",
		pod(`"imagePullPolicy": "always"`):                            at + `/imagePullPolicy unlisted "Always", "Never" or "IfNotPresent"`,
		pod(`"ports": [{}]`):                                          at + "/ports/0 missing containerPort",
		pod(`"ports": [{"containerPort": 3000000000}]`):               at + "/ports/0/containerPort invalid does not fit in 32 bits",
		pod(`"resources": {"limits": {"cpu": 0.5, "memory": "1GB"}}`): at + "/resources/limits/memory invalid is not a quantity, such as 250m, 1.5, 512Mi or 2G",
		pod(`"livenessProbe": {"httpGet": {"port": true}}`):           at + "/livenessProbe/httpGet/port type string or integer",
		pod(`"Image": "a"`):                                           at + "/Image unknown",
		`{"metadata": {"labels": {"namespace": "a"}}}`:                "/metadata/labels/namespace swallowed",
		`{"status": {"conditions": [{}], "phase": 1}}`:                "/status/phase type string",
	} {
		expect(t, value, problemsOf(Builtin(Kind{"v1", "Pod"}), decoded(t, value)), want)
	}
}

// What the Go types write, the schemas must know by name and type.
func TestEveryKindTakesItsOwnEncoding(t *testing.T) {
	filler := randfill.NewWithSeed(1).NilChance(0).NumElements(1, 1).MaxDepth(14).SkipFieldsWithPattern(regexp.MustCompile("^(FieldsV1|Raw|Object|Validation|Schema)$"))
	for _, k := range kube.Kinds() {
		object := reflect.New(reflect.TypeOf(k.Type).Elem()).Interface()
		filler.Fill(object)
		tree := treeOf(decoded(t, jsonText(object)))
		for _, p := range Builtin(Kind{k.APIVersion, k.Name}).Validate(tree, 0) {
			if p.Fault == UnknownField || p.Fault == WrongType {
				t.Errorf("%s %s: %s is refused", k.APIVersion, k.Name, tree.paths[p.Node])
			}
		}
	}
}

func TestTheTablesAreOfTheLinkedRelease(t *testing.T) {
	text, err := os.ReadFile("../go.mod")
	if want := fmt.Sprintf("k8s.io/api v0.%d.", int(Latest)); err != nil || !strings.Contains(string(text), want) {
		t.Errorf("go.mod does not require %s: run go generate ./schema/... (%v)", want, err)
	}
	for _, kind := range []Kind{{"apiextensions.k8s.io/v1", "CustomResourceDefinition"}, {"apiregistration.k8s.io/v1", "APIService"}, {"apps/v1", "Deployment"}} {
		expect(t, kind.Name, slices.Contains(Kinds(Latest), kind) && Builtin(kind).Names("spec"), true)
	}
}

func TestLifecycles(t *testing.T) {
	for kind, want := range map[Kind]string{
		{"extensions/v1beta1", "Ingress"}:                  "1.22 networking.k8s.io/v1",
		{"extensions/v1beta1", "Deployment"}:               "1.16 apps/v1",
		{"batch/v1beta1", "CronJob"}:                       "1.25 batch/v1",
		{"autoscaling/v2beta2", "HorizontalPodAutoscaler"}: "1.26 autoscaling/v2",
		{"events.k8s.io/v1beta1", "Event"}:                 "1.25 events.k8s.io/v1",
		{"policy/v1beta1", "PodSecurityPolicy"}:            "1.25 ",
	} {
		lifecycle, _ := LifecycleOf(kind)
		next, _ := Replacement(kind, Latest)
		expect(t, kind.Name, lifecycle.Removed.String()+" "+next.APIVersion, want)
	}
	for text, want := range map[string]Release{"1.30": 30, "v1.9.2": 9, "2.1": 0, "1.x": 0, "": 0} {
		release, valid := ParseRelease(text)
		expect(t, text, valid && release == want, want != 0)
	}
}

func TestCustomResources(t *testing.T) {
	s := CustomResource(decoded(t, `{"spec": {"versions": [{"name": "v0"}, {"name": "v1", "subresources": {"status": {}}, "schema": {"openAPIV3Schema": {
		"type": "object", "properties": {
			"status": {"type": "object", "required": ["phase"]},
			"spec": {"type": "object", "required": ["size", "mode"], "properties": {
				"size": {"x-kubernetes-int-or-string": true},
				"mode": {"type": "string", "default": "fast"},
				"free": {"type": "object", "x-kubernetes-preserve-unknown-fields": true, "properties": {"known": {"type": "object"}}},
				"inner": {"type": "object", "x-kubernetes-embedded-resource": true},
				"one": {"type": "object", "properties": {"a": {}, "b": {}}, "oneOf": [{"required": ["a"]}, {"required": ["b"]}]}}}}}}}]}}`), "v1")
	for value, want := range map[string]string{
		`{"kind": "W", "spec": {"size": "1"}, "status": {}}`:                  "",
		`{"spec": {"size": null}}`:                                            "/spec missing size",
		`{"spec": {"size": 1.5, "other": 1}}`:                                 "/spec/other unknown; /spec/size type string or integer",
		`{"spec": {"size": 1, "free": {"any": 1, "known": {"any": 1}}}}`:      "/spec/free/known/any unknown",
		`{"spec": {"size": 1, "inner": {"kind": "A", "metadata": {"x": 1}}}}`: "/spec/inner/metadata/x unknown",
		`{"spec": {"size": 1, "one": {}}}`:                                    "/spec/one missing a|b",
		`{"metadata": {"labels": {"a": 1}}}`:                                  "/metadata/labels/a type string",
	} {
		expect(t, value, problemsOf(s, decoded(t, value)), want)
	}
}

func TestFormatsAgreeWithTheServersDecoders(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	word := func(letters string, longest int) string {
		text := make([]byte, 1+random.IntN(longest))
		for i := range text {
			text[i] = letters[random.IntN(len(letters))]
		}
		return string(text)
	}
	for range 20_000 {
		text := word("0159.+-eEKMimkB", 4)
		_, err := resource.ParseQuantity(text)
		// The server takes most units with no number as zero, but not all.
		if err == nil || strings.ContainsAny(text[:1], "0159") {
			expect(t, "the quantity "+text, IsQuantity(text), err == nil)
		}
		text = word("aZ0+/=\n-", 8)
		_, err = base64.StdEncoding.DecodeString(text)
		expect(t, "the base64 "+text, isBase64(text), err == nil)
	}
}

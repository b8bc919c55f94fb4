package builtin

import (
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/api/validate/content"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/kyaml/kyaml/schema/internal/kube"
)

func TestFormatsAgreeWithAPIMachinery(t *testing.T) {
	formats := map[string]struct {
		ours   format
		theirs func(string) []string
	}{
		"DNS label":    {dnsLabel, content.IsDNS1123Label},
		"letter label": {letterLabel, validation.IsDNS1035Label},
		"subdomain":    {subdomain, content.IsDNS1123Subdomain},
		"label key":    {labelKey, content.IsLabelKey},
		"label value":  {labelValue, content.IsLabelValue},
		"path segment": {pathSegment, content.IsPathSegmentName},
		"port name":    {portName, validation.IsValidPortName},
		"data key":     {dataKey, validation.IsConfigMapKey},
		"old env name": {strictEnvName, validation.IsEnvVarName},
		"header name":  {headerName, validation.IsHTTPHeaderName},
		"identifier":   {identifier, content.IsCIdentifier},
	}
	parts := []string{"a", "shop", "Z", "0", "80", "-", ".", "_", "/", "%", " ", "é", "{", "`", strings.Repeat("x", 60), strings.Repeat("y.", 95)}
	for name, f := range formats {
		random, accepted := rand.New(rand.NewPCG(1, 2)), 0
		for range 5000 {
			text := ""
			for range random.IntN(6) {
				text += parts[random.IntN(len(parts))]
			}
			fault, valid := f.ours(text), len(f.theirs(text)) == 0
			if valid != (fault == "") {
				t.Fatalf("%s %q: valid is %t, and we say %q", name, text, valid, fault)
			}
			if mended, found := f.ours.mend(text).(string); found && len(f.theirs(mended)) > 0 {
				t.Fatalf("%s %q is mended to %q, which is not valid", name, text, mended)
			}
			if valid {
				accepted++
			}
		}
		if accepted == 0 {
			t.Errorf("no %s was valid", name)
		}
	}
}

// Reading a plan panics on a rule for a field that its struct lacks.
func TestEveryRuleIsReached(t *testing.T) {
	reached := map[reflect.Type]bool{}
	var reach func(reflect.Type)
	reach = func(owner reflect.Type) {
		if reached[owner] {
			return
		}
		reached[owner] = true
		for member := range owner.Fields() {
			if member.Anonymous {
				reach(member.Type)
			}
		}
		p := planOf(owner)
		p.once.Do(p.read)
		for _, f := range p.fields {
			if f.inner != nil {
				reach(f.inner.of)
			}
		}
	}
	for _, kind := range kube.Kinds() {
		reach(reflect.TypeOf(kind.Type).Elem())
	}
	for owner := range written() {
		if !reached[owner] {
			t.Errorf("no kind has a %s", owner)
		}
	}
}

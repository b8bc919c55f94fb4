// Package expression compiles and runs CEL, with the functions that Kubernetes
// adds to it. Nothing is built until an expression is met.
package expression

import (
	"fmt"
	"strings"
	"sync"

	"github.com/google/cel-go/cel"
	"github.com/google/cel-go/ext"
	"k8s.io/apiserver/pkg/cel/library"
)

// language is that of the newest Kubernetes, which has all that older ones have.
var language = sync.OnceValue(func() *cel.Env {
	return must(cel.NewEnv(
		cel.EagerlyValidateDeclarations(true), cel.DefaultUTCTimeZone(true), cel.CrossTypeNumericComparisons(true), cel.OptionalTypes(),
		ext.Strings(ext.StringsVersion(2)), ext.Sets(), ext.TwoVarComprehensions(), ext.Lists(ext.ListsVersion(3)),
		library.URLs(), library.Regex(), library.Lists(), library.Quantity(), library.IP(), library.CIDR(), library.Format(),
		library.SemverLib(library.SemverVersion(1)), library.Authz(), library.AuthzSelectors(),
	))
})

// must is for environments, which fail only if our own declarations clash.
func must(env *cel.Env, err error) *cel.Env {
	if err != nil {
		panic(err)
	}
	return env
}

// compile gives a checked expression, or what is wrong with it as the end of a sentence.
// It gives neither for one that might take too long to compile.
func compile(env *cel.Env, source string) (checked *cel.Ast, fault string) {
	// The parser writes out twice what comes before each of these macros.
	if strings.Count(source, "optMap")+strings.Count(source, "optFlatMap") > mostDoublings {
		return nil, ""
	}
	checked, issues := env.Parse(source)
	if issues.Err() == nil {
		if computedKeys(checked) > mostDoublings {
			return nil, ""
		}
		checked, issues = env.Check(checked)
	}
	if issues.Err() == nil {
		return checked, ""
	}
	first := issues.Errors()[0]
	cause, _, _ := strings.Cut(strings.TrimPrefix(first.Message, "Syntax error: "), " expecting {")
	if strings.Contains(cause, "'<EOF>'") {
		return nil, "is not valid CEL: it ends too soon"
	}
	place := fmt.Sprintf("character %d", first.Location.Column()+1)
	if line := first.Location.Line(); line > 1 {
		place += fmt.Sprintf(" of its line %d", line)
	}
	return nil, "is not valid CEL at " + place + ": " + strings.TrimSuffix(cause, " (in container '')")
}

// A memo keeps results for as long as it is not full. An editor makes a new key
// with each keystroke in an expression.
type memo[K comparable, V any] struct {
	mutex  sync.Mutex
	values map[K]V
}

func (m *memo[K, V]) get(key K, compute func() V) V {
	const most = 5000
	m.mutex.Lock()
	value, found := m.values[key]
	m.mutex.Unlock()
	if found {
		return value
	}
	value = compute()
	m.mutex.Lock()
	defer m.mutex.Unlock()
	if m.values == nil || len(m.values) >= most {
		m.values = map[K]V{}
	}
	m.values[key] = value
	return value
}

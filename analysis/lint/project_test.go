package lint

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/kyaml/kyaml/analysis/syntax"
	"github.com/kyaml/kyaml/analysis/workspace"
)

const (
	prices  = "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: prices\ndata:\n  tax: high\n"
	podText = "apiVersion: v1\nkind: Pod\nmetadata: {name: %s}\nspec:\n  containers:\n    - name: shop\n      image: shop\n" +
		"      env: [{name: TAX, valueFrom: {configMapKeyRef: {name: %s, key: %s}}}]\n"
)

func messagesOf(t *testing.T, f *workspace.File) string {
	var all []string
	for _, finding := range check(t, f) {
		all = append(all, finding.Message)
	}
	return strings.Join(all, "\n")
}

func TestReferencesInBuilds(t *testing.T) {
	generated := strings.Replace(prices, "prices", "prod-prices-5f7h8k9mtb", 1) + "---\n"
	for _, c := range []struct {
		name, text, want string
		open             bool
	}{
		{"a typo, which gets no prefix", generated + fmt.Sprintf(podText, "prod-shop", "prcies", "tax"), "did you mean `prices`?", false},
		{"a field that Kustomize left", generated + fmt.Sprintf(podText, "prod-shop", "prices", "tax"), "does not change this field", false},
		{"a prefix that is part of the name", generated + fmt.Sprintf(podText, "shop", "prcies", "tax"), "", false},
		{"a name that the unread part may have", generated + fmt.Sprintf(podText, "prod-shop", "prcies", "tax"), "", true},
		{"a key, whatever else there is", prices + "---\n" + fmt.Sprintf(podText, "shop", "prices", "vat"), "has no key `vat`", true},
	} {
		r := workspace.New(workspace.Options{}).Reads(t.Context())
		if got := messagesOf(t, workspace.Built(r, t.TempDir(), c.text, c.open)); (got == "") != (c.want == "") || !strings.Contains(got, c.want) {
			t.Errorf("%s: got %q, want %q", c.name, got, c.want)
		}
	}
}

func replaced(ws *workspace.Workspace, f *workspace.File, old, text string) *workspace.File {
	at := strings.Index(f.Text(), old)
	f = f.Edit(syntax.Edit{Span: syntax.Span{Start: at, End: at + len(old)}, Text: text})
	ws.SetBuffer(f)
	return f
}

func TestOnlyAChangedSummaryReachesNeighbours(t *testing.T) {
	dir := t.TempDir()
	ws := workspace.New(workspace.Options{Roots: []string{dir}})
	open := func(name, text string) *workspace.File {
		writeFile(t, filepath.Join(dir, name), text)
		f := ws.Open(filepath.Join(dir, name), "", text)
		ws.SetBuffer(f)
		return f
	}
	settings, pod := open("prices.yaml", prices), open("pod.yaml", fmt.Sprintf(podText, "shop", "prices", "tax"))
	for _, step := range []struct {
		old, text string
		rechecks  bool
		want      string
	}{
		{"high", "low", false, ""},
		{"metadata", "# a comment\nmetadata", false, ""},
		{"tax", "vat", true, "The ConfigMap `prices` has no key `tax`"},
		{"low", "lower", false, "The ConfigMap `prices` has no key `tax`"},
		{"vat: lower", "vat: [lower", true, ""}, // half-typed
	} {
		check(t, pod)
		own, project := pod.Revision(), pod.ProjectReads().Revision()
		settings = replaced(ws, settings, step.old, step.text)
		if got := pod.ProjectReads().Revision() != project; got != step.rechecks || pod.Revision() != own {
			t.Errorf("after %q, references are checked again: %v, and all else: %v", step.text, got, pod.Revision() != own)
		}
		if got := messagesOf(t, pod); got != step.want {
			t.Errorf("after %q: got %q, want %q", step.text, got, step.want)
		}
	}
	check(t, pod)
	before := pod.ProjectReads().Revision()
	if pod = replaced(ws, pod, "{name: shop}", "{name: till}"); pod.ProjectReads().Revision() != before {
		t.Error("a file counts as its own neighbour")
	}
}

func TestLargeBufferIsCheckedAgainstItsLastKnownObjects(t *testing.T) {
	ws := workspace.New(workspace.Options{Live: true})
	changed := make(chan struct{}, 1)
	ws.OnChange(func() {
		select {
		case changed <- struct{}{}:
		default:
		}
	})
	text := prices
	for i := range 400 {
		text += "---\n" + fmt.Sprintf(podText, fmt.Sprint("shop-", i), "prices", "tax")
	}
	f := ws.Open(filepath.Join(t.TempDir(), "all.yaml"), "", text)
	ws.SetBuffer(f)
	if f = replaced(ws, f, "key: tax", "key: vat"); len(check(t, f)) != 1 {
		t.Fatalf("a changed reference gives %q", messagesOf(t, f))
	}
	f = replaced(ws, f, "tax: high", "vat: high")
	for len(check(t, f)) != 399 {
		<-changed
	}
	if slices.ContainsFunc(check(t, f), func(f Finding) bool { return f.Rule != undefinedKeyRule.Name }) {
		t.Error(messagesOf(t, f))
	}
}

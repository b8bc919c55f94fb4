package lint

import (
	"bytes"
	"crypto/tls"
	"crypto/x509"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"sigs.k8s.io/yaml"

	"github.com/kyaml/kyaml/.ci/testenv"
	"github.com/kyaml/kyaml/analysis/workspace"
)

// TestVerdictsAgreeWithAnAPIServer sends each object of the corpus to a real API
// server as a strict dry run, and then again with each kind of field in turn
// left out, misspelt and given another type.
func TestVerdictsAgreeWithAnAPIServer(t *testing.T) {
	t.Setenv("KYAML_OFFLINE", "1")
	paths := slices.Concat(testenv.YAMLFiles(t, "corpus", "manifests"), testenv.YAMLFiles(t, "corpus", "crds"))
	cluster, root := testenv.StartCluster(t), testenv.Data(t, "corpus", "crds")
	for _, path := range paths {
		if filepath.Base(filepath.Dir(path)) == "definitions" {
			if _, err := cluster.Kubectl("", "create", "--filename", path); err != nil {
				t.Fatal(err)
			}
		}
	}
	if _, err := cluster.Kubectl("", "wait", "--for=condition=Established", "--timeout=120s", "crd", "--all"); err != nil {
		t.Fatal(err)
	}
	c := comparison{T: t, server: dialServer(t, cluster), workspace: workspace.New(workspace.Options{Roots: []string{root}}), counts: map[string]int{}}
	tried := map[string]bool{}
	for _, path := range paths {
		f, err := c.workspace.Read(path)
		if err != nil {
			t.Fatal(err)
		}
		for doc := range f.Documents() {
			var object map[string]any
			if yaml.UnmarshalStrict([]byte(doc.Text()), &object) != nil || c.server.collection(object) == "" {
				continue
			}
			if !c.compare("original", path, doc.Text(), object) || object["kind"] == "CustomResourceDefinition" {
				continue
			}
			eachField(object, fmt.Sprint(object["kind"]), func(place string, holder map[string]any, name string) {
				if !tried[place] {
					tried[place] = true
					c.compareChanges(path+" at "+place, object, holder, name)
				}
			})
		}
	}
	t.Log(c.counts)
	for _, outcome := range []string{"original accepted", "original refused for a field or a type", "changed accepted", "changed refused for a field or a type"} {
		if c.counts[outcome] == 0 {
			t.Errorf("no object was %s", outcome)
		}
	}
}

// eachField visits the fields below a value, with places that leave out list indexes.
func eachField(value any, place string, visit func(place string, holder map[string]any, name string)) {
	switch value := value.(type) {
	case []any:
		for _, item := range value {
			eachField(item, place, visit)
		}
	case map[string]any:
		for _, name := range slices.Sorted(maps.Keys(value)) {
			visit(place+"."+name, value, name)
			eachField(value[name], place+"."+name, visit)
		}
	}
}

type comparison struct {
	*testing.T
	server    *apiServer
	workspace *workspace.Workspace
	counts    map[string]int
}

func (c comparison) compareChanges(where string, object, holder map[string]any, name string) {
	try := func(change string) {
		if text, err := yaml.Marshal(object); err == nil && c.server.collection(object) != "" {
			c.compare("changed", where+", "+change, string(text), object)
		}
	}
	value := holder[name]
	delete(holder, name)
	try("left out")
	holder[name+"x"] = value
	try("misspelt")
	delete(holder, name+"x")
	if holder[name] = "word"; fmt.Sprintf("%T", value) == "string" {
		holder[name] = true
	}
	try("retyped")
	holder[name] = value
}

var (
	serverUnknownField = regexp.MustCompile(`unknown field "(?:[^"]*\.)?([^".]+)"`)
	serverWrongType    = regexp.MustCompile(`cannot unmarshal|must be of type`)
)

// compare reports whether the server accepts the object.
func (c comparison) compare(group, where, text string, object map[string]any) bool {
	var errs []string
	for _, f := range check(c, c.workspace.Open("", "", text)) {
		if f.Severity == Error {
			errs = append(errs, f.Rule+": "+f.Message)
		}
	}
	ours, refusal := strings.Join(errs, "\n"), c.server.refusal(c.T, object)
	unknown, mistyped := serverUnknownField.FindAllStringSubmatch(refusal, -1), serverWrongType.MatchString(refusal)
	switch {
	case refusal == "":
		c.counts[group+" accepted"]++
		if ours != "" {
			c.Errorf("%s: the server accepts it, but we report %s", where, ours)
		}
	case group == "original" && (strings.Contains(refusal, "$patch") || mistyped && (strings.Contains(text, "${") || strings.Contains(text, ": <"))):
		c.counts[group+" meant for Kustomize or to be filled in"]++
	case unknown != nil || mistyped:
		c.counts[group+" refused for a field or a type"]++
		for _, field := range unknown {
			if !strings.Contains(ours, "`"+field[1]+"`") {
				c.Errorf("%s: only the server reports the %s", where, field[0])
			}
		}
		if mistyped && !strings.Contains(ours, "wrong-type") && !strings.Contains(ours, "ambiguous-scalar") && !strings.Contains(ours, "misplaced-field") {
			c.Errorf("%s: only the server reports %s", where, refusal)
		}
	case ours != "":
		c.counts[group+" refused otherwise, by both"]++
	default:
		c.counts[group+" refused otherwise, by the server alone"]++
	}
	return refusal == ""
}

// An apiServer speaks HTTP, since a kubectl for each of thousands of objects takes too long.
type apiServer struct {
	cluster     *testenv.Cluster
	client      *http.Client
	token       string
	collections map[string]map[string]string // by apiVersion and kind
}

func dialServer(t *testing.T, cluster *testenv.Cluster) *apiServer {
	view, err := cluster.Kubectl("", "config", "view", "--raw", "--output=jsonpath={.users[0].user.token}{'\\n'}{.clusters[0].cluster.certificate-authority}")
	if err != nil {
		t.Fatal(err)
	}
	token, authority, _ := strings.Cut(view, "\n")
	certificate, err := os.ReadFile(authority)
	if err != nil {
		t.Fatal(err)
	}
	trusted := x509.NewCertPool()
	trusted.AppendCertsFromPEM(certificate)
	client := &http.Client{Transport: &http.Transport{TLSClientConfig: &tls.Config{RootCAs: trusted}}}
	t.Cleanup(client.CloseIdleConnections)
	return &apiServer{cluster, client, token, map[string]map[string]string{}}
}

// collection returns where to create an object, or "" if the server lacks its kind.
func (s *apiServer) collection(object map[string]any) string {
	version, _ := object["apiVersion"].(string)
	kind, _ := object["kind"].(string)
	if s.collections[version] == nil {
		s.collections[version] = map[string]string{}
		base := "/apis/" + version
		if version == "v1" {
			base = "/api/v1"
		}
		var listing struct {
			Resources []struct {
				Name, Kind string
				Namespaced bool
			}
		}
		body, _ := s.cluster.Get(base)
		_ = json.Unmarshal(body, &listing)
		for _, r := range listing.Resources {
			if !strings.Contains(r.Name, "/") {
				s.collections[version][r.Kind] = base + map[bool]string{true: "/namespaces/default/", false: "/"}[r.Namespaced] + r.Name
			}
		}
	}
	return s.collections[version][kind]
}

// refusal returns why the server will not create an object in its default namespace, or "".
func (s *apiServer) refusal(t *testing.T, object map[string]any) string {
	if metadata, _ := object["metadata"].(map[string]any); fmt.Sprintf("%T", metadata["namespace"]) == "string" {
		object, metadata = maps.Clone(object), maps.Clone(metadata)
		object["metadata"], metadata["namespace"] = metadata, "default"
	}
	body, _ := json.Marshal(object)
	request, _ := http.NewRequestWithContext(t.Context(), http.MethodPost, s.cluster.URL+s.collection(object)+"?dryRun=All&fieldValidation=Strict", bytes.NewReader(body))
	request.Header = http.Header{"Authorization": {"Bearer " + s.token}, "Content-Type": {"application/json"}}
	response, err := s.client.Do(request)
	if errors.Is(err, io.EOF) {
		return "no answer" // the server panics on a few objects
	} else if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	var status struct{ Message string }
	if err := json.NewDecoder(response.Body).Decode(&status); err != nil {
		t.Fatal(err)
	}
	// Validation comes before the check for a taken name.
	if response.StatusCode == http.StatusCreated || response.StatusCode == http.StatusConflict {
		return ""
	}
	return response.Status + ": " + status.Message
}

package deploy

import (
	"encoding/json"
	"maps"
	"os"
	"reflect"
	"strings"
	"testing"
)

const password = "hunter2-of-the-test"

// FuzzRecord reads any bytes as a record. One that can be used must outlast being written
// again, and neither a list nor a complaint may show a password.
func FuzzRecord(f *testing.F) {
	const whole = `{"version":1,"name":"shop","stack":"shop","template":{"name":"web","revision":"0a","parameters":["NAME","PASSWORD"]},
"status":"deployed","updated":"2026-01-02T03:04:05Z","objects":[{"apiVersion":"v1","kind":"Secret","namespace":"a","name":"shop","uid":"1"},
{"kind":"service","name":"shop_web","definition":{"replicas":2,"ports":[80],"user":null}}],
"values":{"NAME":"é🍐","PASSWORD":"` + password + `"},"passwords":["PASSWORD"],"previous":{"NAME":"old"},"volumes":["StatefulSet/db"],
"lock":{"host":"","process":7,"until":"2026-01-02T03:06:05+01:00"}}`
	for _, seed := range []string{
		whole, whole[:len(whole)/2], "\uFEFF" + whole, strings.ReplaceAll(whole, "\n", "\r\n"), "", "null", `{"version":1}`,
		`{"version":2,"values":["` + password + `"]}`, `{"version":1,"values":{"PASSWORD":["` + password + `"]}}`,
		`{"version":1,"objects":[null,{}],"values":null,"lock":{}}`, `{"version":1,"values":{"A":"\ud800"}}`,
	} {
		f.Add([]byte(seed))
	}
	folder := recordFolder(f.TempDir())
	read := func(t *testing.T) *record {
		found, err := folder.records(t.Context(), "", "shop")
		if err != nil || len(found) != 1 || found[0].Name != "shop" {
			t.Fatalf("got %v, %v", found, err)
		}
		return found[0]
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		if err := os.WriteFile(folder.path("shop"), data, 0o600); err != nil {
			t.Fatal(err)
		}
		first := read(t)
		if first.Lock != nil {
			first.Lock.Host = "" // Or its process would be looked for.
		}
		listed, err := json.Marshal(describe(first, Target{}))
		if err != nil {
			t.Fatalf("the record cannot be listed: %v", err)
		}
		isSecret := first.problem != nil || first.Values["PASSWORD"] == password && strings.Count(string(data), password) == 1
		if isSecret && strings.Contains(string(listed), password) {
			t.Fatalf("the list shows the password: %s", listed)
		}
		if first.problem != nil {
			return
		}
		if err := folder.write(t.Context(), first); err != nil {
			t.Fatalf("the record cannot be written again: %v", err)
		}
		second := read(t)
		again, _ := json.Marshal(describe(second, Target{}))
		sameValues := maps.Equal(first.Values, second.Values) && maps.Equal(first.Previous, second.Previous)
		if !sameValues || string(again) != string(listed) || second.stamp != first.stamp || !reflect.DeepEqual(first.Template, second.Template) {
			t.Fatalf("the record %s became %s", data, second.stamp)
		}
		// A run that may not finish must lose no value.
		second.overlay(map[string]string{"PASSWORD": "new"})
		for name, value := range first.Values {
			if _, older := first.Previous[name]; !older && second.Values[name] != value && second.Previous[name] != value {
				t.Fatalf("the value of %q is lost", name)
			}
		}
	})
}

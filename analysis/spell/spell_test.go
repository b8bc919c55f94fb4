package spell

import "testing"

func TestNearest(t *testing.T) {
	fields := []string{"name", "namespace", "replicas", "image", "imagePullPolicy", "port", "ports", "id", "NAME_2"}
	for word, want := range map[string]string{
		"naem":              "name",
		"replica":           "replicas",
		"Replicas":          "replicas",
		"ID":                "id",
		"image_pull_policy": "imagePullPolicy",
		"prots":             "ports",
		"port":              "ports",
		"ip":                "",
		"host":              "",
		"selector":          "",
		"":                  "",
	} {
		if got, found := Nearest(word, fields); got != want || found != (want != "") {
			t.Errorf("Nearest(%q) = %q, %v; want %q", word, got, found, want)
		}
	}
}

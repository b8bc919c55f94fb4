package rendering_test

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"flag"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/rogpeppe/go-internal/txtar"

	"github.com/kyaml/kyaml/analysis/internal/chart"
	"github.com/kyaml/kyaml/analysis/internal/rendering"
)

var update = flag.Bool("update", false, "rewrite what testdata expects")

const mergingArchive = "testdata/merging.txtar"

func pack(t *testing.T, files map[string]string) string {
	t.Helper()
	var packed bytes.Buffer
	zipped, _ := gzip.NewWriterLevel(&packed, gzip.BestSpeed)
	entries := tar.NewWriter(zipped)
	for name, text := range files {
		if err := entries.WriteHeader(&tar.Header{Name: "packed/" + name, Size: int64(len(text)), Mode: 0o644}); err != nil {
			t.Fatal(err)
		}
		if _, err := entries.Write([]byte(text)); err != nil {
			t.Fatal(err)
		}
	}
	entries.Close()
	zipped.Close()
	return packed.String()
}

// writeChart writes files to a new folder, with those below a name that ends in .tgz as one archive.
func writeChart(t *testing.T, files map[string]string) string {
	t.Helper()
	dir, archives := filepath.Join(t.TempDir(), "chart"), map[string]map[string]string{}
	write := func(name, text string) {
		path := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	for name, text := range files {
		archive, inner, isPacked := strings.Cut(name, ".tgz/")
		if !isPacked {
			write(name, text)
			continue
		}
		if archives[archive] == nil {
			archives[archive] = map[string]string{}
		}
		archives[archive][inner] = text
	}
	for name, files := range archives {
		write(name+".tgz", pack(t, files))
	}
	return dir
}

func mergingChart(t *testing.T) (*txtar.Archive, *rendering.Renderer) {
	archive, err := txtar.ParseFile(mergingArchive)
	if err != nil {
		t.Fatal(err)
	}
	files := map[string]string{}
	for _, f := range archive.Files {
		if !strings.HasPrefix(f.Name, "want") {
			files[f.Name] = string(f.Data)
		}
	}
	return archive, rendering.New(t.Context(), chart.Load(disk{}, writeChart(t, files)), likeHelmTemplate)
}

func TestMerging(t *testing.T) {
	archive, r := mergingChart(t)
	for i, section := range archive.Files {
		name, isWanted := strings.CutPrefix(section.Name, "want")
		if !isWanted {
			continue
		}
		var given []chart.Layer
		if text, err := (disk{}).ReadFile(filepath.Join(r.Chart.Dir, strings.TrimSpace(name))); err == nil {
			layer, _ := chart.ReadLayer(chart.File{Text: text})
			given = append(given, layer)
		}
		got := ""
		for _, d := range r.Render(given, nil).Objects() {
			got += "---\n" + strings.TrimSpace(d.String()) + "\n"
		}
		if diff := cmp.Diff(string(section.Data), got); diff != "" && !*update {
			t.Errorf("%s (-want +got):\n%s", section.Name, diff)
		}
		archive.Files[i].Data = []byte(got)
	}
	if *update {
		if err := os.WriteFile(mergingArchive, txtar.Format(archive), 0o644); err != nil {
			t.Fatal(err)
		}
	}
}

// TestMergingIsHelms shows that TestMerging expects the right thing.
func TestMergingIsHelms(t *testing.T) {
	_, r := mergingChart(t)
	if refusal := refusalOf(r, r.Render(nil, nil)); refusal != "" {
		t.Fatal(refusal)
	}
	compareWithHelm(t, r, "")
	compareWithHelm(t, r, filepath.Join(r.Chart.Dir, "ci", "other.yaml"))
}

const manifest = "apiVersion: v2\nname: shop\nversion: 1.0.0\n"

func TestARequiredOfNilAsksForItsCondition(t *testing.T) {
	const template = `{{ if .Values.key }}key: {{ .Values.key }}{{ else }}{{ required "set a key" nil }}{{ end }}`
	c := chart.Load(disk{}, writeChart(t, map[string]string{"Chart.yaml": manifest, "templates/a.yaml": template}))
	result := rendering.New(t.Context(), c, likeHelmTemplate).Render(nil, nil)
	if got := result.Outputs[0].Text.Data; got != "key: stand-in" || len(result.Asked) != 1 {
		t.Errorf("printed %q after %d requests", got, len(result.Asked))
	}
}

func TestArchivesPastTheLimits(t *testing.T) {
	large := strings.Repeat("x", chart.MaxFileSize)
	many := map[string]string{"Chart.yaml": manifest}
	for _, letter := range "abcdefghijklmnopqrstuvwxyz" {
		many[string(letter)] = large
	}
	for name, files := range map[string]map[string]string{"one file": {"Chart.yaml": manifest, "a": large + "x"}, "in all": many} {
		c := chart.Load(disk{}, writeChart(t, map[string]string{"Chart.yaml": manifest, "charts/big.tgz": pack(t, files)}))
		if len(c.Faults) != 1 || c.Faults[0].Kind != chart.PastLimit || len(c.Subcharts) > 0 {
			t.Errorf("%s: %d faults and %d subcharts", name, len(c.Faults), len(c.Subcharts))
		}
	}
}

func TestLinksStayInTheChart(t *testing.T) {
	dir := writeChart(t, map[string]string{
		"Chart.yaml": manifest, "../outside.txt": "secret", "inside.txt": "public",
		"templates/a.yaml": `{{ range $name, $text := .Files }}{{ $name }}={{ toString $text }} {{ end }}`,
	})
	for link, target := range map[string]string{"out": "../outside.txt", "up": "..", "in": "inside.txt", "loop": "."} {
		if err := os.Symlink(target, filepath.Join(dir, link)); err != nil {
			t.Skip(err)
		}
	}
	c := chart.Load(disk{}, dir)
	got := rendering.New(t.Context(), c, likeHelmTemplate).Render(nil, nil).Outputs[0].Text.Data
	if got != "in=public inside.txt=public " || !c.Unread {
		t.Errorf("printed %q; unread is %v", got, c.Unread)
	}
}

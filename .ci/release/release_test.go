package main

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/kyaml/kyaml/.ci/testenv"
)

func packed(t *testing.T, pack packer) *bytes.Reader {
	t.Helper()
	path := filepath.Join(t.TempDir(), "kyaml")
	if err := os.WriteFile(path, []byte("program"), 0o600); err != nil {
		t.Fatal(err)
	}
	var archive bytes.Buffer
	if err := pack(&archive, []member{{path, 0o755}}, time.Unix(1e9, 0)); err != nil {
		t.Fatal(err)
	}
	return bytes.NewReader(archive.Bytes())
}

func TestTarHoldsAnExecutable(t *testing.T) {
	unzipped, err := gzip.NewReader(packed(t, writeTar))
	if err != nil {
		t.Fatal(err)
	}
	archive := tar.NewReader(unzipped)
	header, err := archive.Next()
	if err != nil {
		t.Fatal(err)
	}
	if data, _ := io.ReadAll(archive); header.Name != "kyaml" || header.Mode != 0o755 || string(data) != "program" {
		t.Errorf("got %s, mode %o, holding %q", header.Name, header.Mode, data)
	}
}

func TestZipHoldsAnExecutable(t *testing.T) {
	data := packed(t, writeZip)
	archive, err := zip.NewReader(data, data.Size())
	if err != nil {
		t.Fatal(err)
	}
	if file := archive.File[0]; file.Name != "kyaml" || file.Mode() != 0o755 || file.UncompressedSize64 != 7 {
		t.Errorf("got %+v", file.FileHeader)
	}
}

func TestNoticesCoverWhatIsLinked(t *testing.T) {
	text, err := thirdPartyNotices(testenv.Root(t), platform{"linux", "amd64"})
	if err != nil {
		t.Fatal(err)
	}
	for _, owner := range []string{"\nGo: LICENSE", "\ngithub.com/spf13/cobra v", "\ngo.uber.org/zap v"} {
		if !strings.Contains(text, owner) {
			t.Errorf("no notice for %q", owner)
		}
	}
	if strings.Contains(text, "pgregory.net/rapid") {
		t.Error("a module that only tests use has a notice")
	}
}

func TestBadArguments(t *testing.T) {
	if _, err := parsePlatforms("linux/amd64,plan9/386"); err == nil || !strings.Contains(err.Error(), "plan9/386") {
		t.Errorf("platform: got %v", err)
	}
	if err := new(release).identify("1.2"); err == nil {
		t.Error("a version without a patch number was taken")
	}
}

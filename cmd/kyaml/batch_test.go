package main

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/spf13/cobra"
)

func TestBatchKeepsOrderAndSurvivesAPanic(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(2))
	t.Setenv("GOGC", "100")
	dir, want := t.TempDir(), ""
	for i := range 100 {
		text := fmt.Sprintf("%03d\n", i)
		if err := os.WriteFile(filepath.Join(dir, fmt.Sprintf("%03d.yaml", i)), []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
		if i != 50 {
			want += text
		}
	}
	var out, messages strings.Builder
	cmd := &cobra.Command{}
	cmd.SetContext(t.Context())
	cmd.SetOut(&out)
	cmd.SetErr(&messages)
	var b batch
	b.register(cmd)
	if err := b.prepare(cmd, []string{dir, filepath.Join(dir, "007.yaml")}); err != nil {
		t.Fatal(err)
	}

	overtaken := make(chan struct{})
	b.run("Testing", func(_ context.Context, job *task) func() {
		text := job.source.Text
		switch text {
		case "000\n":
			<-overtaken
		case "002\n":
			close(overtaken)
		case "050\n":
			panic("broken")
		}
		return func() { b.print(text) }
	})
	if out.String() != want {
		t.Errorf("the files came out as %q", out.String())
	}
	if b.done != 99 || b.failed != 1 || !strings.Contains(messages.String(), "050.yaml") {
		t.Errorf("%d done and %d failed: %s", b.done, b.failed, messages.String())
	}
}

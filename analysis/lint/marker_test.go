package lint

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/rogpeppe/go-internal/txtar"

	"github.com/kyaml/kyaml/analysis/syntax"
	"github.com/kyaml/kyaml/analysis/workspace"
)

var update = flag.Bool("update", false, "rewrite the markers in testdata, and docs/rules.md")

const markerPrefix = "#! "

// TestMarkers runs the archives in testdata. The files of an archive make a
// workspace, and each YAML file in it is checked. Marker lines are no part of
// the input: they give each finding under its line, then each fix and the lines
// that it leaves.
//
//	-- in.yaml --
//	country: NO
//	#! «NO» warning ambiguous-scalar: Kubernetes reads `NO` as false
//	#!   preferred fix: Quote `NO`
//	#!     country: "NO"
//
// A section named "in.yaml --fix" or "in.yaml --unsafe-fixes" holds the result
// of fixing in bulk. <U+000D> and the like stand for characters that are hard to
// see. To add a case, write the input, run the test with -update, and read what
// it wrote.
func TestMarkers(t *testing.T) {
	t.Setenv("KYAML_OFFLINE", "1")
	paths, err := filepath.Glob("testdata/*.txtar")
	if err != nil || len(paths) == 0 {
		t.Fatalf("no archives: %v", err)
	}
	for _, path := range paths {
		t.Run(strings.TrimSuffix(filepath.Base(path), ".txtar"), func(t *testing.T) { runArchive(t, path) })
	}
}

func runArchive(t *testing.T, path string) {
	archive, err := txtar.ParseFile(path)
	if err != nil {
		t.Fatal(err)
	}
	dir, inputs := t.TempDir(), map[string]string{}
	for _, section := range archive.Files {
		if !strings.Contains(section.Name, " --") {
			inputs[section.Name] = withoutMarkers(string(section.Data))
			writeFile(t, filepath.Join(dir, section.Name), inputs[section.Name])
		}
	}
	ws := workspace.New(workspace.Options{Roots: []string{dir}})
	for i, section := range archive.Files {
		name, option, _ := strings.Cut(section.Name, " ")
		if !slices.Contains([]string{".yaml", ".yml", ".kyaml", ".tpl"}, filepath.Ext(name)) {
			continue
		}
		f := ws.Open(filepath.Join(dir, name), "", inputs[name])
		var got string
		switch option {
		case "":
			got = annotate(t, f)
		case "--fix":
			got = visible(fixAll(t, f, SafeFixes).File.Text())
		case "--unsafe-fixes":
			got = visible(fixAll(t, f, UnsafeFixes).File.Text())
		default:
			t.Fatalf("unknown section %q", section.Name)
		}
		if diff := cmp.Diff(string(section.Data), got); diff != "" && !*update {
			t.Errorf("%s (-want +got):\n%s", section.Name, diff)
		}
		archive.Files[i].Data = []byte(got)
	}
	if *update {
		writeFile(t, path, string(txtar.Format(archive)))
	}
}

var (
	hiddenCharacter = regexp.MustCompile("[\r\u0085\u2028\u2029\ufeff]")
	characterName   = regexp.MustCompile(`<U\+[0-9A-F]{4}>`)
)

func visible(text string) string {
	return hiddenCharacter.ReplaceAllStringFunc(text, func(s string) string { return fmt.Sprintf("<%U>", []rune(s)[0]) })
}

func withoutMarkers(text string) string {
	lines := slices.DeleteFunc(slices.Collect(strings.Lines(text)), func(line string) bool { return strings.HasPrefix(line, "#!") && !strings.HasPrefix(line, "#!/") })
	return characterName.ReplaceAllStringFunc(strings.Join(lines, ""), func(name string) string {
		r, _ := strconv.ParseUint(name[3:7], 16, 16)
		return string(rune(r))
	})
}

func annotate(t *testing.T, f *workspace.File) string {
	var out strings.Builder
	findings, end := check(t, f), 0
	for line := range strings.Lines(f.Text()) {
		out.WriteString(line)
		for end += len(line); len(findings) > 0 && (findings[0].Start < end || end == f.Len()); findings = findings[1:] {
			for _, marker := range markers(f, findings[0]) {
				out.WriteString(strings.TrimRight(markerPrefix+marker, " ") + "\n")
			}
			checkFixes(t, f, findings[0])
		}
	}
	return visible(out.String())
}

func markers(f *workspace.File, finding Finding) []string {
	excerpt := func(span syntax.Span) string {
		if first, _, more := strings.Cut(f.Slice(span), "\n"); more {
			return "«" + first + "…»"
		}
		return "«" + f.Slice(span) + "»"
	}
	lines := []string{fmt.Sprintf("%s %s %s: %s", excerpt(finding.Span), finding.Severity, finding.Rule, finding.Message)}
	for _, related := range finding.Related {
		if other := related.File; other != nil && other.Path != f.Path {
			lines = append(lines, fmt.Sprintf("  see «%s» in %s: %s", other.Slice(related.Span), filepath.Base(other.Path), related.Message))
			continue
		}
		lines = append(lines, fmt.Sprintf("  see %s on line %d: %s", excerpt(related.Span), f.Position(related.Start, syntax.UTF8).Line+1, related.Message))
	}
	for _, fix := range finding.Fixes {
		kind := "fix"
		if fix.Safe {
			kind = "safe fix"
		} else if fix.Preferred {
			kind = "preferred fix"
		}
		lines = append(lines, "  "+kind+": "+fix.Title)
		for _, line := range changedLines(applied(f, finding, fix)) {
			lines = append(lines, "    "+line)
		}
	}
	return lines
}

// applied returns the text of the file that a fix changes, before and after.
func applied(f *workspace.File, finding Finding, fix Fix) (before, after string) {
	if fix.File != nil {
		return fix.File.Text(), syntax.Apply(fix.File.Text(), fix.EditsElsewhere())
	}
	return f.Text(), syntax.Apply(f.Text(), finding.Edits(fix))
}

// changedLines gives the new lines, or the removed ones if none is new.
func changedLines(before, after string) []string {
	old, lines := strings.Split(before, "\n"), strings.Split(after, "\n")
	for len(old) > 0 && len(lines) > 0 && old[0] == lines[0] {
		old, lines = old[1:], lines[1:]
	}
	for len(old) > 0 && len(lines) > 0 && old[len(old)-1] == lines[len(lines)-1] {
		old, lines = old[:len(old)-1], lines[:len(lines)-1]
	}
	if len(lines) == 0 {
		for _, line := range old {
			lines = append(lines, "(removed) "+line)
		}
	}
	return lines
}

func writeFile(t testing.TB, path, text string) {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
		t.Fatal(err)
	}
}

// openText returns a file that no settings govern.
func openText(text string) *workspace.File {
	return workspace.New(workspace.Options{}).Open("", "", text)
}

func check(t testing.TB, f *workspace.File) []Finding {
	t.Helper()
	findings, err := Check(t.Context(), f)
	if err != nil {
		t.Fatal(err)
	}
	return findings
}

func fixAll(t testing.TB, f *workspace.File, boldness Boldness) Fixed {
	t.Helper()
	fixed, err := FixAll(t.Context(), f, boldness)
	if err != nil {
		t.Fatal(err)
	}
	if got := syntax.Apply(f.Text(), fixed.Edits); got != fixed.File.Text() {
		t.Fatalf("the edits of FixAll on %q give %q, but its file is %q", f.Text(), got, fixed.File.Text())
	}
	return fixed
}

// checkFixes holds a finding to what every rule promises.
func checkFixes(t testing.TB, f *workspace.File, finding Finding) {
	t.Helper()
	text := f.Text()
	if finding.Start < 0 || finding.Start > finding.End || finding.End > len(text) || finding.Message == "" {
		t.Fatalf("%q has the malformed finding %+v", text, finding)
	}
	fixes := slices.Clone(finding.Fixes)
	if ignore, found := IgnoreFix(f, finding); found {
		fixes = append(fixes, ignore)
	}
	sound := countErrors(text, f.Dialect()) == 0
	for _, fix := range fixes {
		text, fixed := applied(f, finding, fix)
		if fixed == text || fix.Safe && !fix.Preferred {
			t.Errorf("%s: the fix %q of %q changes nothing, or is safe but not preferred", finding.Rule, fix.Title, text)
		}
		if sound && countErrors(fixed, f.Dialect()) > 0 {
			t.Errorf("%s: the fix %q turns %q into %q, which does not parse", finding.Rule, fix.Title, text, fixed)
		}
	}
}

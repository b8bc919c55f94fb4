package role

import (
	"io/fs"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/kyaml/kyaml/analysis/internal/disk"
	"github.com/kyaml/kyaml/analysis/internal/gotemplate"
	"github.com/kyaml/kyaml/analysis/internal/store"
)

// A fileRead is a template's use of .Files.
type fileRead struct {
	template string
	pattern  string // "" if the name is worked out while rendering
}

var (
	filesCall = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile("[Ff]iles\\.(Get|GetBytes|Lines|Glob|AsConfig|AsSecrets)\\b[ \t]*(\\(\\s*printf\\s+)?(?:[\"`]([^\"`]+)[\"`]|(\\$\\w*|\\.)[\\s)|}])?")
	})
	formatVerb = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`%[a-z]`)
	})
)

var fileReads = store.Query[string, []fileRead]{Equal: slices.Equal[[]fileRead], Compute: func(r *store.Reader, chart string) (reads []fileRead) {
	// A folder that cannot be read has no templates.
	_ = fs.WalkDir(disk.FS(r, chart), "templates", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			path := filepath.Join(chart, name)
			text, _ := disk.Text(r, path)
			reads = appendFileReads(reads, path, text)
		}
		return nil
	})
	return reads
}}

func appendFileReads(reads []fileRead, template, text string) []fileRead {
	if !strings.Contains(text, ".Files") {
		return reads
	}
	globs := strings.Contains(text, "iles.Glob")
	for _, call := range filesCall().FindAllStringSubmatch(text, -1) {
		formatted, pattern, variable := call[2] != "", call[3], call[4]
		if formatted {
			pattern = formatVerb().ReplaceAllString(pattern, "**")
		}
		if strings.Trim(pattern, "*/") == "" && formatted {
			pattern = ""
		}
		// Beside a Glob, a variable is taken for one of its matches.
		if variable == "" || !globs {
			reads = append(reads, fileRead{template, pattern})
		}
	}
	return reads
}

var charts = store.Query[string, string]{Equal: store.Same[string], Compute: func(r *store.Reader, from string) string {
	for dir := range disk.Upward(from) {
		if disk.Stat(r, disk.Child(dir, "Chart.yaml")) == disk.File {
			return dir
		}
	}
	return ""
}}

// inChartFiles returns the role of a file that the chart around it reads with .Files.
func inChartFiles(r *store.Reader, path string) (role Role) {
	chart := charts.Get(r, filepath.Dir(path))
	name, _ := disk.Below(chart, path)
	if chart == "" || name == "values.yaml" || name == "Chart.yaml" {
		return role
	}
	top, _, _ := strings.Cut(name, "/")
	hasOtherUse := slices.Contains([]string{"crds", "ci", "tests", "requirements.yaml"}, top) || top[0] == '.' || strings.Contains(name, "values")
	for _, read := range fileReads.Get(r, chart) {
		if read.pattern != "" && len(gotemplate.Files{name: nil}.Glob(read.pattern)) > 0 {
			return given(Payload, shown(read.template, path)+" reads it with `.Files`")
		}
		if read.pattern == "" && !hasOtherUse {
			role = given(Payload, shown(read.template, path)+" may read it with `.Files`")
		}
	}
	return role
}

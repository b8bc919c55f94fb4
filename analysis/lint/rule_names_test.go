package lint

import (
	"io/fs"
	"os"
	"path"
	"regexp"
	"strings"
	"testing"
)

// The builders lie below this package, and so know rules only by their names.
func TestEachRuleThatCodeNamesExists(t *testing.T) {
	naming := regexp.MustCompile(`(?:\bRule(?::| ==| !=| =)|(?:[rR]ule|current|ruleOf\(\w+\))\.Name [!=]=) "([^"]+)"`)
	sources, named := os.DirFS(".."), 0
	err := fs.WalkDir(sources, ".", func(name string, _ fs.DirEntry, err error) error {
		if err != nil || path.Ext(name) != ".go" || strings.HasSuffix(name, "_test.go") {
			return err
		}
		text, err := fs.ReadFile(sources, name)
		for _, match := range naming.FindAllStringSubmatch(string(text), -1) {
			if named++; ruleNamed(match[1]) == nil {
				t.Errorf("%s names the rule %q, which does not exist", name, match[1])
			}
		}
		return err
	})
	if err != nil || named == 0 {
		t.Fatalf("found %d names: %v", named, err)
	}
}

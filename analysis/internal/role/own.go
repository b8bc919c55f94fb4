package role

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/kyaml/kyaml/analysis/internal/disk"
	"github.com/kyaml/kyaml/analysis/internal/filekind"
	"github.com/kyaml/kyaml/analysis/scalar"
	"github.com/kyaml/kyaml/analysis/syntax"
)

// Marks are what the top of a file says of it.
type marks struct {
	object     bool
	encryption string // the reason, if it is encrypted
}

var documentMarks syntax.Cache[struct{}, marks]

// marksOf runs on each edit, so it looks only at the first documents and the last.
func marksOf(tree *syntax.File) (all marks) {
	const mostDocuments = 4
	count := tree.NumDocuments()
	for index := range min(count, mostDocuments+1) {
		if index == mostDocuments {
			index = count - 1
		}
		own, _ := documentMarks.Get(tree.Document(index).Document, struct{}{}, marksIn)
		if all.object = all.object || own.object; own.encryption != "" {
			all.encryption = own.encryption
		}
	}
	return all
}

func marksIn(doc *syntax.Document) (m marks, _ bool) {
	root := doc.Root()
	m.encryption = Cipher(doc)
	identity := 0 // two of the three will do, since one may be misspelt or not typed yet
	for key, value := range root.MergedEntries() {
		switch key.Value() {
		case "apiVersion", "kind", "metadata":
			identity++
		case "sops":
			if value.Get("mac").Exists() {
				m.encryption = "SOPS has signed it"
			}
		}
	}
	m.object = identity >= 2
	return m, true
}

var cipherHeaders = [...]struct{ start, reason string }{
	{"$ANSIBLE_VAULT;", "it is an Ansible vault"},
	{"\x00GITCRYPT", "git-crypt has encrypted it"},
	{"U2FsdGVkX1", "OpenSSL has encrypted it"}, // Salted__ in base64, as transcrypt writes it
	{"age-encryption.org/", "age has encrypted it"},
	{"-----BEGIN AGE ENCRYPTED FILE", "age has encrypted it"},
	{"-----BEGIN PGP MESSAGE", "PGP has encrypted it"},
	{"# STRONGBOX ENCRYPTED RESOURCE", "Strongbox has encrypted it"},
}

// Cipher returns a clause that names the tool whose ciphertext starts a document, or "".
func Cipher(doc *syntax.Document) string {
	for _, header := range cipherHeaders {
		if strings.HasPrefix(doc.Text(), header.start) || doc.Root().IsPlain() && strings.HasPrefix(doc.Root().Text(), header.start) {
			return header.reason
		}
	}
	return ""
}

// byName goes by a tool's fixed names, and then by the content.
func byName(f File, m marks) Role {
	if reason, found := kindReasons[f.Kind]; found {
		role := given(Config, reason)
		if role.Kustomized = f.Kind == filekind.Kustomization; f.Kind == filekind.HelmValues {
			role.Name = Values
		}
		return role
	}
	name, folders := placeOf(f)
	words := scalar.Words(name)
	has := func(wanted ...string) bool {
		return slices.ContainsFunc(words, func(word string) bool { return slices.Contains(wanted, word) })
	}
	endsIn := func(wanted ...string) bool {
		return slices.ContainsFunc(folders, func(folder string) bool {
			words := scalar.Words(folder)
			return len(words) > 0 && slices.Contains(wanted, words[len(words)-1])
		})
	}
	object := given(Object, "it has `apiVersion` and `kind`")
	switch {
	case m.object && (has("assert", "asserts", "assertion", "assertions") || isKuttlCheck(name)):
		return given(Partial, "it is named like a Chainsaw or kuttl assertion")
	case m.object && (has("patch", "patches") || endsIn("patch", "patches")):
		return Role{Name: Patch, Reason: "no kustomization lists it, and its name or folder says `patch`", Incomplete: true}
	case m.object && has("check", "checks", "expected") && slices.ContainsFunc(folders, isSuiteFolder):
		return given(Partial, "it is named like a check, and lies in a Chainsaw or kuttl suite")
	case m.object && f.Path != "":
		return cmp.Or(unlisted.Get(f.Reads, f.Path), loadedIn.Get(f.Reads, filepath.Dir(f.Path)), sparePatch(f), object)
	case m.object:
		return object
	case has("values") || endsIn("values"):
		return given(Values, "its name or folder says `values`")
	}
	return given(Config, "it is no Kubernetes object, and no other file names it")
}

var kindReasons = map[filekind.Kind]string{
	filekind.Compose:       "it is a Compose file",
	filekind.Workflow:      "it is a GitHub workflow or action",
	filekind.Ansible:       "it is an Ansible file",
	filekind.HelmValues:    "it is named and placed like a chart's values",
	filekind.HelmChart:     "it is a chart's Chart.yaml",
	filekind.Kustomization: "it is a kustomization",
}

// placeOf returns a file's name, and the folders between it and the top of its project.
func placeOf(f File) (name string, folders []string) {
	dir := filepath.Dir(f.Path)
	// Outside a repository the top may be the file's own folder, which still counts.
	way := filepath.Base(dir)
	if root := disk.RootOf(f.Reads, dir); root != "" && root != dir {
		way, _ = disk.Below(root, dir)
	}
	return filepath.Base(f.Path), strings.Split(way, "/")
}

// isAssertion recognises an object that says nothing but which state it should be in.
func isAssertion(root syntax.Node) bool {
	const fields = 4 // apiVersion, kind, metadata and status
	return root.Len() == fields && root.Get("status").First().Exists() && root.Get("metadata").Exists()
}

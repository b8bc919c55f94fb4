package gotemplate

import (
	"encoding/base64"
	"encoding/json"
	"path"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// Files is what a template gets as .Files: the contents of a chart's files by name.
type Files map[string][]byte

const filesName = ".Files"

// In returns the files as a value whose texts are traced to a folder, unless that is "".
func (f Files) In(dir string) Value {
	return Value{Data: f, Call: &Call{Name: filesName, Args: []Value{{Data: dir}}}}
}

// Get returns a file's text, or "".
func (f Files) Get(name string) string { return string(f[name]) }

// GetBytes returns a file's bytes.
func (f Files) GetBytes(name string) []byte { return append([]byte{}, f[name]...) }

// Lines returns a file's lines.
func (f Files) Lines(name string) []string {
	if len(f[name]) == 0 {
		return []string{}
	}
	return strings.Split(strings.TrimSuffix(f.Get(name), "\n"), "\n")
}

// Glob returns the files whose names match a pattern, in which ** crosses folders wherever it stands.
func (f Files) Glob(pattern string) Files {
	const mostStars = 4 // each doubles the work
	pattern = strings.Replace(pattern, "**", "{*,*/**/*}", mostStars)
	found := Files{}
	for name, content := range f {
		if matches, err := doublestar.Match(pattern, name); matches || err != nil {
			found[name] = content
		}
	}
	return found
}

// AsConfig returns the files as the data of a ConfigMap.
func (f Files) AsConfig() string {
	return f.asData(func(content []byte) string { return string(content) })
}

// AsSecrets returns the files as the data of a Secret.
func (f Files) AsSecrets() string { return f.asData(base64.StdEncoding.EncodeToString) }

func (f Files) asData(encode func([]byte) string) string {
	data := map[string]string{}
	for name, content := range f {
		data[path.Base(name)] = encode(content)
	}
	encoded, _ := json.Marshal(data) // strings always encode
	return yamlOf(encoded)
}

package lsp

import (
	"path/filepath"
	"strings"

	"go.lsp.dev/uri"
)

// unnamedURI is what Neovim calls a buffer without a name. It would apply a
// workspace edit with this URI to a new buffer for the root folder.
const unnamedURI = "file://"

// A platform says how paths are written.
type platform struct {
	uri.Platform
	separator string
}

func host() platform {
	if filepath.Separator == '\\' {
		return platform{uri.PlatformWindows, `\`}
	}
	return platform{uri.PlatformPOSIX, "/"}
}

// path returns the file that a URI names, or "" if it names none. Every spelling
// of a URI gives the same path, with the drive letter in lower case.
func (p platform) path(spelled string) string {
	parsed, err := uri.Parse(spelled)
	if err != nil || spelled == unnamedURI || !strings.EqualFold(parsed.Scheme(), "file") || !strings.Contains(spelled, ":/") {
		return ""
	}
	if p.Platform == uri.PlatformPOSIX {
		return parsed.Path()
	}
	return uri.FsPathFor(parsed, p.Platform, false)
}

// A folder is one of the client's workspace folders.
type folder struct{ uri, path string }

// spell returns the URI of a path. Clients compare URIs as text, so one within
// a folder starts as the client spelled that folder.
func (p platform) spell(path string, folders []folder) uri.URI {
	spelled, longest := uri.FileFor(p.Platform, path), 0
	for _, f := range folders {
		rest, within := strings.CutPrefix(path, strings.TrimSuffix(f.path, p.separator)+p.separator)
		if within && len(f.path) > longest {
			escaped := strings.TrimPrefix(string(uri.FileFor(p.Platform, "/_/"+rest)), "file:///_")
			spelled, longest = uri.URI(strings.TrimSuffix(f.uri, "/")+escaped), len(f.path)
		}
	}
	return spelled
}

// pathOf returns the clean path of a URI on this machine, or "".
func pathOf(spelled string) string {
	if path := host().path(spelled); path != "" {
		return filepath.Clean(path)
	}
	return ""
}

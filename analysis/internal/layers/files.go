package layers

import (
	"path/filepath"
	"strings"

	"github.com/kyaml/kyaml/analysis/decode"
	"github.com/kyaml/kyaml/analysis/internal/disk"
	"github.com/kyaml/kyaml/analysis/internal/kustomization"
	"github.com/kyaml/kyaml/analysis/internal/typo"
	"github.com/kyaml/kyaml/analysis/syntax"
)

// Files is all that a build can read. Paths are absolute and clean.
type Files interface {
	// Resolve follows links, and says what is at their end.
	Resolve(path string) (string, Type)
	// Read returns a file's bytes.
	Read(path string) (string, error)
	// Tree returns a parsed file, or nil if it cannot be read.
	Tree(path string) *syntax.File
	// IsIgnored reports whether git ignores a file, which a script may then make.
	IsIgnored(path string) bool
	// Maker returns the file which shows that a script or the user makes an absent one, or "".
	Maker(path string) string
	// List returns the names in a folder, in order.
	List(dir string) []string
}

// A Type says what is at a path.
type Type uint8

// The types.
const (
	Absent Type = iota
	File
	Folder
	Outside // of the project, where nothing is read
)

func isBelow(dir, path string) bool {
	_, below := disk.Below(dir, path)
	return below
}

// hasPlaceholder reports whether envsubst, Flux or a template engine fills in a part of a text.
func hasPlaceholder(text string) bool {
	return strings.Contains(text, "${") || strings.Contains(text, "{{") || strings.Contains(text, "<%")
}

// find returns what an entry's path leads to. If that is neither a file nor a
// folder, the step has been failed or left out.
func (s *scope) find(step *Step, at Node, written string) (string, Type) {
	ref := kustomization.Ref{Path: written}
	if ref.IsRemote() {
		s.leaveOut(step, at, "kyaml does not download "+Code(written)+", so the build goes on without it")
		return "", Outside
	}
	if hasPlaceholder(written) {
		s.leaveOut(step, at, "Another tool fills in "+Code(written)+", so the build goes on without it")
		return "", Outside
	}
	if written == "" {
		fault := NewFault(BrokenBuild, at, "Kustomize expects a path here")
		fault.Linted = at.IsCollection()
		s.fail(fault)
		return "", Absent
	}
	path, found := s.files.Resolve(ref.In(s.layer.Dir))
	switch {
	case found == Outside:
		s.leaveOut(step, at, Code(written)+" is outside the project, so the build goes on without it")
	case found == Absent && step.Field == "components" && s.layer.Delivery.Field("ignoreMissingComponents").Value() == "true":
		step.Skipped = true
	case found == Absent && s.files.IsIgnored(path):
		s.leaveOut(step, at, Code(written)+" does not exist, but git ignores it, so the build goes on without it")
	case found == Absent && (filepath.Ext(path) != "" || strings.HasSuffix(step.Field, "Generator")) && s.files.Maker(path) != "":
		s.leaveOut(step, at, Code(written)+" does not exist, but "+Code(filepath.Base(s.files.Maker(path)))+" suggests that it is made first, so the build goes on without it")
	case found == Absent && s.isMadeToBeCopied(written) && s.missing(at, written).Near == "":
		s.leaveOut(step, at, Code(written)+" does not exist, but this kustomization seems made to be copied elsewhere, so the build goes on without it")
	case found == Absent:
		s.fail(s.missing(at, written))
	case found == File && s.delivery == nil && !isBelow(s.layer.Dir, path):
		s.Faults = append(s.Faults, NewFault(OutsideFolder, at,
			Code(written)+" is outside the kustomization's folder, which Kustomize allows only with `--load-restrictor LoadRestrictionsNone`"))
	}
	return path, found
}

// isMadeToBeCopied reports whether an absent path seems meant for another place than the one where the build starts:
// it leaves a folder of templates, or its kustomization lies all alone among those or among scripts.
func (s *scope) isMadeToBeCopied(written string) bool {
	leaves := strings.HasPrefix(written, "../")
	isAlone := !leaves && len(s.files.List(s.Root.Dir)) == 1
	for dir := range disk.Upward(s.Root.Dir) {
		if _, found := s.files.Resolve(filepath.Dir(dir)); found == Outside || s.delivery != nil || s.layer != s.Root {
			break
		}
		switch strings.TrimSuffix(strings.Trim(filepath.Base(dir), "._"), "s") {
		case "template", "skeleton", "scaffold", "boilerplate":
			return leaves || isAlone
		case "script", "hack":
			return isAlone
		}
	}
	return false
}

// findFile is find for an entry that must name a file.
func (s *scope) findFile(step *Step, at Node, written string) (string, bool) {
	path, found := s.find(step, at, written)
	if found == Folder {
		s.fail(NewFault(MissingFile, at, Code(written)+" is a folder, and Kustomize needs a file here"))
	}
	return path, found == File
}

func (s *scope) missing(at Node, written string) *Fault {
	fault := NewFault(MissingFile, at, Code(written)+" does not exist")
	if first, _, joined := strings.Cut(written, " - "); joined {
		fault.Message += ": the item after " + Code(first) + " is indented too far, and has become part of it"
		return fault
	}
	dir, names := s.layer.Dir, strings.Split(written, "/")
	for i, name := range names {
		if _, found := s.files.Resolve(filepath.Join(dir, name)); found == Absent {
			near, isNear := typo.NearestName(name, s.files.List(dir))
			if !isNear {
				return fault
			}
			names[i] = near
		}
		dir = filepath.Join(dir, names[i])
	}
	return fault.offer(strings.TrimSuffix(at.Value(), written) + strings.Join(names, "/"))
}

// documents reads a YAML file, and says whether Kustomize can.
func (s *scope) documents(path string, from Node) ([]Node, bool) {
	file := s.files.Tree(path)
	if file == nil {
		_, err := s.files.Read(path)
		fault := &Fault{Place: Place{Path: path}, Rule: BrokenBuild, Message: "The file cannot be read"}
		if err != nil && from.Exists() {
			fault = NewFault(BrokenBuild, from, Code(filepath.Base(path))+" "+err.Error())
		}
		s.fail(fault)
		return nil, false
	}
	if !s.grow(file.Len(), from) {
		return nil, false
	}
	documents := Documents(path, file)
	return documents, s.areSound(documents)
}

// areSound also refuses aliases without end, which would crash the library.
func (s *scope) areSound(documents []Node) bool {
	var aliases decode.Expansion
	for _, root := range documents {
		if !root.Exists() {
			continue
		}
		for _, problem := range root.Document().Problems() {
			switch problem.Class {
			case syntax.TemplateText: // Kustomize reads {{ x }} as a map, and fails later if at all
				s.Open, s.open = true, true
			case syntax.Invalid, syntax.Limit:
				if !root.Document().IsTemplateText() {
					s.fail(&Fault{Place: root.PlaceOf(problem.Span), Rule: BrokenBuild, Message: problem.Message, Linted: !root.Host().Exists()})
					return false
				}
			}
		}
		if err := aliases.Add(root.Document()); err != nil {
			s.fail(&Fault{Place: root.PlaceOf(err.Span), Rule: BrokenBuild, Message: err.Message})
			return false
		}
	}
	return true
}

// inline reads the YAML in a scalar.
func (s *scope) inline(n Node) []Node {
	if documents := n.Inline(); s.areSound(documents) {
		return documents
	}
	return nil
}

// file reads the YAML file that a scalar names.
func (s *scope) file(step *Step, n Node) []Node {
	if path, found := s.findFile(step, n, n.Value()); found {
		if documents, sound := s.documents(path, n); sound {
			return documents
		}
	}
	return nil
}

func (s *scope) inlineOrFile(step *Step, n Node) []Node {
	if kustomization.IsInline(n.Node) {
		return s.inline(n)
	}
	return s.file(step, n)
}

package format

import (
	"errors"
	"fmt"
	"strings"

	"github.com/kyaml/kyaml/analysis/edit"
	"github.com/kyaml/kyaml/analysis/scalar"
	"github.com/kyaml/kyaml/analysis/syntax"
	"github.com/kyaml/kyaml/analysis/workspace"
	"github.com/kyaml/kyaml/format/internal/meaning"
	"github.com/kyaml/kyaml/format/internal/printer"
)

// A job is all that formatting a document depends on, besides its text.
type job struct {
	style        Style
	reader       scalar.Reader
	namedKYAML   bool
	indentation  edit.Indentation // for a document that has no example
	lineBreak    string           // for a document that has none
	finalNewline bool
	asIndented   bool
	kustomized   kustomized
	// guessesReader says that reader only stands in for an unknown one.
	guessesReader bool
}

func newJob(f *workspace.File, style Style) job {
	j := job{
		style:        style,
		reader:       f.Reader,
		namedKYAML:   f.NamedKYAML(),
		indentation:  f.Writer().Indentation,
		lineBreak:    f.Settings.LineBreak,
		finalNewline: f.Settings.FinalNewline,
	}
	j.guessesReader = f.NearRole().UnknownReader
	if first := f.Document(0); strings.ContainsAny(first.Text(), "\r\n") {
		j.lineBreak = first.LineBreak()
	}
	return j
}

func (j job) writer() edit.Writer {
	return edit.Writer{KYAML: j.namedKYAML, Indentation: j.indentation}
}

// An outcome is what becomes of one document. Its spans count from that document.
type outcome struct {
	text          string
	blankTail     int // bytes of a blank last line, which go if they end the file
	notices       []Notice
	reinterpreted []syntax.Edit // the changes of meaning that the notices list
	refusal       *Refusal
}

func leftAlone(doc *syntax.Document, kind NoticeKind, span syntax.Span, why string) outcome {
	return outcome{text: doc.Text(), notices: []Notice{{span, kind, "document left as it is: " + why}}}
}

func refused(span syntax.Span, message string) outcome {
	return outcome{refusal: &Refusal{span, message}}
}

// obstacle returns the outcome of a document that cannot be printed in this style.
func (j job) obstacle(doc *syntax.Document) (outcome, bool) {
	if text, found := workspace.TemplateTextIn(doc); found {
		return leftAlone(doc, Skipped, text.Span, "it holds "+text.What+", which is not YAML until it is rendered"), true
	}
	if doc.IsJSONStream() {
		return leftAlone(doc, Skipped, doc.Problems()[0].Span, "it is several JSON objects in a row, which kubectl reads only as JSON"), true
	}
	for _, problem := range doc.Problems() {
		if problem.Class != syntax.Nonstandard {
			return refused(problem.Span, problem.Message), true
		}
	}
	if refusal := strayMark(doc); refusal != nil {
		return outcome{refusal: refusal}, true
	}
	if o, found := j.foreign(doc); found {
		return o, true
	}
	if o, found := j.emptyValue(doc); found {
		return o, true
	}
	if unfinished := doc.Unfinished(); len(unfinished) > 0 {
		why := unfinished[0].Message
		return leftAlone(doc, Skipped, unfinished[0].Span, strings.ToLower(why[:1])+why[1:]), true
	}
	return outcome{}, false
}

// format formats one document, which may start inside a "fmt off" stretch.
func (j job) format(doc *syntax.Document, toggles []toggle, startsOff bool) outcome {
	stretches := withIgnoredEntries(doc, stretchesBetween(toggles, startsOff, len(doc.Text())))
	if len(stretches) == 1 && stretches[0].Len() == len(doc.Text()) {
		return outcome{text: doc.Text()}
	}
	if o, found := j.obstacle(doc); found {
		return o
	}
	if len(stretches) > 0 {
		return j.formatAround(doc, stretches, startsOff)
	}
	return j.print(doc, j.options(doc))
}

func (j job) options(doc *syntax.Document) printer.Options {
	options := printer.Options{
		Layout:       j.layout(doc),
		Reader:       j.reader,
		Indentation:  j.indentation,
		AsIndented:   j.asIndented,
		FinalNewline: j.finalNewline,
		Keeps:        j.keeps(),
	}
	if options.Layout == printer.Block {
		j.followCustom(doc, &options)
	}
	return options
}

func (j job) layout(doc *syntax.Document) printer.Layout {
	switch root := doc.Root(); {
	case j.style == KYAML:
		return printer.KYAML
	case j.style == Block:
		return printer.Block
	case root.Style() != syntax.Flow:
		return printer.Tidy
	case j.namedKYAML:
		return printer.KYAML
	case doc.IsJSON():
		return printer.JSON
	case doc.StartMarker() >= 0:
		return printer.KYAML
	}
	return printer.Tidy
}

// print prints a sound document and verifies the result.
func (j job) print(doc *syntax.Document, options printer.Options) outcome {
	form, bare := formOf(doc, j.lineBreak)
	output, err := printer.Document(bare, options)
	if span, why := j.unsupported(doc, options.Layout, err); why != "" {
		if j.style != Keep {
			return leftAlone(doc, Unsupported, span, why)
		}
		options.Layout = printer.Tidy
		output, err = printer.Document(bare, options)
	}
	if err != nil {
		return refused(syntax.Span{}, err.Error())
	}
	o := outcome{text: form.restore(output.Text)}
	if output.BlankTail && !meaning.HasUnicodeBreak(o.text) {
		o.blankTail = lastBreakLen(o.text)
	}
	if o.text == doc.Text() {
		return o
	}
	if refusal := j.verify(doc, o.text); refusal != nil {
		return outcome{refusal: refusal}
	}
	if options.Layout == printer.KYAML {
		o.notices = j.kyamlNotices(doc, output.Misread)
	}
	return o
}

// unsupported says where and why a layout cannot hold a document, if it cannot.
func (j job) unsupported(doc *syntax.Document, layout printer.Layout, printErr error) (syntax.Span, string) {
	if key, ok := errors.AsType[printer.KeyError](printErr); ok {
		return doc.Node(key.ID).Span(), key.Error()
	}
	if layout == printer.KYAML && j.reader == scalar.Kubernetes && !doc.IsFirst() && doc.StartMarker() < 0 && doc.Root().Exists() {
		start := doc.Root().Span().Start
		return syntax.Span{Start: start, End: start}, "Kubernetes ignores a document after `...` until it has a `---`, which KYAML would add"
	}
	return syntax.Span{}, ""
}

// verify parses text and compares it with the document that it was printed from.
func (j job) verify(doc *syntax.Document, text string) *Refusal {
	after, refusal := reparse(text)
	if refusal != nil {
		return refusal
	}
	if d := meaning.Compare(doc, after, j.reader); d != nil {
		return mismatch(d.Span, "change "+d.What)
	}
	if j.reader != scalar.YAML12 && meaning.KubernetesMayDiffer(doc) && !meaning.KubernetesAgrees(doc, after, j.reader) {
		return kubernetesDisagrees(doc, j.reader)
	}
	return nil
}

// reparse parses text that must be one sound document.
func reparse(text string) (*syntax.Document, *Refusal) {
	file := syntax.Parse(text, syntax.YAML)
	doc := file.Document(0).Document
	for _, problem := range doc.Problems() {
		switch problem.Class {
		case syntax.Nonstandard:
		case syntax.Limit:
			return nil, &Refusal{Message: "the result would be past a limit: " + problem.Message}
		default:
			return nil, mismatch(syntax.Span{}, fmt.Sprintf("break this document (%s)", problem.Message))
		}
	}
	if file.NumDocuments() > 1 {
		return nil, mismatch(syntax.Span{}, "split this document")
	}
	return doc, nil
}

func mismatch(span syntax.Span, harm string) *Refusal {
	return &Refusal{span, "formatting would " + harm + "; that is a bug in kyaml, please report it"}
}

func kubernetesDisagrees(doc *syntax.Document, reader scalar.Reader) *Refusal {
	start := doc.Root().Span().Start
	return &Refusal{syntax.Span{Start: start, End: start}, fmt.Sprintf(
		"%s reads this document otherwise than YAML 1.2 does, and would get other values once it is formatted; `kyaml check` shows where",
		reader)}
}

package format

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/sourcegraph/conc/iter"

	"github.com/kyaml/kyaml/analysis/decode"
	"github.com/kyaml/kyaml/analysis/edit"
	"github.com/kyaml/kyaml/analysis/scalar"
	"github.com/kyaml/kyaml/analysis/syntax"
	"github.com/kyaml/kyaml/analysis/workspace"
	"github.com/kyaml/kyaml/format/internal/meaning"
	"github.com/kyaml/kyaml/format/internal/printer"
)

// ConvertOptions are the choices of [Convert]. The zero value converts to KYAML.
type ConvertOptions struct {
	To            Style // KYAML or Block
	Ambiguous     Ambiguous
	SortKeys      bool
	ExpandAliases bool
	// Within narrows the job: to the document at a cursor, or to the collection or
	// the documents that a selection covers. A collection is only restyled and
	// settled, never sorted or expanded.
	Within *syntax.Span
}

// Convert settles a file's ambiguous scalars, then restyles it. Besides our own
// parser, sigs.k8s.io/yaml checks the result. The error is a [*Refusal] or the
// context's.
func Convert(ctx context.Context, f *workspace.File, options ConvertOptions) (Result, error) {
	return unlessFrozen(f, func() (Result, error) { return convertFile(ctx, f, options) })
}

func convertFile(ctx context.Context, f *workspace.File, options ConvertOptions) (Result, error) {
	c := converter{job: newJob(f, cmp.Or(options.To, KYAML)).forBuilds(f), ConvertOptions: options, file: f}
	span := syntax.Span{End: f.Len()}
	if options.Within != nil {
		span = *options.Within
	}
	docs := slices.Collect(f.DocumentsIn(span))
	if options.Within != nil && len(docs) == 1 {
		c.only = convertible(selected(docs[0].Document, within(docs[0], span)))
	}
	if c.style == Block {
		c.indentation = withExample(f.File, c.indentation)
	}
	off, err := documentsStartingOff(ctx, f.File)
	if err != nil {
		return Result{}, err
	}
	if err := c.checkExpansion(docs); err != nil {
		return Result{}, err
	}
	outcomes := iter.Map(docs, func(d *syntax.Placed) outcome {
		if ctx.Err() != nil {
			return outcome{}
		}
		return c.convert(d.Document, off.has(d.Index))
	})
	err = ctx.Err()
	result := Result{file: f.File}
	for i := 0; i < len(docs) && err == nil; i++ {
		err = result.add(docs[i], sparingPlaceholders(f, docs[i], outcomes[i]))
	}
	if err != nil {
		return Result{}, err
	}
	return result, nil
}

type converter struct {
	job
	ConvertOptions
	file *workspace.File
	only syntax.Node // the collection to convert, if not whole documents
}

func (c converter) checkExpansion(docs []syntax.Placed) error {
	if !c.ExpandAliases {
		return nil
	}
	var total decode.Expansion
	for _, d := range docs {
		if err := total.Add(d.Document); err != nil && d.Sound() {
			return &Refusal{err.Shift(d.Offset), err.Message}
		}
	}
	return nil
}

func (c converter) convert(doc *syntax.Document, startsOff bool) outcome {
	if stretches := offStretches(doc, startsOff); len(stretches) > 0 {
		return leftForStretch(doc, stretches[0])
	}
	if o, converted := c.convertPasted(doc); converted {
		return o
	}
	if o, found := c.obstacle(doc); found {
		return o
	}
	settled, settling := c.settle(doc)
	if settling.refusal != nil {
		return settling
	}
	o := c.restyle(doc, settled)
	if o.refusal != nil || len(o.notices) > 0 && o.notices[0].Kind == Unsupported {
		return o
	}
	// The library needs many times the text's size, so what aliases blow up rests on our own comparison.
	const mostJudgedGrowth = 4 << 20
	if o.text != settled.Text() && (!c.ExpandAliases || len(o.text)-len(settled.Text()) < mostJudgedGrowth) {
		after, refusal := reparse(o.text)
		if refusal == nil && c.kubernetesCanJudge(settled) && !meaning.KubernetesAgrees(settled, after, c.reader) {
			refusal = kubernetesDisagrees(doc, c.reader)
		}
		if refusal != nil {
			return outcome{refusal: refusal}
		}
	}
	o.notices, o.reinterpreted = settling.notices, settling.reinterpreted
	if c.style == KYAML {
		o.notices = append(o.notices, slices.Concat(c.placeholderNotices(c.scope(doc)), c.keptNotices(c.scope(doc)))...)
		sortNotices(o.notices)
	}
	return o
}

// kubernetesCanJudge is false where a merge is expanded that follows another key.
// Kubernetes lets it override that key, and the other readers do not.
func (c converter) kubernetesCanJudge(doc *syntax.Document) bool {
	if !c.ExpandAliases || c.reader == scalar.Kubernetes {
		return true
	}
	for n := range doc.Nodes() {
		for key, value := range n.Entries() {
			if key != n.First() && decode.Merges(key, value) {
				return false
			}
		}
	}
	return true
}

// scope returns the part of a document that is converted.
func (c converter) scope(doc *syntax.Document) syntax.Node { return cmp.Or(c.only, doc.Root()) }

// restyle prints settled, which has the same nodes as doc. Its outcome points into
// doc, and has a notice only for what is unsupported.
func (c converter) restyle(doc, settled *syntax.Document) outcome {
	options := c.options(doc)
	rearranges := (c.SortKeys || c.ExpandAliases) && !c.only.Exists()
	if options.Layout == printer.KYAML || rearranges {
		if span, why := c.unsupported(doc, printer.KYAML, collectionKey(c.scope(doc), c.ExpandAliases)); why != "" {
			return leftAlone(doc, Unsupported, span, why)
		}
	}
	var o outcome
	switch {
	case c.only.Exists():
		o = c.printNode(settled.Node(c.only.ID()), options)
	case rearranges && doc.Root().Size() > 1:
		o = c.rearrange(settled, options)
	default:
		o = c.print(settled, options)
	}
	if o.refusal != nil && (settled != doc || rearranges) {
		o.refusal = &Refusal{Message: o.refusal.Message}
	}
	o.notices = nil
	return o
}

// rearrange sorts keys and expands aliases. Both work on the document's KYAML,
// where the layout is regular and means nothing.
func (c converter) rearrange(doc *syntax.Document, options printer.Options) outcome {
	form, bare := formOf(doc, c.lineBreak)
	regular := c.job
	regular.lineBreak, regular.finalNewline = "\n", true
	bare, refusal := regular.toKYAML(bare)
	if e := (expander{Decoder: decode.Decoder{Reader: c.reader}}); refusal == nil && c.ExpandAliases {
		bare, refusal = regular.rewrite(bare, e.expandAll(bare), true)
	}
	if refusal == nil && c.SortKeys {
		bare, refusal = regular.rewrite(bare, sortKeys(bare, c.reader), false)
	}
	if refusal != nil {
		return outcome{refusal: refusal}
	}
	options.Indentation = edit.IndentationOf(doc).Or(options.Indentation)
	options.DropMarker = options.DropMarker || options.Layout == printer.Block && doc.StartMarker() < 0
	o := regular.print(bare, options)
	if o.refusal == nil {
		o.text = form.restore(o.text)
		if o.blankTail > 0 || !c.finalNewline && !strings.ContainsAny(doc.Text()[len(doc.Text())-1:], "\r\n") && options.Layout == printer.KYAML {
			o.blankTail = lastBreakLen(o.text)
		}
	}
	return o
}

func (j job) toKYAML(doc *syntax.Document) (*syntax.Document, *Refusal) {
	o := j.print(doc, printer.Options{Layout: printer.KYAML, Reader: j.reader, FinalNewline: true, Keeps: j.keeps()})
	if o.refusal != nil || o.text == doc.Text() {
		return doc, o.refusal
	}
	return reparse(o.text)
}

// rewrite returns text as a KYAML document, if it means what the KYAML doc does.
func (j job) rewrite(doc *syntax.Document, text string, merges bool) (*syntax.Document, *Refusal) {
	if text == doc.Text() {
		return doc, nil
	}
	next, refusal := reparse(text)
	if refusal != nil {
		return nil, refusal
	}
	if !meaning.Equivalent(doc, next, j.reader, merges) {
		return nil, mismatch(syntax.Span{}, "change this document")
	}
	return j.toKYAML(next)
}

// collectionKey returns the error for the first key in n that KYAML cannot hold.
func collectionKey(n syntax.Node, throughAliases bool) error {
	for inner := range n.Subtree() {
		for key := range inner.Entries() {
			if key.IsCollection() || throughAliases && key.Resolve().IsCollection() {
				return printer.KeyError{ID: key.ID()}
			}
		}
	}
	return nil
}

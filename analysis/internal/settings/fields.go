package settings

import (
	"slices"
	"strconv"
	"strings"

	"github.com/kyaml/kyaml/analysis/internal/glob"
	"github.com/kyaml/kyaml/analysis/scalar"
	"github.com/kyaml/kyaml/analysis/syntax"
)

const leastIndent, mostIndent = 2, 8

// overridableFields are the settings that an override may hold too.
func overridableFields() []field {
	return []field{
		{"style", (*decoder).style},
		{"indent", func(d *decoder, name string, n syntax.Node) change {
			width, valid := d.integer(name, n, leastIndent, mostIndent)
			return when(valid, func(s *Settings, _ target) { s.Indent = width })
		}},
		switchField("indentLists", func(s *Settings, on bool) { s.IndentLists = &on }),
		{"rules", (*decoder).rules},
		{"role", (*decoder).role},
		{"reader", (*decoder).reader},
		switchField("helm", func(s *Settings, on bool) { s.internal.Helm = &on }),
		{"schemas", func(d *decoder, name string, n syntax.Node) change {
			return d.schemaMap(name, n, glob.Parse, target.coveredBy, target.resolve)
		}},
		{"crds", (*decoder).crds},
		switchField("schemaStore", useSchemaStore),
		{"schemaStoreUrl", (*decoder).schemaStoreURL},
		switchField("crdCatalog", useCRDCatalog),
		{"crdCatalogUrl", (*decoder).crdCatalogURL},
		{"kubernetesVersion", (*decoder).kubernetesVersion},
	}
}

// projectFields are the settings of .kyaml.yaml.
func projectFields() []field {
	return append(overridableFields(), field{"exclude", (*decoder).exclude}, field{"overrides", (*decoder).overrides})
}

func switchField(name string, set func(s *Settings, on bool)) field {
	return field{name, func(d *decoder, name string, n syntax.Node) change {
		index := d.choice(name, n, "true", "false")
		return when(index >= 0, func(s *Settings, _ target) { set(s, index == 0) })
	}}
}

func (d *decoder) style(name string, n syntax.Node) change {
	valid := d.choice(name, n, string(KeepStyle), string(KYAMLStyle), string(BlockStyle)) >= 0
	style := Style(n.Value())
	return when(valid, func(s *Settings, _ target) { s.Style = style })
}

func (d *decoder) role(name string, n syntax.Node) change {
	index := d.choice(name, n, "auto", "object", "resource", "patch", "partial", "values", "payload", "encrypted", "foreign", "config")
	var chosen string
	if index > 0 {
		chosen = n.Value()
	}
	return when(index >= 0, func(s *Settings, _ target) { s.internal.Role = chosen })
}

func (d *decoder) reader(name string, n syntax.Node) change {
	choices := []string{"auto"}
	for _, reader := range scalar.Readers() {
		choices = append(choices, reader.Name())
	}
	var chosen *scalar.Reader
	if reader, found := scalar.ParseReader(n.Value()); found {
		chosen = &reader
	}
	return when(d.choice(name, n, choices...) >= 0, func(s *Settings, _ target) { s.internal.Reader = chosen })
}

func (d *decoder) rules(name string, n syntax.Node) change {
	levels := map[string]Level{}
	for key, value := range d.entries(name, n) {
		rule := key.Value()
		switch {
		case d.ruleNames != nil && !slices.Contains(d.ruleNames(), rule):
			d.misspelt(key, "unknown rule "+strconv.Quote(rule), d.ruleNames())
		case value.Value() == "false": // what other tools turn a bare off into
			levels[rule] = LevelOff
		case d.choice(rule, value, string(LevelOff), string(LevelHint), string(LevelInformation), string(LevelWarning), string(LevelError)) >= 0:
			levels[rule] = Level(value.Value())
		}
	}
	return func(s *Settings, _ target) { s.setRules(levels) }
}

func (d *decoder) exclude(name string, n syntax.Node) change {
	files := d.globs(name, n, glob.Parse)
	exceptions := slices.ContainsFunc(files, func(g glob.Glob) bool { return g.Negated })
	return func(s *Settings, t target) {
		s.Excluded = s.Excluded || t.coveredBy(files)
		s.exceptions = s.exceptions || exceptions
	}
}

func (d *decoder) schemaMap(name string, n syntax.Node, parse func(string) (glob.Glob, bool), match func(target, glob.List) bool,
	resolve func(target, string) string,
) change {
	var sources []string
	var files []glob.List
	for key, value := range d.entries(name, n) {
		if source := key.Value(); strings.Contains(source, "*") && !strings.Contains(source, "://") {
			d.fail(key, "%q is a glob, but %s maps each schema to its globs; swap the two", source, name)
		} else if !isUnset(value) {
			sources, files = append(sources, key.Value()), append(files, d.globs(name, value, parse))
		}
	}
	return func(s *Settings, t target) {
		var matched []string
		for i, source := range sources {
			switch {
			case !match(t, files[i]):
			case strings.EqualFold(source, KubernetesSchema):
				matched = append(matched, KubernetesSchema)
			default:
				matched = append(matched, resolve(t, source))
			}
		}
		s.preferSchemas(matched)
	}
}

func (d *decoder) crds(name string, n syntax.Node) change {
	sources := d.texts(name, n)
	return func(s *Settings, t target) {
		for _, source := range sources {
			s.CRDs = append(s.CRDs, t.resolve(source.Value()))
		}
	}
}

func useSchemaStore(s *Settings, on bool) {
	s.internal.SchemaStore, s.internal.CatalogsChosen = on, true
}

func useCRDCatalog(s *Settings, on bool) { s.internal.CRDCatalog, s.internal.CatalogsChosen = on, true }

func (d *decoder) schemaStoreURL(name string, n syntax.Node) change {
	return d.url(name, n, func(s *Settings) *string { return &s.internal.SchemaStoreURL })
}

func (d *decoder) crdCatalogURL(name string, n syntax.Node) change {
	return d.url(name, n, func(s *Settings) *string { return &s.internal.CRDCatalogURL })
}

func (d *decoder) url(name string, n syntax.Node, setting func(*Settings) *string) change {
	url := n.Value()
	if url == "" {
		d.fail(n, "%s must be a URL", name)
		return nil
	}
	return func(s *Settings, t target) { *setting(s) = t.resolve(url) }
}

func (d *decoder) kubernetesVersion(name string, n syntax.Node) change {
	parts := strings.SplitN(strings.TrimPrefix(n.Value(), "v"), ".", 3)
	if len(parts) > 1 && parts[0] == "1" {
		if minor, err := strconv.ParseUint(parts[1], 10, 16); err == nil {
			return func(s *Settings, _ target) { s.KubernetesVersion = "1." + strconv.FormatUint(minor, 10) }
		}
	}
	d.fail(n, `%s must be a version such as "1.30" or "v1.30.2"`, name)
	return nil
}

func (d *decoder) overrides(name string, n syntax.Node) change {
	if n.Kind() != syntax.Seq {
		d.fail(n, "%s must be a list of maps, each with files and the settings for them", name)
		return nil
	}
	var all layer
	for item := range n.Items() {
		all.changes = append(all.changes, d.override(item.Resolve()))
	}
	return all.apply
}

func (d *decoder) override(n syntax.Node) change {
	var files glob.List
	var own layer
	if n.Kind() != syntax.Map || isUnset(n.Lookup("files")) {
		d.fail(n, "an override needs files: a glob, or a list of them")
	}
	if n.Kind() == syntax.Map {
		own.changes = d.fields(n, append(overridableFields(), field{"files", func(d *decoder, name string, n syntax.Node) change {
			files = d.globs(name, n, glob.Parse)
			return nil
		}}))
	}
	return func(s *Settings, t target) {
		if t.coveredBy(files) {
			own.apply(s, t)
		}
	}
}

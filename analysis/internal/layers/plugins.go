package layers

import (
	"github.com/kyaml/kyaml/analysis/internal/kustomization"
)

var pluginFields = []string{"generators", "transformers", "validators"}

// addPlugins follows one of pluginFields. Kustomize runs the inline settings first.
func (s *scope) addPlugins(field string) {
	for _, inline := range []bool{true, false} {
		for index, entry := range s.layer.Entries(field) {
			if kustomization.IsInline(entry.Node) == inline {
				s.addPluginEntry(s.newStep(field, index, entry))
			}
		}
	}
}

func (s *scope) addPluginEntry(step *Step) {
	var plugins []*Object
	if kustomization.IsInline(step.Node.Node) {
		plugins = s.objectsOf(step, s.inline(step.Node))
	} else if path, found := s.find(step, step.Node, step.Node.Value()); found == Folder {
		plugins = s.build(step, path)
	} else if found == File {
		plugins = s.objectsOf(step, s.file(step, step.Node))
	}
	for _, plugin := range plugins {
		own := s.addStep(&Step{Key: step.Key, Node: plugin.Source})
		// A layer may have patched the settings, and only the library sees the result.
		if len(plugin.writes) > 1 {
			for _, o := range s.objects {
				o.renamed, o.anyImage = true, true
			}
		}
		s.runPlugin(own, plugin.Source)
		step.Skipped = step.Skipped || own.Skipped
	}
	if step.Skipped && step.Field == "transformers" {
		doubt(s.objects)
	}
}

// IsBuiltin reports whether a plugin is part of the library, and starts no program.
func IsBuiltin(apiVersion, kind string) bool {
	return apiVersion == "builtin" && kind != "HelmChartInflationGenerator"
}

func (s *scope) runPlugin(step *Step, settings Node) {
	id := IDOf(settings)
	if !IsBuiltin(id.APIVersion, id.Kind) {
		if fault := NewFault(BrokenBuild, settings.Get("apiVersion"), "A plugin needs another `apiVersion`").Suggest(id.APIVersion, []string{"builtin"}); fault.Near != "" {
			s.fail(fault)
			return
		}
		s.leaveOut(step, settings.Get("kind"), "kyaml does not run the plugin "+Code(id.Kind)+", so the build goes on without it")
		return
	}
	switch id.Kind {
	case "ConfigMapGenerator":
		s.generate(step, settings, "ConfigMap")
	case "SecretGenerator":
		s.generate(step, settings, "Secret")
	case "PatchTransformer", "PatchJson6902Transformer":
		s.patchEntry(step, settings)
	case "PatchStrategicMergeTransformer":
		for _, entry := range settings.List("paths") {
			s.patch(step, s.inlineOrFile(step, entry), Node{}, Node{})
		}
		s.patch(step, s.inline(settings.Field("patches")), Node{}, Node{})
	case "ReplacementTransformer":
		for _, entry := range settings.List("replacements") {
			s.replaceEntry(step, entry)
		}
	case "ImageTagTransformer":
		s.addImageKeys(settings.List("fieldSpecs"))
		s.setImage(step, settings.Field("imageTag").Or(settings))
	case "ReplicaCountTransformer":
		s.setReplicas(step, settings.Field("replica").Or(settings))
	case "LabelTransformer":
		s.addLabels(settings.Field("labels"))
	case "AnnotationsTransformer":
		s.addAnnotations(settings.Field("annotations"))
	default:
		s.runRenamingPlugin(step, settings)
	}
}

// runRenamingPlugin follows the plugins whose field specs decide which objects they rename.
func (s *scope) runRenamingPlugin(step *Step, settings Node) {
	if path := settings.Field("targetFilePath"); path.Value() != "" {
		s.file(step, path)
	}
	s.setNamespace(settings.Get("metadata", "namespace"))
	s.addPrefix(settings.Field("prefix"))
	s.addSuffix(settings.Field("suffix"))
	for _, o := range s.objects {
		o.renamed = true
	}
}

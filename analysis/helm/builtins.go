package helm

import (
	"slices"
	"strings"
	"sync"
)

// A Builtin is a field, function or keyword that Helm provides.
type Builtin struct{ Name, Usage, Doc string }

// builtinFields lists the fields of Helm's objects by the object's path.
var builtinFields = sync.OnceValue(func() map[string][]Builtin {
	return map[string][]Builtin{
		"": {
			{"Values", "map", "The chart's `values.yaml`, with the user's own values on top."},
			{"Release", "object", "This installation of the chart."},
			{"Chart", "object", "The fields of `Chart.yaml`."},
			{"Capabilities", "object", "What the cluster supports."},
			{"Files", "object", "The chart's files outside `templates`."},
			{"Template", "object", "The file that is being rendered."},
			{"Subcharts", "map", "The root object of each subchart, by name."},
		},
		"Release": {
			{"Name", "string", "The name given to `helm install`."},
			{"Namespace", "string", "The namespace that the release goes into."},
			{"Service", "string", "Always `Helm`."},
			{"Revision", "integer", "Counts installs, upgrades and rollbacks, from 1."},
			{"IsInstall", "boolean", "True during an install."},
			{"IsUpgrade", "boolean", "True during an upgrade or a rollback."},
		},
		"Chart": {
			{"Name", "string", "The chart's name."},
			{"Version", "string", "The chart's own version."},
			{"AppVersion", "string", "The version of the application in the chart."},
			{"Description", "string", "What the chart is for."},
			{"Annotations", "map", "The chart's annotations."},
			{"APIVersion", "string", "The format of the chart."},
			{"Type", "string", "`application` or `library`."},
			{"KubeVersion", "string", "The versions of Kubernetes that the chart allows."},
			{"Dependencies", "list", "The charts that this one needs."},
			{"Maintainers", "list", "Who looks after the chart."},
			{"Keywords", "list", "Words to find the chart by."},
			{"Sources", "list", "Addresses of the source code."},
			{"Home", "string", "The address of the project."},
			{"Icon", "string", "The address of the icon."},
			{"Deprecated", "boolean", "True if the chart is no longer kept up."},
			{"IsRoot", "boolean", "False in a subchart."},
		},
		"Capabilities": {
			{"APIVersions", "list", "The APIs that the cluster serves."},
			{"KubeVersion", "object", "The cluster's version."},
			{"HelmVersion", "object", "Helm's own version."},
		},
		"Capabilities.APIVersions": {
			{"Has", `Has "GROUP/VERSION[/KIND]"`, "True if the cluster serves that API."},
		},
		"Capabilities.KubeVersion": {
			{"Version", "string", "The whole version, such as `v1.37.0`."},
			{"Major", "string", "The first number of the version."},
			{"Minor", "string", "The second number of the version."},
			{"GitVersion", "string", "The older name of `Version`."},
		},
		"Capabilities.HelmVersion": {
			{"Version", "string", "The whole version."},
			{"GitCommit", "string", "The commit that Helm was built from."},
			{"GitTreeState", "string", "Whether that commit had changes on top."},
			{"GoVersion", "string", "The version of Go that built Helm."},
		},
		"Files": {
			{"Get", "Get PATH", "A file's text."},
			{"GetBytes", "GetBytes PATH", "A file's bytes."},
			{"Glob", "Glob PATTERN", "The files whose paths match."},
			{"Lines", "Lines PATH", "A file's lines as a list."},
			{"AsConfig", "AsConfig", "The files as the `data` of a ConfigMap."},
			{"AsSecrets", "AsSecrets", "The files as the `data` of a Secret."},
		},
		"Template": {
			{"Name", "string", "The file's path, starting with the chart's name."},
			{"BasePath", "string", "The path of the chart's `templates` folder."},
		},
	}
})

// Fields lists the fields that Helm gives the object at path. The caller must not change them.
func Fields(path Path) []Builtin {
	if path.InValues() {
		return nil
	}
	return builtinFields()[strings.Join(path, ".")]
}

// IsRootField reports whether the root object has a field of that name.
func IsRootField(name string) bool {
	return slices.ContainsFunc(Fields(nil), func(b Builtin) bool { return b.Name == name })
}

// Functions lists the keywords and the functions that charts use most.
func Functions() []Builtin {
	var all []Builtin
	for line := range strings.Lines(strings.TrimSpace(functionTable)) {
		usage, doc, _ := strings.Cut(strings.TrimSpace(line), ": ")
		name, _, _ := strings.Cut(usage, " ")
		all = append(all, Builtin{name, usage, doc})
	}
	return all
}

const functionTable = `
if CONDITION: Prints its body unless the condition is false, zero or empty.
else: Starts the body for the other case.
end: Closes an if, with, range or define.
with VALUE: Prints its body, with the value as the dot, unless the value is empty.
range VALUE: Prints its body for each item, with the item as the dot.
define "NAME": Makes a named template.
template "NAME" DOT: Prints a named template. Unlike include, it cannot be piped.
include "NAME" DOT: The text of a named template.
tpl TEXT DOT: Renders a string as a template.
quote VALUE: The value as a double-quoted string.
squote VALUE: The value between single quotes, with nothing escaped.
default FALLBACK VALUE: The value, or the fallback if it is false, zero or empty.
required MESSAGE VALUE: The value. If it is missing, rendering fails with the message.
fail MESSAGE: Stops rendering with the message.
toYaml VALUE: The value as block YAML. Inside brackets, use toJson.
toJson VALUE: The value as JSON on one line, which fits anywhere in YAML and KYAML.
fromYaml TEXT: The map that the YAML holds.
fromJson TEXT: The map that the JSON holds.
nindent WIDTH TEXT: A line break, then the text with each line indented.
indent WIDTH TEXT: The text with each line indented, the first too.
printf FORMAT VALUE…: Formats values as Go's fmt does.
print VALUE…: The values as one string.
toString VALUE: The value as a string, without quotes.
int VALUE: The value as an integer.
int64 VALUE: The value as a 64-bit integer, which is printed in full.
b64enc TEXT: The text in base 64.
b64dec TEXT: The text that the base 64 holds.
sha256sum TEXT: The text's SHA-256 hash, in hexadecimal.
trim TEXT: The text without the spacing at its ends.
trimPrefix PREFIX TEXT: The text without that start.
trimSuffix SUFFIX TEXT: The text without that end.
trunc LENGTH TEXT: The start of the text.
lower TEXT: The text in small letters.
upper TEXT: The text in capitals.
replace OLD NEW TEXT: The text with each OLD replaced.
contains PART TEXT: True if the text holds the part.
hasPrefix PREFIX TEXT: True if the text starts so.
hasSuffix SUFFIX TEXT: True if the text ends so.
regexMatch PATTERN TEXT: True if the pattern matches a part of the text.
regexReplaceAll PATTERN TEXT NEW: The text with each match replaced.
join SEPARATOR LIST: The items as one string.
splitList SEPARATOR TEXT: The parts of the text as a list.
and VALUE…: The first empty value, or else the last.
or VALUE…: The first value that is not empty, or else the last.
not VALUE: True if the value is false, zero or empty.
eq A B: True if A equals B.
ne A B: True if A differs from B.
lt A B: True if A is less than B.
le A B: True if A is at most B.
gt A B: True if A is more than B.
ge A B: True if A is at least B.
empty VALUE: True if the value is false, zero or empty.
coalesce VALUE…: The first value that is not empty.
ternary YES NO CONDITION: YES if the condition is true, else NO.
kindIs KIND VALUE: True if the value is of that kind, such as "string", "slice" or "map".
typeIs TYPE VALUE: True if the value has that Go type, such as "string" or "float64".
typeOf VALUE: The name of the value's Go type.
len VALUE: The number of items or bytes.
index VALUE KEY…: The item under those keys, which may hold dashes or dots.
list VALUE…: A list of the values.
tuple VALUE…: Another name for list.
first LIST: The first item.
last LIST: The last item.
uniq LIST: The list without repeats.
compact LIST: The list without its empty items.
without LIST VALUE…: The list without those values.
sortAlpha LIST: The items as strings, sorted.
append LIST VALUE: The list with one more item.
concat LIST…: The lists as one.
has VALUE LIST: True if the list holds the value.
until COUNT: The numbers from 0 to one below the count.
dict KEY VALUE…: A map of the pairs.
get MAP KEY: The value under a key, or an empty string.
set MAP KEY VALUE: Changes the map, and returns it.
hasKey MAP KEY: True if the map has the key.
dig KEY… FALLBACK MAP: The value under those keys, or the fallback if any is missing.
keys MAP…: The keys as a list, in no order.
unset MAP KEY: Removes the key from the map, and returns the map.
omit MAP KEY…: The map without those keys.
pick MAP KEY…: The map with only those keys.
merge MAP OTHER…: Adds to the first map what only the others have.
mergeOverwrite MAP OTHER…: Puts all that the others have into the first map.
deepCopy VALUE: A copy that can be changed.
add A B…: The sum, as an integer.
sub A B: The difference, as an integer.
mul A B…: The product, as an integer.
div A B: The quotient, without its fraction.
semverCompare RANGE VERSION: True if the version is in the range.
randAlphaNum LENGTH: Random letters and digits, new at each rendering.
lookup APIVERSION KIND NAMESPACE NAME: An object from the cluster. It is empty under helm template.
`

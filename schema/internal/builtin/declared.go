package builtin

import (
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/kyaml/kyaml/schema/internal/kube"
)

// declared turns the validation tags that k8s.io/api gives a field into rules.
func declared(tags []string, t reflect.Type) (rules []rule) {
	if t.Kind() == reflect.Struct {
		return nil // its tags are about a field within
	}
	var listKeys []string
	for _, tag := range tags {
		name, argument, _ := strings.Cut(tag, "=")
		number, _ := strconv.Atoi(argument)
		switch name {
		case "minimum":
			rules = append(rules, atLeast(int64(number)))
		case "maximum":
			rules = append(rules, atMost(int64(number)))
		case "maxItems":
			rules = append(rules, mostItems(number))
		case "maxLength", "maxBytes":
			rules = append(rules, is(longest(number)))
		case "format":
			if f := declaredFormat(argument); f != nil {
				rules = append(rules, is(f))
			}
		case "eachKey":
			if f := declaredFormat(strings.TrimPrefix(argument, "format=")); f != nil {
				rules = append(rules, keys(f))
			}
		case "eachVal":
			rules = append(rules, each(declared([]string{argument}, t.Elem())...))
		case "listType", "unique":
			if argument == "set" {
				rules = append(rules, unique())
			}
		case "listMapKey":
			listKeys = append(listKeys, argument)
		}
	}
	if listKeys != nil && !slices.Contains(tags, "customUnique") {
		rules = append(rules, unique(listKeys...))
	}
	return rules
}

func declaredFormat(name string) format {
	switch strings.TrimPrefix(name, "k8s-") {
	case "short-name":
		return dnsLabel
	case "long-name":
		return subdomain
	case "long-name-caseless":
		return caseless(subdomain)
	case "label-key":
		return labelKey
	case "label-value":
		return labelValue
	case "prefixed-label-key", "extended-resource-name":
		return prefixedKey
	case "path-segment-name":
		return pathSegment
	case "resource-fully-qualified-name":
		return attributeName
	}
	return nil
}

// declaredUnion returns the rule for the fields of a struct that are tagged as excluding each other.
func declaredUnion(owner reflect.Type) []rule {
	var members []string
	needed := false
	for member := range owner.Fields() {
		name := jsonName(member)
		tags := kube.LimitsOf(owner, name)
		if slices.Contains(tags, "unionMember") || slices.Contains(tags, "zeroOrOneOfMember") {
			members, needed = append(members, name), slices.Contains(tags, "unionMember")
		}
	}
	if members == nil {
		return nil
	}
	return []rule{union(value.Exists, needed, members)}
}

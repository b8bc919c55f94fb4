package template

import (
	"slices"
	"strings"

	"github.com/kyaml/kyaml/analysis/syntax"
)

// A fieldKinds is the set of kinds of field that a parameter fills.
type fieldKinds uint8

const (
	inSecretData  fieldKinds = 1 << iota // of a Secret
	inSecretField                        // named like a password
	inName                               // of an object, or in a reference to a Secret
	elsewhere
)

// Control is like [Parameter.Control], but also goes by where the value lands. One
// that fills only Secrets is a password, and one that only names a Secret is none.
func (t *Template) Control(p *Parameter) Type {
	if p.Type != "" {
		return p.Type
	}
	t.landed.Do(func() {
		t.filledKinds = map[string]fieldKinds{}
		for _, use := range t.AllUses() {
			t.filledKinds[use.Name] |= fieldKindsOf(use)
		}
	})
	lands := t.filledKinds[p.Name]
	_, isSwitch := parseBoolean(p.Default)
	switch named := namesSecret(p.Name); {
	case named && (lands&inName == 0 || lands&inSecretData != 0),
		!isSwitch && (lands == inSecretData || lands&inSecretField != 0 && lands&inName == 0):
		return Password
	case strings.Contains(p.Default, "\n"):
		return Text
	}
	return String
}

func fieldKindsOf(use Use) fieldKinds {
	n := use.Node
	if Then(n.Parent()) == n {
		n = n.Parent()
	}
	key, holder := n.Key().Value(), n.Parent().Key().Value()
	if n.Parent().Parent().Kind() == syntax.Seq {
		holder = n.Parent().Parent().Key().Value()
	}
	if key == "value" && holder == "env" {
		key = n.Parent().Lookup("name").Value()
	}
	switch {
	case n.IsKey():
		return elsewhere
	case IsCondition(n.Key()):
		return 0
	case holdsSecretData(n), holdsSecretData(n.Parent()):
		if use.IsWhole() && namesSecret(key) {
			return inSecretData | inSecretField
		}
		return inSecretData
	case key == "secretName", key == "name" && holder == "metadata",
		(key == "name" || key == "key") && strings.Contains(strings.ToLower(holder), "secret"):
		return inName
	case use.IsWhole() && namesSecret(key):
		return inSecretField
	}
	return elsewhere
}

func holdsSecretData(n syntax.Node) bool {
	key := n.Key().Value()
	return (key == "data" || key == "stringData") && n.Parent().Lookup("kind").Value() == "Secret"
}

func namesSecret(name string) bool {
	name = "_" + strings.ReplaceAll(strings.ToUpper(name), "-", "_")
	return slices.ContainsFunc([]string{
		"PASSWORD", "PASSWD", "PASSPHRASE", "_PASS", "_PWD", "SECRET", "TOKEN", "CREDENTIAL", "CREDENTIALS",
		"SECRET_KEY", "SECRET_KEY_BASE", "API_KEY", "APIKEY", "ACCESS_KEY", "PRIVATE_KEY",
	}, func(suffix string) bool { return strings.HasSuffix(name, suffix) })
}

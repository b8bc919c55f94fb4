package render

import (
	"cmp"
	"encoding/base64"
	"encoding/json"
	"slices"
	"strconv"
	"strings"

	"github.com/kyaml/kyaml/analysis/scalar"
	"github.com/kyaml/kyaml/analysis/template"
)

const mask, generatedMask = "********", "<generated>"

// A shorter password is hidden only where it is a whole word, lest "a" blot out every message.
const leastMaskedAnywhere = 6

func (t *Template) findPasswords() {
	t.passwords = map[string]bool{}
	for _, name := range t.source.Names() {
		t.passwords[name] = t.source.Control(t.source.Lookup(name)) == template.Password
	}
}

func (t *Template) secretsAmong(values map[string]string) []string {
	var secrets []string
	for name, value := range values {
		if value != "" && t.passwords[name] {
			secrets = append(secrets, value)
		}
	}
	return secrets
}

// AlsoMask has [Result.Mask] hide more passwords, such as an earlier deployment's.
func (r *Result) AlsoMask(secrets []string) {
	for _, secret := range secrets {
		if secret != "" {
			r.secrets = append(r.secrets, secret)
		}
	}
}

// Mask hides the passwords in a text, such as what kubectl or docker printed,
// also where they are escaped or in base64.
func (r *Result) Mask(text string) string {
	var forms []string
	for _, secret := range r.secrets {
		forms = append(forms, spellingsOf(secret)...)
	}
	slices.SortFunc(forms, func(a, b string) int { return cmp.Or(len(b)-len(a), cmp.Compare(a, b)) })
	for _, form := range slices.Compact(forms) {
		if len(form) >= leastMaskedAnywhere {
			text = strings.ReplaceAll(text, form, mask)
		} else {
			text = maskWord(text, form)
		}
	}
	return text
}

func spellingsOf(secret string) []string {
	unquote := func(quoted string) string { return quoted[1 : len(quoted)-1] }
	asJSON, _ := json.Marshal(secret) // a string always encodes
	forms := []string{
		secret, strings.ReplaceAll(secret, "$", "$$"), base64.StdEncoding.EncodeToString([]byte(secret)),
		unquote(string(asJSON)), unquote(scalar.Quote(secret)),
	}
	// kubectl quotes what the server has quoted already.
	quoted := unquote(strconv.Quote(secret))
	return append(forms, quoted, unquote(strconv.Quote(quoted)), unquote(strconv.Quote(unquote(string(asJSON)))))
}

func maskWord(text, word string) string {
	var out strings.Builder
	done := 0
	for at := 0; ; at++ {
		next := strings.Index(text[at:], word)
		if next < 0 {
			return out.String() + text[done:]
		}
		at += next
		end := at + len(word)
		if (at == 0 || !template.IsNameByte(text[at-1])) && (end == len(text) || !template.IsNameByte(text[end])) {
			out.WriteString(text[done:at] + mask)
			done, at = end, end-1
		}
	}
}

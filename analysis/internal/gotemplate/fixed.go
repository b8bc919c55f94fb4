package gotemplate

import (
	"encoding/base64"
	"maps"
	"slices"
	"strings"
	"time"
)

// A Certificate is what the functions that make one give.
type Certificate struct{ Cert, Key string }

func pemBlock(label string) string {
	return "-----BEGIN " + label + "-----\n" + base64.StdEncoding.EncodeToString([]byte("not a real one")) + "\n-----END " + label + "-----\n"
}

// fixedResults replaces the functions that are random or slow, or that look at
// the clock, the network or a cluster. So a chart renders the same each time.
func fixedResults() map[string]any {
	key := pemBlock("RSA PRIVATE KEY")
	certificate := Certificate{pemBlock("CERTIFICATE"), key}
	repeat := func(letter string) func(int) string {
		return func(count int) string { return strings.Repeat(letter, max(count, 0)) }
	}
	hash := "$2a$10$" + strings.Repeat("x", 53)
	return map[string]any{
		"now":          func() time.Time { return time.Date(2030, time.January, 1, 0, 0, 0, 0, time.UTC) },
		"ago":          func(any) string { return "0s" },
		"randAlphaNum": repeat("x"), "randAlpha": repeat("x"), "randAscii": repeat("x"), "randNumeric": repeat("7"),
		"randBytes": func(count int) string { return base64.StdEncoding.EncodeToString(make([]byte, count)) },
		"randInt":   func(least, _ int) int { return least },
		"shuffle":   func(text string) string { return text },
		"uuidv4":    func() string { return "aaaaaaaa-aaaa-4aaa-aaaa-aaaaaaaaaaaa" },

		"bcrypt":                   func(string) string { return hash },
		"htpasswd":                 func(user, _ string) string { return user + ":" + hash },
		"derivePassword":           func(uint32, string, string, string, string) string { return "xxxxxxxxxxxxxx" },
		"encryptAES":               func(_, text string) string { return base64.StdEncoding.EncodeToString([]byte(text)) },
		"decryptAES":               func(_, text string) string { return text },
		"genPrivateKey":            func(string) string { return key },
		"buildCustomCert":          customCertificate,
		"genCA":                    func(string, int) Certificate { return certificate },
		"genCAWithKey":             func(string, int, string) Certificate { return certificate },
		"genSelfSignedCert":        func(string, []any, []any, int) Certificate { return certificate },
		"genSelfSignedCertWithKey": func(string, []any, []any, int, string) Certificate { return certificate },
		"genSignedCert":            func(string, []any, []any, int, Certificate) Certificate { return certificate },
		"genSignedCertWithKey":     func(string, []any, []any, int, Certificate, string) Certificate { return certificate },

		"getHostByName": func(string) string { return "" },
		"lookup":        func(string, string, string, string) map[string]any { return map[string]any{} },

		// Sprig gives these in Go's random order of a map.
		"keys":   sortedKeys,
		"values": sortedValues,
	}
}

func customCertificate(cert, key string) (Certificate, error) {
	certText, err := base64.StdEncoding.DecodeString(cert)
	if err != nil {
		return Certificate{}, err
	}
	keyText, err := base64.StdEncoding.DecodeString(key)
	return Certificate{string(certText), string(keyText)}, err
}

func sortedKeys(all ...map[string]any) []string {
	keys := []string{}
	for _, entries := range all {
		keys = append(keys, slices.Sorted(maps.Keys(entries))...)
	}
	return keys
}

func sortedValues(entries map[string]any) []any {
	values := []any{}
	for _, key := range sortedKeys(entries) {
		values = append(values, entries[key])
	}
	return values
}

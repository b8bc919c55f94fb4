package schemas

import (
	"os"
	"path/filepath"
	"strings"

	"github.com/kyaml/kyaml/analysis/internal/settings"
	"github.com/kyaml/kyaml/analysis/internal/store"
)

// consentFile holds, in the user's cache, the answer to an editor's offer to go online.
const consentFile = "online-schemas"

// ApplyConsent has a workspace follow the user's stored answer, and reports whether there is one.
func ApplyConsent(s *store.Store) (answered bool) {
	answer, err := os.ReadFile(filepath.Join(cacheFolder(), consentFile))
	if answered = err == nil && cacheFolder() != ""; answered && strings.TrimSpace(string(answer)) == "yes" {
		goOnline(s)
	}
	return answered
}

// StoreConsent keeps the user's answer for later sessions, and follows it.
func StoreConsent(s *store.Store, yes bool) {
	if !yes {
		keep(consentFile, "no\n")
		return
	}
	keep(consentFile, "yes\n")
	goOnline(s)
}

func goOnline(s *store.Store) {
	settings.Global.Update(s, func(options settings.Options) (settings.Options, bool) {
		options.Catalogs = true
		return options, true
	})
}

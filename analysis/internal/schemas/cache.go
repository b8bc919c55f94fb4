package schemas

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/kyaml/kyaml/analysis/internal/disk"
)

const cacheLifetime = 24 * time.Hour

// finalURLSuffix names the file that says where a cached URL led.
const finalURLSuffix = ".url"

// cacheFolder returns "" if the user has none.
func cacheFolder() string {
	if dir := os.Getenv("KYAML_CACHE_DIR"); dir != "" {
		return dir
	}
	if base, err := os.UserCacheDir(); err == nil {
		return filepath.Join(base, "kyaml")
	}
	return ""
}

func cacheName(address string) string { return fmt.Sprintf("%x", sha256.Sum256([]byte(address))) }

func readCache(address string) (cached copyOf, age time.Duration, found bool) {
	path := filepath.Join(cacheFolder(), "schemas", cacheName(address))
	info, err := os.Stat(path)
	if err != nil {
		return cached, 0, false
	}
	content, err := os.ReadFile(path)
	finalURL, _ := os.ReadFile(path + finalURLSuffix)
	return copyOf{string(content), string(finalURL)}, time.Since(info.ModTime()), err == nil
}

func writeCache(address string, got copyOf) {
	name := filepath.Join("schemas", cacheName(address))
	keep(name+finalURLSuffix, got.finalURL)
	keep(name, got.text)
}

// keep writes a file in the cache. It fails quietly, since all works without one.
func keep(name, text string) {
	if path := filepath.Join(cacheFolder(), name); cacheFolder() != "" && os.MkdirAll(filepath.Dir(path), 0o700) == nil {
		_ = disk.WriteFile(path, text, 0o600)
	}
}

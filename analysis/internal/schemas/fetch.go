package schemas

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/kyaml/kyaml/analysis/internal/disk"
	"github.com/kyaml/kyaml/analysis/internal/store"
)

const (
	maxDownload   = 16 << 20
	cacheLifetime = 24 * time.Hour
	// A server tries a failed download again after this long.
	retryAfter = time.Minute
)

var downloadTimeout = 20 * time.Second

// ErrOffline is the cause when a URL is not in the cache and may not be fetched.
var ErrOffline = errors.New("it is not in the cache, and kyaml is offline")

func isURL(source string) bool {
	return strings.HasPrefix(source, "https://") || strings.HasPrefix(source, "http://")
}

// A download is nil until it has ended.
var downloads = store.Query[string, *loaded[string]]{
	Pause: time.Nanosecond,
	Compute: func(r *store.Reader, address string) *loaded[string] {
		text, err := get(address)
		if ended := time.Now(); err == nil {
			writeCache(address, text)
		} else {
			r.Watch(func() bool { return time.Since(ended) > retryAfter })
		}
		return &loaded[string]{text, err}
	},
	Equal: func(a, b *loaded[string]) bool { return a.value == b.value && fmt.Sprint(a.err) == fmt.Sprint(b.err) },
}

// fetch returns the text at a URL. A server never waits for the network: it gets
// an old copy or errPending until the download ends.
func (l loader) fetch(address string) (string, error) {
	cached, age, isCached := readCache(address)
	switch {
	case isCached && (l.offline || age < cacheLifetime):
		return cached, nil
	case l.offline:
		return "", ErrOffline
	}
	switch d := downloads.Get(l.reads, address); {
	case d != nil && (d.err == nil || !isCached):
		return d.value, d.err
	case isCached:
		return cached, nil
	}
	return "", errPending
}

// get honours HTTPS_PROXY, HTTP_PROXY and NO_PROXY, as the default client does.
func get(address string) (text string, err error) {
	ctx, cancel := context.WithTimeout(context.Background(), downloadTimeout)
	defer cancel()
	defer func() {
		if errors.Is(err, context.DeadlineExceeded) {
			err = fmt.Errorf("no full answer came within %v", downloadTimeout)
		} else if wrapper, ok := errors.AsType[*url.Error](err); ok {
			err = wrapper.Err
		}
	}()
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return "", err
	}
	request.Header.Set("User-Agent", "kyaml")
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return "", err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return "", fmt.Errorf("the server answered %d %s", response.StatusCode, http.StatusText(response.StatusCode))
	}
	body, err := io.ReadAll(io.LimitReader(response.Body, maxDownload+1))
	switch text = string(body); {
	case err != nil:
		return "", err
	case len(body) > maxDownload:
		return "", fmt.Errorf("it is larger than the limit of %d MiB", maxDownload>>20)
	case strings.HasPrefix(strings.TrimSpace(text), "<"):
		// A login page must not take the place of a good copy in the cache.
		return "", errors.New("the server sent a web page, not JSON or YAML")
	}
	return text, nil
}

func cachePath(address string) (string, bool) {
	dir := os.Getenv("KYAML_CACHE_DIR")
	if dir == "" {
		base, err := os.UserCacheDir()
		if err != nil {
			return "", false
		}
		dir = filepath.Join(base, "kyaml")
	}
	sum := sha256.Sum256([]byte(address))
	return filepath.Join(dir, "schemas", hex.EncodeToString(sum[:])), true
}

func readCache(address string) (text string, age time.Duration, found bool) {
	path, _ := cachePath(address)
	info, err := os.Stat(path)
	if err != nil {
		return "", 0, false
	}
	content, err := os.ReadFile(path)
	return string(content), time.Since(info.ModTime()), err == nil
}

// writeCache fails quietly, since the download is of use without it.
func writeCache(address, text string) {
	path, found := cachePath(address)
	if !found || os.MkdirAll(filepath.Dir(path), 0o700) != nil {
		return
	}
	_ = disk.WriteFile(path, text, 0o600)
}

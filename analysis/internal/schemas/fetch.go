package schemas

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/kyaml/kyaml/analysis/internal/store"
)

const (
	maxDownload = 16 << 20
	// A server tries a failed download again after this long.
	retryAfter = time.Minute
)

var downloadTimeout = 20 * time.Second

// ErrOffline is the cause when a URL is not in the cache and may not be fetched.
var ErrOffline = errors.New("it is not in the cache, and kyaml is offline")

func isURL(source string) bool {
	return strings.HasPrefix(source, "https://") || strings.HasPrefix(source, "http://")
}

// A copyOf is what a URL gave.
type copyOf struct {
	text string
	// finalURL is set if the server redirected.
	finalURL string
}

// A download is nil until it has ended.
var downloads = store.Query[string, *loaded[copyOf]]{
	Pause: time.Nanosecond,
	Compute: func(r *store.Reader, address string) *loaded[copyOf] {
		got, err := get(address)
		if ended := time.Now(); err == nil {
			writeCache(address, got)
		} else {
			r.Watch(func() bool { return time.Since(ended) > retryAfter })
		}
		return &loaded[copyOf]{got, err}
	},
	Equal: func(a, b *loaded[copyOf]) bool { return a.value == b.value && fmt.Sprint(a.err) == fmt.Sprint(b.err) },
}

// fetch returns what is at a URL: the project's saved copy, the cached one, or a
// download. A server never waits for that: it gets an old copy or errPending.
func (l loader) fetch(address string) (copyOf, error) {
	if l.refetched != nil {
		return l.refetched.get(l.reads, address)
	}
	if saved, found, err := l.savedCopy(address); found {
		return saved, err
	}
	cached, age, isCached := readCache(address)
	switch {
	case isCached && (l.offline || age < cacheLifetime):
		return cached, nil
	case l.offline:
		return copyOf{}, ErrOffline
	}
	switch d := downloads.Get(l.reads, address); {
	case d != nil && (d.err == nil || !isCached):
		return d.value, d.err
	case isCached:
		return cached, nil
	}
	return copyOf{}, errPending
}

var errNotFound = errors.New("the server answered 404 Not Found")

// get honours HTTPS_PROXY, HTTP_PROXY and NO_PROXY, as the default client does.
func get(address string) (got copyOf, err error) {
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
		return got, err
	}
	request.Header.Set("User-Agent", "kyaml")
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return got, err
	}
	defer response.Body.Close()
	if response.StatusCode == http.StatusNotFound {
		return got, errNotFound
	} else if response.StatusCode != http.StatusOK {
		return got, fmt.Errorf("the server answered %d %s", response.StatusCode, http.StatusText(response.StatusCode))
	}
	body, err := io.ReadAll(io.LimitReader(response.Body, maxDownload+1))
	switch {
	case err != nil:
		return got, err
	case len(body) > maxDownload:
		return got, fmt.Errorf("it is larger than the limit of %d MiB", maxDownload>>20)
	}
	if got.text = string(body); response.Request.Response != nil {
		got.finalURL = response.Request.URL.String()
	}
	return got, checkDownload(got.text)
}

// Package form serves the page in which people fill in templates, and the JSON
// API behind it, to one machine's own browser.
package form

import (
	"context"
	"crypto/rand"
	"crypto/subtle"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"os"
	"strconv"
	"strings"
	"time"

	"github.com/kyaml/kyaml/analysis/workspace"
	"github.com/kyaml/kyaml/cmd/kyaml/internal/deploy"
	page "github.com/kyaml/kyaml/editors/form"
)

const (
	maxRequestBytes = 1 << 20
	maxHeaderBytes  = 64 << 10
	// maxDeployments bounds the kubectl processes that a crowd can start.
	maxDeployments = 4

	contentPolicy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; " +
		"base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
)

// Options say what a [Server] offers.
type Options struct {
	// Dir holds the templates to offer besides the base ones.
	Dir       string
	Workspace *workspace.Workspace
	// Port is the loopback port, or 0 for any free one.
	Port int
	// AllowApply lets the server run kubectl and docker, also for dry runs.
	AllowApply bool
	// Cluster chooses where Kubernetes templates go. A request may choose another namespace.
	Cluster deploy.Options
	// Deployed is told of each deployment, perhaps of several at once. It may be nil.
	Deployed func(template string, report deploy.Report)
}

// Server keeps no values: each request brings its own.
type Server struct {
	options  Options
	catalog  *catalog
	listener net.Listener
	token    string
	running  chan struct{}
}

// Listen binds to loopback. Call [Server.Serve] next.
func Listen(options Options) (*Server, error) {
	root, err := os.OpenRoot(options.Dir)
	if err != nil {
		return nil, fmt.Errorf("%s cannot be served: %w", options.Dir, errors.Unwrap(err))
	}
	listener, err := net.Listen("tcp", net.JoinHostPort("127.0.0.1", strconv.Itoa(options.Port)))
	if err != nil {
		root.Close()
		return nil, fmt.Errorf("cannot listen on port %d: %w", options.Port, errors.Unwrap(err))
	}
	return &Server{
		options:  options,
		catalog:  newCatalog(root, options.Workspace),
		listener: listener,
		token:    rand.Text(),
		running:  make(chan struct{}, maxDeployments),
	}, nil
}

// URL is the page's address. The token is in its fragment, which a browser sends to no one.
func (s *Server) URL() string {
	return "http://" + s.listener.Addr().String() + "/#token=" + s.token
}

// Serve answers until ctx ends, and then until the requests under way are done.
func (s *Server) Serve(ctx context.Context) error {
	defer s.catalog.root.Close()
	routes := http.NewServeMux()
	routes.Handle("/", http.FileServerFS(page.Files))
	routes.Handle("/api/", s.requireToken(s.api()))
	server := &http.Server{
		Handler:           onlyFromOwnPage(routes),
		ReadHeaderTimeout: 30 * time.Second,
		ReadTimeout:       2 * time.Minute,
		MaxHeaderBytes:    maxHeaderBytes,
	}
	failed := make(chan error, 1)
	go func() { failed <- server.Serve(s.listener) }()
	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
		return server.Shutdown(context.WithoutCancel(ctx))
	}
}

// onlyFromOwnPage turns away other sites, also one whose name has been pointed at loopback.
func onlyFromOwnPage(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		header := w.Header()
		header.Set("Content-Security-Policy", contentPolicy)
		header.Set("X-Content-Type-Options", "nosniff")
		header.Set("Referrer-Policy", "same-origin")
		header.Set("Cache-Control", "no-store")
		switch origin := r.Header.Get("Origin"); {
		case !isLoopback(r.Host):
			fail(w, refusal(http.StatusForbidden, "this server answers only as localhost or 127.0.0.1"))
		case origin != "" && origin != "http://"+r.Host:
			fail(w, refusal(http.StatusForbidden, "this server answers only its own page"))
		default:
			next.ServeHTTP(w, r)
		}
	})
}

// isLoopback allows any port, since a tunnel may forward another one.
func isLoopback(hostAndPort string) bool {
	host := (&url.URL{Host: hostAndPort}).Hostname()
	address, err := netip.ParseAddr(host)
	return strings.EqualFold(host, "localhost") || err == nil && address.IsLoopback()
}

func (s *Server) requireToken(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if subtle.ConstantTimeCompare([]byte(r.Header.Get("Authorization")), []byte("Bearer "+s.token)) != 1 {
			w.Header().Set("WWW-Authenticate", "Bearer")
			fail(w, refusal(http.StatusUnauthorized, "the token is missing or old: open the whole address that kyaml serve printed"))
			return
		}
		next.ServeHTTP(w, r)
	})
}

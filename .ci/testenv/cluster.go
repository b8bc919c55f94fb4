package testenv

import (
	"bytes"
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

// Cluster is a private kube-apiserver and its etcd, on loopback. It has no
// controllers or nodes: objects are validated and stored, and nothing runs.
type Cluster struct {
	// Kubeconfig is the path of a file whose current context, "private",
	// is an administrator of this cluster.
	Kubeconfig string
	// URL is the API server's address.
	URL string

	dir, kubectl, token string
}

// StartCluster starts a cluster that lives until the test ends. That takes
// seconds, so share one among subtests.
func StartCluster(t testing.TB) *Cluster {
	t.Helper()
	etcd, apiServer := Program(t, "etcd"), Program(t, "kube-apiserver")
	addresses := FreeAddresses(t, 3)
	store, peer := "http://"+addresses[0], "http://"+addresses[1]
	_, port, _ := net.SplitHostPort(addresses[2])
	c := &Cluster{URL: "https://" + addresses[2], dir: t.TempDir(), kubectl: Program(t, "kubectl"), token: rand.Text()}
	c.Kubeconfig = c.write(t, "kubeconfig", fmt.Sprintf(kubeconfigFormat, c.URL, c.certificatePath(), c.token))
	key := c.write(t, "accounts.key", signingKey(t))

	Start(t, exec.Command(etcd, "--data-dir", filepath.Join(c.dir, "etcd"),
		"--unsafe-no-fsync", // A busy disk would time out the API server's writes.
		"--listen-client-urls", store, "--advertise-client-urls", store,
		"--listen-peer-urls", peer, "--initial-advertise-peer-urls", peer, "--initial-cluster", "default="+peer),
	).Await(t, "a healthy store", func() bool {
		_, err := get(&http.Client{Timeout: 5 * time.Second}, store+"/health", "")
		return err == nil
	})
	flags := []string{
		"--etcd-servers", store,
		"--bind-address", "127.0.0.1", "--advertise-address", "127.0.0.1", "--secure-port", port,
		"--cert-dir", c.dir, "--authorization-mode", "RBAC", "--allow-privileged",
		"--token-auth-file", c.write(t, "tokens.csv", c.token+",admin,1,system:masters\n"),
		"--service-account-issuer", c.URL, "--service-account-key-file", key, "--service-account-signing-key-file", key,
		"--endpoint-reconciler-type", "none", "--service-cluster-ip-range", "10.0.0.0/24",
		// No controller makes the default account, so this plugin would refuse every Pod.
		"--disable-admission-plugins", "ServiceAccount",
	}
	StartServer(t, func() *exec.Cmd { return exec.Command(apiServer, flags...) }, func(*Process) bool {
		_, notReady := c.Get("/readyz")
		_, noNamespace := c.Get("/api/v1/namespaces/default")
		return notReady == nil && noNamespace == nil
	})
	return c
}

// Env returns the variables that point kubectl at this cluster and at a private cache.
func (c *Cluster) Env() []string {
	return []string{"KUBECONFIG=" + c.Kubeconfig, "KUBECACHEDIR=" + filepath.Join(c.dir, "cache")}
}

// Kubectl runs kubectl against the cluster and returns its standard output.
// The error holds its standard error.
func (c *Cluster) Kubectl(stdin string, args ...string) (string, error) {
	cmd := exec.Command(c.kubectl, args...)
	cmd.Env = append(os.Environ(), c.Env()...)
	cmd.Stdin = strings.NewReader(stdin)
	var stderr bytes.Buffer
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil {
		err = fmt.Errorf("kubectl %s: %w: %s", strings.Join(args, " "), err, &stderr)
	}
	return string(out), err
}

// Get reads a path of the API, such as /openapi/v3. Any status but 200 is an error.
func (c *Cluster) Get(path string) ([]byte, error) {
	certificate, err := os.ReadFile(c.certificatePath())
	if err != nil {
		return nil, err
	}
	trusted := x509.NewCertPool()
	trusted.AppendCertsFromPEM(certificate)
	transport := &http.Transport{TLSClientConfig: &tls.Config{RootCAs: trusted}, DisableKeepAlives: true}
	return get(&http.Client{Transport: transport, Timeout: time.Minute}, c.URL+path, c.token)
}

func (c *Cluster) certificatePath() string { return filepath.Join(c.dir, "apiserver.crt") }

func (c *Cluster) write(t testing.TB, name, text string) string {
	t.Helper()
	path := filepath.Join(c.dir, name)
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func get(client *http.Client, url, token string) ([]byte, error) {
	request, err := http.NewRequest(http.MethodGet, url, nil)
	if err != nil {
		return nil, err
	}
	if token != "" {
		request.Header.Set("Authorization", "Bearer "+token)
	}
	response, err := client.Do(request)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	if err == nil && response.StatusCode != http.StatusOK {
		err = fmt.Errorf("GET %s: %s: %s", url, response.Status, body)
	}
	return body, err
}

func signingKey(t testing.TB) string {
	t.Helper()
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err != nil {
		t.Fatal(err)
	}
	der, err := x509.MarshalECPrivateKey(key)
	if err != nil {
		t.Fatal(err)
	}
	return string(pem.EncodeToMemory(&pem.Block{Type: "EC PRIVATE KEY", Bytes: der}))
}

const kubeconfigFormat = `---
{
  apiVersion: "v1",
  kind: "Config",
  current-context: "private",
  clusters: [{name: "private", cluster: {server: %q, certificate-authority: %q}}],
  users: [{name: "admin", user: {token: %q}}],
  contexts: [{name: "private", context: {cluster: "private", user: "admin"}}],
}
`

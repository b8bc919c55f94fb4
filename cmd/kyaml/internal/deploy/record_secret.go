package deploy

import (
	"context"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"strings"
)

// On Kubernetes a record is a Secret.
const (
	recordPrefix = "kyaml."
	recordType   = "kyaml/deployment"
	recordLabel  = "kyaml/record"
	recordKey    = "record.json"
)

func (c *cluster) records(ctx context.Context, namespace string, names ...string) ([]*record, error) {
	args := []string{"--namespace=" + namespace, "--ignore-not-found"}
	for _, name := range names {
		args = append(args, recordPrefix+name)
	}
	return c.getRecords(ctx, args...)
}

func (c *cluster) allRecords(ctx context.Context) ([]*record, error) {
	const selector = "--selector=" + recordLabel
	if records, err := c.getRecords(ctx, selector, "--all-namespaces"); err == nil || !mentions(err, "forbidden") {
		return records, err
	}
	return c.getRecords(ctx, selector, "--namespace="+c.target.namespace)
}

func (c *cluster) getRecords(ctx context.Context, args ...string) ([]*record, error) {
	secrets, err := c.get(ctx, append([]string{"secrets"}, args...)...)
	if err != nil && mentions(err, "forbidden") {
		return nil, fmt.Errorf("%w: %w", errNoAccess, err)
	}
	var records []*record
	for _, secret := range secrets {
		data, _ := base64.StdEncoding.DecodeString(secret.text("data", recordKey)) // The server has checked it.
		r := decodeRecord(data, strings.TrimPrefix(secret.name(), recordPrefix), fmt.Sprintf("%s of namespace %q", secret, secret.namespace()))
		r.namespace, r.stamp = secret.namespace(), secret.text("metadata", "resourceVersion")
		records = append(records, r)
	}
	return records, err
}

func (c *cluster) write(ctx context.Context, r *record) error {
	data, err := json.Marshal(r)
	if err != nil {
		return err
	}
	secret, err := json.Marshal(map[string]any{
		"apiVersion": "v1", "kind": "Secret", "type": recordType, "data": map[string][]byte{recordKey: data},
		"metadata": map[string]any{
			"name": recordPrefix + r.Name, "namespace": r.namespace, "resourceVersion": r.stamp,
			"labels": map[string]string{recordLabel: "true", "app.kubernetes.io/managed-by": "kyaml"},
		},
	})
	if err != nil {
		return err
	}
	verb := "replace"
	if r.isNew() {
		verb = "create"
	}
	send := func() (output, error) {
		return c.kubectl.run(ctx, secret, verb, "--filename=-", "--validate=false", "--output=jsonpath={.metadata.resourceVersion}")
	}
	out, err := send()
	// The record is written before anything else is sent, but it cannot precede its own Namespace.
	if home, made := c.namespaces[r.namespace]; err != nil && made && lacksNamespace(err, r.namespace) {
		if _, _, err = c.apply(ctx, home); err == nil {
			out, err = send()
		}
	}
	switch {
	case err == nil:
		r.stamp = string(out.stdout)
	case mentions(err, "already exists", "has been modified", fmt.Sprintf("secrets %q not found", recordPrefix+r.Name)):
		return errOvertaken
	case lacksNamespace(err, r.namespace), mentions(err, "forbidden", "(Forbidden)", "denied the request", "is invalid"):
		return refusedWrite{err}
	}
	return err
}

func (c *cluster) erase(ctx context.Context, r *record) error {
	return c.remove(ctx, reference{APIVersion: "v1", Kind: "Secret", Namespace: r.namespace, Name: recordPrefix + r.Name})
}

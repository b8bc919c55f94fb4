package deploy

import (
	"context"
	"encoding/json"
	"fmt"
)

// CRDs reads the CustomResourceDefinitions of the cluster that the options
// choose, as decoded JSON. It changes nothing there.
func CRDs(ctx context.Context, options Options) (crds []map[string]any, from Target, err error) {
	if from, err = locateCluster(ctx, options); err != nil {
		return nil, from, err
	}
	options.Context = from.Context
	out, err := kubectl(options).run(ctx, nil, "get", "customresourcedefinitions", "--output=json")
	if err != nil {
		return nil, from, explain(err, "cannot read the CRDs of the context %q", from.Context)
	}
	var list struct{ Items []map[string]any }
	if err := json.Unmarshal(out.stdout, &list); err != nil {
		return nil, from, fmt.Errorf("kubectl's answer is not a list in JSON: %w", err)
	}
	return list.Items, from, nil
}

package deploy

import (
	"context"
	"slices"
)

// arguments name the object to kubectl. They leave out a group's version, which the cluster may have dropped since.
func (o reference) arguments() []string {
	kind := o.groupKind()
	if groupOf(o.APIVersion) == "" {
		kind = o.Kind + ".v1."
	}
	return append(flag("namespace", o.Namespace), kind+"/"+o.Name)
}

func (c *cluster) presence(ctx context.Context, o reference, _ *record) (presence, error) {
	found, err := c.get(ctx, append([]string{"--ignore-not-found", "--show-managed-fields"}, o.arguments()...)...)
	switch {
	case err != nil && mentions(err, "doesn't have a resource type"):
		return gone, nil
	case err != nil:
		return present, err
	case len(found) == 0:
		return gone, nil
	}
	// A restored backup has a new UID, and an object with no field but its name has no manager.
	held, managers := found[0], found[0].managers()
	if held.text("metadata", "uid") == o.UID || slices.Contains(managers, fieldManager) || o.UID == "" && len(managers) == 0 {
		return present, nil
	}
	return replaced, nil
}

func (c *cluster) holdsVolumes(ctx context.Context, namespace string) (bool, error) {
	claims, err := c.get(ctx, "persistentvolumeclaims", "--namespace="+namespace)
	return len(claims) > 0, err
}

// remove does not wait for finalizers, which a volume in use keeps for as long as its Pod runs.
func (c *cluster) remove(ctx context.Context, o reference) error {
	_, err := c.kubectl.run(ctx, nil, append([]string{"delete", "--ignore-not-found", "--wait=false"}, o.arguments()...)...)
	return err
}

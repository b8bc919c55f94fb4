package deploy

import (
	"slices"
	"strings"
)

// leavesVolumes reports whether a workload has volumes that stay when it is removed.
func (o planned) leavesVolumes() bool {
	fields, _ := o.fields.(map[string]any)
	if o.APIVersion == "" {
		mounts, _ := fields["volumes"].([]any)
		return slices.ContainsFunc(mounts, isNamedVolume)
	}
	spec, _ := fields["spec"].(map[string]any)
	claims, _ := spec["volumeClaimTemplates"].([]any)
	return len(claims) > 0 && object{fields: spec}.text("persistentVolumeClaimRetentionPolicy", "whenDeleted") != "Delete"
}

// isNamedVolume reads a service's mount, in the long form or the short.
func isNamedVolume(mount any) bool {
	if short, isShort := mount.(string); isShort {
		source, _, named := strings.Cut(short, ":")
		return named && strings.IndexAny(source, "/.~") != 0
	}
	fields, _ := mount.(map[string]any)
	return fields["type"] == "volume" && fields["source"] != nil
}

package builtin

import (
	"path"
	"slices"

	corev1 "k8s.io/api/core/v1"
	storagev1 "k8s.io/api/storage/v1"
)

func storageRules(t table) {
	on[corev1.PersistentVolumeClaim](t, nil, need("spec"))
	on[corev1.PersistentVolumeClaimSpec](t, fields{
		"accessModes":               accessModes,
		"resources":                 at("requests", at("storage", positiveQuantity)),
		"storageClassName":          is(orEmpty(subdomain)),
		"volumeAttributesClassName": since(34, is(orEmpty(subdomain))),
		"dataSource":                all(dataSource, sameSource),
		"dataSourceRef":             dataSource,
	}, need("accessModes"), func(v value) {
		if !v.Has("resources", "requests", "storage") {
			v.Need("", "resources", "requests", "storage")
		}
	})
	ignore[corev1.PersistentVolumeClaimSpec](t, "dataSource", isDroppedSource)

	on[corev1.PersistentVolume](t, nil, need("spec"), at("spec", need("capacity.storage")))
	on[corev1.PersistentVolumeSpec](t, fields{
		"accessModes": accessModes,
		"capacity": each(positiveQuantity, func(v value) {
			if v.Name() != "storage" {
				v.InvalidKey("must be `storage`, the only capacity that a volume has")
			}
		}),
		"local":                     needsBeside("nodeAffinity"),
		"nodeAffinity":              need("required"),
		"storageClassName":          is(subdomain),
		"volumeAttributesClassName": since(34, is(subdomain), needsBeside("csi")),
		"persistentVolumeReclaimPolicy": func(v value) {
			if v.Text() == "Recycle" && path.Clean(v.Beside("hostPath", "path").Text()) == "/" {
				v.Invalid("cannot be `Recycle` for the host's root folder, which that would erase")
			}
		},
	}, need("accessModes"), exactlyOne(volumeKinds()...))

	parameters := all(mostItems(512), keys(func(key string) string {
		if key == "" {
			return "must not be empty"
		}
		return ""
	}))
	on[storagev1.StorageClass](t, fields{
		"provisioner": is(caseless(labelKey)), "parameters": parameters,
		"allowedTopologies": unique(),
	}, at("reclaimPolicy", ifSet(amongFor("in a StorageClass", "Delete", "Retain"))))
	ignore[storagev1.StorageClass](t, "reclaimPolicy", always) // it may be ""
	on[corev1.TopologySelectorTerm](t, fields{"matchLabelExpressions": unique("key")}, need("matchLabelExpressions"))
	on[corev1.TopologySelectorLabelRequirement](t, fields{"key": is(labelKey), "values": unique()})
	on[storagev1.VolumeAttributesClass](t, fields{"driverName": is(caseless(labelKey)), "parameters": parameters}, need("parameters"))
	on[storagev1.CSIDriver](t, fields{"metadata": at("name", is(subdomain))})
	on[storagev1.CSIDriverSpec](t, fields{
		"fsGroupPolicy":                      among("ReadWriteOnceWithFSType", "File", "None"),
		"volumeLifecycleModes":               each(among("Persistent", "Ephemeral")),
		"nodeAllocatableUpdatePeriodSeconds": since(35, atLeast(10)),
		"tokenRequests": uniqueBy("has the same `audience` as an earlier item", func(item value) (string, value) {
			return `"` + item.Get("audience").Text(), item
		}),
	})
	on[storagev1.TokenRequest](t, fields{"expirationSeconds": between(600, 1<<32)})
	on[storagev1.CSIStorageCapacity](t, fields{"storageClassName": is(subdomain), "capacity": notNegativeQuantity})
}

// volumeKinds lists the sources of a PersistentVolume, the usual ones first.
func volumeKinds() []string {
	usual := []string{"csi", "nfs", "hostPath", "local"}
	return append(usual, slices.DeleteFunc(fieldsOf[corev1.PersistentVolumeSource](), func(name string) bool { return slices.Contains(usual, name) })...)
}

func accessModes(v value) {
	if single, found := itemWith(v, "ReadWriteOncePod"); found {
		for mode := range v.Each() {
			if mode.Text() != single.Text() {
				mode.Conflict(single, "cannot be listed together with `ReadWriteOncePod`")
			}
		}
	}
}

func dataSource(v value) {
	need("kind", "name")(v)
	at("apiGroup", is(orEmpty(subdomain)))(v)
	if kind := v.Get("kind"); kind.IsSet() && kind.Text() != "PersistentVolumeClaim" {
		v.Need("for any kind but `PersistentVolumeClaim`", "apiGroup")
	}
}

func sameSource(v value) {
	if other := v.Beside("dataSourceRef"); other.Exists() && slices.ContainsFunc([]string{"apiGroup", "kind", "name"}, func(name string) bool {
		return v.Get(name).Text() != other.Get(name).Text() || v.Has(name) != other.Has(name)
	}) {
		v.Conflict(other, "must be the same as `dataSourceRef`, or be left out")
	}
}

// isDroppedSource reports whether the server discards a dataSource, as it does
// in a claim of its own for all but a claim or a snapshot.
func isDroppedSource(v value) bool {
	source := v.Get("apiGroup").Text() + "/" + v.Get("kind").Text()
	return v.Parent().Parent().ID() == 0 && !v.Beside("dataSourceRef").Exists() &&
		source != "/PersistentVolumeClaim" && source != "snapshot.storage.k8s.io/VolumeSnapshot"
}

package deploy_test

import (
	"strings"
	"testing"
)

// estate has one object of each kind that goes only on request, all but the CRD in its own Namespace.
var estate = strings.NewReplacer("kettles", "urns", "Kettle", "Urn", "kitchen", "estate").Replace(strings.Split(backwards, "parameters")[0]) + `---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: data, namespace: "${TEAM}"}
spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}
parameters:
  - {name: TEAM, value: estate}
  - {name: PORT, value: 80, type: integer}
`

func configMaps(names ...string) string {
	var template strings.Builder
	for _, name := range names {
		template.WriteString("{apiVersion: v1, kind: ConfigMap, metadata: {name: " + name + "}, data: {size: '${SIZE}'}}\n---\n")
	}
	return template.String() + "parameters: [{name: SIZE, value: small}]\n"
}

func (c testCluster) testRemoval(t *testing.T) {
	kyaml := c.kyaml
	c.kubectl(t, "", "create namespace removal")
	left := func(t *testing.T) string {
		return c.kubectl(t, "", "get configmaps -n removal -o jsonpath={.items[*].metadata.name}")
	}

	t.Run("pruning removes what the record lists and the template no longer makes", func(t *testing.T) {
		c.kubectl(t, "", "create configmap bystander -n removal")
		kyaml.apply(t, configMaps("a", "b", "c"), "-n=removal").has(t, 0, "Applied 3")
		kyaml.apply(t, configMaps("a", "b"), "-n=removal").has(t, 0, `kept +ConfigMap/c in removal\n +the template no longer makes it; --prune removes it`)
		kyaml.expect(t, configMaps("a"), flags("-n=removal --prune --dry-run"), "unchanged ConfigMap/a", "pruned ConfigMap/c", "pruned ConfigMap/b")
		matches(t, left(t), "^a b bystander c$")
		c.kubectl(t, "", "delete configmap b -n removal")
		kyaml.expect(t, configMaps("a"), flags("-n=removal --prune"), "unchanged ConfigMap/a", "pruned ConfigMap/c", "absent ConfigMap/b")
		matches(t, left(t), "^a bystander$")
	})

	t.Run("delete shows what goes, and asks", func(t *testing.T) {
		kyaml.run(t, "delete a -n removal").has(t, 2, `to delete +ConfigMap/a in removal.*add --yes`)
		kyaml.converse(t, flags("delete a -n removal"), "Delete it?", "\r").has(t, 2, "nothing was deleted")
		matches(t, left(t), "^a bystander$")
		kyaml.converse(t, flags("delete a -n removal"), "Delete it?", "y\r").has(t, 0, "Deleted 1 object")
		matches(t, left(t), "^bystander$")
		kyaml.run(t, "list -n removal").has(t, 0, "^No deployment")
	})

	t.Run("what is someone else's stays", func(t *testing.T) {
		c.kubectl(t, "", "create configmap theirs -n removal --from-literal=size=large")
		kyaml.apply(t, configMaps("mine", "theirs", "shared", "swapped"), "-n=removal").has(t, 1, `ConfigMap/theirs was made by kubectl-create.*Applied 3 of 4`)
		kyaml.apply(t, configMaps("second", "shared"), "-n=removal").has(t, 0, `ConfigMap/shared belongs to the deployment "mine"`)
		c.kubectl(t, "", "delete configmap swapped -n removal")
		c.kubectl(t, "", "create configmap swapped -n removal")
		kyaml.run(t, "delete mine -n removal --yes").has(t, 0, `swapped.*no longer the object.*shared.*"second" in namespace "removal" has it too.*Deleted 1 of 3`)
		kyaml.run(t, "delete second -n removal --yes").has(t, 0, "Deleted 2 objects")
		matches(t, left(t), "^bystander swapped theirs$")
	})

	t.Run("the record stays for a StatefulSet's volumes", func(t *testing.T) {
		const database = `apiVersion: apps/v1
kind: StatefulSet
metadata: {name: db}
spec:
  selector: {matchLabels: {app: db}}
  template: {metadata: {labels: {app: db}}, spec: {containers: [{name: db, image: "db:1", args: ["${PASSWORD}"]}]}}
  volumeClaimTemplates: [{metadata: {name: data}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}]
parameters: [{name: PASSWORD}]
`
		kyaml.apply(t, database, flags("-n=removal -p PASSWORD=still-needed")...).has(t, 0, "Applied 1")
		kyaml.run(t, "delete db -n removal --yes --delete-volumes").has(t, 0, "record stays, since the volumes of StatefulSet/db")
		kyaml.run(t, "values db -n removal").has(t, 0, "still-needed")
		kyaml.run(t, "delete db -n removal --yes --delete-volumes").lacks(t, "record stays")
		kyaml.run(t, "values db -n removal").has(t, 2, "no deployment")
	})

	t.Run("the record stays for a Namespace that was kept", func(t *testing.T) {
		kyaml.apply(t, "{apiVersion: v1, kind: Namespace, metadata: {name: later}}\n---\n"+configMaps("tenant"), "-n=later").has(t, 0, "Applied 2")
		kyaml.run(t, "delete tenant -n later --yes").has(t, 0, "--delete-namespaces removes it.*record stays")
		kyaml.run(t, "delete tenant -n later --yes --delete-namespaces").has(t, 0, "deleted +Namespace/later")
	})

	t.Run("Namespaces, CRDs and volume claims go only by their own flags", func(t *testing.T) {
		const claim, crd, namespace = " PersistentVolumeClaim/data", " CustomResourceDefinition/urns.example.com", " Namespace/estate"
		kyaml.apply(t, estate, "--name=estate").has(t, 0, "Applied 5")
		kyaml.expect(t, configMaps("lodger"), flags("-n=estate --name=estate --take-over --prune --delete-namespaces"),
			"created ConfigMap/lodger", "pruned Service/tea", "pruned Urn/big", "kept"+claim, "kept"+crd, "kept"+namespace)
		kyaml.run(t, "delete estate -n estate --yes --delete-crds --delete-namespaces").
			has(t, 0, `kept +`+claim+`.*--delete-volumes removes it.*deleted +`+crd+`.*kept +`+namespace+`.*record stays`)
		kyaml.run(t, "list -n estate").has(t, 0, "estate .* 2 +deleted")
		kyaml.run(t, "delete estate -n estate --yes --delete-volumes --delete-namespaces").has(t, 0, "Deleted 2 objects")
		matches(t, c.kubectl(t, "", "get namespace estate -o jsonpath={.status.phase}"), "Terminating")
		kyaml.run(t, "list -n estate").has(t, 0, "^No deployment")
	})
}

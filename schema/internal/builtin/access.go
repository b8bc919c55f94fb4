package builtin

import rbacv1 "k8s.io/api/rbac/v1"

func accessRules(t table) {
	on[rbacv1.Role](t, fields{"rules": each(at("nonResourceURLs", ifSet(forbid("in a Role, since such paths are in no namespace: use a ClusterRole"))))})
	on[rbacv1.PolicyRule](t, fields{"nonResourceURLs": all(notWith("resources"), notWith("apiGroups"), notWith("resourceNames"))}, func(v value) {
		if v.Get("nonResourceURLs").IsSet() {
			return
		}
		if !v.Get("apiGroups").IsSet() {
			v.Need("(the core group is `\"\"`)", "apiGroups")
		}
		v.Need("", "resources")
	})
	on[rbacv1.AggregationRule](t, nil, need("clusterRoleSelectors"))

	on[rbacv1.RoleBinding](t, fields{"roleRef": at("kind", among("Role", "ClusterRole"))})
	on[rbacv1.ClusterRoleBinding](t, fields{
		"roleRef": at("kind", amongFor("in a ClusterRoleBinding", "ClusterRole")),
		"subjects": each(func(v value) {
			if v.Get("kind").Text() == "ServiceAccount" {
				v.Need("for a ServiceAccount in a ClusterRoleBinding", "namespace")
			}
		}),
	})
	on[rbacv1.RoleRef](t, fields{"apiGroup": among(rbacv1.GroupName), "name": is(pathSegment)})
	on[rbacv1.Subject](t, fields{
		"kind": among("ServiceAccount", "User", "Group"),
		"name": func(v value) {
			if v.Beside("kind").Text() == "ServiceAccount" {
				is(subdomain)(v)
			}
		},
	}, at("apiGroup", ifSet(func(v value) {
		if kind := v.Beside("kind"); kind.Text() == "ServiceAccount" {
			v.Conflict(kind, "cannot be set for a ServiceAccount, which is in the core group")
		} else {
			among(rbacv1.GroupName)(v)
		}
	})))
}

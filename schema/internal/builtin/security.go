package builtin

import (
	"math"
	"strings"

	corev1 "k8s.io/api/core/v1"
)

func securityRules(t table) {
	id := between(0, math.MaxInt32)
	on[corev1.PodSecurityContext](t, fields{
		"runAsUser": id, "runAsGroup": id, "fsGroup": id, "supplementalGroups": each(id),
		"sysctls":             unique("name"),
		"seLinuxChangePolicy": since(33, changed(37, amongFor("before Kubernetes 1.37", "Recursive"), among("Recursive", "MountOption"))),
	})
	on[corev1.SecurityContext](t, fields{
		"runAsUser": id, "runAsGroup": id,
		"allowPrivilegeEscalation": noEscalation,
		"procMount": since(33, func(v value) {
			if v.Text() == "Unmasked" && !podOf(v.Parent().Parent()).Get("hostUsers").IsFalse() {
				v.Invalid("can be `Unmasked` only in a pod with `hostUsers: false`")
			}
		}),
	})
	on[corev1.Sysctl](t, fields{"name": all(is(sysctlName), ownSysctl)})
	on[corev1.SeccompProfile](t, fields{"localhostProfile": is(relativePath)}, chosenBy("type", "Localhost", "localhostProfile"))
	on[corev1.AppArmorProfile](t, fields{"localhostProfile": is(both(notBlank, trimmed))}, chosenBy("type", "Localhost", "localhostProfile"))
	on[corev1.WindowsSecurityContextOptions](t, fields{
		"gmsaCredentialSpecName": is(subdomain), "gmsaCredentialSpec": all(notEmpty, is(longest(64<<10))), "runAsUserName": is(windowsUser),
	})
}

func noEscalation(v value) {
	if !v.IsFalse() {
		return
	}
	v.Beside("privileged").Apply(ifSet(func(privileged value) {
		privileged.Conflict(v, "cannot be true together with `allowPrivilegeEscalation: false`: keep one of them")
	}))
	if admin, found := itemWith(v.Beside("capabilities", "add"), "CAP_SYS_ADMIN"); found {
		admin.Conflict(v, "cannot be added together with `allowPrivilegeEscalation: false`: keep one of them")
	}
}

func sysctlName(text string) string {
	for part := range strings.SplitSeq(strings.ReplaceAll(text, "/", "."), ".") {
		if fault := word(part, false, "-_", 253); fault != "" {
			return "has a part that " + fault
		}
	}
	return longest(253)(text)
}

// ownSysctl refuses a setting of a namespace that the pod shares with its host.
func ownSysctl(name value) {
	text, shared := strings.ReplaceAll(name.Text(), "/", "."), ""
	switch {
	case strings.HasPrefix(text, "net."):
		shared = "hostNetwork"
	case text == "kernel.sem", startsWith("kernel.shm", "kernel.msg", "fs.mqueue.")(text) == "":
		shared = "hostIPC"
	}
	if pod := name.Parent().Parent().Parent().Parent(); shared != "" && pod.Get(shared).IsTrue() {
		name.Invalid("would change the host's own setting, so a pod with `%s` cannot have it", shared)
	}
}

func windowsUser(text string) string {
	user := text[strings.IndexByte(text, '\\')+1:]
	if i := strings.IndexAny(user, `"/\:;|=,+*?<>@[]`); i >= 0 {
		return "must not contain " + characterAt(user, i) + " in the user's name"
	}
	if strings.Trim(user, ". ") == "" || strings.HasPrefix(text, `\`) {
		return `must be a user's name, or a domain, a \ and a user's name`
	}
	return longest(104)(user)
}

func fitsSystem(os value) {
	system, pod := os.Get("name"), os.Parent()
	ofPod, ofContainer := []string{"windowsOptions"}, []string{"windowsOptions"}
	refuse := func(holder value, names ...string) {
		for _, name := range names {
			holder.Get(name).Apply(func(v value) {
				if v.IsSet() || v.Exists() && name != "hostPID" && name != "hostIPC" && name != "sysctls" {
					v.Conflict(system, "cannot be set in a pod whose `os.name` is `%s`", system.Text())
				}
			})
		}
	}
	switch system.Text() {
	case "linux":
	case "windows":
		ofPod = strings.Fields("appArmorProfile seLinuxOptions seccompProfile runAsUser runAsGroup fsGroup fsGroupChangePolicy sysctls " +
			"supplementalGroups supplementalGroupsPolicy seLinuxChangePolicy")
		ofContainer = strings.Fields("appArmorProfile seLinuxOptions seccompProfile runAsUser runAsGroup capabilities readOnlyRootFilesystem " +
			"privileged allowPrivilegeEscalation procMount")
		refuse(pod, "hostUsers", "hostPID", "hostIPC", "shareProcessNamespace", "resources")
	default:
		return
	}
	refuse(pod.Get("securityContext"), ofPod...)
	for container := range containersOf(pod) {
		refuse(container.Get("securityContext"), ofContainer...)
	}
}

// hostProcesses holds a Windows pod to having only host processes, or none.
func hostProcesses(pod value) {
	flagOf := func(holder value) value { return holder.Get("securityContext", "windowsOptions", "hostProcess") }
	ofPod := flagOf(pod)
	first := ofPod
	for container := range containersOf(pod) {
		if own := flagOf(container); !first.Exists() && own.IsTrue() {
			first = own
		}
	}
	if !first.Exists() {
		return
	}
	for container := range containersOf(pod) {
		if own := flagOf(container); own.Exists() && own.IsTrue() != first.IsTrue() {
			own.Conflict(first, "must be the same for the pod and for all its containers")
		} else if !own.Exists() && !ofPod.Exists() {
			container.Need("like the pod's other containers", "securityContext", "windowsOptions", "hostProcess")
		}
	}
	if first.IsTrue() && !pod.Get("hostNetwork").IsTrue() {
		first.Invalid("can be true only in a pod with `hostNetwork: true`")
	}
}

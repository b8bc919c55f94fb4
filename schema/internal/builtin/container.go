package builtin

import corev1 "k8s.io/api/core/v1"

func containerRules(t table) {
	steadyProbe := at("successThreshold", func(v value) {
		if v.Int() > 1 {
			v.Conflict(v, "must be 1 in a `%s`", v.Parent().Name())
		}
	})
	on[corev1.Container](t, fields{
		"name":               is(dnsLabel),
		"ports":              unique("name"),
		"lifecycle":          longRunning,
		"livenessProbe":      all(longRunning, steadyProbe),
		"startupProbe":       all(longRunning, steadyProbe),
		"readinessProbe":     all(longRunning, at("terminationGracePeriodSeconds", forbid("in a `readinessProbe`, which stops no container"))),
		"resizePolicy":       all(unique("resourceName"), each(resizeRestart)),
		"resources":          containerResources,
		"restartPolicy":      since(29, changed(35, sidecarPolicy, among("Always", "Never", "OnFailure"))),
		"restartPolicyRules": all(needsBeside("restartPolicy"), mostItems(20)),
		"volumeDevices":      all(unique("name"), unique("devicePath"), each(blockDevice)),
		"volumeMounts":       unique("mountPath"),
	}, need("image"))
	ignore[corev1.Container](t, "resizePolicy", olderThan(33))
	ignore[corev1.Container](t, "restartPolicyRules", olderThan(35))

	on[corev1.ContainerPort](t, fields{"name": is(portName), "containerPort": portNumber, "hostPort": portNumber})
	on[corev1.ContainerResizePolicy](t, fields{"resourceName": among("cpu", "memory"), "restartPolicy": among("NotRequired", "RestartContainer")})
	on[corev1.ContainerRestartRule](t, fields{"action": changed(36, among("Restart"), among("Restart", "RestartAllContainers"))}, need("exitCodes"))
	on[corev1.ContainerRestartRuleOnExitCodes](t, fields{"operator": among("In", "NotIn"), "values": mostItems(255)})
	on[corev1.VolumeDevice](t, fields{"devicePath": is(noBacksteps)})
	on[corev1.VolumeMount](t, fields{
		"subPath":           is(relativePath),
		"subPathExpr":       all(is(relativePath), notWith("subPath")),
		"mountPropagation":  propagation,
		"recursiveReadOnly": since(31, among("Disabled", "IfPossible", "Enabled"), recursiveReadOnly),
	})

	on[corev1.Probe](t, fields{
		"initialDelaySeconds": notNegative, "timeoutSeconds": notNegative, "periodSeconds": notNegative,
		"successThreshold": notNegative, "failureThreshold": notNegative, "terminationGracePeriodSeconds": atLeast(1),
	}, exactlyOne("httpGet", "exec", "tcpSocket", "grpc"))
	on[corev1.LifecycleHandler](t, nil, exactlyOne("exec", "httpGet", "sleep", "tcpSocket"))
	on[corev1.ExecAction](t, nil, need("command"))
	on[corev1.HTTPGetAction](t, fields{"port": portOrName})
	on[corev1.HTTPHeader](t, fields{"name": is(headerName)})
	on[corev1.TCPSocketAction](t, fields{"port": portOrName})
	on[corev1.GRPCAction](t, fields{"port": portNumber})
	on[corev1.SleepAction](t, fields{"seconds": since(30, notNegative, withinGracePeriod)}, changed(33, since(30, need("seconds")), all()))
}

func isInit(container value) bool { return container.Parent().Name() == "initContainers" }

func longRunning(v value) {
	if isInit(v.Parent()) && v.Beside("restartPolicy").Text() != "Always" {
		v.Conflict(v.Beside("restartPolicy"), "can be set on an init container only if that is a sidecar, with `restartPolicy: Always`")
	}
}

func sidecarPolicy(v value) {
	if isInit(v.Parent()) {
		amongFor("before Kubernetes 1.35", "Always")(v)
	} else {
		forbid("on a container before Kubernetes 1.35: set it on the pod")(v)
	}
}

func resizeRestart(policy value) {
	if restart := policy.Get("restartPolicy"); restart.IsSet() && podOf(policy.Parent().Parent()).Get("restartPolicy").Text() == "Never" {
		amongFor("in a pod that never restarts", "NotRequired")(restart)
	}
}

func blockDevice(device value) {
	container := device.Parent().Parent()
	name, path := device.Get("name"), device.Get("devicePath")
	for mount := range container.Get("volumeMounts").Each() {
		if other := mount.Get("name"); name.IsSet() && other.Text() == name.Text() {
			name.Invalid("names a volume that the container also mounts: use it in only one way")
		}
		if other := mount.Get("mountPath"); path.IsSet() && other.Text() == path.Text() {
			path.Invalid("is also the `mountPath` of a volume, and must differ")
		}
	}
	volume, found := named(name.Text(), podOf(container).Get("volumes"))
	if found && !volume.Has("persistentVolumeClaim") && !volume.Has("ephemeral") {
		name.Invalid("must name a `persistentVolumeClaim` or an `ephemeral` volume, since no other can be a device")
	}
}

func propagation(v value) {
	container := v.Parent().Parent().Parent()
	if v.Text() == "Bidirectional" && !container.Get("securityContext", "privileged").IsTrue() {
		v.Invalid("can be `Bidirectional` only in a container with `securityContext.privileged: true`")
	}
}

func recursiveReadOnly(v value) {
	if v.Text() == "Disabled" {
		return
	}
	if v.Apply(onlyWith("mountPropagation", "", "None")); !v.Beside("readOnly").IsTrue() {
		v.Conflict(v.Beside("readOnly"), "can be set only with `readOnly: true`")
	}
}

func withinGracePeriod(seconds value) {
	container := seconds.Parent().Parent().Parent().Parent()
	most := int64(corev1.DefaultTerminationGracePeriodSeconds)
	if period := podOf(container).Get("terminationGracePeriodSeconds"); period.Exists() {
		most = period.Int()
	}
	if seconds.Int() > most {
		seconds.Invalid("must be at most %d, the pod's `terminationGracePeriodSeconds`", most)
	}
}

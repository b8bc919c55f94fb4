package deploy_test

import (
	"strings"
	"testing"

	"github.com/kyaml/kyaml/.ci/testenv"
)

// testWait plays the controllers, which the test's cluster lacks.
func (c testCluster) testWait(t *testing.T) {
	c.kubectl(t, "", "create namespace rollout")
	start := func(t *testing.T, line string) (_ *testenv.Process, await func(text string)) {
		running := testenv.Start(t, c.kyaml.with("", flags(line+" -n rollout --wait --timeout=1h")))
		return running, func(text string) {
			t.Helper()
			running.Await(t, text, func() bool { return strings.Contains(running.Output(), text) })
		}
	}
	setStatus := func(t *testing.T, object, status string) {
		c.kubectl(t, "", "patch -n rollout --subresource=status --type=merge "+object+" -p", `{"status": {`+status+`}}`)
	}

	t.Run("it follows a rollout, and keeps a second run out meanwhile", func(t *testing.T) {
		running, await := start(t, "apply webapp")
		await("has not seen the change")
		c.kyaml.run(t, "apply webapp -n rollout -p IMAGE=other").has(t, 2, `another run \(process \d+ on .*is changing the deployment "web"`)
		c.kyaml.run(t, "delete web -n rollout --yes").has(t, 2, "another run")
		c.kyaml.run(t, "list -n rollout").has(t, 0, "web .* deploying")
		setStatus(t, "deployment/web", `"observedGeneration": 1, "replicas": 2, "updatedReplicas": 2, "readyReplicas": 1, "availableReplicas": 1`)
		await("1 of 2 replicas are ready")
		setStatus(t, "deployment/web", `"readyReplicas": 2, "availableReplicas": 2`)
		await("Ready: Deployment/web")
		running.Wait(t)
	})

	t.Run("it names a Pod's trouble, and the controller's verdict", func(t *testing.T) {
		c.kubectl(t, "", "run web-1 -n rollout --image=absent --labels=app.kubernetes.io/name=web")
		setStatus(t, "pod/web-1", `"containerStatuses": [{"name": "web-1", "image": "absent", "imageID": "", "ready": false, "restartCount": 0,
			"state": {"waiting": {"reason": "ImagePullBackOff", "message": "no such image"}}}]`)
		c.kyaml.run(t, "apply webapp -n rollout -p IMAGE=absent --wait --timeout=1s").
			has(t, 1, `failed +Deployment/web in rollout\n +not ready after 1s: .*Pod web-1: ImagePullBackOff: no such image.*Not ready: Deployment/web`)
		setStatus(t, "deployment/web", `"observedGeneration": 2, "conditions": [{"type": "Progressing", "status": "False", "reason": "ProgressDeadlineExceeded"}]`)
		c.kyaml.run(t, "apply webapp -n rollout --reuse-values --wait").has(t, 1, `ProgressDeadlineExceeded; Pod web-1`)
	})

	t.Run("a killed run loses nothing, and keeps no one out", func(t *testing.T) {
		cmd := c.kyaml.with("", flags("apply statefulset -n rollout -p NAME=killed --wait --timeout=1h"))
		running := testenv.Start(t, cmd)
		running.Await(t, "the wait", func() bool { return strings.Contains(running.Output(), "waiting") })
		if err := cmd.Process.Kill(); err != nil {
			t.Fatal(err)
		}
		running.Ended(t)
		c.kyaml.run(t, "list -n rollout").has(t, 0, `killed .* statefulset +2 +interrupted`)
		setStatus(t, "statefulset/killed", `"observedGeneration": 1, "replicas": 1, "updatedReplicas": 1, "readyReplicas": 1`)
		c.kyaml.run(t, "apply statefulset -n rollout --name killed --reuse-values --wait --timeout=1s").has(t, 0, `unchanged.*Ready: StatefulSet/killed`)
	})

	t.Run("a Job is awaited until it ends", func(t *testing.T) {
		_, await := start(t, "apply job")
		await("has not completed")
		setStatus(t, "job/task", `"startTime": "2026-01-01T00:00:00Z", "failed": 1, "conditions": [
			{"type": "FailureTarget", "status": "True", "reason": "BackoffLimitExceeded"}, {"type": "Failed", "status": "True", "reason": "BackoffLimitExceeded"}]`)
		await("BackoffLimitExceeded")
		await("Not ready: Job/task")
	})
}

package form

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/kyaml/kyaml/.ci/testenv"
)

func inParallel(count int, work func(int)) {
	var group sync.WaitGroup
	for i := range count {
		group.Go(func() { work(i) })
	}
	group.Wait()
}

func useCluster(t *testing.T) *testenv.Cluster {
	t.Helper()
	cluster := testenv.StartCluster(t)
	for _, variable := range cluster.Env() {
		name, value, _ := strings.Cut(variable, "=")
		t.Setenv(name, value)
	}
	return cluster
}

func TestFiftyUsersDeployTheirOwnValues(t *testing.T) {
	cluster := useCluster(t)
	f := start(t, Options{AllowApply: true})
	apply := func(fields string, status int, pattern string) {
		f.expect("/api/apply", `{"template": "team/account.yaml", `+fields+`}`, status, pattern)
	}
	apply(`"values": {}`, 422, `"errors":\[\{"name":"NAME"`)
	apply(`"values": {"NAME": "stray"}, "context": "earlier"`, 409, `the context is now \\"private\\"`)

	apply(`"values": {"NAME": "stray"}, "revision": "earlier"`, 409, "template has changed")
	apply(`"allow": ["all"]`, 400, "nothing to allow")

	const users = 50
	inParallel(users, func(user int) {
		apply(fmt.Sprintf(`"values": {"NAME": "user-%02d", "PASSWORD": "of-%02[1]d"}`, user), 200,
			fmt.Sprintf(`"results":\[\{"object":"ServiceAccount/user-%02d","namespace":"default","status":"created"\}\]`, user))
	})
	var want strings.Builder
	for user := range users {
		fmt.Fprintf(&want, "user-%02d=of-%02[1]d,", user)
	}
	got, err := cluster.Kubectl("", "get", "serviceaccounts", "--output=jsonpath={range .items[*]}{.metadata.name}={.metadata.annotations.password},{end}")
	if err != nil || got != want.String() {
		t.Errorf("the cluster holds %s (%v), want %s", got, err, &want)
	}
}

func TestOfRunsAtOnceOnlyOneMakesThePassword(t *testing.T) {
	cluster := useCluster(t)
	f := start(t, Options{AllowApply: true})
	passwords := make([]string, maxDeployments)
	inParallel(maxDeployments, func(user int) {
		request := applyRequest{Values: values{"NAME": "contested"}}
		request.Template = "team/account.yaml"
		answer, err := f.apply(httptest.NewRequest(http.MethodPost, "/", nil), request)
		if err == nil {
			passwords[user] = answer.(applyAnswer).Generated["PASSWORD"]
		} else if !strings.Contains(err.Error(), "another run") {
			t.Error(err)
		}
	})
	live, err := cluster.Kubectl("", "get", "serviceaccount/contested", "--output=jsonpath={.metadata.annotations.password}")
	if err != nil || slices.ContainsFunc(passwords, func(password string) bool { return password != "" && password != live }) {
		t.Errorf("the runs deployed %q, and the cluster holds %q (%v)", passwords, live, err)
	}
	f.expect("/api/deployment", `{"template": "team/account.yaml", "name": "contested"}`, 200, `"PASSWORD":"`+live)
	f.expect("/api/deployment", `{"template": "secret", "name": "contested"}`, 404, "another template")
}

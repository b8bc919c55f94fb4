package form

import (
	"fmt"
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

func TestFiftyUsersDeployTheirOwnValues(t *testing.T) {
	cluster := testenv.StartCluster(t)
	for _, variable := range cluster.Env() {
		name, value, _ := strings.Cut(variable, "=")
		t.Setenv(name, value)
	}
	f := start(t, Options{AllowApply: true})
	apply := func(fields string, status int, pattern string) {
		f.expect("/api/apply", `{"template": "team/account.yaml", `+fields+`}`, status, pattern)
	}
	apply(`"values": {}`, 422, `"errors":\[\{"name":"NAME"`)
	apply(`"values": {"NAME": "stray"}, "context": "earlier"`, 409, `the context is now \\"private\\"`)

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

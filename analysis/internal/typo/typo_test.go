package typo

import (
	"strings"
	"testing"
)

func TestTyposInValueNames(t *testing.T) {
	for pairs, want := range map[string]bool{
		"repositry/repository imgae/image pullpolicy/pullPolicy pull_policy/pullPolicy host/hosts": true,
		"anotatons/annotations instalClRDs/installCRDs extraargz/extraArgs xnabled/enabled":        true,
		"minReplicas/maxReplicas podLabels/labels ipv6/ipv4 httpsPort/httpPort gid/uid node/mode":  false,
		"internalPort/externalPort udpPort/tcpPort egress/ingress maxAvailable/maxUnavailable":     false,
	} {
		for pair := range strings.FieldsSeq(pairs) {
			if name, known, _ := strings.Cut(pair, "/"); Is(name, known) != want {
				t.Errorf("Is(%q, %q) is not %v", name, known, want)
			}
		}
	}
}

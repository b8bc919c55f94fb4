package builtin

import (
	"net"
	"net/netip"
	"net/url"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation"
	netutils "k8s.io/utils/net"

	"github.com/kyaml/kyaml/schema/internal/verdict"
)

// From this release on, an address with leading zeros or a range with host bits is refused.
const strictAddresses = 36

func address(v value) {
	text := v.Text()
	if len(validation.IsValidIPForLegacyField(nil, text, v.Release() >= strictAddresses, nil)) == 0 {
		return
	}
	f := verdict.Finding{Detail: "must be an IP address, such as `192.0.2.1` or `2001:db8::1`"}
	if ip := netutils.ParseIPSloppy(strings.TrimSpace(text)); ip != nil {
		f.Detail, f.Meant = "must be written as `"+ip.String()+"`", ip.String()
	}
	v.Report(f)
}

// reachable refuses an address that means something else on each machine.
func reachable(v value) {
	address(v)
	if ip := netutils.ParseIPSloppy(v.Text()); ip.IsUnspecified() || ip.IsLoopback() || ip.IsLinkLocalUnicast() || ip.IsLinkLocalMulticast() {
		v.Invalid("must be an address that other machines can reach, and no loopback, link-local or unspecified one")
	}
}

func addressRange(v value) { checkRange(v, v.Text(), v.Release() >= strictAddresses) }

func checkRange(v value, text string, strict bool) {
	if len(validation.IsValidCIDRForLegacyField(nil, text, strict, nil)) == 0 {
		return
	}
	f := verdict.Finding{Detail: "must be a range of addresses, such as `192.0.2.0/24` or `2001:db8::/64`"}
	if network := networkOf(text); network != nil && text == v.Text() {
		f.Detail, f.Meant = "must be written as `"+network.String()+"`, with the range's first address", network.String()
	} else if one, err := netip.ParseAddr(v.Text()); err == nil {
		f.Meant = netip.PrefixFrom(one, one.BitLen()).String()
	}
	v.Report(f)
}

func networkOf(text string) *net.IPNet {
	_, network, _ := netutils.ParseCIDRSloppy(text)
	return network
}

func familyOf(text string) string {
	if strings.Contains(text, ":") {
		return "IPv6"
	}
	return "IPv4"
}

// dualStack takes one address or range of each family.
func dualStack(v value) {
	uniqueBy("is of the same family as an earlier item: list one for IPv4 and one for IPv6", func(item value) (string, value) {
		return familyOf(item.Text()), item
	})(v)
}

// host is a domain name, whose first part may be a star.
func host(text string) string {
	if rest, wild := strings.CutPrefix(text, "*."); wild {
		return both(longest(251), subdomain)(rest)
	}
	if strings.Contains(text, "*") {
		return "can have `*` only as its whole first part, as in `*.example.com`"
	}
	return subdomain(text)
}

func webhookURL(text string) string {
	switch u, err := url.Parse(text); {
	case err != nil || u.Scheme != "https" || u.Host == "":
		return "must be a URL that starts with `https://` and a host"
	case u.User != nil || u.RawQuery != "" || u.Fragment != "":
		return "must have no user, query or fragment"
	}
	return ""
}

func webhookPath(text string) string {
	if text == "" || text == "/" {
		return ""
	}
	for step := range strings.SplitSeq(strings.TrimSuffix(text[1:], "/"), "/") {
		if fault := subdomain(step); fault != "" && text[0] == '/' {
			return "has a step that " + fault
		}
	}
	return startsWith("/")(text)
}

package webhooks

import (
	"net/netip"
	"strings"
	"testing"
	"time"
)

// Nothing here connects anywhere.
func TestWhichAddressesMayBeReached(t *testing.T) {
	t.Parallel()
	const public = `1.1.1.1 9.255.255.255 11.0.0.0 100.63.255.255 100.128.0.0 172.15.255.255 172.32.0.0 198.20.0.0 223.255.255.255
		2606:4700::1 2001:200::1 ::ffff:1.1.1.1 64:ff9b::1.1.1.1`
	const others = `0.0.0.0 0.1.2.3 10.0.0.0 10.255.255.255 100.64.0.0 100.127.255.255 127.0.0.1 127.255.0.1 168.63.129.16 169.254.0.1 172.16.0.0
		172.31.255.255 192.0.0.1 192.0.2.1 192.88.99.1 192.168.0.1 198.18.0.0 198.19.255.255 198.51.100.1 203.0.113.1 224.0.0.1 240.0.0.1 255.255.255.255
		:: ::1 ::127.0.0.1 ::ffff:127.0.0.1 ::ffff:10.0.0.1 ::ffff:0:10.0.0.1 64:ff9b::10.0.0.1 64:ff9b::127.0.0.1 64:ff9b:1::1 100::1
		2001::1 2001:db8::1 2002:7f00:1:: 3fff::1 5f00::1 fc00::1 fd00::1 fe80::1 fe80::1%eth0 2001:db8::1%eth0 fec0::1 ff02::1`
	expect := func(addresses string, encrypted, want bool, allowed ...netip.Prefix) {
		t.Helper()
		for text := range strings.FieldsSeq(addresses) {
			if got := mayReach(netip.MustParseAddr(text), encrypted, allowed); got != want {
				t.Errorf("%s, encrypted %v, with %v allowed: got %v", text, encrypted, allowed, got)
			}
		}
	}
	expect(public, true, true)
	expect(others, true, false)
	expect(public+" "+others, false, false)

	office := []netip.Prefix{netip.MustParsePrefix("10.1.0.0/16"), netip.MustParsePrefix("fd12::/16")}
	expect(others, true, false, office...)
	expect(public, true, true, office...)
	expect(public, false, false, office...)
	expect("10.1.2.3 ::ffff:10.1.2.3 fd12::1 fd12::1%eth0", false, true, office...)
	if mayReach(netip.Addr{}, true, office) {
		t.Error("no address at all may be reached")
	}
}

func TestRetryAfter(t *testing.T) {
	t.Parallel()
	now := time.Date(2027, 1, 4, 12, 0, 0, 0, time.UTC)
	for header, want := range map[string]time.Duration{
		"": 0, "soon": 0, "-5": 0, "90": 90 * time.Second, "99999999999999999999999": time.Hour,
		"Mon, 04 Jan 2027 12:02:00 GMT": 2 * time.Minute, "Mon, 04 Jan 2027 11:00:00 GMT": 0, "Fri, 31 Dec 9999 23:59:59 GMT": time.Hour,
	} {
		if got := retryAfter(header, now); got != want {
			t.Errorf("%q: want %v, got %v", header, want, got)
		}
	}
}

func TestNoProxyConnectsOnTheHostsBehalf(t *testing.T) {
	t.Parallel()
	for scheme, transport := range newTransports(nil, 1) {
		if transport.Proxy != nil || transport.DialContext == nil || transport.DialTLSContext != nil {
			t.Errorf("%s can connect past the guard", scheme)
		}
	}
}

package webhooks

import (
	"context"
	"errors"
	"net"
	"net/http"
	"net/netip"
	"slices"
	"sync/atomic"
	"syscall"
	"time"

	"github.com/purlin/purlin/internal/fault"
)

// ErrTargetRefused reports a receiver that the operator does not let webhooks reach.
var ErrTargetRefused = fault.Refused("webhooks.targetRefused",
	"A webhook reaches only public addresses, and only by https, unless the operator lists the receiver's network in --webhook-networks.")

const (
	maxAnswerHeaders = 64 << 10
	idleTimeout      = 30 * time.Second
)

var (
	globalIPv6 = netip.MustParsePrefix("2000::/3")
	// translatedIPv4 is the prefix by which NAT64 reaches the IPv4 address in the last four bytes.
	translatedIPv4 = netip.MustParsePrefix("64:ff9b::/96")
	// special lists what is not the public internet, though package netip calls it global and not private.
	special = []netip.Prefix{
		netip.MustParsePrefix("0.0.0.0/8"),        // This network
		netip.MustParsePrefix("100.64.0.0/10"),    // Carriers' NAT, overlay networks and a cloud's metadata
		netip.MustParsePrefix("168.63.129.16/32"), // A cloud's host agent
		netip.MustParsePrefix("192.0.0.0/24"),     // Protocol assignments
		netip.MustParsePrefix("192.0.2.0/24"),     // Documentation
		netip.MustParsePrefix("192.88.99.0/24"),   // 6to4 relays
		netip.MustParsePrefix("198.18.0.0/15"),    // Benchmarks
		netip.MustParsePrefix("198.51.100.0/24"),  // Documentation
		netip.MustParsePrefix("203.0.113.0/24"),   // Documentation
		netip.MustParsePrefix("240.0.0.0/4"),      // Reserved
		netip.MustParsePrefix("2001::/23"),        // Protocol assignments, with Teredo, which holds an IPv4 address
		netip.MustParsePrefix("2001:db8::/32"),    // Documentation
		netip.MustParsePrefix("2002::/16"),        // 6to4, which holds one too
		netip.MustParsePrefix("3fff::/20"),        // Documentation
	}
)

// mayReach decides whether a webhook may connect to an address.
func mayReach(address netip.Addr, encrypted bool, allowed []netip.Prefix) bool {
	if address = address.Unmap().WithZone(""); translatedIPv4.Contains(address) {
		address = netip.AddrFrom4([4]byte(address.AsSlice()[12:]))
	}
	holds := func(network netip.Prefix) bool { return network.Contains(address) }
	isPublic := address.IsGlobalUnicast() && !address.IsPrivate() && (address.Is4() || holds(globalIPv6)) && !slices.ContainsFunc(special, holds)
	return isPublic && encrypted || slices.ContainsFunc(allowed, holds)
}

// transports has one for each scheme of a URL. They use no proxy, which would connect unchecked, and follow no redirect.
type transports map[string]*http.Transport

func newTransports(allowed []netip.Prefix, workers int) transports {
	all := transports{}
	for scheme, encrypted := range map[string]bool{"http": false, "https": true} {
		all[scheme] = &http.Transport{
			DialContext:  guardedDial(func(address netip.Addr) bool { return mayReach(address, encrypted, allowed) }),
			MaxIdleConns: workers, MaxIdleConnsPerHost: workers, IdleConnTimeout: idleTimeout,
			TLSHandshakeTimeout: MaxTimeout, MaxResponseHeaderBytes: maxAnswerHeaders, DisableCompression: true,
		}
	}
	return all
}

// guardedDial asks about each address just before it connects there, so no answer of a name server can slip between.
func guardedDial(may func(netip.Addr) bool) func(ctx context.Context, network, address string) (net.Conn, error) {
	return func(ctx context.Context, network, address string) (net.Conn, error) {
		var tried atomic.Bool
		dialer := net.Dialer{Timeout: MaxTimeout, Control: func(_, resolved string, _ syscall.RawConn) error {
			if target, err := netip.ParseAddrPort(resolved); err != nil || !may(target.Addr()) {
				return ErrTargetRefused
			}
			tried.Store(true)
			return nil
		}}
		conn, err := dialer.DialContext(ctx, network, address)
		if errors.Is(err, ErrTargetRefused) && tried.Load() { // The error is that of the first address alone.
			err = errors.New("none of the addresses that may be reached takes a connection")
		}
		return conn, err
	}
}

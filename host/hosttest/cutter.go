package hosttest

import (
	"bytes"
	"errors"
	"io"
	"net"
	"net/url"
	"path/filepath"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/purlin/purlin/host"
)

// Cutter stands between a host and its database, to leave the outcome of a commit unknown.
type Cutter struct {
	marker  atomic.Pointer[[]byte]
	deliver chan struct{}
}

// NewCutter makes one that is not armed.
func NewCutter() *Cutter { return &Cutter{deliver: make(chan struct{})} }

// Arm cuts the host off as the next bytes that hold the marker pass, and keeps those bytes.
func (c *Cutter) Arm(marker string) { c.marker.Store(new([]byte(marker))) }

// Deliver waits for the cut, and gives the database what was kept.
func (c *Cutter) Deliver() { c.deliver <- struct{}{} }

// Between is the option that sends a host's connections through it.
func (c *Cutter) Between(t *testing.T) func(*host.Options) {
	return func(o *host.Options) {
		address, err := url.Parse(o.DatabaseURL)
		listener, listenErr := (&net.ListenConfig{}).Listen(t.Context(), "tcp", "127.0.0.1:0")
		if err = errors.Join(err, listenErr); err != nil {
			t.Fatal(err)
		}
		socket := filepath.Join(address.Query().Get("host"), ".s.PGSQL.5432")
		o.DatabaseURL = "postgres://purlin@" + listener.Addr().String() + address.Path + "?sslmode=disable"
		var relays sync.WaitGroup
		t.Cleanup(func() { _ = listener.Close(); relays.Wait() })
		relays.Go(func() {
			for near, err := listener.Accept(); err == nil; near, err = listener.Accept() {
				relays.Go(func() { c.relay(near, socket) })
			}
		})
	}
}

func (c *Cutter) relay(near net.Conn, socket string) {
	defer func() { _ = near.Close() }()
	far, err := net.DialUnix("unix", nil, &net.UnixAddr{Name: socket})
	if err != nil {
		return
	}
	defer func() { _ = far.Close() }()
	var back sync.WaitGroup
	back.Go(func() {
		_, _ = io.Copy(near, far)
		_ = near.Close()
		_, _ = io.Copy(io.Discard, far)
	})
	for buffer := make([]byte, 1<<16); err == nil; {
		var n int
		n, err = near.Read(buffer)
		if marker := c.marker.Load(); marker != nil && bytes.Contains(buffer[:n], *marker) && c.marker.CompareAndSwap(marker, nil) {
			_ = near.Close()
			<-c.deliver
		}
		_, _ = far.Write(buffer[:n])
	}
	_ = far.CloseWrite()
	back.Wait()
}

package entity_test

import (
	"bytes"
	"errors"
	"io"
	"log/slog"
	"net"
	"net/url"
	"path/filepath"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/purlin/purlin/host"
	. "github.com/purlin/purlin/host/hosttest"
	"github.com/purlin/purlin/internal/pgserver"
	"github.com/purlin/purlin/internal/pgtest"
)

const cutMarker = "cut-this-commit"

// cutter stands between a host and its database. When armed, it cuts the host off as the bytes
// that hold the marker pass, and delivers those bytes only when told to.
type cutter struct {
	armed   atomic.Bool
	deliver chan struct{}
}

func (c *cutter) between(t *testing.T) func(*host.Options) {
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

func (c *cutter) relay(near net.Conn, socket string) {
	defer near.Close()
	far, err := net.DialUnix("unix", nil, &net.UnixAddr{Name: socket})
	if err != nil {
		return
	}
	defer far.Close()
	var back sync.WaitGroup
	back.Go(func() {
		_, _ = io.Copy(near, far)
		_ = near.Close()
		_, _ = io.Copy(io.Discard, far)
	})
	for buffer := make([]byte, 1<<16); err == nil; {
		var n int
		if n, err = near.Read(buffer); bytes.Contains(buffer[:n], []byte(cutMarker)) && c.armed.CompareAndSwap(true, false) {
			_ = near.Close()
			<-c.deliver
		}
		_, _ = far.Write(buffer[:n])
	}
	_ = far.CloseWrite()
	back.Wait()
}

func TestCommitWithUnknownOutcomeIsNeverDoubled(t *testing.T) {
	t.Parallel()
	cut := &cutter{deliver: make(chan struct{})}
	ws := New(t, cut.between(t)).Define(customers)

	cut.armed.Store(true)
	keyed := Later(func() *Answer { return ws.Key("k").TryCreate("customer", Values{"name": cutMarker}) })
	ws.DB.AwaitWaiters(1) // The host waits on the key's lock, which the lost transaction holds.
	cut.deliver <- struct{}{}
	Equal(t, true, keyed().OK().Replayed())
	Equal(t, 1, ws.Count("customer"))

	cut.armed.Store(true)
	ws.TryCreate("customer", Values{"name": cutMarker}).Fails(503, "database.outcomeUnknown")
	cut.deliver <- struct{}{}
	pgtest.Eventually(t, "the late commit", func() bool { return ws.Count("customer") == 2 })
}

func TestWriteIsNotAcknowledgedBeforeTheStandbyHasIt(t *testing.T) {
	t.Parallel()
	server, err := pgserver.Start(t.Context(), pgserver.Options{Dir: t.TempDir(), Log: slog.Default(), Settings: []string{"shared_buffers=16MB"}})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { Equal(t, nil, server.Stop()) })
	ws := New(t, func(o *host.Options) { o.DatabaseURL = server.URL("postgres") }).Define(customers)
	db := pgtest.Open(t, server.URL("postgres"))
	requireStandby := func(name string) {
		db.Run(`ALTER SYSTEM SET synchronous_standby_names = '` + name + `'`)
		db.Run(`SELECT pg_reload_conf()`)
	}
	// givingUp makes a request, and has PostgreSQL give up each wait for the standby.
	givingUp := func(request func() *Answer) *Answer {
		var answer atomic.Pointer[Answer]
		go func() { answer.Store(request()) }()
		pgtest.Eventually(t, "the answer", func() bool {
			db.Run(`SELECT pg_cancel_backend(pid) FROM pg_stat_activity WHERE wait_event = 'SyncRep'`)
			return answer.Load() != nil
		})
		return answer.Load()
	}
	requireStandby("absent")
	pgtest.Eventually(t, "the setting to take hold", func() bool {
		return givingUp(func() *Answer { return ws.TryCreate("customer", Values{}) }).Status == 503
	})

	before := ws.Count("customer")
	create := func() *Answer { return ws.Key("k").TryCreate("customer", Values{}) }
	givingUp(create).Fails(503, "database.outcomeUnknown")
	Equal(t, before+1, ws.Count("customer"))               // It is on the primary,
	givingUp(create).Fails(503, "database.outcomeUnknown") // and even its replay waits for the standby.
	requireStandby("")
	Equal(t, true, create().OK().Replayed())
	Equal(t, before+1, ws.Count("customer"))
}

func TestHostRecoversFromLostConnections(t *testing.T) {
	t.Parallel()
	ws := New(t).Define(customers)
	Together(8, func(int) *Answer { return ws.TryQuery("customer", nil) })
	ws.DB.Run(`SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity WHERE datname = current_database() AND pid <> pg_backend_pid()`)
	ws.Read(ws.Create("customer", Values{}))
}

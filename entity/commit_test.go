package entity_test

import (
	"log/slog"
	"sync/atomic"
	"testing"

	"github.com/purlin/purlin/host"
	. "github.com/purlin/purlin/host/hosttest"
	"github.com/purlin/purlin/internal/pgserver"
	"github.com/purlin/purlin/internal/pgtest"
)

func TestCommitWithUnknownOutcomeIsNeverDoubled(t *testing.T) {
	t.Parallel()
	const cutMarker = "cut-this-commit"
	cut := NewCutter()
	ws := New(t, cut.Between(t)).Define(customers)

	cut.Arm(cutMarker)
	keyed := Later(func() *Answer { return ws.Key("k").TryCreate("customer", Values{"name": cutMarker}) })
	ws.DB.AwaitWaiters(1) // The host waits on the key's lock, which the lost transaction holds.
	cut.Deliver()
	Equal(t, true, keyed().OK().Replayed())
	Equal(t, 1, ws.Count("customer"))

	cut.Arm(cutMarker)
	ws.TryCreate("customer", Values{"name": cutMarker}).Fails(503, "database.outcomeUnknown")
	cut.Deliver()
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

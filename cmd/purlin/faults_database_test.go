//go:build soak

package main

import (
	"bytes"
	"io"
	"log/slog"
	"net"
	"net/url"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"

	. "github.com/purlin/purlin/host/hosttest"
	"github.com/purlin/purlin/internal/pgserver"
	"github.com/purlin/purlin/internal/pgtest"
)

// pair is a PostgreSQL with a synchronous standby, behind one address that follows a fail-over.
type pair struct {
	*machine
	address          string
	primary, standby *pgserver.Server
	socket           atomic.Pointer[string]
	// cuts is how many commits are still to lose their answers.
	cuts atomic.Int64
}

func newPair(m *machine) *pair {
	p, listener := &pair{machine: m}, must((&net.ListenConfig{}).Listen(m.t.Context(), "tcp", "127.0.0.1:0"))
	p.address = "postgres://purlin@" + listener.Addr().String() + "/postgres?sslmode=disable"
	var relays sync.WaitGroup
	relays.Go(func() {
		for near, err := listener.Accept(); err == nil; near, err = listener.Accept() {
			relays.Go(func() { p.relay(near) })
		}
	})
	m.t.Cleanup(func() {
		_, _, _ = listener.Close(), p.standby.Stop(), p.primary.Stop()
		relays.Wait()
	})
	p.lead(p.start(must(os.MkdirTemp(m.dir, "postgres"))))
	return p
}

func (p *pair) start(dir string) *pgserver.Server {
	return must(pgserver.Start(p.t.Context(), pgserver.Options{
		Dir: dir, Programs: os.Getenv("PURLIN_POSTGRES_BIN"), Log: slog.New(slog.DiscardHandler),
		Settings: []string{"shared_buffers=128MB", "synchronous_standby_names=*", "wal_keep_size=1GB", "wal_retrieve_retry_interval=100ms"},
	}))
}

// ask runs a query on a connection of its own, since any other may have been killed.
func (p *pair) ask(server *pgserver.Server, query string) int {
	db := pgtest.Open(p.t, server.URL("postgres"))
	defer db.Close()
	return db.Int(query)
}

// lead makes a server the primary, and gives it a new standby.
func (p *pair) lead(server *pgserver.Server) {
	p.primary = server
	p.socket.Store(new(filepath.Join(must(url.Parse(server.URL("postgres"))).Query().Get("host"), ".s.PGSQL.5432")))
	dir := must(os.MkdirTemp(p.dir, "postgres"))
	program, _, err := pgserver.FindClient(p.t.Context(), os.Getenv("PURLIN_POSTGRES_BIN"), "pg_basebackup", p.ask(server, `SELECT current_setting('server_version_num')::integer / 10000`))
	Equal(p.t, nil, err)
	printed, err := p.command(program, "-d", server.URL("postgres"), "-D", filepath.Join(dir, "data"), "-R", "-N", "-c", "fast").CombinedOutput()
	Equal(p.t, []any{nil, ""}, []any{err, string(printed)})
	p.standby = p.start(dir)
	pgtest.Eventually(p.t, "the standby", func() bool {
		return p.ask(server, `SELECT count(*) FROM pg_stat_replication WHERE sync_state = 'sync'`) == 1
	})
}

// kill ends the primary at once. It is then started again.
func (p *pair) kill() {
	pid, _, _ := strings.Cut(string(must(os.ReadFile(filepath.Join(p.primary.Dir, "data", "postmaster.pid")))), "\n")
	Equal(p.t, nil, syscall.Kill(must(strconv.Atoi(pid)), syscall.SIGKILL))
}

func (p *pair) failOver() {
	p.kill()
	Equal(p.t, []any{nil, 1}, []any{p.primary.Stop(), p.ask(p.standby, `SELECT pg_promote()::integer`)})
	Equal(p.t, nil, os.RemoveAll(p.primary.Dir))
	p.lead(p.standby)
}

// relay knows a commit by the token that it writes. It cuts the host off, and then lets the commit through.
func (p *pair) relay(near net.Conn) {
	defer near.Close()
	far, err := net.DialUnix("unix", nil, &net.UnixAddr{Name: *p.socket.Load()})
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
		n, err = near.Read(buffer)
		if left := p.cuts.Load(); left > 0 && bytes.Contains(buffer[:n], []byte(`"`+tokenPrefix)) && p.cuts.CompareAndSwap(left, left-1) {
			_ = near.Close()
		}
		_, _ = far.Write(buffer[:n])
	}
	_ = far.CloseWrite()
	back.Wait()
}

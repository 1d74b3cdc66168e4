// Package host builds the modules, wires them together, and starts and stops them.
package host

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"net/netip"
	"slices"
	"sync"
	"time"

	"github.com/purlin/purlin/api"
	"github.com/purlin/purlin/attachments"
	"github.com/purlin/purlin/console"
	"github.com/purlin/purlin/functions"
	"github.com/purlin/purlin/internal/jobs"
	"github.com/purlin/purlin/internal/op"
	"github.com/purlin/purlin/principals"
	"github.com/purlin/purlin/usage"
)

// DefaultConnections is the size of the database pool.
const DefaultConnections = 16

// MaxHeaderBytes bounds a request's address and headers, which anyone can make a host hold while they wait.
const MaxHeaderBytes = 64 << 10

// How long the HTTP server waits.
const (
	headerTimeout = 10 * time.Second
	readTimeout   = 2 * time.Minute
	idleTimeout   = 2 * time.Minute
	// DrainTimeout is how long a stopping host lets requests finish.
	DrainTimeout = 30 * time.Second
)

// Options says how a host runs. Only DataDir and Listen are required.
type Options struct {
	DataDir string
	Listen  string
	Role    Role
	// TLSCertificate and TLSKey name PEM files. With neither, the host speaks plain HTTP.
	TLSCertificate, TLSKey string
	// Origins are those whose pages may call the host.
	Origins []string
	// SkipBuildCheck lets an upgrade migrate though the active code does not build.
	SkipBuildCheck bool
	// DatabaseURL, if empty, makes the host run a private PostgreSQL from PostgresBin, or else
	// from wherever it finds one.
	DatabaseURL string
	PostgresBin string
	Connections int
	MasterKey   string
	// SessionLifetime, if zero, is principals.DefaultSessionLifetime.
	SessionLifetime time.Duration
	// PasswordCost is lowered by tests, which would otherwise spend half their time hashing. No flag sets it.
	PasswordCost principals.Cost
	// TrustedProxies are the addresses whose X-Forwarded-For is believed.
	TrustedProxies []netip.Prefix
	// WebhookNetworks are those that webhooks may reach beside the public internet, also without TLS.
	WebhookNetworks []netip.Prefix
	// Functions says how the workspace's code is built and run.
	Functions functions.Options
	Jobs      jobs.Options
	Files     attachments.Options
	Usage     usage.Options
	// OwnerPassword is used only by the first start.
	OwnerPassword string
	Clock         func() time.Time
	Log           *slog.Logger
}

// Host is a running Purlin.
type Host struct {
	Options
	// URL is where it listens.
	URL string
	// ChosenPassword is the owner's password, if this start made the owner and had to choose one.
	ChosenPassword string

	dispatcher *op.Dispatcher
	server     *http.Server
	sweeps     []func(context.Context) error
	// closers run in reverse.
	closers []func() error
}

func newHost(options Options) *Host {
	if options.Clock == nil {
		options.Clock = time.Now
	}
	if options.Log == nil {
		options.Log = slog.Default()
	}
	return &Host{Options: options}
}

// Start returns once the host serves. ctx bounds only the start.
func Start(ctx context.Context, options Options) (*Host, error) {
	h := newHost(options)
	if err := h.start(ctx); err != nil {
		return nil, errors.Join(err, h.Stop())
	}
	return h, nil
}

func (h *Host) start(ctx context.Context) error {
	if err := h.lockDataFolder(); err != nil {
		return err
	}
	secure, err := h.tlsConfig()
	if err != nil {
		return err
	}
	listener, err := (&net.ListenConfig{}).Listen(ctx, "tcp", h.Listen)
	if err != nil {
		return fmt.Errorf("%w; choose another address with --listen", err)
	}
	handler := api.NewServer(console.Handler, h.Role == Worker)
	h.URL = "http://" + listener.Addr().String()
	h.server = &http.Server{
		Handler: api.AllowOrigins(h.Origins, handler), TLSConfig: secure,
		ReadHeaderTimeout: headerTimeout, ReadTimeout: readTimeout, IdleTimeout: idleTimeout, MaxHeaderBytes: MaxHeaderBytes,
		ErrorLog: slog.NewLogLogger(h.Log.Handler(), slog.LevelWarn),
	}
	h.server.RegisterOnShutdown(handler.EndStreams)
	serve := h.server.Serve
	if secure != nil {
		h.URL, serve = "https://"+listener.Addr().String(), func(l net.Listener) error { return h.server.ServeTLS(l, "", "") }
	}
	h.background(func(context.Context) {
		if err := serve(listener); !errors.Is(err, http.ErrServerClosed) {
			h.Log.Error("the host no longer listens", "error", err)
		}
	})
	pool, err := h.connect(ctx)
	if err == nil {
		_, err = h.migrate(ctx, pool)
	}
	if err != nil {
		return err
	}
	backend, err := h.wire(ctx, pool)
	if err == nil {
		handler.Open(backend)
	}
	return err
}

// Stop lets running requests finish, and then ends everything that the host started.
func (h *Host) Stop() error {
	if h.server != nil {
		ctx, cancel := context.WithTimeout(context.Background(), DrainTimeout)
		defer cancel()
		if h.server.Shutdown(ctx) != nil {
			h.Log.Warn("some requests did not finish in time, and are cut off")
			_ = h.server.Close()
		}
	}
	return h.close()
}

func (h *Host) onClose(closer func() error) { h.closers = append(h.closers, closer) }

func (h *Host) close() (err error) {
	for _, closer := range slices.Backward(h.closers) {
		err = errors.Join(err, closer())
	}
	h.closers = nil
	return err
}

// background runs work until the host closes, which then waits for it.
func (h *Host) background(work func(context.Context)) {
	ctx, cancel := context.WithCancel(context.Background())
	var running sync.WaitGroup
	running.Go(func() { work(ctx) })
	h.onClose(func() error {
		cancel()
		running.Wait()
		return nil
	})
}

// Package pgserver runs a private PostgreSQL from the machine's installed server programs. It
// listens on no port, only on a socket in a folder that nobody else can enter.
package pgserver

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"time"

	"github.com/jackc/pgx/v5/pgconn"

	"github.com/purlin/purlin/internal/child"
)

const (
	superuser    = "purlin"
	clusterName  = "data"
	logName      = "server.log"
	maxLogSize   = 16 << 20
	logTail      = 2000
	pollInterval = 10 * time.Millisecond
	restartPause = time.Second
	// After a crash the old server's processes take a moment to go, and a start fails until then.
	startAttempts = 10
	attemptPause  = 300 * time.Millisecond
)

// Options says where and how to run.
type Options struct {
	// Dir holds the cluster. The caller must make sure that no other host uses it.
	Dir string
	// Programs, if set, is the folder of initdb and postgres.
	Programs string
	// Settings are further name=value settings, which come after the defaults.
	Settings []string
	Log      *slog.Logger
}

// Server is a running private PostgreSQL. If it dies, it is started again.
type Server struct {
	Options
	account *syscall.Credential
	folder  *os.File
	sockets string

	stop    context.CancelFunc
	keeping sync.WaitGroup
}

// Start makes the cluster if there is none, starts the server, and waits until it answers.
func Start(ctx context.Context, options Options) (s *Server, err error) {
	s = &Server{Options: options}
	cluster := filepath.Join(s.Dir, clusterName)
	if s.Programs, err = findPrograms(ctx, s.Programs, cluster); err != nil {
		return nil, err
	}
	if s.account, err = accountFor(cluster); err != nil {
		return nil, err
	}
	if err := os.MkdirAll(s.Dir, 0o700); err != nil {
		return nil, err
	}
	if s.folder, err = os.Open(s.Dir); err != nil {
		return nil, err
	}
	process, err := s.prepareAndLaunch(ctx)
	if err != nil {
		return nil, errors.Join(fmt.Errorf("start the private PostgreSQL: %w", err), s.cleanUp())
	}
	keeping, stop := context.WithCancel(context.WithoutCancel(ctx))
	s.stop = stop
	s.keeping.Go(func() { s.keep(keeping, process) })
	return s, nil
}

// URL returns the address of one of the server's databases.
func (s *Server) URL(database string) string { return urlOf(s.sockets, database) }

func urlOf(sockets, database string) string {
	return "postgres:///" + database + "?" + url.Values{"host": {sockets}, "port": {port}, "user": {superuser}, "sslmode": {"disable"}}.Encode()
}

// RunningURL is URL for the server that another process runs in a folder.
func RunningURL(dir, database string) (string, error) {
	const socketsLine = 4
	content, err := os.ReadFile(filepath.Join(dir, clusterName, "postmaster.pid"))
	if lines := strings.Split(string(content), "\n"); err == nil && len(lines) > socketsLine && lines[socketsLine] != "" {
		return urlOf(lines[socketsLine], database), nil
	}
	return "", errors.Join(errors.New("the host's private PostgreSQL is not running yet"), err)
}

// Stop shuts the server down cleanly, and waits until it has gone.
func (s *Server) Stop() error {
	s.stop()
	s.keeping.Wait()
	return s.cleanUp()
}

func (s *Server) cleanUp() error { return errors.Join(s.removeSockets(), s.folder.Close()) }

func (s *Server) prepareAndLaunch(ctx context.Context) (*child.Process, error) {
	if err := s.stopOrphan(ctx); err != nil {
		return nil, err
	}
	if err := errors.Join(s.give(s.Dir), s.makeSockets()); err != nil {
		return nil, err
	}
	if _, err := os.Stat(filepath.Join(s.Dir, clusterName)); errors.Is(err, os.ErrNotExist) {
		if err := s.makeCluster(ctx); err != nil {
			return nil, err
		}
	}
	for attempt := 1; ; attempt++ {
		process, err := s.launch(ctx)
		if err == nil || attempt == startAttempts || !pause(ctx, attemptPause) {
			return process, err
		}
	}
}

// command runs one of the programs on a cluster in the server's folder.
func (s *Server) command(ctx context.Context, program, cluster string, args ...string) *exec.Cmd {
	dir := s.Dir
	if s.account != nil && descriptorPath != "" {
		dir = descriptorPath
	}
	cmd := exec.CommandContext(ctx, filepath.Join(s.Programs, program), append([]string{"-D", filepath.Join(dir, cluster)}, args...)...)
	cmd.Dir, cmd.Env, cmd.ExtraFiles = "/", []string{"LC_ALL=C", "PATH=/usr/bin:/bin"}, []*os.File{s.folder}
	cmd.SysProcAttr = &syscall.SysProcAttr{Credential: s.account}
	return cmd
}

// makeCluster works under another name, so that a start that is cut short leaves no half of one.
func (s *Server) makeCluster(ctx context.Context) error {
	unfinished, err := os.MkdirTemp(s.Dir, "new-")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(unfinished) }()
	if err := s.give(unfinished); err != nil {
		return err
	}
	printed, err := s.command(ctx, "initdb", filepath.Base(unfinished),
		"--username="+superuser, "--auth=trust", "--encoding=UTF8", "--locale=C", "--data-checksums",
		"--wal-segsize=2", // Commits wait while a new segment is filled with zeros, so small ones keep that short.
	).CombinedOutput()
	if err != nil {
		return fmt.Errorf("initdb: %w\n%s", err, printed)
	}
	return errors.Join(os.Rename(unfinished, filepath.Join(s.Dir, clusterName)), s.folder.Sync())
}

func (s *Server) settings() (args []string) {
	const megabyte = 1 << 20
	memory := memorySize() / megabyte
	for _, setting := range append([]string{
		"listen_addresses=", "port=" + port, "unix_socket_directories=" + s.sockets, "max_connections=200",
		fmt.Sprintf("shared_buffers=%dMB", min(max(memory/8, 64), 8<<10)),
		fmt.Sprintf("effective_cache_size=%dMB", max(memory/2, 128)),
		fmt.Sprintf("maintenance_work_mem=%dMB", min(max(memory/32, 32), 1<<10)),
		"work_mem=16MB", "max_wal_size=4GB", "checkpoint_timeout=15min", "random_page_cost=1.1", "log_checkpoints=off",
	}, s.Settings...) {
		args = append(args, "-c", setting)
	}
	return args
}

func (s *Server) launch(ctx context.Context) (*child.Process, error) {
	name := filepath.Join(s.Dir, logName)
	if info, err := os.Stat(name); err == nil && info.Size() > maxLogSize {
		_ = os.Rename(name, name+".old") // If this fails, the log only grows.
	}
	log, err := os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_APPEND|syscall.O_NOFOLLOW, 0o600)
	if err != nil {
		return nil, err
	}
	defer func() { _ = log.Close() }()
	// A dead server's process id may have been given out again, which would block the start.
	// PostgreSQL still refuses while any process of the old server holds its shared memory.
	if err := os.Remove(filepath.Join(s.Dir, clusterName, pidFile)); err != nil && !errors.Is(err, os.ErrNotExist) {
		return nil, err
	}
	_ = os.Remove(socketIn(s.sockets) + ".lock")
	cmd := s.command(context.WithoutCancel(ctx), "postgres", clusterName, s.settings()...)
	cmd.Stdout, cmd.Stderr = log, log
	process, err := child.Start(cmd, fastShutdown)
	if err != nil {
		return nil, err
	}
	for !s.answers(ctx) { // Recovery after a crash takes as long as it takes.
		select {
		case <-process.Exited:
			printed, _ := os.ReadFile(name)
			return nil, fmt.Errorf("the server ended at once. The end of %s:\n%s", name, printed[max(0, len(printed)-logTail):])
		case <-ctx.Done():
			shutDown(process)
			return nil, ctx.Err()
		case <-time.After(pollInterval):
		}
	}
	return process, nil
}

func (s *Server) answers(ctx context.Context) bool {
	conn, err := pgconn.Connect(ctx, s.URL("postgres"))
	if err == nil {
		_ = conn.Close(ctx)
	}
	return err == nil
}

// keep starts the server again whenever it dies, until ctx ends, and then shuts it down.
func (s *Server) keep(ctx context.Context, process *child.Process) {
	for {
		select {
		case <-ctx.Done():
			shutDown(process)
			return
		case <-process.Exited:
		}
		for err := process.Err; ; {
			s.Log.Error("the private PostgreSQL is down, and will be started again", "error", err)
			if !pause(ctx, restartPause) {
				return
			}
			if process, err = s.launch(ctx); err == nil {
				break
			}
		}
	}
}

const fastShutdown = syscall.SIGINT

func shutDown(process *child.Process) {
	process.Signal(fastShutdown)
	<-process.Exited
}

// pause reports whether it waited the whole time.
func pause(ctx context.Context, d time.Duration) bool {
	select {
	case <-ctx.Done():
		return false
	case <-time.After(d):
		return true
	}
}

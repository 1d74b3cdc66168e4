package pgserver

import (
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"strings"
	"syscall"
)

// The socket lives in a short temporary folder: its path may have only about 100 bytes, and the
// data folder may be deep. A file in the server's folder names it, for the start after a crash.
const (
	socketsParent = "/tmp"
	socketsPrefix = "purlin-postgres-"
	socketsNote   = "socket-folder"
	originLink    = "cluster"
	pidFile       = "postmaster.pid"
	port          = "5432"
)

func socketIn(folder string) string { return filepath.Join(folder, ".s.PGSQL."+port) }

func (s *Server) makeSockets() (err error) {
	if s.sockets, err = os.MkdirTemp(socketsParent, socketsPrefix); err != nil {
		return err
	}
	note := filepath.Join(s.Dir, socketsNote)
	_ = os.Remove(note) // It may belong to another user. Writing reports what matters.
	return errors.Join(os.Symlink(s.Dir, filepath.Join(s.sockets, originLink)), s.give(s.sockets), os.WriteFile(note, []byte(s.sockets), 0o600))
}

func (s *Server) removeSockets() error {
	if filepath.Dir(s.sockets) != socketsParent || !strings.HasPrefix(filepath.Base(s.sockets), socketsPrefix) {
		return nil
	}
	return os.RemoveAll(s.sockets)
}

// stopOrphan ends a server that an earlier host left running, and clears its socket folder.
func (s *Server) stopOrphan(ctx context.Context) error {
	note, err := os.ReadFile(filepath.Join(s.Dir, socketsNote))
	if errors.Is(err, os.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	old := string(note)
	listens := func() bool {
		conn, err := (&net.Dialer{}).DialContext(ctx, "unix", socketIn(old))
		if err == nil {
			_ = conn.Close()
		}
		return err == nil
	}
	if listens() {
		if !s.isOurs(old) { // This folder is a copy, and the original's server is running.
			return nil
		}
		var pid int
		stamp, _ := os.ReadFile(filepath.Join(s.Dir, clusterName, pidFile))
		if _, err := fmt.Sscan(string(stamp), &pid); err == nil && pid > 1 {
			_ = syscall.Kill(pid, fastShutdown) // It may be stopping already.
		}
		for ctx.Err() == nil && listens() {
			pause(ctx, pollInterval)
		}
	}
	s.sockets = old
	return errors.Join(ctx.Err(), s.removeSockets())
}

// isOurs reports whether a socket folder was made for this very folder.
func (s *Server) isOurs(sockets string) bool {
	origin, originErr := os.Stat(filepath.Join(sockets, originLink))
	own, ownErr := s.folder.Stat()
	return originErr == nil && ownErr == nil && os.SameFile(origin, own)
}

package epoch

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"sync"
	"sync/atomic"
	"syscall"
	"time"

	"github.com/purlin/purlin/internal/child"
	"github.com/purlin/purlin/sdk/wire/link"
	"github.com/purlin/purlin/secrets"
)

// StartTimeout is how long a program may take to reach sdk.Serve.
const StartTimeout = 10 * time.Second

// exitGrace is how long a program that has closed its socket gets to print why.
const exitGrace = time.Second

// StartError reports a program that did not come to serve.
type StartError struct {
	Reason string
	// Output is the start of what the program printed.
	Output string
}

func (e *StartError) Error() string { return e.Reason + "\n" + e.Output }

type process struct {
	supervisor *Supervisor
	child      *child.Process
	peer       *link.Peer
	manifest   link.Manifest
	// tooLarge is set before the process is ended for its use of memory.
	tooLarge atomic.Bool
	woken    chan struct{}

	mu      sync.Mutex
	users   int
	retired bool
	calls   map[uint64]*Call
}

// start returns a process that has been acquired once.
func (s *Supervisor) start(artifact string, mask *secrets.Mask) (*process, error) {
	conn, theirs, err := socketPair()
	if err != nil {
		return nil, err
	}
	printed := &output{log: s.log, mask: mask}
	cmd := exec.Command(artifact) //nolint:noctx // The supervisor ends it.
	cmd.Env, cmd.Dir, cmd.ExtraFiles = []string{link.Marker + "=1", s.collectorGoal()}, filepath.Dir(artifact), []*os.File{theirs}
	cmd.Stdout, cmd.Stderr = printed, printed
	p := &process{supervisor: s, woken: make(chan struct{}, 1), users: 1, calls: map[uint64]*Call{}}
	err = s.launch(p, cmd)
	if err = errors.Join(err, theirs.Close()); err != nil {
		return nil, errors.Join(err, conn.Close())
	}

	reader := bufio.NewReaderSize(conn, link.ReadBuffer)
	if reason := p.greet(conn, reader); reason != "" {
		p.child.Kill()
		<-p.child.Exited
		_ = conn.Close()
		return nil, &StartError{Reason: reason, Output: printed.String()}
	}
	p.peer = link.NewPeer(conn, reader)
	s.running.Go(func() {
		p.peer.Run(p.serve)
		p.awaitExit()
		p.child.Kill()
		<-p.child.Exited
		if !p.isRetired() && s.life.Err() == nil {
			s.log.Error("the workspace's process ended, and will be started again", "status", p.child.Err, "cause", p.crash())
		}
	})
	s.running.Go(func() { // A process of the program's own may still hold the socket open.
		<-p.child.Exited
		printed.flush()
		_ = conn.SetReadDeadline(time.Now().Add(exitGrace))
	})
	return p, nil
}

func (s *Supervisor) launch(p *process, cmd *exec.Cmd) (err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.life.Err() != nil {
		return errStopping
	}
	if p.child, err = child.Start(cmd, syscall.SIGKILL); err != nil {
		return fmt.Errorf("start the workspace's program: %w", err)
	}
	s.live[p] = true
	s.running.Go(func() {
		p.watchMemory()
		s.mu.Lock()
		defer s.mu.Unlock()
		delete(s.live, p)
	})
	return nil
}

func socketPair() (net.Conn, *os.File, error) {
	syscall.ForkLock.RLock() // No other child may inherit the pair before it is marked.
	pair, err := syscall.Socketpair(syscall.AF_UNIX, syscall.SOCK_STREAM, 0)
	if err == nil {
		syscall.CloseOnExec(pair[0])
		syscall.CloseOnExec(pair[1])
	}
	syscall.ForkLock.RUnlock()
	if err != nil {
		return nil, nil, fmt.Errorf("make a socket for the workspace's program: %w", err)
	}
	ours, theirs := os.NewFile(uintptr(pair[0]), "host"), os.NewFile(uintptr(pair[1]), "epoch")
	conn, err := net.FileConn(ours)
	if err = errors.Join(err, ours.Close()); err != nil {
		return nil, nil, errors.Join(err, theirs.Close())
	}
	return conn, theirs, nil
}

// greet reads the manifest. It returns why the program cannot serve, or "".
func (p *process) greet(conn net.Conn, reader *bufio.Reader) string {
	_ = conn.SetReadDeadline(time.Now().Add(StartTimeout))
	line, err := reader.ReadBytes('\n')
	_ = conn.SetReadDeadline(time.Time{})
	switch {
	case errors.Is(err, os.ErrDeadlineExceeded):
		return fmt.Sprintf("The program did not call sdk.Serve within %v.", StartTimeout)
	case p.tooLarge.Load():
		return fmt.Sprintf("The program went past its memory limit of %d MiB before it called sdk.Serve.", p.supervisor.memory)
	case err != nil:
		p.awaitExit()
		return "The program ended before it called sdk.Serve."
	case json.Unmarshal(line, &p.manifest) != nil || p.manifest.Contract != link.Contract:
		return fmt.Sprintf("The program was built for contract %d, and this host runs contract %d. Deploy it again.", p.manifest.Contract, link.Contract)
	}
	return ""
}

func (p *process) awaitExit() {
	select {
	case <-p.child.Exited:
	case <-time.After(exitGrace):
	}
}

// acquire reports whether the process can take another call, and if so holds it for one.
func (p *process) acquire() bool {
	if p.peer.Closed() {
		return false
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	if !p.retired {
		p.users++
		p.wake()
	}
	return !p.retired
}

func (p *process) release() { p.settle(func() { p.users-- }) }

func (p *process) retire() { p.settle(func() { p.retired = true }) }

func (p *process) settle(change func()) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if change(); p.retired && p.users == 0 {
		p.child.Kill()
	}
}

func (p *process) isRetired() bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.retired
}

// Package epoch runs built workspace code as child processes. Ending a process is what makes old
// code really go away, with its memory, goroutines and timers.
package epoch

import (
	"context"
	"errors"
	"log/slog"
	"os"
	"sync"
	"time"

	"github.com/purlin/purlin/sdk/wire/link"
	"github.com/purlin/purlin/secrets"
)

const (
	// restartPause keeps code that fails at start from being started again by every call.
	restartPause = time.Second
	// maxIsolated is how many processes at once may run a call alone.
	maxIsolated = 2
)

// The errors of a call that has no outcome of its own.
var (
	ErrRetired  = errors.New("the build is no longer active")
	ErrCrashed  = errors.New("the process ended during the call")
	ErrTimedOut = errors.New("the call ran out of time")
	errStopping = errors.New("the host is stopping")
)

// Supervisor owns every epoch process of a host.
type Supervisor struct {
	log      *slog.Logger
	isolated chan struct{}
	running  sync.WaitGroup
	// memory is each process's limit, in MiB.
	memory int
	// life ends when the supervisor closes.
	life context.Context
	end  context.CancelFunc

	mu   sync.Mutex
	live map[*process]bool
}

// NewSupervisor makes a supervisor whose processes may each hold so many MiB of memory.
func NewSupervisor(log *slog.Logger, memory int) *Supervisor {
	s := &Supervisor{log: log, isolated: make(chan struct{}, maxIsolated), memory: memory, live: map[*process]bool{}}
	s.life, s.end = context.WithCancel(context.Background())
	return s
}

// Close ends every process, and waits until they are gone.
func (s *Supervisor) Close() {
	s.end()
	s.mu.Lock()
	for p := range s.live {
		p.child.Kill()
	}
	s.mu.Unlock()
	s.running.Wait()
}

// Epoch is one artifact in service. It keeps one process running, and replaces it when it fails.
type Epoch struct {
	// Mask holds the secrets that the code has read. It may keep one for longer than the call that read it.
	Mask secrets.Mask

	supervisor *Supervisor
	artifact   string

	mu       sync.Mutex
	current  *process
	retired  bool
	failure  error
	failedAt time.Time
	// These are set by Pending.
	unavailable   error
	stopObtaining context.CancelFunc
}

// New makes an epoch, which takes over the artifact file and removes it when it retires.
// The process starts when it is first needed.
func (s *Supervisor) New(artifact string) *Epoch { return &Epoch{supervisor: s, artifact: artifact} }

// Manifest starts the process if need be, and returns what it says of itself.
func (e *Epoch) Manifest() (link.Manifest, error) {
	p, err := e.acquire()
	if err != nil {
		return link.Manifest{}, err
	}
	defer p.release()
	return p.manifest, nil
}

// Warm starts the process in the background, so that the first call need not wait for it.
func (e *Epoch) Warm() {
	e.supervisor.running.Go(func() {
		if _, err := e.Manifest(); err != nil && !errors.Is(err, ErrRetired) && !errors.Is(err, errStopping) {
			e.supervisor.log.Error("the active build does not start", "error", err)
		}
	})
}

// Retire takes the epoch out of service. Its process ends once its calls have.
func (e *Epoch) Retire() {
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.retired = true; e.current != nil {
		e.current.retire()
	}
	if e.stopObtaining != nil {
		e.stopObtaining()
	}
	e.removeArtifact()
}

func (e *Epoch) removeArtifact() { _ = os.Remove(e.artifact) } // What is left is cleared at the next start.

// acquire returns a process that stays until it is released.
func (e *Epoch) acquire() (*process, error) {
	e.mu.Lock()
	defer e.mu.Unlock()
	switch {
	case e.retired:
		return nil, ErrRetired
	case e.unavailable != nil:
		return nil, e.unavailable
	case e.current != nil && e.current.acquire():
		return e.current, nil
	case e.failure != nil && time.Since(e.failedAt) < restartPause:
		return nil, e.failure
	}
	e.current, e.failure = e.supervisor.start(e.artifact, &e.Mask)
	e.failedAt = time.Now()
	return e.current, e.failure
}

// Start begins a call. Calls that start together reach the process together.
func (e *Epoch) Start(invocation Invocation) (*Call, error) {
	if invocation.Barred != nil {
		return nil, invocation.Barred
	}
	p, err := e.acquire()
	if err != nil {
		return nil, err
	}
	call, err := p.call(invocation)
	if errors.Is(err, link.ErrClosed) { // It died before it could have seen the call.
		if p, err = e.acquire(); err == nil {
			return p.call(invocation)
		}
	}
	return call, err
}

// RunAlone makes a call in a process of its own. After a crash, that tells the call which caused
// it from those that were merely there.
func (e *Epoch) RunAlone(invocation Invocation) (link.Message, error) {
	e.supervisor.isolated <- struct{}{}
	defer func() { <-e.supervisor.isolated }()
	p, err := e.supervisor.start(e.artifact, &e.Mask)
	if err != nil {
		return link.Message{}, err
	}
	p.retire()
	call, err := p.call(invocation)
	if err != nil {
		return link.Message{}, err
	}
	return call.Wait()
}

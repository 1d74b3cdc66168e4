package epoch

import (
	"fmt"
	"time"
)

// The bounds of a process's memory limit, in MiB.
const (
	DefaultMemory = 1024
	MinMemory     = 64
)

// idleWeighInterval is how much longer a process that has no call waits to be weighed.
const idleWeighInterval = 2 * time.Second

// MemoryError reports a call whose process was ended for its use of memory. It is an ErrCrashed.
type MemoryError struct {
	// Limit is in MiB.
	Limit int
}

func (e *MemoryError) Error() string {
	return fmt.Sprintf("the process went past its memory limit of %d MiB", e.Limit)
}

func (e *MemoryError) Unwrap() error { return ErrCrashed }

// collectorGoal is the variable that makes a process collect its garbage before that can cost its life.
func (s *Supervisor) collectorGoal() string { return fmt.Sprintf("GOMEMLIMIT=%dMiB", s.memory*4/5) }

// watchMemory ends the process if it goes past the limit, and returns when it has ended. The system's own
// limits will not do: they count address space, of which Go keeps much that it does not use.
func (p *process) watchMemory() {
	for {
		if p.isIdle() {
			select {
			case <-p.child.Exited:
			case <-p.woken:
			case <-time.After(idleWeighInterval):
			}
		}
		select {
		case <-p.child.Exited:
			return
		case <-time.After(weighInterval):
		}
		if resident(p.child.PID)>>20 >= int64(p.supervisor.memory) {
			p.tooLarge.Store(true)
			p.child.Kill()
		}
	}
}

func (p *process) isIdle() bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.users == 0
}

// wake tells watchMemory that a call begins.
func (p *process) wake() {
	select {
	case p.woken <- struct{}{}:
	default:
	}
}

// crash is the error of a call that the end of the process cut short.
func (p *process) crash() error {
	if p.tooLarge.Load() {
		return &MemoryError{Limit: p.supervisor.memory}
	}
	return ErrCrashed
}

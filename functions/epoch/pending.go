package epoch

import "context"

// Pending makes an epoch whose artifact is not there yet, so that its calls fail with the reason.
// obtain runs in the background. It may give newer reasons, and returns nil once it has written
// the file. Its ctx ends when the epoch retires or the host stops.
func (s *Supervisor) Pending(artifact string, reason error, obtain func(ctx context.Context, explain func(reason error)) error) *Epoch {
	ctx, cancel := context.WithCancel(s.life)
	e := &Epoch{supervisor: s, artifact: artifact, unavailable: reason, stopObtaining: cancel}
	explain := func(reason error) {
		e.mu.Lock()
		defer e.mu.Unlock()
		e.unavailable = reason
	}
	s.running.Go(func() {
		defer cancel()
		if err := obtain(ctx, explain); err != nil || ctx.Err() != nil {
			e.removeArtifact()
			return
		}
		explain(nil)
		e.Warm()
	})
	return e
}

// Unavailable says why the epoch has no artifact yet. It is nil once it has.
func (e *Epoch) Unavailable() error {
	e.mu.Lock()
	defer e.mu.Unlock()
	return e.unavailable
}

package epoch

import (
	"context"
	"errors"
	"sync"
	"time"

	"encoding/json/v2"

	"github.com/purlin/purlin/sdk/wire/link"
)

// deadlineGrace is how long a call may overrun before its process is replaced.
const deadlineGrace = time.Second

// ErrStopped is the outcome of a call whose Stop was closed.
var ErrStopped = errors.New("the call was stopped")

// Invocation is a request to run a function.
type Invocation struct {
	link.Invoke
	Input []byte
	// Gateway serves the operations that the function asks for. ctx ends at the call's deadline.
	Gateway func(ctx context.Context, call link.Call, body []byte) link.Message
	// Log takes the lines that it logs, one at a time.
	Log func(level, text string)
	// Stop, if it is closed, ends the call as its deadline would.
	Stop <-chan struct{}
	// Barred, if set, is why it cannot start.
	Barred error
}

// Call is a running invocation. Wait must be called, once.
type Call struct {
	Invocation
	process  *process
	id       uint64
	answer   <-chan link.Message
	deadline time.Time
	serving  sync.WaitGroup
}

// call takes over the caller's hold on the process.
func (p *process) call(invocation Invocation) (*Call, error) {
	c := &Call{Invocation: invocation, process: p, deadline: time.Now().Add(time.Duration(invocation.Timeout) * time.Millisecond)}
	var err error
	c.answer, err = p.peer.Request(link.Message{Head: c.Head(), Body: c.Input}, func(id uint64) {
		p.mu.Lock()
		defer p.mu.Unlock()
		c.id, p.calls[id] = id, c
	})
	if err != nil {
		p.release()
		return nil, err
	}
	return c, nil
}

// Wait returns the function's answer. By then no operation of the call is running, or can start.
func (c *Call) Wait() (link.Message, error) {
	p := c.process
	defer func() {
		p.settle(func() { p.users--; delete(p.calls, c.id) })
		c.serving.Wait()
	}()
	timer := time.NewTimer(time.Until(c.deadline))
	defer timer.Stop()
	cause := ErrTimedOut
	select {
	case answer, ok := <-c.answer:
		return p.answered(answer, ok)
	case <-c.Stop:
		cause = ErrStopped
		_, _ = p.peer.Request(link.Message{Head: link.StopHead(c.id)}, nil) // If the process is gone, so is the call.
	case <-timer.C:
	}
	select {
	case answer, ok := <-c.answer:
		if cause == ErrTimedOut { //nolint:errorlint // It was just set.
			return p.answered(answer, ok) // It came in time, while the caller waited for another call.
		}
		return link.Message{}, cause
	default:
	}
	p.supervisor.running.Go(func() {
		select {
		case <-c.answer:
		case <-time.After(deadlineGrace):
			p.supervisor.log.Error("a function ignores its deadline, so its process is replaced", "function", p.manifest.Functions[c.Function].Key)
			p.retire()
		}
	})
	return link.Message{}, cause
}

func (p *process) answered(answer link.Message, ok bool) (link.Message, error) {
	if !ok {
		return answer, p.crash()
	}
	return answer, nil
}

// serve passes an operation that a function asks for to the gateway of its invocation.
func (p *process) serve(id uint64, request link.Message) {
	var asked link.Call
	err := json.Unmarshal(request.Head, &asked)
	p.mu.Lock()
	c := p.calls[asked.Invocation]
	if err == nil && c != nil {
		c.serving.Add(1)
	}
	p.mu.Unlock()
	if err != nil || c == nil {
		p.peer.Answer(id, link.Failure(link.Outcome{Detail: "the function's call has ended, so its context can no longer be used"}))
		return
	}
	if asked.Method == link.WriteLog { // Here, so that the lines stay in order.
		c.Log(asked.Path, string(request.Body))
		c.serving.Done()
		p.peer.Answer(id, link.Message{})
		return
	}
	go func() {
		defer c.serving.Done()
		ctx, cancel := context.WithDeadline(context.Background(), c.deadline)
		defer cancel()
		p.peer.Answer(id, c.Gateway(ctx, asked, request.Body))
	}()
}

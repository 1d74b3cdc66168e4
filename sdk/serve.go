package sdk

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log"
	"net"
	"os"
	"runtime/debug"
	"sync"
	"sync/atomic"
	"time"

	"github.com/purlin/purlin/sdk/actor"
	"github.com/purlin/purlin/sdk/wire/functionwire"
	"github.com/purlin/purlin/sdk/wire/link"
)

// Serve runs the workspace's functions for the host that started this program. Call it once,
// from main. It does not return: the process ends when the host lets go of it.
func Serve(functions ...Function) {
	if os.Getenv(link.Marker) == "" {
		log.Fatal("This program is a Purlin workspace's logic, and only a host runs it. Use: purlin dev DIR")
	}
	socket := os.NewFile(link.Descriptor, "host")
	conn, err := net.FileConn(socket)
	if err = errors.Join(err, socket.Close()); err != nil {
		log.Fatal("cannot reach the host: ", err)
	}
	manifest := link.Manifest{Contract: link.Contract, Faults: map[int]string{}}
	for i, f := range functions {
		if f.bind != nil && f.fault == nil {
			f.fault = f.bind(&f.declared, functions)
		}
		if manifest.Functions = append(manifest.Functions, f.declared); f.fault != nil {
			manifest.Faults[i] = f.fault.Error()
		}
	}
	if err := json.NewEncoder(conn).Encode(manifest); err != nil {
		log.Fatal("cannot reach the host: ", err)
	}
	peer := link.NewPeer(conn, bufio.NewReaderSize(conn, link.ReadBuffer))
	link.ReserveHeap()
	work := make(chan func())
	var stoppable sync.Map // It holds the context.CancelFunc of each job, trigger and saga that runs, by invocation.
	peer.Run(func(id uint64, request link.Message) {
		if stopped, isStop := link.ReadStop(request.Head); isStop {
			found, _ := stoppable.Load(stopped)
			if stop, running := found.(context.CancelFunc); running {
				stop()
			}
			peer.Answer(id, link.Message{})
			return
		}
		i := &invocation{Invoke: link.ReadInvoke(request.Head), peer: peer, id: id}
		f := &functions[i.Function]
		call := func() { i.run(context.Background(), f, request.Body) }
		if kind := f.declared.Kind; kind == functionwire.Job || kind == functionwire.Trigger || kind == functionwire.Saga {
			ctx, stop := context.WithCancel(context.Background())
			stoppable.Store(id, stop)
			call = func() {
				defer stoppable.Delete(id)
				i.run(ctx, f, request.Body)
			}
		}
		select {
		case work <- call:
		default:
			go worker(call, work)
		}
	})
	os.Exit(0)
}

// maxIdleWorkers is how many goroutines wait for a next call. They keep their grown stacks,
// which is most of what a small call would cost.
const maxIdleWorkers = 128

var idleWorkers atomic.Int32

func worker(call func(), work <-chan func()) {
	for call(); idleWorkers.Add(1) <= maxIdleWorkers; call() {
		call = <-work
		idleWorkers.Add(-1)
	}
	idleWorkers.Add(-1)
}

// invocation is one call of a function.
type invocation struct {
	link.Invoke
	peer *link.Peer
	id   uint64
	// job is set for a job or a trigger.
	job link.Job

	mu     sync.Mutex
	counts map[string]int
}

func (i *invocation) run(ctx context.Context, f *Function, input []byte) {
	var answer *link.Message
	defer func() {
		if answer == nil { // A panic, or runtime.Goexit.
			answer = new(link.Failure(link.Outcome{Panicked: true, Detail: fmt.Sprintf("%v\n%s", recover(), debug.Stack())}))
		}
		i.peer.Answer(i.id, *answer)
	}()
	ctx = context.WithValue(ctx, scopeKey{}, scope{invocation: i})
	ctx, cancel := context.WithTimeout(ctx, time.Duration(i.Timeout)*time.Millisecond)
	defer cancel()
	result, err := f.run(ctx, input)
	if err == nil {
		answer = &link.Message{Body: result}
		return
	}
	if panicked, ok := errors.AsType[*actor.PanicError](err); ok {
		answer = new(link.Failure(link.Outcome{Panicked: true, Detail: fmt.Sprintf("%v\n%s", err, panicked.Stack)}))
		return
	}
	_, unfit := errors.AsType[badArguments](err)
	answer = new(link.Failure(link.Outcome{Refusal: refusalIn(err), TimedOut: ctx.Err() != nil, BadArguments: unfit, Detail: err.Error()}))
}

// call asks the host for an operation, on behalf of this invocation.
func (i *invocation) call(ctx context.Context, s scope, method, path string, body []byte) ([]byte, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	head, err := json.Marshal(link.Call{Invocation: i.id, Method: method, Path: path, Key: s.key, Step: s.step, AsSystem: s.asSystem})
	if err != nil {
		return nil, err
	}
	answers, err := i.peer.Request(link.Message{Head: head, Body: body}, nil)
	if err != nil {
		return nil, err
	}
	select {
	case <-ctx.Done():
		return nil, ctx.Err()
	case answer, ok := <-answers:
		if !ok {
			return nil, link.ErrClosed
		}
		if len(answer.Head) == 0 {
			return answer.Body, nil
		}
		var outcome link.Outcome
		if err := unmarshalExact(answer.Head, &outcome); err != nil {
			return nil, err
		}
		if outcome.Refusal == nil {
			return nil, errors.New(outcome.Detail)
		}
		return nil, outcome.Refusal
	}
}

// count returns how often it was called with this name before.
func (i *invocation) count(name string) int {
	i.mu.Lock()
	defer i.mu.Unlock()
	if i.counts == nil {
		i.counts = map[string]int{}
	}
	i.counts[name]++
	return i.counts[name] - 1
}

// Package transfer imports records from files and exports them. It has no tables: an import goes
// through the save pipeline in pieces, and the journal knows which of them are done.
package transfer

import (
	"sync"

	"github.com/purlin/purlin/entity"
	"github.com/purlin/purlin/entity/model"
	"github.com/purlin/purlin/entity/query"
	"github.com/purlin/purlin/entity/save"
	"github.com/purlin/purlin/internal/fault"
	"github.com/purlin/purlin/internal/op"
)

// MaxTransfers is how many imports and exports one user runs on a host at once. Each takes room on its disk.
const MaxTransfers = 8

// ErrTooMany reports one more.
var ErrTooMany = fault.TooFast("transfer.tooMany", "You have 8 imports and exports running. Wait for one to end.")

// Module is the host's imports and exports.
type Module struct {
	dispatcher *op.Dispatcher
	pipeline   *save.Pipeline
	reader     *query.Reader
	dir        string
	// reading bounds the connections that exports hold.
	reading chan struct{}

	mu      sync.Mutex
	running map[string]int
}

// New makes the module. Large files are spooled in dir.
func New(dispatcher *op.Dispatcher, records *entity.Module, dir string) *Module {
	return &Module{
		dispatcher: dispatcher, pipeline: records.Pipeline, reader: records.Reader(), dir: dir, running: map[string]int{},
		reading: make(chan struct{}, max(1, dispatcher.Runner.Pool.Config().MaxConns/4)),
	}
}

// Operations lists the module's operations.
func (m *Module) Operations() []*op.Operation {
	return []*op.Operation{m.importOperation(), m.exportOperation()}
}

// admit counts a transfer as the caller's until leave is called.
func (m *Module) admit(call *op.Call) (leave func(), _ error) {
	user := call.Caller.ID
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.running[user] == MaxTransfers {
		return nil, ErrTooMany
	}
	m.running[user]++
	return func() {
		m.mu.Lock()
		defer m.mu.Unlock()
		if m.running[user]--; m.running[user] == 0 {
			delete(m.running, user)
		}
	}, nil
}

// viewOf finds the definition that a call is about, as its caller knows it.
func viewOf(call *op.Call) (*model.View, error) {
	view, problem := model.ViewFor(call, call.Param("key"))
	if problem != nil {
		return nil, problem
	}
	return view, nil
}

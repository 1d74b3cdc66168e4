// Package entity owns definitions and records: their operations, and their share of the workspace
// files. Its sub-packages hold the field types, the checked model, reads and the save pipeline.
package entity

import (
	"slices"

	"github.com/purlin/purlin/entity/model"
	"github.com/purlin/purlin/entity/query"
	"github.com/purlin/purlin/entity/save"
	"github.com/purlin/purlin/internal/config"
	"github.com/purlin/purlin/internal/op"
	"github.com/purlin/purlin/internal/txn"
)

// Module is the host's definitions and records.
type Module struct {
	Pipeline *save.Pipeline
	reader   *query.Reader
}

// New makes the module, and registers its part of the configuration.
func New(runner *txn.Runner) *Module {
	config.Register(runner.Config, model.Part, loadCatalog)
	reader := query.NewReader(runner.Pool, runner.Config)
	return &Module{Pipeline: save.NewPipeline(runner, reader), reader: reader}
}

// Operations lists the module's operations.
func (m *Module) Operations() []*op.Operation {
	return slices.Concat(definitionOperations(), m.readOperations(), m.writeOperations(), []*op.Operation{m.compositeOperation()})
}

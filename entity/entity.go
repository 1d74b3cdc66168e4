// Package entity owns definitions and records: their operations, and their share of the workspace
// files. Its sub-packages hold the field types, the checked model, reads, the save pipeline and
// changes of the tables.
package entity

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/purlin/purlin/entity/model"
	"github.com/purlin/purlin/entity/query"
	"github.com/purlin/purlin/entity/save"
	"github.com/purlin/purlin/entity/schema"
	"github.com/purlin/purlin/internal/assignment"
	"github.com/purlin/purlin/internal/config"
	"github.com/purlin/purlin/internal/op"
	"github.com/purlin/purlin/internal/resource"
	"github.com/purlin/purlin/internal/txn"
)

// Dependent is a module that relies on definitions, and may refuse a change to them.
type Dependent interface {
	CheckCatalog(draft *config.Snapshot) error
}

// Module is the host's definitions and records.
type Module struct {
	Pipeline   *save.Pipeline
	Dependents []Dependent
	// Resources has the module as its first owner.
	Resources *resource.Registry
	shelves   []Shelf
	runner    *txn.Runner
	reader    *query.Reader
	clock     func() time.Time
}

// New makes the module, and registers its part of the configuration, which needs the settings.
func New(runner *txn.Runner, clock func() time.Time) *Module {
	config.Register(runner.Config, model.Part, schema.Load)
	reader := query.NewReader(runner.Pool, runner.Config)
	m := &Module{Pipeline: save.NewPipeline(runner, reader), runner: runner, reader: reader, clock: clock}
	m.Resources = &resource.Registry{Owners: []resource.Owner{owner{m, model.Records}}}
	m.shelves = []Shelf{definitionShelf}
	m.Pipeline.Follow(m.dropAttached)
	return m
}

// Reader returns what reads the records.
func (m *Module) Reader() *query.Reader { return m.reader }

// Operations lists the module's operations.
func (m *Module) Operations() []*op.Operation {
	return slices.Concat(m.definitionOperations(), m.removedOperations(), formOperations(), m.readOperations(), m.writeOperations(), m.bulkOperations(), m.responsibilityOperations(),
		[]*op.Operation{m.compositeOperation(), m.mergeOperation(), m.moveOperation()})
}

// Sweep destroys the values of fields and definitions that can no longer be restored, and
// closes the assignments that have run out.
func (m *Module) Sweep(ctx context.Context) error {
	return errors.Join(assignment.Sweep(ctx, m.runner.Pool, m.clock()), schema.Sweep(ctx, m.runner, m.Resources, m.clock()))
}

// AccessDigest changes whenever the access to a definition does.
func AccessDigest(snapshot *config.Snapshot, definitionID string) string {
	if d := model.Part.In(snapshot).ByID(definitionID); d != nil {
		return d.AccessDigest()
	}
	return ""
}

// UserOfRole names a definition that relies on a role, or gives "".
func UserOfRole(snapshot *config.Snapshot, role string) string {
	for _, d := range model.Part.In(snapshot).All() {
		if d.NamesRole(role) {
			return "the " + d.Title()
		}
	}
	return ""
}

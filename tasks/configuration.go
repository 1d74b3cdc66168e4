package tasks

import (
	"context"
	"slices"

	"github.com/purlin/purlin/entity/model"
	"github.com/purlin/purlin/internal/config"
	"github.com/purlin/purlin/internal/fault"
	"github.com/purlin/purlin/internal/op"
	"github.com/purlin/purlin/internal/section"
	"github.com/purlin/purlin/internal/txn"
	"github.com/purlin/purlin/sdk/wire/taskwire"
)

// MaxWorkers is how many workers a workspace has at most.
const MaxWorkers = 10_000

var (
	profilesPart    = config.NewPart[map[string]taskwire.Profile]("worker profiles")
	workersPart     = config.NewPart[map[string]taskwire.Worker]("workers")
	definitionsPart = config.NewPart[map[string]taskwire.Definition]("task definitions")
	queuesPart      = config.NewPart[map[string]taskwire.Queue]("task queues")
)

// lists are the kinds of configuration. Workers are users, and so stay with each installation. The
// others are sections of the workspace files, in this order, and the module itself comes after them.
type lists struct {
	Profiles    *section.List[taskwire.Profile]
	Definitions *section.List[taskwire.Definition]
	Queues      *section.List[taskwire.Queue]
	workers     *section.List[taskwire.Worker]
}

func (m *Module) registerLists() {
	m.Profiles = m.register((*checker).profile, section.List[taskwire.Profile]{
		Kind: "workerProfile", Plural: "worker-profiles", Part: profilesPart, Key: func(p *taskwire.Profile) *string { return &p.Key },
	})
	m.workers = m.register((*checker).worker, section.List[taskwire.Worker]{
		Kind: "worker", Plural: "workers", Part: workersPart, Key: func(w *taskwire.Worker) *string { return &w.ID }, Max: MaxWorkers,
	})
	m.Definitions = m.register((*checker).definition, section.List[taskwire.Definition]{
		Kind: "taskDefinition", Plural: "task-definitions", Part: definitionsPart, Key: func(d *taskwire.Definition) *string { return &d.Key },
		ToIDs: translating(func(catalog *model.Catalog, family *model.Family, name string) string {
			if d := find(catalog, family, name); d != nil {
				return d.ID
			}
			return name
		}),
		ToKeys: translating(func(catalog *model.Catalog, family *model.Family, id string) string {
			if d := catalog.ByID(id); d != nil {
				return family.NameOf(d.Key)
			}
			return id
		}),
	})
	m.Queues = m.register((*checker).queue, section.List[taskwire.Queue]{
		Kind: "taskQueue", Plural: "task-queues", Part: queuesPart, Key: func(q *taskwire.Queue) *string { return &q.Key },
	})
}

func (m *Module) register[T any](check func(*checker, *T), list section.List[T]) *section.List[T] {
	list.Managers, list.Posted, list.Errors = op.Configurators, true, []*fault.Code{ErrBadConfiguration, ErrInUse}
	list.Check = func(_ *op.Call, draft *config.Snapshot, item *T) *fault.Error {
		c := &checker{draft: draft}
		check(c, item)
		return c.problems.Fault()
	}
	list.Verify = func(ctx context.Context, call *op.Call, tx *txn.Tx, draft *config.Snapshot) error {
		if err := checkReferences(draft); err != nil {
			return err
		}
		for _, note := range unknownWorkers(call.Config, draft) {
			call.Warn(WarnNoWorker.Msgf("%s", note))
		}
		if err := m.warnOfDispatchers(ctx, call, tx.DB(), draft); err != nil {
			return err
		}
		return m.adapt(ctx, call, tx, draft)
	}
	list.Register(m.dispatcher.Runner.Config)
	return &list
}

// translating renames the forms and definitions that a task definition uses.
func translating(rename func(*model.Catalog, *model.Family, string) string) func(*config.Snapshot, taskwire.Definition) taskwire.Definition {
	return func(snapshot *config.Snapshot, d taskwire.Definition) taskwire.Definition {
		catalog := model.Part.In(snapshot)
		d.Input, d.Working, d.Contexts = rename(catalog, forms, d.Input), rename(catalog, forms, d.Working), slices.Clone(d.Contexts)
		for i, name := range d.Contexts {
			d.Contexts[i] = rename(catalog, model.Records, name)
		}
		return d
	}
}

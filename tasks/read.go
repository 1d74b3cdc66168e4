package tasks

import (
	"context"
	"net/http"

	"github.com/jackc/pgx/v5"

	"github.com/purlin/purlin/entity/model"
	"github.com/purlin/purlin/internal/op"
	"github.com/purlin/purlin/internal/pg"
	"github.com/purlin/purlin/internal/resource"
	"github.com/purlin/purlin/sdk/wire"
	"github.com/purlin/purlin/sdk/wire/taskwire"
)

func (m *Module) readOperations() []*op.Operation {
	return []*op.Operation{
		op.Read(writing("query", http.MethodPost, "tasks/query", "Get a page of the tasks that you may view, or could take", ErrBadQuery, ErrNoQueue, op.ErrBadLimit, op.ErrBadCursor), m.query),
		m.about(reading("get", taskPath, "Get a task"), func(ctx context.Context, who *actor, t *task, _ wire.None) (taskwire.Task, error) {
			shown, err := m.show(ctx, who, t)
			return shown[0], err
		}),
		m.about(reading("options", taskPath+"/options", "Say what you may do with a task now, and why not"), m.options),
		m.about(reading("instructions", taskPath+"/instructions", "Get the instructions that a task's definition has now"),
			func(_ context.Context, who *actor, t *task, _ wire.None) (taskwire.Instructions, error) {
				return who.definitions[t.Definition].instructions(), nil
			}),
		m.about(reading("form", taskPath+"/parts/{part}/form", "Get the form of a task's Input or Working data", ErrBadPart, ErrUnused),
			func(_ context.Context, who *actor, t *task, _ wire.None) (*taskwire.Form, error) {
				form, err := who.formInPath(t)
				return formFor(who.Call, form), err
			}),
		m.about(reading("candidates", taskPath+"/context-candidates", "Search the records that a task could be about instead", ErrContext),
			func(ctx context.Context, who *actor, t *task, req taskwire.CandidatesRequest) (candidates, error) {
				if problem := who.require(t, taskwire.ChangeContext); problem != nil {
					return nil, problem
				}
				return m.candidates(ctx, who.Call, who.definitions[t.Definition], req)
			}),
	}
}

// about declares a read about the task in the path, which the caller must see.
func (m *Module) about[Req, Resp any](spec op.Spec, read func(context.Context, *actor, *task, Req) (Resp, error)) *op.Operation {
	spec.Errors = append(spec.Errors, ErrNoTask)
	return op.Read(spec, func(ctx context.Context, call *op.Call, req Req) (none Resp, _ error) {
		who := actorOf(call)
		t, err := who.visible(ctx, m.pool, idInPath(call))
		if err != nil {
			return none, err
		}
		return read(ctx, who, t, req)
	})
}

// show masks every context if it fails.
func (m *Module) show(ctx context.Context, who *actor, tasks ...*task) ([]taskwire.Task, error) {
	refs, shown := make([]resource.Ref, len(tasks)), make([]taskwire.Task, len(tasks))
	for i, t := range tasks {
		refs[i] = t.context()
	}
	known, err := m.labels(ctx, who.Call, refs...)
	for i, t := range tasks {
		shown[i] = who.definitions[t.Definition].show(t)
		shown[i].Context = known.of(refs[i])
	}
	return shown, err
}

// answer cannot fail, since its command has committed.
func (m *Module) answer(ctx context.Context, c *command) *taskwire.Task {
	t := c.result.Task
	shown := c.definitions[t.Definition].show(t)
	if h := c.context; h != nil && h.visible {
		shown.Context = new(labelOf(h.view, h.row))
	} else if t.Context != "" {
		known, err := m.labels(ctx, c.Call, t.context())
		if shown.Context = known.of(t.context()); err != nil {
			c.Warn(WarnNoLabels.New())
		}
	}
	if c.result.PartVersion > 0 {
		shown.PartRowVersion = pg.Version(c.result.PartVersion)
	}
	return &shown
}

// options asks each rule as its command would, but that it locks nothing.
func (m *Module) options(ctx context.Context, who *actor, t *task, _ wire.None) (taskwire.Options, error) {
	d, known := who.definitions[t.Definition], newFacts()
	options := taskwire.Options{RowVersion: pg.Version(t.Version), Policy: d.policy(who.Call), CanComment: who.may(taskwire.Comment, t), CanAttach: who.may(taskwire.Attach, t)}
	if p := d.Postponement; p != nil {
		options.Postponement = &taskwire.Postponement{Seconds: p.Seconds, Attempts: max(0, p.Attempts-t.Postponements)}
	}
	var batch pgx.Batch
	for part, version := range []*string{&options.InputRowVersion, &options.WorkingRowVersion} {
		if form := who.formOf(t, part); form != nil {
			*version = unsaved
			queuePart(&batch, form, t, func(row model.Row) { *version = pg.Version(row.Version()) })
		}
	}
	who.offer(t, known)
	known.fetch(&batch, who.setup)
	err := m.pool.SendBatch(ctx, &batch).Close()
	options.Commands = who.offer(t, known)
	return options, err
}

func (a *actor) offer(t *task, known *facts) (options []taskwire.Option) {
	for _, r := range rules {
		d := a.decide(r.action, t, known)
		problem := r.authorise(d)
		if problem == nil {
			problem = r.admit(d)
		}
		option := taskwire.Option{Action: r.action, Enabled: problem == nil}
		if problem != nil {
			option.Code, option.Message = problem.Problems[0].Code, problem.Problems[0].Message
		} else {
			option.Choices = d.definition.choices(r.action)
			option.ReasonRequired = d.needsReason() || len(option.Choices) > 0
		}
		options = append(options, option)
	}
	return options
}

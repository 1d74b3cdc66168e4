package tasks

import (
	"context"
	"net/http"
	"slices"
	"strings"

	"github.com/jackc/pgx/v5"

	"github.com/purlin/purlin/entity/model"
	"github.com/purlin/purlin/entity/query"
	"github.com/purlin/purlin/internal/fault"
	"github.com/purlin/purlin/internal/op"
	"github.com/purlin/purlin/sdk/wire"
	"github.com/purlin/purlin/sdk/wire/entitywire"
	"github.com/purlin/purlin/sdk/wire/taskwire"
)

type assignees = wire.Page[taskwire.Label]

// pickerOperations lists the reads with which a screen offers a choice, and names what was chosen.
func (m *Module) pickerOperations() []*op.Operation {
	picking := func(name, owner, summary string, errors ...*fault.Code) op.Spec {
		return writing(name, http.MethodPost, owner+"/parts/{part}/fields/{field}/candidates", summary,
			append(errors, ErrBadPart, ErrUnused, query.ErrBadPicker, query.ErrBadFilter, query.ErrBadSearch, query.ErrBadSort, op.ErrBadLimit, op.ErrBadCursor)...)
	}
	return []*op.Operation{
		m.about(picking("partCandidates", taskPath, "Get a page of the records that a reference of a task's Part may be set to"), m.partCandidates),
		op.Read(picking("createPartCandidates", "task-definitions/{key}", "Get a page of the records that a reference of a new task's Part may be set to", ErrNoDefinition),
			m.createPartCandidates),
		m.about(reading("assignees", taskPath+"/assignees", "Search the workers, or the queues, that a command could give a task to", ErrBadQuery, op.ErrBadLimit), findAssignees),
		op.Read(writing("workerNames", http.MethodPost, "workers/names", "Get the names of the workers whose ids you have", ErrBadQuery), workerNames),
	}
}

func (m *Module) partCandidates(ctx context.Context, who *actor, t *task, req entitywire.CandidatesRequest) (candidates, error) {
	form, err := who.formInPath(t)
	if err != nil {
		return nil, err
	}
	var stored model.Row
	var batch pgx.Batch
	queuePart(&batch, form, t, func(found model.Row) { stored = found })
	if err := m.pool.SendBatch(ctx, &batch).Close(); err != nil {
		return nil, err
	}
	return m.records.Reader().CandidatesFor(ctx, who.Call, viewOf(who.Call, form), who.Param("field"), stored, &req)
}

func (m *Module) createPartCandidates(ctx context.Context, call *op.Call, req entitywire.CandidatesRequest) (candidates, error) {
	_, d, err := creatable(call)
	if err != nil {
		return nil, err
	}
	part, err := partInPath(call)
	if err != nil {
		return nil, err
	} else if d.forms[part] == nil {
		return nil, d.unused(string(parts[part]), true)
	}
	return m.records.Reader().CandidatesFor(ctx, call, viewOf(call, d.forms[part]), call.Param("field"), nil, &req)
}

var givingActions = []taskwire.Action{taskwire.HandOff, taskwire.AssignExecutor, taskwire.AssignResponsible, taskwire.AssignOwner, taskwire.Transfer}

// findAssignees leaves the workers' limits to the command, which a dispatcher may override.
func findAssignees(_ context.Context, who *actor, t *task, req taskwire.AssigneesRequest) (page assignees, _ error) {
	limit, err := op.Limit(req.Limit)
	if err != nil {
		return page, err
	} else if !slices.Contains(givingActions, req.Action) {
		return page, ErrBadQuery.Msgf("Action must be one of %v.", givingActions).At("Action")
	}
	d := who.decide(req.Action, t, newFacts())
	if problem := ruleOf(req.Action).authorise(d); problem != nil {
		return page, problem
	}
	search := strings.ToLower(req.Search)
	for _, found := range d.assignees() {
		if len(page.Items) < limit && strings.Contains(strings.ToLower(found.Key+"\n"+found.DisplayName), search) {
			page.Items = append(page.Items, found)
		}
	}
	return page, nil
}

func (d *decision) assignees() (found []taskwire.Label) {
	if d.action == taskwire.Transfer {
		for _, q := range sortedValues(d.queues) {
			if q.Key != d.old.Queue && q.State == taskwire.Active && slices.Contains(q.Definitions, d.definition.Key) {
				found = append(found, taskwire.Label{Key: q.Key, DisplayName: q.DisplayName})
			}
		}
		return found
	}
	for _, w := range sortedValues(d.workers) {
		admitted := d.canPerform(w) && w.ID != d.old.Performer
		if d.action == taskwire.AssignOwner {
			admitted = true
		} else if d.action == taskwire.AssignResponsible && d.old.Queue != "" {
			admitted = d.definition.admits(w)
		}
		if admitted && !w.Inactive {
			found = append(found, taskwire.Label{Key: w.ID, DisplayName: w.label()})
		}
	}
	return found
}

func workerNames(_ context.Context, call *op.Call, req taskwire.WorkerNamesRequest) (page wire.Page[taskwire.WorkerName], _ error) {
	if len(req.IDs) > op.MaxLimit {
		return page, ErrBadQuery.Msgf("Ask for %d names at most.", op.MaxLimit).At("Ids")
	}
	workers := actorOf(call).workers
	for _, id := range req.IDs {
		if w := workers[id]; w != nil {
			page.Items = append(page.Items, taskwire.WorkerName{ID: id, Name: w.label()})
		}
	}
	return page, nil
}

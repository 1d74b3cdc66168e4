package tasks

import (
	"context"
	"slices"

	"github.com/purlin/purlin/entity/model"
	"github.com/purlin/purlin/internal/fault"
	"github.com/purlin/purlin/internal/op"
	"github.com/purlin/purlin/sdk/wire"
	"github.com/purlin/purlin/sdk/wire/entitywire"
	"github.com/purlin/purlin/sdk/wire/taskwire"
)

type candidates = op.Encoded[wire.Page[entitywire.Record]]

// draftOperations lists the reads that come before a create.
func (m *Module) draftOperations() []*op.Operation {
	const one = "task-definitions/{key}"
	return []*op.Operation{
		op.Read(reading("outlines", "task-definitions", "List the definitions of which you can create tasks"),
			func(_ context.Context, call *op.Call, _ wire.None) (page wire.Page[taskwire.Outline], _ error) {
				who := actorOf(call)
				for _, d := range sortedValues(who.definitions) {
					if !d.Inactive && who.mayCreate(d) {
						page.Items = append(page.Items, who.outline(d))
					}
				}
				return page, nil
			}),
		op.Read(reading("createForm", one+"/form", "Get what it takes to ask someone for a new task", ErrNoDefinition), createForm),
		op.Read(reading("createCandidates", one+"/context-candidates", "Search the records that a new task could be about", ErrNoDefinition, ErrContext),
			func(ctx context.Context, call *op.Call, req taskwire.CandidatesRequest) (candidates, error) {
				_, d, err := creatable(call)
				if err != nil {
					return nil, err
				}
				return m.candidates(ctx, call, d, req)
			}),
	}
}

// mayCreateIn asks as if they were each of the task's people that they could name themselves as.
func (a *actor) mayCreateIn(d *definition, queue string) bool {
	people := taskwire.FormRequest{Queue: queue}
	if a.worker != nil && d.admits(a.worker) && d.responsibleNeed() != taskwire.Unused {
		people.ResponsibleWorkerID = a.worker.ID
	}
	return a.may(taskwire.Create, a.draft(d, people))
}

func (a *actor) mayCreate(d *definition) bool {
	return a.mayCreateIn(d, "") || len(a.outline(d).Queues) > 0
}

func (a *actor) outline(d *definition) taskwire.Outline {
	outline := taskwire.Outline{Key: d.Key, DisplayName: d.DisplayName, Mode: d.Mode}
	for _, q := range sortedValues(a.queues) {
		if q.State == taskwire.Active && slices.Contains(q.Definitions, d.Key) && a.mayCreateIn(d, q.Key) {
			outline.Queues = append(outline.Queues, q.Key)
		}
	}
	return outline
}

// creatable finds the definition in the call's path, for someone who creates its tasks or configures it.
func creatable(call *op.Call) (*actor, *definition, error) {
	who := actorOf(call)
	d, problem := who.definitionNamed(call.Param("key"))
	if problem != nil {
		return nil, nil, problem
	} else if !who.mayCreate(d) && !op.Configurators.Allows(call.Caller) {
		return nil, nil, op.ErrForbidden.Msgf("No grant of %s allows you Create.", d.Key)
	}
	return who, d, nil
}

func (d *definition) policy(call *op.Call) taskwire.Policy {
	policy := taskwire.Policy{Subject: d.Subject, DueAt: d.DueAt, Context: d.contextNeed()}
	for _, admitted := range d.contexts {
		if admitted.Grants(call, entitywire.View) {
			policy.Contexts = append(policy.Contexts, viewOf(call, admitted).Key)
		}
	}
	return policy
}

func (d *definition) instructions() taskwire.Instructions {
	return taskwire.Instructions{Text: d.Instructions, Owner: instructionsOf(d.Key)}
}

func createForm(_ context.Context, call *op.Call, people taskwire.FormRequest) (form taskwire.CreateForm, _ error) {
	who, d, err := creatable(call)
	if err != nil {
		return form, err
	}
	form = taskwire.CreateForm{
		Outline: who.outline(d), Policy: d.policy(call), Responsible: d.responsibleNeed(), Instructions: d.instructions(),
		Input: formFor(call, d.forms[input]), Working: formFor(call, d.forms[working]),
	}
	asked := who.decide(taskwire.EditWorkingData, who.draft(d, people), newFacts())
	form.MayFillWorking = partRules[working].authorise(asked) == nil && partRules[working].admit(asked) == nil
	for _, w := range sortedValues(who.workers) {
		if d.admits(w) && form.Responsible != taskwire.Unused {
			form.Workers = append(form.Workers, taskwire.Label{Key: w.ID, DisplayName: w.label()})
		}
	}
	return form, nil
}

func (m *Module) candidates(ctx context.Context, call *op.Call, d *definition, req taskwire.CandidatesRequest) (candidates, error) {
	view, absent := model.ViewFor(call, req.Entity)
	if absent != nil || !slices.Contains(d.contexts, view.Definition) || d.contextNeed() == taskwire.Unused {
		return nil, ErrContext.Msgf("A task of %s cannot be about a record of %s.", d.Key, fault.Quote(req.Entity)).At("Entity")
	}
	return m.records.Page(ctx, call, view, &entitywire.QueryRequest{Search: req.Search, Select: []string{"DisplayName"}, Count: true, PageRequest: req.PageRequest}, nil)
}

package functions

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"time"

	"github.com/google/uuid"

	"github.com/purlin/purlin/entity/field"
	"github.com/purlin/purlin/entity/model"
	"github.com/purlin/purlin/entity/save"
	"github.com/purlin/purlin/internal/fault"
	"github.com/purlin/purlin/internal/guard"
	"github.com/purlin/purlin/internal/op"
	"github.com/purlin/purlin/sdk/wire/entitywire"
	"github.com/purlin/purlin/sdk/wire/functionwire"
	"github.com/purlin/purlin/sdk/wire/link"

	"encoding/json/jsontext"
	"encoding/json/v2"
)

// launch is one call of an action. Whatever it reads, it reads as a step of that call: so a retry is
// given the same records and verdicts, although the first attempt may have changed both.
type launch struct {
	*Module
	a     *active
	f     *function
	call  *op.Call
	req   functionwire.ActionRequest
	input filled
}

func (m *Module) prepareLaunch(call *op.Call, req functionwire.ActionRequest) (op.Work[functionwire.ActionResult], error) {
	a, f, err := published(call, functionwire.Action)
	if err != nil {
		return nil, err
	}
	if problem := checkTarget(f, req); problem != nil {
		return nil, problem
	}
	input, err := f.fill(req.Input)
	if err != nil {
		return nil, fault.From(err).Under("Input")
	}
	return (&launch{m, a, f, call, req, input}).work, nil
}

var targetNeeded = map[functionwire.Scope]string{
	functionwire.Global:       "is global, and takes only Input",
	functionwire.OnRecord:     "is for one record. Give its Id, and perhaps its RowVersion",
	functionwire.OnSelection:  "is for a selection. Give the Ids of 1 to 1,000 different records",
	functionwire.OnCollection: "is for a collection. Give a Query, which is {} for every record",
}

func checkTarget(f *function, req functionwire.ActionRequest) *fault.Error {
	distinct := map[uuid.UUID]bool{}
	for _, id := range req.IDs {
		distinct[id] = true
	}
	switch {
	case (req.ID != uuid.Nil) != (f.Scope == functionwire.OnRecord), req.RowVersion != "" && req.ID == uuid.Nil,
		(len(req.IDs) > 0) != (f.Scope == functionwire.OnSelection), len(req.IDs) > min(MaxSelection, len(distinct)),
		(req.Query != nil) != (f.Scope == functionwire.OnCollection):
		return ErrBadTarget.Msgf("The action %s %s.", f.Key, targetNeeded[f.Scope])
	case req.Query != nil && !f.AlsoArchived && cmp.Or(req.Query.Archived, entitywire.ExcludeArchived) != entitywire.ExcludeArchived:
		return ErrBadTarget.Msgf("The action %s takes no archived records.", f.Key).At("Query.Archived")
	}
	return nil
}

func (l *launch) work(ctx context.Context) (result functionwire.ActionResult, err error) {
	body := link.Action{Input: l.input.values}
	var matching *collection
	switch l.f.Scope {
	case functionwire.OnRecord:
		body.Records, err = l.admit(ctx, []uuid.UUID{l.req.ID}, func(int) string { return "" })
	case functionwire.OnSelection:
		body.Records, err = l.admit(ctx, l.req.IDs, func(i int) string { return fmt.Sprintf("Ids[%d]", i) })
	case functionwire.OnCollection:
		matching, err = l.newCollection(ctx)
	case functionwire.Global:
	}
	if err == nil {
		err = l.checkReferences(ctx)
	}
	if err != nil {
		return result, err
	}
	input, err := json.Marshal(body)
	if err != nil {
		return result, err
	}
	e := l.newExecution(l.a, l.f, l.call)
	e.collection = matching
	output, err := e.runAndRecord(input)
	if err != nil {
		return result, err
	} else if err := json.Unmarshal(output, &result); err != nil {
		return result, err
	}
	result.Skipped = matching.skippedCount()
	result.Message, result.Open = fmt.Sprintf("%.*s", MaxDetailLength, l.a.epoch.Mask.Apply(result.Message)), l.shown(ctx, result.Open)
	return result, nil
}

// read posts to a route below a definition's records, as the caller. names reads the path and the request.
func (l *launch) read(ctx context.Context, names *op.Names, entity, route string, request, result any) error {
	body, err := json.Marshal(request, json.Deterministic(true))
	if err != nil {
		return err
	}
	data, failure := l.dispatcher.Do(ctx, op.Request{
		Method: http.MethodPost, Path: "entity/" + url.PathEscape(entity) + "/instances/" + route, Body: body, Credential: l.call.Credential,
		Parent: l.call, Function: l.f.Key, Names: names, AnswerNames: l.a.names,
	})
	if failure != nil {
		return failure.Clone()
	}
	return json.Unmarshal(data, result)
}

// recordHead is what the host needs of a record that it passes on.
type recordHead struct {
	ID         uuid.UUID `json:"Id"`
	RowVersion string
	ArchivedAt *time.Time
	whole      []byte
}

func headOf(record []byte) (head recordHead) {
	_ = json.Unmarshal(record, &head) // The host wrote it.
	head.whole = record
	return head
}

// visible returns those of some records that the caller may see. entity is a key of the build.
func (l *launch) visible(ctx context.Context, entity string, ids []uuid.UUID) (map[uuid.UUID]recordHead, error) {
	found := map[uuid.UUID]recordHead{}
	for some := range slices.Chunk(ids, MaxSelection) {
		listed, _ := json.Marshal(some) // They are ids.
		request := entitywire.QueryRequest{Filter: "record.Id in params.ids", Params: entitywire.Values{"ids": listed}, Archived: entitywire.IncludeArchived}
		for request.Limit = len(some); ; {
			var page recordsPage
			if err := l.read(ctx, l.a.names, entity, "query", request, &page); errors.Is(err, op.ErrForbidden) {
				return found, nil
			} else if err != nil {
				return nil, err
			}
			for _, record := range page.Items {
				head := headOf(record)
				found[head.ID] = head
			}
			if request.Cursor = page.NextCursor; request.Cursor == "" {
				break
			}
		}
	}
	return found, nil
}

// denied asks the invariants about the action on some records.
func (l *launch) denied(ctx context.Context, ids []uuid.UUID) (map[uuid.UUID]*fault.Error, error) {
	denials, operation := map[uuid.UUID]*fault.Error{}, functionOperation(l.f.Key)
	if len(ids) == 0 || !l.Needs(l.call.Config, guard.Target{Category: entitywire.RecordCategory, ID: l.f.definition}, operation).Guarded {
		return denials, nil
	}
	var result functionwire.GuardResult
	err := l.read(ctx, l.a.names, l.f.Entity, "guard", functionwire.GuardRequest{Operation: operation, IDs: ids}, &result)
	for _, d := range result.Denied {
		denials[d.ID] = &fault.Error{Status: d.Status, Problems: d.Errors}
	}
	return denials, err
}

// admit returns the chosen records, if the action may be launched on every one of them.
func (l *launch) admit(ctx context.Context, ids []uuid.UUID, pathOf func(i int) string) (records []jsontext.Value, _ error) {
	found, err := l.visible(ctx, l.f.Entity, ids)
	if err != nil {
		return nil, err
	}
	var problems fault.List
	for i, id := range ids {
		record, exists := found[id]
		switch records = append(records, record.whole); {
		case !exists:
			problems.Add(model.ErrNoRecord.New().At(pathOf(i)))
		case l.req.RowVersion != "" && l.req.RowVersion != record.RowVersion:
			problems.Add(op.CheckRowVersion(l.req.RowVersion, record.RowVersion))
		case record.ArchivedAt != nil && !l.f.AlsoArchived:
			problems.Add(save.ErrArchived.Msgf("The action %s takes no archived records.", l.f.Key).At(pathOf(i)))
		}
	}
	if problems.Err() != nil {
		return nil, problems.Err()
	}
	denials, err := l.denied(ctx, ids)
	for i, id := range ids {
		if denial := denials[id]; denial != nil {
			problems.Add(denial.At(pathOf(i)))
		}
	}
	return records, cmp.Or(err, problems.Err())
}

// checkReferences refuses an input that names a record which is absent, or hidden from the caller.
func (l *launch) checkReferences(ctx context.Context) error {
	byEntity := map[string][]uuid.UUID{}
	for _, r := range l.input.references {
		byEntity[r.entity] = append(byEntity[r.entity], r.id)
	}
	found := map[string]map[uuid.UUID]recordHead{}
	for entity, ids := range byEntity {
		var err error
		if found[entity], err = l.visible(ctx, entity, ids); err != nil {
			return err
		}
	}
	var problems fault.List
	for _, r := range l.input.references {
		if _, exists := found[r.entity][r.id]; !exists {
			problems.Add(field.ErrReference.Msgf("%s names no record that you may see.", r.path).At("Input." + r.path))
		}
	}
	return problems.Err()
}

// shown returns a link by the caller's key, or nil if they could not follow it. It cannot fail, since the action is done.
func (l *launch) shown(ctx context.Context, open *functionwire.RecordLink) *functionwire.RecordLink {
	if open == nil {
		return nil
	} else if found, _ := l.visible(ctx, open.Entity, []uuid.UUID{open.ID}); len(found) == 0 {
		return nil
	}
	return &functionwire.RecordLink{Entity: l.a.keyFor(l.call, open.Entity), ID: open.ID}
}

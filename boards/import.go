package boards

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"fmt"
	"net/http"
	"slices"
	"time"

	"github.com/google/uuid"

	"github.com/purlin/purlin/entity"
	"github.com/purlin/purlin/entity/model"
	"github.com/purlin/purlin/entity/save"
	"github.com/purlin/purlin/internal/fault"
	"github.com/purlin/purlin/internal/op"
	"github.com/purlin/purlin/internal/pg"
	"github.com/purlin/purlin/internal/strictjson"
	"github.com/purlin/purlin/sdk/wire/boardwire"
	"github.com/purlin/purlin/sdk/wire/entitywire"
)

// The limits of an import.
const (
	MaxImported        = 500
	MaxSourceKeyLength = 256
)

// The errors of an import.
var (
	ErrBadImport = fault.Malformed("boards.import.invalid", "An import has 1 to 500 items, each with a SourceKey of its own of up to 256 characters.")
	ErrNoSource  = fault.NotFound("boards.import.notFound", "No item of the board was imported under this key, or with this id.")
	ErrNotClosed = fault.Conflict("boards.import.notClosed", "Only a closed item that is not removed is repaired in this way. Change an open one as usual.")
)

const importPath = boardPath + "/import"

func importSpec(name, method, path, summary string, errors ...*fault.Code) op.Spec {
	return op.Spec{
		Name: "boardImports." + name, Method: method, Path: importPath + path, Summary: summary, Access: op.Administrators, MaxBody: entity.MaxBulkBody,
		Errors: append([]*fault.Code{model.ErrNoDefinition, ErrBadImport}, errors...),
	}
}

func (m *Module) importOperations() []*op.Operation {
	return []*op.Operation{
		op.Batched(importSpec("items", http.MethodPost, "", "Import up to 500 items with their history, each on its own"), m.importItems),
		op.Read(importSpec("get", http.MethodGet, "", "Get the item that was imported under a source key", ErrNoSource), m.imported),
		op.Read(importSpec("recovery", http.MethodGet, "/recovery", "Say how an import can go on with a record that has an item already", ErrTarget, ErrAmbiguous), m.recovery),
		op.Batched(importSpec("data", http.MethodPost, "/data", "Repair the details and data of up to 500 imported items that are closed"), m.repairData),
		op.Transactional(importSpec("tags", http.MethodPost, "/tags", "Repair the tags of up to 500 imported items that are closed"), m.repairTags),
	}
}

// batchOf finds the board in the call's path, for a request with so many items.
func (m *Module) batchOf(call *op.Call, items int) (named, error) {
	b, _, err := m.inPath(call)
	if err == nil && (items == 0 || items > MaxImported) {
		err = ErrBadImport.New().At("Items")
	}
	return b, err
}

// each runs the mutations that plan gives while nobody else writes the board's items, with an outcome for each.
func (m *Module) each(ctx context.Context, call *op.Call, b named, announce bool, plan func(context.Context, pg.Querier) ([]*save.Mutation, error)) (entitywire.BulkResult, error) {
	return m.records.Each(ctx, call, b.view, save.Request{Exclusive: []*model.Definition{b.Definition}, Plan: plan, Quiet: !announce})
}

func (m *Module) importItems(ctx context.Context, call *op.Call, req boardwire.ImportRequest) (result entitywire.BulkResult, _ error) {
	b, err := m.batchOf(call, len(req.Items))
	if err != nil {
		return result, err
	}
	var keys []string
	var passes []pass
	stays, commands, refusals := 0, make([]command, len(req.Items)), make([]*fault.Error, len(req.Items))
	for i, item := range req.Items {
		if commands[i], refusals[i] = b.readImported(call, item); refusals[i] == nil && slices.Contains(keys, item.SourceKey) {
			refusals[i] = ErrBadImport.Msgf("An earlier item has this SourceKey.").At("SourceKey")
		} else if refusals[i] == nil {
			keys, passes = append(keys, item.SourceKey), append(passes, pass{commands[i].anchor, commands[i].target})
		}
		if stays += len(item.Stays); stays > entity.MaxVersions {
			return result, ErrBadImport.Msgf("One import brings %d stays at most.", entity.MaxVersions).At("Items")
		}
	}
	return m.each(ctx, call, b, req.Announce, func(ctx context.Context, db pg.Querier) ([]*save.Mutation, error) {
		sources, err := b.readSources(ctx, db, keys, nil)
		if err != nil {
			return nil, err
		}
		recoveries, err := b.recoveries(ctx, db, passes)
		mutations := make([]*save.Mutation, len(req.Items))
		for i, item := range req.Items {
			c := commands[i]
			if mutations[i] = (&save.Mutation{Kind: entitywire.SaveCreate, View: b.view, Command: c, Refusal: refusals[i]}); refusals[i] == nil {
				planImport(mutations[i], item, c, sources.byKey[item.SourceKey], recoveries[pass{c.anchor, c.target}])
			}
		}
		return refuseRepeats(mutations), err
	})
}

// readImported checks what needs no database.
func (b named) readImported(call *op.Call, item boardwire.ImportedItem) (c command, problem *fault.Error) {
	target := cmp.Or(item.Target, &boardwire.TargetRef{})
	if !isSourceKey(item.SourceKey) {
		return c, ErrBadImport.New().At("SourceKey")
	} else if len(item.Stays) == 0 {
		return c, save.ErrBadPast.Msgf("An item needs a stay, which says where it is and since when.").At("Stays")
	}
	for i, stay := range item.Stays {
		path := fmt.Sprintf("Stays[%d].", i)
		if problem := b.unknown(stay.Status, path+"Status"); problem != nil {
			return c, problem
		} else if stay.At.Year() < 1000 || stay.At.After(call.Now) || i > 0 && (stay.At.Before(item.Stays[i-1].At) || stay.Status == item.Stays[i-1].Status) {
			return c, save.ErrBadPast.Msgf("Each stay needs another status than the one before, and a time that is not earlier and not in the future.").At(path + "At")
		}
	}
	c = command{verb: boardwire.Import, target: target.ID, cycle: &item.Cycle, source: &source{key: item.SourceKey, stays: item.Stays}}
	c.anchor, _, problem = b.anchorFor(call, target.Entity)
	item.RowVersion, item.Recover = "", nil
	content, _ := json.Marshal(item) // It was read from JSON.
	c.source.digest = sha256.Sum256(strictjson.Canonical(content))
	return c, problem
}

// planImport makes a create what it is to be. known is nil if the key is new.
func planImport(m *save.Mutation, item boardwire.ImportedItem, c command, known *source, found recovery) {
	orNull := func(detail any) jsontext.Value { // The source has the whole item, so what it lacks is cleared.
		if raw := given(detail); raw != nil {
			return raw
		}
		return jsontext.Value("null")
	}
	detailed := func(as func(any) jsontext.Value) entitywire.Values {
		return valuesOf(boardwire.Patch{Subject: as(item.Subject), Description: as(item.Description), DueAt: as(item.DueAt), Values: item.Values})
	}
	values := detailed(orNull)
	switch {
	case known != nil && known.digest == c.source.digest:
		m.Kind, m.ID, m.AnyVersion = entitywire.SaveAssert, known.item, true
		return
	case known != nil:
		m.Kind, m.ID, m.RowVersion, m.Values = entitywire.SaveUpdate, known.item, item.RowVersion, values
		return
	}
	if m.Refusal = found.admits(item.Recover); m.Refusal == nil && found.Mode == boardwire.Adopt {
		m.Kind, m.ID, m.RowVersion, m.Values = entitywire.SaveUpdate, found.ItemID, found.RowVersion, detailed(given)
		if item.Cycle == "" { // The source never knew what people gave the item here, so it clears nothing.
			c.cycle = nil
			m.Command = c
		}
		return
	}
	for _, stay := range item.Stays {
		m.Past = append(m.Past, entitywire.PastVersion{At: stay.At.Truncate(time.Microsecond), ActorID: stay.ActorID, Reason: stay.Reason})
	}
	m.Past[0].Values = values
}

// refuseRepeats keeps two mutations from being of one item.
func refuseRepeats(mutations []*save.Mutation) []*save.Mutation {
	seen := map[uuid.UUID]bool{}
	for _, m := range mutations {
		if m.Refusal == nil && seen[m.ID] {
			m.Refusal = ErrBadImport.Msgf("An earlier item of the request is this one too.")
		}
		seen[m.ID] = seen[m.ID] || m.ID != uuid.Nil && m.Refusal == nil
	}
	return mutations
}

func (m *Module) imported(ctx context.Context, call *op.Call, req boardwire.SourceRequest) (encodedItem, error) {
	b, err := m.batchOf(call, 1)
	if err != nil {
		return nil, err
	} else if !isSourceKey(req.SourceKey) {
		return nil, ErrBadImport.New().At("SourceKey")
	}
	sources, err := b.readSources(ctx, m.runner.Pool, []string{req.SourceKey}, nil)
	if known := sources.byKey[req.SourceKey]; known != nil {
		return m.records.Get(ctx, call, b.view, known.item)
	}
	return nil, cmp.Or[error](err, ErrNoSource)
}

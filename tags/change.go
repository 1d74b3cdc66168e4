package tags

import (
	"cmp"
	"context"
	"errors"

	"encoding/json/v2"

	"github.com/purlin/purlin/events"
	"github.com/purlin/purlin/internal/fault"
	"github.com/purlin/purlin/internal/op"
	"github.com/purlin/purlin/internal/resource"
	"github.com/purlin/purlin/internal/txn"
	"github.com/purlin/purlin/internal/value"
	"github.com/purlin/purlin/principals"
	"github.com/purlin/purlin/sdk/wire"
	"github.com/purlin/purlin/sdk/wire/resourcewire"
	"github.com/purlin/purlin/sdk/wire/tagwire"
)

// ErrNoSourceCreator reports an import whose author is unknown.
var ErrNoSourceCreator = fault.Refused("tags.sourceCreatorNotFound", "SourceCreatedBy is not the id of a user.")

var (
	added   = events.DeclareAttached(tagwire.Added)
	updated = events.DeclareAttached(tagwire.Updated)
	deleted = events.DeclareAttached(tagwire.Deleted)
)

func (m *Module) add(ctx context.Context, call *op.Call, req tagwire.AddRequest) (tagwire.Result, error) {
	return m.change(ctx, call, req, wish{governs: nothing})
}

func (m *Module) replace(ctx context.Context, call *op.Call, req tagwire.ReplaceRequest) (result tagwire.Result, _ error) {
	w, err := replacing(req)
	if err != nil {
		return result, err
	}
	return m.change(ctx, call, tagwire.AddRequest{Owner: req.Owner, Names: req.Names, Import: req.Import, Imported: req.Imported}, w)
}

// replacing returns a request's wish, without its names.
func replacing(req tagwire.ReplaceRequest) (wish, error) {
	managed, err := readNames("Managed", req.Managed, MaxManaged)
	w := wish{governs: func(key string) bool { return req.Managed == nil || managed[key] != "" }}
	for _, name := range req.Names[:min(len(req.Names), MaxTags)] {
		if err == nil && !w.governs(value.Fold(name)) {
			err = ErrInvalid.Msgf("%s is not among the Managed names.", fault.Quote(name)).At("Names")
		}
	}
	return w, err
}

// change keeps the names out of its receipt, so that a replay shows only what the caller may see by then.
func (m *Module) change(ctx context.Context, call *op.Call, req tagwire.AddRequest, w wish) (result tagwire.Result, err error) {
	if req.Names == nil {
		return result, ErrInvalid.Msgf("Names is required. To remove every tag, send an empty list.").At("Names")
	} else if w.names, err = readNames("Names", req.Names, MaxTags); err != nil {
		return result, err
	}
	var from *resource.Import
	if req.Import || req.SourceCreatedBy != "" || !req.SourceCreatedAt.IsZero() {
		if from, err = resource.NewImport(call, req.Imported); err != nil {
			return result, err
		}
	}
	receipt, err := call.Transact(ctx, func(tx *txn.Tx) (_ []byte, err error) {
		if result, err = m.write(ctx, call, tx, req, w, from); err != nil {
			return nil, err
		}
		return json.Marshal(tagwire.Result{Changed: result.Changed})
	})
	if err != nil || !call.Replayed {
		return result, err
	}
	now, err := m.list(ctx, call, resourcewire.OwnerOf(req.Owner))
	if errors.Is(err, resource.ErrNoOwner) || errors.Is(err, ErrDisabled) {
		call.Warn(op.WarnWithheld.New())
		err = nil
	}
	result.Tags = now.Items
	err = cmp.Or(err, json.Unmarshal(receipt, &result))
	return result, err
}

func (m *Module) write(ctx context.Context, call *op.Call, tx *txn.Tx, req tagwire.AddRequest, w wish, from *resource.Import) (result tagwire.Result, _ error) {
	isKnown := req.SourceCreatedBy == ""
	if !isKnown {
		principals.QueueUsers(tx.Batch, []string{req.SourceCreatedBy}, func(string, bool) { isKnown = true })
	}
	owner, err := m.resources.OpenNamed(ctx, call, tx, req.Owner, from.Need(resource.Tag))
	switch {
	case err != nil:
		return result, err
	case !owner.Tagged:
		return result, ErrDisabled
	case !isKnown:
		return result, ErrNoSourceCreator.New().At("SourceCreatedBy")
	}
	return store(ctx, call, tx, owner, w, from)
}

// store relies on the owner's lock, by which changes of one set take turns.
func store(ctx context.Context, call *op.Call, tx *txn.Tx, owner resource.Opened, w wish, from *resource.Import) (result tagwire.Result, _ error) {
	have, err := read(ctx, tx.DB(), owner.Ref)
	if err != nil {
		return result, err
	}
	by, at := from.Created(call.Caller.ID, call.Now)
	var keys, spellings, gone []string
	var entries []wire.LogEntry
	for _, s := range w.steps(have) {
		tag, kind, data := have[s.key], updated, tagwire.Event{Name: s.to, OldName: s.from}
		if s.from == "" {
			tag.CreatedBy, tag.CreatedAt, kind = by, at, added
		}
		if tag.Name = s.to; s.to == "" {
			delete(have, s.key)
			gone, kind, data = append(gone, s.key), deleted, tagwire.Event{Name: s.from}
		} else {
			have[s.key], keys, spellings = tag, append(keys, s.key), append(spellings, s.to)
		}
		entries = append(entries, from.Mark(kind.Entry(call, owner.Ref, nil, data, nil), kind == added))
	}
	if len(have) > MaxTags {
		return result, ErrTooMany.New().At("Names")
	}
	for _, entry := range entries {
		tx.Log(entry)
	}
	if gone != nil {
		tx.Batch.Queue(`DELETE FROM purlin.tags WHERE owner_id = $1 AND `+ofContext("$2")+` AND key = ANY($3)`, owner.ID, owner.Context, gone)
	}
	if keys != nil {
		tx.Batch.Queue(`
			INSERT INTO purlin.tags (owner_id, context, number, created_at, created_by, key, name)
			SELECT $1, $2, $3, $4, $5, unnest($6::text[]), unnest($7::text[])
			ON CONFLICT (owner_id, context, key) DO UPDATE SET name = excluded.name`, owner.ID, owner.Context, owner.Number, at, by, keys, spellings)
	}
	return tagwire.Result{Changed: gone != nil || keys != nil, Tags: have.inOrder()}, nil
}

package entity

import (
	"context"
	"slices"
	"strings"
	"sync"

	"encoding/json/v2"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/purlin/purlin/entity/model"
	"github.com/purlin/purlin/entity/query"
	"github.com/purlin/purlin/entity/save"
	"github.com/purlin/purlin/events"
	"github.com/purlin/purlin/internal/config"
	"github.com/purlin/purlin/internal/op"
	"github.com/purlin/purlin/internal/pg"
	"github.com/purlin/purlin/sdk/wire"
	"github.com/purlin/purlin/sdk/wire/entitywire"
	"github.com/purlin/purlin/sdk/wire/eventwire"
)

// About implements events.Owner.
func (m *Module) About(entry *wire.LogEntry) (ref events.Ref, owns bool) {
	if entry.Kind != save.AssignmentKind {
		return events.Ref{Context: entry.Context, ID: entry.RecordID}, slices.ContainsFunc(model.Families(), func(f *model.Family) bool {
			verb, starts := strings.CutPrefix(entry.Kind, f.Category)
			return starts && strings.HasPrefix(verb, ".")
		})
	}
	var detail save.AssignmentDetail
	id, err := uuid.Parse(entry.Context)
	owns = err == nil && json.Unmarshal(entry.Detail, &detail) == nil
	return events.Ref{Context: detail.DefinitionID, ID: id}, owns
}

// Context implements events.Owner. A module's definition is named as "board:support" or, if no
// other has that key, as "support".
func (m *Module) Context(call *op.Call, key string) string {
	for _, family := range model.Families() {
		if view, problem := family.ViewFor(call, family.NameOf(key)); problem == nil {
			return view.ID
		}
	}
	return ""
}

// Interests implements events.Owner.
func (m *Module) Interests(call *op.Call, within events.Ref) (topics []string) {
	for _, d := range model.Part.In(call.Config).All() {
		switch {
		case within.Context != "" && within.Context != d.ID:
		case within.ID != uuid.Nil:
			return []string{d.RecordTopic(within.ID)}
		default:
			topics = append(topics, d.Interests(call)...)
		}
	}
	return topics
}

// loaded is the records that some events are about, as they are now.
type loaded struct {
	pool    *pgxpool.Pool
	catalog *model.Catalog
	rows    map[events.Ref]model.Row

	// following guards linked, which readers fill as their access leads to other records.
	following sync.Mutex
	linked    query.Linked
}

// Load implements events.Owner.
func (m *Module) Load(ctx context.Context, snapshot *config.Snapshot, refs []events.Ref) (events.Resources, error) {
	l := &loaded{
		pool: m.runner.Pool, catalog: model.Part.In(snapshot),
		rows: make(map[events.Ref]model.Row, len(refs)), linked: query.Linked{ForAccess: true},
	}
	wanted := map[string][]uuid.UUID{}
	for _, ref := range refs {
		wanted[ref.Context] = append(wanted[ref.Context], ref.ID)
	}
	var batch pgx.Batch
	for context, ids := range wanted {
		if d := l.catalog.ByID(context); d != nil {
			batch.Queue(query.ByIDs(d, d.ForAccess.SQL), pg.IDs(ids)).
				Query(d.ForAccess.Each(func(row model.Row, _ [][]byte) { l.rows[events.Ref{Context: d.ID, ID: row.ID()}] = row }))
		}
	}
	if batch.Len() == 0 {
		return l, nil
	}
	if err := l.pool.SendBatch(ctx, &batch).Close(); err != nil || !l.catalog.AccessFollows {
		return l, err
	}
	// That fetches the records which access is inherited from, all at once.
	return l, query.Settle(&l.linked, refs, l.sender(ctx), func(ref events.Ref) func() { l.Topics(ref); return func() {} })
}

// sender fetches linked records.
func (l *loaded) sender(ctx context.Context) func(queue func(*pgx.Batch)) error {
	return func(queue func(*pgx.Batch)) error {
		var batch pgx.Batch
		queue(&batch)
		err := l.pool.SendBatch(ctx, &batch).Close()
		if err != nil { // Or the next reader would take what was not fetched for absent.
			l.linked = query.Linked{ForAccess: true}
		}
		return err
	}
}

// Topics implements events.Resources.
func (l *loaded) Topics(ref events.Ref) []string {
	if d := l.catalog.ByID(ref.Context); d != nil {
		return d.Topics(ref.ID, l.rows[ref], l.linked.Follow)
	}
	return nil
}

// rights goes by the record as it is now. Of a deleted one, those learn who may view every record,
// and only administrators see its values.
func (l *loaded) rights(ctx context.Context, call *op.Call, d *model.Definition, row model.Row) (view, history bool, err error) {
	judge := func(follow model.Follow) {
		view = d.Allows(call, entitywire.View, row, follow)
		history = view && d.Allows(call, entitywire.ViewHistory, row, follow)
	}
	switch {
	case row == nil:
		return d.AllowsAll(call, entitywire.View), op.Administrators.Allows(call.Caller), nil
	case !l.catalog.AccessFollows:
		judge(nil)
		return view, history, nil
	}
	l.following.Lock()
	defer l.following.Unlock()
	err = query.Settle(&l.linked, []bool{true}, l.sender(ctx), func(bool) func() { judge(l.linked.Follow); return func() {} })
	return view, history, err
}

// Show implements events.Resources.
func (l *loaded) Show(ctx context.Context, call *op.Call, ref events.Ref, entry *wire.LogEntry) (*eventwire.Resource, any, error) {
	d := l.catalog.ByID(ref.Context)
	if d == nil || d.Through(call.Names) == nil {
		return nil, nil, nil
	}
	visible, history, err := l.rights(ctx, call, d, l.rows[ref])
	if err != nil || !visible {
		return nil, nil, err
	}
	view := d.Through(call.Names).For(call.Caller)
	resource := view.Resource(ref.ID)
	if entry == nil {
		return resource, nil, nil
	} else if entry.Kind == save.AssignmentKind {
		return showAssignment(view, resource, entry, history)
	}
	data := eventwire.RecordData{RowVersion: pg.Version(entry.Version)}
	if history {
		data.Reason = entry.Reason
		data.Changes, err = view.Changes(entry.Detail)
	}
	return resource, data, err
}

func showAssignment(view *model.View, resource *eventwire.Resource, entry *wire.LogEntry, history bool) (*eventwire.Resource, any, error) {
	var detail save.AssignmentDetail
	err := json.Unmarshal(entry.Detail, &detail)
	f := view.ColumnByID(detail.FieldID)
	if err != nil || f == nil || view.KeyOf(f) == "" {
		return nil, nil, err
	}
	data := eventwire.AssignmentData{RowVersion: pg.Version(entry.Version), Responsibility: view.KeyOf(f)}
	if history {
		data.Subjects = append([]wire.Assignment{}, detail.New...)
	}
	return resource, data, nil
}

// AppendChange writes the members Kind, Reason, Old and New for one entry of a record's history.
func (m *Module) AppendChange(ctx context.Context, dst []byte, view *model.View, entry *wire.LogEntry) ([]byte, error) {
	before, after, err := m.reader.Around(ctx, view, entry)
	return view.AppendSave(dst, view.Family.Verb(entry.Kind), entry.Reason, before, after), err
}

package entity

import (
	"context"
	"reflect"
	"slices"

	"github.com/google/uuid"

	"github.com/purlin/purlin/entity/model"
	"github.com/purlin/purlin/entity/query"
	"github.com/purlin/purlin/entity/save"
	"github.com/purlin/purlin/internal/fault"
	"github.com/purlin/purlin/internal/op"
	"github.com/purlin/purlin/internal/pg"
	"github.com/purlin/purlin/internal/section"
	"github.com/purlin/purlin/sdk/wire/entitywire"
)

// Shelf is how the definitions of one family are written down. Each is a YAML file in its folder.
type Shelf struct {
	Family *model.Family
	Folder string
	// Document is the type that a file holds.
	Document reflect.Type
	Read     func(name, content string) (entitywire.Definition, *section.Document, *fault.Error)
	Write    func(declared entitywire.Definition) any
	// Check, if set, says how the stored records do not meet a definition that changes, or whose anchors' do.
	// old is nil if it is new or restored. The tables are those of next.
	Check func(ctx context.Context, db pg.Querier, call *op.Call, old, next *model.Definition) ([]entitywire.Finding, error)
}

// Shelve lets a module have definitions of its own. It is called before the host serves.
func (m *Module) Shelve(shelf Shelf) {
	m.shelves, m.Resources.Owners = append(m.shelves, shelf), append(m.Resources.Owners, owner{m, shelf.Family})
}

// Operation returns one of the module's own operations, for another module to mount.
func (m *Module) Operation(name string) *op.Operation {
	all := m.Operations()
	return all[slices.IndexFunc(all, func(o *op.Operation) bool { return o.Name == name })]
}

// Page answers a query with the JSON of a page, of the records that meet a condition too.
func (m *Module) Page(ctx context.Context, call *op.Call, view *model.View, req *entitywire.QueryRequest, within query.Condition) ([]byte, error) {
	return m.reader.PageWithin(ctx, call, view, req, within)
}

// Get answers with the JSON of a record.
func (m *Module) Get(ctx context.Context, call *op.Call, view *model.View, id uuid.UUID) ([]byte, error) {
	return m.reader.Get(ctx, call, view, id, entitywire.GetRequest{})
}

// Visible returns a record that the caller may view. The row must not be changed.
func (m *Module) Visible(ctx context.Context, call *op.Call, view *model.View, id uuid.UUID) (model.Row, error) {
	return m.reader.Visible(ctx, call, view, id)
}

// Require refuses an action on a record that the caller may view.
func (m *Module) Require(ctx context.Context, call *op.Call, view *model.View, action entitywire.Action, row model.Row) error {
	return m.reader.Require(ctx, call, view, action, row)
}

// Answer writes the record that a save has left.
func (m *Module) Answer(ctx context.Context, call *op.Call, view *model.View, show entitywire.Show, result save.Result) []byte {
	return m.appendResult(ctx, make([]byte, 0, model.RecordRoom), call, view, show, result)
}

// checkModules asks each module about those of its definitions that some changes concern. With laidOut set, it
// passes over those whose tables the changes would alter first, and names them.
func (m *Module) checkModules(ctx context.Context, db pg.Querier, call *op.Call, next *model.Catalog, changes []model.Change, laidOut bool) (found entitywire.Preview, _ error) {
	for _, shelf := range m.shelves[1:] {
		for _, d := range next.Of(shelf.Family) {
			concerning := slices.DeleteFunc(slices.Clone(changes), func(c model.Change) bool { return c.New == nil || c.New != d && d.AnchorTo(c.New) == nil })
			old := model.Part.In(call.Config).ByID(d.ID)
			switch {
			case shelf.Check == nil || len(concerning) == 0 || laidOut && old == nil:
			case laidOut && slices.ContainsFunc(concerning, model.Change.AltersColumns):
				found.Notes = append(found.Notes, "Fields change, so the "+d.Title()+" is checked against its records only when the change is made.")
			default:
				findings, err := shelf.Check(ctx, db, call, old, d)
				if found.Findings = append(found.Findings, findings...); err != nil {
					return found, err
				}
			}
		}
	}
	return found, nil
}

package query

import (
	"fmt"
	"slices"
	"strings"

	"github.com/purlin/purlin/entity/field"
	"github.com/purlin/purlin/entity/model"
	"github.com/purlin/purlin/internal/expr"
	"github.com/purlin/purlin/internal/fault"
	"github.com/purlin/purlin/internal/op"
	"github.com/purlin/purlin/sdk/wire/entitywire"
)

// resolve follows a path as the caller knows it. Another definition of which they may view nothing has no fields.
func resolve(call *op.Call, view *model.View, path string) (hops []model.Hop, err error) {
	names := strings.SplitN(path, ".", expr.MaxHops+2)
	if len(names) > expr.MaxHops+1 {
		return nil, fmt.Errorf("%s has over %d steps", fault.Quote(path), expr.MaxHops+1)
	}
	for i, name := range names {
		hops, err = view.Resolve(strings.Join(names[:i+1], "."))
		if err != nil || hops[i].View.ID != view.ID && !hops[i].View.Grants(call, entitywire.View) {
			return nil, fmt.Errorf("there is no field %s in %s", fault.Quote(name), fault.Quote(path))
		}
	}
	return hops, nil
}

// only is View.Only, where a path may also name a table's field. Its rows then hold just those named.
func only(view *model.View, paths []string) (*model.View, []int, *fault.Error) {
	whole, cells := slices.Clone(paths), map[*field.Field][]*field.Field{}
	for i, path := range paths {
		if f := view.Find(path); f != nil && f.Owner != nil {
			if whole[i] = view.KeyOf(f.Owner); !slices.Contains(paths, whole[i]) {
				cells[f.Owner] = append(cells[f.Owner], f)
			}
		} else if first, _, _ := strings.Cut(path, "."); f == nil && view.Field(first) != nil && view.Field(first).TargetID != "" {
			return nil, nil, model.ErrUnknownField.Msgf("Select names the record's own fields. For those of %s, use Include.", first)
		}
	}
	if len(cells) == 0 {
		return view.Only(whole)
	}
	known := map[string]op.FieldName{}
	for _, f := range view.AllFields() {
		if named := cells[f.Owner]; view.KeyOf(f) != "" && (named == nil || slices.Contains(named, f)) {
			known[pathOf(view, f)] = op.FieldName{ID: f.ID, Form: f.Form()}
		}
	}
	return view.Through(&op.Names{Entities: map[string]op.EntityNames{view.Key: {ID: view.ID, Fields: known}}}).Only(whole)
}

// pathOf names a field of the record, or one of a table as in "lines.qty".
func pathOf(view *model.View, f *field.Field) string {
	if f.Owner == nil {
		return view.KeyOf(f)
	}
	return view.KeyOf(f.Owner) + "." + view.KeyOf(f)
}

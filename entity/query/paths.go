package query

import (
	"fmt"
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

// pathOf names a field of the record, or one of a table as in "lines.qty".
func pathOf(view *model.View, f *field.Field) string {
	if f.Owner == nil {
		return view.KeyOf(f)
	}
	return view.KeyOf(f.Owner) + "." + view.KeyOf(f)
}

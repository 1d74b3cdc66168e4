package transfer

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/google/uuid"

	"github.com/purlin/purlin/entity/field"
	"github.com/purlin/purlin/entity/model"
	"github.com/purlin/purlin/internal/fault"
	"github.com/purlin/purlin/internal/op"
	"github.com/purlin/purlin/sdk/wire/entitywire"
	"github.com/purlin/purlin/sdk/wire/transferwire"
	"github.com/purlin/purlin/transfer/sheet"
	"github.com/purlin/purlin/transfer/spelling"
)

// The errors of a file's columns.
var (
	ErrColumn  = fault.Refused("import.column.invalid", "A column names no field, or one that another column names too. Mapping settles it.")
	ErrChanged = fault.Conflict("import.definitionChanged", "A field of the file was removed, hidden or given another type while the import ran.")
)

// A column's description has this many values, cut to this many characters, from so many rows at most.
const (
	samples      = 3
	sampleLength = 100
	sampledRows  = 1000
)

// target is what a header names. With no field, it names something that is not imported.
type target struct {
	path  string
	field *field.Field
	// part is one of a Money or an Address. by is the field by which a reference names its record.
	part, by *field.Field
}

// column is one of a file.
type column struct {
	transferwire.Column
	target
	place int
	// skipped is set for one that is left out on purpose.
	skipped bool
	// key is that of the field, in the importer's view.
	key string
	// conventions holds the ways in which its numbers or dates may be written.
	conventions spelling.Conventions
	// mixedUnits is set if its numbers have the signs of several currencies.
	mixedUnits bool
	options    *options
	// names holds what its texts point to, as far as that has been looked up.
	names *directory
}

// headers knows what a header may name.
type headers struct {
	exact map[string]target
	// loose holds the record's own names, and then those through references. A name of several has them all.
	loose   [2]map[string][]target
	mapping map[string]string
}

func newHeaders(call *op.Call, view *model.View, mapping map[string]string) *headers {
	h := &headers{exact: map[string]target{}, loose: [2]map[string][]target{{}, {}}, mapping: map[string]string{}}
	for header, path := range mapping {
		h.mapping[loosely(header)] = path
	}
	add := func(rank int, t target, label string) {
		h.exact[t.path] = t
		for _, name := range slices.Compact([]string{loosely(t.path), loosely(label)}) {
			h.loose[rank][name] = append(h.loose[rank][name], t)
		}
	}
	h.exact[displayName] = target{path: displayName}
	for slot, f := range view.Columns[:model.SlotRank] {
		if t := (target{path: f.Key, field: f}); slot == model.SlotID || slot == model.SlotNumber {
			add(1, t, f.Key)
		} else {
			h.exact[f.Key] = t
		}
	}
	for _, f := range view.Fields {
		key := view.KeyOf(f)
		if key == "" {
			continue
		}
		add(0, target{path: key, field: f}, f.Label())
		if hasParts(f) {
			for _, part := range f.Parts {
				add(0, target{path: key + "." + part.Key, field: f, part: part}, f.Label()+" "+part.Key)
			}
		} else if linked := linkedView(call, view, f); linked != nil {
			add(1, target{path: key + "." + displayName, field: f}, f.Label()+" "+displayName)
			for _, by := range linked.Columns {
				if name := linked.KeyOf(by); name != "" && by.Column != "" && by.Ordered() {
					add(1, target{path: key + "." + name, field: f, by: by}, f.Label()+" "+by.Label())
				}
			}
		}
	}
	return h
}

// linkedView returns that of a reference's target, or nil if the field is none or the caller may view nothing there.
func linkedView(call *op.Call, view *model.View, f *field.Field) *model.View {
	if !isReference(f) || view.Linked(f) == nil || !view.Linked(f).Grants(call, entitywire.View) {
		return nil
	}
	return view.Linked(f)
}

// find returns all that a key or a label may stand for.
func (h *headers) find(name string) []target {
	if t, found := h.exact[name]; found {
		return []target{t}
	} else if own := h.loose[0][loosely(name)]; own != nil {
		return own
	}
	return h.loose[1][loosely(name)]
}

func (h *headers) knows(header string) bool {
	_, mapped := h.mapping[loosely(header)]
	return mapped || h.find(header) != nil
}

// mapColumns gives each column its field, or says why it cannot.
func (im *importer) mapColumns(ctx context.Context, names *headers) error {
	for i, header := range im.table.Header {
		im.columns = append(im.columns, &column{Header: header, place: i})
	}
	if err := im.sample(ctx); err != nil {
		return err
	}
	var problems fault.List
	unused := maps.Clone(im.req.Mapping)
	for _, c := range im.columns {
		name, mapped := im.req.Mapping[fmt.Sprint("#", c.place+1)]
		if !mapped {
			name, mapped = names.mapping[loosely(c.Header)]
		}
		maps.DeleteFunc(unused, func(header, _ string) bool {
			return header == fmt.Sprint("#", c.place+1) || loosely(header) == loosely(c.Header)
		})
		if !mapped {
			name = c.Header
		}
		switch found := names.find(name); {
		case name == "" && (mapped || len(c.Samples) == 0): // Unless it is mapped, a value further down is refused with its row.
		case len(found) > 1:
			problems.Add(c.refuse("could be %s or %s. Name one in Mapping.", found[0].path, found[1].path))
		case len(found) == 1 && (mapped || im.fits(c, found[0])):
			c.target = found[0]
		case mapped:
			problems.Add(c.refuse("is mapped to %s, which is no field of %s.", fault.Quote(name), im.view.Key))
		case !im.req.SkipUnknown:
			problems.Add(c.refuse("names no field of %s. Give its field in Mapping, or leave it out with SkipUnknown.", im.view.Key))
		}
		c.skipped = c.field == nil && (mapped || name != "" || im.req.SkipUnknown)
	}
	for _, header := range slices.Sorted(maps.Keys(unused)) {
		problems.Add(ErrColumn.Msgf("Mapping names the column %s, which the header does not have.", fault.Quote(header)).At("Mapping"))
	}
	if problems.Fault() != nil {
		return problems.Err()
	}
	return im.chooseUsed(names)
}

// withColumns adds the file's columns to a refusal of them, so that a client can offer a mapping.
func (im *importer) withColumns(err error) error {
	if refusal := fault.From(err); refusal != nil && errors.Is(err, ErrColumn) {
		columns := make([]transferwire.Column, len(im.columns))
		for i, c := range im.columns {
			columns[i] = transferwire.Column{Header: c.Header, Field: c.path, Samples: c.Samples}
		}
		first := fault.Error{Problems: refusal.Problems[:1]}
		_ = first.With("Columns", columns)
	}
	return err
}

func (im *importer) sample(ctx context.Context) error {
	enough := errors.New("enough rows")
	err := im.each(ctx, func(row entry) error {
		for i, cell := range row.Cells[:min(len(row.Cells), len(im.columns))] {
			if c := im.columns[i]; len(c.Samples) < samples && !cell.IsBlank() && cell.Kind != sheet.Broken {
				c.Samples = append(c.Samples, fmt.Sprintf("%.*s", sampleLength, strings.TrimSpace(cell.Text)))
			}
		}
		if row.index == sampledRows {
			return enough
		}
		return nil
	})
	if errors.Is(err, enough) {
		return nil
	}
	return err
}

// fits keeps another system's ids and numbers from being taken for ours, and so from being dropped unseen.
func (im *importer) fits(c *column, t target) bool {
	switch t.field {
	case im.view.Columns[model.SlotID]:
		return len(c.Samples) == 0 || slices.ContainsFunc(c.Samples, func(text string) bool { return uuid.Validate(text) == nil })
	case im.view.Columns[model.SlotNumber]:
		return loosely(im.req.MatchOn) == "number" || slices.Contains(im.table.Header, "Id") && c.Header == t.path
	}
	return true
}

func (c *column) name() string {
	if c.Header == "" {
		return fmt.Sprintf("#%d, which has no header,", c.place+1)
	}
	return fault.Quote(c.Header)
}

func (c *column) refuse(format string, args ...any) *fault.Error {
	return ErrColumn.Msgf("The column %s %s", c.name(), fmt.Sprintf(format, args...)).At("Mapping").With("Column", c.Header)
}

// chooseUsed leaves out what the host keeps or works out, so that an export can be imported.
func (im *importer) chooseUsed(names *headers) error {
	var match *field.Field
	if found := names.find(im.req.MatchOn); len(found) == 1 && found[0].field != nil && found[0].part == nil {
		match = found[0].field
	}
	if im.req.MatchOn != "" && (match == nil || !match.Unique && match.Slot != model.SlotID && match.Slot != model.SlotNumber) {
		return sheet.ErrBadSetting.Msgf("MatchOn must name a unique field, Id or Number, and %s is none.", fault.Quote(im.req.MatchOn)).At("MatchOn")
	}
	for _, c := range im.columns {
		f := c.field
		if f == nil {
			continue
		}
		c.key = im.view.KeyOf(f)
		isKept := f.Type == "" && f.Slot != model.SlotID && f.Slot != model.SlotArchivedAt || f.Computed != "" || f.Via != ""
		describes := isReference(f) && c.path != c.key && slices.ContainsFunc(im.columns, func(other *column) bool { return other.path == c.key })
		if c.skipped = isKept && f != match || describes; c.skipped {
			continue
		}
		for _, other := range im.used {
			if other.field == f && (other.part == c.part || other.part == nil || c.part == nil) {
				return c.refuse("and the column %s both give %s. Leave one out in Mapping, as with {\"#%d\": \"\"}.", other.name(), f.Label(), c.place+1)
			}
		}
		if c.Field, im.used = c.path, append(im.used, c); f == match {
			im.match = c
		}
	}
	switch {
	case im.table.Rows == 0 && len(im.columns) == 0: // An empty JSON array.
	case match != nil && im.match == nil:
		return ErrColumn.Msgf("The file has no column for %s, which is MatchOn.", match.Label()).At("MatchOn")
	case len(im.used) == 0:
		return ErrColumn.Msgf("No column of the file names a field of %s. If row %d is not the header, give HeaderRow.", im.view.Key, im.table.HeaderRow).At("Mapping")
	}
	return nil
}

// rebind follows the columns' fields into the configuration, and the caller's access, of one piece.
func (im *importer) rebind(call *op.Call) error {
	view, err := viewOf(call)
	if err != nil || view == im.view {
		return err
	}
	same := func(view *model.View, f *field.Field) *field.Field {
		if view == nil {
			return nil
		} else if now := cmp.Or(view.ColumnByID(f.ID), view.Find(f.ID)); now != nil && view.KeyOf(now) != "" && now.Form() == f.Form() {
			return now
		}
		return nil
	}
	for _, c := range im.used {
		f, by := same(view, c.field), c.by
		if f != nil && by != nil {
			by = same(view.Linked(f), by)
		}
		if view.ID != im.view.ID || f == nil || by == nil && c.by != nil {
			return ErrChanged.Msgf("The field of the column %s was removed, hidden or given another type while the import ran.", c.name())
		}
		if c.field, c.by, c.key, c.options = f, by, view.KeyOf(f), nil; c.part != nil {
			c.part = f.Part(c.part.Key)
		}
	}
	im.view = view
	return nil
}

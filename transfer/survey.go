package transfer

import (
	"cmp"
	"context"
	"slices"
	"strconv"
	"strings"

	"github.com/purlin/purlin/entity/field"
	"github.com/purlin/purlin/internal/fault"
	"github.com/purlin/purlin/internal/value"
	"github.com/purlin/purlin/sdk/wire/entitywire"
	"github.com/purlin/purlin/sdk/wire/transferwire"
	"github.com/purlin/purlin/transfer/sheet"
	"github.com/purlin/purlin/transfer/spelling"
)

// With no FirstYear, a year of two digits is taken only if it lies this near to today.
const (
	yearsBack  = 30
	yearsAhead = 10
)

func (im *importer) firstYear() int { return cmp.Or(im.req.FirstYear, im.call.Now.Year()-yearsBack) }

// isFar reports whether the century is open of a day whose year was written with two digits.
func (im *importer) isFar(day string) bool {
	return im.req.FirstYear == 0 && day >= strconv.Itoa(im.call.Now.Year()+yearsAhead+1)
}

// valued returns the field or the part whose kind the column's values have.
func (c *column) valued() *field.Field {
	if c.part == nil && c.field.Type == entitywire.Money {
		return c.field.Part(field.AmountPart)
	}
	return cmp.Or(c.part, c.field)
}

// family returns the conventions among which the column has to choose.
func (c *column) family() spelling.Conventions {
	switch kind := c.valued().Kind; {
	case c.field.Type == "":
		return 0
	case kind.IsNumber():
		return spelling.Separators
	case kind == value.Date, kind == value.DateTime:
		return spelling.Orders
	}
	return 0
}

// witness collects what one column's values tell.
type witness struct {
	*column
	spelling.Evidence
	family spelling.Conventions
	unit   string
	// undotted is set by a date that is not written as 04.05.2027 is, and could be read in several orders.
	undotted bool
}

// survey settles how each column writes its numbers or dates: by a setting, by its own values, or by those of the other columns.
func (im *importer) survey(ctx context.Context) error {
	var witnesses []*witness
	for _, c := range im.used {
		if c.family() != 0 {
			witnesses = append(witnesses, &witness{column: c, family: c.family()})
		}
	}
	if witnesses == nil {
		return nil
	}
	err := im.each(ctx, func(row entry) error {
		for _, w := range witnesses {
			if cell := im.table.Cell(row.Row, w.place); cell.IsText() || cell.Kind == sheet.Moment {
				if err := im.hear(w, row.Number, strings.TrimSpace(cell.Text)); err != nil {
					return err
				}
			}
		}
		return nil
	})
	if err != nil {
		return err
	}
	var ruledOut spelling.Conventions
	for _, w := range witnesses {
		ruledOut |= w.RuledOut
	}
	var problems fault.List
	for _, w := range witnesses {
		problems.Add(im.settle(w, ruledOut))
	}
	return problems.Err()
}

func (im *importer) hear(w *witness, row int, text string) error {
	if w.family == spelling.Separators {
		readings, unit := spelling.Number(text)
		w.Add(w.family, row, text, readings)
		w.mixedUnits, w.unit = w.mixedUnits || unit != "" && w.unit != "" && unit != w.unit, cmp.Or(unit, w.unit)
		return nil
	}
	m := spelling.ReadMoment(text, im.firstYear())
	if m.ShortYear && !slices.ContainsFunc(m.Date[:], func(day string) bool { return day != "" && !im.isFar(day) }) {
		return sheet.ErrAmbiguous.Msgf("In row %d, the column %s has %s, whose century is not clear. Give FirstYear, such as 1950 for the years 1950 to 2049.",
			row, w.name(), fault.Quote(text)).At("FirstYear").With("Row", row).With("Column", w.Header)
	}
	if _, other := m.Date.Under(w.family); other != "" && !m.Dotted {
		w.undotted = true
	}
	if w.Add(w.family, row, text, m.Date); w.field.Kind == value.DateTime && m.Offset == "" && m.Date.Valid() != 0 {
		w.TimeZone = im.zone.String()
	}
	return nil
}

func (im *importer) settle(w *witness, ruledOutInFile spelling.Conventions) *fault.Error {
	setting, given, advice := "DecimalSeparator", im.req.DecimalSeparator, `"." or ","`
	if w.family == spelling.Orders {
		setting, given, advice = "DateOrder", string(im.req.DateOrder), "DMY, MDY or YMD"
	}
	possible := w.family
	narrow := func(to spelling.Conventions) {
		if w.Open(possible) != nil && possible&to != 0 {
			possible &= to
		}
	}
	if given != "" {
		possible = spelling.Named(given)
	}
	if narrow(^w.RuledOut); w.family&^w.RuledOut != 0 { // Nothing else settles a column that contradicts itself.
		narrow(^ruledOutInFile)
		narrow(im.custom(w, possible))
	}
	if open := w.Open(possible); open != nil {
		one, other := open.Under(possible)
		return sheet.ErrAmbiguous.Msgf("In row %d, the column %s has %s, which could be %s or %s. Give %s: %s.",
			open.Row, w.name(), fault.Quote(open.Text), one, other, setting, advice).At(setting).With("Row", open.Row).With("Column", w.Header)
	}
	if w.conventions = possible; w.Open(w.family) != nil && w.family == spelling.Orders {
		w.DateOrder = transferwire.DateOrder(spelling.Names[possible])
	} else if w.Open(w.family) != nil {
		w.DecimalSeparator = spelling.Names[possible]
	}
	return nil
}

// custom returns the convention that goes without saying. Dots stand only in dates that start with the day. And 1.250 is
// what any program writes for a field of three places, in a file whose separator leaves no room for decimal commas.
func (im *importer) custom(w *witness, possible spelling.Conventions) spelling.Conventions {
	switch open := w.Open(possible); {
	case open == nil:
		return 0
	case w.family == spelling.Orders && !w.undotted:
		return spelling.DMY
	case w.family == spelling.Separators && !strings.Contains(open.Text, ",") && (w.valued().Places >= 3 || w.field.Type == entitywire.Address) &&
		im.table.Format != transferwire.XLSX && cmp.Or(im.table.Separator, ",") == ",":
		return spelling.Point
	}
	return 0
}

package query

import (
	"cmp"
	"context"
	"encoding/json/jsontext"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/jackc/pgx/v5"

	"github.com/purlin/purlin/entity/field"
	"github.com/purlin/purlin/entity/model"
	"github.com/purlin/purlin/internal/fault"
	"github.com/purlin/purlin/internal/op"
	"github.com/purlin/purlin/internal/value"
	"github.com/purlin/purlin/internal/zones"
	"github.com/purlin/purlin/sdk/wire/entitywire"
)

// The limits of an aggregate.
const (
	MaxGroupKeys = 4
	MaxMeasures  = 20
	MaxGroups    = 10_000
)

// The errors of an aggregate.
var (
	ErrBadAggregate = fault.Malformed("query.aggregate.invalid", "The aggregate is not valid.")
	ErrManyGroups   = fault.Refused("query.aggregate.tooManyGroups", "The aggregate has more than 10,000 groups, or 16 MiB. Filter, or group more coarsely.")
	ErrCurrencies   = fault.Refused("query.aggregate.mixedCurrencies", "A group has amounts in several currencies. Group by the CurrencyCode too.")
)

// aggregate is a checked request. Its inner query names each value once, and the outer one groups them.
type aggregate struct {
	*match
	// table is the one whose rows are counted, if any, and rows its key and a dot.
	table *field.Field
	rows  string
	inner []string
	// outer holds the keys and then the measures. mixed tests for several currencies.
	outer []term
	mixed string
}

// Aggregate answers with figures about the matching records that the caller may view.
func (r *Reader) Aggregate(ctx context.Context, call *op.Call, view *model.View, req *entitywire.AggregateRequest) (result entitywire.AggregateResult, _ error) {
	m, err := newMatch(call, view, &req.Match)
	if err == nil {
		err = r.narrow(ctx, m, true)
	}
	if err == nil {
		err = r.narrowByAssignments(ctx, someAssigned, m)
	}
	if err != nil {
		return result, err
	}
	a := &aggregate{match: m, inner: []string{"r.id"}, mixed: "FALSE"}
	if err := a.read(req); err != nil {
		return result, err
	}
	mixed, room := false, MaxPageBytes
	err = r.bySets(ctx, m, func(batch *pgx.Batch) {
		sql := a.sql(len(req.GroupBy))
		batch.Queue(sql, a.args...).Query(func(rows pgx.Rows) error {
			for room >= 0 && rows.Next() {
				raw := rows.RawValues()
				row := make([]jsontext.Value, len(a.outer))
				for i, t := range a.outer {
					row[i] = t.appendJSON(raw[i])
					room -= len(row[i])
				}
				mixed = mixed || decode(value.Boolean, raw[len(a.outer)]).IsTrue()
				result.Items = append(result.Items, entitywire.AggregateRow{Keys: row[:len(req.GroupBy)], Values: row[len(req.GroupBy):]})
			}
			return rows.Err()
		})
	})
	switch {
	case err != nil:
		return result, err
	case len(result.Items) > MaxGroups || room < 0:
		return result, ErrManyGroups
	case mixed:
		return result, ErrCurrencies
	}
	return result, nil
}

// appendJSON writes a figure as its field's values are written. So a sum of Integers is a number.
func (t term) appendJSON(raw []byte) []byte {
	switch v := decode(t.kind, raw); {
	case t.field == nil || v.IsNull():
		return v.AppendJSON(nil, 0)
	case t.field.Kind == value.Integer:
		return v.AppendText(nil, 0)
	default:
		return t.field.AppendJSON(nil, v)
	}
}

func (a *aggregate) read(req *entitywire.AggregateRequest) error {
	if len(req.GroupBy) > MaxGroupKeys || len(req.Measures) > MaxMeasures {
		return ErrBadAggregate.Msgf("An aggregate has %d keys and %d measures at most.", MaxGroupKeys, MaxMeasures)
	}
	if a.table, a.rows = a.view.Field(req.Rows), req.Rows+"."; req.Rows != "" && (a.table == nil || a.table.Rows == nil) {
		return ErrBadAggregate.Msgf("There is no table %s.", fault.Quote(req.Rows)).At("Rows")
	}
	zone, known := zones.Canonical(cmp.Or(req.TimeZone, a.view.Catalog.Settings.Declared.TimeZone))
	if !known {
		return ErrBadAggregate.Msgf("%s is no time zone, such as Europe/Berlin.", fault.Quote(req.TimeZone)).At("TimeZone")
	}
	for i, group := range req.GroupBy {
		if err := a.group(group, zone); err != nil {
			return refusal(ErrBadAggregate, fmt.Sprintf("GroupBy[%d]", i), err)
		}
	}
	if len(req.Measures) == 0 {
		req.Measures = []entitywire.Measure{{Function: entitywire.Count}}
	}
	for i, measure := range req.Measures {
		if err := a.measure(measure); err != nil {
			return refusal(ErrBadAggregate, fmt.Sprintf("Measures[%d]", i), err)
		}
	}
	return nil
}

// isOfRow reports whether a path starts with the counted table. An expression is then about the row too.
func (a *aggregate) isOfRow(source string) bool {
	return a.table != nil && (strings.HasPrefix(source, a.rows) || !plainPath.MatchString(source))
}

// value adds a path or an expression to the inner query, and returns it as the outer one knows it.
func (a *aggregate) value(source string) (t term, err error) {
	if a.isOfRow(source) {
		t, err = a.term(strings.TrimPrefix(source, a.rows), a.view.RowScope(a.call, a.table), "t")
	} else {
		t, err = a.term(source, a.view.Scope(a.call), "r")
	}
	t.sql = a.column(t.sql)
	return t, err
}

func (a *aggregate) column(sql string) string {
	name := "v" + strconv.Itoa(len(a.inner))
	a.inner = append(a.inner, sql+" AS "+name)
	return "g." + name
}

func (a *aggregate) group(group entitywire.GroupKey, zone string) error {
	t, err := a.value(group.Field)
	switch {
	case err != nil:
		return err
	case group.Bucket == "":
	case !slices.Contains(group.Bucket.Enum(), group.Bucket) || t.kind != value.Date && t.kind != value.DateTime:
		return fmt.Errorf("a Bucket is one of %s, and needs a Date or a DateTime", fault.Choices(group.Bucket.Enum()))
	default:
		local := t.sql + "::timestamp"
		if t.kind == value.DateTime { // Without the colon, PostgreSQL takes a zone such as CET for a fixed offset.
			local = t.sql + " AT TIME ZONE " + a.args.Bind(":"+zone, "text")
		}
		t = term{sql: "date_trunc('" + string(group.Bucket) + "', " + local + ")::date", kind: value.Date}
	}
	a.outer = append(a.outer, t)
	return nil
}

func (a *aggregate) measure(measure entitywire.Measure) (err error) {
	t := term{sql: "*"}
	if measure.Field != "" {
		if t, err = a.value(measure.Field); err != nil {
			return err
		}
	} else if measure.Function != entitywire.Count {
		return errors.New("every Function but Count needs a Field")
	}
	currencies := t.currencies
	switch function := measure.Function; {
	case function == entitywire.Count:
		t, currencies = term{sql: "count(" + t.sql + ")", kind: value.Integer}, nil
	case function == entitywire.CountDistinct:
		t, currencies = term{sql: "count(DISTINCT " + t.sql + ")", kind: value.Integer}, nil
	case (function == entitywire.Sum || function == entitywire.Average) && a.table != nil && !a.isOfRow(measure.Field):
		return fmt.Errorf("with Rows, the record's own %s would count once for each row", fault.Quote(measure.Field))
	case function == entitywire.Sum && t.kind.IsNumber():
		t.sql, t.kind = "COALESCE(sum("+t.sql+"), 0)", value.Decimal
	case function == entitywire.Average && t.kind.IsNumber():
		t = term{sql: "(div(sum(" + t.sql + ") * 1e18, count(" + t.sql + ")) * 1e-18)", kind: value.Decimal}
	case (function == entitywire.Min || function == entitywire.Max) && t.kind != value.Boolean && t.kind != value.ID:
		t.sql = string(function) + "(" + t.sql + ")"
	default:
		return errors.New("a Function is one of " + fault.Choices(function.Enum()) + ", and must fit its field")
	}
	if a.outer = append(a.outer, t); currencies != nil {
		if least, greatest := currencies(); least != "" {
			a.mixed += " OR min(" + a.column(least) + ") <> max(" + a.column(greatest) + ")"
		}
	}
	return nil
}

func (a *aggregate) sql(keys int) string {
	source := a.source + " r"
	if a.table != nil {
		source += " JOIN " + a.table.Rows.Table + " t ON t.owner_id = r.id"
	}
	sql := "SELECT " + model.List(a.outer, func(t term) string { return t.kind.SelectAs(t.sql) + " AS figure" }) + ", " + a.mixed +
		" FROM (SELECT " + strings.Join(a.inner, ", ") + " FROM " + source + " WHERE " + a.condition() + " AND " + a.byIndexes(a.words, &a.args) + ") g"
	if keys == 0 {
		return sql
	}
	list := model.List(a.outer[:keys], func(t term) string { return t.sql })
	return sql + " GROUP BY " + list + " ORDER BY " + list + " LIMIT " + strconv.Itoa(MaxGroups+1)
}

package model

import (
	"slices"

	"github.com/purlin/purlin/internal/expr"
	"github.com/purlin/purlin/internal/op"
	"github.com/purlin/purlin/internal/pg"
	"github.com/purlin/purlin/internal/resource"
	"github.com/purlin/purlin/sdk/wire/entitywire"
)

// maxMergedSubjects is how many subjects of one responsibility, or tags, get a query each.
const maxMergedSubjects = 16

// Numbers writes queries that together give the numbers of some records, and perhaps of others.
// Each can be read from an index, in the order of the numbers.
type Numbers func(args *pg.Args) []string

// AssignedNumbers gives those of the records that match a filter, which may be nil, or else of those
// that the caller may view. It is nil unless one of the two depends on a responsibility.
func (d *Definition) AssignedNumbers(call *op.Call, filter *expr.Expression) Numbers {
	if len(d.Responsibilities) == 0 {
		return nil
	}
	var held []expr.Way
	var others []statement
	env := d.Env(call, nil, nil)
	if filter != nil {
		held = filter.Ways(env)
	}
	if held == nil || slices.ContainsFunc(held, func(way expr.Way) bool { return way.Responsibility == "" }) {
		if held, others = d.waysToView(call, env); held == nil {
			return nil
		}
	}
	return func(args *pg.Args) (queries []string) {
		for _, way := range held {
			holding := "SELECT number FROM " + way.Responsibility.HoldingSQL(call.Now, args) + " AND a.subject = "
			if len(way.Subjects) > maxMergedSubjects {
				queries = append(queries, holding+"ANY("+args.Bind(way.Subjects, "text[]")+")")
				continue
			}
			for _, subject := range way.Subjects {
				queries = append(queries, holding+args.Bind(subject, "text"))
			}
		}
		for _, s := range others {
			queries = append(queries, "SELECT number FROM "+d.Table+" o WHERE "+d.statementSQL(call, &s, entitywire.View, "o", args))
		}
		return queries
	}
}

// TaggedNumbers gives those of the records that match a filter. It is nil unless the filter needs a tag.
func (d *Definition) TaggedNumbers(call *op.Call, filter *expr.Expression) Numbers {
	names := filter.NeededTags(d.Env(call, nil, nil))
	if names == nil || len(names) > maxMergedSubjects {
		return nil
	}
	return func(args *pg.Args) (queries []string) {
		for _, name := range names {
			queries = append(queries, resource.Tags(d.ID).NumbersSQL(name, args))
		}
		return queries
	}
}

// waysToView splits the caller's View into the alternatives that need a responsibility, and the others.
func (d *Definition) waysToView(call *op.Call, env *expr.Env) (held []expr.Way, others []statement) {
	if d.AllowsAll(call, entitywire.View) {
		return nil, nil
	}
	for _, s := range d.statements {
		switch {
		case !s.grants(call, entitywire.View):
		case d.climbs(&s, entitywire.View):
			return nil, nil
		case s.where == nil:
			others = append(others, s)
		default:
			for _, way := range s.where.Ways(env) {
				same := func(w expr.Way) bool {
					return w.Responsibility == way.Responsibility && slices.Equal(w.Subjects, way.Subjects)
				}
				if s.where = way.Expression; way.Responsibility == "" {
					others = append(others, s)
				} else if !slices.ContainsFunc(held, same) {
					held = append(held, way)
				}
			}
		}
	}
	return held, others
}

package model

import (
	"slices"

	"github.com/purlin/purlin/internal/assignment"
	"github.com/purlin/purlin/internal/op"
	"github.com/purlin/purlin/internal/pg"
	"github.com/purlin/purlin/sdk/wire/entitywire"
)

// maxMergedSubjects is how many subjects get a query each.
const maxMergedSubjects = 16

// NumbersSQL writes queries that together give the number of every record that the caller may
// view, and perhaps of others, each from an index in the order of the numbers. It is for access
// that depends on a responsibility, and otherwise gives nil.
func (d *Definition) NumbersSQL(call *op.Call, args *pg.Args) (queries []string) {
	if len(d.Responsibilities) == 0 || d.AllowsAll(call, entitywire.View) {
		return nil
	}
	var held []assignment.Responsibility
	var others []statement
	for _, s := range d.statements {
		switch {
		case !s.grants(call, entitywire.View):
		case d.climbs(&s, entitywire.View):
			return nil
		case s.where == nil:
			others = append(others, s)
		default:
			for _, way := range s.where.Ways() {
				if s.where = way.Expression; way.Responsibility == "" {
					others = append(others, s)
				} else if !slices.Contains(held, way.Responsibility) {
					held = append(held, way.Responsibility)
				}
			}
		}
	}
	if held == nil {
		return nil
	}
	subjects := assignment.SubjectsOf(call.Caller.ID, call.Caller.Groups)
	for _, r := range held {
		holding := "SELECT number FROM " + r.HoldingSQL(call.Now, args) + " AND a.subject = "
		if len(subjects) > maxMergedSubjects {
			queries = append(queries, holding+"ANY("+args.Bind(subjects, "text[]")+")")
			continue
		}
		for _, subject := range subjects {
			queries = append(queries, holding+args.Bind(subject, "text"))
		}
	}
	for _, s := range others {
		queries = append(queries, "SELECT number FROM "+d.Table+" o WHERE "+d.statementSQL(call, &s, entitywire.View, "o", args))
	}
	return queries
}

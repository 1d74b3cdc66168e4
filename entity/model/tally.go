package model

import (
	"github.com/purlin/purlin/internal/expr"
	"github.com/purlin/purlin/internal/op"
	"github.com/purlin/purlin/internal/pg"
	"github.com/purlin/purlin/internal/value"
)

// Tally is a count that a module keeps of each record, which expressions read as record.Group.Name. It is
// fetched as a referenced record is, once the record is locked. So whatever raises it must lock the record too.
type Tally struct {
	Group, Name string
	// SQL writes the count for the record of a definition whose id an expression gives. With a call, it counts what that may see.
	SQL func(call *op.Call, definitionID, id string, args *pg.Args) string
}

// tallies is written only while packages initialise.
var tallies = map[string]*Tally{}

// DeclareTally makes a tally known.
func DeclareTally(t Tally) *Tally { tallies[t.Group] = &t; return &t }

// Counted is the Target of the link to a tally. It leads to a row that holds just the count.
type Counted struct {
	*Tally
	DefinitionID string
}

func (v *View) tallyColumn(call *op.Call, t *Tally) expr.Column {
	count := expr.Column{Kind: value.Integer, SQL: func(alias string) string { return alias + ".n" }}
	c := v.column(call, v.Columns[SlotID])
	c.OnlyPath, c.Link = true, &expr.Link{
		Target: Counted{t, v.ID},
		Shape:  func(name string) (expr.Column, bool) { return count, name == t.Name },
		From: func(owner, alias string, args *pg.Args) string {
			return "(SELECT " + t.SQL(call, v.ID, owner+".id", args) + " AS n) " + alias + " WHERE " + owner + ".id IS NOT NULL"
		},
	}
	return c
}

func isTally(link *expr.Link) bool {
	_, counted := link.Target.(Counted)
	return counted
}

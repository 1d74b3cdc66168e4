package model

import (
	"github.com/purlin/purlin/internal/guard"
	"github.com/purlin/purlin/internal/op"
	"github.com/purlin/purlin/sdk/wire/entitywire"
)

// GuardTarget is how invariants know the definition's records.
func (d *Definition) GuardTarget() guard.Target {
	return guard.Target{Category: entitywire.RecordCategory, ID: d.ID}
}

// Case asks about operations on a record, of which row is the whole.
func (d *Definition) Case(call *op.Call, row Row, operations ...string) *guard.Case {
	return &guard.Case{Call: call, Operations: operations, Describe: func(names *op.Names) []byte {
		return d.Through(names).AppendForCode(make([]byte, 0, RecordRoom), row)
	}}
}

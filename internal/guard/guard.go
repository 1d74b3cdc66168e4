// Package guard is how the owner of a resource asks whether the workspace's invariants allow an
// operation on it. The owner knows nothing of functions, and the judge nothing of the resource.
package guard

import (
	"context"

	"github.com/purlin/purlin/internal/config"
	"github.com/purlin/purlin/internal/fault"
	"github.com/purlin/purlin/internal/op"
	"github.com/purlin/purlin/internal/txn"
)

// The members of a denial's metadata, which hold the keys of the operation and of the invariant.
const (
	OperationMember = "Operation"
	InvariantMember = "Invariant"
)

// Target is the resources that one invariant can guard, such as the records of one definition.
// Category starts the keys of their operations, as "record" does "record.Update".
type Target struct{ Category, ID string }

// Needs says what judging some operations takes. It is zero if no enabled invariant covers them.
type Needs struct {
	Guarded bool
	// Reads is set if an invariant reads records. Locked holds the ids of the definitions that
	// nobody else may write, from before the resource is locked until the commit.
	Reads  bool
	Locked []string
}

// Case asks about operations on one resource, for a caller whose access allows them.
type Case struct {
	Call       *op.Call
	Operations []string
	// Describe writes the resource as JSON, by the keys of a build.
	Describe func(names *op.Names) []byte
	// Denials is filled by the judge, by operation. An invariant that fails denies with its failure.
	Denials map[string]*fault.Error
}

// Denial returns why the operations cannot all be done, or nil.
func (c *Case) Denial() *fault.Error {
	for _, operation := range c.Operations {
		if denial := c.Denials[operation]; denial != nil {
			return denial
		}
	}
	return nil
}

// Judge runs invariants.
type Judge interface {
	// Needs is quick, and allocates nothing while no invariant is enabled.
	Needs(snapshot *config.Snapshot, target Target, operations ...string) Needs
	// Judge fills in the denials of cases that share a snapshot. Invariants read within tx, which holds
	// what Needs asked for. With a nil tx they lock nothing, and the answer is only a forecast.
	Judge(ctx context.Context, tx *txn.Tx, target Target, cases ...*Case) error
}

// None is the judge of a host without functions.
type None struct{}

// Needs implements Judge.
func (None) Needs(*config.Snapshot, Target, ...string) Needs { return Needs{} }

// Judge implements Judge.
func (None) Judge(context.Context, *txn.Tx, Target, ...*Case) error { return nil }

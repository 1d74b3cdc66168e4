package model

import (
	"bytes"
	"cmp"
	"crypto/rand"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json"

	"github.com/purlin/purlin/entity/field"
	"github.com/purlin/purlin/internal/fault"
	"github.com/purlin/purlin/internal/op"
	"github.com/purlin/purlin/sdk/wire/entitywire"
)

// The errors of changing the catalog.
var (
	ErrDuplicate   = fault.Conflict("definitions.duplicate", "Another definition has this key or Id.")
	ErrUnsupported = fault.Refused("definitions.change.unsupported", "The change could lose or invalidate stored values, and is not supported.")
)

// Change takes a definition from one state to the next. Old is nil if it is new, and the same
// as New if nothing changes.
type Change struct {
	Old, New *Definition
}

// Revise returns the catalog with these declarations added, or put in the place of those with
// their keys. It gives a change, and what is wrong with it if anything, for each declaration.
func (c *Catalog) Revise(declarations []entitywire.Definition, roleExists func(string) bool) (*Catalog, []Change, []*fault.Error) {
	next := &Catalog{byID: maps.Clone(c.byID), byKey: maps.Clone(c.byKey)}
	changes, problems := make([]Change, len(declarations)), make([]*fault.Error, len(declarations))
	ids, revised := map[string]string{}, map[string]bool{}
	for key, d := range c.byKey {
		ids[key] = d.ID
	}
	for i := range declarations {
		changes[i].Old = c.byKey[declarations[i].Key]
		assignIDs(&declarations[i], changes[i].Old)
		ids[declarations[i].Key] = declarations[i].ID
	}
	for i, declared := range declarations {
		if revised[declared.Key] || changes[i].Old == nil && next.byID[declared.ID] != nil {
			problems[i] = ErrDuplicate.New().At("Key")
			continue
		}
		revised[declared.Key] = true
		if problems[i] = changes[i].plan(declared, ids, roleExists); problems[i] == nil {
			next.add(changes[i].New)
		}
	}
	return next, changes, problems
}

// assignIDs gives each field that has no Id that of the old field with its key, or else a new one.
func assignIDs(declared *entitywire.Definition, old *Definition) {
	oldIDs := map[string]string{}
	if old != nil {
		declared.ID = cmp.Or(declared.ID, old.ID)
		for _, f := range old.Fields {
			if !slices.ContainsFunc(declared.Fields, func(other entitywire.Field) bool { return other.ID == f.ID }) {
				oldIDs[f.Key] = f.ID
			}
		}
	}
	declared.ID = cmp.Or(declared.ID, newID())
	for i := range min(len(declared.Fields), MaxFields) {
		f := &declared.Fields[i]
		f.ID = cmp.Or(f.ID, oldIDs[f.Key], newID())
	}
}

// newID is short because history repeats it with every value.
func newID() string { return strings.ToLower(rand.Text()[:8]) }

func (c *Change) plan(declared entitywire.Definition, ids map[string]string, roleExists func(string) bool) (problem *fault.Error) {
	sent := declared.RowVersion
	if declared.RowVersion = "0"; c.Old != nil {
		declared.RowVersion = c.Old.Declared.RowVersion
		if problem = op.CheckRowVersion(cmp.Or(sent, declared.RowVersion), declared.RowVersion); problem != nil {
			return problem
		}
	}
	if c.New, problem = compile(declared, func(key string) string { return ids[key] }); problem != nil {
		return problem
	}
	var problems fault.List
	for i, s := range declared.Access {
		if !roleExists(s.Role) {
			problems.Add(field.ErrBadDefinition.Msgf("There is no role %s.", fault.Quote(s.Role)).At(fmt.Sprintf("Access[%d].Role", i)))
		}
	}
	if c.Old != nil {
		if bytes.Equal(c.New.Document(), c.Old.Document()) {
			c.New = c.Old
			return nil
		}
		problems.Add(c.checkLossless())
	}
	version, _ := strconv.Atoi(declared.RowVersion)
	c.New.Declared.RowVersion = strconv.Itoa(version + 1)
	return problems.Fault()
}

// Document returns the declaration as it is stored.
func (d *Definition) Document() []byte {
	document, _ := json.Marshal(d.Declared) // It was read from JSON, so it can be written.
	return document
}

func (c *Change) checkLossless() *fault.Error {
	if c.New.ID != c.Old.ID {
		return ErrUnsupported.Msgf("The definition %s has the Id %s, which cannot change.", c.Old.Key, c.Old.ID).At("Id")
	}
	var problems fault.List
	for _, old := range c.Old.Fields {
		f := c.New.ColumnByID(old.ID)
		if f == nil {
			problems.Add(ErrUnsupported.Msgf("The field %s is missing, and a field cannot be removed.", old.Key).At("Fields"))
			continue
		}
		lostOption := slices.ContainsFunc(old.Options, func(o entitywire.Option) bool {
			return !slices.ContainsFunc(f.Options, func(kept entitywire.Option) bool { return kept.Key == o.Key })
		})
		changed := map[string]bool{
			"Key": f.Key != old.Key, "Type": f.Type != old.Type, "Scale": f.Places != old.Places,
			"Target": f.TargetID != old.TargetID, "MaxLength": f.Length() < old.Length(), "Options": lostOption,
		}
		for _, member := range []string{"Key", "Type", "Scale", "Target", "MaxLength", "Options"} {
			if changed[member] {
				problems.Add(ErrUnsupported.Msgf("The %s of the field %s cannot change in this way.", member, old.Key).
					At(fmt.Sprintf("Fields[%d].%s", f.Slot-firstFieldSlot, member)))
				break
			}
		}
	}
	return problems.Fault()
}

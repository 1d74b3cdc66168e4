package model

import (
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/purlin/purlin/internal/config"
	"github.com/purlin/purlin/internal/fault"
	"github.com/purlin/purlin/internal/op"
	"github.com/purlin/purlin/sdk/wire/entitywire"
	"github.com/purlin/purlin/settings"
)

// The errors of finding a definition.
var (
	ErrNoDefinition    = fault.NotFound("definitions.notFound", "There is no such definition.")
	ErrStaleDefinition = fault.Conflict("definitions.staleVersion", "The definition has changed since the version that the request expects.")
)

// Part is the catalog's place in the configuration.
var Part = config.NewPart[*Catalog]("definitions")

// Catalog holds every definition. It never changes.
type Catalog struct {
	Settings *settings.Settings
	Removed  []Removed
	// AccessFollows is set if the access to some record depends on another.
	AccessFollows bool

	byID, byKey map[string]*Definition
	// viewRoles holds the roles that any field names in its ViewRoles.
	viewRoles map[string]bool
}

// Removed is a field or a definition that was removed.
type Removed struct {
	// FieldID is "" for a definition. TableID is set for a field of a table's rows.
	DefinitionID, FieldID, TableID string
	At                             time.Time
	// Declaration is nil once the values are destroyed.
	Declaration []byte
}

// Compile checks declarations whose ids are set. It returns the mistakes by the declarations'
// places, and a catalog only if there are none. roleExists may be nil for what is stored already.
func Compile(declarations []entitywire.Definition, formats *settings.Settings, removed []Removed, roleExists func(string) bool) (*Catalog, map[int]*fault.Error) {
	c := &Catalog{Settings: formats, Removed: removed, byID: map[string]*Definition{}, byKey: map[string]*Definition{}, viewRoles: map[string]bool{}}
	ids, compilers := map[string]string{}, make([]*compiler, len(declarations))
	for _, declared := range declarations {
		ids[declared.Key] = declared.ID
	}
	mistakes := func() map[int]*fault.Error {
		found := map[int]*fault.Error{}
		for i, one := range compilers {
			if problem := one.problems.Fault(); problem != nil {
				found[i] = problem
			}
		}
		return found
	}
	for i, declared := range declarations {
		if compilers[i] = layOut(c, declared, ids); c.byID[declared.ID] != nil || c.byKey[declared.Key] != nil {
			compilers[i].problems.Add(ErrDuplicate.Msgf("Another definition has the key or the Id of %s.", fault.Quote(declared.Key)).At("Key"))
		}
		c.byID[declared.ID], c.byKey[declared.Key] = compilers[i].Definition, compilers[i].Definition
	}
	if found := mistakes(); len(found) > 0 { // What follows would report every use of a broken field.
		return nil, found
	}
	for _, one := range compilers {
		one.finish()
		for _, named := range one.roles {
			if roleExists != nil && !roleExists(named[1]) {
				one.refuse(named[0], "There is no role %s.", fault.Quote(named[1]))
			}
		}
	}
	if found := mistakes(); len(found) > 0 {
		return nil, found
	}
	for _, one := range compilers {
		one.checkInheritance()
	}
	if found := mistakes(); len(found) > 0 {
		return nil, found
	}
	for _, d := range c.byID {
		d.searchAnchors()
		slices.SortFunc(d.StandIns, func(a, b StandIn) int { return strings.Compare(a.Key, b.Key) })
	}
	c.guard()
	c.selectForAccess()
	return c, nil
}

// ByID finds a definition. It returns nil if there is none.
func (c *Catalog) ByID(id string) *Definition { return c.byID[id] }

// All lists the definitions, by key.
func (c *Catalog) All() []*Definition {
	return slices.SortedFunc(maps.Values(c.byID), func(a, b *Definition) int { return strings.Compare(a.Key, b.Key) })
}

// ViewFor finds a definition of no module as a call knows it, without the fields that are hidden from its caller.
func ViewFor(call *op.Call, key string) (*View, *fault.Error) { return Records.ViewFor(call, key) }

// ViewFor is that of the package for a definition of this family.
func (f *Family) ViewFor(call *op.Call, name string) (*View, *fault.Error) {
	view, problem := Part.In(call.Config).Unlimited(f.Key(name), call.Names)
	if problem != nil || view.Family != f {
		return nil, ErrNoDefinition.Msgf("There is no %s %s.", f.Noun, fault.Quote(name))
	}
	return view.For(call.Caller), nil
}

// ViewInPath is ViewFor for the key in the call's path, in the family that its operation is for.
func ViewInPath(call *op.Call) (*View, *fault.Error) {
	return FamilyOf(call.Operation.KeyPrefix).ViewFor(call, call.Param("key"))
}

// Unlimited finds a definition, with all its fields, by today's key or, if names is not nil, by a build's.
func (c *Catalog) Unlimited(key string, names *op.Names) (*View, *fault.Error) {
	d := c.byKey[key]
	if names != nil {
		d = c.byID[names.Entities[key].ID]
	}
	if d == nil {
		return nil, ErrNoDefinition.Msgf("There is no definition %s.", fault.Quote(key))
	}
	return d.Through(names), nil
}

// PerDefinition keeps one T for each definition, and makes a new one when the definition changes.
type PerDefinition[T any] struct {
	New  func(*Definition) T
	kept sync.Map
}

type keptFor[T any] struct {
	definition *Definition
	value      T
}

// For returns the definition's T.
func (p *PerDefinition[T]) For(d *Definition) T {
	for {
		found, _ := p.kept.Load(d.ID)
		old, ok := found.(*keptFor[T])
		if ok && old.definition == d {
			return old.value
		}
		if fresh := (&keptFor[T]{d, p.New(d)}); ok {
			p.kept.CompareAndSwap(d.ID, old, fresh)
		} else {
			p.kept.LoadOrStore(d.ID, fresh)
		}
	}
}

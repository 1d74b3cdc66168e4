package model

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/purlin/purlin/internal/config"
	"github.com/purlin/purlin/internal/fault"
	"github.com/purlin/purlin/internal/op"
	"github.com/purlin/purlin/sdk/wire/entitywire"
)

// ErrNoDefinition reports a key that no definition has.
var ErrNoDefinition = fault.NotFound("definitions.notFound", "There is no such definition.")

// Part is the catalog's place in the configuration.
var Part = config.NewPart[*Catalog]("definitions")

// Catalog holds every definition. It never changes.
type Catalog struct {
	byID, byKey map[string]*Definition
}

// NewCatalog compiles the stored definitions. Those that previous, which may be nil, has at
// the same version are taken from it.
func NewCatalog(stored []entitywire.Definition, previous *Catalog) (*Catalog, error) {
	c := &Catalog{byID: map[string]*Definition{}, byKey: map[string]*Definition{}}
	ids := map[string]string{}
	for _, declared := range stored {
		ids[declared.Key] = declared.ID
	}
	for _, declared := range stored {
		if previous != nil {
			if d := previous.byID[declared.ID]; d != nil && d.Declared.RowVersion == declared.RowVersion {
				c.add(d)
				continue
			}
		}
		d, problem := compile(declared, func(key string) string { return ids[key] })
		if problem != nil {
			return nil, fmt.Errorf("the stored definition %s is not valid: %s", declared.Key, problem.Error())
		}
		c.add(d)
	}
	return c, nil
}

func (c *Catalog) add(d *Definition) { c.byID[d.ID], c.byKey[d.Key] = d, d }

// ByID finds a definition. It returns nil if there is none.
func (c *Catalog) ByID(id string) *Definition { return c.byID[id] }

// All lists the definitions, by key.
func (c *Catalog) All() []*Definition {
	return slices.SortedFunc(maps.Values(c.byID), func(a, b *Definition) int { return strings.Compare(a.Key, b.Key) })
}

// View finds a definition by today's key or, if names is not nil, by a build's.
func (c *Catalog) View(key string, names *op.Names) (*View, *fault.Error) {
	if names == nil {
		if d := c.byKey[key]; d != nil {
			return d.own, nil
		}
	} else if d := c.byID[names.Entities[key].ID]; d != nil {
		return d.viewThrough(names, key), nil
	}
	return nil, ErrNoDefinition.Msgf("There is no definition %s.", fault.Quote(key))
}

// Names returns the ids behind today's keys.
func (c *Catalog) Names() *op.Names {
	names := &op.Names{Entities: map[string]op.EntityNames{}}
	for key, d := range c.byKey {
		names.Entities[key] = op.EntityNames{ID: d.ID, Fields: map[string]string{}}
		for _, f := range d.Fields {
			names.Entities[key].Fields[f.Key] = f.ID
		}
	}
	return names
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

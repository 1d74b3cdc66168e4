package model

import (
	"bytes"
	"slices"

	"encoding/json/v2"

	"github.com/purlin/purlin/entity/field"
	"github.com/purlin/purlin/sdk/wire/entitywire"
)

// Restorable returns the removed field, or with "" the removed definition, that has the id and
// still has its values. It returns nil if there is none.
func (c *Catalog) Restorable(definitionID, fieldID string) *Removed {
	if r := c.removed(definitionID, fieldID); r != nil && r.Declaration != nil {
		return r
	}
	return nil
}

func (c *Catalog) removed(definitionID, fieldID string) *Removed {
	if i := slices.IndexFunc(c.Removed, func(r Removed) bool { return r.DefinitionID == definitionID && r.FieldID == fieldID }); i >= 0 {
		return &c.Removed[i]
	}
	return nil
}

// Keep writes the Declaration of a Removed. It names each target by id, which outlasts a rename.
func (c *Catalog) Keep(declared entitywire.Definition) []byte {
	declared = deepCopy(declared)
	eachDeclared(&declared, func(f, _ *entitywire.Field) {
		if target := c.byKey[f.Target]; target != nil {
			f.Target = target.ID
		}
	})
	kept, _ := json.Marshal(declared) // It was read from JSON.
	return kept
}

// Kept reads what Keep wrote, and names each target by today's key. A removed definition gets the key given.
func (c *Catalog) Kept(r *Removed, key string) (declared entitywire.Definition, _ error) {
	err := json.Unmarshal(r.Declaration, &declared)
	if key != "" {
		declared.Key = FamilyOf(declared.Key).Key(key)
	}
	eachDeclared(&declared, func(f, _ *entitywire.Field) {
		if target := c.byID[f.Target]; target != nil {
			f.Target = target.Key
		} else if f.Target == r.DefinitionID {
			f.Target = declared.Key
		}
	})
	return declared, err
}

// keptField is a field whose values wait to be restored.
type keptField struct {
	entitywire.Field
	tableID string
	// with is the id of the field whose removal took it along, or its own, or "" for the definition.
	with string
}

func (c *Catalog) keptFields(definitionID string) map[string]keptField {
	kept := map[string]keptField{}
	for _, r := range c.Removed {
		var declared entitywire.Definition
		if r.DefinitionID != definitionID || json.Unmarshal(r.Declaration, &declared) != nil {
			continue
		}
		eachDeclared(&declared, func(f, table *entitywire.Field) {
			if table != nil {
				kept[f.ID] = keptField{*f, table.ID, r.FieldID}
			} else {
				kept[f.ID] = keptField{*f, r.TableID, r.FieldID}
			}
		})
	}
	return kept
}

// fits reports whether the kept values suit the field unseen, for no scan reads them.
func (k keptField) fits(f *field.Field) bool {
	was, _ := json.Marshal(Limits(k.Field, k.Target)) // Both were read from JSON.
	is, _ := json.Marshal(Limits(f.Field, f.TargetID))
	return bytes.Equal(was, is)
}

// Limits returns the part of a declaration that says which values, other than none, a field may hold.
func Limits(f entitywire.Field, targetID string) entitywire.Field {
	return entitywire.Field{
		Type: f.Type, MaxLength: f.MaxLength, Pattern: f.Pattern, Semantic: f.Semantic,
		Scale: f.Scale, Minimum: f.Minimum, Maximum: f.Maximum, Options: f.Options, Schema: f.Schema, Target: targetID, Single: f.Single,
	}
}

func deepCopy(declared entitywire.Definition) (copied entitywire.Definition) {
	document, _ := json.Marshal(declared) // It was read from JSON.
	_ = json.Unmarshal(document, &copied)
	return copied
}

package schema

import (
	"context"
	"fmt"
	"regexp"
	"slices"

	"github.com/purlin/purlin/entity/field"
	"github.com/purlin/purlin/entity/model"
)

// shadowSuffix ends the name of an index on a shadow column, until the switch.
const shadowSuffix = "_n"

var identifier = regexp.MustCompile(`\w+`)

func createIndex(index model.Index, how string) string {
	unique := map[bool]string{true: "UNIQUE "}[index.Unique]
	return fmt.Sprintf("CREATE %sINDEX %s %s ON %s %s", unique, how, index.Name, index.Table, index.Body)
}

// planBlanks gives a shadow to each new column of an index, so that the switch need not build it.
func (m *migration) planBlanks() {
	for _, index := range m.New.Indexes {
		for _, f := range index.Fields {
			f = storedIn(f)
			columns := m.existing.columns[index.Table]
			if _, exists := columns[f.Column]; exists || columns == nil || m.isShadowed(f) {
				continue
			}
			if f.Required && !f.Initial.IsNull() {
				m.shadow(f)
			} else {
				m.blank = append(m.blank, f)
			}
		}
	}
}

// inShadows rewrites SQL over the fields to read the shadows of those that have one.
func (p *Plan) inShadows(sql string, fields []*field.Field) string {
	return identifier.ReplaceAllStringFunc(sql, func(name string) string {
		if slices.ContainsFunc(fields, func(f *field.Field) bool { return storedIn(f).Column == name && p.isShadowed(storedIn(f)) }) {
			return shadowPrefix + name
		}
		return name
	})
}

// ahead returns an index as it is before the switch.
func (p *Plan) ahead(index model.Index) model.Index {
	if body := p.inShadows(index.Body, index.Fields); body != index.Body {
		index.Name, index.Body = index.Name+shadowSuffix, body
	}
	return index
}

// buildIndexes builds those of every table that exists, while saves go on.
func (p *Plan) buildIndexes(ctx context.Context) error {
	for _, d := range p.next.All() {
		for _, index := range d.Indexes {
			if index = p.ahead(index); p.existing.indexes[index.Name] || p.existing.columns[index.Table] == nil {
				continue
			}
			if _, err := p.session.Exec(ctx, createIndex(index, "CONCURRENTLY")); err != nil {
				return err
			}
		}
	}
	return nil
}

// indexSQL returns what the switch has left to do for an index.
func (p *Plan) indexSQL(index model.Index) []string {
	if p.existing.columns[index.Table] == nil {
		return []string{createIndex(index, "")}
	}
	if built := p.ahead(index); built.Name != index.Name {
		return []string{"ALTER INDEX " + model.Schema + built.Name + " RENAME TO " + index.Name}
	}
	return nil
}

package build

import (
	"cmp"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"maps"
	"slices"
	"strings"

	"github.com/purlin/purlin/entity/model"
	"github.com/purlin/purlin/internal/op"
)

// Outdated says what a build's source must change to mean, with the catalog's own keys and types,
// what it meant when it was built with these names.
func Outdated(source Source, names *op.Names, catalog *model.Catalog) ([]string, error) {
	schema, _, err := Schema(catalog, nil)
	if err != nil {
		return nil, err
	}
	was, wasErr := declarations(source.Schema)
	now, nowErr := declarations(schema)
	lines := renamed(names, catalog)
	identifiers, _ := mentioned(source.Files)
	isUsed := func(structure string) bool { // A row's struct starts with the name of its record's.
		return slices.ContainsFunc(slices.Collect(maps.Keys(names.Entities)), func(key string) bool {
			return names.Entities[key].Used && strings.HasPrefix(structure, goName(key))
		})
	}
	for _, name := range slices.Sorted(maps.Keys(was)) {
		structure, member, isMember := strings.Cut(name, ".")
		switch meaning, exists := now[name]; {
		case !identifiers[cmp.Or(member, name)] || isMember && (!exists || !isUsed(structure)):
		case !exists:
			lines = append(lines, fmt.Sprintf("schema.%s no longer exists.", name))
		case meaning != was[name]:
			lines = append(lines, fmt.Sprintf("schema.%s was %s, and is now %s.", name, was[name], meaning))
		}
	}
	return lines, cmp.Or(wasErr, nowErr)
}

func renamed(names *op.Names, catalog *model.Catalog) (lines []string) {
	say := func(what, was, now string) {
		lines = append(lines, fmt.Sprintf("The %s%s is now %s. For it, write %s in place of %s, and in strings %s in place of %s.", what, was, now, goName(now), goName(was), now, was))
	}
	for _, key := range slices.Sorted(maps.Keys(names.Entities)) {
		known := names.Entities[key]
		d := catalog.ByID(known.ID)
		if d == nil || !known.Used {
			continue
		}
		if d.Key != key {
			say("definition ", key, d.Key)
		}
		for _, path := range slices.Sorted(maps.Keys(known.Fields)) {
			own := strings.LastIndex(path, ".") + 1
			if f := d.ColumnByID(known.Fields[path].ID); f != nil && known.Fields[path].Used && f.Key != path[own:] {
				say("field "+key+"."+path[:own], path[own:], f.Key)
			}
		}
	}
	return lines
}

// declarations tells what each name of a generated package stands for. A struct's members come as "Struct.Member".
func declarations(schema string) (map[string]string, error) {
	file, err := parser.ParseFile(token.NewFileSet(), SchemaFile, schema, parser.SkipObjectResolution)
	if err != nil {
		return nil, err
	}
	all := map[string]string{}
	for node := range ast.Preorder(file) {
		switch spec := node.(type) {
		case *ast.ValueSpec:
			all[spec.Names[0].Name] = types.ExprString(spec.Values[0])
		case *ast.TypeSpec:
			all[spec.Name.Name] = "a type"
			if structure, ok := spec.Type.(*ast.StructType); ok {
				for _, member := range structure.Fields.List {
					all[spec.Name.Name+"."+member.Names[0].Name] = types.ExprString(member.Type) + " " + member.Tag.Value
				}
			}
		}
	}
	return all, nil
}

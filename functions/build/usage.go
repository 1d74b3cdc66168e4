package build

import (
	"go/scanner"
	"go/token"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/purlin/purlin/entity/model"
	"github.com/purlin/purlin/internal/op"
)

var word = regexp.MustCompile(`\w+`)

// mentioned returns the identifiers in the Go files, and the words in their strings and in the assets.
func mentioned(files map[string]string) (identifiers, words map[string]bool) {
	identifiers, words = map[string]bool{}, map[string]bool{}
	addWords := func(text string) {
		for _, w := range word.FindAllString(text, -1) {
			words[w] = true
		}
	}
	for name, content := range files {
		if strings.HasPrefix(name, "assets/") { // An embedded text may be a filter.
			addWords(content)
		}
		if path.Ext(name) != ".go" {
			continue
		}
		var s scanner.Scanner
		s.Init(token.NewFileSet().AddFile(name, -1, len(content)), []byte(content), nil, 0)
		for _, kind, text := s.Scan(); kind != token.EOF; _, kind, text = s.Scan() {
			if kind == token.IDENT {
				identifiers[text] = true
			}
			if kind == token.STRING {
				addWords(text)
			}
		}
	}
	return identifiers, words
}

// usage goes by names alone, since filters name fields in strings that no compiler reads. It errs
// towards "used", which costs only that a change must bring its source along.
func (g *generator) usage(catalog *model.Catalog, files map[string]string) *op.Names {
	identifiers, words := mentioned(files)
	mentions := func(what any, key string) bool {
		return words[key] || slices.ContainsFunc(g.goNames[what], func(name string) bool { return identifiers[name] })
	}
	used := map[*model.Definition]bool{}
	var reach func(d *model.Definition)
	reach = func(d *model.Definition) {
		used[d] = true
		for _, f := range d.AllFields() {
			if target := d.Target(f); target != nil && !used[target] && (words[f.Key] || f.IsAnchor()) { // A path may lead there.
				reach(target)
			}
		}
	}
	names := &op.Names{Entities: map[string]op.EntityNames{}}
	for _, d := range catalog.All() {
		if mentions(d, d.Family.NameOf(d.Key)) {
			reach(d)
		}
	}
	for _, d := range catalog.All() {
		entity := op.EntityNames{ID: d.ID, Used: used[d], Fields: map[string]op.FieldName{}}
		for _, f := range d.AllFields() {
			entity.Fields[f.Path()] = op.FieldName{ID: f.ID, Form: f.Form(), Used: used[d] && mentions(f, f.Key)}
		}
		names.Entities[d.Key] = entity
	}
	return names
}

package model

import (
	"slices"
	"strings"

	"github.com/purlin/purlin/entity/field"
	"github.com/purlin/purlin/internal/expr"
	"github.com/purlin/purlin/sdk/wire/entitywire"
)

// renames holds new keys, by the *field.Field or *Definition that has the old one.
type renames map[any]string

func (c *Catalog) renamesIn(put []entitywire.Definition) renames {
	found := renames{}
	for i := range put {
		old := c.byID[put[i].ID]
		if old == nil {
			continue
		}
		if old.Key != put[i].Key {
			found[old] = put[i].Key
		}
		eachDeclared(&put[i], func(f, _ *entitywire.Field) {
			if was := old.ColumnByID(f.ID); was != nil && was.Key != f.Key {
				found[was] = f.Key
			}
		})
	}
	return found
}

// mention is a text in a declaration that names fields or a definition.
type mention struct {
	// role says which kind of member holds it.
	role string
	text *string
	// rewrite returns the text with the new keys.
	rewrite func(text string) string
}

// follow returns the declaration with each text that it shares with this definition rewritten to
// the new keys. A text that was edited is taken to use them already.
func (d *Definition) follow(declared entitywire.Definition, r renames) entitywire.Definition {
	followed, unedited := deepCopy(declared), map[[2]string]bool{}
	for _, m := range d.mentions(&d.Declared, r) {
		unedited[[2]string{m.role, *m.text}] = true
	}
	for _, m := range d.mentions(&followed, r) {
		if *m.text != "" && unedited[[2]string{m.role, *m.text}] {
			*m.text = m.rewrite(*m.text)
		}
	}
	return followed
}

// mentions lists the texts of a declaration, each to be read as this definition knows its fields.
func (d *Definition) mentions(declared *entitywire.Definition, r renames) (all []mention) {
	add := func(role string, text *string, rewrite func(string) string) {
		all = append(all, mention{role, text, rewrite})
	}
	path := func(text string) string { return r.path(d.own, text) }
	source := func(purpose use, f *field.Field) func(string) string {
		return func(text string) string { return r.expression(text, d.scope(purpose, f)) }
	}
	add("display", &declared.DisplayField, path)
	add("parent", &declared.Parent, path)
	add("template", &declared.DisplayTemplate, func(text string) string {
		return placeholder.ReplaceAllStringFunc(text, func(found string) string { return "{" + path(found[1:len(found)-1]) + "}" })
	})
	for _, index := range slices.Concat(declared.Indexes, declared.Uniques) {
		for i := range index.Fields {
			add("index", &index.Fields[i], path)
		}
	}
	for _, section := range declared.Layout {
		for i := range section.Fields {
			add("layout", &section.Fields[i], path)
		}
	}
	for i := range declared.Search {
		add("search", &declared.Search[i], path)
	}
	for i := range declared.Statements {
		add("statement", &declared.Statements[i].Check, source(forStatement, nil))
	}
	for i := range declared.Rules {
		add("rule", &declared.Rules[i].Check, source(forSave, nil))
		add("rule field", &declared.Rules[i].Field, path)
	}
	for i := range declared.Access {
		add("access", &declared.Access[i].Where, source(forAccess, nil))
		add("inherit", &declared.Access[i].Inherit, path)
	}
	if module := declared.Module; module != nil {
		for i, was := range module.Conditions {
			add("condition "+was.Target, &module.Conditions[i].Check, func(text string) string { return r.expression(text, d.conditionScope(was)) })
			add("condition target", &module.Conditions[i].Target, func(key string) string { return r.key(d.Catalog.byKey[key], key) })
		}
	}
	for i := range declared.Changes {
		change := &declared.Changes[i]
		add("change "+change.Field, &change.Value, source(forSave, d.own.Find(change.Field)))
		add("change "+change.Field, &change.When, source(forSave, d.own.Find(change.Field)))
		add("change field", &change.Field, path)
	}
	eachDeclared(declared, func(f, _ *entitywire.Field) {
		was := d.ColumnByID(f.ID)
		if was == nil {
			return
		}
		for _, text := range []*string{&f.Computed, &f.RequiredWhen, &f.EditableWhen} {
			add(f.ID, text, source(forSave, was))
		}
		if f.Series != nil {
			add(f.ID, &f.Series.When, source(forSave, was))
		}
		target := d.Target(was)
		if target == nil {
			return
		}
		add(f.ID+" target", &f.Target, func(key string) string { return r.key(target, key) })
		add(f.ID+" via", &f.Via, func(key string) string { return r.key(was.Back, key) })
		add(f.ID+" eligible", &f.Eligible, source(forEligible, was))
		for i := range min(len(f.Hierarchy), len(was.Levels)) {
			add(f.ID+" level "+was.Levels[i].ID, &f.Hierarchy[i], func(key string) string { return r.key(was.Levels[i], key) })
		}
	})
	return all
}

func (r renames) key(of any, old string) string {
	if key, renamed := r[of]; renamed {
		return key
	}
	return old
}

// path rewrites "-customer.name". What follows the last field, such as a part, stays.
func (r renames) path(v *View, text string) string {
	plain := strings.TrimPrefix(text, "-")
	names := strings.Split(plain, ".")
	for n := len(names); n > 0; n-- {
		if hops, err := v.Resolve(strings.Join(names[:n], ".")); err == nil {
			for i, hop := range hops {
				names[i] = r.key(hop.Field, names[i])
			}
			break
		}
	}
	return strings.TrimSuffix(text, plain) + strings.Join(names, ".")
}

func (r renames) expression(source string, scope expr.Scope) string {
	e, err := expr.CompileValue(source, scope)
	if err != nil {
		return source
	}
	text := []rune(source)
	slices.SortFunc(e.Uses, func(a, b expr.Use) int { return b.From - a.From })
	for _, use := range slices.CompactFunc(e.Uses, func(a, b expr.Use) bool { return a.From == b.From }) {
		if f, ok := use.Field.(*field.Field); ok && r[f] != "" {
			text = slices.Replace(text, use.From, use.To, []rune(strings.Replace(string(text[use.From:use.To]), f.Key, r[f], 1))...)
		}
	}
	return string(text)
}

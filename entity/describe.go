package entity

import (
	"bytes"
	"fmt"
	"maps"
	"slices"
	"strings"

	"encoding/json/jsontext"
	"encoding/json/v2"

	"github.com/purlin/purlin/entity/model"
	"github.com/purlin/purlin/sdk/wire/entitywire"
)

// describe adds a change to a preview, in words.
func describe(change model.Change, preview *entitywire.Preview) {
	say := func(format string, args ...any) {
		preview.Changes = append(preview.Changes, fmt.Sprintf(format, args...))
	}
	remove := func(what string) {
		say("remove %s", what)
		preview.Removals = append(preview.Removals, what)
	}
	old, next := change.Old, change.New
	switch {
	case next == nil:
		remove(old.Title())
		return
	case old == nil:
		say("create %s", next.Title())
		return
	case old.Key != next.Key:
		say("rename %s to %s", old.Title(), next.Family.NameOf(next.Key))
	}
	if members := differing(change.Was, next.Declared); members != "" && !next.InModule() {
		say("change %s: %s", next.Title(), members)
	} else if old.Key == next.Key {
		say("change %s", next.Title())
	}
	before, after := byID(change.Was.Fields), byID(next.Declared.Fields)
	for _, f := range next.AllFields() {
		was := old.ColumnByID(f.ID)
		if f.OfModule() {
			continue
		} else if was == nil {
			say("add field %s.%s", next.Key, f.Path())
			continue
		}
		if was.Key != f.Key {
			say("rename field %s.%s to %s", next.Key, was.Path(), f.Key)
		}
		if was.Type != f.Type {
			say("convert field %s.%s from %s to %s", next.Key, f.Path(), was.Type, f.Type)
		}
		if members := differing(before[f.ID], after[f.ID]); members != "" {
			say("change field %s.%s: %s", next.Key, f.Path(), members)
		}
	}
	for _, f := range change.Removed() {
		if !f.OfModule() { // Its module makes sure that no record has a value there.
			remove("field " + next.Key + "." + f.Path())
		}
	}
}

// byID returns the fields, and those of their tables.
func byID(fields []entitywire.Field) map[string]entitywire.Field {
	all := map[string]entitywire.Field{}
	for _, f := range fields {
		all[f.ID] = f
		maps.Copy(all, byID(f.Fields))
	}
	return all
}

// differing names the members in which two declarations differ, but for those that have lines of their own.
func differing(was, now any) string {
	var members [2]map[string]jsontext.Value
	for i, declared := range []any{was, now} {
		document, _ := json.Marshal(declared) // It was read from JSON.
		_ = json.Unmarshal(document, &members[i])
	}
	names := slices.AppendSeq(slices.Collect(maps.Keys(members[0])), maps.Keys(members[1]))
	slices.Sort(names)
	return strings.Join(slices.DeleteFunc(slices.Compact(names), func(name string) bool {
		return slices.Contains([]string{"Key", "Type", "Fields", "RowVersion"}, name) || bytes.Equal(members[0][name], members[1][name])
	}), ", ")
}

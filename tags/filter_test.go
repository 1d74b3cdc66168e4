package tags_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	. "github.com/purlin/purlin/host/hosttest"
)

func TestFiltersAgreeWithAPlainList(t *testing.T) {
	t.Parallel()
	ws := New(t).Define(notes)
	ann, random := ws.User("ann"), rand.New(rand.NewPCG(1, 2))
	type note struct {
		title        string
		tags         []string
		seen, active bool
	}
	var all []note
	for i := range 60 {
		n := note{title: fmt.Sprintf("%s %02d", []string{"even", "odd"}[i%2], i), seen: random.IntN(3) > 0, active: random.IntN(6) > 0}
		n.tags = slices.DeleteFunc([]string{"red", "Grün", "5%"}, func(string) bool { return random.IntN(2) == 0 })
		r := ws.Create("note", Values{"title": n.title, "reader": map[bool]string{true: "ann", false: "owner"}[n.seen]})
		if replace(ws.Client, r, n.tags...).OK(); !n.active {
			ws.Archive(r)
		}
		all = append(all, n)
	}
	for filter, holds := range map[string]func(has func(string) bool, n note) bool{
		"'RED' in record.Tags":                            func(has func(string) bool, _ note) bool { return has("red") },
		"params.tag in record.Tags":                       func(has func(string) bool, _ note) bool { return has("Grün") },
		"'none' in record.Tags":                           func(func(string) bool, note) bool { return false },
		"'red' not in record.Tags":                        func(has func(string) bool, _ note) bool { return !has("red") },
		"'red' in record.Tags && '5%' in record.Tags":     func(has func(string) bool, _ note) bool { return has("red") && has("5%") },
		"'red' in record.Tags || '5%' in record.Tags":     func(has func(string) bool, _ note) bool { return has("red") || has("5%") },
		"!('red' in record.Tags) && '5%' in record.Tags":  func(has func(string) bool, _ note) bool { return !has("red") && has("5%") },
		"'red' in record.Tags || len(record.Tags) == 0":   func(has func(string) bool, n note) bool { return has("red") || len(n.tags) == 0 },
		"'red' in record.Tags && record.title > 'odd 30'": func(has func(string) bool, n note) bool { return has("red") && n.title > "odd 30" },
	} {
		var want []string
		for _, n := range all {
			if n.seen && n.active && holds(func(name string) bool { return slices.Contains(n.tags, name) }, n) {
				want = append(want, n.title)
			}
		}
		query := func(more Values) Values {
			more["Filter"], more["Params"], more["Limit"] = filter, Values{"tag": "GRU\u0308N"}, 7
			return more
		}
		Equal(t, want, ann.Column("note", "title", query(Values{"Sort": []string{"Number"}})))
		Equal(t, len(want), int(*ann.Query("note", query(Values{"Count": true})).TotalCount))
		slices.Sort(want)
		Equal(t, want, ann.Column("note", "title", query(Values{"Sort": []string{"title"}})))
		odd := append([]string(nil), slices.DeleteFunc(want, func(title string) bool { return title < "odd" })...)
		Equal(t, odd, ann.Column("note", "title", query(Values{"Sort": []string{"title"}, "Search": "odd"})))
	}
	for _, filter := range []string{"record.title in record.Tags", "record.Tags == 'red'", "1 in record.Tags"} {
		ann.TryQuery("note", Values{"Filter": filter}).Fails(400, "query.filter.invalid@Filter")
	}
	Equal(t, 0, len(ann.Query("note", Values{"Filter": "params.tag in record.Tags", "Params": Values{"tag": nil}}).Items))
}

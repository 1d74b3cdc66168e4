package functions_test

import (
	"net/http"
	"testing"

	. "github.com/purlin/purlin/host/hosttest"
)

func TestSDKCallsFromAFunction(t *testing.T) {
	t.Parallel()
	ws := New(t)
	ws.Apply(Files(t, "testdata/calls", nil)).OK()
	ann := ws.User("ann")
	for command, want := range map[string][]string{
		"bulk": {
			"[[Created Created Created instances.duplicate@sku field.outOfRange@price]]",
			"[[Updated Updated security.concurrency.staleRowVersion@RowVersion]]",
			"[[Unchanged Updated Archived Created]]",
			"[Hex nut 2 true]",
			"[true [b1 b2 b5] 0]",
		},
		"merge":     {"[m2 true true]", "[Archive merge]", "[true]"},
		"move":      {"[[o3 o1 o2]]", "[[o3 o2 o1]]", "[[o2 o1 o3]]"},
		"aggregate": {"[2027-06-01 1 987654321098765432.11]", "[2027-07-01 2 1975308642197530864.22]"},
		"include":   {"[[i2] [i3]]", "[2 [i1]]", "[[i1 i2]]", "[[i1 i2]]"},
		"past":      {"[[Created]]", "[Old 1 ann true 2]", "[true]"},
		"dryRun":    {"[202 field.required [sku name] [gross]]", "[8 0 2]"},
	} {
		keyed := ws.Key(command)
		if answer := keyed.Post("commands/"+command, nil); answer.Success {
			Equal(t, want, Data[[]string](answer))
			Equal(t, want, Data[[]string](keyed.Post("commands/"+command, nil)))
		} else {
			t.Errorf("%s: %s", command, answer.Body)
		}
	}

	// A function reads a variable that its caller may not.
	ws.Do(http.MethodPut, "admin/variables/partner.url", Values{"Value": "https://partner.example.test"}).OK()
	ann.Get("admin/variables/partner.url").Fails(403, "security.forbidden")
	Equal(t, []string{"[https://partner.example.test true]"}, Data[[]string](ann.Post("commands/variable", nil)))
}

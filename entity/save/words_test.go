package save_test

import (
	"fmt"
	"strings"
	"testing"

	. "github.com/purlin/purlin/host/hosttest"
)

func TestLongTextIsSavedAndFoundByItsLastWord(t *testing.T) {
	t.Parallel()
	ws := New(t).Define("{Key: page, Fields: [{Key: name, Type: String}, {Key: body, Type: Text}], Search: [body]}")
	var numbers strings.Builder
	for n := range 140_000 {
		fmt.Fprint(&numbers, n, " ")
	}
	for name, body := range map[string]string{
		"prose":   strings.Repeat("Über den Fluß. ", 40_000) + "Zebra",
		"accents": "a" + strings.Repeat("\u0301\u0316", 20_000) + " zebra",
		"numbers": "zebra " + numbers.String(), // More different words than the index holds.
	} {
		ws.Create("page", Values{"name": name, "body": body})
	}
	Equal(t, []string{"accents", "numbers", "prose"}, ws.Column("page", "name", Values{"Search": "zebra", "Sort": []string{"name"}}))
}

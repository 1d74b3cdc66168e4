package field_test

import (
	"strings"
	"testing"

	"github.com/purlin/purlin/entity/field"
	. "github.com/purlin/purlin/host/hosttest"
	"github.com/purlin/purlin/internal/value"
	"github.com/purlin/purlin/sdk/wire/entitywire"
)

func plain(source string) string {
	f, _ := field.New(entitywire.Field{Key: "body", Type: entitywire.Markdown})
	return f.Part(field.PlainPart).Derive(value.OfText(source)).Text()
}

func TestPlainTextIsWhatAReaderSees(t *testing.T) {
	t.Parallel()
	long := strings.Repeat("**one** [two](https://example.test)\nthree\n\n", 700)
	code := strings.Repeat("f(a[0])\n\n", 700)
	for source, want := range map[string]string{
		"# Title\n\nSome **bold** and\n~~old~~ [link](https://example.test/target).": "Title\nSome bold and old link.",
		"- [x] done\n- ![a chart](chart.png)\n\n> quoted":                            "done\na chart\nquoted",
		"| a | b |\n|---|---|\n| 1 | 2 |":                                            "a\nb\n1\n2",
		"`a*b* &amp;`\n\n```go\nx := 1\ny := 2\n```":                                 "a*b* &amp;\nx := 1\ny := 2",
		"a <b>bold</b>\n\n<script>alert(1)</script>\n\n<https://example.test>":       "a bold\nhttps://example.test",
		`R&amp;D \*5\* &#233; \&amp; &#38;lt;`:                                       "R&D *5* é &amp; &lt;",
		long:                                                                         strings.TrimSpace(strings.Repeat("one two three\n", 700)),
		"```\n" + code + "```\n\n[end](https://example.test/target)":                 code + "end",

		"[top]: /a\n\n[far][End] [x][none]\n\n" + long + "[back][top] [end]\n\n[end]: /b": "far [x][none]\n" + strings.Repeat("one two three\n", 700) + "back end",
	} {
		for _, saved := range []string{source, "\uFEFF" + source, strings.ReplaceAll(source, "\n", "\r\n")} {
			if got := plain(saved); got != want {
				t.Errorf("%.60q: want %d bytes ending %q, got %d ending %q", saved, len(want), want[max(0, len(want)-60):], len(got), got[max(0, len(got)-60):])
			}
		}
	}
}

func TestMarkdownKeepsItsSourceAndIsFoundByItsText(t *testing.T) {
	t.Parallel()
	ws := New(t).Define(`{Key: thing, Fields: [{Key: body, Type: Markdown}], Search: [body]}`)
	largest := `"` + strings.Repeat("é", field.MaxMarkdownSize/2) + `"`
	expectValues(t, ws, []valueCase{{"body", largest, largest}, {"body", `"x` + largest[1:], "field.tooLong"}})

	const source = "un**believ**able  \r\n[offer](https://example.test/hidden)"
	record := ws.Create("thing", Values{"body": source})
	found := func(words string) int { return len(ws.Query("thing", Values{"Search": words}).Items) }
	Equal(t, []int{1, 0, 1}, []int{found("unbelievable offer"), found("hidden"), matches(ws, "record.body.Text == 'unbelievable offer'")})
	ws.Update(record, Values{"body": "*new*"})
	Equal(t, []int{0, 1}, []int{found("offer"), found("new")})
}

// BenchmarkPlainText gives the parser the largest sources of the shapes that cost it most.
func BenchmarkPlainText(b *testing.B) {
	fill := func(head, unit string) string {
		return head + strings.Repeat(unit, (field.MaxMarkdownSize-len(head))/len(unit))
	}
	for name, source := range map[string]string{
		"prose": fill("", "Some **bold** words and a [link](https://example.test).\n\n"),
		"links": fill("", "[a]("), "brackets": fill("", "["), "emphasis": fill("", "*a_ "), "quotes": fill("", ">"),
		"numbers": fill("", "1. "), "entities": fill("", "&a"), "comments": fill("a", "<!--"),
		"blank lines": fill(strings.Repeat("- ", 1900)+"a", "\n"), "spaces": fill("", "a "), "tabs": fill("- a\n", "\t"),
		"table": fill(strings.Repeat("|a", 600)+"\n"+strings.Repeat("|-", 600)+"\n", "a\n"), "lines": fill("", "a\n"),
		"far links": fill(strings.Repeat("[a](", 600), "a"), "quoted blanks": fill("> "+strings.Repeat("1. ", 50_000)+"a\n", ">\n"),
		"tables":      fill("", strings.Repeat("|a", 200)+"\n"+strings.Repeat("|-", 200)+"\n"+strings.Repeat("a\n", 200)+"\n"),
		"definitions": fill("", "[a][b]\n\n[b]: /c\n\n"),
		"tags":        fill(strings.Repeat("<a ", 1900), "a\n"),
	} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				plain(source)
			}
		})
	}
}

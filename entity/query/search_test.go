package query_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/purlin/purlin/entity/query"
	. "github.com/purlin/purlin/host/hosttest"
)

func TestSearchMatchesWordPrefixesWhateverTheirCaseAndAccents(t *testing.T) {
	t.Parallel()
	ws := emptyShop(t)
	texts := []string{
		"Zoë Müller-Straße", "O'Brien & Søn", "ann@example.test 3.14", "İstanbul ΟΔΟΣ Ёлка", "the 50% off_cut", "見積 東京", "Łódź 한국어", "part 4E10X",
	}
	seed(t, ws.Client, "customer", len(texts), func(i int) Values { return Values{"name": texts[i]} })
	for i, searches := range [][]string{
		{"zoe", "ZOË", "zoe\u0308", "mul", "strasse", "straß zo", "  müller-str  "},
		{"o'bri", "brien", "son", "SØN &"},
		{"ann@example.test", "exam", "3.14"},
		{"istanbul", "ISTAN", "οδος", "οδοσ", "елка"},
		{"the", "50%", "cut", "off:* | !"},
		{"見", "東京"},
		{"lodz", "한국"},
		{"4", "4e", "4e1", "4e10x"},
	} {
		for _, search := range searches {
			expect(t, search, texts[i], found(ws.Client, "customer", Values{"Search": search}))
		}
	}
	for _, search := range []string{"uller", "zoe brien", "%", "'", "\u0308", `\`, strings.Repeat("x", query.MaxSearchLength), strings.Repeat("q ", query.MaxSearchWords)} {
		expect(t, search, "", found(ws.Client, "customer", Values{"Search": search}))
	}
	Equal(t, len(texts), len(ws.Query("customer", Values{"Search": " "}).Items))
	Equal(t, 400, ws.Post("entity/customer/instances/query", `{"Search": "\ud800"}`).Status)
	for _, search := range []string{"x\x00y", strings.Repeat("x", query.MaxSearchLength+1), strings.Repeat("q ", query.MaxSearchWords+1)} {
		ws.TryQuery("customer", Values{"Search": search}).Fails(400, "query.search.invalid@Search")
	}
	ws.TryQuery("product", Values{"Search": "x"}).Fails(400, "query.search.invalid@Search").Says("no Search targets")
}

func TestSearchFollowsPathsOnlyThroughVisibleRecords(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	for _, c := range [][4]string{
		{"order", "acm", "a c e", "a c"},
		{"order", "shadow", "b", ""},
		{"order", "poison", "a c", ""},
		{"order", "bolt acme handle", "a", "a"},
		{"order", "bolt shadow", "b", ""},
		{"order", "sword", "b", ""},
		{"order", "SO-5", "e", ""},
		{"customer", "koln", "Acme", "Acme"},
		{"customer", "city", "", ""},
		{"customer", "e", "Acme", ""},
		{"customer", "archived", "", ""},
	} {
		expect(t, c[:2], c[2], found(s.Client, c[0], Values{"Search": c[1]}))
		expect(t, c[:2], c[3], found(s.ann, c[0], Values{"Search": c[1]}))
		Equal(t, len(strings.Fields(c[3])), int(*s.ann.Query(c[0], Values{"Search": c[1], "Count": true}).TotalCount))
	}
}

func TestSearchIsCurrentAfterEverySave(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	search := func(text string) string { return found(s.ann, "order", Values{"Search": text}) }
	acme := s.Update(s.acme, Values{"name": "Zenith"})
	Equal(t, "|a c", search("acme")+"|"+search("zenith"))
	s.Update(acme, Values{"secret": true})
	Equal(t, "", search("zenith"))
	s.Update(s.bolt, Values{"name": "Rivet"})
	Equal(t, "|a b", search("bolt")+"|"+search("rivet"))
	a := s.Update(s.a, Values{"notes": "[fragile](https://example.test/glass)", "lines": []Values{{"Values": Values{"remark": "spare"}}}})
	Equal(t, "||a|a|b", strings.Join([]string{search("handle"), search("glass"), search("fragile"), search("spare"), search("rivet")}, "|"))
	s.Archive(a)
	Equal(t, "|a", search("spare")+"|"+found(s.ann, "order", Values{"Search": "spare", "Archived": "Only"}))
}

// Common words take other plans than rare ones, and matches that come late in the order yet another.
func TestSearchForCommonWordsFindsEveryRecordOnce(t *testing.T) {
	t.Parallel()
	ws := emptyShop(t)
	ann, buyers := ws.User("ann"), []Record{ws.Create("customer", Values{"name": "Acme"}), ws.Create("customer", Values{"name": "Acme", "secret": true})}
	const half = 2200
	seed(t, ws.Client, "order", 2*half, func(i int) Values {
		return Values{"title": fmt.Sprint([]string{"early ", "late "}[i/half], i), "customer": buyers[min(1, i%100/99)].ID}
	})
	for search, matches := range map[string]func(i int) bool{
		"late":      func(i int) bool { return i >= half },
		"acme late": func(i int) bool { return i >= half && i%100 != 99 },
	} {
		var want []string
		for i := range 2 * half {
			if matches(i) {
				want = append(want, fmt.Sprint("late ", i))
			}
		}
		Equal(t, want, ann.Column("order", "title", Values{"Search": search, "Limit": 900, "Select": []string{"title"}}))
		Equal(t, len(want), int(*ann.Query("order", Values{"Search": search, "Count": true, "Sort": []string{"-customer.name", "-Number"}}).TotalCount))
		Equal(t, fmt.Sprintf("[%d]", len(want)), figures(ann, Values{"Search": search}))
	}
}

// Whichever words a sample picks for the indexes, and however it misleads, the other words count too.
func TestSearchForManyCommonWordsIsExact(t *testing.T) {
	t.Parallel()
	ws := emptyShop(t)
	const size = 7000
	random, titles := rand.New(rand.NewPCG(1, 1)), make([][]string, size)
	seed(t, ws.Client, "order", size, func(i int) Values {
		titles[i] = []string{fmt.Sprint(i), "everywhere", []string{"heads", "tails"}[i%2], []string{"early", "late"}[min(1, i/1500)]}
		for word := range strings.FieldsSeq("ka kb kc kd ke kf") {
			if random.IntN(3) == 0 {
				titles[i] = append(titles[i], word)
			}
		}
		if i%1000 == 999 {
			titles[i] = append(titles[i], "heads", "odd")
		}
		return Values{"title": strings.Join(titles[i], " ")}
	})
	for _, search := range []string{
		"everywhere late", "everywhere late heads ka", "ka kb kc kd ke kf", "heads tails everywhere late", "everywhere odd", "everywhere early late",
	} {
		var want []string
		for _, title := range titles {
			if !slices.ContainsFunc(strings.Fields(search), func(word string) bool { return !slices.Contains(title, word) }) {
				want = append(want, strings.Join(title, " "))
			}
		}
		Equal(t, want, ws.Column("order", "title", Values{"Search": search, "Limit": 300, "Select": []string{"title"}}))
		last := ws.Query("order", Values{"Search": search, "Count": true, "Sort": []string{"-Number"}, "Limit": 1})
		if Equal(t, len(want), int(*last.TotalCount)); len(want) > 0 {
			Equal(t, want[len(want)-1], last.Items[0].Text("title"))
		}
		Equal(t, fmt.Sprintf("[%d]", len(want)), figures(ws.Client, Values{"Search": search}))
	}
}

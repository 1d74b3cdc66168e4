package query

import (
	"context"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"github.com/purlin/purlin/entity/model"
	"github.com/purlin/purlin/internal/fault"
	"github.com/purlin/purlin/internal/pg"
)

// The limits of a search.
const (
	MaxSearchLength = 500
	MaxSearchWords  = 10
)

// A record matches when each word starts a word in one of its targets. Left to itself, the planner
// would walk the table in sort order for a rare word, and collect every match of a common one. So
// the indexes are asked first whether some word is rare. If one is, only its records are looked at.
// If none is, the first records in sort order will usually fill a page.
const (
	rareMatches  = 2000
	walkedAtMost = 2000
	// maxProbes bounds the cost of words that all turn out to be common.
	maxProbes = 3
)

// ErrBadSearch reports a search that cannot run.
var ErrBadSearch = fault.Malformed("query.search.invalid", "The definition has no search targets, or the search is too long.")

func (m *match) readSearch(text string) error {
	if strings.TrimSpace(text) == "" {
		return nil
	}
	m.words = strings.FieldsFunc(text, func(r rune) bool { return !unicode.In(r, unicode.Letter, unicode.Number, unicode.Mark) })
	switch {
	case len(m.view.Search) == 0:
		return ErrBadSearch.Msgf("The definition %s has no Search targets.", m.view.Key).At("Search")
	case len(text) > MaxSearchLength || len(m.words) > MaxSearchWords:
		return ErrBadSearch.Msgf("A search has %d bytes and %d words at most.", MaxSearchLength, MaxSearchWords).At("Search")
	case len(m.words) == 0:
		m.words, m.where = nil, m.where+" AND FALSE"
	}
	slices.SortStableFunc(m.words, func(a, b string) int { return len(b) - len(a) }) // A longer word is likelier to be rare.
	for _, target := range m.view.Search {
		for _, hop := range target.Via {
			if hop.Field.TargetID != "" {
				if err := mayQuery(m.call, hop.View.Target(hop.Field)); err != nil {
					return err
				}
			}
		}
	}
	return nil
}

// tests writes, for each target, whether the record r has the word there. A path passes only
// through records that the caller may view.
func (m *match) tests(word string, args *pg.Args) (tests []string) {
	prefixes := "(SELECT purlin.prefixes(" + args.Bind(word, "text") + "))"
	for _, target := range m.view.Search {
		test, owner := "", "r"
		for i, hop := range target.Via {
			alias := "s" + strconv.Itoa(i)
			test, owner = test+"EXISTS (SELECT FROM "+hop.View.From(m.call, hop.Field, owner, alias, args)+" AND ", alias
		}
		tests = append(tests, test+target.Words(owner)+" @@ "+prefixes+strings.Repeat(")", len(target.Via)))
	}
	return tests
}

// having writes the ids of the records that have the word, with a query for each target's index.
func (m *match) having(word string, args *pg.Args) string {
	query := "SELECT r.id FROM " + m.view.Table + " r WHERE "
	return query + strings.Join(m.tests(word, args), " UNION ALL "+query)
}

// eachRecord writes the search as a test of one record after another.
func (m *match) eachRecord(args *pg.Args) string {
	all := "TRUE"
	for _, word := range m.words {
		all += " AND (" + strings.Join(m.tests(word, args), " OR ") + ")"
	}
	return all
}

// byIndexes writes the search so that it starts from the indexes.
func (m *match) byIndexes(args *pg.Args) string {
	if !slices.ContainsFunc(m.view.Search, func(t model.SearchTarget) bool { return len(t.Via) > 0 }) {
		return m.eachRecord(args) // PostgreSQL combines the indexes of one table by itself.
	}
	all := "TRUE"
	for _, word := range m.words {
		all += " AND r.id IN (" + m.having(word, args) + ")"
	}
	return all
}

// narrow looks for a rare word. If there is one, the search becomes part of source and where.
func (r *Reader) narrow(ctx context.Context, m *match) error {
	for _, word := range m.words[:min(len(m.words), maxProbes)] {
		var ids []uuid.UUID
		err := r.run(ctx, m.call, func(batch *pgx.Batch) {
			var args pg.Args
			sql := m.having(word, &args) + " LIMIT " + strconv.Itoa(rareMatches+1)
			batch.Queue(sql, args...).Query(pg.EachID(func(id uuid.UUID) { ids = append(ids, id) }))
		})
		if err != nil {
			return err
		}
		if len(ids) <= rareMatches {
			m.source = "(SELECT * FROM " + m.view.Table + " WHERE id = ANY(" + m.args.Bind(pg.IDs(ids), "uuid[]") + ") OFFSET 0)"
			m.where, m.words = m.where+" AND "+m.eachRecord(&m.args), nil
			return nil
		}
	}
	return nil
}

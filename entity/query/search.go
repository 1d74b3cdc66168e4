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
	"github.com/purlin/purlin/internal/value"
)

// The limits of a search.
const (
	MaxSearchLength = 500
	MaxSearchWords  = 10
)

// A record matches when each word starts a word in one of its targets. Left to itself, the planner
// would walk the table in sort order for a rare word, and collect every match of a common one. So
// the indexes are asked first whether the longest word is rare. If it is, only its records are looked at.
// If not, the first records in sort order will usually fill a page. Failing that, a sample chooses words for
// the indexes, and a second walk is over their records. A walk is longer for a larger page.
const (
	rareMatches = 2000
	firstWalk   = 900
	secondWalk  = 4000
)

// seemsCommon holds for no record, but the planner expects it of a third. It takes every word for rare,
// so without this it would stop at three or four indexes, and work out the other words for all that they give.
const seemsCommon = "r.number < (SELECT -1)"

// ErrBadSearch reports a search that cannot run.
var ErrBadSearch = fault.Malformed("query.search.invalid", "The definition has no search targets, or the search is too long.")

func (m *match) readSearch(text string) error {
	if strings.TrimSpace(text) == "" {
		return nil
	}
	m.words = strings.FieldsFunc(text, func(r rune) bool { return !unicode.In(r, unicode.Letter, unicode.Number, unicode.Mark) })
	switch m.targets = m.view.SearchTargets(); {
	case !m.view.IsSearchable():
		return ErrBadSearch.Msgf("The definition %s has no Search targets.", m.view.Key).At("Search")
	case len(text) > MaxSearchLength || len(m.words) > MaxSearchWords:
		return ErrBadSearch.Msgf("A search has %d bytes and %d words at most.", MaxSearchLength, MaxSearchWords).At("Search")
	case !value.IsStorable(text):
		return ErrBadSearch.Msgf("A search cannot hold a NUL character.").At("Search")
	case len(m.words) == 0 || len(m.targets) == 0:
		m.words, m.where = nil, m.where+" AND FALSE"
	}
	slices.SortStableFunc(m.words, func(a, b string) int { return len(b) - len(a) }) // A longer word is likelier to be rare.
	for _, target := range m.targets {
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

// test writes whether the row owner has the word at the end of a path. A path passes only through
// records that the caller may view.
func (m *match) test(target model.SearchTarget, via []model.Hop, owner, word string, args *pg.Args) (test string) {
	for _, hop := range via {
		alias := owner + "s"
		test, owner = test+"EXISTS (SELECT FROM "+hop.View.From(m.call, hop.Field, owner, alias, args)+" AND ", alias
	}
	if target.Attached != nil {
		test += "EXISTS (SELECT FROM " + target.Attached.HavingSQL(m.call.Caller, prefixes(word, args), args) + " AND x.owner_id = " + owner + ".id)"
	} else {
		test += target.Words(owner) + " @@ " + prefixes(word, args)
	}
	return test + strings.Repeat(")", len(via))
}

func prefixes(word string, args *pg.Args) string {
	return "(SELECT purlin.prefixes(" + args.Bind(word, "text") + "))"
}

// indexed writes whether the record r has the word in a target, in a form that an index of its own table answers.
func (m *match) indexed(target model.SearchTarget, word string, args *pg.Args) string {
	if len(target.Via) == 0 && target.Attached != nil {
		return "r.id = ANY(ARRAY(SELECT x.owner_id FROM " + target.Attached.HavingSQL(m.call.Caller, prefixes(word, args), args) + "))"
	} else if len(target.Via) == 0 {
		return m.test(target, nil, "r", word, args)
	}
	hop := target.Via[0]
	from, here, there := hop.View.Link(m.call, hop.Field, "r", "s", args)
	return here + " = ANY(ARRAY(SELECT " + there + " FROM " + from + " AND " + m.test(target, target.Via[1:], "s", word, args) + "))"
}

// anyTarget joins what write makes of each target.
func (m *match) anyTarget(joint string, write func(model.SearchTarget) string) string {
	parts := make([]string, len(m.targets))
	for i, target := range m.targets {
		parts[i] = write(target)
	}
	return "(" + strings.Join(parts, joint) + ")"
}

// having writes the ids of the records that have the word, with a query for each target's index.
func (m *match) having(word string, args *pg.Args) string {
	return m.anyTarget(" UNION ALL ", func(t model.SearchTarget) string {
		return "SELECT r.id FROM " + m.view.Table + " r WHERE " + m.indexed(t, word, args)
	})
}

// eachRecord writes a search for the words as a test of one record after another.
func (m *match) eachRecord(words []string, args *pg.Args) string {
	var all strings.Builder
	all.WriteString("TRUE")
	for _, word := range words {
		all.WriteString(" AND " + m.anyTarget(" OR ", func(t model.SearchTarget) string { return m.test(t, t.Via, "r", word, args) }))
	}
	return all.String()
}

// byIndexes writes it so that PostgreSQL combines the indexes before it reads a record. It does
// so because the words of a record's own target are dear to work out. If every target is behind a
// path, it might compare each record with each key instead, so there it is given joins.
func (m *match) byIndexes(words []string, args *pg.Args) string {
	all, own := "TRUE", slices.ContainsFunc(m.targets, func(t model.SearchTarget) bool { return len(t.Via) == 0 && t.Attached == nil })
	for _, word := range words {
		if own {
			all += " AND (" + m.anyTarget(" OR ", func(t model.SearchTarget) string { return m.indexed(t, word, args) }) + " OR " + seemsCommon + ")"
		} else {
			all += " AND r.id IN " + m.having(word, args)
		}
	}
	return all
}

// bySets runs statements that use having or byIndexes. They may only collect their rows from indexes,
// in memory enough for a million pages. With less, PostgreSQL would work out each record's words again.
func (r *Reader) bySets(ctx context.Context, m *match, queue func(*pgx.Batch)) error {
	if len(m.words) == 0 {
		return r.run(ctx, m.call, queue)
	}
	return r.run(ctx, m.call, func(batch *pgx.Batch) { queueBySets(batch, queue) })
}

func queueBySets(batch *pgx.Batch, queue func(*pgx.Batch)) {
	const set = `SELECT set_config('enable_seqscan', $1, true), set_config('enable_indexscan', $1, true),
		set_config('work_mem', $2, true), set_config('max_parallel_workers_per_gather', $3, true)`
	batch.Queue(set, "off", "128MB", "0")
	queue(batch)
	batch.Queue(set, "on", nil, nil)
}

// narrow makes the search part of source and where, if its first word is rare. If every match is to
// be read, so that no walk can help, it also tries several words together.
func (r *Reader) narrow(ctx context.Context, m *match, every bool) error {
	if len(m.words) == 0 {
		return nil
	}
	err := r.narrowBy(ctx, m, func(args *pg.Args) string { return m.having(m.words[0], args) })
	if err == nil && every {
		_, err = r.narrowBySample(ctx, m, 1)
	}
	return err
}

// narrowBy narrows the search if a query of ids, among which every match must be, gives few.
func (r *Reader) narrowBy(ctx context.Context, m *match, candidates func(*pg.Args) string) error {
	var ids []uuid.UUID
	err := r.bySets(ctx, m, func(batch *pgx.Batch) {
		var args pg.Args
		sql := candidates(&args) + " LIMIT " + strconv.Itoa(rareMatches+1)
		batch.Queue(sql, args...).Query(pg.EachID(func(id uuid.UUID) { ids = append(ids, id) }))
	})
	if err == nil && len(ids) <= rareMatches {
		m.keepTo("id = ANY(" + m.args.Bind(pg.IDs(ids), "uuid[]") + ")")
	}
	return err
}

// keepTo makes the few records that an index finds by the condition the source. Each is then searched by itself.
func (m *match) keepTo(condition string) {
	m.source = "(SELECT * FROM " + m.view.Table + " WHERE " + condition + " OFFSET 0)"
	m.where, m.words = m.where+" AND "+m.eachRecord(m.words, &m.args), nil
}

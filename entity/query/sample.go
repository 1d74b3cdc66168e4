package query

import (
	"context"
	"strconv"
	"strings"

	"github.com/jackc/pgx/v5"

	"github.com/purlin/purlin/internal/pg"
)

// An index reads every entry of a word, so each common word of a search costs much and tells little.
// A sample shows which words are worth asking for. It chooses only the plan, never the result.
const sampled = 150

// sample holds, for some records from all over a table, a bit for each word of a search that they have.
type sample struct {
	records []uint
	// size is about how many records the table has.
	size float64
}

func (r *Reader) sample(ctx context.Context, m *match) (s sample, err error) {
	var args pg.Args
	var bits strings.Builder
	bits.WriteString("0")
	for i, word := range m.words {
		bits.WriteString(" + CASE WHEN " + m.eachRecord([]string{word}, &args) + " THEN " + strconv.Itoa(1<<i) + " ELSE 0 END")
	}
	// Steps by the golden ratio spread evenly, and fall in with no pattern of the data.
	sql := "SELECT size::float8, " + bits.String() + " FROM (SELECT min(number), max(number) - min(number) FROM " + m.view.Table + ") span (low, size), " +
		"generate_series(1, " + strconv.Itoa(sampled) + ") step, LATERAL (SELECT * FROM " + m.view.Table +
		" WHERE number >= low + (step * 0.618034 % 1 * size)::bigint ORDER BY number LIMIT 1) r"
	err = r.run(ctx, m.call, func(batch *pgx.Batch) {
		batch.Queue(sql, args...).Query(func(rows pgx.Rows) error {
			var has uint
			_, err := pgx.ForEachRow(rows, []any{&s.size, &has}, func() error {
				s.records = append(s.records, has)
				return nil
			})
			return err
		})
	})
	return s, err
}

// count counts the records that have all these words.
func (s sample) count(words uint) (n float64) {
	for _, has := range s.records {
		if has&words == words {
			n++
		}
	}
	return n
}

// share is that of the records with the words taken which have the wanted ones too. Where the sample runs
// out, the words count as independent.
func (s sample) share(taken, wanted uint) float64 {
	independent := 1.0
	for rest := wanted &^ taken; rest != 0; rest &= rest - 1 {
		independent *= (s.count(rest&-rest) + 1) / (s.count(0) + 2)
	}
	const weight = 3 // The guess counts as this many records.
	return (s.count(taken|wanted) + weight*independent) / (s.count(taken) + weight)
}

// telling takes the word that rules out most, again and again, until few records should be left, or
// until more than the share enough of those left should have every word.
func (s sample) telling(words []string, enough float64) (chosen []string, few bool) {
	taken, all, expected := uint(0), uint(1)<<len(words)-1, s.size
	for taken != all {
		best, least := 0, 1.0
		for i := range words {
			if share := s.share(taken, 1<<i); share < least {
				best, least = i, share
			}
		}
		if taken != 0 && s.count(taken) == 0 && least > 0.5 { // These may never meet, and the others tell little.
			return chosen, true
		}
		taken, chosen, expected = taken|1<<best, append(chosen, words[best]), expected*least
		if few = expected <= rareMatches/3; few || s.count(all) > 0 && s.share(taken, all) > enough {
			break
		}
	}
	return chosen, few
}

// narrowBySample narrows the search by several words, if that spares the indexes others. Failing that,
// it returns fewer words than the search has, whose records match often enough, or else nil.
func (r *Reader) narrowBySample(ctx context.Context, m *match, enough float64) ([]string, error) {
	if len(m.words) < 2 {
		return nil, nil
	}
	s, err := r.sample(ctx, m)
	chosen, few := s.telling(m.words, enough)
	if err != nil || len(chosen) == len(m.words) {
		return nil, err
	}
	if few {
		err = r.narrowBy(ctx, m, func(args *pg.Args) string {
			return "SELECT r.id FROM " + m.view.Table + " r WHERE " + m.byIndexes(chosen, args)
		})
	}
	return chosen, err
}

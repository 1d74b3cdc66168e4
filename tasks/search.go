package tasks

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/purlin/purlin/internal/fault"
	"github.com/purlin/purlin/internal/pg"
)

// The most words, and characters, in a search of tasks.
const (
	MaxSearchWords  = 16
	MaxSearchLength = 500
)

// search keeps the tasks that have each word in their subject or description, or as their number.
func (s *setup) search(where *pg.Where, text string) *fault.Error {
	words := strings.Fields(text)
	if len(words) > MaxSearchWords || utf8.RuneCountInString(text) > MaxSearchLength {
		return ErrBadQuery.Msgf("A Search has %d words and %d characters at most.", MaxSearchWords, MaxSearchLength).At("Search")
	}
	for _, word := range words {
		where.SQL += " AND (subject || ' ' || description ~ " + where.Bind(inAnyCase(word), "text")
		if numbers := s.numbersIn(word); numbers != nil {
			where.SQL += " OR definition || ' ' || number = ANY(" + where.Bind(numbers, "text[]") + ")"
		}
		where.SQL += ")"
	}
	return nil
}

// inAnyCase writes a pattern that spells out each letter's cases, since under the locale C the database knows only those of ASCII.
func inAnyCase(word string) string {
	var pattern strings.Builder
	for _, letter := range word {
		cases := []rune{letter}
		for other := unicode.SimpleFold(letter); other != letter; other = unicode.SimpleFold(other) {
			cases = append(cases, other)
		}
		if len(cases) == 1 {
			pattern.WriteString(regexp.QuoteMeta(string(letter)))
		} else {
			pattern.WriteString("[" + string(cases) + "]")
		}
	}
	return pattern.String()
}

// numbersIn lists what a word can stand for, with or without a prefix, each as a definition's key and a number.
func (s *setup) numbersIn(word string) (numbers []string) {
	for key, d := range s.definitions {
		for _, digits := range []string{word, strings.TrimPrefix(strings.ToLower(word), strings.ToLower(d.NumberPrefix))} {
			if n, err := strconv.ParseUint(digits, 10, 63); err == nil {
				numbers = append(numbers, fmt.Sprint(key, " ", n))
			}
		}
	}
	return numbers
}

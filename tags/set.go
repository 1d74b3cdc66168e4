package tags

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/purlin/purlin/internal/fault"
	"github.com/purlin/purlin/internal/value"
	"github.com/purlin/purlin/sdk/wire/tagwire"
)

// The limits of tags.
const (
	MaxNameLength = 100
	MaxTags       = 100
	MaxManaged    = 1000
)

// The errors of a set of tags.
var (
	ErrInvalid = fault.Refused("tags.invalid", "A tag's name is one line of 1 to 100 characters.")
	ErrTooMany = fault.Refused("tags.tooMany", "A resource has 100 tags at most.")
)

// names holds spellings by their folded form, which is a tag's key.
type names map[string]string

// readNames keeps the first spelling of a name that is given twice.
func readNames(member string, given []string, most int) (names, error) {
	if len(given) > most {
		return nil, ErrTooMany.Msgf("%s lists %d names at most.", member, most).At(member)
	}
	read, problems := names{}, fault.List{}
	for i, name := range given {
		name = norm.NFC.String(strings.TrimSpace(name))
		if !strings.ContainsFunc(name, isInk) || utf8.RuneCountInString(name) > MaxNameLength || strings.ContainsFunc(name, breaksLine) {
			problems.Add(ErrInvalid.New().At(fmt.Sprintf("%s[%d]", member, i)))
		} else if key := value.Fold(name); read[key] == "" {
			read[key] = name
		}
	}
	return read, problems.Err()
}

func isInk(r rune) bool { return !unicode.In(r, unicode.Cf, unicode.Z) }

func breaksLine(r rune) bool { return unicode.In(r, unicode.Cc, unicode.Zl, unicode.Zp) }

// set holds the tags of a resource by key.
type set map[string]tagwire.Tag

func (s set) inOrder() []tagwire.Tag {
	tags := make([]tagwire.Tag, 0, len(s))
	for _, key := range slices.Sorted(maps.Keys(s)) {
		tags = append(tags, s[key])
	}
	return tags
}

// wish is what a request wants of a set.
type wish struct {
	names names
	// governs reports whether a tag that is there may be respelt or removed.
	governs func(key string) bool
}

// nothing is what a wish governs that only adds.
func nothing(string) bool { return false }

// step is a change of one tag. from is "" if it is added, and to if it is deleted.
type step struct{ key, from, to string }

// steps lists what takes a set to the wish, in the order of the keys.
func (w wish) steps(have set) (steps []step) {
	for key, tag := range have {
		if w.governs(key) && w.names[key] != tag.Name {
			steps = append(steps, step{key, tag.Name, w.names[key]})
		}
	}
	for key, name := range w.names {
		if _, has := have[key]; !has {
			steps = append(steps, step{key, "", name})
		}
	}
	slices.SortFunc(steps, func(a, b step) int { return strings.Compare(a.key, b.key) })
	return steps
}

package transfer

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/purlin/purlin/entity/field"
	"github.com/purlin/purlin/internal/fault"
	"github.com/purlin/purlin/internal/value"
)

// loosely gives the form in which two spellings of a name are the same: in any letter case, and
// with or without the spaces, underscores, hyphens and dots between its words.
func loosely(name string) string {
	letters := []rune(strings.Join(strings.Fields(value.Fold(name)), " "))
	var kept strings.Builder
	for i, r := range letters {
		joins := strings.ContainsRune(" _", r) || strings.ContainsRune("-.", r) && i > 0 && i < len(letters)-1 && (unicode.IsLetter(letters[i-1]) || unicode.IsLetter(letters[i+1]))
		if !joins && !unicode.Is(unicode.Cf, r) {
			kept.WriteRune(r)
		}
	}
	return kept.String()
}

// These complete a sentence that starts with a text.
var (
	errNoOption    = errors.New("is none of its options")
	errManyOptions = errors.New("names several of its options; write the key")
)

// options finds those of a field by their keys and labels.
type options struct {
	field *field.Field
	// exact and loose hold "" for a name that several have.
	exact, loose map[string]string
}

func optionsOf(f *field.Field) *options {
	o := &options{f, map[string]string{}, map[string]string{}}
	note := func(names map[string]string, name, key string) {
		if other, taken := names[name]; taken && other != key {
			key = ""
		}
		names[name] = key
	}
	for _, option := range f.Options {
		note(o.exact, f.OptionName(option.Key), option.Key)
		note(o.loose, loosely(f.OptionName(option.Key)), option.Key)
		note(o.loose, loosely(option.Key), option.Key)
	}
	for _, option := range f.Options {
		o.exact[option.Key] = option.Key
	}
	return o
}

func (o *options) find(text string) (string, error) {
	key, known := o.exact[text]
	if !known {
		key, known = o.loose[loosely(text)]
	}
	switch {
	case !known:
		return "", errNoOption
	case key == "":
		return "", errManyOptions
	}
	return key, nil
}

// findAll reads a list. An option that stands twice counts once.
func (o *options) findAll(text string) (keys []string, _ error) {
	for _, item := range splitList(text, func(whole string) bool { _, err := o.find(whole); return err == nil }) {
		key, err := o.find(item)
		if err != nil {
			return nil, fmt.Errorf("has %s, and that %w", fault.Quote(item), err)
		} else if !slices.Contains(keys, key) {
			keys = append(keys, key)
		}
	}
	return keys, nil
}

// listSeparators part the items of a list in one cell. So does a comma, unless it is within a name.
const listSeparators = ";|\n"

func splitList(text string, isWhole func(string) bool) (items []string) {
	for item := range strings.FieldsFuncSeq(text, func(r rune) bool { return strings.ContainsRune(listSeparators, r) }) {
		parts := []string{item}
		if !isWhole(strings.TrimSpace(item)) {
			parts = strings.Split(item, ",")
		}
		for _, part := range parts {
			if part = strings.TrimSpace(part); part != "" {
				items = append(items, part)
			}
		}
	}
	return items
}

// labels returns, by key, those that lead back to their options, also from within a list.
func (o *options) labels() map[string]string {
	labels := map[string]string{}
	for label, key := range o.exact {
		if label != key && label == strings.TrimSpace(label) && !strings.ContainsAny(label, listSeparators) && !strings.HasPrefix(label, "[") {
			labels[key] = label
		}
	}
	return labels
}

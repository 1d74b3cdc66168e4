package secrets

import (
	"encoding/base64"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"html"
	"net/url"
	"slices"
	"strconv"
	"strings"
)

// printedForms lists the ways in which programs usually print a value. None is shorter than ShortestMasked.
func printedForms(value string) []string {
	forms := encodings(value)
	if trimmed := strings.TrimSpace(value); trimmed != value {
		forms = append(forms, encodings(trimmed)...)
	}
	for line := range strings.Lines(value) { // The log takes a line at a time.
		forms = append(forms, strings.TrimSpace(line))
	}
	forms = slices.DeleteFunc(forms, func(form string) bool { return !isMaskable(form) })
	slices.Sort(forms)
	return slices.Compact(forms)
}

func encodings(value string) []string {
	forms := []string{
		value, html.EscapeString(value), hex.EncodeToString([]byte(value)), inner(fmt.Sprintf("%d", []byte(value))),
		url.QueryEscape(value), url.PathEscape(value), (&url.URL{Path: value}).EscapedPath(), url.User(value).String(),
	}
	for _, once := range quoted(value) { // A structured log quotes an error that has quoted the value.
		forms = append(append(forms, once), quoted(once)...)
	}
	for _, encoding := range []*base64.Encoding{base64.RawStdEncoding, base64.RawURLEncoding} {
		forms = append(forms, encoding.EncodeToString([]byte(value)))
		for before := range 3 { // Within a longer text, as in basic authentication, it may start at any byte of a block.
			encoded := encoding.EncodeToString(append(make([]byte, before), value...))
			forms = append(forms, encoded[(8*before+5)/6:8*(before+len(value))/6])
		}
	}
	return forms
}

// quoted writes a text as Go and as JSON do.
func quoted(text string) []string {
	asJSON, _ := json.Marshal(text) // Any text can be written.
	return []string{inner(strconv.Quote(text)), inner(string(asJSON))}
}

func inner(enclosed string) string { return enclosed[1 : len(enclosed)-1] }

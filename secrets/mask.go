package secrets

import (
	"encoding/base64"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"sync"
)

// Masked stands where a secret's value was.
const Masked = "[secret]"

const (
	// ShortestMasked is the fewest bytes of a value that is masked. A shorter one, such as "id", is in
	// too many words.
	ShortestMasked = 4
	// shortestLine is the same for one line of a longer value, such as a PEM key.
	shortestLine = 8
)

// Mask takes the values that it is given out of texts. Its zero value is empty, and it is safe for concurrent use.
type Mask struct {
	mu     sync.RWMutex
	values map[string]bool
	forms  []string
}

// Add notes a value, and the forms in which programs usually print one.
func (m *Mask) Add(value string) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if len(value) < ShortestMasked || m.values[value] {
		return
	}
	if m.values == nil {
		m.values = map[string]bool{}
	}
	m.values[value] = true
	forms := append(printedForms(value), printedForms(strings.TrimSpace(value))...)
	for line := range strings.Lines(value) {
		if line = strings.TrimSpace(line); len(line) >= shortestLine {
			forms = append(forms, line)
		}
	}
	forms = slices.DeleteFunc(append(forms, m.forms...), func(form string) bool { return len(form) < ShortestMasked })
	m.forms = slices.Compact(slices.Sorted(slices.Values(forms)))
}

func printedForms(value string) []string {
	inner := func(quoted string) string { return quoted[1 : len(quoted)-1] }
	asJSON, _ := json.Marshal(value) // Any text can be written.
	forms := []string{
		value, inner(strconv.Quote(value)), inner(string(asJSON)), url.QueryEscape(value), url.PathEscape(value),
		hex.EncodeToString([]byte(value)), inner(fmt.Sprint([]byte(value))),
	}
	for _, encoding := range []*base64.Encoding{base64.RawStdEncoding, base64.RawURLEncoding} {
		forms = append(forms, encoding.EncodeToString([]byte(value)))
		for before := range 3 { // Within a longer text, as in basic authentication, it may start at any byte of a block.
			encoded := encoding.EncodeToString(append(make([]byte, before), value...))
			if first, end := (8*before+5)/6, 8*(before+len(value))/6; end-first >= shortestLine {
				forms = append(forms, encoded[first:end])
			}
		}
	}
	return forms
}

// Apply returns the text without the values. Where they overlap, nothing of either is left.
func (m *Mask) Apply(text string) string {
	hidden := m.hidden(text)
	if hidden == nil {
		return text
	}
	var masked strings.Builder
	for i := range len(text) {
		if !hidden[i] {
			masked.WriteByte(text[i])
		} else if i == 0 || !hidden[i-1] {
			masked.WriteString(Masked)
		}
	}
	return masked.String()
}

// hidden marks the bytes of the text that belong to a value. It returns nil if none does.
func (m *Mask) hidden(text string) (hidden []bool) {
	m.mu.RLock()
	defer m.mu.RUnlock()
	for _, form := range m.forms {
		for from := 0; ; from += len(form) {
			at := strings.Index(text[from:], form)
			if at < 0 {
				break
			}
			if hidden == nil {
				hidden = make([]bool, len(text))
			}
			from += at
			for i := range len(form) {
				hidden[from+i] = true
			}
		}
	}
	return hidden
}

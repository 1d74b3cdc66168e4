package secrets

import (
	"encoding/json"
	"math/bits"
	"slices"
	"strings"
	"sync"

	"github.com/purlin/purlin/internal/fault"
	"github.com/purlin/purlin/sdk/wire"
)

// Masked stands where a secret's value was.
const Masked = "[secret]"

const (
	// ShortestMasked is the fewest bytes of a value that is masked. A shorter one, such as "id", is in
	// too many words.
	ShortestMasked = 4
	// PieceSize is how many bytes of a longer value are looked for at once. So a value is also found
	// where a message has cut it short, and a search takes the same time however many there are.
	PieceSize = 16
)

// Mask takes the values that it is given out of texts, whatever the case of their ASCII letters.
// Its zero value is empty, and it is safe for concurrent use.
type Mask struct {
	mu     sync.RWMutex
	values map[string]bool
	// pieces gives, for each piece of a printed value, the bytes that follow up to the next piece's end.
	pieces map[string]string
	// sizes has, by the first bytes of pieces, one bit for each of their sizes.
	sizes map[[ShortestMasked]byte]uint32
}

func isMaskable(value string) bool { return len(strings.TrimSpace(value)) >= ShortestMasked }

// Add notes a value, and the forms in which programs usually print one.
func (m *Mask) Add(value string) {
	m.mu.RLock()
	known := m.values[value]
	m.mu.RUnlock()
	if known || !isMaskable(value) {
		return
	}
	forms := printedForms(value)
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.values == nil {
		m.values, m.pieces, m.sizes = map[string]bool{}, map[string]string{}, map[[ShortestMasked]byte]uint32{}
	}
	m.values[value] = true
	for _, form := range forms {
		folded := string(foldCase(form))
		for next := 0; next < len(folded); next += PieceSize {
			end := min(next+PieceSize, len(folded))
			piece, rest := folded[max(0, end-PieceSize):end], folded[end:min(end+PieceSize, len(folded))]
			if known, exists := m.pieces[piece]; !exists || len(rest) >= len(known) {
				m.pieces[piece] = rest
			}
			m.sizes[[ShortestMasked]byte([]byte(piece))] |= 1 << len(piece)
		}
	}
}

// foldCase keeps every byte in its place, which strings.ToLower does not.
func foldCase(text string) []byte {
	folded := []byte(text)
	for i, b := range folded {
		if 'A' <= b && b <= 'Z' {
			folded[i] += 'a' - 'A'
		}
	}
	return folded
}

// Apply returns the text without the values. Where they overlap, nothing of either is left.
func (m *Mask) Apply(text string) string { return m.ApplyToStart(text, len(text)) }

// ApplyToStart is Apply for the first size bytes. With PieceSize more, it also finds a value that starts at their end.
func (m *Mask) ApplyToStart(text string, size int) string {
	m.mu.RLock()
	defer m.mu.RUnlock()
	if size = min(size, len(text)); m.values == nil {
		return text[:size]
	}
	var masked strings.Builder
	folded, done := foldCase(text), 0
	for at := range min(size, len(text)-ShortestMasked+1) {
		if found := m.longestAt(folded[at:]); found > 0 {
			if at > done || done == 0 {
				masked.WriteString(text[done:at] + Masked)
			}
			done = max(done, at+found)
		}
	}
	return masked.String() + text[min(done, size):size]
}

// longestAt returns how many bytes at the start of the folded text belong to a value.
func (m *Mask) longestAt(text []byte) int {
	for sizes := m.sizes[[ShortestMasked]byte(text)]; sizes != 0; {
		size := bits.Len32(sizes) - 1
		if sizes &^= 1 << size; size > len(text) {
			continue
		}
		if rest, found := m.pieces[string(text[:size])]; found {
			for ; rest != "" && size < len(text) && text[size] == rest[0]; rest = rest[1:] {
				size++
			}
			return size
		}
	}
	return 0
}

// ApplyToProblems returns the problems without the values.
func (m *Mask) ApplyToProblems(problems []wire.Problem) []wire.Problem {
	masked := make([]wire.Problem, len(problems))
	for i, p := range problems {
		masked[i] = wire.Problem{Code: m.applyToCode(p.Code), Message: m.Apply(p.Message), Field: m.Apply(p.Field)}
		if p.Metadata != nil {
			masked[i].Metadata, _ = m.applyToJSON(p.Metadata).(map[string]any)
		}
	}
	return masked
}

// applyToCode leaves a code in the form of one. The host's own tell nothing, and callers branch on them.
func (m *Mask) applyToCode(code string) string {
	masked := m.Apply(code)
	if masked == code || slices.ContainsFunc(fault.Catalog(), func(c *fault.Code) bool { return c.Name == code }) {
		return code
	}
	return strings.ReplaceAll(masked, Masked, strings.Trim(Masked, "[]"))
}

func (m *Mask) applyToJSON(decoded any) any {
	switch v := decoded.(type) {
	case string:
		return m.Apply(v)
	case []any:
		masked := make([]any, len(v))
		for i, item := range v {
			masked[i] = m.applyToJSON(item)
		}
		return masked
	case map[string]any:
		masked := make(map[string]any, len(v))
		for name, member := range v {
			masked[m.Apply(name)] = m.applyToJSON(member)
		}
		return masked
	}
	if written, _ := json.Marshal(decoded); m.Apply(string(written)) != string(written) { // Such as a PIN, given as a number.
		return Masked
	}
	return decoded
}

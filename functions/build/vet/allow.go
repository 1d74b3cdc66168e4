package vet

import (
	"slices"
	"strings"

	"github.com/purlin/purlin/internal/fault"
)

const directive = "purlin:allow"

// applyAllows drops the findings that a comment allows. One that follows code is for its own
// line, and one that stands alone is for the next line that is not such a comment.
func (p *program) applyAllows(files map[string]string) {
	type allowance struct {
		place
		code *fault.Code
	}
	found, allowed := map[allowance]bool{}, map[allowance]bool{}
	for _, f := range p.findings {
		found[allowance{f.place, f.code}] = true
	}
	for _, file := range p.files {
		for _, group := range file.Comments {
			for _, comment := range group.List {
				words := strings.Fields(strings.TrimPrefix(comment.Text, "//"))
				if len(words) == 0 || words[0] != directive {
					continue
				}
				i := slices.IndexFunc(allowable, func(code *fault.Code) bool { return len(words) > 2 && code.Name == words[1] })
				if i < 0 {
					p.report(comment.Pos(), ErrBadAllow, "")
					continue
				}
				a, start := allowance{p.placeOf(comment.Pos()), allowable[i]}, p.positions.PositionFor(comment.Pos(), false)
				if strings.TrimSpace(files[a.file][start.Offset-start.Column+1:start.Offset]) == "" {
					a.line = p.placeOf(group.End()).line + 1
				}
				if allowed[a] = true; !found[a] {
					p.report(comment.Pos(), WarnUnusedAllow, "")
				}
			}
		}
	}
	p.findings = slices.DeleteFunc(p.findings, func(f finding) bool { return allowed[allowance{f.place, f.code}] })
}

package comments_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"net/http"
	"strings"
	"testing"

	"github.com/purlin/purlin/comments"
	. "github.com/purlin/purlin/host/hosttest"
	"github.com/purlin/purlin/sdk/wire/commentwire"
)

const (
	candidateConflict = "comments.reconcile.candidateConflict"
	ambiguous         = "comments.reconcile.ambiguousDuplicate"
	reserved          = "comments.reconciliationIdentityReserved"
)

// model is the protocol as the manual tells it. It shares nothing with the code that it checks.
type model struct {
	stored               map[string]comments.Stored
	primaries, effective map[string]string
}

func newModel() model {
	return model{map[string]comments.Stored{}, map[string]string{}, map[string]string{}}
}

func (m model) isActive(id string) bool {
	c, exists := m.stored[id]
	return exists && !c.Deleted
}

func (m model) expect(primary, fallback, target string) (chosen, result string) {
	for _, id := range []string{primary, fallback} {
		if holder, named := m.primaries[id]; named && holder != primary {
			return "", candidateConflict
		}
	}
	bound := m.effective[primary]
	p, exists := m.stored[primary]
	role := "Fallback"
	switch onPrimary := bound == "" || bound == primary; {
	case onPrimary && (!exists || !p.Deleted || p.Owner == target):
		chosen, role = primary, "Primary"
	case !onPrimary && m.isActive(bound):
		chosen = bound
	default:
		if f, taken := m.stored[fallback]; taken && f.Owner != target {
			return "", candidateConflict
		}
		chosen = fallback
	}
	if chosen != fallback && m.isActive(fallback) {
		return "", ambiguous
	}
	switch c, exists := m.stored[chosen]; {
	case !exists:
		return chosen, role + "Created"
	case c.Deleted:
		return chosen, role + "Restored"
	case c.Owner == target:
		return chosen, role + "Reconciled"
	}
	return chosen, role + "Reassigned"
}

// subject is what a walk drives. upsert gives the code of an error, or "".
type subject struct {
	reconcile func(primary, fallback, target string) (chosen, result string)
	upsert    func(id, owner string) string
	remove    func(id string)
}

// walk takes random steps with two source comments and three owners, and counts the results of its reconciliations.
func (m model) walk(t *testing.T, seed uint64, steps int, s subject, seen map[string]int) {
	t.Helper()
	random := rand.New(rand.NewPCG(seed, 0))
	pick := func(choices ...string) string { return choices[random.IntN(len(choices))] }
	somePrimary, someOwner := func() string { return fmt.Sprint(pick("p", "p", "p", "q"), seed) }, func() string { return pick("a", "b", "c") }
	someID := func() string { return somePrimary() + pick("", "", "@a", "@b", "@c") }
	for step := range steps {
		primary, target, id := somePrimary(), someOwner(), someID()
		switch kind := random.IntN(10); {
		case kind < 2 || step < int(seed%4):
			want := ""
			if c, exists := m.stored[id]; m.primaries[id] != "" {
				want = reserved
			} else if exists && c.Owner != target {
				want = "comments.ownerMismatch"
			} else {
				m.stored[id] = comments.Stored{Owner: target}
			}
			if s.upsert != nil {
				Equal(t, want, s.upsert(id, target))
			}
		case kind < 5:
			if id = pick(id, m.effective[primary]); m.isActive(id) {
				if m.stored[id] = (comments.Stored{Owner: m.stored[id].Owner, Deleted: true}); s.remove != nil {
					s.remove(id)
				}
			}
		default:
			fallback := primary + "@" + target
			if kind == 9 && id != primary { // An importer whose ids collide.
				fallback = id
			}
			seen[m.reconcile(t, s, primary, fallback, target)]++
		}
		if t.Failed() {
			t.Fatalf("seed %d, step %d: %+v", seed, step, m)
		}
	}
}

// reconcile also checks the promises themselves, which must hold even if the model had the rules wrong.
func (m model) reconcile(t *testing.T, s subject, primary, fallback, target string) string {
	t.Helper()
	wantChosen, want := m.expect(primary, fallback, target)
	chosen, result := s.reconcile(primary, fallback, target)
	if Equal(t, []string{wantChosen, want}, []string{chosen, result}); chosen == "" {
		return result
	}
	if was, existed := m.stored[chosen]; existed && was.Owner != target && (was.Deleted || chosen != primary && m.effective[primary] != chosen) {
		t.Errorf("%s moved, and was a tombstone or a stranger's comment.", chosen)
	}
	m.stored[chosen], m.effective[primary], m.primaries[primary], m.primaries[fallback] = comments.Stored{Owner: target}, chosen, primary, primary
	for id, holder := range m.primaries {
		if holder == primary && id != chosen && m.isActive(id) {
			t.Errorf("Both %s and %s stand for %s.", id, chosen, primary)
		}
	}
	again, result2 := s.reconcile(primary, fallback, target)
	Equal(t, true, again == chosen && strings.HasSuffix(result2, "Reconciled"))
	return result
}

func TestTheDecisionAgreesWithAModel(t *testing.T) {
	t.Parallel()
	seen := map[string]int{}
	for seed := range uint64(1000) {
		m := newModel()
		m.walk(t, seed, 25, subject{reconcile: func(primary, fallback, target string) (string, string) {
			return comments.Decide(m.stored, m.primaries, m.effective, primary, fallback, target)
		}}, seen)
	}
	for _, outcome := range append(commentwire.Outcome("").Enum(), candidateConflict, ambiguous) {
		if seen[string(outcome)] < 20 {
			t.Errorf("The walks came to %s only %d times.", outcome, seen[string(outcome)])
		}
	}
}

func TestBrokenEvidenceDecidesNothing(t *testing.T) {
	t.Parallel()
	whole := model{map[string]comments.Stored{"p": {Owner: "a", Deleted: true}, "f": {Owner: "b"}}, map[string]string{"p": "p", "f": "p"}, map[string]string{"p": "f"}}
	for _, damage := range []func(model){
		func(m model) { delete(m.stored, "f") },
		func(m model) { delete(m.effective, "p") },
		func(m model) { delete(m.primaries, "f") },
		func(m model) { m.primaries["f"] = "q" },
	} {
		m := model{maps.Clone(whole.stored), maps.Clone(whole.primaries), maps.Clone(whole.effective)}
		damage(m)
		_, result := comments.Decide(m.stored, m.primaries, m.effective, "p", "g", "c")
		Equal(t, "comments.reconcile.bindingInvalid", result)
	}
}

func TestTheHostAgreesWithTheModel(t *testing.T) {
	t.Parallel()
	d := newDesk(t)
	owners, seen := map[string]Record{"a": d.open(), "b": d.open(), "c": d.open()}, map[string]int{}
	codeOf := func(a *Answer) string {
		if a.Success {
			return ""
		}
		return a.Errors[0].Code
	}
	host := subject{
		reconcile: func(primary, fallback, target string) (string, string) {
			a := d.Post("comments/reconcile", on(owners[target], Values{"PrimaryId": primary, "FallbackId": fallback, "Text": "Text"}))
			if !a.Success {
				return "", codeOf(a)
			}
			result := Data[commentwire.Reconciled](a)
			return result.EffectiveID, string(result.Outcome)
		},
		upsert: func(id, owner string) string {
			return codeOf(d.Do(http.MethodPut, "comments/"+id, on(owners[owner], Values{"Text": "Text"})))
		},
		remove: func(id string) { tryDelete(d.Client, get(d.Client, id)).OK() },
	}
	m, stored := newModel(), map[string]comments.Stored{}
	for seed := range uint64(12) {
		m.walk(t, seed, 25, host, seen)
	}
	for name, r := range owners {
		for _, c := range all[comment](d.Client, "comments"+of(r)+"&WithDeleted=true") {
			stored[c.ID] = comments.Stored{Owner: name, Deleted: c.DeletedAt != nil}
		}
	}
	Equal(t, m.stored, stored)
	Equal(t, len(commentwire.Outcome("").Enum())+2, len(seen))
}

//go:build soak

package main

import (
	"encoding/base64"
	"flag"
	"fmt"
	"io"
	"maps"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"regexp"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	. "github.com/purlin/purlin/host/hosttest"
	"github.com/purlin/purlin/internal/pgtest"
	"github.com/purlin/purlin/sdk/wire/eventwire"
	"github.com/purlin/purlin/secrets"
)

var (
	faultRounds = flag.Int("faults.rounds", 1, "how often the fault test meets each kind of fault")
	faultPause  = flag.Duration("faults.pause", 100*time.Millisecond, "how long each of its callers rests between requests")
	faultSeed   = flag.Uint64("faults.seed", 1, "seed of its load and of the order of its faults")
)

const (
	callers = 6
	// betweenFaults is how many writes are acknowledged after each fault, before the next.
	betweenFaults = 40
)

// site is three hosts on one database, and what their callers have been told.
type site struct {
	t        *testing.T
	database *pair
	hosts    [3]atomic.Pointer[process]
	owner    *Client
	files    map[string]string
	accounts []Record
	told     ledger
	hooked   sync.Map
}

func (s *site) at(host int) *Client { return s.owner.At(s.hosts[host].Load().url) }

func (s *site) startHost(i int) {
	s.hosts[i].Store(s.database.serve("serve", "--data", fmt.Sprint("host", i), "--files", "database", "--job-lease", "3s", "--webhook-networks", "127.0.0.1"))
}

var resourceID = regexp.MustCompile(`"Context":"transfer","Id":"([^"]+)"`)

func newSite(t *testing.T) *site {
	s := &site{t: t, database: newPair(newMachine(t, ownerPassword, "PURLIN_MASTER_KEY="+secrets.NewMasterKey())), files: Files(t, "testdata/faults", nil)}
	s.database.env = append(s.database.env, "PURLIN_DATABASE_URL="+s.database.address)
	for i := range s.hosts {
		s.startHost(i)
	}
	s.owner = s.hosts[0].Load().client().SignIn("owner", Password)
	s.owner.Apply(s.files).OK()
	receiver := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		if body, err := io.ReadAll(r.Body); err == nil && resourceID.Match(body) {
			s.hooked.Store(string(resourceID.FindSubmatch(body)[1]), true)
		}
	}))
	t.Cleanup(receiver.Close)
	s.owner.Do(http.MethodPut, "admin/secrets/signing", Values{"Value": "whsec_" + base64.StdEncoding.EncodeToString(make([]byte, 32))}).OK()
	s.owner.Do(http.MethodPut, "admin/webhooks/out", Values{"Url": receiver.URL, "Secrets": []string{"signing"}, "UserId": "system", "Types": []string{"record.Create"}, "Context": "transfer"}).OK()
	for range 8 {
		s.accounts = append(s.accounts, s.owner.Create("account", Values{"balance": openingBalance}))
	}
	return s
}

func (s *site) acknowledged() int {
	s.told.mu.Lock()
	defer s.told.mu.Unlock()
	return s.told.acknowledged
}

// faults lists each kind. One returns once the fault has happened, and whatever died is on its way back.
func (s *site) faults(operator *caller) map[string]func() {
	change := func(file, old, replacement string) {
		s.files[file] = strings.Replace(s.files[file], old, replacement, 1)
		operator.do(http.MethodPost, "admin/workspace/apply", Values{"Files": s.files}).OK()
	}
	return map[string]func(){
		"A host is killed": func() {
			victim := operator.IntN(len(s.hosts))
			s.hosts[victim].Load().end(syscall.SIGKILL)
			s.startHost(victim)
		},
		"Every epoch is killed": func() {
			for i := range s.hosts {
				for _, pid := range s.hosts[i].Load().descendants() {
					_ = syscall.Kill(pid, syscall.SIGKILL) // It may have ended meanwhile.
				}
			}
		},
		"PostgreSQL is killed":   s.database.kill,
		"The standby takes over": s.database.failOver,
		"Code is deployed":       func() { change("main.go", "REVISION", "REVISION+") },
		"A field is added": func() {
			change("entities/note.yaml", "Fields:\n", fmt.Sprintf("Fields:\n  - { Key: f%d, Type: Integer }\n", operator.sent))
		},
		"Ten commits lose their answers": func() {
			s.database.cuts.Store(10)
			pgtest.Eventually(s.t, "the cuts", func() bool { return s.database.cuts.Load() == 0 })
		},
	}
}

// suffer runs the load and the faults, and returns the events that were followed meanwhile.
func (s *site) suffer() (followed []eventwire.Event) {
	newCaller := func(n uint64) *caller {
		return &caller{site: s, Rand: rand.New(rand.NewPCG(*faultSeed, n)), name: fmt.Sprint(n, "-")}
	}
	var load sync.WaitGroup
	var stop atomic.Bool
	halt := func() { stop.Store(true); load.Wait() }
	defer halt()
	for n := range uint64(callers) {
		load.Go(func() {
			for c := newCaller(n); !stop.Load() && !s.t.Failed(); time.Sleep(*faultPause) {
				c.act()
			}
		})
	}
	reader, cursor := newCaller(callers), "0"
	read := func() bool {
		page := reader.follow(cursor)
		followed, cursor = append(followed, page.Items...), page.NextCursor
		return page.HasMore
	}
	load.Go(func() {
		for ; !stop.Load(); time.Sleep(100 * time.Millisecond) {
			read()
		}
	})

	operator := newCaller(callers + 1)
	faults, slowest := s.faults(operator), map[string]time.Duration{}
	kinds := slices.Sorted(maps.Keys(faults))
	for range *faultRounds {
		for _, i := range operator.Perm(len(kinds)) {
			before := s.acknowledged()
			pgtest.Eventually(s.t, "writes before: "+kinds[i], func() bool { return s.acknowledged() >= before+betweenFaults })
			began := time.Now()
			faults[kinds[i]]()
			for host := range s.hosts {
				pgtest.Eventually(s.t, "a host to recover after: "+kinds[i], func() bool {
					return s.at(host).Post("entity/booking/instances/validate", Values{"Values": Values{"token": "probe", "slot": 0}}).Success
				})
			}
			slowest[kinds[i]] = max(slowest[kinds[i]], time.Since(began))
		}
	}
	halt()
	pgtest.Eventually(s.t, "the background work", func() bool {
		return s.database.ask(s.database.primary, `SELECT (SELECT count(*) FROM purlin.jobs WHERE finished_at IS NULL) + (SELECT count(*) FROM purlin.streams WHERE wake_at IS NOT NULL)
			+ (SELECT count(*) FROM purlin.subscriptions WHERE cursor < (SELECT max(id) FROM purlin.changes))`) == 0
	})
	for read() { //nolint:revive // It reads to the end.
	}
	for _, kind := range kinds {
		s.t.Logf("%s, %d times: at most %v until every host served again", kind, *faultRounds, slowest[kind].Round(100*time.Millisecond))
	}
	s.t.Logf("%d writes were acknowledged, with %d effects and %d events. %d were refused, and %d requests were sent again",
		s.told.acknowledged, len(s.told.effects), len(followed), s.told.refused, s.told.retried)
	return followed
}

func TestEveryAcknowledgedWriteOutlastsTheFaults(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	followed, hooked := s.suffer(), map[string]bool{}
	for id := range s.hooked.Range {
		hooked[id.(string)] = true
	}
	if faults := check(s.at(0), s.told.effects, followed, hooked); faults != nil {
		t.Fatalf("%d faults, such as:\n%s", len(faults), strings.Join(faults[:min(len(faults), 20)], "\n"))
	}

	// The checker must find each kind of fault when one is planted.
	db, ws := pgtest.Open(t, s.database.primary.URL("postgres")), &Workspace{Client: s.at(0)}
	ws.DB = db
	accounts, account := ws.Table("account")
	bookings, booking := ws.Table("booking")
	db.Run(fmt.Sprintf(`UPDATE %s SET %s = %[2]s + 1`, accounts, account["balance"]))
	db.Run(fmt.Sprintf(`UPDATE %s SET %s = 1`, bookings, booking["slot"]))
	db.Run(`DELETE FROM purlin.comments WHERE id = (SELECT id FROM purlin.comments ORDER BY id DESC LIMIT 1)`)
	found := strings.Join(check(s.at(0), s.told.effects[1:], followed[1:], hooked), "\n")
	for _, kind := range []string{"not once", "never acknowledged", "half an operation", "history", "missed event", "broken rule"} {
		if !strings.Contains(found, kind+":") {
			t.Errorf("The checker has missed a planted fault: %s.", kind)
		}
	}
}

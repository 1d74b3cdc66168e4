package webhooks_test

import (
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"encoding/json/v2"

	"github.com/purlin/purlin/host"
	. "github.com/purlin/purlin/host/hosttest"
	"github.com/purlin/purlin/internal/pgtest"
	"github.com/purlin/purlin/sdk"
	"github.com/purlin/purlin/sdk/signature"
	"github.com/purlin/purlin/sdk/wire/eventwire"
	"github.com/purlin/purlin/sdk/wire/jobwire"
	"github.com/purlin/purlin/sdk/wire/webhookwire"
)

func TestDeliveryIsTheFeedsEventSigned(t *testing.T) {
	t.Parallel()
	r, s := newReceiver(t, nil), newSender(t, allowLoopback)
	s.Define(`{Key: other}`).Create("item", Values{"title": "before"})
	s.put("crm", r.URL, Values{"Context": "item", "Types": []string{"record.Create", "record.Archive", "item"}}).OK()
	s.Create("other", Values{})
	record := s.Archive(s.Update(s.Create("item", Values{"title": "a"}), Values{"title": "b"}))
	s.Post("events", Values{"Type": "item.shipped", "Data": Values{"By": "sea"}, "About": Values{"Context": "item", "Id": record.ID}}).OK()
	Equal(t, slices.Repeat([]string{"Succeeded 1"}, 3), s.settled("crm"))

	feed := Data[eventwire.Feed](s.Get("events?Context=item&Id=" + record.ID.String())).Items
	ids := map[string]bool{}
	for i, m := range r.got() {
		Equal(t, webhookwire.Payload{Event: feed[[]int{0, 2, 3}[i]]}, m.Payload)
		Equal(t, []string{"POST", "application/json", m.signatures(signingKey)}, []string{m.Method, m.Header.Get("Content-Type"), m.Header.Get("webhook-signature")})
		Equal(t, nil, signature.Standard.Verify(m.Request, []byte(m.body), time.Now(), secretOf(signingKey)))
		ids[m.id()] = true
	}
	Equal(t, 3, len(ids))
}

func TestSigningSecretsRotate(t *testing.T) {
	t.Parallel()
	const nextKey = "the key that comes after the first"
	r, s := newReceiver(t, nil), newSender(t, allowLoopback)
	other := sender{s.Another(), t}
	s.put("crm", r.URL, Values{"Secrets": []string{"signing", "signing.next"}}).OK()
	signsWith := func(keys ...string) {
		t.Helper()
		Equal(t, "", other.test("crm").FailureCode)
		m := r.got()[len(r.got())-1]
		Equal(t, []string{webhookwire.TestEvent, m.signatures(keys...)}, []string{m.Type, m.Header.Get("webhook-signature")})
	}
	signsWith(signingKey)
	s.set("secrets/signing.next", secretOf(nextKey)+"\n")
	signsWith(signingKey, nextKey)
	s.Post("admin/secrets/signing/disable", Values{}).OK()
	signsWith(nextKey)
	s.Post("admin/secrets/signing.next/disable", Values{}).OK()
	Equal(t, "secrets.disabled", other.test("crm").FailureCode)

	s.Post("admin/secrets/signing/enable", Values{}).OK()
	for _, weak := range []string{"a pass phrase, which is not in base64", secretOf(signingKey[:23])} {
		s.set("secrets/signing", weak)
		Equal(t, "The secret signing must be whsec_ and then 24 or more random bytes in base64.", other.test("crm").Detail)
	}
	Equal(t, []int{3, 6}, []int{len(r.got()), len(s.runs("crm"))})
}

func TestOneRecordsEventsKeepTheirOrderAndHoldUpNoOther(t *testing.T) {
	t.Parallel()
	var mended atomic.Bool
	r := newReceiver(t, func(w http.ResponseWriter, m message) {
		if m.title() == "a1" && !mended.Load() {
			http.Error(w, "not now", http.StatusBadRequest)
		}
	})
	s := newSender(t, allowLoopback)
	s.Another()
	s.put("crm", r.URL+"/", nil).OK()
	for _, name := range []string{"a", "b"} {
		record := s.Create("item", Values{"title": name + "0"})
		for i := 1; i < 5; i++ {
			record = s.Update(record, Values{"title": fmt.Sprint(name, i)})
		}
	}
	pgtest.Eventually(t, "the other record's events, and a retry", func() bool { return slices.Contains(r.titles("/"), "b4") && len(r.got()) > 7 })
	Equal(t, false, slices.Contains(r.titles("/"), "a2"))
	mended.Store(true)
	s.settled("crm")
	byRecord, ids := map[byte][]string{}, map[string]bool{}
	for _, m := range r.got() {
		byRecord[m.title()[0]], ids[m.id()] = append(byRecord[m.title()[0]], m.title()), true
	}
	Equal(t, []string{"a0", "a1", "a2", "a3", "a4", "b0", "b1", "b2", "b3", "b4"}, append(slices.Compact(byRecord['a']), byRecord['b']...))
	Equal(t, 10, len(ids))
}

func TestRetryWaitsAsTheReceiverAsks(t *testing.T) {
	t.Parallel()
	r := newReceiver(t, func(w http.ResponseWriter, _ message) {
		w.Header().Set("Retry-After", "1800")
		http.Error(w, "Slow down.", http.StatusTooManyRequests)
	})
	s := newSender(t, allowLoopback)
	s.put("crm", r.URL, nil).OK()
	s.Create("item", Values{})
	pgtest.Eventually(t, "the first attempt", func() bool { return len(s.runs("crm")) == 1 })
	job, run := s.caughtUp("crm")[0], s.runs("crm")[0]
	Equal(t, []any{jobwire.Queued, 80, 30 * time.Minute}, []any{job.State, job.MaxAttempts, job.RunAt.Sub(job.CreatedAt).Truncate(time.Minute)})
	Equal(t, []any{job.ID, "webhooks.rejected", 429, "Slow down.\n"}, []any{run.JobID, run.FailureCode, run.Status, run.Answer})

	// Its next attempt would find the webhook disabled, as a redelivery does.
	s.Post("jobs/"+job.ID.String()+"/cancel", nil).OK()
	s.put("crm", r.URL, Values{"Disabled": true}).OK()
	s.Post("jobs/"+job.ID.String()+"/again", nil).OK()
	s.Create("item", Values{})
	Equal(t, []string{"Cancelled 1 webhooks.rejected", "Failed 1 webhooks.withdrawn"}, s.settled("crm"))
	s.Post("admin/webhooks/crm/redeliver", nil).Fails(409, "webhooks.withdrawn")
	Equal(t, 1, len(r.got()))
}

func TestFinalFailureIsAnEventAndCanBeSentAgain(t *testing.T) {
	t.Parallel()
	var status atomic.Int64
	status.Store(http.StatusInternalServerError)
	r, alarm := newReceiver(t, func(w http.ResponseWriter, _ message) { w.WriteHeader(int(status.Load())) }), newReceiver(t, nil)
	s := newSender(t, allowLoopback)
	s.put("crm", r.URL+"/", Values{"Attempts": 3, "Types": []string{"record", "job.Failed"}}).OK()
	s.put("alarm", alarm.URL, Values{"Types": []string{"job.Failed"}}).OK()
	record := s.Create("item", Values{"title": "a"})
	Equal(t, []string{"Failed 3 webhooks.rejected"}, s.settled("crm"))
	s.settled("alarm")
	var failure jobwire.Failure
	Equal(t, nil, json.Unmarshal(alarm.got()[0].Data, &failure))
	first := s.caughtUp("crm")[0].ID
	Equal(t, jobwire.Failure{JobID: first, Kind: jobwire.Webhook, Name: "crm", Attempts: 3, Code: "webhooks.rejected"}, failure)

	status.Store(http.StatusGone)
	s.Update(s.Update(record, Values{"title": "b"}), Values{"title": "c"})
	s.settled("crm")
	client, err := sdk.Login(t.Context(), s.URL, "owner", Password)
	Equal(t, nil, err)
	ctx := sdk.WithClient(t.Context(), client)
	_, err = sdk.Jobs.Again(ctx, first)
	Equal(t, nil, err)
	Equal(t, slices.Repeat([]string{"Failed 1 webhooks.gone"}, 3), s.settled("crm")[1:])

	status.Store(http.StatusNoContent)
	for _, c := range []struct {
		since time.Time
		want  int
	}{{time.Now().Add(time.Hour), 0}, {time.Time{}, 3}, {time.Time{}, 0}} {
		again, err := sdk.Webhooks.Redeliver(ctx, "crm", c.since)
		Equal(t, []any{nil, c.want}, []any{err, len(again.JobIDs)})
	}
	Equal(t, slices.Repeat([]string{"Succeeded 1"}, 3), s.settled("crm")[4:])
	Equal(t, "a a a b c a a b c", strings.Join(r.titles("/"), " "))
	ids := map[string]bool{}
	for _, m := range r.got() {
		ids[m.id()] = true
	}
	Equal(t, 3, len(ids))
}

func TestImportedHistoryIsSentOnlyIfAnnounced(t *testing.T) {
	t.Parallel()
	r, s := newReceiver(t, nil), newSender(t, allowLoopback)
	s.put("crm", r.URL+"/", nil).OK()
	for _, announce := range []bool{false, true} {
		versions := []Values{
			{"At": "2020-01-01T00:00:00Z", "Values": Values{"title": strconv.FormatBool(announce)}}, {"At": "2021-01-01T00:00:00Z", "Values": Values{"title": "later"}},
		}
		s.Post("entity/item/instances/import-history", Values{"Announce": announce, "Items": []Values{{"Versions": versions}}}).OK()
	}
	s.settled("crm")
	s.Post("entity/item/import?Quiet=true", "title\nquiet\n").OK()
	s.Post("entity/item/import", "title\nfrom a file\n").OK()
	s.settled("crm")
	Equal(t, []any{4, []string{"true", "later", "from a file"}}, []any{s.Count("item"), r.titles("/")})
}

func TestSilentReceiverDoesNotTakeEveryWorker(t *testing.T) {
	t.Parallel()
	silent := newReceiver(t, func(_ http.ResponseWriter, m message) { <-m.Context().Done() })
	s := newSender(t, allowLoopback, func(o *host.Options) { o.Jobs.Workers = 4 })
	s.put("silent", silent.URL, Values{"TimeoutSeconds": 1, "BackoffSeconds": 3600}).OK()
	s.Post("entity/item/instances/bulk-create", Values{"Items": slices.Repeat([]Values{{"Values": Values{}}}, 40)}).OK()
	pgtest.Eventually(t, "a first attempt at each", func() bool { return len(s.runs("silent")) == 40 })
	codes := map[string]int{}
	for _, run := range s.runs("silent") {
		codes[run.FailureCode]++
	}
	if codes["webhooks.timedOut"] < 4 || codes["webhooks.stalled"] < 10 || len(codes) != 2 {
		t.Errorf("the attempts ended with %v", codes)
	}
}

package endpointtest

import (
	"slices"
	"strings"
	"testing"
	"time"

	. "github.com/purlin/purlin/host/hosttest"
)

func (s site) notes(text string) int {
	return len(s.Column("note", "text", Values{"Filter": "record.text == params.text", "Params": Values{"text": text}}))
}

func (s site) keys(t *testing.T) {
	// A retry has another time, another signature, and here another body too.
	first := s.stripe(t, time.Minute, `{"id": "evt_1", "pending": 2}`, "X-Text", "paid").OK()
	again := s.stripe(t, 0, `{"pending": 1, "id": "evt_1"}`, "X-Text", "paid", "Idempotency-Key", "another").OK()
	Equal(t, []any{false, true, first.Body, 1}, []any{first.Replayed(), again.Replayed(), again.Body, s.notes("paid")})
	s.stripe(t, time.Hour, `{"id": "evt_1"}`).Fails(401, "auth.required")

	for _, spellings := range [][]string{
		{`{"id": 9007199254740993}`, `{"id": "9007199254740993"}`, "\uFEFF {\"data\": {\"id\": 1}, \"id\": 9007199254740993}"},
		{`{"id": 9007199254740992}`, `x=1&id=9007199254740992`},
		{`{"id": "é\u0000` + strings.Repeat("long", 100) + `"}`, `{"id": null, "events": [{"id": "a"}, {"id": "\u00e9\u0000` + strings.Repeat("long", 100) + `"}]}`},
	} {
		for i, body := range spellings {
			Equal(t, i > 0, s.stripe(t, 0, body).OK().Replayed())
		}
	}
	for _, body := range []string{``, `{}`, `{"id": ""}`, `{"id": {"id": 1}}`, `{"id": true}`, `[{"id": 1}]`, `{"events": [{"id": 1}]}`, `{"a": [, "id": 1}`, `{"id"`} {
		s.stripe(t, 0, body).Fails(400, "endpoints.key.missing").Says("id or events.1.id")
	}

	partner := s.stranger(t, "X-Token", secret, "X-Delivery", "d1", "X-Text", "raced")
	answers := Together(10, func(i int) *Answer {
		return partner.At([]string{s.URL, s.other.URL}[i%2]).Post("inbound/delivery", nil)
	})
	Equal(t, map[int]int{200: 10}, Statuses(answers))
	Equal(t, []int{1, 1}, []int{s.notes("raced"), len(slices.CompactFunc(answers, func(a, b *Answer) bool { return a.Body == b.Body }))})
	partner.Post("inbound/delivery/elsewhere", nil).Fails(409, "security.idempotency.keyReuse")
	Equal(t, []any{false, 2}, []any{partner.Post("inbound/twin", nil).OK().Replayed(), s.notes("raced")})
	s.stranger(t, "X-Token", secret).Post("inbound/delivery", nil).Fails(400, "endpoints.key.missing")
	s.stranger(t, "X-Token", secret).Get("inbound/delivery").OK()

	for _, user := range []*Client{s.User("bea", "writer"), s.User("cal", "writer")} {
		user.Header.Set("X-Delivery", "d1")
		Equal(t, []bool{false, true}, []bool{user.Post("inbound/own", nil).OK().Replayed(), user.Post("inbound/own", nil).OK().Replayed()})
	}
}

func (s site) failedAnswers(t *testing.T) {
	send := func(status string) *Answer {
		return s.stranger(t, "X-Token", secret, "X-Delivery", "d2", "X-Text", "once", "X-Status", status).Post("inbound/twin", nil)
	}
	Equal(t, []int{502, 400}, []int{send("502").Status, send("400").Status})
	send("99").Fails(422, "functions.failed")
	Equal(t, []any{false, true, 1}, []any{send("").OK().Replayed(), send("").OK().Replayed(), s.notes("once")})
	var seen [][]any
	for _, run := range s.runs("twin")[:4] {
		seen = append(seen, []any{run.Origin.ActorID, run.FailureCode, run.Status, strings.TrimSpace(run.Answer)})
	}
	Equal(t, [][]any{
		{"robot", "", 0, ""},
		{"robot", "functions.failed", 0, ""},
		{"robot", "endpoints.answeredWithError", 400, "failed with [secret]"},
		{"robot", "endpoints.answeredWithError", 502, "failed with [secret]"},
	}, seen)
}

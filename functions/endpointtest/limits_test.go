package endpointtest

import (
	"crypto/sha256"
	"fmt"
	"strconv"
	"strings"
	"testing"

	. "github.com/purlin/purlin/host/hosttest"
	"github.com/purlin/purlin/internal/pgtest"
)

func (s site) sizes(t *testing.T) {
	for limit, send := range map[int]func(body string) *Answer{
		10:       func(body string) *Answer { return s.Post("inbound/user", body) },
		1000:     func(body string) *Answer { return s.stranger(t, "X-Token", secret).Post("inbound/shared", body) },
		1 << 20:  func(body string) *Answer { return s.github(t, secret, "github", body) },
		32 << 20: func(body string) *Answer { return s.github(t, secret, "large", body) },
	} {
		body := strings.Repeat("0123456", limit/7+1)[:limit]
		Equal(t, fmt.Sprintf("%x", sha256.Sum256([]byte(body))), send(body).OK().Header.Get("X-Body"))
		if limit < 32<<20 { // Past that the host hangs up, which strangersLearnNothing sees.
			send(body+"x").Fails(413, "request.tooLarge")
		}
	}
	for body, status := range map[string]string{strings.Repeat("x", 1000): "200", strings.Repeat("x", 1001): "413"} {
		d := s.begin(t, "shared", "X-Token: "+secret+"\r\nTransfer-Encoding: chunked")
		Equal(t, []string{"100", status}, []string{d.after("")[:3], d.after(fmt.Sprintf("%x\r\n%s\r\n0\r\n\r\n", len(body), body))[:3]})
	}
}

func (s site) rates(t *testing.T) {
	Equal(t, map[int]int{401: 20}, Statuses(Together(20, func(int) *Answer { return s.github(t, "guess", "slow", "x") })))
	answers := Together(12, func(i int) *Answer {
		return site{other: []*Workspace{s.Workspace, s.other}[i%2]}.github(t, secret, "slow", "x")
	})
	Equal(t, map[int]int{200: 5, 429: 7}, Statuses(answers))
	Equal(t, nil, s.Host.Sweep(t.Context()))
	// One of five an hour is back after twelve minutes.
	if wait, _ := strconv.Atoi(s.github(t, secret, "slow", "x").Fails(429, "endpoints.rateLimited").Header.Get("Retry-After")); wait < 600 || wait > 720 {
		t.Errorf("Retry-After is %d", wait)
	}

	ann := s.User("ann")
	pgtest.Eventually(t, "ann to be too fast", func() bool { return ann.Get("inbound/slowUser").Status == 429 })
	s.Get("inbound/slowUser").OK()
	pgtest.Eventually(t, "her allowance to be back", func() bool { return ann.Get("inbound/slowUser").Status == 200 })
}

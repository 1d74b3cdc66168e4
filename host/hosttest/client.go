package hosttest

import (
	"bytes"
	"encoding/json"
	"io"
	"net/http"
	"slices"
	"strings"
	"sync"
	"testing"

	strict "encoding/json/v2"

	"github.com/google/go-cmp/cmp"

	"github.com/purlin/purlin/sdk/wire"
	"github.com/purlin/purlin/sdk/wire/principalwire"
)

// Values is a JSON object.
type Values = map[string]any

// Client makes requests as one user. Unlike the SDK's client it never retries, and sends a key
// only when asked to, so that a test sees exactly what the host does.
type Client struct {
	URL, Token string
	Header     http.Header
	t          testing.TB
	http       *http.Client
}

// NewClient makes a client that is not signed in.
func NewClient(t testing.TB, url string) *Client {
	transport := &http.Transport{MaxIdleConnsPerHost: 64}
	t.Cleanup(transport.CloseIdleConnections)
	return &Client{URL: url, Header: http.Header{}, t: t, http: &http.Client{Transport: transport}}
}

func (c *Client) with(change func(*Client)) *Client {
	other := *c
	other.Header = c.Header.Clone()
	change(&other)
	return &other
}

// Key returns a client that sends this operation key.
func (c *Client) Key(key string) *Client {
	return c.with(func(c *Client) { c.Header.Set(wire.KeyHeader, key) })
}

// WithToken returns a client that sends another token, or none.
func (c *Client) WithToken(token string) *Client { return c.with(func(c *Client) { c.Token = token }) }

// At returns the same user's client for another host.
func (c *Client) At(url string) *Client { return c.with(func(c *Client) { c.URL = url }) }

// SignIn returns a client for a user.
func (c *Client) SignIn(name, password string) *Client {
	c.t.Helper()
	return c.WithToken(Data[principalwire.Session](c.Post("auth/login", Values{"UserNameOrEmail": name, "Password": password})).AccessToken)
}

// Get is Do with GET.
func (c *Client) Get(path string) *Answer { return c.Do(http.MethodGet, path, nil) }

// Post is Do with POST.
func (c *Client) Post(path string, body any) *Answer { return c.Do(http.MethodPost, path, body) }

// Do makes a request below the API's base path. A string body is sent as it is.
// If there is no answer, its Status is 0.
func (c *Client) Do(method, path string, body any) *Answer {
	a := &Answer{t: c.t, what: method + " " + path}
	sent, isText := body.(string)
	if !isText && body != nil {
		encoded, err := json.Marshal(body)
		if err != nil {
			c.t.Error(err)
		}
		sent = string(encoded)
	}
	request, err := http.NewRequestWithContext(c.t.Context(), method, c.URL+wire.BasePath+path, strings.NewReader(sent))
	if err != nil {
		a.Body = err.Error()
		return a
	}
	if request.Header = c.Header.Clone(); c.Token != "" {
		request.Header.Set("Authorization", "Bearer "+c.Token)
	}
	request.GetBody = nil // Keeps net/http from sending a keyed request again by itself.
	response, err := c.http.Do(request)
	if err != nil {
		a.Body = err.Error()
		return a
	}
	defer func() { _ = response.Body.Close() }()
	var received bytes.Buffer
	if _, err := io.Copy(&received, response.Body); err == nil {
		a.Status, a.Header, a.Body = response.StatusCode, response.Header, received.String()
		_ = json.Unmarshal(received.Bytes(), &a.Envelope) // An endpoint's answer has none.
	}
	return a
}

// Answer is what the host said.
type Answer struct {
	Status int
	Header http.Header
	Body   string
	wire.Envelope

	t    testing.TB
	what string
}

// Replayed reports whether the answer is that of an earlier request.
func (a *Answer) Replayed() bool { return a.Header.Get(wire.ReplayHeader) == "true" }

// OK ends the test unless the request succeeded.
func (a *Answer) OK() *Answer {
	a.t.Helper()
	if a.Status != http.StatusOK {
		a.t.Fatalf("%s: got %d %.2000s", a.what, a.Status, a.Body)
	}
	return a
}

// Problems lists the errors as "code", or as "code@field" where one names a field.
func (a *Answer) Problems() (problems []string) {
	for _, p := range a.Errors {
		problems = append(problems, strings.TrimSuffix(p.Code+"@"+p.Field, "@"))
	}
	return problems
}

// Fails fails the test unless the answer has this status and exactly these Problems.
func (a *Answer) Fails(status int, problems ...string) *Answer {
	a.t.Helper()
	if a.Status != status || a.Success || !slices.Equal(a.Problems(), problems) {
		a.t.Errorf("%s: want %d %v, got %d %.2000s", a.what, status, problems, a.Status, a.Body)
	}
	return a
}

// Says fails the test unless the first error's message holds the text.
func (a *Answer) Says(text string) *Answer {
	a.t.Helper()
	if len(a.Errors) == 0 || !strings.Contains(a.Errors[0].Message, text) {
		a.t.Errorf("%s: want a message with %q, got %.2000s", a.what, text, a.Body)
	}
	return a
}

// Data decodes the result of a request that must have succeeded. Every member must be known to T,
// which keeps the answers that are written by hand in step with their wire types.
func Data[T any](a *Answer) (data T) {
	a.t.Helper()
	if err := strict.Unmarshal(a.OK().Data, &data, strict.RejectUnknownMembers(true)); err != nil {
		a.t.Fatalf("%s: %v in %.2000s", a.what, err, a.Data)
	}
	return data
}

// Equal fails the test unless the two are the same.
func Equal[T any](t testing.TB, want, got T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got)\n%s", diff)
	}
}

// Together makes n requests at once, and returns their answers in order.
func Together(n int, request func(i int) *Answer) []*Answer {
	answers := make([]*Answer, n)
	var all sync.WaitGroup
	for i := range answers {
		all.Go(func() { answers[i] = request(i) })
	}
	all.Wait()
	return answers
}

// Later makes a request in the background, and returns the function that waits for its answer.
func Later(request func() *Answer) func() *Answer {
	answer := make(chan *Answer, 1)
	go func() { answer <- request() }()
	return func() *Answer { return <-answer }
}

// Statuses counts the answers by status.
func Statuses(answers []*Answer) map[int]int {
	counts := map[int]int{}
	for _, a := range answers {
		counts[a.Status]++
	}
	return counts
}

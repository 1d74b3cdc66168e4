package hosttest

import (
	"bufio"
	"context"
	"io"
	"net/http"
	"strings"
	"testing"
	"time"

	"encoding/json/v2"

	"github.com/purlin/purlin/internal/pgtest"
	"github.com/purlin/purlin/sdk/wire"
	"github.com/purlin/purlin/sdk/wire/eventwire"
)

// Stream is an open answer of server-sent events. It is read only when a test asks.
type Stream struct {
	// LastID is the last id that was read, and Access lists what the messages "access" said.
	LastID string
	Access []string
	// Failure is the code of the message "error".
	Failure string
	// Close ends the stream.
	Close func()

	t     testing.TB
	lines *bufio.Reader
}

// Listen opens the live feed with a query string, and returns once the host has said where it starts.
func (c *Client) Listen(query string) *Stream {
	c.t.Helper()
	ctx, cancel := context.WithCancel(c.t.Context())
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, c.URL+wire.BasePath+"events?"+query, nil)
	if err != nil {
		c.t.Fatal(err)
	}
	request.Header = c.Header.Clone()
	request.Header.Set("Authorization", "Bearer "+c.Token)
	request.Header.Set("Accept", "text/event-stream")
	response, err := c.http.Do(request) //nolint:bodyclose // The end of its context closes it.
	if err != nil {
		c.t.Fatal(err)
	} else if response.Header.Get("Content-Type") != "text/event-stream" {
		body, _ := io.ReadAll(response.Body)
		c.t.Fatalf("want a stream, got %d %.2000s", response.StatusCode, body)
	}
	s := &Stream{Close: cancel, t: c.t, lines: bufio.NewReader(response.Body)}
	s.read()
	return s
}

// read takes one message, which may hold no event.
func (s *Stream) read() (event *eventwire.Event, open bool) {
	s.t.Helper()
	defer time.AfterFunc(pgtest.Patience, s.Close).Stop()
	message := map[string]string{}
	for {
		line, err := s.lines.ReadString('\n')
		if err != nil {
			return nil, false
		} else if line == "\n" {
			break
		}
		name, text, _ := strings.Cut(strings.TrimSuffix(line, "\n"), ": ")
		message[name] = text
	}
	if id, has := message["id"]; has {
		s.LastID = id
	}
	var err error
	switch data := []byte(message["data"]); {
	case message["event"] == "access":
		s.Access = append(s.Access, "")
		err = json.Unmarshal(data, &s.Access[len(s.Access)-1])
	case message["event"] == "error":
		var problem wire.Problem
		err = json.Unmarshal(data, &problem)
		s.Failure = problem.Code
	case len(data) > 0:
		err = json.Unmarshal(data, &event, json.RejectUnknownMembers(true))
	}
	if err != nil {
		s.t.Errorf("%v in %.2000v", err, message)
	}
	return event, true
}

// Next returns the next event, or nil once the stream has ended.
func (s *Stream) Next() *eventwire.Event {
	s.t.Helper()
	for {
		if event, open := s.read(); event != nil || !open {
			return event
		}
	}
}

// Until returns the events up to and with the first that is about the record.
func (s *Stream) Until(r Record) (events []eventwire.Event) {
	s.t.Helper()
	for {
		event := s.Next()
		if event == nil {
			s.t.Fatalf("the stream ended with %q after %d events", s.Failure, len(events))
		}
		if events = append(events, *event); event.Resource != nil && event.Resource.ID == r.ID {
			return events
		}
	}
}

// Feed returns the events of all pages after a cursor, with the last page's other members.
func (c *Client) Feed(after, query string) (feed eventwire.Feed) {
	c.t.Helper()
	for feed.NextCursor, feed.HasMore = after, true; feed.HasMore; {
		earlier := feed.Items
		feed = Data[eventwire.Feed](c.Get("events?After=" + feed.NextCursor + "&" + query))
		feed.Items = append(earlier, feed.Items...)
	}
	return feed
}

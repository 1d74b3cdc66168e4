package sdk

import (
	"bufio"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"strings"
	"time"

	"github.com/purlin/purlin/sdk/wire/eventwire"
)

// How a listener keeps its stream going.
const (
	// maxSilence is three of the host's heartbeats.
	maxSilence     = 45 * time.Second
	maxResumePause = 5 * time.Second
	// acknowledgeEvery is how often a consumer's place is stored while it has a backlog.
	acknowledgeEvery = time.Second
	// lastAcknowledgement is how long a listener that ends waits for its place to be stored.
	lastAcknowledgement = 5 * time.Second
)

// Listener follows the live feed from a program outside the host.
type Listener struct {
	eventwire.Filter
	// After is the cursor to start after: "0" for the beginning, and by default now. Run keeps it at
	// the place that it has reached.
	After string
	// Consumer, if set, has the host keep the place between runs. After counts only for a consumer that is new.
	Consumer string
	// OnEvent is called for each event, in order. After a crash, a consumer may get its last ones again.
	OnEvent func(context.Context, eventwire.Event) error
	// OnAccess, if set, is called with the feed's Access before the first event, and whenever that changes.
	OnAccess func(ctx context.Context, access string) error
	// OnRetry, if set, is told each time why the stream was lost.
	OnRetry func(error)
}

// listening is one run of a listener.
type listening struct {
	*Listener
	client         *Client
	access         string
	acknowledged   string
	acknowledgedAt time.Time
	// started is set once After is the place, and no longer the consumer's stored one.
	started bool
	pause   time.Duration
	// failure is a handler's.
	failure error
}

// Run needs a context from [WithClient]. It resumes by itself whenever the stream is lost, and returns
// when ctx ends, a handler fails, or the host refuses, as it does an expired token. The event at
// which a handler failed is the first of the next run.
func (l *Listener) Run(ctx context.Context) error {
	run := &listening{Listener: l, client: scopeOf(ctx).client}
	if run.client == nil || l.OnEvent == nil {
		return errors.New("sdk: a listener needs OnEvent, and a context from sdk.WithClient; inside the host, use a trigger")
	} else if err := run.client.checkURL(); err != nil {
		return err
	}
	err := run.resume(ctx)
	last, cancel := context.WithTimeout(context.WithoutCancel(ctx), lastAcknowledgement)
	defer cancel()
	return errors.Join(err, run.acknowledge(last))
}

func (l *listening) resume(ctx context.Context) error {
	for {
		err := l.follow(ctx)
		if HasCode(err, "events.consumer.notFound") {
			if err = Acknowledge(WithKey(ctx, ""), l.Consumer, cmp.Or(l.After, eventwire.Now)); err == nil {
				continue
			}
		}
		refusal, answered := errors.AsType[*Error](err)
		if l.failure != nil || ctx.Err() != nil || answered && refusal.Status < http.StatusInternalServerError && refusal.Status != http.StatusTooManyRequests {
			return cmp.Or(l.failure, ctx.Err(), err)
		} else if l.OnRetry != nil {
			l.OnRetry(err)
		}
		l.pause = min(max(2*l.pause, firstRetryPause), maxResumePause)
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(l.pause):
		}
	}
}

func (l *listening) open(ctx context.Context) (*http.Response, error) {
	asked := eventwire.FeedRequest{Filter: l.Filter, After: l.After}
	if l.Consumer != "" && !l.started {
		asked.Consumer, asked.After = l.Consumer, ""
	}
	path, err := withQuery("events", asked)
	if err != nil {
		return nil, err
	}
	response, err := l.client.do(ctx, http.MethodGet, path, nil, http.Header{"Accept": {"text/event-stream"}})
	if err != nil || strings.HasPrefix(response.Header.Get("Content-Type"), "text/event-stream") {
		return response, err
	}
	_, err = l.client.unwrap(response)
	return nil, cmp.Or(err, errors.New("sdk: the answer is a page, and not a stream"))
}

// follow reads one stream to its end. A refusal in mid-stream is met again by the next request.
func (l *listening) follow(ctx context.Context) error {
	reading, cut := context.WithCancel(ctx)
	defer cut()
	silence := time.AfterFunc(maxSilence, cut)
	defer silence.Stop()
	response, err := l.open(reading)
	if err != nil {
		return err
	}
	defer func() { _ = response.Body.Close() }()
	lines, message := bufio.NewReader(response.Body), map[string]string{}
	for ctx.Err() == nil {
		silence.Reset(maxSilence)
		line, err := lines.ReadString('\n')
		if silence.Stop(); err != nil {
			return err
		} else if name, text, _ := strings.Cut(strings.TrimRight(line, "\r\n"), ": "); name != "" {
			message[name] = text
			continue
		}
		if err = l.handle(ctx, message); err == nil && (lines.Buffered() == 0 || time.Since(l.acknowledgedAt) > acknowledgeEvery) {
			err = l.acknowledge(ctx)
		}
		if clear(message); err != nil {
			return err
		}
	}
	return ctx.Err()
}

func (l *listening) handle(ctx context.Context, message map[string]string) error {
	switch kind, data := message["event"], message["data"]; {
	case kind == "error":
		return errors.New("sdk: the host ended the stream: " + data)
	case kind == "access":
		if access := strings.Trim(data, `"`); access != l.access && l.OnAccess != nil {
			l.access, l.failure = access, l.OnAccess(ctx, access)
		}
		l.pause = 0
	case kind == "" && data != "":
		var event eventwire.Event
		if l.failure = json.Unmarshal([]byte(data), &event); l.failure == nil {
			l.failure = l.OnEvent(ctx, event)
		}
	}
	if l.failure == nil && message["id"] != "" {
		l.After, l.started = message["id"], true
	}
	return l.failure
}

func (l *listening) acknowledge(ctx context.Context) error {
	if l.Consumer == "" || !l.started || l.After == l.acknowledged {
		return nil
	} else if err := Acknowledge(WithKey(ctx, ""), l.Consumer, l.After); err != nil {
		return err
	}
	l.acknowledged, l.acknowledgedAt = l.After, time.Now()
	return nil
}

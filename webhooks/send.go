package webhooks

import (
	"context"
	"errors"
	"io"
	"net/http"
	"strconv"
	"strings"
	"time"

	"encoding/json/v2"

	"github.com/google/uuid"

	"github.com/purlin/purlin/internal/fault"
	"github.com/purlin/purlin/internal/jobs"
	"github.com/purlin/purlin/internal/op"
	"github.com/purlin/purlin/internal/runs"
	"github.com/purlin/purlin/sdk/wire/jobwire"
	"github.com/purlin/purlin/sdk/wire/webhookwire"
	"github.com/purlin/purlin/secrets"
)

// KeptAnswer is how many bytes of an answer a run keeps. MaxAnswer is how many are read, so that the connection can be used again.
const (
	KeptAnswer = 2000
	MaxAnswer  = 64 << 10
)

// The failures of an attempt that was sent.
var (
	ErrRejected    = fault.Unavailable("webhooks.rejected", "The receiver answered with another status than 2xx.")
	ErrGone        = fault.Refused("webhooks.gone", "The receiver answered 410: it wants no more deliveries.")
	ErrUnreachable = fault.Unavailable("webhooks.unreachable", "The connection to the receiver failed.")
	ErrTimedOut    = fault.TimedOut("webhooks.timedOut", "The receiver did not answer in time.")
)

// attempt is one try at sending something.
type attempt struct {
	*Module
	call *op.Call
	run  *jobwire.Run
	mask secrets.Mask
	// notBefore is the pause that the receiver asks for.
	notBefore time.Duration
}

func (m *Module) newAttempt(call *op.Call, key string) *attempt {
	return &attempt{Module: m, call: call, run: runs.Begin(call, string(jobwire.Webhook), key)}
}

// finish notes in the run how the attempt ended.
func (a *attempt) finish(began time.Time, err error) {
	if a.run.Milliseconds = float64(time.Since(began).Microseconds()) / 1000; err == nil {
		return
	}
	failure := fault.From(err)
	if failure == nil {
		a.dispatcher.Log.Warn("a webhook's delivery could not be made", "webhook", a.run.Name, "correlation", a.call.Correlation(), "error", a.mask.Apply(err.Error()))
		failure = op.ErrInternal.New()
	}
	a.run.FailureCode, a.run.Detail = failure.Problems[0].Code, a.excerpt(failure.Problems[0].Message)
}

func (a *attempt) excerpt(text string) string {
	return strings.ToValidUTF8(a.mask.ApplyToStart(text[:min(len(text), KeptAnswer+secrets.PieceSize)], KeptAnswer), "\uFFFD")
}

// send makes the request, and returns nil if the receiver has taken it.
func (a *attempt) send(ctx context.Context, w webhook, id uuid.UUID, payload *webhookwire.Payload, timeout time.Duration) error {
	body, err := json.Marshal(payload, json.Deterministic(true))
	if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	request, err := newRequest(ctx, a.call.Config, w, "msg_"+strings.ReplaceAll(id.String(), "-", ""), body, a.dispatcher.Clock(), &a.mask)
	if err != nil {
		return err
	}
	a.note("Sending " + payload.Type + " as " + request.Header.Get(webhookwire.IDHeader) + ".")
	response, err := a.transports[request.URL.Scheme].RoundTrip(request)
	switch {
	case errors.Is(err, ErrTargetRefused):
		return ErrTargetRefused
	case err != nil && errors.Is(ctx.Err(), context.DeadlineExceeded):
		return ErrTimedOut.Msgf("The receiver did not answer within %v.", timeout)
	case err != nil:
		return ErrUnreachable.Msgf("The connection to the receiver failed: %v.", err)
	}
	defer func() { _ = response.Body.Close() }()
	answer, _ := io.ReadAll(io.LimitReader(response.Body, MaxAnswer)) // The status counts, even if the rest is lost.
	a.run.Status, a.run.Answer = response.StatusCode, a.excerpt(string(answer))
	a.notBefore = retryAfter(response.Header.Get("Retry-After"), a.dispatcher.Clock())
	return verdict(response.StatusCode)
}

func (a *attempt) note(text string) {
	a.run.Log = append(a.run.Log, jobwire.LogLine{At: a.call.Now, Level: "INFO", Text: text})
}

func verdict(status int) error {
	switch {
	case status/100 == 2:
		return nil
	case status/100 == 3:
		return ErrRejected.Msgf("The receiver answered %d. Redirects are not followed: give the webhook the final URL.", status)
	case status == http.StatusGone:
		return ErrGone
	}
	return ErrRejected.Msgf("The receiver answered %d.", status)
}

// retryAfter reads seconds or a date. Anything else asks for no pause.
func retryAfter(header string, now time.Time) (pause time.Duration) {
	if seconds, err := strconv.ParseUint(header, 10, 32); err == nil || errors.Is(err, strconv.ErrRange) {
		pause = time.Duration(seconds) * time.Second
	} else if at, err := http.ParseTime(header); err == nil {
		pause = at.Sub(now)
	}
	return min(max(pause, 0), jobs.MaxBackoff)
}

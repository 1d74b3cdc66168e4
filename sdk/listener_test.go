package sdk_test

import (
	"context"
	"errors"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"strings"
	"testing"

	. "github.com/purlin/purlin/host/hosttest"
	"github.com/purlin/purlin/sdk"
	"github.com/purlin/purlin/sdk/wire/eventwire"
)

type number struct {
	N    int
	Text string
}

var counted = sdk.EventType[number]{Name: "test.counted", Version: 2}

func count(ctx context.Context, t *testing.T, numbers ...int) {
	t.Helper()
	for _, n := range numbers {
		Equal(t, nil, counted.Publish(ctx, nil, number{n, strings.Repeat("a long line\n", 10_000)}))
	}
}

func TestListenerResumesAfterALostConnection(t *testing.T) {
	t.Parallel()
	ws, direct := asOwner(t)
	proxy := httptest.NewServer(httputil.NewSingleHostReverseProxy(done(url.Parse(ws.URL))))
	defer proxy.Close()
	count(direct, t, -1)
	var got []int
	retries, accesses := 0, 0
	listener := sdk.Listener{
		Types:    counted.Name,
		OnRetry:  func(error) { retries++ },
		OnAccess: func(context.Context, string) error { accesses++; count(direct, t, 0); return nil },
		OnEvent: func(_ context.Context, event eventwire.Event) error {
			n := done(counted.Read(event)).Data.N
			if got = append(got, n); n == 4 {
				ws.Post("auth/logout", nil).OK()
				return nil
			}
			proxy.CloseClientConnections()
			count(direct, t, n+1)
			return nil
		},
	}
	err := listener.Run(sdk.WithClient(t.Context(), &sdk.Client{URL: proxy.URL, Token: ws.Token}))
	Equal(t, []any{true, []int{0, 1, 2, 3, 4}, 5, 1}, []any{sdk.HasCode(err, "auth.invalidToken"), got, retries, accesses})
}

func TestConsumerGoesOnWhereItStopped(t *testing.T) {
	t.Parallel()
	_, ctx := asOwner(t)
	count(ctx, t, 1, 2, 3, 4)
	errFull := errors.New("full")
	run := func(failAt, stopAt int) (got []int, _ error) {
		running, stop := context.WithCancel(ctx)
		defer stop()
		listener := sdk.Listener{Consumer: "mirror", After: "0", OnEvent: func(_ context.Context, event eventwire.Event) error {
			n := done(counted.Read(event)).Data.N
			if got = append(got, n); n == failAt {
				return errFull
			} else if n == stopAt {
				stop()
			}
			return nil
		}}
		err := listener.Run(running)
		return got, err
	}
	got, err := run(2, 0)
	Equal(t, []any{[]int{1, 2}, true}, []any{got, errors.Is(err, errFull)})
	got, err = run(0, 3)
	Equal(t, []any{[]int{2, 3}, true}, []any{got, errors.Is(err, context.Canceled)})
	got, _ = run(4, 0)
	Equal(t, []int{4}, got)
	Equal(t, 1, len(done(sdk.Events(ctx, eventwire.FeedRequest{Consumer: "mirror"})).Items))

	unknown := sdk.Listener{Context: "none", OnEvent: func(context.Context, eventwire.Event) error { return nil }}
	Equal(t, true, sdk.HasCode(unknown.Run(ctx), "events.filter.invalid"))
	Equal(t, true, strings.Contains(unknown.Run(t.Context()).Error(), "sdk.WithClient"))
}

package sdktest

import (
	"context"
	"errors"
	"io"
	"net/http"
	"net/url"

	"github.com/purlin/purlin/sdk"
	"github.com/purlin/purlin/sdk/wire"
)

// Command calls a command as the context's user. args is nil for a command that takes none.
func Command[Result any](ctx context.Context, key string, args any) (result Result, err error) {
	if args == nil {
		args = struct{}{}
	}
	err = sdk.Call(ctx, http.MethodPost, "commands/"+url.PathEscape(key), args, &result)
	return result, err
}

// NewRequest makes a request to an endpoint, with the token of the context's user. target is the
// endpoint's key and what follows it, as in "partner/orders?page=2". Send it with any [http.Client].
func NewRequest(ctx context.Context, method, target string, body io.Reader) (*http.Request, error) {
	client, ok := ctx.Value(clientKey{}).(*sdk.Client)
	if !ok {
		return nil, errors.New("sdktest: the context must come from Host.Owner or Host.User")
	}
	request, err := http.NewRequestWithContext(ctx, method, client.URL+wire.BasePath+"inbound/"+target, body)
	if err == nil {
		request.Header.Set("Authorization", "Bearer "+client.Token)
	}
	return request, err
}

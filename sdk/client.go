package sdk

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"
	"time"

	"github.com/google/uuid"

	"github.com/purlin/purlin/sdk/wire"
	"github.com/purlin/purlin/sdk/wire/principalwire"
)

// How a client repeats a request that got no answer, the answer 503, or no turn to have its password hashed.
const (
	clientAttempts  = 4
	firstRetryPause = 100 * time.Millisecond
	firstBusyPause  = time.Second
)

// Client reaches a host over REST. Every write carries an operation key, so the client can
// safely repeat a request that got no answer, and does.
type Client struct {
	// URL is the host's address, as in http://127.0.0.1:8080.
	URL   string
	Token string
	// DeviceToken is set by Login, and sent by the next one. Store it between runs, so that the wrong
	// passwords of others at the same address cannot make this program wait.
	DeviceToken string
	// HTTP, if nil, is http.DefaultClient.
	HTTP *http.Client
}

// Login signs in, and returns a client with the session's token.
func Login(ctx context.Context, url, userNameOrEmail, password string) (*Client, error) {
	c := &Client{URL: url}
	if err := c.Login(ctx, userNameOrEmail, password); err != nil {
		return nil, err
	}
	return c, nil
}

// Login signs in, and sets Token and DeviceToken. No other call may use the client meanwhile.
// The error auth.throttled is returned at once: its wait can be minutes, and the password may be wrong.
func (c *Client) Login(ctx context.Context, userNameOrEmail, password string) error {
	var session principalwire.Session
	request := principalwire.LoginRequest{UserNameOrEmail: userNameOrEmail, Password: password, DeviceToken: c.DeviceToken}
	if err := Call(WithClient(ctx, c), http.MethodPost, "auth/login", request, &session); err != nil {
		return err
	}
	c.Token, c.DeviceToken = session.AccessToken, session.DeviceToken
	return nil
}

func (c *Client) checkURL() error {
	if !strings.HasPrefix(c.URL, "http://") && !strings.HasPrefix(c.URL, "https://") {
		return fmt.Errorf("the host's address %q must start with http:// or https://", c.URL)
	}
	return nil
}

func (c *Client) call(ctx context.Context, key, method, path string, body []byte) (data []byte, _ error) {
	if key == "" && method != http.MethodGet {
		key = uuid.Must(uuid.NewV7()).String()
	}
	err := retry(ctx, func() (err error) {
		data, err = c.send(ctx, key, method, path, bytes.NewReader(body))
		return err
	})
	return data, err
}

func retry(ctx context.Context, request func() error) error {
	for attempt, pause := 1, firstRetryPause; ; attempt, pause = attempt+1, 2*pause {
		err := request()
		failure, answered := errors.AsType[*Error](err)
		busy := answered && failure.Has("auth.busy")
		if err == nil || answered && !busy && failure.Status != http.StatusServiceUnavailable || attempt == clientAttempts {
			return err
		} else if busy {
			pause = max(pause, firstBusyPause)
		}
		select {
		case <-ctx.Done():
			return err
		case <-time.After(pause):
		}
	}
}

func (c *Client) send(ctx context.Context, key, method, path string, body io.Reader) ([]byte, error) {
	header := http.Header{"Content-Type": {"application/json"}}
	if key != "" {
		header.Set(wire.KeyHeader, key)
	}
	response, err := c.do(ctx, method, path, body, header) //nolint:bodyclose // unwrap closes it.
	if err != nil {
		return nil, err
	}
	return c.unwrap(response)
}

func (c *Client) do(ctx context.Context, method, path string, body io.Reader, header http.Header) (*http.Response, error) {
	request, err := http.NewRequestWithContext(ctx, method, strings.TrimSuffix(c.URL, "/")+wire.BasePath+path, body)
	if err != nil {
		return nil, err
	}
	if request.Header = header; c.Token != "" {
		request.Header.Set("Authorization", "Bearer "+c.Token)
	}
	return cmp.Or(c.HTTP, http.DefaultClient).Do(request)
}

// unwrap reads an answer's envelope, and closes it.
func (c *Client) unwrap(response *http.Response) ([]byte, error) {
	defer func() { _ = response.Body.Close() }()
	var envelope wire.Envelope
	if err := json.NewDecoder(response.Body).Decode(&envelope); err != nil || !envelope.Success && len(envelope.Errors) == 0 {
		return nil, fmt.Errorf("%s answered %s, and not as a Purlin host does", c.URL, response.Status)
	}
	if !envelope.Success {
		return nil, &Error{Status: response.StatusCode, Problems: envelope.Errors}
	}
	return envelope.Data, nil
}

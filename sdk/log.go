package sdk

import (
	"bytes"
	"context"
	"encoding/json"
	"log/slog"

	"github.com/purlin/purlin/sdk/wire/link"
)

// Log returns a logger whose lines are kept with the function's run, without the secrets that were
// read. A hook has no run, and its lines go to the host's log.
func Log(ctx context.Context) *slog.Logger {
	i := scopeOf(ctx).invocation
	if i == nil {
		return slog.Default()
	}
	return slog.New(slog.NewTextHandler(lineSender{i}, &slog.HandlerOptions{
		Level: slog.LevelDebug,
		ReplaceAttr: func(groups []string, attr slog.Attr) slog.Attr {
			if len(groups) == 0 && attr.Key == slog.TimeKey && attr.Value.Kind() == slog.KindTime { // The host notes the time.
				return slog.Attr{}
			}
			return attr
		},
	}))
}

// lineSender sends each line at once, so that a crash loses none, and does not wait.
type lineSender struct{ *invocation }

func (s lineSender) Write(line []byte) (int, error) {
	level, text, _ := bytes.Cut(bytes.TrimPrefix(bytes.TrimSpace(line), []byte("level=")), []byte(" "))
	head, err := json.Marshal(link.Call{Invocation: s.id, Method: link.WriteLog, Path: string(level)})
	if err == nil {
		_, err = s.peer.Request(link.Message{Head: head, Body: text}, nil)
	}
	return len(line), err
}

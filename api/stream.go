package api

import (
	"context"
	"net/http"
	"time"

	"github.com/purlin/purlin/internal/op"
)

// sendTimeout is how long a reader of a stream may leave what is sent unread.
const sendTimeout = 30 * time.Second

// EndStreams ends every stream, which a stopping server would otherwise wait for.
func (s *Server) EndStreams() { s.endStreams() }

// stream answers with server-sent events. Its reader resumes after whatever ends it.
func (s *Server) stream(w http.ResponseWriter, r *http.Request, stream op.Stream) {
	ctx, cancel := context.WithCancel(r.Context())
	defer cancel()
	defer context.AfterFunc(s.streaming, cancel)()
	header, control := w.Header(), http.NewResponseController(w)
	header["Cache-Control"], header["X-Content-Type-Options"] = noStore, noSniff
	header.Set("Content-Type", "text/event-stream")
	header.Set("Connection", "close")     // Its deadlines would outlive the stream.
	header.Set("X-Accel-Buffering", "no") // Or nginx holds the events back.
	_ = control.SetReadDeadline(time.Time{})
	_ = stream(ctx, func(events []byte) error {
		_ = control.SetWriteDeadline(time.Now().Add(sendTimeout))
		if _, err := w.Write(events); err != nil {
			return err
		}
		return control.Flush()
	})
	_ = control.SetWriteDeadline(time.Now().Add(time.Second))
}

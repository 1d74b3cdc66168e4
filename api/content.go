package api

import (
	"errors"
	"io"
	"net/http"
	"os"
	"time"

	"github.com/purlin/purlin/internal/op"
)

// stallTimeout is how long a file's transfer may stand still. It takes the place of the limit on a whole request.
const stallTimeout = time.Minute

// servedBuffer is how much of a file goes into one system call.
const servedBuffer = 256 << 10

// arriving is the body of an operation that streams.
type arriving struct {
	body      io.Reader
	control   *http.ResponseController
	operation *op.Operation
	read      int64
}

func (a *arriving) Read(into []byte) (int, error) {
	_ = a.control.SetReadDeadline(time.Now().Add(stallTimeout))
	n, err := a.body.Read(into)
	switch a.read += int64(n); {
	case a.read > a.operation.MaxBody:
		return n, a.operation.TooLarge()
	case err == io.EOF:
		_ = a.control.SetReadDeadline(time.Time{}) // Or it would end the request while that is worked on.
	case err != nil:
		return n, op.ErrCutShort
	}
	return n, err
}

// leaving holds a file's status back until its first byte, so that an error can still take its place.
type leaving struct {
	http.ResponseWriter
	control *http.ResponseController
	status  int
	begun   bool
}

func (l *leaving) WriteHeader(status int) { l.status = status }

func (l *leaving) Write(data []byte) (int, error) {
	if !l.begun {
		l.begun = true
		l.ResponseWriter.WriteHeader(l.status)
	}
	_ = l.control.SetWriteDeadline(time.Now().Add(stallTimeout))
	return l.ResponseWriter.Write(data)
}

// ReadFrom copies in larger pieces than io.Copy would.
func (l *leaving) ReadFrom(source io.Reader) (int64, error) {
	size := int64(servedBuffer)
	if limited, ok := source.(*io.LimitedReader); ok {
		size = max(1, min(size, limited.N))
	}
	return io.CopyBuffer(struct{ io.Writer }{l}, source, make([]byte, size))
}

// serve answers with a file. Whatever that holds, a browser runs none of it in the host's origin.
func (b *Backend) serve(w http.ResponseWriter, r *http.Request, call *op.Call) {
	header, file := w.Header(), &leaving{ResponseWriter: w, control: http.NewResponseController(w), status: http.StatusOK}
	header["X-Content-Type-Options"], header["Cache-Control"] = noSniff, noStore
	header.Set("Content-Security-Policy", "sandbox; default-src 'none'")
	_ = file.control.SetReadDeadline(time.Time{})
	defer func() { _ = file.control.SetWriteDeadline(time.Time{}) }()
	switch err := call.Serve(file, r); {
	case err == nil:
		_, _ = file.Write(nil)
		b.Count(file.status)
	case file.begun:
		status := file.status // A caller who leaves is no failure of the host.
		if r.Context().Err() == nil && !errors.Is(err, os.ErrDeadlineExceeded) {
			status = b.Dispatcher.Explain(r.Context(), call, err).Status
		}
		b.Count(status)
		panic(http.ErrAbortHandler) // The caller must not take a part for the whole.
	default:
		clear(header)
		b.fail(w, r, b.Dispatcher.Explain(r.Context(), call, err))
	}
}

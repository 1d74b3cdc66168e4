package api

import (
	"maps"
	"net/http"
	"strconv"
	"sync"

	"encoding/json/jsontext"
	"encoding/json/v2"

	"github.com/purlin/purlin/internal/fault"
	"github.com/purlin/purlin/internal/op"
	"github.com/purlin/purlin/sdk/wire"
	"github.com/purlin/purlin/sdk/wire/link"
)

// keptBuffer is the largest answer buffer that is used again.
const keptBuffer = 256 << 10

var (
	buffers        = sync.Pool{New: func() any { return new([]byte) }}
	jsonType       = []string{"application/json"}
	noSniff        = []string{"nosniff"}
	noStore        = []string{"no-store"}
	problemOptions = json.JoinOptions(json.Deterministic(true), jsontext.AllowInvalidUTF8(true))
)

func writeResult(w http.ResponseWriter, call *op.Call, data []byte) (status int) {
	if call.Replayed {
		w.Header().Set(wire.ReplayHeader, "true")
	}
	var raw link.Response
	if !call.Operation.Raw || json.Unmarshal(data, &raw) != nil || raw.Status == 0 {
		writeEnvelope(w, http.StatusOK, data, call.Warnings, nil)
		return http.StatusOK
	}
	maps.Copy(w.Header(), raw.Header)
	w.WriteHeader(raw.Status)
	_, _ = w.Write(raw.Body)
	return raw.Status
}

func writeFailure(w http.ResponseWriter, failure *fault.Error) {
	switch failure.Status {
	case http.StatusUnauthorized:
		w.Header().Set("WWW-Authenticate", "Bearer")
	case http.StatusServiceUnavailable, http.StatusTooManyRequests:
		seconds, _ := failure.Problems[0].Metadata[fault.RetryAfter].(int)
		w.Header().Set("Retry-After", strconv.Itoa(max(seconds, 1)))
	}
	writeEnvelope(w, failure.Status, []byte("null"), nil, failure.Problems)
}

// writeEnvelope writes a wire.Envelope around data, which is JSON already and is not read again.
func writeEnvelope(w http.ResponseWriter, status int, data []byte, warnings, problems []wire.Problem) {
	kept, _ := buffers.Get().(*[]byte)
	body := strconv.AppendBool(append((*kept)[:0], `{"Success":`...), len(problems) == 0)
	body = append(append(body, `,"Data":`...), data...)
	body = appendProblems(append(body, `,"Warnings":`...), warnings)
	body = append(appendProblems(append(body, `,"Errors":`...), problems), "}\n"...)

	header := w.Header()
	header["Content-Type"], header["X-Content-Type-Options"], header["Cache-Control"] = jsonType, noSniff, noStore
	header["Content-Length"] = []string{strconv.Itoa(len(body))}
	w.WriteHeader(status)
	_, _ = w.Write(body) // It fails only if the caller has gone.
	if *kept = body; cap(body) <= keptBuffer {
		buffers.Put(kept)
	}
}

func appendProblems(dst []byte, problems []wire.Problem) []byte {
	if len(problems) == 0 {
		return append(dst, "[]"...)
	}
	list, _ := json.Marshal(problems, problemOptions) // Metadata holds only plain values.
	return append(dst, list...)
}

func writeText(w http.ResponseWriter, status int, text string) {
	w.Header().Set("Content-Type", "text/plain; charset=utf-8")
	w.WriteHeader(status)
	_, _ = w.Write([]byte(text))
}

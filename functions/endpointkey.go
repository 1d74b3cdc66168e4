package functions

import (
	"bytes"
	"cmp"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"encoding/json/jsontext"
	"encoding/json/v2"

	"github.com/purlin/purlin/internal/fault"
	"github.com/purlin/purlin/internal/journal"
	"github.com/purlin/purlin/internal/op"
)

// ErrNoKey reports a request that could not be told from its own retry.
var ErrNoKey = fault.Malformed("endpoints.key.missing", "The request lacks the header or the member that the endpoint takes its operation key from.")

// takeKey journals the call under the key that the endpoint declares. That key is the endpoint's own, as a partner may
// send one id to several. The body and the query are no part of its fingerprint, as a retry may count its attempts there.
func (m *Module) takeKey(call *op.Call, f *function, below string) error {
	places := slices.Concat(f.Inbound.KeyHeaders, f.Inbound.KeyPaths)
	if len(places) == 0 || call.Parent != nil {
		return nil
	}
	var key string
	for i := 0; i < len(places) && key == ""; i++ {
		if i < len(f.Inbound.KeyHeaders) {
			key = call.Header.Get(places[i])
		} else {
			key = memberOf(call.Body, places[i])
		}
	}
	if sum := m.dispatcher.Hasher.Sum; key != "" {
		call.Key = &journal.Key{ID: sum([]byte(key), "endpoint key", f.ID, call.Caller.ID), Fingerprint: sum(nil, "endpoint request", call.Method, below)}
	} else if !slices.Contains([]string{http.MethodGet, http.MethodHead, http.MethodOptions}, call.Method) {
		return ErrNoKey.Msgf("The request needs %s, by which its retries are known.", strings.Join(places, " or "))
	}
	return nil
}

// memberOf returns the text or the number at a path of a JSON body, or else a field of a form, or "".
func memberOf(body []byte, path string) string {
	lenient := json.JoinOptions(jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true))
	decoder := jsontext.NewDecoder(bytes.NewBuffer(bytes.TrimPrefix(body, []byte("\uFEFF"))), lenient)
	if kind := decoder.PeekKind(); kind != '{' && kind != '[' {
		form, _ := url.ParseQuery(string(body)) // It has the fields that are well-formed.
		return form.Get(path)
	}
	for step := range strings.SplitSeq(path, ".") {
		if !enter(decoder, step) {
			return ""
		}
	}
	if token, err := decoder.ReadToken(); err == nil && (token.Kind() == '"' || token.Kind() == '0') {
		return token.String()
	}
	return ""
}

// enter moves the decoder to a member or an item of the value that comes next.
func enter(decoder *jsontext.Decoder, step string) bool {
	opening, err := decoder.ReadToken()
	kind := opening.Kind()
	for i := 0; err == nil && (kind == '{' || kind == '[') && decoder.PeekKind() != '}' && decoder.PeekKind() != ']'; i++ {
		name := strconv.Itoa(i)
		if kind == '{' {
			var token jsontext.Token
			token, err = decoder.ReadToken()
			name = token.String()
		}
		if err == nil && name == step {
			return true
		}
		err = cmp.Or(err, decoder.SkipValue())
	}
	return false
}

package op

import (
	"bytes"
	"maps"
	"net/http"
	"net/url"
	"reflect"
	"slices"

	"github.com/purlin/purlin/internal/fault"
	"github.com/purlin/purlin/internal/strictjson"
	"github.com/purlin/purlin/sdk/wire/typeschema"
)

// decode fills a request from the query string of a GET, or else from the body.
func decode(call *Call, req any) error {
	var problem *fault.Error
	switch {
	case call.Operation.Raw:
	case call.Method == http.MethodGet:
		if call.Query != "" {
			problem = decodeQuery(call.Query, reflect.ValueOf(req).Elem())
		}
	case call.Query != "":
		problem = strictjson.ErrUnknownMember.Msgf("This operation takes no query string.")
	case len(bytes.TrimSpace(call.Body)) > 0:
		problem = strictjson.Decode(call.Body, req)
	}
	if problem != nil {
		return problem
	}
	return nil
}

func decodeQuery(query string, req reflect.Value) *fault.Error {
	values, err := url.ParseQuery(query)
	if err != nil {
		return strictjson.ErrMalformed.Msgf("The query string is not well-formed.")
	}
	members := typeschema.Members(req.Type())
	for _, name := range slices.Sorted(maps.Keys(values)) {
		i := slices.IndexFunc(members, func(m typeschema.Member) bool { return m.Name == name })
		if i < 0 {
			return strictjson.Unknown(name)
		}
		text, field := values.Get(name), req.FieldByIndex(members[i].Index)
		if field.Kind() == reflect.String {
			field.SetString(text)
		} else if text != "" {
			if problem := strictjson.Decode([]byte(text), field.Addr().Interface()); problem != nil {
				return strictjson.ErrMalformed.Msgf("%s cannot be %s.", name, fault.Quote(text)).At(name)
			}
		}
	}
	return nil
}

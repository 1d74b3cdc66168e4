package op

import (
	"bytes"
	"maps"
	"net/http"
	"net/url"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/google/uuid"

	"github.com/purlin/purlin/internal/fault"
	"github.com/purlin/purlin/internal/strictjson"
	"github.com/purlin/purlin/sdk/wire/typeschema"
)

// decode fills a request from the query string and the body.
func decode(call *Call, req any) error {
	var problem *fault.Error
	if call.Operation.Raw {
		return nil
	}
	if call.Method != http.MethodGet && !call.Operation.Streams && len(bytes.TrimSpace(call.Body)) > 0 {
		problem = strictjson.Decode(call.Body, req)
	}
	if call.Query != "" && problem == nil {
		problem = decodeQuery(call.Query, call.Operation.QueryMembers(), reflect.ValueOf(req).Elem())
	}
	if problem != nil {
		return problem
	}
	return nil
}

// QueryMembers lists the members of the request that are sent in the query string: all of a
// GET's, and of any other those that are tagged query.
func (o *Operation) QueryMembers() (members []typeschema.Member) {
	if o.Request.Kind() != reflect.Struct {
		return nil
	}
	if o.Method == http.MethodGet {
		return typeschema.Members(o.Request)
	}
	for _, f := range reflect.VisibleFields(o.Request) {
		if name, tagged := f.Tag.Lookup("query"); tagged {
			members = append(members, typeschema.Member{Name: name, Type: f.Type, Index: f.Index})
		}
	}
	return members
}

func decodeQuery(query string, members []typeschema.Member, req reflect.Value) *fault.Error {
	values, err := url.ParseQuery(query)
	if err != nil {
		return strictjson.ErrMalformed.Msgf("The query string is not well-formed.")
	}
	return decodeValues(values, members, req)
}

// DecodeForm fills the members of a request that are tagged query from the fields of a form.
func (c *Call) DecodeForm(values url.Values, req any) error {
	if problem := decodeValues(values, c.Operation.QueryMembers(), reflect.ValueOf(req).Elem()); problem != nil {
		return problem
	}
	return nil
}

func decodeValues(values url.Values, members []typeschema.Member, req reflect.Value) *fault.Error {
	for _, name := range slices.Sorted(maps.Keys(values)) {
		i := slices.IndexFunc(members, func(m typeschema.Member) bool { return m.Name == name })
		if i < 0 {
			return strictjson.Unknown(name)
		}
		if len(values[name]) > 1 {
			return strictjson.ErrMalformed.Msgf("%s is given more than once. A list has commas between its items.", name).At(name)
		}
		text, field := values.Get(name), req.FieldByIndex(members[i].Index)
		switch {
		case field.Kind() == reflect.String:
			field.SetString(text)
		case field.Type() == reflect.TypeFor[[]string]():
			field.Set(reflect.ValueOf(strings.FieldsFunc(text, func(r rune) bool { return r == ',' })))
		case text != "":
			if field.Type() == reflect.TypeFor[time.Time]() || field.Type() == reflect.TypeFor[uuid.UUID]() {
				text = strconv.Quote(strings.ReplaceAll(text, " ", "+")) // An unescaped + arrives as a space.
			}
			if problem := strictjson.Decode([]byte(text), field.Addr().Interface()); problem != nil {
				return strictjson.ErrMalformed.Msgf("%s cannot be %s.", name, fault.Quote(values.Get(name))).At(name)
			}
		}
	}
	return nil
}

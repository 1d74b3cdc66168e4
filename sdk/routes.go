package sdk

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"reflect"
	"strings"

	"github.com/purlin/purlin/sdk/wire"
)

// below adds segments to a path. Each stays one segment, whatever it holds.
func below(path string, segments ...string) string {
	for _, segment := range segments {
		path += "/" + url.PathEscape(segment)
	}
	return path
}

// ask is [Call] for a result of type T.
func ask[T any](ctx context.Context, method, path string, request any) (result T, err error) {
	err = Call(ctx, method, path, request, &result)
	return result, err
}

// list gets one page.
func list[T any](ctx context.Context, path string, request any) (wire.Page[T], error) {
	return query[wire.Page[T]](ctx, path, request)
}

// query makes a GET.
func query[T any](ctx context.Context, path string, request any) (result T, err error) {
	if path, err = withQuery(path, request); err != nil {
		return result, err
	}
	return ask[T](ctx, http.MethodGet, path, nil)
}

// withQuery puts a request's members, which are scalars or lists of texts, in the query string.
func withQuery(path string, request any) (string, error) {
	var members map[string]any
	encoded, err := json.Marshal(request)
	if err == nil {
		err = unmarshalExact(encoded, &members)
	}
	values := url.Values{}
	for name, member := range members {
		items, isList := member.([]any)
		if !isList {
			items = []any{member}
		}
		texts := make([]string, len(items))
		for i, item := range items {
			if texts[i] = fmt.Sprint(item); reflect.ValueOf(item).Kind() == reflect.Map {
				object, _ := json.Marshal(item) // It has just been read.
				texts[i] = string(object)
			}
		}
		values.Set(name, strings.Join(texts, ","))
	}
	return path + "?" + values.Encode(), err
}

// listWhole gets a list that always fits in one page.
func listWhole[T any](ctx context.Context, path string) ([]T, error) {
	page, err := ask[wire.Page[T]](ctx, http.MethodGet, path, nil)
	return page.Items, err
}

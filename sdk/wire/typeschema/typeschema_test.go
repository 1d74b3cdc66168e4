package typeschema_test

import (
	"encoding/json"
	"encoding/json/jsontext"
	"reflect"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/purlin/purlin/sdk/wire/typeschema"
)

// token is a struct that reads itself from any JSON value.
type token struct{ Text string }

func (t *token) UnmarshalJSONFrom(decoder *jsontext.Decoder) error {
	raw, err := decoder.ReadValue()
	t.Text = string(raw)
	return err
}

type paging struct {
	Limit, Name string
}

func TestSchemaHasTheMembersThatJSONReads(t *testing.T) {
	t.Parallel()
	var args struct {
		Name  bool
		Token token
		Page  paging            `json:",embed"`
		Rest  map[string]string `json:",embed"`
	}
	err := json.Unmarshal([]byte(`{"Name": true, "Token": 7, "Limit": "all", "more": "kept"}`), &args)
	if err != nil || !args.Name || args.Token.Text != "7" || args.Page.Limit != "all" || args.Rest["more"] != "kept" {
		t.Fatalf("JSON read %+v, %v", args, err)
	}
	got, err := typeschema.NewReflector("").Of(reflect.TypeOf(args))
	want := typeschema.Schema{"type": "object", "required": []string{"Name", "Token", "Limit"}, "additionalProperties": true, "properties": typeschema.Schema{
		"Name": typeschema.Schema{"type": "boolean"}, "Token": typeschema.Schema{}, "Limit": typeschema.Schema{"type": "string"},
	}}
	if difference := cmp.Diff(want, got); err != nil || difference != "" {
		t.Error(err, difference)
	}
}

package typeschema_test

import (
	"encoding/json"
	"reflect"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/uuid"
	"github.com/shopspring/decimal"

	"github.com/purlin/purlin/sdk"
	"github.com/purlin/purlin/sdk/wire/typeschema"
)

type customer struct {
	ID         uuid.UUID
	RowVersion string
}

func TestFormHasWhatItTakesToDrawOne(t *testing.T) {
	t.Parallel()
	sdk.NewEntity[customer]("customer")
	document, err := typeschema.Form(reflect.TypeFor[struct {
		Note       string   `title:"Why" description:"It is kept." multiline:"true" maxLength:"200"`
		DueDate    sdk.Date `default:"2027-07-01"`
		CustomerID *sdk.Ref[customer]
		HTTPMode   *string `enum:"get, post" default:"get"`
		Weight     float64 `json:"net_weight" default:"1.5" minimum:"0"`
	}]())
	var got, want any
	if err != nil || json.Unmarshal(document, &got) != nil || json.Unmarshal([]byte(`{
		"type": "object", "additionalProperties": false, "required": ["Note"], "properties": {
		"Note":       {"x-order": 0, "title": "Why", "type": "string", "description": "It is kept.", "x-multiline": true, "maxLength": 200},
		"DueDate":    {"x-order": 1, "title": "Due date", "type": "string", "format": "date", "default": "2027-07-01"},
		"CustomerID": {"x-order": 2, "title": "Customer ID", "type": ["string", "null"], "format": "uuid", "x-reference": "customer"},
		"HTTPMode":   {"x-order": 3, "title": "HTTP mode", "type": ["string", "null"], "enum": ["get", "post", null], "default": "get"},
		"net_weight": {"x-order": 4, "title": "Net weight", "type": "number", "default": 1.5, "minimum": 0}}}`), &want) != nil {
		t.Fatal(err, string(document))
	}
	if difference := cmp.Diff(want, got); difference != "" {
		t.Error(difference)
	}
}

func TestFormRefusesWhatItCouldNotEnforce(t *testing.T) {
	t.Parallel()
	for reason, form := range map[string]any{
		"a form is a struct": "text",
		"Price: the tag minimum": struct {
			Price decimal.Decimal `minimum:"0"`
		}{},
		"Name: the tag maxLength": struct {
			Name string `maxLength:"long"`
		}{},
		"Qty: the tag enum": struct {
			Qty int `enum:"1,2"`
		}{},
		"Urgent: the default": struct {
			Urgent bool `default:"yes"`
		}{},
	} {
		if _, err := typeschema.Form(reflect.TypeOf(form)); err == nil || !strings.Contains(err.Error(), reason) {
			t.Errorf("Want an error with %q, and got %v.", reason, err)
		}
	}
}

package field

import (
	"cmp"
	"strings"

	"github.com/purlin/purlin/internal/fault"
	"github.com/purlin/purlin/internal/jsoncheck"
	"github.com/purlin/purlin/internal/value"
)

// MaxJSONSize is the most bytes of a Json value, without its spacing.
const MaxJSONSize = 1 << 20

// ErrSchema reports a Json value that its field's schema does not allow.
var ErrSchema = fault.Refused("field.schema", "A Json value does not fit its field's schema.")

// A Json value is stored as text, so its members keep their order and its numbers their digits.
var jsonType = behaviour{
	kind: value.JSON, settings: []string{"Schema"}, unordered: true,
	configure: func(f *Field) *fault.Error {
		if len(f.Schema) == 0 {
			return nil
		}
		compact, err := value.ParseJSON(value.JSON, f.Schema)
		if f.Schema = nil; err == nil && compact.IsNull() {
			return nil
		}
		f.Schema = []byte(compact.Text())
		schema, compileErr := jsoncheck.Compile(f.Schema)
		if err = cmp.Or(err, compileErr); err != nil {
			return invalid("Schema", "The schema is not valid: %.500s", err.Error())
		}
		f.limits = append(f.limits, func(v value.Value) *fault.Error {
			if found := schema.Check([]byte(v.Text())); len(found) > 0 {
				return ErrSchema.Msgf("%s is not valid: %s.", strings.TrimSuffix(f.Label()+"."+found[0].Path, "."), found[0].Reason).With("Path", found[0].Path)
			}
			return nil
		})
		return nil
	},
	check: func(f *Field, v value.Value) *fault.Error {
		if len(v.Text()) > MaxJSONSize {
			return ErrTooLong.Msgf("%s may have %d MiB at most.", f.Label(), MaxJSONSize>>20)
		}
		return nil
	},
}

package actor

import (
	"encoding/json"
	"encoding/json/jsontext"
	jsonv2 "encoding/json/v2"
	"errors"
)

// reading is how package json reads, but for two things. A member that the Go type lacks is refused, or a renamed
// field would silently lose what was stored in it. And a number that lands in an interface is a json.Number, not a float.
var reading = jsonv2.JoinOptions(json.DefaultOptionsV1(), jsonv2.RejectUnknownMembers(true), jsonv2.WithUnmarshalers(
	jsonv2.UnmarshalFromFunc(func(decoder *jsontext.Decoder, target *any) error {
		if decoder.PeekKind() != '0' {
			return errors.ErrUnsupported
		}
		number, err := decoder.ReadValue()
		*target = json.Number(number)
		return err
	}),
))

func encode(value any) ([]byte, error) { return json.Marshal(value) }

func decode[T any](data []byte) (value T, err error) {
	err = jsonv2.Unmarshal(data, &value, reading)
	return value, err
}

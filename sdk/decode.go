package sdk

import (
	"bytes"
	"encoding"
	"iter"
	"reflect"
	"strconv"
)

// Every hook call decodes a record or two. encoding/json takes several times as long over that as
// the rest of the call does, so the common cases are read here.

// members yields the names and raw values of a JSON object as a host writes it: well-formed,
// with no spacing, and with no escapes in names.
func members(object []byte) iter.Seq2[[]byte, []byte] {
	return func(yield func(name, raw []byte) bool) {
		for rest := object; len(rest) > 1 && rest[1] == '"'; {
			name, after, _ := bytes.Cut(rest[2:], []byte(`":`))
			n := valueLength(after)
			if !yield(name, after[:n]) {
				return
			}
			rest = after[n:]
		}
	}
}

// items yields the raw items of such a list.
func items(list []byte) iter.Seq[[]byte] {
	return func(yield func(raw []byte) bool) {
		for rest := list; len(rest) > len("[]") && rest[0] != 'n'; {
			n := valueLength(rest[1:])
			if !yield(rest[1 : 1+n]) {
				return
			}
			rest = rest[1+n:]
		}
	}
}

// valueLength returns where the first value of data ends.
func valueLength(data []byte) int {
	depth := 0
	for i := 0; i < len(data); i++ {
		switch data[i] {
		case '"':
			for i++; i < len(data) && data[i] != '"'; i++ {
				if data[i] == '\\' {
					i++
				}
			}
		case '{', '[':
			depth++
		case '}', ']':
			if depth--; depth < 0 {
				return i
			}
		case ',':
			if depth == 0 {
				return i
			}
		}
	}
	return len(data)
}

// setField reads a JSON value into a field that is zero.
func setField(field reflect.Value, raw []byte) (err error) {
	if bytes.Equal(raw, null) {
		return nil
	}
	if field.Kind() == reflect.Pointer {
		field.Set(reflect.New(field.Type().Elem()))
		field = field.Elem()
	}
	target := field.Addr().Interface()
	if len(raw) >= 2 && raw[0] == '"' && bytes.IndexByte(raw, '\\') < 0 {
		text := raw[1 : len(raw)-1]
		if parsed, ok := target.(encoding.TextUnmarshaler); ok {
			return parsed.UnmarshalText(text)
		} else if field.Kind() == reflect.String {
			field.SetString(string(text))
			return nil
		}
	}
	switch v := target.(type) {
	case *int64:
		*v, err = strconv.ParseInt(string(raw), 10, 64)
	case *bool:
		*v, err = strconv.ParseBool(string(raw))
	default:
		err = unmarshalExact(raw, target)
	}
	return err
}

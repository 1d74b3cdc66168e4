package sdk

import (
	"context"
	"errors"

	"github.com/purlin/purlin/sdk/wire/link"
)

// Secret returns a secret's value, by a key in any letter case. A call of a function sees the values
// of the moment when it began, whatever is rotated meanwhile.
//
// It fails with one of the codes secretwire.CodeMissing, CodeDisabled and CodeRetired; see [HasCode].
// The host masks the value in what the program prints and in its errors, but not in results or records.
func Secret(ctx context.Context, key string) (string, error) {
	i := scopeOf(ctx).invocation
	if i == nil {
		return "", errors.New("sdk: only a function can read a secret")
	}
	secret, err := i.call(ctx, scope{}, link.ReadSecret, key, nil)
	return string(secret), err
}

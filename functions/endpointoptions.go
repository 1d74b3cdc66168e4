package functions

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/purlin/purlin/internal/op"
	"github.com/purlin/purlin/sdk/signature"
	"github.com/purlin/purlin/sdk/wire/functionwire"
	"github.com/purlin/purlin/sdk/wire/principalwire"
	"github.com/purlin/purlin/secrets"
)

// The limits of an endpoint's declaration.
const (
	MaxEndpointBody = 32 << 20
	MaxRateRequests = 1_000_000
	MinRatePeriod   = time.Second
	MaxRatePeriod   = 24 * time.Hour
)

func (a *active) addEndpoint(f *function) error {
	in := &f.Inbound
	in.MaxBody = cmp.Or(in.MaxBody, op.DefaultMaxBody)
	switch {
	case in.MaxBody < 0 || in.MaxBody > MaxEndpointBody:
		return fmt.Errorf("its largest body must be from 1 byte to %d MiB", MaxEndpointBody>>20)
	case (in.Requests != 0 || in.Period != 0) && (in.Requests < 1 || in.Requests > MaxRateRequests || in.Period < MinRatePeriod.Milliseconds() || in.Period > MaxRatePeriod.Milliseconds()):
		return fmt.Errorf("its rate limit must be 1 to %d requests in a period from %v to %v", MaxRateRequests, MinRatePeriod, MaxRatePeriod)
	case slices.ContainsFunc(in.KeyHeaders, func(name string) bool { return !signature.IsHeaderName(name) }):
		return errors.New("sdk.KeyFromHeader takes the name of a header")
	case slices.ContainsFunc(in.KeyPaths, func(path string) bool { return slices.Contains(strings.Split(path, "."), "") }):
		return errors.New("sdk.KeyFromBody takes a path with dots between its steps, as in data.id")
	case len(in.Partners) == 0:
		return f.checkAccess()
	case len(in.Partners) > 1 || f.AnyAuthenticatedUser || len(f.Permissions) > 0:
		return errors.New("it takes just one of sdk.AnyAuthenticatedUser, sdk.Permission, sdk.SharedSecret and sdk.Signed")
	}
	return checkPartner(in.Partners[0])
}

func checkPartner(p functionwire.Partner) error {
	switch {
	case p.UserID == "" || p.UserID == principalwire.SystemID:
		return errors.New("it needs the id of a service user. Its handler can still use sdk.AsSystem")
	case secrets.CheckKeys("", p.Secrets) != nil:
		return fmt.Errorf("it needs the keys of 1 to %d secrets, as in partner.secret, and not their values", secrets.MaxAlternatives)
	case p.Signature != nil:
		return p.Signature.Check()
	case !signature.IsHeaderName(p.Header):
		return errors.New("sdk.SharedSecret takes the name of a header")
	}
	return nil
}

// partner returns nil unless the function is an endpoint that a partner calls.
func (f *function) partner() *functionwire.Partner {
	if f == nil || len(f.Inbound.Partners) == 0 {
		return nil
	}
	return &f.Inbound.Partners[0]
}

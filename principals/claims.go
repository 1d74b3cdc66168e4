package principals

import (
	"fmt"
	"maps"
	"slices"

	"github.com/purlin/purlin/internal/fault"
	"github.com/purlin/purlin/sdk/wire/principalwire"
)

// claims are those of a verified ID token. Providers differ in the types that they give them.
type claims map[string]any

// proven is who a provider says has signed in. A name or address that is of no use is empty.
type proven struct {
	principalwire.Identity
	UserName, Name, Email string
}

func (c claims) text(name string) string {
	text, _ := c[name].(string)
	return text
}

// has takes true and "true" for the same.
func (c claims) has(name, wanted string) bool {
	values, isList := c[name].([]any)
	if !isList {
		values = []any{c[name]}
	}
	return slices.ContainsFunc(values, func(v any) bool { return v != nil && fmt.Sprint(v) == wanted })
}

func (c claims) name(claim string) string {
	if checkName(claim, c.text(claim)) != nil {
		return ""
	}
	return c.text(claim)
}

// admit returns who the claims are of, if they are what the provider's settings require.
func (c claims) admit(p principalwire.Provider) (proven, error) {
	for _, name := range slices.Sorted(maps.Keys(p.RequiredClaims)) {
		if !c.has(name, p.RequiredClaims[name]) {
			return proven{}, ErrClaimMissing.Msgf("This account may not sign in here: its claim %s lacks the required value.", fault.Quote(name))
		}
	}
	who := proven{Issuer: p.Issuer, Subject: c.text("sub"), UserName: c.name("preferred_username"), Name: c.name("name")}
	if c.has("email_verified", "true") && checkEmail(c.text("email")) == nil {
		who.Email = c.text("email")
	}
	return who, nil
}

package principals

import (
	"cmp"
	"context"
	"maps"
	"net/http"
	"net/netip"
	"net/url"
	"regexp"
	"slices"

	"github.com/purlin/purlin/internal/config"
	"github.com/purlin/purlin/internal/fault"
	"github.com/purlin/purlin/internal/op"
	"github.com/purlin/purlin/internal/pg"
	"github.com/purlin/purlin/internal/txn"
	"github.com/purlin/purlin/sdk/wire"
	"github.com/purlin/purlin/sdk/wire/principalwire"
	"github.com/purlin/purlin/secrets"
)

// MaxProviders is how many identity providers there may be, and how many redirect addresses and required claims each may have.
const MaxProviders = 20

// ErrNoProvider reports a key that no identity provider has.
var ErrNoProvider = fault.NotFound("auth.provider.notFound", "There is no such identity provider.")

// providers holds every identity provider, by key.
type providers map[string]principalwire.Provider

var (
	providersPart = config.NewPart[providers]("identity providers")
	providerKey   = regexp.MustCompile(`^[a-z][a-z0-9_-]{0,63}$`)
)

func (p providers) hasIssuer(issuer string) bool {
	return slices.ContainsFunc(slices.Collect(maps.Values(p)), func(one principalwire.Provider) bool { return one.Issuer == issuer })
}

func loadProviders(ctx context.Context, db pg.Querier, _ *config.Snapshot) (all providers, _ error) {
	err := db.QueryRow(ctx, `SELECT json_object_agg(key, document) FROM purlin.identity_providers`).Scan(&all)
	return all, err
}

func providerOperations() []*op.Operation {
	const path = "admin/identity-providers/{key}"
	return []*op.Operation{
		op.Read(op.Spec{
			Name: "providers.list", Method: http.MethodGet, Path: "admin/identity-providers", Access: op.Administrators, Summary: "List the identity providers",
		}, func(_ context.Context, call *op.Call, _ wire.None) (wire.Page[principalwire.Provider], error) {
			return op.PageByKey(providersPart.In(call.Config)), nil
		}),
		op.Transactional(op.Spec{
			Name: "providers.put", Method: http.MethodPut, Path: path, Access: op.Administrators, Configures: true,
			Summary: "Add or replace an OpenID Connect provider", Errors: []*fault.Code{ErrInvalid, ErrBeyondOwn},
		}, putProvider),
		op.Transactional(op.Spec{
			Name: "providers.delete", Method: http.MethodDelete, Path: path, Access: op.Administrators, Configures: true,
			Summary: "Delete an identity provider", Errors: []*fault.Code{ErrNoProvider, ErrBeyondOwn, ErrLastOwner},
		}, func(ctx context.Context, call *op.Call, tx *txn.Tx, none wire.None) (wire.None, error) {
			p, err := namedProvider(call)
			if err == nil {
				err = guardOwners(ctx, call, tx, p.Key, "")
			}
			if err != nil {
				return none, err
			}
			tx.Batch.Queue(`DELETE FROM purlin.identity_providers WHERE key = $1`, p.Key)
			return none, call.Audit(tx, "identityProvider.Delete", p.Key, p)
		}),
	}
}

func namedProvider(call *op.Call) (principalwire.Provider, error) {
	p, exists := providersPart.In(call.Config)[call.Param("key")]
	if !exists {
		return p, ErrNoProvider
	}
	return p, nil
}

func putProvider(ctx context.Context, call *op.Call, tx *txn.Tx, p principalwire.Provider) (principalwire.Provider, error) {
	p.Key = call.Param("key")
	p.DisplayName = cmp.Or(p.DisplayName, p.Key)
	var problems fault.List
	if _, err := namedProvider(call); !providerKey.MatchString(p.Key) || err != nil && len(providersPart.In(call.Config)) >= MaxProviders {
		problems.Add(ErrInvalid.Msgf("There are %d providers at most, each with a key of lower-case letters, digits, - and _.", MaxProviders).At("Key"))
	}
	problems.Add(checkName("DisplayName", p.DisplayName))
	problems.Add(checkURL("Issuer", p.Issuer))
	problems.Add(checkName("ClientId", p.ClientID))
	if p.ClientSecretKey != "" {
		problems.Add(secrets.CheckKey("ClientSecretKey", p.ClientSecretKey))
	}
	if len(p.RedirectURIs) == 0 || len(p.RedirectURIs) > MaxProviders {
		problems.Add(ErrInvalid.Msgf("RedirectUris lists 1 to %d addresses.", MaxProviders).At("RedirectUris"))
	}
	for _, address := range p.RedirectURIs {
		problems.Add(checkURL("RedirectUris", address))
	}
	if len(p.RequiredClaims) > MaxProviders {
		problems.Add(ErrInvalid.Msgf("RequiredClaims has %d entries at most.", MaxProviders).At("RequiredClaims"))
	}
	for name, wanted := range p.RequiredClaims {
		problems.Add(cmp.Or(checkName("RequiredClaims", name), checkName("RequiredClaims", wanted)))
	}
	if p.CreateUsers && len(p.RequiredClaims) == 0 && isPublic(p.Issuer) {
		problems.Add(ErrInvalid.Msgf("Anyone can get an account at %s. With CreateUsers, say in RequiredClaims which accounts may enter, "+
			`as {"hd": "your.domain"} does for Google.`, fault.Quote(p.Issuer)).At("RequiredClaims"))
	}
	if problems.Add(RolesPart.In(call.Config).checkAll(p.RoleIDs)); slices.Contains(p.RoleIDs, principalwire.Owner) {
		problems.Add(ErrInvalid.Msgf("A provider cannot make owners.").At("RoleIds"))
	}
	if err := problems.Err(); err != nil {
		return p, err
	} else if err := guardOwners(ctx, call, tx, p.Key, p.Issuer); err != nil {
		return p, err
	}
	tx.Batch.Queue(`INSERT INTO purlin.identity_providers VALUES ($1, $2) ON CONFLICT (key) DO UPDATE SET document = excluded.document`, p.Key, p)
	return p, call.Audit(tx, "identityProvider.Set", p.Key, p)
}

// guardOwners runs before a provider gets an issuer, or with "" before it goes. An owner's sign-in
// is only for owners to change, and one must remain who can sign in.
func guardOwners(ctx context.Context, call *op.Call, tx *txn.Tx, key, issuer string) error {
	remaining, touched := []string{issuer}, []string{issuer}
	for _, p := range providersPart.In(call.Config) {
		if p.Key == key {
			touched = append(touched, p.Issuer)
		} else {
			remaining = append(remaining, p.Issuer)
		}
	}
	var concerned, remains bool
	err := tx.DB().QueryRow(ctx, `
		SELECT count(*) FILTER (WHERE issuer = ANY($2)) > 0, count(*) FILTER (WHERE NOT blocked AND (password_hash IS NOT NULL OR issuer = ANY($3))) > 0
		FROM purlin.user_roles JOIN purlin.users ON id = user_id WHERE role_id = $1`, principalwire.Owner, touched, remaining).Scan(&concerned, &remains)
	switch {
	case err != nil || !concerned:
		return err
	case !holdsRole(call, principalwire.Owner):
		return ErrBeyondOwn.Msgf("An owner signs in with this issuer, so only an owner may change its providers.")
	case !remains:
		return ErrLastOwner
	}
	return nil
}

// checkURL asks for https, except on the machine itself.
func checkURL(member, text string) *fault.Error {
	if u, err := url.Parse(text); err == nil && len(text) <= maxIdentityLength && u.Host != "" && u.User == nil && u.Fragment == "" {
		address, _ := netip.ParseAddr(u.Hostname())
		if u.Scheme == "https" || u.Scheme == "http" && (address.IsLoopback() || u.Hostname() == "localhost") {
			return nil
		}
	}
	return ErrInvalid.Msgf("%s is no https address of up to %d bytes.", fault.Quote(text), maxIdentityLength).At(member)
}

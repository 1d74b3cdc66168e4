package principals

import (
	"cmp"
	"context"
	"net/http"
	"reflect"

	"github.com/jackc/pgx/v5"

	"github.com/purlin/purlin/internal/fault"
	"github.com/purlin/purlin/internal/op"
	"github.com/purlin/purlin/internal/txn"
	"github.com/purlin/purlin/internal/value"
	"github.com/purlin/purlin/sdk/wire/principalwire"
)

// maxIdentityLength is the most bytes in an issuer or a subject.
const maxIdentityLength = 512

// ErrProviderOwned reports a change to what only a user's identity provider decides.
var ErrProviderOwned = fault.Conflict("users.providerOwned",
	"The user is linked to an identity provider, which owns their names, address and password. Unlink them first.")

func identityOperations() []*op.Operation {
	change := func(ctx context.Context, call *op.Call, tx *txn.Tx, rowVersion string, identity *principalwire.Identity) (principalwire.User, error) {
		e, err := editNamedUser(ctx, call, tx, rowVersion)
		if err != nil {
			return principalwire.User{}, err
		} else if identity != nil && e.ID == call.Caller.ID && call.Caller.Has(principalwire.Owner) { // One wrong character could lose the last owner.
			return e.old, ErrInvalid.Msgf("An owner links their own account by signing in at the provider, with auth/providers/{key}/link.")
		}
		return e.link(ctx, identity)
	}
	return []*op.Operation{
		op.Transactional(op.Spec{
			Name: "users.link", Method: http.MethodPut, Path: userPath + "/identity", Access: op.Administrators,
			Summary: "Link a user to an identity, in place of their password", Errors: append([]*fault.Code{ErrInvalid, ErrDuplicate}, userChangeErrors...),
		}, func(ctx context.Context, call *op.Call, tx *txn.Tx, req principalwire.IdentityRequest) (principalwire.User, error) {
			return change(ctx, call, tx, req.RowVersion, &req.Identity)
		}),
		op.Transactional(op.Spec{
			Name: "users.unlink", Method: http.MethodDelete, Path: userPath + "/identity", Access: op.Administrators,
			Summary: "Unlink a user from their identity", Errors: userChangeErrors,
		}, func(ctx context.Context, call *op.Call, tx *txn.Tx, req principalwire.DeleteRequest) (principalwire.User, error) {
			return change(ctx, call, tx, req.RowVersion, nil)
		}),
	}
}

// link saves the user with an identity, or with none. An identity replaces the password, so that
// whoever the provider shuts out cannot sign in here either.
func (e *userEdit) link(ctx context.Context, identity *principalwire.Identity) (principalwire.User, error) {
	if e.Identity = identity; identity == nil {
		return e.save(ctx, "user.Unlink")
	}
	switch e.HasPassword = false; {
	case e.Kind != principalwire.Person:
		return e.old, ErrInvalid.Msgf("Only a user of Kind Person has an identity.")
	case !providersPart.In(e.call.Config).hasIssuer(identity.Issuer):
		return e.old, ErrInvalid.Msgf("No identity provider has the issuer %s.", fault.Quote(identity.Issuer)).At("Issuer")
	case identity.Subject == "" || len(identity.Subject) > maxIdentityLength:
		return e.old, ErrInvalid.Msgf("A Subject has 1 to %d bytes.", maxIdentityLength).At("Subject")
	}
	if e.old.ID == "" {
		return e.save(ctx, "user.Create")
	}
	return e.save(ctx, "user.Link")
}

// sameProfile compares what a provider keeps up to date.
func sameProfile(a, b *principalwire.User) bool {
	return a.DisplayName == b.DisplayName && reflect.DeepEqual(a.Email, b.Email)
}

// signInWithProvider finds the user by issuer and subject alone. A name or an address proves
// nothing, since many providers let people choose theirs.
func (m *Module) signInWithProvider(ctx context.Context, call *op.Call, req principalwire.FinishRequest) (session principalwire.Session, _ error) {
	who, err := m.finishFlow(ctx, call, req)
	if err != nil {
		return session, err
	}
	runner := m.dispatcher.Runner
	signIn := func(tx *txn.Tx) error {
		// Two first sign-ins of one person take turns, so that the second finds the first one's user.
		tx.Batch.Queue(`SELECT pg_advisory_xact_lock(hashtextextended($1, 0))`, "identity "+who.Issuer+" "+who.Subject)
		if err := tx.Flush(ctx); err != nil {
			return err
		}
		rows, _ := tx.DB().Query(ctx, `SELECT id FROM purlin.users WHERE issuer = $1 AND subject = $2 FOR NO KEY UPDATE`, who.Issuer, who.Subject)
		id, err := one(rows, pgx.RowTo[string], nil)
		if err == nil {
			id, err = m.keepProfile(ctx, call, tx, id, who)
		}
		if err == nil {
			session, err = m.beginSession(ctx, call, tx, id)
		}
		return err
	}
	// The code is spent, so the operation cannot run again as a whole.
	asked, _ := namedProvider(call)
	err = txn.Retry(ctx, false, func() error {
		if err := runner.Config.Confirm(); err != nil {
			return err
		}
		call.Caller, call.Config = op.System, runner.Config.Current()
		if current, _ := namedProvider(call); !reflect.DeepEqual(current, asked) {
			return ErrBadFlow.Msgf("The provider's settings have just changed. Start the sign-in again.")
		}
		return runner.Run(ctx, txn.Options{Snapshot: call.Config}, signIn)
	})
	return session, err
}

// keepProfile brings a linked user up to date or, if id is "", makes one. It returns their id.
func (m *Module) keepProfile(ctx context.Context, call *op.Call, tx *txn.Tx, id string, who proven) (string, error) {
	var taken bool
	err := tx.DB().QueryRow(ctx, `SELECT EXISTS (SELECT FROM purlin.logins WHERE login = $1 AND user_id <> $2)`, value.Fold(who.Email), id).Scan(&taken)
	if err != nil {
		return "", err
	}
	refusal := ErrNotLinked.New().With("Issuer", who.Issuer).With("Subject", who.Subject)
	if id == "" {
		provider, _ := namedProvider(call)
		if !provider.CreateUsers || taken { // Most likely it is that user, whose account an administrator should link.
			return "", refusal
		}
		e, err := beginUser(ctx, call, tx, principalwire.CreateUserRequest{
			UserName: cmp.Or(who.Email, who.UserName, who.Subject), DisplayName: who.Name, Email: who.Email, RoleIDs: provider.RoleIDs,
		})
		if err != nil {
			return "", err
		}
		if _, err = e.link(ctx, &who.Identity); fault.From(err) != nil {
			m.dispatcher.Log.Warn("no user was made for an identity", "provider", provider.Key, "subject", fault.Quote(who.Subject), "error", err)
			err = refusal
		}
		return e.ID, err
	}
	e, err := editUser(ctx, call, tx, id)
	if err != nil || e.Blocked {
		return "", cmp.Or[error](err, refusal)
	}
	if e.DisplayName = cmp.Or(who.Name, e.DisplayName); who.Email != "" && !taken {
		e.Email = &who.Email
	}
	_, err = e.save(ctx, "user.Update")
	return id, err
}

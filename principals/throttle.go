package principals

import (
	"cmp"
	"context"
	"math"
	"time"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"github.com/purlin/purlin/internal/fault"
	"github.com/purlin/purlin/internal/op"
	"github.com/purlin/purlin/internal/pg"
)

// Each wrong password adds to three debts of time: of its source with that account, of the account,
// and of the source. Only the first can refuse a guess, so nobody elsewhere can lock a user out. The
// other two make a wrong guess dearer, which slows guessing from many places or at many accounts.
// An account is whatever name was typed, so nothing here depends on its existing.
const (
	// FreeGuesses is how many wrong passwords a source may try at one account before it must wait
	// GuessInterval for each.
	FreeGuesses   = 10
	GuessInterval = 30 * time.Second
	// SuspiciousGuesses is how many an account, or a source, takes before each costs FreeGuesses intervals.
	SuspiciousGuesses = 100
	// longestDebt bounds how long suspicion outlasts the guessing.
	longestDebt = 2 * SuspiciousGuesses * GuessInterval
)

// ErrThrottled reports a source that must wait before it tries another password.
var ErrThrottled = fault.TooFast("auth.throttled", "Too many wrong passwords. Wait, and try again.")

// guess says who tries a password for which account.
type guess struct {
	account, source string
	// known is set if the source is a device or a session that once had the password.
	known bool
}

// sourceOf names where a call comes from. One subscriber has a whole IPv6 /64.
func sourceOf(call *op.Call) string {
	if call.Address == nil {
		return "host"
	}
	address := call.Address()
	network, _ := address.Prefix(min(address.BitLen(), 64))
	return network.String()
}

// try tests a password, unless its source must wait. Call it within a turn, so that guesses sent
// together cannot all pass before the first has counted.
func (m *Module) try(ctx context.Context, g guess, password, stored string, wrong error) error {
	sum, now := m.dispatcher.Hasher.Sum, m.dispatcher.Clock()
	ids := []uuid.UUID{sum(nil, "guess", g.account, g.source), sum(nil, "guess", g.account, ""), sum(nil, "guess", "", g.source)}
	rows, _ := m.pool.Query(ctx, `
		SELECT COALESCE((SELECT paid_at FROM purlin.sign_in_debts WHERE id = wanted), $2) FROM unnest($1::uuid[]) wanted`, pg.IDs(ids), now.Add(-time.Second))
	paid, err := pgx.CollectRows(rows, pgx.RowTo[time.Time])
	if err != nil {
		return err
	}
	own, others := paid[0].Sub(now), max(paid[1].Sub(now), paid[2].Sub(now))
	if wait := own - (FreeGuesses-1)*GuessInterval; wait > 0 {
		seconds := int(math.Ceil(wait.Seconds()))
		return ErrThrottled.Msgf("Too many wrong passwords. Try again in %d seconds.", seconds).With(fault.RetryAfter, seconds)
	}
	matches, err := passwordMatches(password, stored)
	switch {
	case err != nil || matches && own <= 0:
		return err
	case matches:
		_, err = m.pool.Exec(ctx, `DELETE FROM purlin.sign_in_debts WHERE id = $1`, ids[0])
		return err
	}
	costs := []time.Duration{GuessInterval, GuessInterval, GuessInterval}
	if !g.known && others > (SuspiciousGuesses-1)*GuessInterval {
		costs[0] *= FreeGuesses
	}
	_, err = m.pool.Exec(context.WithoutCancel(ctx), `
		INSERT INTO purlin.sign_in_debts AS d SELECT id, $3::timestamptz + cost FROM unnest($1::uuid[], $2::interval[]) AS added (id, cost)
		ON CONFLICT (id) DO UPDATE SET paid_at = least(greatest(d.paid_at, $3) + (excluded.paid_at - $3), $4)`,
		pg.IDs(ids), costs, now, now.Add(longestDebt))
	return cmp.Or(err, wrong)
}

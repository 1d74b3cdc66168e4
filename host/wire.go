package host

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/purlin/purlin/actors"
	"github.com/purlin/purlin/api"
	"github.com/purlin/purlin/attachments"
	"github.com/purlin/purlin/attachments/content"
	"github.com/purlin/purlin/boards"
	"github.com/purlin/purlin/comments"
	"github.com/purlin/purlin/entity"
	"github.com/purlin/purlin/events"
	"github.com/purlin/purlin/functions"
	"github.com/purlin/purlin/internal/config"
	"github.com/purlin/purlin/internal/jobs"
	"github.com/purlin/purlin/internal/journal"
	"github.com/purlin/purlin/internal/op"
	"github.com/purlin/purlin/internal/runs"
	"github.com/purlin/purlin/internal/txn"
	"github.com/purlin/purlin/overview"
	"github.com/purlin/purlin/principals"
	"github.com/purlin/purlin/secrets"
	"github.com/purlin/purlin/settings"
	"github.com/purlin/purlin/tags"
	"github.com/purlin/purlin/tasks"
	"github.com/purlin/purlin/transfer"
	"github.com/purlin/purlin/usage"
	"github.com/purlin/purlin/views"
	"github.com/purlin/purlin/webhooks"
	"github.com/purlin/purlin/workspace"
)

// sweepInterval is about how often expired rows are removed.
const sweepInterval = time.Minute

// wire builds the modules. It is the one place that knows them all.
func (h *Host) wire(ctx context.Context, pool *pgxpool.Pool) (*api.Backend, error) {
	keyring, journalKey, err := h.keys(ctx, pool)
	if err != nil {
		return nil, err
	}
	store := config.NewStore(pool)
	runner := &txn.Runner{Pool: pool, Config: store}
	h.dispatcher = &op.Dispatcher{
		Runner: runner, Hasher: journal.NewHasher(journalKey), Clock: h.Clock, Log: h.Log, Permits: principals.Permits,
		AccessDigest: func(snapshot *config.Snapshot, id string) string {
			return entity.AccessDigest(snapshot, id) + tasks.AccessDigest(snapshot, id)
		},
	}

	secrets.Register(store, keyring, h.Log)
	people := principals.New(h.dispatcher, cmp.Or(h.SessionLifetime, principals.DefaultSessionLifetime), cmp.Or(h.PasswordCost, principals.DefaultCost))
	h.dispatcher.ServiceUser = people.ServiceUser
	formats := settings.New(store)
	records := entity.New(runner, h.Clock)
	files, err := attachments.New(h.dispatcher, records, h.DataDir, h.Files)
	if err != nil {
		return nil, err
	}
	h.onClose(func() error { files.Close(); return nil })
	queue := jobs.New(h.dispatcher, h.Jobs)
	feed := events.New(h.dispatcher, queue)
	outgoing := webhooks.New(h.dispatcher, feed, queue, h.WebhookNetworks)
	h.onClose(func() error { outgoing.Close(); return nil })
	limits, err := usage.New(ctx, h.dispatcher, records, h.Usage)
	if err != nil {
		return nil, err
	}
	code, err := functions.New(h.dispatcher, records, feed, queue, h.DataDir, h.Functions)
	if err != nil {
		return nil, err
	}
	h.onClose(func() error { code.Close(); return nil })
	records.Pipeline.Join(code)
	code.MayGrow, files.MayStore, limits.Stores["Files"] = limits.MayGrow, limits.MayStore, content.Bytes
	records.Dependents = append(records.Dependents, code)
	sagas := actors.New(h.dispatcher, code, queue.Workers)
	code.Review, queue.OtherClaims = sagas.Review, sagas.Claims
	work := tasks.New(h.dispatcher, records)
	feed.Owners, feed.Subscribers = append(feed.Owners, records, work), append(feed.Subscribers, functions.Subscriptions)
	people.Publishers = append(people.Publishers, functions.Permissions)
	people.RoleUsers = append(people.RoleUsers, entity.UserOfRole, tasks.UserOfRole)
	labels, remarks := tags.New(pool, records.Resources), comments.New(pool, records.Resources, feed, files)
	figures := overview.New(pool, h.Log)
	h.dispatcher.Register(slices.Concat(
		figures.Operations(),
		limits.Operations(), work.Operations(), sagas.Operations(),
		transfer.New(h.dispatcher, records, h.DataDir).Operations(), views.New(pool, records.Resources).Operations(),
		labels.Operations(), remarks.Operations(), boards.New(runner, records, labels).Operations(),
		people.Operations(), secrets.Operations(), formats.Operations(), records.Operations(), feed.Operations(), code.Operations(),
		outgoing.Operations(), files.Operations(),
		workspace.Operations(pool, people, formats, records, files.Rules, work.Profiles, work.Definitions, work.Queues, work,
			code, code.Settings, code.Invariants, code.Schedules, outgoing),
		api.Operations(h.dispatcher),
	)...)

	if err := store.Confirm(); err != nil {
		return nil, err
	}
	if h.ChosenPassword, err = people.EnsureOwner(ctx, h.OwnerPassword); err != nil {
		return nil, err
	}
	h.background(func(ctx context.Context) { store.Listen(ctx, h.Log) })
	h.background(code.Run)
	h.background(limits.Run)
	h.background(figures.Run)
	h.background(work.Run)
	h.background(feed.Run)
	h.background(queue.KeepWaking)
	err = h.work(ctx, pool, code.RunSchedules, sagas.Run, func(ctx context.Context) {
		if err := queue.Run(ctx); err != nil {
			h.Log.Error("the host works no jobs", "error", err)
		}
	})
	if err != nil {
		return nil, err
	}
	h.sweeps = append(h.sweeps, store.Sweep, queue.Sweep, func(ctx context.Context) error { return runs.Sweep(ctx, pool, time.Now(), runs.MaxKept) })
	h.sweeps = append(h.sweeps, people.Sweep, records.Sweep, files.Sweep, code.Sweep, figures.Sweep)
	h.background(func(ctx context.Context) {
		for txn.Sleep(ctx, sweepInterval) == nil {
			if err := h.Sweep(ctx); err != nil && ctx.Err() == nil {
				h.Log.Warn("what has expired was not all removed", "error", err)
			}
		}
	})
	return &api.Backend{Dispatcher: h.dispatcher, Credential: people.Credential, Proxies: h.TrustedProxies, Count: figures.Count}, nil
}

// Sweep removes whatever has expired. A running host calls it by itself.
func (h *Host) Sweep(ctx context.Context) (err error) {
	for _, sweep := range h.sweeps {
		err = errors.Join(err, sweep(ctx))
	}
	return err
}

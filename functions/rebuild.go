package functions

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"time"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"github.com/purlin/purlin/functions/build"
	"github.com/purlin/purlin/functions/epoch"
	"github.com/purlin/purlin/internal/pg"
	"github.com/purlin/purlin/internal/txn"
	"github.com/purlin/purlin/sdk/wire/functionwire"
	"github.com/purlin/purlin/sdk/wire/link"
)

const (
	// artifactPoll is how often a host without a program looks whether another has stored one.
	artifactPoll = 500 * time.Millisecond
	// A failed rebuild is tried again, as its cause may pass: a module proxy may be down.
	firstRebuildPause = 2 * time.Second
	maxRebuildPause   = time.Minute
)

// target names the programs that this host can run.
var target = fmt.Sprintf("%s and contract %d", build.Platform, link.Contract)

var (
	errRebuilding  = errors.New("the active build is being compiled for " + target)
	errNoToolchain = errors.New("the active build has no program for " + target + ", and this host has no go command to compile one. " +
		"Install Go, name it with --go-command, or start a host of this platform and version that has it")
)

// epochOf puts a build into service. If no stored program suits this host, the epoch waits for one.
func (m *Module) epochOf(ctx context.Context, db pg.Querier, id uuid.UUID) (*epoch.Epoch, error) {
	artifact := m.newArtifactPath()
	found, err := fetchArtifact(ctx, db, id, artifact)
	if err != nil {
		return nil, err
	}
	if !found {
		return m.supervisor.Pending(artifact, errRebuilding, func(ctx context.Context, explain func(error)) error {
			return m.obtain(ctx, id, artifact, explain)
		}), nil
	}
	e := m.supervisor.New(artifact)
	e.Warm()
	return e, nil
}

// obtain writes a build's program to the file, once this host or another has compiled it.
func (m *Module) obtain(ctx context.Context, id uuid.UUID, artifact string, explain func(error)) error {
	m.log.Info(errRebuilding.Error(), "build", id)
	var nextTry time.Time
	said, pause := errRebuilding.Error(), firstRebuildPause
	for {
		if found, err := fetchArtifact(ctx, m.pool, id, artifact); found && err == nil {
			m.log.Info("the active build can run on this host now", "build", id)
			return nil
		}
		if time.Now().After(nextTry) {
			reason := m.rebuild(ctx, id)
			switch {
			case ctx.Err() != nil:
				return ctx.Err()
			case reason == nil:
				nextTry = time.Now().Add(artifactPoll)
				continue
			case errors.Is(reason, errRebuilding), errors.Is(reason, errNoToolchain):
			default:
				reason = fmt.Errorf("the active build could not be compiled for %s. If the cause is in its source, deploy one that is mended: %w", target, reason)
				nextTry, pause = time.Now().Add(pause), min(2*pause, maxRebuildPause)
			}
			if explain(reason); reason.Error() != said {
				said = reason.Error()
				m.log.Error("the workspace's code cannot run on this host", "build", id, "cause", said)
			}
		}
		if err := txn.Sleep(ctx, artifactPoll); err != nil {
			return err
		}
	}
}

// rebuild compiles and stores a build's program for this host, unless another host is doing so or has.
func (m *Module) rebuild(ctx context.Context, id uuid.UUID) error {
	if !m.builder.HasToolchain() {
		return errNoToolchain
	}
	// The lock lasts as long as its connection, which the pool could not spare for so long.
	conn, err := pgx.ConnectConfig(ctx, m.pool.Config().ConnConfig)
	if err != nil {
		return err
	}
	defer func() { _ = conn.Close(ctx) }()
	var mine bool
	err = conn.QueryRow(ctx, `SELECT pg_try_advisory_lock($1, hashtext($2)), set_config('idle_session_timeout', $3, false)`,
		pg.LockRebuild, id.String()+target, pg.Milliseconds(build.Timeout+time.Minute), // Frees the lock of a frozen host.
	).Scan(&mine, nil)
	if err != nil {
		return err
	} else if !mine {
		return errRebuilding
	}
	b, err := readBuild(ctx, conn, id)
	if err != nil {
		return err
	}
	c, err := m.restore(ctx, b)
	if err != nil {
		return err
	}
	defer c.epoch.Retire()
	return storeArtifact(ctx, conn, id, c.artifact)
}

// restore gets the program of a build that has been active running again. The source checks have
// no say in it, so that a new rule never stops old code.
func (m *Module) restore(ctx context.Context, b storedBuild) (*candidate, error) {
	artifact := m.newArtifactPath()
	stored, err := fetchArtifact(ctx, m.pool, b.ID, artifact)
	if err == nil && !stored {
		err = m.builder.Build(ctx, b.source, artifact)
	}
	if err != nil {
		_ = os.Remove(artifact)
		return nil, err
	}
	c, err := m.launch(artifact, b)
	// Every host calls a function by its place in the one stored list.
	if err == nil && !slices.EqualFunc(b.Functions, c.Functions, func(was, is functionwire.Function) bool {
		return was.Key == is.Key && was.Kind == is.Kind && was.Entity == is.Entity
	}) {
		c.epoch.Retire()
		return nil, build.ErrFailed.Msgf("Compiled for %s, the source declares other functions than when it was deployed.", target)
	}
	return c, err
}

package config

import (
	"context"
	"log/slog"
	"time"

	"github.com/jackc/pgx/v5"
)

const (
	channel       = "purlin_configuration"
	relistenDelay = time.Second
)

// Listen loads each new version as soon as it is announced, until ctx ends. It is only a
// wake-up, so that an idle host ends old code; no request relies on it.
func (s *Store) Listen(ctx context.Context, log *slog.Logger) {
	for {
		err := s.listenOnce(ctx)
		select {
		case <-ctx.Done():
			return
		case <-time.After(relistenDelay):
			log.Debug("listening again for changes of configuration", "after", err)
		}
	}
}

func (s *Store) listenOnce(ctx context.Context) error {
	conn, err := pgx.ConnectConfig(ctx, s.pool.Config().ConnConfig)
	if err != nil {
		return err
	}
	defer func() { _ = conn.Close(ctx) }()
	if _, err := conn.Exec(ctx, `LISTEN `+channel); err != nil {
		return err
	}
	for {
		if err := s.Confirm(); err != nil {
			return err
		}
		if _, err := conn.WaitForNotification(ctx); err != nil {
			return err
		}
	}
}

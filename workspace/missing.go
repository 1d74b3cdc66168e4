package workspace

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/jackc/pgx/v5"

	"github.com/purlin/purlin/internal/config"
	"github.com/purlin/purlin/principals"
	"github.com/purlin/purlin/sdk/wire/settingswire"
	"github.com/purlin/purlin/secrets"
	"github.com/purlin/purlin/settings"
)

// requirer is a section whose files rely on things that stay with each installation.
type requirer interface {
	Requires(files map[string]string) settingswire.Requires
}

// dependent is a section whose share of the configuration does.
type dependent interface {
	Prerequisites(draft *config.Snapshot) settingswire.Requires
}

// missing lists what the settings and the sections' shares of the files require, and the installation lacks.
func (m *module) missing(ctx context.Context, draft *config.Snapshot, shares []map[string]string) (lacking []string, _ error) {
	all := []settingswire.Requires{settings.Part.In(draft).Declared.Requires}
	for i, s := range m.sections {
		if r, ok := s.(requirer); ok {
			all = append(all, r.Requires(shares[i]))
		}
		if n, ok := s.(dependent); ok {
			all = append(all, n.Prerequisites(draft))
		}
	}
	var batch pgx.Batch
	present := map[string]bool{}
	found := func(kind string) func(id string, deleted bool) {
		return func(id string, deleted bool) { present[kind+id] = !deleted }
	}
	require := func(kind string, ids ...string) []string {
		for _, id := range ids {
			lacking = append(lacking, kind+id)
		}
		return ids
	}
	for _, requires := range all {
		for _, key := range require("variable ", requires.Variables...) {
			present["variable "+key] = settings.HasVariable(draft, key)
		}
		for _, key := range requires.Secrets {
			if err := secrets.Available(draft, key); err != nil {
				require("secret ", strings.ToLower(key)+whyUnavailable(err))
			}
		}
		principals.QueueUsers(&batch, require("user ", requires.Users...), found("user "))
		principals.QueueGroups(&batch, require("group ", requires.Groups...), found("group "))
	}
	err := m.db.SendBatch(ctx, &batch).Close()
	lacking = slices.DeleteFunc(lacking, func(name string) bool { return present[name] })
	kinds := []string{"variable", "secret", "user", "group"}
	place := func(name string) int { return slices.Index(kinds, strings.Fields(name)[0]) }
	slices.SortFunc(lacking, func(a, b string) int { return cmp.Or(place(a)-place(b), strings.Compare(a, b)) })
	return slices.Compact(lacking), err
}

// whyUnavailable tells apart the secrets that a new value alone would not bring back.
func whyUnavailable(err error) string {
	switch {
	case errors.Is(err, secrets.ErrDisabled):
		return " (disabled)"
	case errors.Is(err, secrets.ErrRetired):
		return " (retired)"
	case errors.Is(err, secrets.ErrBadKey):
		return " (no valid key)"
	}
	return ""
}

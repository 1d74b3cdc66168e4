package settings

import (
	"context"
	"maps"
	"net/http"
	"regexp"
	"slices"

	"github.com/jackc/pgx/v5"

	"github.com/purlin/purlin/internal/config"
	"github.com/purlin/purlin/internal/fault"
	"github.com/purlin/purlin/internal/op"
	"github.com/purlin/purlin/internal/pg"
	"github.com/purlin/purlin/internal/txn"
	"github.com/purlin/purlin/sdk/wire"
	"github.com/purlin/purlin/sdk/wire/settingswire"
)

// The limits of variables, which every host keeps in memory.
const (
	MaxVariables    = 1000
	MaxVariableSize = 16 << 10
)

// ErrNoVariable reports a key that no variable has.
var ErrNoVariable = fault.NotFound("variables.notFound", "This installation has no such variable.")

var (
	variables   = config.NewPart[map[string]string]("variables")
	variableKey = regexp.MustCompile(`^[A-Za-z][A-Za-z0-9_.-]{0,127}$`)
)

func loadVariables(ctx context.Context, db pg.Querier, _ *config.Snapshot) (map[string]string, error) {
	all := map[string]string{}
	var key, text string
	rows, _ := db.Query(ctx, `SELECT key, value FROM purlin.variables`)
	_, err := pgx.ForEachRow(rows, []any{&key, &text}, func() error { all[key] = text; return nil })
	return all, err
}

// VariableKeys lists the variables, in order.
func VariableKeys(snapshot *config.Snapshot) []string {
	return slices.Sorted(maps.Keys(variables.In(snapshot)))
}

// HasVariable reports whether the installation has the variable.
func HasVariable(snapshot *config.Snapshot, key string) bool {
	_, ok := variables.In(snapshot)[key]
	return ok
}

func variableOperations() []*op.Operation {
	const path = "admin/variables/{key}"
	return []*op.Operation{
		op.Read(op.Spec{
			Name: "variables.list", Method: http.MethodGet, Path: "admin/variables", Access: op.Configurators, Summary: "List the variables",
		}, func(_ context.Context, call *op.Call, _ wire.None) (page wire.Page[settingswire.Variable], _ error) {
			all := variables.In(call.Config)
			for _, key := range slices.Sorted(maps.Keys(all)) {
				page.Items = append(page.Items, settingswire.Variable{Key: key, Value: all[key]})
			}
			return page, nil
		}),
		op.Read(op.Spec{
			Name: "variables.get", Method: http.MethodGet, Path: path, Access: op.Configurators, InHooks: true,
			Summary: "Get a variable", Errors: []*fault.Code{ErrNoVariable},
		}, func(_ context.Context, call *op.Call, _ wire.None) (settingswire.Variable, error) {
			return namedVariable(call)
		}),
		op.Transactional(op.Spec{
			Name: "variables.set", Method: http.MethodPut, Path: path, Access: op.Configurators, Configures: true,
			Summary: "Set a variable", Errors: []*fault.Code{ErrInvalid},
		}, setVariable),
		op.Transactional(op.Spec{
			Name: "variables.delete", Method: http.MethodDelete, Path: path, Access: op.Configurators, Configures: true,
			Summary: "Delete a variable", Errors: []*fault.Code{ErrNoVariable},
		}, func(_ context.Context, call *op.Call, tx *txn.Tx, none wire.None) (wire.None, error) {
			v, err := namedVariable(call)
			if err != nil {
				return none, err
			}
			tx.Batch.Queue(`DELETE FROM purlin.variables WHERE key = $1`, v.Key)
			return none, call.Audit(tx, "variable.Delete", v.Key, none)
		}),
	}
}

func namedVariable(call *op.Call) (settingswire.Variable, error) {
	return Variable(call.Config, call.Param("key"))
}

// Variable returns one of the installation's variables.
func Variable(snapshot *config.Snapshot, key string) (settingswire.Variable, error) {
	if !HasVariable(snapshot, key) {
		return settingswire.Variable{}, ErrNoVariable.Msgf("This installation has no variable %s.", fault.Quote(key))
	}
	return settingswire.Variable{Key: key, Value: variables.In(snapshot)[key]}, nil
}

func setVariable(_ context.Context, call *op.Call, tx *txn.Tx, v settingswire.Variable) (settingswire.Variable, error) {
	switch v.Key = call.Param("key"); {
	case !variableKey.MatchString(v.Key):
		return v, ErrInvalid.Msgf("A variable's key has up to 128 letters, digits or signs of _.- and starts with a letter.").At("Key")
	case len(v.Value) > MaxVariableSize:
		return v, ErrInvalid.Msgf("A variable holds %d KiB at most.", MaxVariableSize>>10).At("Value")
	case !HasVariable(call.Config, v.Key) && len(variables.In(call.Config)) >= MaxVariables:
		return v, ErrInvalid.Msgf("An installation has %d variables at most.", MaxVariables)
	}
	tx.Batch.Queue(`INSERT INTO purlin.variables VALUES ($1, $2) ON CONFLICT (key) DO UPDATE SET value = excluded.value`, v.Key, v.Value)
	return v, call.Audit(tx, "variable.Set", v.Key, v)
}

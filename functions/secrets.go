package functions

import (
	"github.com/purlin/purlin/internal/config"
	"github.com/purlin/purlin/internal/fault"
	"github.com/purlin/purlin/sdk/wire"
	"github.com/purlin/purlin/sdk/wire/link"
	"github.com/purlin/purlin/secrets"
)

// readSecret answers an invocation from the configuration that it began with. It is no operation,
// so no caller can reach it and the journal never holds its answer.
func (a *active) readSecret(snapshot *config.Snapshot, key string) link.Message {
	secret, err := secrets.Value(snapshot, key)
	if err != nil {
		return link.Failure(link.Outcome{Refusal: (*wire.Error)(fault.From(err))})
	}
	a.epoch.Mask.Add(secret)
	return link.Message{Body: []byte(secret)}
}

// mask takes the secrets that the build has read out of a failure.
func (a *active) mask(outcome *link.Outcome) {
	mask := &a.epoch.Mask
	if outcome.Detail = mask.Apply(outcome.Detail); outcome.Refusal == nil {
		return
	}
	for i, p := range outcome.Refusal.Problems {
		metadata, _ := maskJSON(mask, p.Metadata).(map[string]any)
		outcome.Refusal.Problems[i] = wire.Problem{Code: mask.Apply(p.Code), Message: mask.Apply(p.Message), Field: mask.Apply(p.Field), Metadata: metadata}
	}
}

func maskJSON(mask *secrets.Mask, decoded any) any {
	switch v := decoded.(type) {
	case string:
		return mask.Apply(v)
	case []any:
		for i, item := range v {
			v[i] = maskJSON(mask, item)
		}
	case map[string]any:
		masked := make(map[string]any, len(v))
		for name, member := range v {
			masked[mask.Apply(name)] = maskJSON(mask, member)
		}
		return masked
	}
	return decoded
}

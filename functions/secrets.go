package functions

import (
	"net/http"
	"slices"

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

// maskOutcome takes the secrets that the build has read out of a failure.
func (a *active) maskOutcome(outcome *link.Outcome) {
	if outcome.Detail = a.epoch.Mask.Apply(outcome.Detail); outcome.Refusal != nil {
		outcome.Refusal.Problems = a.epoch.Mask.ApplyToProblems(outcome.Refusal.Problems)
	}
}

// maskResponse does the same for an endpoint's answer. A header whose name holds a secret is left out.
func (a *active) maskResponse(response *link.Response) {
	mask, header := &a.epoch.Mask, http.Header{}
	for name, values := range response.Header {
		if mask.Apply(name) == name {
			header[name] = slices.Clone(values)
			for i, v := range values {
				header[name][i] = mask.Apply(v)
			}
		}
	}
	response.Header, response.Body = header, []byte(mask.Apply(string(response.Body)))
}

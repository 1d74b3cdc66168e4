package webhooks

import (
	"cmp"
	"fmt"
	"maps"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/purlin/purlin/entity/model"
	"github.com/purlin/purlin/events"
	"github.com/purlin/purlin/internal/config"
	"github.com/purlin/purlin/internal/fault"
	"github.com/purlin/purlin/internal/jobs"
	"github.com/purlin/purlin/internal/op"
	"github.com/purlin/purlin/sdk/signature"
	"github.com/purlin/purlin/sdk/wire/entitywire"
	"github.com/purlin/purlin/sdk/wire/jobwire"
	"github.com/purlin/purlin/secrets"
)

// How a delivery is tried, unless its webhook says otherwise. The attempts span about three days.
const (
	DefaultAttempts = 80
	DefaultTimeout  = 15 * time.Second
	DefaultBackoff  = 5 * time.Second
)

// The limits of a webhook.
const (
	MaxTimeout = time.Minute
	MaxHeaders = 20
	MaxTypes   = 100
	// MaxText is the most bytes of its description, its URL, its user's id and each header.
	MaxText = 2000
)

// ErrInvalid reports a mistake in a webhook. As a delivery's failure, it is in a secret or a variable that the webhook uses.
var ErrInvalid = fault.Refused("webhooks.invalid", "The webhook is not valid.")

// ownHeaders are set by the host or by HTTP itself.
var ownHeaders = []string{
	"webhook-id", "webhook-timestamp", "webhook-signature", "host", "content-length", "content-encoding", "transfer-encoding",
	"accept-encoding", "connection", "keep-alive", "upgrade", "te", "trailer", "expect",
}

// hostType is the form of the types of the host's own events, to which modules add.
var hostType = regexp.MustCompile(`^[a-z][a-zA-Z]{0,63}\.[A-Z][a-zA-Z]{0,63}$`)

func check(_ *op.Call, draft *config.Snapshot, w *webhook) *fault.Error {
	var problems fault.List
	refuse := func(wrong bool, field, format string, args ...any) {
		if wrong {
			problems.Add(ErrInvalid.Msgf(format, args...).At(field))
		}
	}
	refuse(len(w.Description) > MaxText, "Description", "A description has %d bytes at most.", MaxText)
	mistake := cmp.Or(mistakeInText(w.URL), mistakeInURL(w.URL))
	refuse(mistake != "", "Url", "%s", mistake)
	refuse(len(w.Headers) > MaxHeaders, "Headers", "A webhook has %d headers at most.", MaxHeaders)
	seen := map[string]bool{}
	for _, name := range slices.Sorted(maps.Keys(w.Headers)) {
		mistake := cmp.Or(mistakeInText(w.Headers[name]), mistakeInHeader(name, w.Headers[name], seen))
		refuse(mistake != "", "Headers."+name, "%s", mistake)
	}
	refuse(secrets.CheckKeys("", w.Secrets) != nil || slices.ContainsFunc(w.Secrets, func(key string) bool { return strings.HasPrefix(key, secretPrefix) }),
		"Secrets", "Secrets lists the keys of 1 to %d secrets that sign the deliveries, as in [crm.signing], and not their values.", secrets.MaxAlternatives)
	refuse(w.UserID == "" || len(w.UserID) > MaxText || strings.ContainsFunc(w.UserID, unicode.IsControl), "UserId",
		"UserId names the service user who may see all that is to be sent. With \"system\", every record and field is.")
	refuse(len(w.Types) == 0 || len(w.Types) > MaxTypes, "Types", "Types lists 1 to %d types of event, such as record, record.Create or order.shipped.", MaxTypes)
	for i, name := range w.Types {
		mistake := mistakeInType(name)
		refuse(mistake != "", fmt.Sprintf("Types[%d]", i), "%s", mistake)
	}
	refuse(w.Context != "" && toIDs(draft, *w).Context == w.Context, "Context", "There is no definition %s.", fault.Quote(w.Context))
	refuse(w.Attempts < 0 || w.Attempts > jobs.MaxAttempts, "Attempts", "A delivery has 1 to %d attempts.", jobs.MaxAttempts)
	refuse(w.TimeoutSeconds != 0 && (w.TimeoutSeconds < 1 || w.TimeoutSeconds > MaxTimeout.Seconds()), "TimeoutSeconds",
		"An attempt may take 1 to %.0f seconds.", MaxTimeout.Seconds())
	refuse(w.BackoffSeconds != 0 && (w.BackoffSeconds < time.Millisecond.Seconds() || w.BackoffSeconds > jobs.MaxBackoff.Seconds()), "BackoffSeconds",
		"The first pause is from 0.001 to %.0f seconds.", jobs.MaxBackoff.Seconds())
	return problems.Fault()
}

func mistakeInText(text string) string {
	switch {
	case len(text) > MaxText || strings.ContainsFunc(text, unicode.IsControl):
		return fmt.Sprintf("This is one line of %d bytes at most.", MaxText)
	case strings.Contains(placeholder.ReplaceAllString(text, ""), "${"):
		return "A placeholder is written ${secret:KEY} or ${variable:KEY}."
	}
	return ""
}

// mistakeInURL goes as far as it can without the values of placeholders.
func mistakeInURL(text string) string {
	if at := placeholder.FindStringIndex(text); at != nil && at[0] == 0 {
		return ""
	}
	const standIn = "00000" // It fits a host, a port and a path.
	target, err := parseURL(placeholder.ReplaceAllString(text, standIn))
	if err != nil {
		return "A URL starts with https:// and a host, or with a placeholder."
	} else if password, _ := target.User.Password(); password != "" && !strings.Contains(password, standIn) {
		return "The configuration is no place for a password. Write ${secret:KEY} instead."
	}
	return ""
}

func mistakeInHeader(name, value string, seen map[string]bool) string {
	folded := strings.ToLower(name)
	switch {
	case !signature.IsHeaderName(name) || len(name) > MaxText || seen[folded]:
		return "This is not the name of a header, or it is given twice."
	case slices.Contains(ownHeaders, folded):
		return "The host sets this header itself."
	case folded == "authorization" && !strings.Contains(value, "${"+secretKind+":"):
		return "The configuration is no place for a token. Write ${secret:KEY} instead."
	}
	seen[folded] = true
	return ""
}

// mistakeInType knows the types of records' events, where a slip would silently send nothing.
func mistakeInType(name string) string {
	kinds := slices.DeleteFunc(entitywire.SaveCreate.Enum(), func(kind entitywire.SaveKind) bool { return kind == entitywire.SaveAssert })
	if kind, ofRecords := strings.CutPrefix(name, model.LogPrefix); ofRecords && !slices.Contains(kinds, entitywire.SaveKind(kind)) {
		return fmt.Sprintf("After %s comes %s.", fault.Quote(model.LogPrefix), fault.Choices(kinds))
	} else if !hostType.MatchString(name) && !events.TypePattern.MatchString(name) {
		return "A type is written as record.Create or order.shipped, or as the start of one, such as record."
	}
	return ""
}

func parseURL(text string) (*url.URL, error) {
	target, err := url.Parse(text)
	if err != nil || target.Scheme != "https" && target.Scheme != "http" || target.Hostname() == "" {
		return nil, ErrInvalid.Msgf("With its placeholders filled in, the Url is no URL that starts with https:// and a host.") // The text may be secret.
	}
	return target, nil
}

// idMark tells a definition's id from a key.
const idMark = "#"

// toIDs keeps a Context that names no definition as it is. It then matches no event.
func toIDs(snapshot *config.Snapshot, w webhook) webhook {
	if view, problem := model.Part.In(snapshot).Unlimited(w.Context, nil); problem == nil {
		w.Context = idMark + view.ID
	}
	return w
}

func toKeys(snapshot *config.Snapshot, w webhook) webhook {
	if id, isID := strings.CutPrefix(w.Context, idMark); isID && model.Part.In(snapshot).ByID(id) != nil {
		w.Context = model.Part.In(snapshot).ByID(id).Key
	}
	return w
}

// jobOf returns the pattern of a webhook's deliveries.
func jobOf(w webhook) jobs.Job {
	milliseconds := func(seconds float64, usual time.Duration) jobs.Milliseconds {
		return jobs.Milliseconds(cmp.Or(seconds, usual.Seconds()) * 1000)
	}
	return jobs.Job{
		Kind: jobwire.Webhook, Name: w.Key, MaxAttempts: cmp.Or(w.Attempts, DefaultAttempts),
		Timeout: milliseconds(w.TimeoutSeconds, DefaultTimeout), Backoff: milliseconds(w.BackoffSeconds, DefaultBackoff),
	}
}

package sdktest_test

import (
	"io"
	"net/http"
	"strings"
	"testing"

	"github.com/google/uuid"

	. "github.com/purlin/purlin/host/hosttest"
	"github.com/purlin/purlin/internal/pgtest"
	"github.com/purlin/purlin/sdk"
	"github.com/purlin/purlin/sdk/sdktest"
	"github.com/purlin/purlin/sdk/wire/secretwire"
)

const app = "testdata/app"

type memo struct {
	ID         uuid.UUID
	RowVersion string
	CreatedBy  string
	Title      string `purlin:"title"`
}

var memos = sdk.NewEntity[memo]("memo")

func TestHostsShareNothing(t *testing.T) {
	t.Parallel()
	first := sdktest.StartIn(t, app)
	first.SetVariable(t, "partner.url", "there")
	first.SetSecret(t, "partner.token", "open sesame")
	ann := first.User(t, "ann", "clerk")
	Equal(t, "ann", must(memos.Create(ann, memo{Title: "Unique"})).CreatedBy)
	Equal(t, []string{"there", "open sesame"}, must(sdktest.Command[[]string](ann, "partner", nil)))

	second := sdktest.StartIn(t, app)
	Equal(t, "owner", must(memos.Create(second.Owner(t), memo{Title: "Unique"})).CreatedBy)
	otherAnn := second.User(t, "ann")
	_, err := memos.Create(otherAnn, memo{Title: "Without the role"})
	Equal(t, true, err != nil)
	_, err = sdktest.Command[[]string](otherAnn, "partner", nil)
	Equal(t, true, sdk.HasCode(err, "variables.notFound") && sdk.HasCode(err, secretwire.CodeMissing))
}

func TestSubtestsShareAHost(t *testing.T) {
	t.Parallel()
	host := sdktest.StartIn(t, app)
	must(memos.Create(host.Owner(t), memo{Title: "Shared"}))
	for _, name := range []string{"ann", "bob", "cyd"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			user := host.User(t, name, "clerk")
			Equal(t, "Shared", must(memos.Query(user, sdk.Query{})).Items[0].Title)

			response, err := http.DefaultClient.Do(must(sdktest.NewRequest(user, http.MethodPost, "echo/a?b=c", strings.NewReader("from "+name))))
			Equal(t, nil, err)
			defer response.Body.Close()
			Equal(t, name+" /a?b=c from "+name, string(must(io.ReadAll(response.Body))))
			pgtest.Eventually(t, "the printed line", func() bool { return strings.Contains(host.Log(), "echoing from "+name) })
		})
	}
	_, err := sdktest.NewRequest(t.Context(), http.MethodGet, "echo", nil)
	Equal(t, true, err != nil)
}

// BenchmarkStart measures a host's start and end, after the first.
func BenchmarkStart(b *testing.B) {
	once := func() {
		t := &scoped{TB: b}
		sdktest.StartIn(t, app)
		t.cleanUp()
	}
	once()
	for b.Loop() {
		once()
	}
}

type scoped struct {
	testing.TB
	cleanUp func()
}

func (s *scoped) Cleanup(cleanUp func()) { s.cleanUp = cleanUp }

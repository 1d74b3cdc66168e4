package settings_test

import (
	"net/http"
	"testing"

	. "github.com/purlin/purlin/host/hosttest"
	"github.com/purlin/purlin/sdk/format"
)

func TestFunctionsWriteAsDisplayNamesDo(t *testing.T) {
	t.Parallel()
	const at = "2027-07-01T02:30:00Z"
	ws := New(t)
	ws.Apply(Files(t, "testdata/stamp", nil)).OK()
	ann := ws.User("ann")
	writes := func(want, inTokyo string) {
		t.Helper()
		visit := ann.Create("visit", Values{"day": "2027-07-01", "opens": "00:15", "at": at})
		Equal(t, []string{want, want}, []string{visit.DisplayName, visit.Text("label")})
		Equal(t, inTokyo, Data[string](ann.Post("commands/abroad", Values{"At": at})))
	}
	writes("2027-07-01 00:15 2027-07-01 02:30", "2027-07-01 11:30")
	ws.Another().Do(http.MethodPut, "admin/settings", Values{"TimeZone": "us/eastern", "DateFormat": "M/d/yy", "TimeFormat": "h:mm tt"}).OK()
	writes("7/1/27 12:15 AM 6/30/27 10:30 PM", "7/1/27 11:30 AM")

	Equal(t, Values{"Locale": "en", "TimeZone": "America/New_York", "DateFormat": "M/d/yy", "TimeFormat": "h:mm tt"}, Data[Values](ann.Get(format.Path)))
	Equal(t, 401, NewClient(t, ws.URL).Get(format.Path).Status)
	ws.Do(http.MethodPut, "admin/settings", Values{"DateFormat": "dd/mm/yyyy", "TimeFormat": "HH:MM"}).
		Fails(422, "settings.invalid@DateFormat", "settings.invalid@TimeFormat")
}

package settings_test

import (
	"net/http"
	"strings"
	"testing"

	. "github.com/purlin/purlin/host/hosttest"
	"github.com/purlin/purlin/internal/pgtest"
	"github.com/purlin/purlin/sdk/wire/settingswire"
	"github.com/purlin/purlin/settings"
)

func TestMain(m *testing.M) { pgtest.Main(m) }

func TestSettingsBindEveryHostAtOnce(t *testing.T) {
	t.Parallel()
	ws := New(t).Define(`{Key: a, DisplayTemplate: "{at} {n}", Fields: [{Key: at, Type: DateTime}, {Key: n, Type: Decimal}]}`)
	other, record := ws.Another(), ws.Create("a", Values{"at": "2027-07-01T23:30:00Z", "n": "1234.5"})
	Equal(t, "2027-07-01 23:30 1,234.50", other.Read(record).DisplayName)
	ws.Do(http.MethodPut, "admin/settings", Values{"Locale": "de", "TimeZone": "Europe/Berlin", "DateFormat": "dd.MM.yyyy"}).OK()
	Equal(t, "02.07.2027 01:30 1.234,50", other.Read(record).DisplayName)

	for member, bad := range map[string]string{"Locale": "no such", "TimeZone": "Local", "DateFormat": "%Y"} {
		ws.Do(http.MethodPut, "admin/settings", Values{member: bad}).Fails(422, "settings.invalid@"+member)
	}
	Equal(t, "de", Data[settingswire.Settings](other.Get("admin/settings")).Locale)
	ws.User("ann").Do(http.MethodPut, "admin/settings", Values{}).Fails(403, "security.forbidden")
}

func TestVariables(t *testing.T) {
	t.Parallel()
	const path = "admin/variables/partner.url"
	ws := New(t)
	other, longest := ws.Another(), strings.Repeat("x", settings.MaxVariableSize)
	ws.Do(http.MethodPut, path, Values{"Value": longest}).OK()
	ws.Do(http.MethodPut, path, Values{"Value": longest + "x"}).Fails(422, "settings.invalid@Value")
	ws.Do(http.MethodPut, "admin/variables/1st", Values{"Value": ""}).Fails(422, "settings.invalid@Key")
	Equal(t, 400, ws.Do(http.MethodPut, path, Values{"Value": "a\x00b"}).Status)
	Equal(t, longest, Data[settingswire.Variable](other.Get(path)).Value)
	ws.User("ann").Get(path).Fails(403, "security.forbidden")

	ws.DB.Run(`INSERT INTO purlin.variables SELECT 'v' || n, '' FROM generate_series(3, $1::integer) n`, settings.MaxVariables)
	ws.Do(http.MethodPut, "admin/variables/last", Values{"Value": ""}).OK()
	ws.Do(http.MethodPut, "admin/variables/beyond", Values{"Value": ""}).Fails(422, "settings.invalid")
	other.Do(http.MethodDelete, path, nil).OK()
	ws.Get(path).Fails(404, "variables.notFound")
}

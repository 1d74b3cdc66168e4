package query_test

import (
	"fmt"
	"net/url"
	"strings"
	"testing"
	"time"

	. "github.com/purlin/purlin/host/hosttest"
)

func asAt(r Record, then time.Time) string {
	return r.Path() + "?At=" + url.QueryEscape(then.Format(time.RFC3339Nano))
}

func TestRecordIsReadAsItWas(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	versions := []Record{s.a}
	change := func(values Values) { versions = append(versions, s.Update(versions[len(versions)-1], values)) }
	change(Values{"title": "renamed", "total": nil, "tags": []string{"rush"}, "notes": "# New"})
	change(Values{"lines": []Values{line(s.bolt, 9, "0.10")}, "customer": s.shadow.ID, "placed": "2027-07-01T00:00:00.000001Z"})
	change(Values{"lines": nil, "total": Values{"Amount": "1", "CurrencyCode": "JPY"}})
	for i := range 20 {
		change(Values{"title": fmt.Sprint(i)})
	}
	versions = append(versions, s.Archive(versions[len(versions)-1]))
	s.TryRestore(versions[len(versions)-1]).OK()

	for i, want := range versions {
		Equal(t, want.Record, Data[Record](s.Get(asAt(want, want.UpdatedAt))).Record)
		if before := s.Get(asAt(want, want.UpdatedAt.Add(-time.Microsecond))); i == 0 {
			before.Fails(404, "instances.notFound")
		} else {
			Equal(t, versions[i-1].Record, Data[Record](before).Record)
		}
	}
	Equal(t, "Acme", names(Data[Record](s.Get(asAt(s.a, s.a.CreatedAt) + "&Include=customer")).Included["customer"]))
	Equal(t, "1", Data[Record](s.Get(s.a.Path()+"?At="+s.a.CreatedAt.In(time.FixedZone("", 7200)).Format(time.RFC3339Nano))).RowVersion)
	s.Get(s.a.Path() + "?At=2027-11-07T01:30:00").Says("At")
}

func TestThePastNeedsTodaysAccessToHistory(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	s.ann.Get(asAt(s.b, s.b.CreatedAt)).Fails(403, "security.forbidden")
	s.Define(strings.Replace(orders, "[View]", "[View, ViewHistory]", 1))
	b := s.Update(s.b, Values{"customer": s.acme.ID})
	Equal(t, "", names(Data[Record](s.ann.Get(asAt(b, b.CreatedAt) + "&Include=customer")).Included["customer"]))
	s.Update(b, Values{"secret": true})
	s.ann.Get(asAt(b, b.CreatedAt)).Fails(404, "instances.notFound")
}

package host_test

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"errors"
	"math/big"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"sync/atomic"
	"testing"
	"time"

	"github.com/purlin/purlin/host"
	. "github.com/purlin/purlin/host/hosttest"
	"github.com/purlin/purlin/sdk/wire/jobwire"
)

func fetch(t *testing.T, client *http.Client, method, url string, header http.Header) *http.Response {
	t.Helper()
	request, _ := http.NewRequestWithContext(t.Context(), method, url, nil)
	request.Header = header
	response, err := client.Do(request)
	if err != nil {
		t.Fatal(err)
	}
	Equal(t, nil, response.Body.Close())
	return response
}

func TestAPIHostsLeaveTheirJobsToWorkers(t *testing.T) {
	t.Parallel()
	ws := New(t, func(o *host.Options) { o.Role = host.API })
	ws.Apply(Files(t, "../functions/backgroundtest/testdata/app", nil)).OK()
	job := Enqueued(ws.Post("functions/script/enqueue", Values{"Steps": []string{"note done"}}))
	Equal(t, jobwire.Queued, Data[jobwire.Job](ws.Get(job+"?WaitSeconds=1")).State)

	worker := ws.Another(func(o *host.Options) { o.Role = host.Worker })
	Equal(t, jobwire.Succeeded, ws.Ended(job).State)
	worker.Get("auth/me").Fails(404, "route.notFound").Says("is a worker")
	for path, status := range map[string]int{"/": 404, "/readyz": 200} {
		Equal(t, status, fetch(t, http.DefaultClient, http.MethodGet, worker.URL+path, nil).StatusCode) //nolint:bodyclose // fetch has.
	}
}

func TestOnlyNamedOriginsMayCall(t *testing.T) {
	t.Parallel()
	const app = "https://app.example.com"
	closed := New(t)
	open := closed.Another(func(o *host.Options) { o.Origins = []string{app} })
	allowed := func(ws *Workspace, method, origin string) string {
		header := http.Header{"Origin": {origin}, "Access-Control-Request-Method": {"PATCH"}, "Access-Control-Request-Headers": {"authorization,idempotency-key"}}
		return fetch(t, http.DefaultClient, method, ws.URL+"/api/workspace/auth/me", header).Header.Get("Access-Control-Allow-Origin") //nolint:bodyclose // fetch has.
	}
	Equal(t, []string{app, app, "", ""},
		[]string{allowed(open, "OPTIONS", app), allowed(open, "GET", app), allowed(open, "OPTIONS", "https://other.example.com"), allowed(closed, "OPTIONS", app)})
}

func TestARenewedCertificateIsUsedWithoutARestart(t *testing.T) {
	t.Parallel()
	file, trusted := filepath.Join(t.TempDir(), "both.pem"), x509.NewCertPool()
	issue := func(serial int64) {
		key, _ := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
		template := &x509.Certificate{SerialNumber: big.NewInt(serial), NotAfter: time.Now().Add(time.Hour), IPAddresses: []net.IP{net.IPv4(127, 0, 0, 1)}}
		certificate, err := x509.CreateCertificate(rand.Reader, template, template, key.Public(), key)
		private, unwritten := x509.MarshalPKCS8PrivateKey(key)
		both := append(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: certificate}), pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: private})...)
		Equal(t, []any{nil, true}, []any{errors.Join(err, unwritten, os.WriteFile(file, both, 0o600)), trusted.AppendCertsFromPEM(both)})
	}
	var minutes atomic.Int64
	issue(1)
	ws := New(t).Another(func(o *host.Options) {
		o.TLSCertificate, o.TLSKey, o.Clock = file, file, func() time.Time { return time.Now().Add(time.Duration(minutes.Load()) * time.Minute) }
	})
	client := &http.Client{Transport: &http.Transport{TLSClientConfig: &tls.Config{RootCAs: trusted}, DisableKeepAlives: true}}
	served := func() int64 {
		minutes.Add(1)
		return fetch(t, client, http.MethodGet, ws.URL+"/readyz", nil).TLS.PeerCertificates[0].SerialNumber.Int64() //nolint:bodyclose // fetch has.
	}
	Equal(t, int64(1), served())
	Equal(t, nil, os.WriteFile(file, []byte("half written"), 0o600))
	Equal(t, int64(1), served())
	issue(2)
	Equal(t, int64(2), served())
}

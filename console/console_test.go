package console_test

import (
	"compress/gzip"
	"io"
	"net/http"
	"net/http/httptest"
	"regexp"
	"strings"
	"testing"

	"github.com/purlin/purlin/console"
)

var handler = console.Handler(http.NotFoundHandler())

func ask(t *testing.T, method, path, encodings string) *httptest.ResponseRecorder {
	t.Helper()
	request, answer := httptest.NewRequestWithContext(t.Context(), method, path, nil), httptest.NewRecorder()
	request.Header.Set("Accept-Encoding", encodings)
	handler.ServeHTTP(answer, request)
	return answer
}

func TestOnlyTheConsolesOwnAddressesGetThePage(t *testing.T) {
	t.Parallel()
	for request, want := range map[string]int{
		"GET /": 200, "HEAD /": 200, "GET /records/ticket/new": 200, "GET /build/functions/ticket.open": 200,
		"POST /": 404, "GET /api": 404, "GET /api/other": 404, "GET /healthz/": 404, "GET /readyz": 404,
		"GET /assets/gone.js": 404, "GET /assets/": 404, "GET /robots.txt": 404, "GET /index.html": 404,
	} {
		method, path, _ := strings.Cut(request, " ")
		if got := ask(t, method, path, "").Code; got != want {
			t.Errorf("%s gives %d, and not %d.", request, got, want)
		}
	}
}

func TestEachPageHasAStrictPolicyWithItsOwnNonce(t *testing.T) {
	t.Parallel()
	seen := map[string]bool{}
	for range 2 {
		page := ask(t, http.MethodGet, "/", "")
		policy := page.Header().Get("Content-Security-Policy")
		nonce := regexp.MustCompile(`'nonce-(\w{20,})'`).FindStringSubmatch(policy)
		if nonce == nil || seen[nonce[1]] || !strings.Contains(page.Body.String(), `nonce="`+nonce[1]+`"`) || page.Header().Get("Cache-Control") != "no-store" {
			t.Fatalf("The page does not have a new nonce of %q, or may be cached.", policy)
		}
		seen[nonce[1]] = true
		if regexp.MustCompile(`unsafe|http|\*`).MatchString(policy) || !strings.Contains(policy, "default-src 'none'") || !strings.Contains(policy, "frame-ancestors 'none'") {
			t.Errorf("The policy %q is not strict.", policy)
		}
	}
}

func TestAssetsAreCompressedAndKeptForGood(t *testing.T) {
	t.Parallel()
	script := regexp.MustCompile(`/assets/[^"]+\.js`).FindString(ask(t, http.MethodGet, "/", "").Body.String())
	plain, packed := ask(t, http.MethodGet, script, "br, gzip;q=0"), ask(t, http.MethodGet, script, "br, gzip")
	reader, err := gzip.NewReader(packed.Body)
	if err != nil {
		t.Fatal(err)
	}
	if unpacked, err := io.ReadAll(reader); err != nil || len(unpacked) == 0 || string(unpacked) != plain.Body.String() {
		t.Errorf("The two encodings differ: %v", err)
	}
	header := packed.Header()
	if header.Get("Content-Encoding") != "gzip" || !strings.Contains(header.Get("Cache-Control"), "immutable") || !strings.Contains(header.Get("Content-Type"), "javascript") {
		t.Errorf("The script comes with %v.", header)
	}
}

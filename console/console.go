// Package console serves the web console. Its bundle is built from the TypeScript in src, and
// committed, so that building the host needs no Node. It knows nothing of the host but its address space.
package console

import (
	"bytes"
	"cmp"
	"compress/gzip"
	"crypto/rand"
	"embed"
	"io/fs"
	"mime"
	"net/http"
	"path"
	"regexp"
	"strings"
	"sync"
	"time"
)

var (
	//go:embed all:dist
	bundle embed.FS
	//go:embed dist/index.html
	page string
	// directives is the content security policy, a line each. A preview of the sources sends it too.
	//go:embed policy.txt
	directives string
)

// noncePlace stands in the page and in the policy where each answer gets its own nonce.
const noncePlace = "CSP_NONCE"

var (
	policy = strings.ReplaceAll(strings.TrimSpace(directives), "\n", "; ")
	// notAPage matches what must not be answered with the page. Deeper paths may hold keys with dots.
	notAPage    = regexp.MustCompile(`^/(api|assets|healthz|readyz)(/|$)|^/[^/]*\.`)
	acceptsGzip = regexp.MustCompile(`(?i)(^|,)\s*gzip\s*(,|$|;\s*q=(1|0\.0*[1-9]))`)
)

// asset is a file whose name holds the hash of its content.
type asset struct {
	mediaType string
	// gzipped is nil for what is compressed already.
	plain, gzipped func() []byte
}

// Handler serves the console's files and pages, and passes every other request on.
func Handler(others http.Handler) http.Handler {
	assets := map[string]asset{}
	names, _ := fs.Glob(bundle, "dist/assets/*") // The pattern is valid.
	for _, name := range names {
		assets[strings.TrimPrefix(name, "dist")] = load(name)
	}
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch file, isAsset := assets[r.URL.Path]; {
		case r.Method != http.MethodGet && r.Method != http.MethodHead, !isAsset && notAPage.MatchString(r.URL.Path):
			others.ServeHTTP(w, r)
		case isAsset:
			file.serve(w, r)
		default:
			servePage(w, r)
		}
	})
}

// load reads and compresses a file only once it is asked for, so a host that nobody browses pays nothing.
func load(name string) asset {
	read := func() []byte {
		content, _ := bundle.ReadFile(name) // It was listed.
		return content
	}
	if path.Ext(name) == ".woff2" {
		return asset{mediaType: "font/woff2", plain: read}
	}
	return asset{cmp.Or(mime.TypeByExtension(path.Ext(name)), "application/octet-stream"), read, sync.OnceValue(func() []byte {
		var packed bytes.Buffer
		packer, _ := gzip.NewWriterLevel(&packed, gzip.BestCompression)
		_, _ = packer.Write(read()) // A buffer takes everything.
		_ = packer.Close()
		return packed.Bytes()
	})}
}

func (a asset) serve(w http.ResponseWriter, r *http.Request) {
	header, content := w.Header(), a.plain
	secure(header)
	header.Set("Cache-Control", "public, max-age=31536000, immutable")
	header.Set("Content-Type", a.mediaType)
	header.Set("Vary", "Accept-Encoding")
	if a.gzipped != nil && acceptsGzip.MatchString(r.Header.Get("Accept-Encoding")) {
		header.Set("Content-Encoding", "gzip")
		content = a.gzipped
	}
	http.ServeContent(w, r, "", time.Time{}, bytes.NewReader(content()))
}

func servePage(w http.ResponseWriter, r *http.Request) {
	nonce := secure(w.Header())
	w.Header().Set("Cache-Control", "no-store")
	http.ServeContent(w, r, "index.html", time.Time{}, strings.NewReader(strings.ReplaceAll(page, noncePlace, nonce)))
}

func secure(header http.Header) (nonce string) {
	nonce = rand.Text()
	header.Set("Content-Security-Policy", strings.ReplaceAll(policy, noncePlace, nonce))
	header.Set("Cross-Origin-Opener-Policy", "same-origin")
	header.Set("Referrer-Policy", "no-referrer")
	header.Set("X-Content-Type-Options", "nosniff")
	return nonce
}

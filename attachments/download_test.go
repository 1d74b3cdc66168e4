package attachments_test

import (
	"bytes"
	"encoding/binary"
	"hash/crc32"
	"image"
	"image/jpeg"
	"image/png"
	"mime"
	"strings"
	"testing"

	"github.com/purlin/purlin/attachments"
	. "github.com/purlin/purlin/host/hosttest"
	"github.com/purlin/purlin/sdk/wire/filewire"
)

func TestDownloads(t *testing.T) {
	t.Parallel()
	ws := New(t).Define(contracts)
	owner := ownerOf(ws.Create("contract", Values{}))

	const page, drawing = `<html><script>alert(1)</script></html>`, `<svg xmlns="http://www.w3.org/2000/svg"><script>alert(1)</script></svg>`
	for _, c := range []struct{ name, declared, bytes, served, disposition string }{
		{"a.svg", "image/svg%2Bxml", drawing, "application/octet-stream", "attachment"},
		{"a.png", "image/png", page, "image/png", "attachment"},
		{"a.png", "", page, "application/octet-stream", "attachment"},
		{"a.html", "text/html", page, "application/octet-stream", "attachment"},
		{"a.html", "text/html", "Looks like text. " + page, "text/plain", "inline"},
		{"Übersicht 見積 100%.pdf", "", "%PDF-1.7", "application/pdf", "inline"},
		{`say "hi"; x=1.png`, "", picture(t, 1, 1), "image/png", "inline"},
	} {
		file := upload(ws.Client, owner+"&MediaType="+c.declared, c.name, c.bytes)
		got := ws.Get(pathOf(file) + "/download?Inline=true").OK()
		disposition, parameters, err := mime.ParseMediaType(got.Header.Get("Content-Disposition"))
		Equal(t, []any{c.bytes, c.name, c.name, c.served, c.disposition, nil}, []any{got.Body, file.Name, parameters["filename"], got.Header.Get("Content-Type"), disposition, err})
		Equal(t, []string{"nosniff", "sandbox; default-src 'none'"}, []string{got.Header.Get("X-Content-Type-Options"), got.Header.Get("Content-Security-Policy")})
		Equal(t, true, strings.HasPrefix(download(ws.Client, file).Header.Get("Content-Disposition"), "attachment;"))
	}

	file := upload(ws.Client, owner, "digits.txt", "0123456789")
	for asked, want := range map[string][]any{"bytes=2-4": {206, "234"}, "bytes=8-99": {206, "89"}, "bytes=-3": {206, "789"}, "bytes=0-1,4-5": {200, "0123456789"}} {
		got := download(withHeader(ws.Client, "Range", asked), file)
		Equal(t, want, []any{got.Status, got.Body})
	}
	Equal(t, 416, download(withHeader(ws.Client, "Range", "bytes=10-"), file).Status)
	Equal(t, 304, download(withHeader(ws.Client, "If-None-Match", `"`+file.SHA256+`"`), file).Status)
	Equal(t, "0123456789", download(withHeader(withHeader(ws.Client, "Range", "bytes=2-4"), "If-Range", `"older"`), file).OK().Body)
}

// claiming gives a small PNG whose header states another size.
func claiming(t *testing.T, width, height uint32) string {
	forged := []byte(picture(t, 1, 1))
	binary.BigEndian.PutUint32(forged[16:], width)
	binary.BigEndian.PutUint32(forged[20:], height)
	binary.BigEndian.PutUint32(forged[29:], crc32.ChecksumIEEE(forged[12:29]))
	return string(forged)
}

func TestThumbnails(t *testing.T) {
	t.Parallel()
	ws := New(t).Define(contracts)
	owner := ownerOf(ws.Create("contract", Values{}))
	thumbnail := func(file filewire.Attachment, query string) []any {
		got := ws.Get(pathOf(file) + "/thumbnail" + query).OK()
		small, _, err := image.DecodeConfig(strings.NewReader(got.Body))
		Equal(t, nil, err)
		return []any{got.Header.Get("Content-Type"), small.Width, small.Height}
	}
	wide := upload(ws.Client, owner, "wide.png", picture(t, 600, 300))
	Equal(t, []any{"image/png", 600, 300}, []any{wide.DetectedType, wide.Width, wide.Height})
	Equal(t, map[int]int{200: 4}, Statuses(Together(4, func(int) *Answer { return ws.Get(pathOf(wide) + "/thumbnail") })))
	Equal(t, []any{"image/jpeg", 256, 128}, thumbnail(wide, ""))
	Equal(t, []any{"image/jpeg", 600, 300}, thumbnail(wide, "?Size=1024"))
	ws.Get(pathOf(wide)+"/thumbnail?Size=100").Fails(400, "filesystem.thumbnail.sizeInvalid@Size")
	upload(ws.Client, owner+"&Upsert=true&Id="+wide.ID.String(), "wide.png", picture(t, 1, 900))
	Equal(t, []any{"image/jpeg", 1, 256}, thumbnail(wide, ""))

	var seeThrough, photo bytes.Buffer
	Equal(t, nil, png.Encode(&seeThrough, image.NewNRGBA(image.Rect(0, 0, 128, 128))))
	Equal(t, []any{"image/png", 64, 64}, thumbnail(upload(ws.Client, owner, "logo.png", seeThrough.String()), "?Size=64"))
	Equal(t, nil, jpeg.Encode(&photo, image.NewGray(image.Rect(0, 0, 128, 64)), nil))
	const turnedRight = "\xff\xe1\x00\x22Exif\x00\x00MM\x00\x2a\x00\x00\x00\x08\x00\x01\x01\x12\x00\x03\x00\x00\x00\x01\x00\x06\x00\x00\x00\x00\x00\x00"
	Equal(t, []any{"image/jpeg", 32, 64}, thumbnail(upload(ws.Client, owner, "phone.jpg", photo.String()[:2]+turnedRight+photo.String()[2:]), "?Size=64"))

	for _, unfit := range []string{"no picture", picture(t, 50, 50)[:60], claiming(t, 60_000, 60_000), claiming(t, attachments.MaxSide+1, 1)} {
		file := upload(ws.Client, owner, "odd.png", unfit)
		ws.Get(pathOf(file)+"/thumbnail").Fails(422, "filesystem.thumbnail.unavailable")
		download(ws.Client, file).OK()
	}
	Equal(t, 6, ws.DB.Int(`SELECT count(*) FROM purlin.thumbnails`)) // Those that claim too much were not even tried.
}

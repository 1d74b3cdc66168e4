package build

import (
	"archive/zip"
	"bytes"
	"io"
	"maps"
	"net/http"
	"path"
	"slices"
	"time"

	"github.com/purlin/purlin/sdk/wire/link"
)

// EditorSDK is where a workspace's folder keeps a copy of the SDK for its editor.
const EditorSDK = "./.purlin/sdk"

// Archive packs the source as a ZIP, with all that the go command needs to build it without a host.
func Archive(source Source, modified time.Time) ([]byte, error) {
	files, err := source.folder(EditorSDK)
	if err != nil { // Its author needs a draft with a broken go.mod most of all.
		files = source.withSchema()
	}
	for name, content := range sdk().files {
		files[path.Join(EditorSDK, name)] = content
	}
	files[".purlin/.gitignore"] = "*\n"
	return Zip(files, modified)
}

// Zip packs files, which are given by path.
func Zip(files map[string]string, modified time.Time) ([]byte, error) {
	var packed bytes.Buffer
	archive := zip.NewWriter(&packed)
	for _, name := range slices.Sorted(maps.Keys(files)) {
		header := &zip.FileHeader{Name: name, Method: zip.Deflate, Modified: modified}
		header.SetMode(0o644)
		w, err := archive.CreateHeader(header)
		if err == nil {
			_, err = io.WriteString(w, files[name])
		}
		if err != nil {
			return nil, err
		}
	}
	err := archive.Close()
	return packed.Bytes(), err
}

// Download is the answer that has a browser save a ZIP of the workspace.
func Download(packed []byte) link.Response {
	return link.Response{Status: http.StatusOK, Body: packed, Header: http.Header{
		"Content-Type": {"application/zip"}, "Content-Disposition": {`attachment; filename="workspace.zip"`},
		"X-Content-Type-Options": {"nosniff"}, "Cache-Control": {"no-store"},
	}}
}

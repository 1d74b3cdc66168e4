package workspace_test

import (
	"archive/zip"
	"bytes"
	"io/fs"
	"testing"

	. "github.com/purlin/purlin/host/hosttest"
	"github.com/purlin/purlin/sdk/wire/workspacewire"
)

func TestDownloadHoldsTheExport(t *testing.T) {
	t.Parallel()
	ws := New(t).Define(`{Key: note, Fields: [{Key: code, Type: String}]}`)
	packed := []byte(ws.Get("admin/workspace/download").Body)
	archive, err := zip.NewReader(bytes.NewReader(packed), int64(len(packed)))
	Equal(t, nil, err)
	files := map[string]string{}
	for _, file := range archive.File {
		content, err := fs.ReadFile(archive, file.Name)
		Equal(t, nil, err)
		files[file.Name] = string(content)
	}
	Equal(t, Data[workspacewire.Files](ws.Get("admin/workspace/export")).Files, files)
}

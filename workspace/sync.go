package workspace

import (
	"context"
	"fmt"
	"io"
	"maps"
	"net/http"
	"time"

	"github.com/purlin/purlin/sdk/wire/functionwire"
	"github.com/purlin/purlin/sdk/wire/workspacewire"
)

// watchInterval is how often Watch reads the folder. Reading is cheap, and unlike notifications
// it works with every editor and file system.
const watchInterval = 200 * time.Millisecond

// Folder is a workspace on disk, and the way to a host.
type Folder struct {
	Dir  string
	Call func(ctx context.Context, method, path string, request, result any) error
	// Out is told what happens.
	Out io.Writer
}

func (f Folder) say(format string, args ...any) { _, _ = fmt.Fprintf(f.Out, format+"\n", args...) }

// Apply brings the host in line with the folder.
func (f Folder) Apply(ctx context.Context) error {
	files, err := Read(f.Dir)
	if err != nil {
		return err
	}
	return f.apply(ctx, files)
}

func (f Folder) apply(ctx context.Context, files map[string]string) error {
	began := time.Now()
	var result workspacewire.ApplyResult
	if err := f.Call(ctx, http.MethodPost, ApplyPath, workspacewire.ApplyRequest{Files: files}, &result); err != nil {
		return fmt.Errorf("nothing was applied:\n%w", err)
	}
	var surface functionwire.Surface
	if err := f.Call(ctx, http.MethodGet, "admin/project/developer-surface", nil, &surface); err != nil {
		return err
	}
	if err := Refresh(f.Dir, surface.Schema); err != nil {
		f.say("The generated files for your editor were not written: %v", err)
	}
	for _, name := range result.Ignored {
		f.say("  ignore %s: Purlin reads roles.yaml, and YAML under entities/", name)
	}
	for _, change := range result.Changes {
		f.say("  %s", change)
	}
	f.say("Applied %s in %.1f s. Changes: %d", f.Dir, time.Since(began).Seconds(), len(result.Changes))
	return nil
}

// Watch applies the folder, and again after every change, until ctx ends. A failure is reported,
// and what was applied before goes on serving.
func (f Folder) Watch(ctx context.Context) {
	var applied, seen map[string]string
	var lastFailure string
	ticker := time.NewTicker(watchInterval)
	defer ticker.Stop()
	for {
		files, err := Read(f.Dir)
		settled := seen == nil || maps.Equal(files, seen) // An editor may be half way through saving.
		if seen = files; err != nil && err.Error() != lastFailure {
			lastFailure = err.Error()
			f.say("Error: %v", err)
		} else if err == nil && settled && !maps.Equal(files, applied) {
			if applied == nil {
				f.say("Applying %s. A first build can take a minute.", f.Dir)
			}
			applied, lastFailure = files, ""
			if err := f.apply(ctx, files); err != nil && ctx.Err() == nil {
				f.say("Error: %v", err)
			}
		}
		select {
		case <-ctx.Done():
			return
		case <-ticker.C:
		}
	}
}

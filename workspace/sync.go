package workspace

import (
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/purlin/purlin/functions"
	"github.com/purlin/purlin/functions/build"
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
	Out                     io.Writer
	AllowRemoval, Overwrite bool
}

func (f Folder) say(format string, args ...any) { _, _ = fmt.Fprintf(f.Out, format+"\n", args...) }

// Plan says what Apply would do. It fails if stored records would make Apply fail.
func (f Folder) Plan(ctx context.Context) error {
	files, err := Read(f.Dir)
	if err != nil {
		return err
	}
	var plan workspacewire.Plan
	if err := f.Call(ctx, http.MethodPost, PlanPath, workspacewire.Files{Files: files}, &plan); err != nil {
		return err
	}
	f.report(plan)
	for _, what := range plan.Removals {
		f.say("  needs --allow-removal: %s", what)
	}
	for _, what := range plan.Edited {
		f.say("  needs --overwrite: %s was edited on the host", what)
	}
	for _, finding := range plan.Findings {
		numbers := make([]string, len(finding.Records))
		for i, record := range finding.Records {
			numbers[i] = record.Number
		}
		effect := map[bool]string{true: "in the way", false: "that do not meet a new condition"}[finding.Blocking]
		if f.say("  records of %s %s: %d (%s). %s", finding.Definition, effect, finding.Count, strings.Join(numbers, ", "), finding.Message); finding.Blocking {
			err = errors.New("stored records are in the way of this plan")
		}
	}
	f.say("Planned %s. Changes: %d", f.Dir, len(plan.Changes))
	return err
}

func (f Folder) report(plan workspacewire.Plan) {
	for _, name := range plan.Ignored {
		f.say("  ignore %s: Purlin reads roles.yaml, settings.yaml, and YAML under entities/", name)
	}
	for _, line := range slices.Concat(plan.Changes, plan.Notes) {
		f.say("  %s", line)
	}
	for _, what := range plan.Missing {
		f.say("  missing on this installation: %s", what)
	}
}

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
	var result workspacewire.Plan
	request := workspacewire.ApplyRequest{Files: files, AllowRemoval: f.AllowRemoval, Overwrite: f.Overwrite}
	if err := f.Call(ctx, http.MethodPost, ApplyPath, request, &result); err != nil {
		return fmt.Errorf("nothing was applied:\n%w", err)
	}
	f.refresh(ctx)
	f.report(result)
	f.say("Applied %s in %.1f s. Changes: %d", f.Dir, time.Since(began).Seconds(), len(result.Changes))
	return nil
}

func (f Folder) refresh(ctx context.Context) {
	var generated workspacewire.Files
	err := f.Call(ctx, http.MethodGet, EditorPath, nil, &generated)
	if err == nil {
		err = writeEditorFiles(f.Dir, generated.Files)
	}
	if err != nil {
		f.say("The generated files for your editor were not written: %v", err)
	}
}

// Export writes the host's workspace into the folder. Unless Overwrite is set, the folder must hold
// none. With it, the workspace files that the host does not have are removed.
func (f Folder) Export(ctx context.Context) error {
	var exported workspacewire.Files
	if err := f.Call(ctx, http.MethodGet, ExportPath, nil, &exported); err != nil {
		return err
	}
	present, err := Read(f.Dir)
	if err != nil && !errors.Is(err, errNoWorkspace) {
		return err
	}
	maps.DeleteFunc(present, func(name, _ string) bool { return !isExportable(name) })
	if len(present) > 0 && !f.Overwrite {
		return fmt.Errorf("%s holds a workspace already; --overwrite replaces its files with the host's", f.Dir)
	}
	if err := build.WriteFiles(f.Dir, exported.Files); err != nil {
		return err
	}
	for name := range present {
		if _, kept := exported.Files[name]; !kept && name != "go.mod" && name != "go.sum" {
			if err := os.Remove(filepath.Join(f.Dir, name)); err != nil {
				return err
			}
			f.say("  remove %s", name)
		}
	}
	f.refresh(ctx)
	f.say("Exported to %s. Files: %d", f.Dir, len(exported.Files))
	if content, present := exported.Files[functions.OutdatedFile]; present {
		f.say("%s", functions.Advice(content))
	}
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

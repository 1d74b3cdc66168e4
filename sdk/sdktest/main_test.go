package sdktest_test

import (
	"context"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/purlin/purlin/sdk/sdktest"
)

// program is the purlin program, alone in its folder.
var program string

func TestMain(m *testing.M) {
	dir := must(os.MkdirTemp("", "purlin-program-"))
	defer func() { _ = os.RemoveAll(dir) }()
	program = filepath.Join(dir, "purlin")
	build := exec.CommandContext(context.Background(), "go", "build", "-trimpath", "-o", program, "../../cmd/purlin")
	build.Env = append(os.Environ(), "CGO_ENABLED=0")
	if printed, err := build.CombinedOutput(); err != nil {
		log.Panicf("%v: %s", err, printed)
	}
	for name, value := range map[string]string{
		sdktest.ProgramVariable: program,
		// A developer's shell may have these for a real installation. A host that took one would not start.
		"PURLIN_DATABASE_URL": "no address", "PURLIN_MASTER_KEY": "no key", "PGCONNECT_TIMEOUT": "no number",
	} {
		if err := os.Setenv(name, value); err != nil {
			log.Panic(err)
		}
	}
	m.Run()
}

func must[T any](result T, err error) T {
	if err != nil {
		panic(err)
	}
	return result
}

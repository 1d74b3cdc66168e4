package pgserver

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/purlin/purlin/internal/pg"
)

// installedFolders are where packages put the server's programs, which is seldom on the PATH.
var installedFolders = []string{
	"/usr/lib/postgresql/*/bin", "/usr/pgsql-*/bin", "/opt/homebrew/opt/postgresql*/bin", "/usr/local/opt/postgresql*/bin",
	"/Applications/Postgres.app/Contents/Versions/*/bin",
}

// findPrograms returns the folder of the newest PostgreSQL or, for a cluster that exists, of its
// own version. With chosen set, no other folder is considered.
func findPrograms(ctx context.Context, chosen, cluster string) (string, error) {
	folders := []string{chosen}
	if chosen == "" {
		folders = filepath.SplitList(os.Getenv("PATH"))
		for _, pattern := range installedFolders {
			matches, _ := filepath.Glob(pattern)
			folders = append(folders, matches...)
		}
	}
	stamp, _ := os.ReadFile(filepath.Join(cluster, "PG_VERSION"))
	needed, _ := strconv.Atoi(strings.TrimSpace(string(stamp)))
	best, newest := "", pg.MinServerVersion-1
	for _, folder := range folders {
		if major := majorVersion(ctx, folder); major > newest && (needed == 0 || major == needed) {
			best, newest = folder, major
		}
	}
	switch {
	case best != "":
		return filepath.Abs(best)
	case needed != 0:
		return "", fmt.Errorf("the data folder holds a PostgreSQL %d database, and that version's server programs are not installed; "+
			"install them, or name their folder with --postgres-bin", needed)
	default:
		return "", fmt.Errorf("the server programs of PostgreSQL %d or newer are not installed; install them "+
			"(apt-get install postgresql, or brew install postgresql), name their folder with --postgres-bin, or use --database-url", pg.MinServerVersion)
	}
}

// majorVersion returns 0 if the folder holds no server.
func majorVersion(ctx context.Context, folder string) (major int) {
	if _, err := os.Stat(filepath.Join(folder, "initdb")); err != nil {
		return 0
	}
	printed, _ := exec.CommandContext(ctx, filepath.Join(folder, "postgres"), "--version").Output()
	_, _ = fmt.Sscanf(string(printed), "postgres (PostgreSQL) %d", &major)
	return major
}

// Command purlin runs a host, and works with a workspace's files.
package main

import (
	"context"
	"fmt"
	"os"
	"os/signal"
	"strings"
	"syscall"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/purlin/purlin/internal/version"
)

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop) // A second signal ends the process at once.
	root := &cobra.Command{
		Use: "purlin", Short: "Records, access and hot-deployed Go logic on PostgreSQL",
		Long: "Purlin keeps an organisation's records in PostgreSQL, and runs its business logic as ordinary Go.\n\n" +
			"Every flag can be given as a variable: --database-url is PURLIN_DATABASE_URL.",
		Version: version.String(), SilenceUsage: true, SilenceErrors: true,
		PersistentPreRunE: func(cmd *cobra.Command, _ []string) error { return readVariables(cmd.Flags()) },
	}
	root.AddCommand(serveCommand(), devCommand(), migrateCommand(), initCommand(), importCommand(), loginCommand(), resetPasswordCommand(), rotateMasterKeyCommand())
	root.AddCommand(backupCommand(), restoreCommand(), unpauseCommand(), doctorCommand())
	root.AddCommand(remoteCommands()...)
	if err := root.ExecuteContext(ctx); err != nil {
		fmt.Fprintln(os.Stderr, "purlin:", err)
		os.Exit(1)
	}
}

// readVariables gives each flag that was not set the value of its variable.
func readVariables(flags *pflag.FlagSet) (err error) {
	flags.VisitAll(func(flag *pflag.Flag) {
		name := "PURLIN_" + strings.ToUpper(strings.ReplaceAll(flag.Name, "-", "_"))
		if text := os.Getenv(name); text != "" && !flag.Changed && err == nil {
			if err = flags.Set(flag.Name, text); err != nil {
				err = fmt.Errorf("%s: %w", name, err)
			}
		}
	})
	return err
}

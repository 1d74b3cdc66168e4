package main

import (
	"fmt"
	"os"
	"time"

	"github.com/spf13/cobra"

	"github.com/purlin/purlin/attachments/content"
	"github.com/purlin/purlin/host"
)

func backupCommand() *cobra.Command {
	var options host.Options
	var withKey bool
	cmd := &cobra.Command{
		Use: "backup DIR", Short: "Copy the database and the files into a new folder, also while hosts run", Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			options.MasterKey = os.Getenv(masterKeyVariable)
			m, err := host.Backup(cmd.Context(), options, args[0], withKey)
			if err != nil {
				return err
			}
			fmt.Printf("%s holds the installation as of %s, and %s.\n", args[0], m.TakenAt.Format(time.RFC3339), describeFiles(m.Files))
			if withKey {
				fmt.Println("It holds the master key, so whoever has the backup can read the secrets.")
			} else {
				fmt.Println("It does NOT hold the master key, without which no host starts on it. Keep that safe apart, or give --with-master-key.")
			}
			return damage(m.Files.Damaged, "are missing or damaged in their store, and are not in the backup")
		},
	}
	storageFlags(cmd, &options)
	cmd.Flags().BoolVar(&withKey, "with-master-key", false, "put the master key in the backup")
	return cmd
}

func describeFiles(files content.Copied) string {
	return fmt.Sprintf("%.1f MiB of files from outside the database", float64(files.Bytes)/(1<<20))
}

// damage fails a command that has done all it could, so that a script notices.
func damage(parts int, what string) error {
	if parts == 0 {
		return nil
	}
	return fmt.Errorf("%d parts of files %s; all else is whole", parts, what)
}

func restoreCommand() *cobra.Command {
	var options host.Options
	var asCopy bool
	cmd := &cobra.Command{
		Use: "restore DIR", Short: "Fill a new data folder, or an empty database, from a backup", Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			options.MasterKey = os.Getenv(masterKeyVariable)
			r, err := host.Restore(cmd.Context(), options, args[0], asCopy)
			if err != nil {
				return err
			}
			fmt.Printf("Restored the installation as of %s, and %s.\n", r.TakenAt.Format(time.RFC3339), describeFiles(r.Copied))
			if asCopy {
				fmt.Println("It is a copy: schedules, jobs, triggers, webhooks and sagas are paused until purlin unpause.")
			}
			if r.KeyProblem != nil {
				fmt.Printf("No host can start on it yet: %v.\n", r.KeyProblem)
			}
			return damage(r.Copied.Damaged, "are missing or damaged in the backup, and were not restored")
		},
	}
	storageFlags(cmd, &options)
	cmd.Flags().BoolVar(&asCopy, "as-copy", false, "pause schedules, jobs, triggers, webhooks and sagas, as for a rehearsal")
	return cmd
}

func unpauseCommand() *cobra.Command {
	var options host.Options
	cmd := &cobra.Command{
		Use: "unpause", Short: "Let a restored copy run its schedules, jobs, triggers, webhooks and sagas", Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			err := host.Unpause(cmd.Context(), options)
			if err == nil {
				fmt.Println("Background work is on, with all that was waiting.")
			}
			return err
		},
	}
	databaseFlags(cmd, &options)
	return cmd
}

package main

import (
	"cmp"
	"crypto/rand"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"github.com/purlin/purlin/host"
	"github.com/purlin/purlin/principals"
)

const masterKeyVariable = host.MasterKeyVariable

func resetPasswordCommand() *cobra.Command {
	var options host.Options
	var ask bool
	cmd := &cobra.Command{
		Use: "reset-password [USER]", Short: "Let a locked-out user in again", Args: cobra.MaximumNArgs(1),
		Long: "Give USER, or else owner, a new password. It also unblocks them, unlinks their identity provider and ends their sessions.\n" +
			"It works on the database, whether or not a host is running.",
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			user, password := cmp.Or(append(args, principals.OwnerName)...), rand.Text()
			if ask {
				if password, err = readPassword(user); err != nil {
					return err
				}
			}
			if err := host.ResetPassword(cmd.Context(), options, user, password); err != nil {
				return err
			}
			if ask {
				fmt.Printf("%s has the new password.\n", user)
			} else {
				fmt.Printf("Sign in as %s, with this password, which is shown only once: %s\n", user, password)
			}
			return nil
		},
	}
	databaseFlags(cmd, &options)
	cmd.Flags().BoolVar(&ask, "ask", false, "ask for the password, or read it from standard input, instead of choosing one")
	return cmd
}

func rotateMasterKeyCommand() *cobra.Command {
	var options host.Options
	cmd := &cobra.Command{
		Use: "rotate-master-key", Short: "Seal the secrets under a new master key", Args: cobra.NoArgs,
		Long: "With the key in the data folder, stop the host first: this replaces master.key, and keeps the old key in master.key.old.\n" +
			"With " + masterKeyVariable + ", set it to OLD,NEW here and on every host, run this, and then set it to NEW alone.",
		RunE: func(cmd *cobra.Command, _ []string) error {
			options.MasterKey = os.Getenv(masterKeyVariable)
			count, err := host.RotateMasterKey(cmd.Context(), options)
			if err == nil {
				fmt.Printf("The database is sealed under the new master key. Secrets: %d\nBack up the new key. Older backups of the database still need the old one.\n", count)
			}
			return err
		},
	}
	databaseFlags(cmd, &options)
	return cmd
}

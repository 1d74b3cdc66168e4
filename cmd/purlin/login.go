package main

import (
	"bufio"
	"cmp"
	"fmt"
	"os"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/purlin/purlin/principals"
	"github.com/purlin/purlin/sdk"
)

func urlFlag(cmd *cobra.Command, url *string) {
	cmd.Flags().StringVar(url, "url", "http://"+defaultListen, "address of the host")
}

func loginCommand() *cobra.Command {
	var url string
	cmd := &cobra.Command{
		Use: "login [USER]", Short: "Sign in, and print a token", Args: cobra.MaximumNArgs(1),
		Long: "Sign in as USER, or else as owner, and print a token. The password is asked for, or read from standard input.",
		RunE: func(cmd *cobra.Command, args []string) error {
			user := cmp.Or(append(args, principals.OwnerName)...)
			password, err := readPassword(user)
			if err != nil {
				return err
			}
			client, err := sdk.Login(cmd.Context(), url, user, password)
			if err == nil {
				fmt.Println(client.Token)
			}
			return err
		},
	}
	urlFlag(cmd, &url)
	return cmd
}

func readPassword(user string) (string, error) {
	if input := int(os.Stdin.Fd()); term.IsTerminal(input) {
		fmt.Fprintf(os.Stderr, "Password of %s: ", user)
		defer fmt.Fprintln(os.Stderr)
		password, err := term.ReadPassword(input)
		return string(password), err
	}
	lines := bufio.NewScanner(os.Stdin)
	lines.Scan()
	return lines.Text(), lines.Err()
}

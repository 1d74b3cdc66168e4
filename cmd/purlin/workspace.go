package main

import (
	"errors"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"github.com/purlin/purlin/host"
	"github.com/purlin/purlin/sdk"
	"github.com/purlin/purlin/workspace"
)

func initCommand() *cobra.Command {
	return &cobra.Command{
		Use: "init DIR", Short: "Write a starter workspace", Args: cobra.ExactArgs(1),
		RunE: func(_ *cobra.Command, args []string) error {
			err := workspace.Init(args[0])
			if err == nil {
				fmt.Printf("Wrote a workspace to %s. Run it with: purlin dev %s\n", args[0], args[0])
			}
			return err
		},
	}
}

func applyCommand() *cobra.Command {
	var client sdk.Client
	cmd := &cobra.Command{
		Use: "apply DIR", Short: "Bring a running host in line with a workspace's files", Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if client.Token == "" {
				return errors.New("give a token with --token or PURLIN_TOKEN; purlin login prints one")
			}
			return workspace.Folder{Dir: args[0], Call: sdk.Call, Out: os.Stdout}.Apply(sdk.WithClient(cmd.Context(), &client))
		},
	}
	urlFlag(cmd, &client.URL)
	cmd.Flags().StringVar(&client.Token, "token", "", "token of a configurator, administrator or owner")
	return cmd
}

func devCommand() *cobra.Command {
	var options host.Options
	cmd := &cobra.Command{
		Use: "dev DIR", Short: "Run a host, apply a workspace, and apply it again on every change", Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if _, err := workspace.Read(args[0]); err != nil {
				return err
			}
			return serve(cmd, options, func(h *host.Host) error {
				workspace.Folder{Dir: args[0], Call: h.Call, Out: os.Stdout}.Watch(cmd.Context())
				return nil
			})
		},
	}
	serveFlags(cmd, &options)
	return cmd
}

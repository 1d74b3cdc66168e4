package main

import (
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"github.com/purlin/purlin/host"
	"github.com/purlin/purlin/sdk"
	"github.com/purlin/purlin/workspace"
)

var errNoToken = errors.New("give a token with --token or PURLIN_TOKEN; purlin login prints one")

func oneFolder(cmd *cobra.Command, args []string) error {
	if len(args) != 1 {
		return fmt.Errorf("name one folder, as in: purlin %s my-workspace", cmd.Name())
	}
	return nil
}

func initCommand() *cobra.Command {
	return &cobra.Command{
		Use: "init DIR", Short: "Write a starter workspace", Args: oneFolder,
		RunE: func(_ *cobra.Command, args []string) error {
			err := workspace.Init(args[0])
			if err == nil {
				fmt.Printf("Wrote a workspace to %s. Run it with: purlin dev %s\n", args[0], args[0])
			}
			return err
		},
	}
}

// remoteCommand makes a command that does something with a folder and a running host.
func remoteCommand(name, summary string, run func(workspace.Folder, context.Context) error, flags func(*cobra.Command, *workspace.Folder)) *cobra.Command {
	var client sdk.Client
	folder := workspace.Folder{Call: sdk.Call, Out: os.Stdout}
	cmd := &cobra.Command{
		Use: name + " DIR", Short: summary, Args: oneFolder,
		RunE: func(cmd *cobra.Command, args []string) error {
			if folder.Dir = args[0]; client.Token == "" {
				return errNoToken
			}
			return run(folder, sdk.WithClient(cmd.Context(), &client))
		},
	}
	urlFlag(cmd, &client.URL)
	cmd.Flags().StringVar(&client.Token, "token", "", "token of a configurator, administrator or owner")
	flags(cmd, &folder)
	return cmd
}

func consentFlags(cmd *cobra.Command, folder *workspace.Folder) {
	cmd.Flags().BoolVar(&folder.AllowRemoval, "allow-removal", false, "remove the fields and definitions that the files no longer have")
	cmd.Flags().BoolVar(&folder.Overwrite, "overwrite", false, "undo edits made on the host since the last apply")
}

func remoteCommands() []*cobra.Command {
	return []*cobra.Command{
		remoteCommand("plan", "Say what apply would do", workspace.Folder.Plan, func(*cobra.Command, *workspace.Folder) {}),
		remoteCommand("apply", "Bring a running host in line with a workspace's files", workspace.Folder.Apply, consentFlags),
		remoteCommand("export", "Write a running host's workspace as files", workspace.Folder.Export, func(cmd *cobra.Command, folder *workspace.Folder) {
			cmd.Flags().BoolVar(&folder.Overwrite, "overwrite", false, "replace the workspace that the folder holds")
		}),
	}
}

func devCommand() *cobra.Command {
	var options host.Options
	folder := workspace.Folder{Out: os.Stdout}
	cmd := &cobra.Command{
		Use: "dev DIR", Short: "Run a host, apply a workspace, and apply it again on every change", Args: oneFolder,
		RunE: func(cmd *cobra.Command, args []string) error {
			if _, err := workspace.Read(args[0]); err != nil {
				return err
			}
			return serve(cmd, options, func(h *host.Host) error {
				folder.Dir, folder.Call = args[0], h.Call
				folder.Watch(cmd.Context())
				return nil
			})
		},
	}
	serveFlags(cmd, &options)
	consentFlags(cmd, &folder)
	return cmd
}

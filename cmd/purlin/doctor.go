package main

import (
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/purlin/purlin/host"
)

func doctorCommand() *cobra.Command {
	var options host.Options
	cmd := &cobra.Command{
		Use: "doctor", Short: "Check what a host with these settings would find", Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) (err error) {
			options.MasterKey = os.Getenv(masterKeyVariable)
			for _, f := range host.Doctor(cmd.Context(), options) {
				if f.Problem == nil {
					fmt.Println("ok    ", f.Check)
					continue
				}
				fmt.Printf("%s %s: %s\n", map[bool]string{false: "warn  ", true: "FAILED"}[f.Grave], f.Check, strings.ReplaceAll(f.Problem.Error(), "\n", "\n       "))
				if f.Grave {
					err = errors.New("some checks have failed")
				}
			}
			return err
		},
	}
	serveFlags(cmd, &options)
	return cmd
}

package main

import (
	"cmp"
	"errors"
	"fmt"
	"log/slog"
	"net/netip"
	"net/url"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/purlin/purlin/attachments"
	"github.com/purlin/purlin/functions/epoch"
	"github.com/purlin/purlin/host"
	"github.com/purlin/purlin/internal/jobs"
	"github.com/purlin/purlin/principals"
	"github.com/purlin/purlin/sdk/wire"
	"github.com/purlin/purlin/sdk/wire/link"
)

const (
	defaultListen = "127.0.0.1:8080"
	// A save may hold one connection while a request that it causes needs another.
	minConnections = 2
)

func databaseFlags(cmd *cobra.Command, options *host.Options) {
	cmd.Flags().StringVar(&options.DataDir, "data", "purlin-data", "folder for the private database, the master key and builds")
	cmd.Flags().StringVar(&options.DatabaseURL, "database-url", "", "PostgreSQL 15 or newer to use instead of a private one")
	cmd.Flags().StringVar(&options.PostgresBin, "postgres-bin", "", "folder of initdb and postgres, if they are not found")
}

func storageFlags(cmd *cobra.Command, options *host.Options) {
	databaseFlags(cmd, options)
	cmd.Flags().StringVar(&options.Files.Store, "files", "disk", "where uploaded files go: disk, database, or s3://BUCKET/PREFIX?endpoint=URL&region=NAME")
	cmd.Flags().StringVar(&options.Files.Dir, "files-dir", "", "folder of the files on disk, if not files in the data folder")
}

func goFlag(cmd *cobra.Command, options *host.Options) {
	cmd.Flags().StringVar(&options.Functions.GoCommand, "go-command", "go", "the go command that builds the workspace's code")
}

func serveFlags(cmd *cobra.Command, options *host.Options) {
	storageFlags(cmd, options)
	goFlag(cmd, options)
	cmd.Flags().StringVar((*string)(&options.Role), "role", string(host.All), "all; api, for no background work; or worker, for nothing else")
	cmd.Flags().StringVar(&options.TLSCertificate, "tls-cert", "", "PEM file of the certificate and its chain, to speak HTTPS")
	cmd.Flags().StringVar(&options.TLSKey, "tls-key", "", "PEM file of that certificate's key")
	cmd.Flags().StringSliceVar(&options.Origins, "cors-origins", nil, "origins, with commas between them, whose pages may call the host")
	cmd.Flags().Func("log-format", "text, the default, or json", func(format string) error {
		if format == "json" {
			options.Log = slog.New(slog.NewJSONHandler(os.Stderr, nil))
		} else if format != "text" {
			return errors.New("it is text or json")
		}
		return nil
	})
	cmd.Flags().StringVar(&options.Listen, "listen", defaultListen, "address to listen on")
	cmd.Flags().IntVar(&options.Connections, "connections", host.DefaultConnections, "most database connections for requests")
	cmd.Flags().IntVar(&options.Jobs.Workers, "workers", jobs.DefaultWorkers, "most jobs, triggers and webhooks, each, that run at once on this host")
	cmd.Flags().DurationVar(&options.Jobs.Lease, "job-lease", jobs.DefaultLease, "how long this host may be silent before others take over its jobs")
	cmd.Flags().DurationVar(&options.SessionLifetime, "session-lifetime", principals.DefaultSessionLifetime, "how long a sign-in lasts")
	cmd.Flags().IntVar(&options.Functions.Memory, "function-memory", epoch.DefaultMemory, "MiB of memory that the process of the workspace's code may hold")
	cmd.Flags().Int64Var(&options.Files.MaxFileSize, "max-file-size", attachments.DefaultMaxFileSize, "MiB that one uploaded file may have")
	usageFlags(cmd, &options.Usage)
	cmd.Flags().Func("trusted-proxies", "addresses or networks, with commas between them, whose X-Forwarded-For is believed", networksInto(&options.TrustedProxies))
	cmd.Flags().Func("webhook-networks", "addresses or networks, with commas between them, that webhooks may reach though they are not public, and without TLS",
		networksInto(&options.WebhookNetworks))
}

func networksInto(networks *[]netip.Prefix) func(list string) error {
	return func(list string) error {
		for text := range strings.FieldsSeq(strings.ReplaceAll(list, ",", " ")) {
			network, err := netip.ParsePrefix(text)
			if address, notOne := netip.ParseAddr(text); notOne == nil {
				network, err = address.Prefix(address.BitLen())
			}
			if err != nil {
				return fmt.Errorf("%q is no address or network, such as 10.0.0.0/8", text)
			}
			*networks = append(*networks, network)
		}
		return nil
	}
}

func serveCommand() *cobra.Command {
	var options host.Options
	cmd := &cobra.Command{
		Use: "serve", Short: "Run a host", Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			return serve(cmd, options, func(*host.Host) error { <-cmd.Context().Done(); return nil })
		},
	}
	serveFlags(cmd, &options)
	return cmd
}

// serve runs a host for as long as during does.
func serve(cmd *cobra.Command, options host.Options, during func(*host.Host) error) error {
	if options.Connections < minConnections {
		return fmt.Errorf("--connections must be %d or more", minConnections)
	}
	if options.Jobs.Workers < 1 || options.Jobs.Workers > jobs.MaxWorkers || options.Jobs.Lease < time.Second {
		return fmt.Errorf("--workers must be from 1 to %d, and --job-lease a second or more", jobs.MaxWorkers)
	}
	if options.Usage.MaxRecords < 0 || options.Usage.Interval < time.Second {
		return errors.New("--max-records must be 0 or more, and --usage-interval a second or more")
	}
	if options.Files.MaxFileSize < 1 || options.Files.MaxFileSize > attachments.LargestMaxFileSize {
		return fmt.Errorf("--max-file-size must be from 1 to %d", attachments.LargestMaxFileSize)
	}
	if options.SessionLifetime < time.Second {
		return errors.New("--session-lifetime must be a second or more")
	}
	if options.Functions.Memory < epoch.MinMemory {
		return fmt.Errorf("--function-memory must be %d or more", epoch.MinMemory)
	}
	if !slices.Contains([]host.Role{host.All, host.API, host.Worker}, options.Role) {
		return errors.New("--role is all, api or worker")
	}
	for _, origin := range options.Origins {
		if address, err := url.Parse(origin); origin != "*" && (err != nil || address.Host == "" || origin != address.Scheme+"://"+address.Host) {
			return fmt.Errorf("--cors-origins takes origins with no path, such as https://app.example.com, and not %q", origin)
		}
	}
	link.ReserveHeap()
	options.MasterKey, options.OwnerPassword = os.Getenv(masterKeyVariable), os.Getenv("PURLIN_OWNER_PASSWORD")
	options.Log = cmp.Or(options.Log, slog.New(slog.NewTextHandler(os.Stderr, nil)))
	h, err := host.Start(cmd.Context(), options)
	if err != nil {
		return err
	}
	go host.TrimWhenIdle(cmd.Context())

	password := "the password that the first start printed, or took from PURLIN_OWNER_PASSWORD"
	if h.ChosenPassword != "" {
		password = "this password, which is shown only once: " + h.ChosenPassword
	}
	fmt.Printf("Purlin is at %s\nOpen the console at %s/ and sign in as %s, with %s\n\n", h.URL, h.URL, principals.OwnerName, password)
	fmt.Printf("  export PURLIN_TOKEN=$(%s login --url %s)\n  curl -H \"Authorization: Bearer $PURLIN_TOKEN\" %s%sauth/me\n\n",
		os.Args[0], h.URL, h.URL, wire.BasePath)
	err = during(h)
	return errors.Join(err, h.Stop())
}

func migrateCommand() *cobra.Command {
	var options host.Options
	cmd := &cobra.Command{
		Use: "migrate", Short: "Bring the database up to date, as every start does", Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			applied, err := host.Migrate(cmd.Context(), options)
			if err == nil {
				fmt.Printf("The database is up to date. Migrations applied: %d\n", len(applied))
			}
			return err
		},
	}
	databaseFlags(cmd, &options)
	goFlag(cmd, &options)
	cmd.Flags().BoolVar(&options.SkipBuildCheck, "skip-build-check", false, "migrate though the workspace's active code does not build with this version")
	return cmd
}

package main

import (
	"errors"
	"regexp"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/purlin/purlin/usage"
)

func usageFlags(cmd *cobra.Command, options *usage.Options) {
	cmd.Flags().Int64Var(&options.MaxRecords, "max-records", 0, "most active records that the workspace may have; 0 is no limit")
	cmd.Flags().Func("max-storage", "most storage that the workspace may take, as in 500MB or 20GiB; 0 is no limit", func(text string) (err error) {
		options.MaxStorage, err = parseSize(text)
		return err
	})
	cmd.Flags().DurationVar(&options.Interval, "usage-interval", usage.DefaultInterval, "how often records and storage are counted, if either has a limit")
}

var (
	sizePattern = regexp.MustCompile(`^(\d{1,6}(?:\.\d{1,3})?) ?([a-z]*)$`)
	sizeUnits   = map[string]float64{"mb": 1e6, "gb": 1e9, "tb": 1e12, "mib": 1 << 20, "gib": 1 << 30, "tib": 1 << 40}
)

// parseSize takes no bare number but 0, since it would be a guess what that counts.
func parseSize(text string) (int64, error) {
	parts := sizePattern.FindStringSubmatch(strings.ToLower(strings.TrimSpace(text)))
	if parts == nil || sizeUnits[parts[2]] == 0 && parts[0] != "0" {
		return 0, errors.New("a size has up to six digits and one of the units MB, GB, TB, MiB, GiB and TiB, as in 20GiB")
	}
	amount, err := strconv.ParseFloat(parts[1], 64)
	return int64(amount * sizeUnits[parts[2]]), err
}
